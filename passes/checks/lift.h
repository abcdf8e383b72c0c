/* Takes checks out of loops. */
#pragma once

#include "passes/analysis/induction.h"
#include "passes/checks/spans.h"

/* Takes the spans that each run of the loop's body asks for. Those that move by a fixed stride
 * from run to run go to `outer`, to be checked once before the loop; the others are built. */
void lift_spans(Ranges *ranges, const Counted *loop, SpanList inner, SpanList *outer);

/* Whether `op` may run sooner, or where it would not have run. */
bool can_run_early(const Op *op);
/* Whether `op` must still happen before a later one traps. */
bool is_barrier(const Op *op);
