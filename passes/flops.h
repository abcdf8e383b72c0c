/* Counts floating-point operations. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Of the op itself, without its regions. Each arith or math op on a float counts as one, and a
 * fused multiply and add as two. NaN if they cannot be counted. */
double own_flops(const Op *op);
