/* The math dialect: mathematical functions. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect math_dialect;

enum {
    MATH_ABSF = FIRST_CODE(DIALECT_MATH),
    MATH_ABSI,
    MATH_ACOS,
    MATH_ACOSH,
    MATH_ASIN,
    MATH_ASINH,
    MATH_ATAN,
    MATH_ATAN2,
    MATH_ATANH,
    MATH_CBRT,
    MATH_CEIL,
    MATH_CLAMPF,
    MATH_COPYSIGN,
    MATH_COS,
    MATH_COSH,
    MATH_CTLZ,
    MATH_CTPOP,
    MATH_CTTZ,
    MATH_ERF,
    MATH_ERFC,
    MATH_EXP,
    MATH_EXP2,
    MATH_EXPM1,
    MATH_FLOOR,
    MATH_FMA,
    MATH_FPOWI,
    MATH_IPOWI,
    MATH_ISFINITE,
    MATH_ISINF,
    MATH_ISNAN,
    MATH_ISNORMAL,
    MATH_LOG,
    MATH_LOG10,
    MATH_LOG1P,
    MATH_LOG2,
    MATH_POWF,
    MATH_ROUND,
    MATH_ROUNDEVEN,
    MATH_RSQRT,
    MATH_SIN,
    MATH_SINCOS,
    MATH_SINH,
    MATH_SQRT,
    MATH_TAN,
    MATH_TANH,
    MATH_TRUNC,
};

/* The functions of libm's that compute an op. */
typedef struct LibmFunction {
    const char *name; /* of the one for doubles; that for floats has an `f` after it */
    double (*f64)(double);
    float (*f32)(float);
    double (*binary_f64)(double, double);
    float (*binary_f32)(float, float);
} LibmFunction;

/* NULL for an op that has none. */
static inline const LibmFunction *libm_function(OpCode code) {
    return math_dialect.ops[ROW(code)].data;
}
