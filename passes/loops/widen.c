/* Runs several iterations of a hand-written scf.for at once, as the lanes of vectors or as scalar
 * copies that share the inner loops. No operation on any element changes or moves past another,
 * but in a reduction whose result does not depend on that, or that allows it.
 * Needs hoisted and merged index arithmetic, and builds only what jit/ takes. The loop as written
 * follows, for the iterations that are left: all of them, if its memrefs turn out to overlap. */
#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "dialects/scf/scf.h"
#include "passes/analysis/induction.h"
#include "passes/loops/fast_path.h"
#include "passes/loops/promote.h"
#include "passes/loops/unroll.h"
#include "passes/loops/unroll_and_jam.h"
#include "passes/passes.h"

/* A loop in hand. */
typedef struct Candidate {
    const Target *target;
    Survey survey;
    size_t size;
    int64_t trips;   /* DYNAMIC unless constant */
    bool lies_apart; /* its memrefs need no test */
} Candidate;

/* Which iterations run side by side. */
typedef enum Coverage { WHOLE_GROUPS, WHOLE_THEN_MASKED, MASKED_GROUPS } Coverage;

static bool examine(const Target *target, Op *loop, Candidate *out) {
    *out = (Candidate){target, .trips = DYNAMIC};
    for (const Op *op = loop; op; op = walk_next(loop, op))
        if (++out->size > MAX_WIDENED_OPS || op_attr(op, SETTLED_LOOP))
            return false;
    uint64_t trips;
    if (constant_trip_count(loop, &trips) && trips <= INT64_MAX)
        out->trips = (int64_t)trips;
    return survey_loop(loop, &out->survey);
}

static void settle(Op *loop) { set_attr(loop, SETTLED_LOOP, unit_attr(context_of(loop))); }

static bool is_open(const Op *loop) {
    return !loop->is_erased && !op_attr(loop, SCHEDULED_LOOP) && !op_attr(loop, SETTLED_LOOP);
}

static bool has_trips(const Candidate *loop, int64_t least) {
    return loop->trips == DYNAMIC || loop->trips >= least;
}

static bool has_only(const Candidate *loop, unsigned spacings) {
    return loop->survey.fits_lanes && !(loop->survey.spacings & ~spacings);
}

/* A loop that is no part of a nest may be too brief to repay a lower clock. */
static int64_t lanes_for(const Candidate *loop) {
    bool is_in_nest = loop->survey.holds_loops || ancestor_with(loop->survey.loop, OP_LOOP);
    int64_t bytes = is_in_nest ? loop->target->vector_bytes : loop->target->light_vector_bytes;
    return bytes / (int64_t)loop->survey.widest_bytes;
}

/* Copies the loop, less the checks that are foreseen, and says whether the copy may run. */
static Value *copy_loop(Builder *b, const Candidate *loop, Value *trips, Op **copy) {
    const Op *op = loop->survey.loop;
    Value *holds = loop->lies_apart ? arith_bool(b, true) : build_lie_apart(b, &loop->survey);
    *copy = build_clone(b, op, &(Map){.arena = b->context->scratch});
    OpList checks = collect_ops(op, RT_CHECK), copied = collect_ops(*copy, RT_CHECK);
    for (size_t i = 0; i < checks.count; i++) {
        if (is_foreseeable(&loop->survey, checks.items[i])) {
            Value *will_pass = build_will_pass(b, &loop->survey, checks.items[i], trips);
            holds = arith_binary(b, ARITH_ANDI, holds, will_pass);
            op_erase(copied.items[i]);
        }
    }
    return holds;
}

/* Moves the copy to where it is entered and its memrefs lie apart. There, elements that inner loops
 * update can stay in registers, and what is the same in each iteration can go before it. */
