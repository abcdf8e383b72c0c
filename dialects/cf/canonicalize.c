/* Simplifies branches. Blocks do not list their predecessors, so one sweep does a whole region. */
#include "dialects/cf/canonicalize.h"

#include "dialects/core/ir/dominance.h"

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

static size_t *entries_of(const Map *entries, const Block *block) {
    return map_get(entries, block);
}

static bool take_decided_branch(Rewriter *rw, Op *branch, const Map *entries) {
    size_t taken;
    if (!is_decided(branch, &taken))
        return false;
    for (size_t s = 0; s < branch->successor_count; s++)
        *entries_of(entries, branch->successors[s]) -= s != taken;
    cf_br(build_before(rw, branch), branch->successors[taken], passed_to(branch, taken));
    op_erase(branch);
    return true;
}

/* Folds what it takes in, so that a chain of branches that decide each other needs one sweep. */
static bool absorb_successor(Rewriter *rw, Op *branch, const Map *entries) {
    Block *target = op_is(branch, CF_BR) ? branch->successors[0] : NULL;
    if (!target || target == branch->block || *entries_of(entries, target) != 1)
        return false;
    Op *op = target->first;
    inline_block(target, branch->operands, branch);
    op_erase(branch);
    block_erase(target);
    for (Op *next; op; op = next) {
        next = op->next;
        Value *folded = build_fold(build_before(rw, op), op);
        if (folded)
            op_replace(op, VALUES(folded));
    }
    return true;
}

static bool erase_unreachable(Region *region, const Map *entries) {
    bool changed = false;
    FOR_EACH_BLOCK (block, region) {
        if (!entries_of(entries, block)) {
            block_erase(block);
            changed = true;
        }
    }
    return changed;
}

Match simplify_branches(Rewriter *rw, Op *op) {
    Region *region = op->block->parent;
    size_t taken;
    if (op->block != region->first && !is_decided(op, &taken))
        return no_match(rw, "the entry block's branch stands for the region");
    Arena *scratch = context_of(op)->scratch;
    BlockList reachable = reverse_postorder(region);
    Map entries = count_entries(scratch, reachable);
    bool changed = erase_unreachable(region, &entries);
    for (size_t i = 0; i < reachable.count; i++) {
        Block *block = reachable.items[i];
        if (i > 0 && block->last && *entries_of(&entries, block) == 0) {
            for (size_t s = 0; s < block->last->successor_count; s++)
                --*entries_of(&entries, block->last->successors[s]);
            continue;
        }
        while (block->last && (take_decided_branch(rw, block->last, &entries) ||
                               absorb_successor(rw, block->last, &entries)))
            changed = true;
    }
    if (!changed)
        return no_match(rw, "no block can be merged or removed");
    entries = count_entries(scratch, reverse_postorder(region));
    erase_unreachable(region, &entries);
    return MATCH_REWROTE;
}
