/* The inline math functions. Each is within 4 ulp for every argument, with or without FMA. */
#pragma once

#include "jit/lower/scalar/approximate/lanes.h"

typedef Real UnaryFunction(Lanes *m, Real x);
typedef Real BinaryFunction(Lanes *m, Real x, Real y);

/* exponentials.c */
UnaryFunction inline_exp, inline_exp2, inline_expm1, inline_sinh, inline_cosh, inline_tanh,
    inline_erf, inline_erfc;
/* Within 0.7 ulp, so that a result that is a float comes out exactly. */
Real precise_exp(Lanes *m, Precise x);

/* logarithms.c */
UnaryFunction inline_log, inline_log2, inline_log10, inline_log1p, inline_asinh, inline_acosh,
    inline_atanh, inline_cbrt;
BinaryFunction inline_pow;

/* trigonometry.c */
UnaryFunction inline_sin, inline_cos, inline_tan, inline_asin, inline_acos, inline_atan;
BinaryFunction inline_atan2;
