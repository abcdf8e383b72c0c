/* The complex ops that are more than a few instructions. Folds and compiled code both call this. */
#pragma once

#include "dialects/complex/complex.h"

/* Exported code holds these numbers, so a new one goes at the end. */
typedef enum ComplexFunction {
    FUNCTION_ABS,
    FUNCTION_ANGLE,
    FUNCTION_ATAN2,
    FUNCTION_COS,
    FUNCTION_DIV,
    FUNCTION_EXP,
    FUNCTION_EXPM1,
    FUNCTION_LOG,
    FUNCTION_LOG1P,
    FUNCTION_POW,
    FUNCTION_RSQRT,
    FUNCTION_SIGN,
    FUNCTION_SIN,
    FUNCTION_SQRT,
    FUNCTION_TAN,
    FUNCTION_TANH,
} ComplexFunction;

ComplexFunction complex_function_of(OpCode code);

/* `parts` holds the real and imaginary parts of the first operand and then of any second, and
 * receives those of the result. A real operand or result has an imaginary part of zero. `width` is
 * that of the op's own parts. */
void complex_function(ComplexFunction function, uint32_t width, double parts[4]);