static void prepare_copy(Builder *b, Op *copy, Survey *out) {
    op_insert(copy, b->block, b->before);
    promote_elements(copy);
    bool is_still_fit UNUSED = survey_loop(copy, out);
    assert(is_still_fit);
    FOR_EACH_OP (op, body_of(copy, 0)) {
        bool is_uniform = variation_of_op(out, op) == UNIFORM;
        if (!op->next || op->region_count || (!is_uniform && op_is(op, RT_CHECK)))
            break;
        if (is_uniform)
            op_move_before(op, copy);
    }
}

static void widen_innermost(Candidate *loop);

/* `carried` may hold more copies than `width` has. The rest stay as they are. */
static Values build_groups(Builder *b, const Target *target, const Survey *survey, Width width,
                           Value *start, Value *end, bool is_masked, Values carried) {
    Values rest = values_from(carried, width.copies * survey->loop->results.count);
    Value *step = arith_index(b, (int64_t)width.copies * width.lanes), *count = NULL;
    Loop groups =
        scf_for_begin(b, start, end, step, values_slice(carried, 0, carried.count - rest.count));
    if (is_masked)
        count = arith_binary(b, ARITH_MINUI, arith_subi(b, end, groups.index), step);
    carried = build_jammed(b, survey, width, groups.index, count, groups.carried);
    carried = scf_for_end(b, groups, carried);
    bool needs_no_poll = !survey->holds_loops && survey->walks_memory;
    set_attr(groups.op, needs_no_poll ? SCHEDULED_LOOP : SETTLED_LOOP, unit_attr(b->context));
    OpList inner = collect_ops(groups.op, SCF_FOR);
    for (size_t i = inner.count; i-- > 0;) {
        Candidate copies;
        if (width.lanes == 1 && examine(target, inner.items[i], &copies)) {
            copies.lies_apart = true;
            widen_innermost(&copies);
        }
        if (!inner.items[i]->is_erased && !is_short_loop(inner.items[i]))
            settle(inner.items[i]);
    }
    return values_join(b->context, carried, rest);
}

static void widen(const Candidate *loop, Width width, Coverage coverage) {
    Op *op = loop->survey.loop;
    Builder b = builder_before(op);
    int64_t group = (int64_t)width.copies * width.lanes;
    if (loop->trips != DYNAMIC && loop->trips % group == 0)
        coverage = WHOLE_GROUPS;
    Value *lower = operand(op, FOR_LOWER), *upper = operand(op, FOR_UPPER);
    Value *trips = arith_subi(&b, upper, lower);
    Value *left_over = arith_binary(&b, ARITH_REMUI, trips, arith_index(&b, group));
    Value *whole_end = arith_subi(&b, upper, left_over);
    Op *clone;
    Value *is_safe = copy_loop(&b, loop, trips, &clone);
    if (coverage == WHOLE_THEN_MASKED && !is_true(is_safe) && !ancestor_with(op, OP_LOOP) &&
        group * iteration_cycles(op) <= MAX_SCALAR_TAIL_CYCLES)
        coverage = WHOLE_GROUPS;
    Value *end = coverage == WHOLE_GROUPS ? whole_end : upper;
    Values untouched = values_join(b.context, VALUES(lower), initial_values(op));
    Value *runs = arith_binary(&b, ARITH_ANDI, is_safe, arith_cmpi(&b, CMPI_SLT, lower, upper));
    runs = arith_binary(&b, ARITH_ANDI, runs, arith_cmpi(&b, CMPI_SLT, lower, end));
    Op *branch = scf_if_begin(&b, runs, types_of(untouched));
    Survey copy;
    prepare_copy(&b, clone, &copy);
    Values carried = spread_carried(&b, &copy, width);
    bool is_masked = coverage == MASKED_GROUPS;
    carried = build_groups(&b, loop->target, &copy, width, lower, is_masked ? upper : whole_end,
                           is_masked, carried);
    if (coverage == WHOLE_THEN_MASKED)
        carried = build_groups(&b, loop->target, &copy, (Width){1, width.lanes}, whole_end, upper,
                               true, carried);
    scf_else(&b, branch, values_join(b.context, VALUES(end), collect_carried(&b, &copy, carried)));
    op_erase(copy.loop);
    Values rest = scf_if_end(&b, branch, untouched);
    if (is_true(is_safe) &&
        (coverage != WHOLE_GROUPS || is_true(arith_cmpi(&b, CMPI_EQ, end, upper)))) {
        op_replace(op, values_from(rest, 1));
        return;
    }
    set_operand(op, FOR_LOWER, rest.items[0]);
    set_operands(op, FOR_INITS, values_from(rest, 1));
    settle(op);
    if (!copy.holds_loops && copy.walks_memory)
        set_attr(op, SCHEDULED_LOOP, unit_attr(b.context));
    OpList inner = sequential_loops(op);
    for (size_t i = 0; i < inner.count && width.lanes > 1; i++)
        settle(inner.items[i]);
}

