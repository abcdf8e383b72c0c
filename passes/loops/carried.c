#include "passes/loops/carried.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/loop.h"
#include "dialects/kiln/kiln.h"
#include "passes/analysis/ranges.h"

bool may_regroup(const Op *op) {
    CombiningKind kind;
    return !is_float(type_of(op->results.items[0])) || allows_fastmath(op, FASTMATH_REASSOC) ||
           (combining_kind_for(op->code, &kind) && kind != COMBINE_ADD && kind != COMBINE_MUL);
}

bool carries_in_order(const Op *loop) {
    Values yielded = yielded_by(loop, 0);
    for (size_t i = 0; i < yielded.count; i++) {
        const Op *op = yielded.items[i]->op;
        if (op && !is_element_read(op) && !may_regroup(op))
            return true;
    }
    return false;
}

/* The values that are computed from a carried one, found in the order of the loop's ops. */
typedef struct Chain {
    const Op *loop;
    size_t slot;
    Map links;
    OpList combiners;
    Value *place;  /* the carried value as an index */
    Value *latest; /* what the last combiner's result has become outside its branches */
} Chain;

/* Both sides of a branch must agree, and the loop must yield the chain to its own slot alone. */
static bool follow_yield(Chain *chain, const Op *yield) {
    const Op *parent = parent_of(yield);
    for (size_t i = 0; i < yield->operands.count; i++) {
        Value *result = parent->results.items[i];
        bool is_link = map_get(&chain->links, yield->operands.items[i]);
        if (is_link && parent != chain->loop && yield->block == body_of(parent, 0))
            map_put(&chain->links, result, result);
        if (is_link !=
            (parent == chain->loop ? i == chain->slot : !!map_get(&chain->links, result)))
            return false;
        if (yield->operands.items[i] == chain->latest && block_of(chain->latest) == yield->block)
            chain->latest = result;
    }
    return true;
}

/* For an op that takes `count` of the chain's values. */
static bool follow_op(Chain *chain, Op *op, size_t count, Carried *out) {
    Arena *arena = chain->links.arena;
    Value *first = op->operands.items[0], *last = op->operands.items[op->operands.count - 1];
    if (op->results.count == 1)
        map_put(&chain->links, result_of(op), op);
    if (is_selection(op))
        return count == 2 && !map_get(&chain->links, first);
    if (combining_kind_for(op->code, &out->kind)) {
        PUSH(arena, &chain->combiners, op);
        chain->latest = result_of(op);
        return count == 1 && may_regroup(op) && op->code == chain->combiners.items[0]->code;
    }
    if (is_memref_store(op)) {
        PUSH(arena, &out->stores, op);
        return count == 1 && last == chain->place;
    }
    if (op_is(op, RT_CHECK)) {
        map_put(&out->checks, op, op);
        return defined_by(first, ARITH_CMPI) && map_get(&chain->links, first);
    }
    if (op_is(op, ARITH_CMPI))
        return cmpi_predicate(op) == CMPI_ULT && first == chain->place &&
               !is_defined_within(last, chain->loop);
    if (!op_is(op, ARITH_INDEX_CAST) || first != chain->place || first->op)
        return false;
    chain->place = result_of(op);
    return true;
}

/* Each store must be made in every iteration, or in just those in which the counter gains. */
static bool counts_its_stores(const Chain *chain, const Carried *carried) {
    const Op *sum = chain->combiners.items[0];
    Value *gain = sum->operands.items[map_get(&chain->links, sum->operands.items[0]) != NULL];
    if (chain->combiners.count > 1 || !op_is(sum, ARITH_ADDI) || !carried->stores.count)
        return false;
    Interval range = bounds_of(gain);
    bool always_gains =
        range.least == 1 && chain->latest == chain->loop->results.items[chain->slot];
    for (size_t i = 0; i < carried->stores.count; i++) {
        const Op *store = carried->stores.items[i];
        if (parent_of(store) != chain->loop && !(always_gains && store->block == sum->block))
            return false;
    }
    return range.least >= 0 && range.most <= 1;
}

bool read_carried(const Op *loop, size_t slot, Carried *out) {
    Value *carried = carried_by(loop).items[slot];
    Chain chain = {loop, slot, .links.arena = context_of(loop)->scratch, .place = carried};
    map_put(&chain.links, carried, carried);
    *out = (Carried){.checks.arena = chain.links.arena};
    const Op *next = defined_by(yielded_by(loop, 0).items[slot], ARITH_ADDI);
    for (size_t i = 0; next && i < 2; i++)
        if (next->operands.items[i] == carried &&
            !is_defined_within(next->operands.items[!i], loop))
            out->step = next->operands.items[!i];
    if (out->step)
        return true;
    WALK (op, loop) {
        size_t count = 0;
        for (size_t i = 0; i < op->operands.count; i++)
            count += map_get(&chain.links, op->operands.items[i]) != NULL;
        if (has_trait(op, OP_TERMINATOR) ? !follow_yield(&chain, op)
                                         : count && !follow_op(&chain, op, count, out))
            return false;
    }
    out->role = out->stores.count + out->checks.count ? COUNTER : REDUCTION;
    return chain.combiners.count && (out->role == REDUCTION || counts_its_stores(&chain, out));
}
