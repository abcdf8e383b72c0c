/* Lifts spans out of counted loops.
 *
 * An index that moves by a fixed stride on each run is in bounds on all of them exactly if it is
 * on the first and the last, and the distance between those does not wrap. So a lifted check fails
 * only where one in the body would have. */
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/core/effects.h"
#include "dialects/func/func.h"
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"
#include "dialects/ub/ub.h"
#include "dialects/vector/vector.h"
#include "passes/checks/spans.h"

enum { MAX_EXPRESSION_DEPTH = 16, SHORT_LOOP = 16 };

/* How an integer changes as the loop runs. All are indices that are built before the loop. */
typedef struct Motion {
    Value *start;
    Value *strides[]; /* for one run of each of the loop's indices; NULL is 0 */
} Motion;

typedef struct Lifter {
    Ranges *ranges;
    const Counted *loop;
    size_t rank;
    Builder b;
    uint32_t width; /* the low bits that a motion gets right */
    Map motions[2]; /* for 64 bits and for 32; the lifter itself stands for a failure */
    Map variant;    /* values that were found to change */
    Value *runs;    /* whether the body runs at all */
    Value *last_runs[MAX_LOOPS];
} Lifter;

bool is_barrier(const Op *op) {
    return has_trait(op, OP_CALL) || op_is(op, FUNC_CALL_INDIRECT) || op_is(op, VECTOR_PRINT) ||
           op_is(op, CF_ASSERT) || op_is(op, UB_UNREACHABLE) ||
           DIALECT_OF(op->code) >= BUILT_IN_DIALECT_COUNT;
}

/* A division by a positive constant is the one op that might trap and is known not to. */
bool can_run_early(const Op *op) {
    int64_t divisor;
    if (op->region_count || op_is(op, LINALG_INDEX))
        return false;
    unsigned effects = effects_of(op);
    if (effects == EFFECT_TRAP && DIALECT_OF(op->code) == DIALECT_ARITH && op->operands.count == 2)
        return constant_i64(op->operands.items[1], &divisor) && divisor > 0;
    return effects == 0;
}

/* Moves before the loop whatever computes `value`, if that is the same on every run. */
static bool make_invariant(Lifter *lifter, Value *value, int depth) {
    if (!value || !is_defined_within(value, lifter->loop->op))
        return true;
    Op *op = value->op;
    if (!op || map_get(&lifter->variant, value) || depth == MAX_EXPRESSION_DEPTH ||
        !can_run_early(op))
        return false;
    for (size_t i = 0; i < op->operands.count; i++) {
        if (!make_invariant(lifter, op->operands.items[i], depth + 1)) {
            map_put(&lifter->variant, value, value);
            return false;
        }
    }
    op_move_before(op, lifter->loop->op);
    return true;
}

static Value *as_index(Lifter *lifter, Value *value) {
    const Type *index = index_type(lifter->b.context);
    return type_of(value) == index ? value : arith_cast(&lifter->b, ARITH_INDEX_CAST, value, index);
}

static Value *bound_of(Lifter *lifter, Values bounds, size_t dim, int64_t if_absent) {
    return bounds.count ? as_index(lifter, bounds.items[dim]) : arith_index(&lifter->b, if_absent);
}

static Motion *new_motion(Lifter *lifter, Value *start) {
    Motion *motion = arena_allocate(lifter->b.context->scratch, 1,
                                    sizeof(Motion) + lifter->rank * sizeof(Value *));
    motion->start = start;
    return motion;
}

/* Which of the loop's indices `value` is; the rank if none. */
static size_t dimension_of(const Lifter *lifter, const Value *value) {
    const Op *loop = lifter->loop->op;
    if (op_is(value->op, LINALG_INDEX) && parent_of(value->op) == loop)
        return (size_t)op_int(value->op, "dim", 0);
    bool is_argument = !value->op && owner_of(value->block) == loop && !is_structured(loop);
    return is_argument && value->index < lifter->rank ? value->index : lifter->rank;
}

static Motion *motion_of(Lifter *lifter, Value *value, int depth);

