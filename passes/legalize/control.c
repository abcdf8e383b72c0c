/* Loops and branches, for any frontend. */
#include "dialects/core/ir/effects.h"
#include "passes/legalize/driver.h"

/* Loops. A value that the body hands back as it came is not carried. */

typedef struct While {
    const Op *op;
    const Block *cond, *body;
    bool *is_carried; /* for each operand */
    Types types;      /* of the carried values, once lowered */
} While;

static Values carried_among(const While *loop, Values values) {
    ValueList carried = {0};
    for (size_t i = 0; i < values.count; i++)
        if (loop->is_carried[i])
            PUSH(context_of(loop->op)->scratch, &carried, values.items[i]);
    return VALUES_OF(carried);
}

/* Binds one value for each operand: the carried ones to `carried`, the others to the operand. */
static void bind_state(Legalizer *l, const While *loop, Values written, Values carried) {
    bind_values(l, carried_among(loop, written), carried);
    for (size_t i = 0; i < written.count; i++)
        if (!loop->is_carried[i])
            bind_values(l, values_slice(written, i, 1),
                        lowered_values(l, values_slice(loop->op->operands, i, 1)));
}

static Values carried_state(Legalizer *l, const While *loop, Values written) {
    return cast_arrays(l->b, lowered_values(l, carried_among(loop, written)), loop->types);
}

/* Gives the next carried values. The counter, if there is one, takes the place of its argument. */
static Values lower_body(Legalizer *l, const While *loop, Values carried, Value *counted,
                         Value *counter) {
    bind_state(l, loop, arguments_of(loop->body), carried);
    if (counted)
        bind_values(l, VALUES(counted), VALUES(counter));
    return legalize_ops(l, loop->body) ? carried_state(l, loop, loop->body->last->operands)
                                       : carried;
}

static int64_t positive_constant(const Value *value) {
    const Attr *constant = scalar_or_splat(constant_of(value));
    Int128 step = attr_is(constant, ATTR_INTEGER) ? attr_int(constant) : 0;
    return step > 0 && step <= INT32_MAX ? (int64_t)step : 0;
}

/* By how much the body raises operand number `index`; 0 unless by a positive constant. */
static int64_t step_of(const While *loop, size_t index) {
    const Op *add = defined_by(loop->body->last->operands.items[index], STABLEHLO_ADD);
    for (size_t side = 0; add && side < 2; side++)
        if (operand(add, side) == argument(loop->body, index))
            return positive_constant(operand(add, !side));
    return 0;
}

/* The comparison `counter < limit`, if that is the whole condition, nothing else in it varies, and
 * the counter cannot wrap. Else NULL. */
static const Op *counting_test(const While *loop) {
    const Op *test = defined_by(operand(loop->cond->last, 0), STABLEHLO_COMPARE);
    if (!test || test->next != loop->cond->last ||
        op_int(test, "comparison_direction", 0) != HLO_LT)
        return NULL;
    const Value *counter = operand(test, HLO_LHS);
    const Type *type = element_of(type_of(counter));
    if (counter->block != loop->cond || !has_one_use(counter) || !is_integer(type) ||
        is_bool(type) || type->width + is_unsigned(type) > 64)
        return NULL;
    for (size_t i = 0; i < loop->cond->arguments.count; i++)
        if (i != counter->index && loop->is_carried[i] && is_used(argument(loop->cond, i)))
            return NULL;
    for (const Op *op = loop->cond->first; op != test; op = op->next)
        if (effects_of(op))
            return NULL;
    int64_t step = step_of(loop, counter->index), limit = positive_constant(operand(test, HLO_RHS));
    bool may_wrap = !limit || (Uint128)(limit + step) >> (type->width - 1);
    return step == 1 || (step > 1 && !may_wrap) ? test : NULL;
}

static Values build_counted_loop(Legalizer *l, While *loop, const Op *test) {
    Builder *b = l->b;
    size_t index = operand(test, HLO_LHS)->index;
    const Type *type = operand_element(test, HLO_LHS);
    bind_values(l, arguments_of(loop->cond), lowered_values(l, loop->op->operands));
    for (const Op *op = loop->cond->first; op != test; op = op->next)
        legalize_op(l, op);
    if (b->context->diagnostics.error.status)
        return NO_VALUES;
    Values bounds = lowered_values(l, test->operands);
    Value *lower = to_index(b, bounds.items[HLO_LHS], is_unsigned(type));
    Value *upper = to_index(b, bounds.items[HLO_RHS], is_unsigned(type));
    Value *step = arith_index(b, step_of(loop, index));

    loop->is_carried[index] = is_used(loop->op->results.items[index]);
    loop->types = lowered_types(b->context, types_of(carried_among(loop, loop->op->results)));
    Loop counted = scf_for_begin(b, lower, upper, step, carried_state(l, loop, loop->op->operands));
    Value *counter = convert_to(b, counted.index, type);
    return scf_for_end(b, counted,
                       lower_body(l, loop, counted.carried, argument(loop->body, index), counter));
}

static Values build_open_loop(Legalizer *l, While *loop) {
    Builder *b = l->b;
    loop->types = lowered_types(b->context, types_of(carried_among(loop, loop->op->results)));
    Op *op = BUILD(b, SCF_WHILE, .operands = carried_state(l, loop, loop->op->operands),
                   .result_types = loop->types);
    *b =
        builder_at_end(b->context, add_block(&op->regions[WHILE_BEFORE], loop->types), b->location);
    Values carried = arguments_of(b->block);
    bind_state(l, loop, arguments_of(loop->cond), carried);
    if (!legalize_ops(l, loop->cond))
        return NO_VALUES;
    Values holds = elements_of(b, lowered_values(l, loop->cond->last->operands).items[0]);
    BUILD(b, SCF_CONDITION, .groups = GROUPS(holds, carried));
    *b = builder_at_end(b->context, add_block(&op->regions[WHILE_AFTER], loop->types), b->location);
    BUILD(b, SCF_YIELD, .operands = lower_body(l, loop, arguments_of(b->block), NULL, NULL));
    *b = builder_after(op);
    return op->results;
}

Values legalize_while(Legalizer *l, const Op *op, UNUSED Values in) {
    While loop = {.op = op,
                  .cond = body_of(op, HLO_WHILE_COND),
                  .body = body_of(op, HLO_WHILE_BODY),
                  .is_carried = NEW_ARRAY(l->b->context->scratch, bool, op->operands.count)};
    for (size_t i = 0; i < op->operands.count; i++)
        loop.is_carried[i] = loop.body->last->operands.items[i] != argument(loop.body, i);
    const Op *test = counting_test(&loop);
    Values carried = test ? build_counted_loop(l, &loop, test) : build_open_loop(l, &loop);
    if (l->b->context->diagnostics.error.status)
        return NO_VALUES;
    bind_state(l, &loop, op->results, carried);
    return lowered_values(l, op->results);
}

/* Branches. */

Values lower_branch(Legalizer *l, const Op *op, size_t region, Values arguments) {
    return cast_arrays(l->b, legalize_block(l, body_of(op, region), arguments),
                       result_types_of(op));
}

Values branch_on(Legalizer *l, const Op *op, Value *takes_first, Values arguments) {
    Op *branch = scf_if_begin(l->b, takes_first, result_types_of(op));
    scf_else(l->b, branch, lower_branch(l, op, 0, arguments));
    return scf_if_end(l->b, branch, lower_branch(l, op, 1, arguments));
}
