/* Second versions of ops, for what nearly never happens: an innermost stride other than 1, or
 * operands that overlap. */
#pragma once

#include "passes/schedule/kernel.h"

/* A unit attribute of such a version. */
#define LEFT_AS_LOOPS "kiln.unscheduled"

/* Gives each linalg.generic whose innermost strides are dynamic a version for when they are 1. */
void version_by_stride(Op *root);

/* Whether the order of a kernel's iterations cannot show through buffers that overlap, built before
 * its op. NULL stands for true. */
Value *build_order_is_free(const Kernel *kernel);
