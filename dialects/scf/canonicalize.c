/* Simplifies scf's ops. Each pattern removes an op, a region, a result or the uses of one. */
#include "dialects/arith/arith.h"
#include "dialects/core/edit/rewriter.h"
#include "dialects/scf/hooks.h"

static Match replace_with_block(Rewriter *rw, Op *op, Block *block, Values arguments) {
    Op *yield = block->last;
    inline_block(block, arguments, op);
    Values yielded = values_join(context_of(op), yield->operands, NO_VALUES);
    op_erase(yield);
    return replace_op_with_values(rw, op, yielded);
}

/* Says whether there were any uses to replace. */
static bool forward(Value *old, Value *replacement) {
    bool was_used = is_used(old);
    replace_uses(old, replacement);
    return was_used;
}

static bool *new_flags(const Op *op, size_t count) {
    return NEW_ARRAY(context_of(op)->scratch, bool, count);
}

static Values without(const Op *op, Values values, const bool *dropped) {
    ValueList kept = {0};
    for (size_t i = 0; i < values.count; i++)
        if (!dropped[i])
            PUSH(context_of(op)->scratch, &kept, values.items[i]);
    return VALUES_OF(kept);
}

static void drop_operands(Op *op, size_t group, const bool *dropped) {
    set_operands(op, group, without(op, operands(op, group), dropped));
}

static void drop_arguments(Block *block, size_t first, const bool *dropped) {
    for (size_t i = block->arguments.count; i-- > first;)
        if (dropped[i - first])
            erase_argument(block, i);
}

/* Moves the regions to a copy of `op` that lacks those results, which are unused. */
static Match drop_results(Rewriter *rw, Op *op, const bool *dropped) {
    Values kept = without(op, op->results, dropped);
    OpState state = state_of(op);
    state.result_types = types_of(kept);
    state.regions = op->regions;
    Op *copy = op_create(&state);
    op_insert(copy, op->block, op);
    for (size_t i = 0; i < kept.count; i++)
        replace_uses(kept.items[i], copy->results.items[i]);
    return erase_op(rw, op);
}

static bool is_positive_constant(const Value *value) {
    int64_t constant;
    return constant_i64(value, &constant) && constant > 0;
}

static Match remove_short_loop(Rewriter *rw, Op *op) {
    Value *lower = operand(op, FOR_LOWER);
    uint64_t trips = 0;
    bool is_empty = lower == operand(op, FOR_UPPER) && is_positive_constant(operand(op, FOR_STEP));
    if (!is_empty && (!constant_trip_count(op, &trips) || trips > 1))
        return no_match(rw, "it may run more than once");
    Values inits = operands(op, FOR_INITS);
    if (trips == 0)
        return replace_op_with_values(rw, op, inits);
    return replace_with_block(rw, op, body_of(op, 0),
                              values_join(context_of(op), VALUES(lower), inits));
}

static Match drop_idle_carried(Rewriter *rw, Op *op) {
    Values inits = operands(op, FOR_INITS), carried = loop_of(op).carried;
    bool *dropped = new_flags(op, inits.count), any = false;
    for (size_t i = 0; i < inits.count; i++) {
        Value *next = yielded_by(op, 0).items[i], *result = op->results.items[i];
        if (next == carried.items[i] || next == inits.items[i]) {
            replace_uses(carried.items[i], inits.items[i]);
            replace_uses(result, inits.items[i]);
        }
        dropped[i] = !is_used(carried.items[i]) && !is_used(result);
        any |= dropped[i];
    }
    if (!any)
        return no_match(rw, "each carried value changes and is used");
    drop_operands(body_of(op, 0)->last, 0, dropped);
    drop_arguments(body_of(op, 0), 1, dropped);
    drop_operands(op, FOR_INITS, dropped);
    return drop_results(rw, op, dropped);
}

static Match take_constant_branch(Rewriter *rw, Op *op) {
    int64_t condition;
    if (!constant_i64(operand(op, 0), &condition))
        return no_match(rw, "the condition is not a constant");
    Block *taken = body_of(op, condition ? IF_THEN : IF_ELSE);
    return taken ? replace_with_block(rw, op, taken, NO_VALUES) : erase_op(rw, op);
}

static Match select_outer_values(Rewriter *rw, Op *op) {
    bool changed = false;
    for (size_t i = 0; i < op->results.count; i++) {
        Value *result = op->results.items[i];
        Value *first = yielded_by(op, IF_THEN).items[i], *second = yielded_by(op, IF_ELSE).items[i];
        bool is_array = is_tensor(type_of(result)) || is_memref(type_of(result));
        if (first == second)
            changed |= forward(result, first);
        else if (is_used(result) && !is_array && block_of(first) != body_of(op, IF_THEN) &&
                 block_of(second) != body_of(op, IF_ELSE))
            changed |=
                forward(result, arith_select(build_before(rw, op), operand(op, 0), first, second));
    }
    return changed ? MATCH_REWROTE : no_match(rw, "its branches compute their results");
}

