/* What an op costs. This is the one answer that the planner, the scheduler and the lowering use. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Rough cycles, for a scalar or for one vector register. */
enum { SLOW_OP_CYCLES = 16, UNBOUNDED_OP_CYCLES = 1000 };

/* For an op that is yet to be built. */
int64_t row_cost(const OpDef *row);
/* Without the ops in its regions. */
int64_t op_cost(const Op *op);
