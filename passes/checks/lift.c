/* Lifts spans out of counted loops.
 *
 * An index that moves by a fixed stride on each run is in bounds on all of them exactly if it is
 * on the first and the last, and the distance between those does not wrap. So a lifted check fails
 * only where one in the body would have. */
#include "passes/checks/lift.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/loop.h"
#include "dialects/core/ir/effects.h"
#include "dialects/memref/slice.h"
#include "passes/analysis/hoisting.h"

enum { SHORT_LOOP = 16 }; /* in runs; before a longer one, a check costs next to nothing */

typedef struct CheckLifter {
    Ranges *ranges;
    const Counted *loop;
    size_t rank;
    Builder b;
    Inductions wide, narrow; /* in 64 bits and in 32 */
    Value *runs;             /* whether the body runs at all */
    Value *last_runs[MAX_LOOPS];
} CheckLifter;

bool is_barrier(const Op *op) {
    return is_call(op) || has_trait(op, OP_PRINTS | OP_ASSERTS) ||
           DIALECT_OF(op->code) >= BUILT_IN_DIALECT_COUNT;
}

/* A division by a positive constant is the one op that might trap and is known not to. */
bool can_run_early(const Op *op) {
    int64_t divisor;
    if (op->region_count || has_trait(op, OP_PARENT_BOUND))
        return false;
    unsigned effects = effects_of(op);
    if (effects == EFFECT_TRAP && op->info->def->cost == COST_DIVISION)
        return constant_i64(op->operands.items[1], &divisor) && divisor > 0;
    return effects == 0;
}

/* Moves before the loop whatever computes `value`, if that is the same on every run. */
static bool make_invariant(void *loop, Value *value) {
    return !value || hoist_before(VALUES(value), loop, can_run_early);
}

static Value *bound_of(CheckLifter *lifter, Values bounds, size_t dim, int64_t if_absent) {
    return bounds.count ? cast_to_index(&lifter->b, bounds.items[dim])
                        : arith_index(&lifter->b, if_absent);
}

/* A start or a stride, with only the bits that `inductions` get right. */
static Value *build_part(Builder *b, Inductions *inductions, const AffineExpr *expr) {
    Value *part = build_initial(b, inductions, expr);
    if (inductions->width == 32)
        part = arith_cast(b, ARITH_INDEX_CAST, part, int_type(b->context, 32));
    return cast_to_index(b, part);
}

/* An index that is worked out in 32 bits moves evenly too, as long as it stays below 2^31. */
static Inductions *inductions_for(CheckLifter *lifter, Span *span) {
    if (induction_of(&lifter->wide, span->start))
        return &lifter->wide;
    const Op *cast = defined_by(span->start, ARITH_INDEX_CAST);
    if (!cast || type_of(cast->operands.items[0])->width != 32 || span->below || span->above ||
        !induction_of(&lifter->narrow, span->start))
        return NULL;
    span->size = arith_binary(&lifter->b, ARITH_MINSI, span->size,
                              arith_index(&lifter->b, INT64_C(1) << 31));
    return &lifter->narrow;
}

/* upper - lower - 1, as a constant where the two move together. */
static Value *distance_to_last(CheckLifter *lifter, Value *lower, Value *upper) {
    Linear first = wrapped_form(lifter->ranges, lower), end = wrapped_form(lifter->ranges, upper);
    Linear distance = linear_margin(&first, 1, &end);
    if (is_constant(&distance))
        return arith_index(&lifter->b, (int64_t)distance.constant);
    return arith_subi(&lifter->b, arith_subi(&lifter->b, upper, lower), arith_index(&lifter->b, 1));
}

static void require_to_run(CheckLifter *lifter, Value *condition) {
    if (!prove_condition(lifter->ranges, condition, true))
        lifter->runs = arith_binary(&lifter->b, ARITH_ANDI, lifter->runs, condition);
}

