/* Which accesses may meet in memory, and which meet element for element. */
#pragma once

#include "passes/analysis/aliases.h"
#include "passes/schedule/kernel.h"

/* Whether they may overlap, and one of them writes. */
bool nodes_conflict(const Node *a, const Node *b);

/* Whether they have the same stride along each loop. */
bool move_alike(const Access *a, const Access *b);

/* The lowest and highest element; false unless all is static. */
bool static_reach(const Kernel *kernel, const Access *access, int64_t reach[2]);

/* False if the kernel surely reads, out of step, elements that it writes, so that the order of its
 * loops shows. */
bool is_self_consistent(const Kernel *kernel);
