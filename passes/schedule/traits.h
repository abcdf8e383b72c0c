/* What a kernel's strides and ops say about it, whatever its plan. */
#pragma once

#include "dialects/vector/vector.h"
#include "passes/schedule/kernel.h"

enum {
    MAX_SPREAD = 4,      /* the largest stride at which lanes are shuffled to or from one run */
    LARGEST_WINDOW = 64, /* a reduction of more points is taken to read each element once */
};

bool is_step_load(const Kernel *kernel, const Node *node);
/* Whether some load of the reduction stays the same along that loop. */
bool is_shared_along(const Kernel *kernel, size_t loop);
/* The parallel loops along which all that a tile's vectors load stays the same. */
LoopSet shared_rows(const Kernel *kernel, size_t lane_loop);

/* The innermost of `among` with a stride of 1, or NO_LOOP. */
size_t contiguous_loop(const Node *node, LoopSet among);
/* How many adjacent elements a load reads as the loops `among` go round. */
int64_t contiguous_run(const Kernel *kernel, const Node *node, LoopSet among);

/* Whether partial results may rest at the totals' accesses: they fit there, lie along the lanes,
 * and overwrite nothing that is still to be read. */
bool can_pause_in_place(const Kernel *kernel, size_t lane_loop);
/* Whether the node is the total of a float or complex sum that may be reordered, and whose value so
 * far nothing else sees. */
bool is_sum(const Kernel *kernel, const Node *node);
/* The operand that the total's last op combines with the partial value, if that op is associative
 * and commutative and nothing else sees the partial value; else NULL. */
const Node *reduced_term(const Kernel *kernel, const Node *total);
/* That op. */
CombiningKind combiner_of(const Kernel *kernel, const Node *total);
/* Whether parts of that reduction each start from its initial value. Taking that twice changes
 * nothing, and the identity is a NaN, which raises an exception when it is compared. */
bool repeats_initial(const Kernel *kernel, const Node *total);
/* Whether each total has such an op. */
bool is_associative(const Kernel *kernel);
/* NULL if it has none, or several. */
const Node *only_total(const Kernel *kernel);

/* Whether it is a reduction that reads elements again from one parallel point to the next, on two
 * sides, as a product does. */
bool has_reuse(const Kernel *kernel);
/* A rough cost of the ops at one point. */
int64_t cycles_in(const Kernel *kernel, Phase phase);
