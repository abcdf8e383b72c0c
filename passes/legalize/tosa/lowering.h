/* What the lowerings of TOSA share. Integers are exact to the bit, as the specification's
 * pseudocode gives them. Where it calls a result unpredictable, kiln gives some value or traps. */
#pragma once

#include "dialects/tosa/tosa.h"
#include "passes/legalize/driver.h"
#include "passes/legalize/formulas.h"

/* The one element of a zero point or the like. */
static inline Value *only_element(Builder *b, Value *array) {
    return elements_of(b, array).items[0];
}

/* arithmetic.c */

/* The integer `x`, of any width, as one of `width` bits. */
Value *resized(Builder *b, Value *x, uint32_t width, bool is_unsigned);
/* Limits `x` to the range of the narrower integer `type`, and converts it. */
Value *saturated(Builder *b, Value *x, const Type *type, bool is_unsigned);
/* (x * multiplier) >> shift, rounded to the nearest, as an i64. */
Value *apply_scale(Builder *b, Value *x, Value *multiplier, Value *shift, bool rounds_twice);
/* The greater or the lesser, by the op's `nan_mode`. */
Value *tosa_extremum(Builder *b, const Op *op, bool is_greater, Value *x, Value *y);
/* Lines operands up at their last dimensions, and repeats each size of 1, static or not. */
Values broadcast_together(Builder *b, Values arrays);
