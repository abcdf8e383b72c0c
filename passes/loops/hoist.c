/* Moves out of each loop the ops that compute the same on every iteration.
 * Knows only traits: an op moves if it has no effect at all, so it is harmless where the loop
 * would not have run. Inner loops go first, so an op rises as far as it can. */
#include "dialects/core/ir/effects.h"
#include "passes/passes.h"

static bool is_invariant(const Op *op, const Op *loop) {
    if (op->region_count || op->info->def->parents || has_trait(op, OP_TERMINATOR) ||
        effects_of(op))
        return false;
    for (size_t i = 0; i < op->operands.count; i++)
        if (owner_of(block_of(op->operands.items[i])) == loop)
            return false;
    return true;
}

static Status hoist(Pass *pass UNUSED, Op *function) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = ops.count; i-- > 0;) {
        Op *loop = ops.items[i];
        if (!has_trait(loop, OP_LOOP) || has_trait(loop, OP_ISOLATED))
            continue;
        for (size_t region = 0; region < loop->region_count; region++)
            FOR_EACH_BLOCK (block, &loop->regions[region])
                FOR_EACH_OP (op, block)
                    if (is_invariant(op, loop))
                        op_move_before(op, loop);
    }
    return STATUS_OK;
}

const PassDef hoist_pass = {
    .name = "hoist",
    .summary = "Moves invariant ops out of loops.",
    .on_function = hoist,
};