/* Index-set splitting: runs the loop twice, so that no group goes on past the iteration that writes
 * a pivot. If there is no such iteration, one of the runs is empty. */
static void split_after_pivot(Op *loop, const Traffic *traffic) {
    Builder b = builder_before(loop);
    Inductions inductions = inductions_of(counted_for(loop));
    Value *lower = operand(loop, FOR_LOWER), *upper = operand(loop, FOR_UPPER);
    Value *zero = arith_index(&b, 0), *one = arith_index(&b, 1);
    Value *first = build_initial(&b, &inductions, induction_of(&inductions, traffic->moving));
    Value *middle =
        arith_addi(&b, arith_addi(&b, lower, one), arith_subi(&b, traffic->pivot, first));
    middle = arith_binary(&b, ARITH_MAXSI, arith_binary(&b, ARITH_MINSI, middle, upper), lower);
    Loop runs = scf_for_begin(&b, zero, arith_index(&b, 2), one, NO_VALUES);
    Value *is_first = arith_cmpi(&b, CMPI_EQ, runs.index, zero);
    set_operand(loop, FOR_LOWER, arith_select(&b, is_first, lower, middle));
    set_operand(loop, FOR_UPPER, arith_select(&b, is_first, middle, upper));
    op_insert(loop, b.block, b.before);
    scf_for_end(&b, runs, NO_VALUES);
}

/* A loop in a nest may well be short, so it takes fewer iterations at once. */
static void widen_innermost(Candidate *loop) {
    const Survey *survey = &loop->survey;
    bool has_masks = loop->target->has_cheap_masks, appends = survey->spacings & 1 << APPENDED;
    unsigned cheap = has_masks ? ~0u : ~(1u << GATHERED | 1u << APPENDED);
    Width width = {appends ? 1 : MAX_COPIES, lanes_for(loop)};
    if (survey->holds_loops || !has_only(loop, cheap) || !has_trips(loop, width.lanes) ||
        (survey->vector_gain < 0 && !appends))
        return;
    for (size_t i = 0; i < survey->traffic.count; i++) {
        if (survey->traffic.items[i].pivot) {
            split_after_pivot(survey->loop, &survey->traffic.items[i]);
            loop->trips = DYNAMIC;
        }
    }
    bool ends_masked = has_masks && has_only(loop, 1 << ADJACENT | 1 << GATHERED);
    if (ancestor_with(survey->loop, OP_LOOP))
        width.copies = survey->loop->results.count && !appends ? 2 : 1;
    while (width.copies > 1 &&
           ((int64_t)width.copies * iteration_cycles(survey->loop) > MAX_TIGHT_CYCLES ||
            !has_trips(loop, (int64_t)width.copies * width.lanes)))
        width.copies /= 2;
    widen(loop, width, ends_masked ? WHOLE_THEN_MASKED : WHOLE_GROUPS);
}

static bool holds_loop_that(const Candidate *root, bool (*test)(const Target *target, Op *loop)) {
    WALK (op, root->survey.loop)
        if (is_sequential_loop(op) && test(root->target, op))
            return true;
    return false;
}

