/* Index-set splitting: cuts a loop at the one iteration that carries a dependence, so that the
 * loops on either side carry none. */
#pragma once

#include "dialects/core/ir/ir.h"

/* For an scf.for that writes along a memref, and reads a fixed element of it. In
 * `a[i, j] -= a[i, k] * a[k, j]` only j = k changes a[i, k], so each side loads that once. */
void split_index_set(Op *loop);
