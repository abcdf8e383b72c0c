#include "passes/analysis/hoisting.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/flow.h"
#include "dialects/core/interfaces/memory.h"

/* How many ops one search may visit, which keeps the pass linear. */
enum { SEARCH_BUDGET = 64, QUIET_BUDGET = 256 };

bool is_quiet_between(const Op *first, const Op *last) {
    const Op *op = first->next;
    for (size_t steps = 0; op && op != last && steps < QUIET_BUDGET; op = op->next, steps++)
        if (visible_effects(op) & (EFFECT_READ | EFFECT_WRITE))
            return false;
    return op == last;
}

typedef struct Hoisting {
    Op *anchor;
    bool (*may_move)(const Op *op);
    OpList moved; /* each after those that it uses */
    size_t steps;
} Hoisting;

/* For a value that is used at some point that `anchor` dominates. If that is in another block of
 * its region, `anchor` must be in the entry block. */
static bool is_available(const Value *value, const Op *anchor) {
    const Block *home = block_of(value), *entry = anchor->block->parent->first;
    if (anchor->block == entry && home != entry && home->parent == entry->parent)
        return false;
    const Op *definer = value->op ? value->op : owner_of(value->block);
    const Op *top = value->block == anchor->block ? NULL : ancestor_in(definer, anchor->block);
    return !top || is_before(top, anchor);
}

static bool plan_hoisting(Hoisting *hoisting, Values values) {
    for (size_t i = 0; i < values.count; i++) {
        Op *op = values.items[i]->op;
        bool is_planned = false;
        for (size_t m = 0; m < hoisting->moved.count; m++)
            is_planned |= hoisting->moved.items[m] == op;
        if (is_planned || is_available(values.items[i], hoisting->anchor))
            continue;
        if (!op || op == hoisting->anchor || op->region_count || !hoisting->may_move(op) ||
            ++hoisting->steps > SEARCH_BUDGET || !plan_hoisting(hoisting, op->operands))
            return false;
        PUSH(context_of(op)->scratch, &hoisting->moved, op);
    }
    return true;
}

static bool hoist(Hoisting *hoisting, Values values) {
    if (!plan_hoisting(hoisting, values))
        return false;
    for (size_t i = 0; i < hoisting->moved.count; i++)
        op_move_before(hoisting->moved.items[i], hoisting->anchor);
    return true;
}

bool hoist_before(Values values, Op *anchor, bool (*may_move)(const Op *op)) {
    return hoist(&(Hoisting){.anchor = anchor, .may_move = may_move}, values);
}

/* Whether it works on arrays with sizes or offsets that only a check ahead of it makes safe. */
static bool may_rely_on_checks(const Op *op) {
    bool has_arrays = false, is_dynamic = false;
    for (size_t i = 0; i < op->operands.count && !is_size_query(op); i++) {
        const Value *value = op->operands.items[i];
        has_arrays |= is_array(type_of(value));
        is_dynamic |= is_array(type_of(value)) ? !has_static_shape(type_of(value))
                                               : is_index(type_of(value)) && !constant_of(value);
    }
    return has_arrays && is_dynamic;
}

bool hoist_with_checks(const Op *user, Values values, Op *anchor, bool (*may_move)(const Op *op)) {
    Hoisting plain = {.anchor = anchor, .may_move = may_move}, checked = plain;
    if (!plan_hoisting(&plain, values))
        return false;
    bool relies = may_rely_on_checks(user);
    for (size_t i = 0; i < plain.moved.count; i++)
        relies |= may_rely_on_checks(plain.moved.items[i]);
    const Op *last = ancestor_in(user, anchor->block);
    size_t steps = 0;
    for (Op *op = anchor->next; relies && op != last; op = op->next) {
        bool is_check = op_is(op, RT_CHECK) || has_trait(op, OP_ASSERTS);
        if (++steps > QUIET_BUDGET || (is_check && !plan_hoisting(&checked, op->operands)))
            return false;
        if (is_check)
            PUSH(context_of(op)->scratch, &checked.moved, op);
    }
    return hoist(&checked, values);
}

/* Whether a dimension exists may depend on a test that comes before the question. */
static bool asks_size_of_unranked(const Op *op) {
    return is_size_query(op) && !is_ranked(type_of(op->operands.items[0]));
}

bool is_speculatable_scalar(const Op *op) {
    return has_trait(op, OP_NO_EFFECTS) && !can_trap(op) && !is_array(type_of(result_of(op))) &&
           !asks_size_of_unranked(op);
}

static bool is_pure_scalar(const Op *op) {
    return is_pure(op) && !is_array(type_of(result_of(op)));
}

bool move_ahead(Op *op, Op *anchor) {
    size_t steps = 0;
    for (const Op *it = anchor; it != op; it = walk_next(parent_of(op), it)) {
        bool is_silent = control_of(it) != CONTROL_OTHER ||
                         !(visible_effects(it) & (EFFECT_WRITE | EFFECT_OTHER));
        if (++steps > QUIET_BUDGET || !is_silent)
            return false;
    }
    if (!hoist_with_checks(op, op->operands, anchor, is_pure_scalar))
        return false;
    op_move_before(op, anchor);
    return true;
}
