/* Simplifies branches. Blocks do not list their predecessors, so one sweep does a whole region. */
#include "dialects/cf/canonicalize.h"

#include "dialects/core/dominance.h"

Match remove_true_assertion(Rewriter *rw, Op *op) {
    int64_t holds;
    if (!constant_i64(operand(op, 0), &holds) || !holds)
        return no_match(rw, "it may fail");
    return erase_op(rw, op);
}

static Values passed_to(const Op *branch, size_t successor) {
    return branch->info->def->successor_operands(branch, successor);
}

/* Whether a conditional branch always has the effect of going to one successor. */
static bool is_decided(const Op *op, size_t *successor) {
    if (!op_is(op, CF_COND_BR) && !op_is(op, CF_SWITCH))
        return false;
    const Attr *flag = constant_of(op->operands.items[0]);
    *successor = 0;
    if (!attr_is(flag, ATTR_INTEGER))
        return op->successor_count == 1 ||
               (op->successor_count == 2 && op->successors[0] == op->successors[1] &&
                values_equal(passed_to(op, 0), passed_to(op, 1)));
    if (op_is(op, CF_COND_BR))
        *successor = flag->bits == 0;
    else
        for (size_t i = op->successor_count - 1; i > 0; i--)
            if (switch_case_value(op, i - 1)->bits == flag->bits)
                *successor = i;
    return true;
}

static bool take_decided_branches(Rewriter *rw, Region *region) {
    bool changed = false;
    FOR_EACH_BLOCK (block, region) {
        Op *branch = block->last;
        size_t taken;
        if (!is_decided(branch, &taken))
            continue;
        cf_br(build_before(rw, branch), branch->successors[taken], passed_to(branch, taken));
        op_erase(branch);
        changed = true;
    }
    return changed;
}

/* Maps each reachable block to the number of branches to it. */
static Map count_entries(Arena *scratch, BlockList reachable) {
    Map counts = {.arena = scratch};
    for (size_t i = 0; i < reachable.count; i++)
        map_put(&counts, reachable.items[i], NEW(scratch, size_t));
    for (size_t i = 0; i < reachable.count; i++) {
        const Op *branch = reachable.items[i]->last;
        for (size_t s = 0; s < branch->successor_count; s++)
            ++*(size_t *)map_get(&counts, branch->successors[s]);
    }
    return counts;
}

static bool absorb_successors(Block *block, const Map *entries) {
    bool changed = false;
    while (op_is(block->last, CF_BR)) {
        Op *branch = block->last;
        Block *target = branch->successors[0];
        if (target == block || *(size_t *)map_get(entries, target) != 1)
            break;
        inline_block(target, branch->operands, branch);
        op_erase(branch);
        block_erase(target);
        changed = true;
    }
    return changed;
}

Match simplify_branches(Rewriter *rw, Op *op) {
    Region *region = op->block->parent;
    size_t taken;
    if (op->block != region->first && !is_decided(op, &taken))
        return no_match(rw, "the entry block's branch stands for the region");
    bool changed = take_decided_branches(rw, region);
    BlockList reachable = reverse_postorder(region);
    Map entries = count_entries(rw->builder.context->scratch, reachable);
    FOR_EACH_BLOCK (block, region) {
        if (!map_get(&entries, block)) {
            block_erase(block);
            changed = true;
        }
    }
    for (size_t i = 0; i < reachable.count; i++)
        changed |= absorb_successors(reachable.items[i], &entries);
    return changed ? MATCH_REWROTE : no_match(rw, "no block can be merged or removed");
}
