/* Cuts a loop at the one iteration that may write an element that all of them read. */
#pragma once

#include "dialects/core/ir.h"

/* In `a[i, j] -= a[i, k] * a[k, j]`, the iterations on either side of j = k read an a[i, k] that
 * does not change, so it is loaded before them. Does nothing to an scf.for of any other kind. */
void split_at_pivot(Op *loop);