/* Of a value that an scf.for carries, and adds the same to on each run. */
static Motion *motion_of_carried(Lifter *lifter, Value *carried, int depth) {
    const Op *loop = lifter->loop->op;
    if (!op_is(loop, SCF_FOR) || owner_of(carried->block) != loop)
        return NULL;
    const Op *next = defined_by(yielded_by(loop, 0).items[carried->index - 1], ARITH_ADDI);
    if (!next || (next->operands.items[0] != carried && next->operands.items[1] != carried))
        return NULL;
    Value *stride = next->operands.items[next->operands.items[0] == carried];
    if (!make_invariant(lifter, stride, depth))
        return NULL;
    Motion *motion =
        new_motion(lifter, as_index(lifter, operands(loop, FOR_INITS).items[carried->index - 1]));
    motion->strides[0] = as_index(lifter, stride);
    return motion;
}

static Motion *motion_of_sum(Lifter *lifter, const Op *op, int depth) {
    Motion *lhs = motion_of(lifter, op->operands.items[0], depth + 1);
    Motion *rhs = lhs ? motion_of(lifter, op->operands.items[1], depth + 1) : NULL;
    if (!rhs)
        return NULL;
    Builder *b = &lifter->b;
    Motion *sum = new_motion(lifter, arith_binary(b, op->code, lhs->start, rhs->start));
    for (size_t d = 0; d < lifter->rank; d++) {
        sum->strides[d] = lhs->strides[d];
        if (rhs->strides[d])
            sum->strides[d] =
                arith_binary(b, op->code, lhs->strides[d] ? lhs->strides[d] : arith_index(b, 0),
                             rhs->strides[d]);
    }
    return sum;
}

static Motion *motion_of_product(Lifter *lifter, const Op *op, int depth) {
    bool is_swapped = op_is(op, ARITH_MULI) && make_invariant(lifter, op->operands.items[0], depth);
    Value *factor = op->operands.items[!is_swapped];
    int64_t shift;
    if (op_is(op, ARITH_SHLI) &&
        (!constant_i64(factor, &shift) || (uint64_t)shift >= lifter->width))
        return NULL;
    Motion *moving = make_invariant(lifter, factor, depth)
                         ? motion_of(lifter, op->operands.items[is_swapped], depth + 1)
                         : NULL;
    if (!moving)
        return NULL;
    factor = as_index(lifter, factor);
    Motion *product = new_motion(lifter, arith_binary(&lifter->b, op->code, moving->start, factor));
    for (size_t d = 0; d < lifter->rank; d++)
        if (moving->strides[d])
            product->strides[d] = arith_binary(&lifter->b, op->code, moving->strides[d], factor);
    return product;
}

static Motion *find_motion(Lifter *lifter, Value *value, int depth) {
    if (make_invariant(lifter, value, depth))
        return new_motion(lifter, as_index(lifter, value));
    size_t dim = dimension_of(lifter, value);
    if (dim < lifter->rank) {
        Motion *motion = new_motion(lifter, bound_of(lifter, lifter->loop->lower, dim, 0));
        motion->strides[dim] = bound_of(lifter, lifter->loop->step, dim, 1);
        return motion;
    }
    if (type_of(value)->width < lifter->width || depth == MAX_EXPRESSION_DEPTH)
        return NULL;
    const Op *op = value->op;
    if (!op)
        return motion_of_carried(lifter, value, depth);
    if (op_is(op, ARITH_ADDI) || op_is(op, ARITH_SUBI))
        return motion_of_sum(lifter, op, depth);
    if (op_is(op, ARITH_MULI) || op_is(op, ARITH_SHLI))
        return motion_of_product(lifter, op, depth);
    if (op_is(op, ARITH_INDEX_CAST) || op_is(op, ARITH_EXTSI) || op_is(op, ARITH_TRUNCI))
        return motion_of(lifter, op->operands.items[0], depth + 1);
    return NULL;
}

