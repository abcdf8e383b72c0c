/* The complex dialect: complex numbers. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect complex_dialect;

enum {
    COMPLEX_ABS = FIRST_CODE(DIALECT_COMPLEX),
    COMPLEX_ADD,
    COMPLEX_ANGLE,
    COMPLEX_ATAN2,
    COMPLEX_BITCAST,
    COMPLEX_CONJ,
    COMPLEX_CONSTANT,
    COMPLEX_COS,
    COMPLEX_CREATE,
    COMPLEX_DIV,
    COMPLEX_EQ,
    COMPLEX_EXP,
    COMPLEX_EXPM1,
    COMPLEX_IM,
    COMPLEX_LOG,
    COMPLEX_LOG1P,
    COMPLEX_MUL,
    COMPLEX_NEG,
    COMPLEX_NEQ,
    COMPLEX_POW,
    COMPLEX_POWI,
    COMPLEX_RE,
    COMPLEX_RSQRT,
    COMPLEX_SIGN,
    COMPLEX_SIN,
    COMPLEX_SQRT,
    COMPLEX_SUB,
    COMPLEX_TAN,
    COMPLEX_TANH,
};
