#include "passes/bufferize/lifetimes.h"

#include "dialects/kiln/kiln.h"
#include "passes/bufferize/bufferize.h"

static bool is_listed(const Value *result, const char *list) {
    Ints positions = op_attr(result->op, list) ? op_ints(result->op, list) : (Ints){0};
    for (size_t i = 0; i < positions.count; i++)
        if (positions.items[i] == result->index)
            return true;
    return false;
}

bool comes_with_reference(Symbols *symbols, const Value *result) {
    const Op *op = result->op;
    if (is_listed(result, COUNTED_RESULTS) || is_listed(result, TENSOR_RESULTS))
        return true;
    if (has_trait(op, OP_CALL))
        return result_attr(callee_of(symbols, op), result->index, WAS_TENSOR) != NULL;
    return is_temporary(op) || op_is(op, RT_ALLOC_RESULT);
}

static void follow_use(const Use *use, Map *counted, ValueList *pending) {
    Targets targets = used_targets_of(use);
    for (size_t t = 0; t < targets.count; t++)
        if (map_add(counted, targets.items[t]))
            PUSH(counted->arena, pending, targets.items[t]);
    Values results = use->user->results;
    size_t index = use_index(use);
    if (index < results.count && viewed_by(results.items[index]) == used_value(use))
        PUSH(counted->arena, pending, results.items[index]);
}

/* The sources of references, and the targets that they reach. */
static Map counted_values(const Op *function, OpList ops, Symbols *symbols) {
    Map counted = {.arena = context_of(function)->scratch};
    ValueList pending = {0};
    for (size_t i = 0; i < ops.count; i++) {
        Values results = ops.items[i]->results;
        for (size_t r = 0; r < results.count; r++)
            if (is_memref(type_of(results.items[r])) &&
                comes_with_reference(symbols, results.items[r])) {
                PUSH(counted.arena, &pending, results.items[r]);
                map_add(&counted, results.items[r]);
            }
    }
    while (pending.count) {
        const Value *value = pending.items[--pending.count];
        FOR_EACH_USE (use, value) {
            follow_use(use, &counted, &pending);
        }
    }
    return counted;
}

typedef struct Walk {
    Lifetimes lifetimes;
    Map counted;
    const Op *function;
} Walk;

static void define(Walk *walk, Values values) {
    Lifetimes *lifetimes = &walk->lifetimes;
    for (size_t i = 0; i < values.count; i++) {
        Value *value = values.items[i];
        if (!is_array(type_of(value)) || map_get(&lifetimes->of, value))
            continue;
        Lifetime *lifetime = viewed_by(value) ? map_get(&lifetimes->of, viewed_by(value)) : NULL;
        if (map_get(&walk->counted, value)) {
            lifetime = NEW(lifetimes->of.arena, Lifetime);
            lifetime->root = value;
            PUSH(lifetimes->of.arena, &lifetimes->all, lifetime);
        }
        if (lifetime)
            map_put(&lifetimes->of, value, lifetime);
    }
}

static bool is_handover(const Walk *walk, const Use *use) {
    if (has_trait(use->user, OP_RETURN))
        return result_attr(walk->function, use_index(use), WAS_TENSOR) != NULL;
    Targets targets = targets_of(use);
    return targets.count && !is_selection(use->user) && map_get(&walk->counted, targets.items[0]);
}

bool may_pass_on(const Use *use) {
    const Op *op = use->user;
    if (has_trait(op, OP_RETURN) || targets_of(use).count || !op->info->dialect)
        return true;
    for (size_t i = 0; i < op->results.count; i++)
        if (is_array(type_of(op->results.items[i])) && !viewed_by(op->results.items[i]))
            return true;
    return false;
}

static void note_use(Walk *walk, Use *use) {
    Arena *arena = walk->counted.arena;
    bool hands_over = is_handover(walk, use);
    if (hands_over)
        PUSH(arena, &walk->lifetimes.handovers, use);
    Lifetime *lifetime = map_get(&walk->lifetimes.of, used_value(use));
    if (!lifetime || (targets_of(use).count && !used_targets_of(use).count))
        return;
    lifetime->travels |= may_pass_on(use);
    Op *top = use->user;
    while (top->block->parent != block_of(lifetime->root)->parent)
        top = parent_of(top);
    if (!lifetime->stays.count ||
        lifetime->stays.items[lifetime->stays.count - 1].block != top->block)
        PUSH(arena, &lifetime->stays, (Stay){.block = top->block});
    Stay *stay = &lifetime->stays.items[lifetime->stays.count - 1];
    if (stay->last != top)
        *stay = (Stay){.block = top->block, .last = top};
    if (hands_over && top == use->user)
        stay->handover = use;
    else
        stay->is_needed = true;
}

Lifetimes lifetimes_of(Op *function, Symbols *symbols) {
    OpList ops = ops_in_order(function);
    Walk walk = {.lifetimes.of.arena = context_of(function)->scratch,
                 .counted = counted_values(function, ops, symbols),
                 .function = function};
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (!op->previous)
            define(&walk, arguments_of(op->block));
        for (size_t o = 0; o < op->operands.count; o++)
            if (is_array(type_of(op->operands.items[o])))
                note_use(&walk, &op->uses[o]);
        define(&walk, op->results);
    }
    return walk.lifetimes;
}
