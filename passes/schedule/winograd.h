/* Convolutions by fewer multiplications. */
#pragma once

#include "passes/schedule/plan.h"

/* Builds the kernel by Winograd's method, if it is a 3x3 convolution for which that is predicted to
 * be faster. Then `plan` is that of its products. */
bool build_winograd(Builder *b, const Target *target, const Kernel *kernel, bool may_use_threads,
                    Plan *plan);
