/* Arithmetic on a scalar of any element type. Values are signless, so where the sign matters a
 * function is also told the type as the frontend wrote it. */
#pragma once

#include "dialects/arith/arith.h"

static inline bool is_unsigned(const Type *type) {
    return element_of(type)->signedness == UNSIGNED || is_bool(element_of(type));
}
/* For a scalar or a tensor type. */
const Type *signless(const Type *type);
/* f32 for a narrower float, else `type` itself. */
const Type *at_least_f32(const Type *type);

/* A constant of any scalar type. */
Value *number(Builder *b, const Type *type, double value);
Value *apply_unary(Builder *b, OpCode code, Value *x);
/* A real number is its own real part, and its imaginary part is zero. */
Value *real_part(Builder *b, Value *x);
Value *imaginary_part(Builder *b, Value *x);
Value *make_complex(Builder *b, Value *real, Value *imaginary);

/* Booleans add by `or` and multiply by `and`. */
Value *add_numbers(Builder *b, Value *x, Value *y);
Value *multiply_numbers(Builder *b, Value *x, Value *y);

/* A float saturates as it becomes an integer, and a NaN becomes 0. Only zero becomes false. A
 * complex number loses its imaginary part. */
Value *convert_number(Builder *b, Value *x, const Type *from, const Type *to);
/* The same where `x` is not unsigned. */
static inline Value *convert_to(Builder *b, Value *x, const Type *to) {
    return convert_number(b, x, type_of(x), to);
}
Value *to_index(Builder *b, Value *x, bool is_unsigned);

/* A number's bits as an integer, and back. */
Value *to_bits(Builder *b, Value *x);
Value *from_bits(Builder *b, Value *bits, const Type *type);
/* A signed integer that orders floats from -NaN to +NaN, with -0 below +0. */
Value *total_order_key(Builder *b, Value *x);
