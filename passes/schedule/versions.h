/* The test at run time for operands that overlap, which nearly never happens. */
#pragma once

#include "passes/schedule/kernel.h"

/* Whether the order of a kernel's iterations cannot show through buffers that overlap, built before
 * its op. NULL stands for true. */
Value *build_order_is_free(const Kernel *kernel);
