#include "passes/loops/cost.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/cost.h"
#include "dialects/core/interfaces/loop.h"

enum {
    MAX_COST = 1 << 28, /* far more than it takes to repay waking a thread */
    GUESSED_TRIPS = 64,

};

static Value *capped(Builder *b, Value *cost) {
    return arith_binary(b, ARITH_MINUI, cost, arith_index(b, MAX_COST));
}

/* `value` as it can be had before `scope`; NULL if it cannot. */
static Value *known_before(Builder *b, const Op *scope, Value *value) {
    int64_t constant;
    if (constant_i64(value, &constant))
        return arith_index(b, constant);
    return is_index(type_of(value)) && !is_defined_within(value, scope) ? value : NULL;
}

static Value *estimate_trips(Builder *b, const Op *scope, const Op *loop) {
    if (!is_sequential_loop(loop))
        return arith_index(b, GUESSED_TRIPS);
    LoopBounds bounds = loop_bounds(loop);
    Value *lower = known_before(b, scope, bounds.lower);
    Value *upper = known_before(b, scope, bounds.upper);
    if (!upper)
        return arith_index(b, GUESSED_TRIPS);
    int64_t step;
    if (!constant_i64(bounds.step, &step) || step < 1)
        step = 1;
    return build_trip_count(b, lower ? lower : arith_index(b, 0), upper, arith_index(b, step));
}

static Value *cost_within(Builder *b, const Op *scope, const Op *holder) {
    int64_t cycles = 1;
    Value *nested = arith_index(b, 0);
    for (size_t region = 0; region < holder->region_count; region++) {
        FOR_EACH_BLOCK (block, &holder->regions[region]) {
            FOR_EACH_OP (op, block) {
                cycles += op_cost(op);
                if (!op->region_count)
                    continue;
                Value *cost = cost_within(b, scope, op);
                if (has_trait(op, OP_LOOP))
                    cost = arith_muli(b, cost, capped(b, estimate_trips(b, scope, op)));
                nested = capped(b, arith_addi(b, nested, cost));
            }
        }
    }
    return capped(b, arith_addi(b, nested, arith_index(b, cycles)));
}

Value *build_body_cost(Builder *b, const Op *op) { return cost_within(b, op, op); }

static bool is_ordered(Ordering *ordering, const Op *op) {
    if (!has_trait(op, OP_CALL))
        return has_trait(op, OP_PRINTS | OP_INDIRECT_CALL) ||
               DIALECT_OF(op->code) >= BUILT_IN_DIALECT_COUNT;
    const Op *callee = callee_of(&ordering->symbols, op);
    return !callee || is_declaration(callee) || map_get(&ordering->ordered_functions, callee);
}

bool must_keep_order(Ordering *ordering, const Op *op) {
    WALK (inner, op)
        if (is_ordered(ordering, inner))
            return true;
    return false;
}

static void mark_ordered(Ordering *ordering, Op *function, OpList *pending) {
    if (!function || map_get(&ordering->ordered_functions, function))
        return;
    map_put(&ordering->ordered_functions, function, function);
    PUSH(context_of(function)->scratch, pending, function);
}

Ordering analyse_ordering(Op *module) {
    Arena *scratch = context_of(module)->scratch;
    Ordering ordering = {.ordered_functions = {.arena = scratch}};
    Map callers = {.arena = scratch};
    OpList pending = {0};
    WALK (op, module) {
        if (is_ordered(&ordering, op)) {
            mark_ordered(&ordering, ancestor_with(op, OP_FUNCTION), &pending);
        } else if (has_trait(op, OP_CALL)) {
            const Op *callee = callee_of(&ordering.symbols, op);
            OpList *list = map_get(&callers, callee);
            if (!list)
                map_put(&callers, callee, list = NEW(scratch, OpList));
            PUSH(scratch, list, ancestor_with(op, OP_FUNCTION));
        }
    }
    while (pending.count) {
        const OpList *list = map_get(&callers, pending.items[--pending.count]);
        for (size_t i = 0; list && i < list->count; i++)
            mark_ordered(&ordering, list->items[i], &pending);
    }
    return ordering;
}
