#include "passes/loops/cost.h"

#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"

#define MAX_COUNT (INT64_C(1) << 62)

enum {
    MAX_COST = 1 << 28, /* far more than it takes to repay waking a thread */
    GUESSED_TRIPS = 64,
    CALL_CYCLES = 1000,
    MATH_CYCLES = 16,
};

Value *build_trip_count(Builder *b, Value *lower, Value *upper, Value *step) {
    Value *span = arith_subi(b, arith_binary(b, ARITH_MAXSI, upper, lower), lower);
    Value *trips = arith_binary(b, ARITH_CEILDIVUI, span, step);
    return arith_binary(b, ARITH_MINUI, trips, arith_index(b, MAX_COUNT));
}

Value *saturating_product(Builder *b, Value *lhs, Value *rhs) {
    Value *divisor = arith_binary(b, ARITH_MAXSI, rhs, arith_index(b, 1));
    Value *room = arith_binary(b, ARITH_DIVUI, arith_index(b, MAX_COUNT), divisor);
    return arith_muli(b, arith_binary(b, ARITH_MINSI, lhs, room), rhs);
}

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
    if (!op_is(loop, SCF_FOR))
        return arith_index(b, GUESSED_TRIPS);
    Value *lower = known_before(b, scope, operand(loop, FOR_LOWER));
    Value *upper = known_before(b, scope, operand(loop, FOR_UPPER));
    if (!upper)
        return arith_index(b, GUESSED_TRIPS);
    int64_t step;
    if (!constant_i64(operand(loop, FOR_STEP), &step) || step < 1)
        step = 1;
    return build_trip_count(b, lower ? lower : arith_index(b, 0), upper, arith_index(b, step));
}

static int64_t own_cycles(const Op *op) {
    if (has_trait(op, OP_CONSTANT | OP_TERMINATOR))
        return 0;
    if (has_trait(op, OP_CALL) || op_is(op, MEMREF_COPY))
        return CALL_CYCLES;
    return DIALECT_OF(op->code) == DIALECT_MATH ? MATH_CYCLES : 1;
}

static Value *cost_within(Builder *b, const Op *scope, const Op *holder) {
    int64_t cycles = 1;
    Value *nested = arith_index(b, 0);
    for (size_t region = 0; region < holder->region_count; region++) {
        FOR_EACH_BLOCK (block, &holder->regions[region]) {
            FOR_EACH_OP (op, block) {
                cycles += own_cycles(op);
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
        return op_is(op, VECTOR_PRINT) || op_is(op, FUNC_CALL_INDIRECT) ||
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
