/* The complex ops that are more than a few instructions. Folds and compiled code both call this. */
#pragma once

#include "dialects/complex/complex.h"

/* `parts` holds the real and imaginary parts of the first operand and then of any second, and
 * receives those of the result. A real operand or result has an imaginary part of zero. `width` is
 * that of the op's own parts. */
void complex_function(OpCode code, uint32_t width, double parts[4]);
