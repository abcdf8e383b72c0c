/* Shares among the threads a long loop that only adds integers into a small array, as a histogram
 * does. Each chunk counts into an array of its own, and the sums come out the same in any order. */
#pragma once

#include "dialects/core/ir.h"

/* Does nothing to an scf.for of any other kind. */
void share_tally(Op *loop);
