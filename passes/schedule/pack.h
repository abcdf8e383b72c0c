/* Packing: what all rows of a block share is computed once, into panels that a tile reads in order.
 * Transposes, strides and conversions are paid for here, and not in the reduction loop. */
#pragma once

#include "passes/schedule/plan.h"

typedef LIST(Access) Panels; /* in the order of the nodes that they hold */

/* Takes scratch memory for the largest block. */
Panels reserve_panels(Builder *b, const Kernel *kernel, const Plan *plan);
/* Stores a node in panels, running through the lane loop and those of `loops` that it varies with.
 */
Kernel packing_kernel(Builder *b, const Kernel *block, const Plan *plan, const Node *packed,
                      LoopSet loops, Access *panel);
/* Makes `block`, a kernel narrowed to one block, read the panels. Gives the kernel that fills each.
 */
Kernel *use_panels(Builder *b, Kernel *block, const Plan *plan, const Panels *panels);