static Match drop_empty_else(Rewriter *rw, Op *op) {
    Block *otherwise = body_of(op, IF_ELSE);
    if (op->results.count || !otherwise || otherwise->first != otherwise->last)
        return no_match(rw, "it has no empty else");
    block_erase(otherwise);
    return MATCH_REWROTE;
}

static Match drop_unused_results(Rewriter *rw, Op *op) {
    bool *dropped = new_flags(op, op->results.count), any = false;
    for (size_t i = 0; i < op->results.count; i++)
        any |= dropped[i] = !is_used(op->results.items[i]);
    if (!any)
        return no_match(rw, "each result is used");
    for (size_t region = 0; region < op->region_count; region++)
        FOR_EACH_BLOCK (block, &op->regions[region])
            if (op_is(block->last, SCF_YIELD))
                drop_operands(block->last, 0, dropped);
    return drop_results(rw, op, dropped);
}

static Match take_constant_case(Rewriter *rw, Op *op) {
    int64_t value;
    if (!constant_i64(operand(op, 0), &value))
        return no_match(rw, "the argument is not a constant");
    Ints cases = op_ints(op, "cases");
    size_t taken = INDEX_SWITCH_DEFAULT;
    for (size_t i = 0; i < cases.count; i++)
        if (cases.items[i] == value)
            taken = INDEX_SWITCH_FIRST_CASE + i;
    return replace_with_block(rw, op, body_of(op, taken), NO_VALUES);
}

static Match inline_single_block(Rewriter *rw, Op *op) {
    Block *body = body_of(op, 0);
    if (body->next || !op_is(body->last, SCF_YIELD) || op_attr(op, "no_inline"))
        return no_match(rw, "it has branches, or is marked no_inline");
    return replace_with_block(rw, op, body, NO_VALUES);
}

static Match remove_finished_while(Rewriter *rw, Op *op) {
    Block *before = body_of(op, WHILE_BEFORE);
    Op *condition = before->last;
    int64_t holds;
    if (!constant_i64(operand(condition, CONDITION_HOLDS), &holds) || holds)
        return no_match(rw, "its condition may hold");
    inline_block(before, op->operands, op);
    replace_op_with_values(rw, op, operands(condition, CONDITION_FORWARDED));
    return erase_op(rw, condition);
}

/* Whether the value at `position` of a while's before region is always its first one. */
static bool is_invariant_in_while(const Op *op, size_t position) {
    const Block *before = body_of(op, WHILE_BEFORE);
    Value *next = yielded_by(op, WHILE_AFTER).items[position];
    if (!next->op && next->block == body_of(op, WHILE_AFTER))
        next = operands(before->last, CONDITION_FORWARDED).items[next->index];
    return next == argument(before, position) || next == op->operands.items[position];
}

static Match drop_idle_while_inputs(Rewriter *rw, Op *op) {
    Block *before = body_of(op, WHILE_BEFORE);
    bool *dropped = new_flags(op, op->operands.count), any = false;
    for (size_t i = 0; i < op->operands.count; i++) {
        if (is_invariant_in_while(op, i))
            replace_uses(argument(before, i), op->operands.items[i]);
        any |= dropped[i] = !is_used(argument(before, i));
    }
    if (!any)
        return no_match(rw, "each input changes and is used");
    drop_operands(body_of(op, WHILE_AFTER)->last, 0, dropped);
    drop_arguments(before, 0, dropped);
    drop_operands(op, 0, dropped);
    return MATCH_REWROTE;
}

static Match drop_idle_while_results(Rewriter *rw, Op *op) {
    Block *before = body_of(op, WHILE_BEFORE), *after = body_of(op, WHILE_AFTER);
    bool *dropped = new_flags(op, op->results.count), any = false;
    for (size_t i = 0; i < op->results.count; i++) {
        Value *forwarded = operands(before->last, CONDITION_FORWARDED).items[i];
        if (block_of(forwarded) != before) {
            replace_uses(argument(after, i), forwarded);
            replace_uses(op->results.items[i], forwarded);
        }
        any |= dropped[i] = !is_used(argument(after, i)) && !is_used(op->results.items[i]);
    }
    if (!any)
        return no_match(rw, "each forwarded value changes and is used");
    drop_operands(before->last, CONDITION_FORWARDED, dropped);
    drop_arguments(after, 0, dropped);
    return drop_results(rw, op, dropped);
}

const Pattern scf_patterns[] = {
    PATTERN(SCF_FOR, remove_short_loop),
    PATTERN(SCF_FOR, drop_idle_carried),
    PATTERN(SCF_IF, take_constant_branch),
    PATTERN(SCF_IF, select_outer_values),
    PATTERN(SCF_IF, drop_unused_results),
    PATTERN(SCF_IF, drop_empty_else),
    PATTERN(SCF_INDEX_SWITCH, take_constant_case),
    PATTERN(SCF_INDEX_SWITCH, drop_unused_results),
    PATTERN(SCF_EXECUTE_REGION, inline_single_block),
    PATTERN(SCF_EXECUTE_REGION, drop_unused_results),
    PATTERN(SCF_WHILE, remove_finished_while),
    PATTERN(SCF_WHILE, drop_idle_while_inputs),
    PATTERN(SCF_WHILE, drop_idle_while_results),
};
