#include "dialects/core/interfaces/cost.h"

int64_t row_cost(const OpDef *row) {
    static const int64_t cycles[] = {
        [COST_SIMPLE] = 1,
        [COST_FREE] = 0,
        [COST_SLOW] = SLOW_OP_CYCLES,
        [COST_DIVISION] = SLOW_OP_CYCLES,
        [COST_UNBOUNDED] = UNBOUNDED_OP_CYCLES,
    };
    return row->traits & (OP_CONSTANT | OP_TERMINATOR) ? 0 : cycles[row->cost];
}

int64_t op_cost(const Op *op) {
    const OpDef *row = op->info->def;
    return row->cost == COST_DIVISION && constant_of(op->operands.items[1]) ? 1 : row_cost(row);
}
