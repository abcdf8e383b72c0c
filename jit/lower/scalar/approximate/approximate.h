/* Math functions as inline code, which runs on whole vectors. */
#pragma once

#include "jit/lower/scalar/numbers.h"

/* The math op `code` of f32 or f64 values; NULL if it has no inline form. A lane's result does not
 * depend on the vector's length, or on whether it is in one. */
LLVMValueRef approximate(Lowering *l, OpCode code, Args args);

/* One part of the result of a complex op, whose own parts have that width. */
typedef struct ComplexPart {
    OpCode code;
    uint32_t width;
    bool is_imaginary;
} ComplexPart;

/* From the operands' parts in f64. `exact` is given `part`, and the lanes that no formula suits. */
LLVMValueRef approximate_complex(Lowering *l, const ComplexPart *part, Args args, LaneWork exact);
