/* Math functions as inline code, which runs on whole vectors. */
#pragma once

#include "jit/lower/lower.h"

/* The math op `code` of f32 or f64 values; NULL if it has no inline form. A lane's result does not
 * depend on the vector's length, or on whether it is in one. */
LLVMValueRef approximate(Lowering *l, OpCode code, Args args);
