/* Builds the loops of one kernel around its tiles:
 *
 *     tasks: each outer index and block of columns, and a range of rows
 *         each block of the reduction
 *             pack the panels
 *             each tile of rows
 *                 each tile of columns
 *
 * Where totals or row operands go through scratch memory, the rows are taken a strip at a time:
 * around the blocks for totals, and within each block for operands. */
#pragma once

#include "passes/schedule/plan.h"

/* Gives the plan that it followed, with notes on what is special in it. */
Plan build_kernel(Builder *b, const Target *target, const Kernel *kernel, bool may_use_threads);
/* With the loops as they are. */
void build_planned(Builder *b, const Kernel *kernel, const Plan *plan, bool may_use_threads);