static void measure_loop(CheckLifter *lifter) {
    Builder *b = &lifter->b;
    lifter->runs = arith_bool(b, true);
    for (size_t d = 0; d < lifter->rank; d++) {
        Value *lower = bound_of(lifter, lifter->loop->lower, d, 0);
        Value *upper = bound_of(lifter, lifter->loop->upper, d, 0);
        Value *step = bound_of(lifter, lifter->loop->step, d, 1);
        require_to_run(lifter, arith_cmpi(b, CMPI_SLT, lower, upper));
        lifter->last_runs[d] = distance_to_last(lifter, lower, upper);
        int64_t constant;
        if (constant_i64(step, &constant) && constant == 1)
            continue;
        require_to_run(lifter, arith_cmpi(b, CMPI_SGT, step, arith_index(b, 0)));
        lifter->last_runs[d] = arith_binary(b, ARITH_DIVUI, lifter->last_runs[d],
                                            arith_binary(b, ARITH_MAXSI, step, arith_index(b, 1)));
    }
}

/* The quotient of such a dividend never falls, so its ends decide too. */
static bool rises(CheckLifter *lifter, const Span *span, Value *dividend) {
    return lifter->rank == 1 && !span->below && !span->above &&
           stride_of(&lifter->wide, dividend, 0) == affine_constant(lifter->b.context, 1);
}

static bool lift(CheckLifter *lifter, Span *span) {
    Op *loop = lifter->loop->op;
    Builder *b = &lifter->b;
    if (!make_invariant(loop, span->size) || !make_invariant(loop, span->guard) ||
        !make_invariant(loop, span->below) || !make_invariant(loop, span->above))
        return false;
    Inductions *inductions = inductions_for(lifter, span);
    Quotient quotient = {.dividend = span->start};
    Value *index = span->start;
    if (!inductions && !(as_quotient(index, &quotient) && rises(lifter, span, quotient.dividend)))
        return false;
    inductions = inductions ? inductions : &lifter->wide;
    if (!lifter->runs)
        measure_loop(lifter);
    int64_t last;
    if (lifter->rank != 1 || !constant_i64(lifter->last_runs[0], &last) || last >= SHORT_LOOP)
        span->precondition = NULL;
    const AffineExpr *start = induction_of(inductions, quotient.dividend);
    span->start = build_part(b, inductions, start);
    span->before = loop;
    guard_span(b, span, lifter->runs);
    for (size_t d = 0; d < lifter->rank; d++)
        widen_span(b, span, build_part(b, inductions, affine_stride(start, d)),
                   lifter->last_runs[d]);
    if (quotient.divisor) {
        Value *end = span->above ? arith_addi(b, span->start, span->above) : span->start;
        span->start = build_quotient(b, index, span->start);
        span->above = arith_subi(b, build_quotient(b, index, end), span->start);
    }
    return true;
}

/* A span that is the loop's own index fits if its two ends do. Each of those is one index, which
 * the loop around may move in turn, as in a triangle. */
static bool lift_ends(CheckLifter *lifter, Span span, SpanList *outer) {
    const Counted *loop = lifter->loop;
    Builder *b = &lifter->b;
    if (!is_sequential_loop(loop->op) || span.start != indices_of(loop->op).items[0] ||
        constant_of(loop->upper.items[0]) || !mixed_is(mixed_of(loop->step.items[0]), 1) ||
        span.below || span.above || !lift(lifter, &span))
        return false;
    span.above = NULL;
    span.precondition = NULL;
    if (!prove_fact(&lifter->ranges->prover, exact_form(lifter->ranges, span.start)))
        PUSH(b->context->scratch, outer, span);
    span.start = arith_subi(b, loop->upper.items[0], arith_index(b, 1));
    PUSH(b->context->scratch, outer, span);
    return true;
}

void lift_spans(Ranges *ranges, const Counted *loop, SpanList inner, SpanList *outer) {
    CheckLifter lifter = {.ranges = ranges,
                          .loop = loop,
                          .rank = loop->upper.count,
                          .b = builder_before(loop->op),
                          .wide = inductions_of(*loop)};
    lifter.wide.is_invariant = make_invariant;
    lifter.wide.user = loop->op;
    lifter.narrow = lifter.wide;
    lifter.narrow.width = 32;
    for (size_t i = 0; i < inner.count; i++) {
        if (lift_ends(&lifter, inner.items[i], outer))
            continue;
        if (lift(&lifter, &inner.items[i]))
            PUSH(lifter.b.context->scratch, outer, inner.items[i]);
        else
            build_span_check(&inner.items[i]);
    }
}
