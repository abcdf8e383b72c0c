/* Counts the floating-point operations of a call, from the program as it was written. */
#pragma once

#include "api/cli/host.h"
#include "passes/load/fix.h"

/* Each arith or math op on a float counts as one, and a fused multiply and add as two. 0 if the
 * count depends on the data: a branch, or a loop whose bounds the arguments' shapes do not fix. */
double count_flops(const CommandSettings *settings, Text text, const Fixing *fixed,
                   const Callable *callable);
