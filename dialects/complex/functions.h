/* The complex ops that are more than a few instructions. Folds and compiled code both call this. */
#pragma once

#include "dialects/complex/complex.h"

/* `parts` holds the real and imaginary parts of the first operand and then of any second, and
 * receives those of the result. A real operand or result has an imaginary part of zero. */
void complex_function(OpCode code, double parts[4]);
