/* Short names for arithmetic, so that an algorithm reads as its formulas do. The operands are
 * floats, complex numbers or signed integers of one type, or vectors of floats. */
#pragma once

#include "dialects/complex/complex.h"
#include "dialects/math/math.h"
#include "passes/legalize/numbers.h"

static inline Value *by_kind(Builder *b, OpCode on_integer, OpCode on_float, OpCode on_complex,
                             Value *x, Value *y) {
    const Type *type = type_of(x);
    OpCode on_real = is_int_or_index(type) ? on_integer : on_float;
    return arith_binary(b, is_complex(type) ? on_complex : on_real, x, y);
}
static inline Value *plus(Builder *b, Value *x, Value *y) {
    return by_kind(b, ARITH_ADDI, ARITH_ADDF, COMPLEX_ADD, x, y);
}
static inline Value *minus(Builder *b, Value *x, Value *y) {
    return by_kind(b, ARITH_SUBI, ARITH_SUBF, COMPLEX_SUB, x, y);
}
static inline Value *times(Builder *b, Value *x, Value *y) {
    return by_kind(b, ARITH_MULI, ARITH_MULF, COMPLEX_MUL, x, y);
}
static inline Value *over(Builder *b, Value *x, Value *y) {
    return by_kind(b, ARITH_DIVSI, ARITH_DIVF, COMPLEX_DIV, x, y);
}
static inline Value *lesser(Builder *b, Value *x, Value *y) {
    return by_kind(b, ARITH_MINSI, ARITH_MINIMUMF, 0, x, y);
}
static inline Value *greater(Builder *b, Value *x, Value *y) {
    return by_kind(b, ARITH_MAXSI, ARITH_MAXIMUMF, 0, x, y);
}

/* A constant of the type of `x`. */
static inline Value *like(Builder *b, Value *x, double value) {
    const Type *type = type_of(x);
    return is_shaped(type) ? arith_float(b, type, value) : number(b, type, value);
}
static inline Value *shifted(Builder *b, Value *x, double term) {
    return plus(b, x, like(b, x, term));
}
static inline Value *scaled(Builder *b, Value *x, double factor) {
    return times(b, x, like(b, x, factor));
}
static inline Value *reciprocal(Builder *b, Value *x) { return over(b, like(b, x, 1), x); }
static inline Value *negated(Builder *b, Value *x) {
    return apply_unary(b, is_complex(type_of(x)) ? COMPLEX_NEG : ARITH_NEGF, x);
}
static inline Value *conjugate(Builder *b, Value *x) {
    return is_complex(type_of(x)) ? apply_unary(b, COMPLEX_CONJ, x) : x;
}

/* For real numbers. Each is false of a NaN. */
static inline Value *is_less(Builder *b, Value *x, Value *y) {
    return is_float(type_of(x)) ? arith_cmpf(b, CMPF_OLT, x, y) : arith_cmpi(b, CMPI_SLT, x, y);
}
static inline Value *is_same(Builder *b, Value *x, Value *y) {
    return is_float(type_of(x)) ? arith_cmpf(b, CMPF_OEQ, x, y) : arith_cmpi(b, CMPI_EQ, x, y);
}
static inline Value *is_below(Builder *b, Value *x, double y) {
    return is_less(b, x, like(b, x, y));
}
static inline Value *is_above(Builder *b, Value *x, double y) {
    return is_less(b, like(b, x, y), x);
}
static inline Value *is_at(Builder *b, Value *x, double y) { return is_same(b, x, like(b, x, y)); }

static inline Value *both(Builder *b, Value *x, Value *y) {
    return arith_binary(b, ARITH_ANDI, x, y);
}
static inline Value *either(Builder *b, Value *x, Value *y) {
    return arith_binary(b, ARITH_ORI, x, y);
}
static inline Value *differ(Builder *b, Value *x, Value *y) {
    return arith_binary(b, ARITH_XORI, x, y);
}
static inline Value *is_false(Builder *b, Value *x) { return differ(b, x, arith_bool(b, true)); }
/* `value` where the condition holds, and elsewhere `x`. */
static inline Value *replaced(Builder *b, Value *x, Value *condition, double value) {
    return arith_select(b, condition, like(b, x, value), x);
}
