/* Builds discrete Fourier transforms, for any frontend. */
#pragma once

#include "passes/legalize/arrays.h"

enum { LONGEST_TRANSFORM = 1 << 30 };

/* Transforms the last dimensions, whose lengths in the signal are positive and static. A real
 * signal's spectrum holds only the first half of the last one. The inverse divides by the lengths.
 */
Value *fourier_transform(Builder *b, Value *array, Ints lengths, bool is_inverse, bool is_real);
