/* Special functions of scalars of f32 or f64. None branches, so they fuse and become vector code.
 */
#pragma once

#include "passes/legalize/numbers.h"

/* Of the gamma function's absolute value. */
Value *log_gamma(Builder *b, Value *given);
Value *digamma(Builder *b, Value *given);
Value *polygamma(Builder *b, Value *order, Value *x);
Value *hurwitz_zeta(Builder *b, Value *given, Value *offset);
Value *inverse_erf(Builder *b, Value *x);
/* exp(-|x|) times the modified Bessel function of the first kind and order 1. */
Value *bessel_i1e(Builder *b, Value *x);
/* For any float that has a sign. */
Value *next_after(Builder *b, Value *x, Value *toward);