static bool stays_scalar(const Target *target, Op *op) {
    Candidate loop;
    bool is_fit = examine(target, op, &loop) && has_only(&loop, 1 << ADJACENT) &&
                  !op->results.count && has_trips(&loop, lanes_for(&loop));
    return !is_fit && !sequential_loops(op).count;
}

static bool waits_on_itself(const Target *target UNUSED, Op *loop) {
    return !is_short_loop(loop) && (carries_in_order(loop) || updates_one_element(loop));
}

/* For a loop around one whose own iterations cannot be lanes, such as a sum of floats. */
static void widen_outer(Candidate *loop) {
    Width width = {MAX_COPIES, lanes_for(loop)};
    if (!has_only(loop, 1 << ADJACENT) || !has_trips(loop, width.lanes) ||
        (int64_t)loop->survey.narrowest_bytes < loop->target->least_masked_bytes ||
        !holds_loop_that(loop, stays_scalar))
        return;
    while (width.copies > 1 && (width.copies * loop->size > MAX_JAMMED_OPS ||
                                !has_trips(loop, (int64_t)(width.copies - 1) * width.lanes + 1)))
        width.copies--;
    widen(loop, width, MASKED_GROUPS);
}

/* Scalar copies hide each other's latency, and load and store once what they all update. */
static void jam(Candidate *loop) {
    bool gains = holds_loop_that(loop, waits_on_itself);
    for (size_t i = 0; i < loop->survey.traffic.count; i++)
        gains |= loop->survey.traffic.items[i].is_revisited;
    if (gains && loop->size * MAX_COPIES <= MAX_JAMMED_OPS && has_trips(loop, 2 * MAX_COPIES))
        widen(loop, (Width){MAX_COPIES, 1}, WHOLE_GROUPS);
}

/* Whether it is an innermost loop that stores at an index which moves in no regular way. */
static bool scatters(Op *loop) {
    if (ops_with(loop, OP_LOOP).count)
        return false;
    Inductions inductions = inductions_of(counted_for(loop));
    inductions.width = 32;
    WALK (op, loop) {
        IndexedAccess access = access_pattern(op) ? indexed_access(op) : (IndexedAccess){0};
        for (size_t d = 0; access.stored && d < access.indices.count; d++)
            if (!induction_of(&inductions, access.indices.items[d]))
                return true;
    }
    return false;
}

/* Whether LLVM would find no vectors either. In a long body, or among many carried values, it might
 * find them within one iteration. */
static bool is_sequential(Op *loop) {
    if (loop->results.count >= MAX_COPIES || iteration_cycles(loop) > MAX_SEQUENTIAL_CYCLES)
        return false;
    FOR_EACH_OP (op, body_of(loop, 0))
        if (op_is(op, RT_CHECK) && is_defined_within(operand(op, CHECK_HOLDS), loop))
            return true;
    return carries_in_order(loop) || scatters(loop);
}

/* Each rewrite gets to try all loops, from the inside out, before the next one does. */
static Status widen_loops(Pass *pass, Op *function) {
    static void (*const rewrites[])(Candidate *) = {widen_outer, jam, widen_innermost};
    OpList loops = collect_ops(function, SCF_FOR);
    for (size_t i = loops.count; i-- > 0;)
        unroll_if_short(loops.items[i]);
    for (size_t r = 0; r < COUNT_OF(rewrites); r++) {
        for (size_t i = loops.count; i-- > 0;) {
            Candidate loop;
            Op *op = loops.items[i];
            if (is_open(op) && examine(&pass->options->target, op, &loop))
                rewrites[r](&loop);
        }
    }
    for (size_t i = 0; i < loops.count; i++) {
        Op *op = loops.items[i];
        if (is_open(op) && !is_short_loop(op) && is_sequential(op)) {
            unroll_if_tight(op);
            settle(op);
        }
    }
    return STATUS_OK;
}

const PassDef widen_loops_pass = {
    .name = "widen-loops",
    .summary =
        "Runs several iterations of a hand-written loop at once, in vectors or side by side.",
    .on_function = widen_loops,
};
