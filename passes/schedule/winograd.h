/* Convolutions by fewer multiplications. */
#pragma once

#include "passes/schedule/kernel.h"

/* Builds the kernel by Winograd's method, if it is a 3x3 convolution for which that is predicted to
 * be faster. Gives the side of a square of results, or 0 if it has built nothing. */
int64_t build_winograd(Builder *b, const Target *target, const Kernel *kernel,
                       bool may_use_threads);
