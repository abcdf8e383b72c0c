/* Guards each access to a memref, or to a vector's lanes, that cannot be proved to be in bounds,
 * and drops those of the earlier checks that can be proved.
 * Needs buffers. At -O2 a check is made as early as it can be without overtaking anything that the
 * user could see happen, which takes it out of loops and from between linalg ops. */
#include "dialects/core/interfaces/loop.h"
#include "dialects/core/ir/dominance.h"
#include "dialects/core/ir/effects.h"
#include "dialects/linalg/linalg.h"
#include "passes/analysis/hoisting.h"
#include "passes/checks/accesses.h"
#include "passes/checks/lift.h"
#include "passes/passes.h"

typedef struct Checker {
    const Pass *pass;
    Ranges ranges;
    Versioning versioning;
    Values extents;  /* of the structured op whose body is in hand */
    size_t barriers; /* seen so far */
} Checker;

static void build_all(SpanList spans) {
    for (size_t i = 0; i < spans.count; i++)
        build_span_check(&spans.items[i]);
}

/* Clears the checks from between structured ops, so that a run of them fails before it starts. */
static void raise_checks(Block *block) {
    Op *first = NULL;
    FOR_EACH_OP (op, block) {
        if (!first && is_structured(op))
            first = op;
        if (first && op_is(op, RT_CHECK) && hoist_before(op->operands, first, can_run_early))
            op_move_before(op, first);
        else if (first && effects_of(op) & EFFECT_OTHER)
            first = NULL;
    }
}

static void visit_op(Checker *checker, Op *op, SpanList *spans);

static SpanList visit_block(Checker *checker, Block *block) {
    SpanList spans = {0};
    FOR_EACH_OP (op, block)
        visit_op(checker, op, &spans);
    return spans;
}

static void visit_region(Checker *checker, Region *region, Value *condition, bool truth) {
    if (!region->first)
        return;
    Prover *prover = &checker->ranges.prover;
    size_t whole = mark_facts(prover);
    if (condition)
        assume_condition(&checker->ranges, condition, truth);
    build_all(visit_block(checker, region->first));
    BlockList blocks = region->first->next ? reverse_postorder(region) : (BlockList){0};
    for (size_t i = 1; i < blocks.count; i++) {
        size_t scope = mark_facts(prover);
        build_all(visit_block(checker, blocks.items[i]));
        forget_facts(prover, scope);
    }
    forget_facts(prover, whole);
}

static void visit_loop(Checker *checker, const Counted *loop, SpanList *outer) {
    size_t scope = mark_facts(&checker->ranges.prover), barriers = checker->barriers;
    Block *body = body_of(loop->op, 0);
    for (size_t d = 0; d < loop->lower.count; d++)
        learn_index(&checker->ranges, argument(body, d), loop->lower.items[d], loop->upper.items[d],
                    loop->step.items[d]);
    size_t enclosing = checker->versioning.bounds.count;
    if (checker->pass->options->opt_level)
        push_values(checker->pass->scratch, &checker->versioning.bounds, loop->upper);
    SpanList spans = visit_block(checker, body);
    checker->versioning.bounds.count = enclosing;
    forget_facts(&checker->ranges.prover, scope);
    if (checker->pass->options->opt_level && checker->barriers == barriers)
        lift_spans(&checker->ranges, loop, spans, outer);
    else
        build_all(spans);
}

static bool is_work(const Op *op) {
    return may_have_spans(op) || op_is(op, RT_CHECK) || is_barrier(op);
}

static void visit_structured(Checker *checker, Op *op, SpanList *outer) {
    Structured nest;
    if (!holds_op(op, is_work) || !as_structured(op, &nest))
        return;
    Builder b = builder_before(op);
    ValueList extents = {0};
    for (size_t d = 0; d < nest.loop_count; d++)
        PUSH(checker->pass->scratch, &extents, loop_extent(&b, &nest, d));
    Values enclosing = checker->extents;
    checker->extents = VALUES_OF(extents);
    visit_loop(checker, &(Counted){.op = op, .upper = checker->extents}, outer);
    checker->extents = enclosing;
}

/* An unsigned loop is a signed one where its bounds and step are not negative. */
static bool counts_as_signed(Checker *checker, const Op *loop) {
    LoopBounds bounds = loop_bounds(loop);
    Value *const values[] = {bounds.lower, bounds.upper, bounds.step};
    if (type_of(bounds.lower)->width > 64)
        return false;
    for (size_t i = 0; bounds.is_unsigned && i < COUNT_OF(values); i++)
        if (!prove_fact(&checker->ranges.prover, exact_form(&checker->ranges, values[i])))
            return false;
    return true;
}

static void visit_regions(Checker *checker, Op *op, SpanList *spans) {
    if (is_parallel_loop(op) || (is_sequential_loop(op) && counts_as_signed(checker, op))) {
        Builder b = builder_before(op);
        Space space = space_of(&b, op);
        visit_loop(checker, &(Counted){op, space.lower, space.upper, space.step}, spans);
    } else if (is_structured(op)) {
        visit_structured(checker, op, spans);
    } else {
        for (size_t i = 0; i < op->region_count; i++)
            visit_region(checker, &op->regions[i], condition_of(op), i == 0);
    }
}

static void visit_op(Checker *checker, Op *op, SpanList *spans) {
    Ranges *ranges = &checker->ranges;
    checker->barriers += is_barrier(op);
    if (op_is(op, RT_CHECK) && prove_condition(ranges, operand(op, CHECK_HOLDS), true)) {
        op_erase(op);
    } else if (op_is(op, RT_CHECK) || (has_trait(op, OP_ASSERTS) && op->operands.count)) {
        assume_condition(ranges, op->operands.items[0], true);
    } else if (op_is(op, LINALG_INDEX)) {
        learn_index(ranges, result_of(op), NULL, checker->extents.items[op_int(op, "dim", 0)],
                    NULL);
    } else {
        if (checker->pass->options->bounds_checks && may_have_spans(op))
            collect_spans(ranges, &checker->versioning, op, spans);
        if (op->region_count)
            visit_regions(checker, op, spans);
        learn_op(ranges, op);
    }
}

static Status check_bounds(Pass *pass, Op *function) {
    Checker checker = {.pass = pass, .ranges = new_ranges(pass->context)};
    visit_region(&checker, &function->regions[0], NULL, true);
    if (!pass->options->opt_level)
        return STATUS_OK;
    version_loops(&checker.versioning, function);
    OpList ends = ops_with(function, OP_TERMINATOR);
    for (size_t i = 0; i < ends.count; i++)
        raise_checks(ends.items[i]->block);
    return STATUS_OK;
}

const PassDef check_bounds_pass = {
    .name = "check-bounds",
    .summary = "Guards the accesses that cannot be proved to be in bounds.",
    .on_function = check_bounds,
};