static Motion *motion_of(Lifter *lifter, Value *value, int depth) {
    Map *memo = &lifter->motions[lifter->width < 64];
    void *known = map_get(memo, value);
    if (!known) {
        known = find_motion(lifter, value, depth);
        map_put(memo, value, known ? known : lifter);
    }
    return known == lifter ? NULL : known;
}

static Value *wrap_to_32_bits(Lifter *lifter, Value *index) {
    const Type *narrow = int_type(lifter->b.context, 32);
    return as_index(lifter, arith_cast(&lifter->b, ARITH_INDEX_CAST, index, narrow));
}

/* An index that is worked out in 32 bits moves evenly too, as long as it stays below 2^31. */
static Motion *motion_in_32_bits(Lifter *lifter, Span *span) {
    const Op *cast = defined_by(span->start, ARITH_INDEX_CAST);
    if (!cast || type_of(cast->operands.items[0])->width != 32 || span->below || span->above)
        return NULL;
    lifter->width = 32;
    Motion *wide = motion_of(lifter, cast->operands.items[0], 0);
    lifter->width = 64;
    if (!wide)
        return NULL;
    Motion *motion = new_motion(lifter, wrap_to_32_bits(lifter, wide->start));
    for (size_t d = 0; d < lifter->rank; d++)
        if (wide->strides[d])
            motion->strides[d] = wrap_to_32_bits(lifter, wide->strides[d]);
    span->size = arith_binary(&lifter->b, ARITH_MINSI, span->size,
                              arith_index(&lifter->b, INT64_C(1) << 31));
    return motion;
}

/* upper - lower - 1, as a constant where the two move together. */
static Value *distance_to_last(Lifter *lifter, Value *lower, Value *upper) {
    Linear first = wrapped_form(lifter->ranges, lower), end = wrapped_form(lifter->ranges, upper);
    Linear distance = linear_margin(&first, 1, &end);
    if (is_constant(&distance))
        return arith_index(&lifter->b, (int64_t)distance.constant);
    return arith_subi(&lifter->b, arith_subi(&lifter->b, upper, lower), arith_index(&lifter->b, 1));
}

static void require_to_run(Lifter *lifter, Value *condition) {
    if (!prove_condition(lifter->ranges, condition, true))
        lifter->runs = arith_binary(&lifter->b, ARITH_ANDI, lifter->runs, condition);
}

static void measure_loop(Lifter *lifter) {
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

static bool lift(Lifter *lifter, Span *span) {
    if (!make_invariant(lifter, span->size, 0) || !make_invariant(lifter, span->guard, 0) ||
        !make_invariant(lifter, span->below, 0) || !make_invariant(lifter, span->above, 0))
        return false;
    Motion *motion = motion_of(lifter, span->start, 0);
    if (!motion && !(motion = motion_in_32_bits(lifter, span)))
        return false;
    if (!lifter->runs)
        measure_loop(lifter);
    int64_t last;
    if (lifter->rank != 1 || !constant_i64(lifter->last_runs[0], &last) || last >= SHORT_LOOP)
        span->bet = NULL; /* the check now costs too little to be worth a copy of the nest */
    span->start = motion->start;
    span->before = lifter->loop->op;
    guard_span(&lifter->b, span, lifter->runs);
    for (size_t d = 0; d < lifter->rank; d++)
        if (motion->strides[d])
            widen_span(&lifter->b, span, motion->strides[d], lifter->last_runs[d]);
    return true;
}

void lift_spans(Ranges *ranges, const Counted *loop, SpanList inner, SpanList *outer) {
    Arena *scratch = context_of(loop->op)->scratch;
    Map empty = {.arena = scratch};
    Lifter lifter = {.ranges = ranges,
                     .loop = loop,
                     .rank = loop->upper.count,
                     .b = builder_before(loop->op),
                     .width = 64,
                     .motions = {empty, empty},
                     .variant = empty};
    for (size_t i = 0; i < inner.count; i++) {
        if (lift(&lifter, &inner.items[i]))
            PUSH(scratch, outer, inner.items[i]);
        else
            build_span_check(&inner.items[i]);
    }
}
