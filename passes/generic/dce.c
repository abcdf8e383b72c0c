/* Erases unreachable blocks, and ops that change nothing and whose results are unused. */
#include "passes/generic/dce.h"

#include "dialects/core/ir/dominance.h"
#include "dialects/core/ir/effects.h"
#include "passes/passes.h"

static bool prune_region(Region *region) {
    if (region->first == region->last)
        return false;
    BlockList reached = reverse_postorder(region);
    Map is_reached = {.arena = context_of(region->parent)->scratch};
    for (size_t i = 0; i < reached.count; i++)
        map_add(&is_reached, reached.items[i]);
    bool has_pruned = false;
    FOR_EACH_BLOCK (block, region) {
        if (!map_get(&is_reached, block)) {
            block_erase(block);
            has_pruned = true;
        }
    }
    return has_pruned;
}

bool erase_unreachable_blocks(Op *root) {
    bool has_pruned = false;
    for (Op *op = root; op; op = walk_next(root, op))
        for (size_t i = 0; op->code && i < op->region_count; i++)
            has_pruned |= prune_region(&op->regions[i]);
    return has_pruned;
}

void erase_dead_ops(Op *root) {
    OpList suspects = collect_ops(root, 0);
    while (suspects.count) {
        Op *op = suspects.items[--suspects.count];
        if (op->is_erased || !is_dead(op))
            continue;
        for (size_t i = 0; i < op->operands.count; i++)
            if (op->operands.items[i]->op && is_defined_within(op->operands.items[i], root))
                PUSH(context_of(root)->scratch, &suspects, op->operands.items[i]->op);
        op_erase(op);
    }
}

static Status erase_dead_code(UNUSED Pass *pass, Op *module) {
    erase_unreachable_blocks(module);
    erase_dead_ops(module);
    return STATUS_OK;
}

const PassDef dce_pass = {"dce", "Erases unused ops and unreachable blocks.",
                          .on_module = erase_dead_code};
