/* Runs several iterations of a hand-written scf.for at once, as the lanes of vectors or as scalar
 * copies that share the inner loops. No operation on any element changes or moves past another.
 * Needs hoisted and merged index arithmetic, and builds only what jit/ takes. Where memrefs might
 * overlap that is tested first, and the loop as written runs if they do. */
#include "dialects/arith/arith.h"
#include "dialects/scf/scf.h"
#include "passes/loops/cost.h"
#include "passes/loops/fast_path.h"
#include "passes/loops/promote.h"
#include "passes/loops/split_index_set.h"
#include "passes/loops/unroll_and_jam.h"
#include "passes/passes.h"
#include "passes/vector/widening.h"

typedef struct Widener {
    const Target *target;
    Map settled; /* loops that a rewrite built, or left for where it does not apply */
} Widener;

/* A loop in hand. */
typedef struct Candidate {
    Survey survey;
    size_t size;
    bool holds_loops;
    int64_t trips; /* DYNAMIC unless constant */
} Candidate;

static bool examine(const Widener *w, Op *loop, Candidate *out) {
    *out = (Candidate){.trips = DYNAMIC};
    for (const Op *op = loop; op; op = walk_next(loop, op)) {
        if (++out->size > MAX_WIDENED_OPS || map_get(&w->settled, op))
            return false;
        out->holds_loops |= op != loop && is_sequential_loop(op);
    }
    uint64_t trips;
    if (constant_trip_count(loop, &trips) && trips <= INT64_MAX)
        out->trips = (int64_t)trips;
    return survey_loop(loop, &out->survey);
}

static void settle(Widener *w, const Op *loop) {
    for (const Op *op = loop; op; op = walk_next(loop, op))
        if (is_sequential_loop(op))
            map_put(&w->settled, op, op);
}

static void set_aside(Widener *w, Op *loop) {
    settle(w, loop);
    for (Op *op = loop; op; op = walk_next(loop, op))
        if (is_sequential_loop(op))
            set_attr(op, RARE_LOOP, unit_attr(context_of(op)));
}

static bool has_trips(const Candidate *loop, int64_t least) {
    return loop->trips == DYNAMIC || loop->trips >= least;
}

/* A loop that is no part of a nest may be too brief to repay a lower clock. */
static int64_t lanes_for(const Widener *w, const Candidate *loop) {
    bool is_in_nest = loop->holds_loops || ancestor_with(loop->survey.loop, OP_LOOP);
    int64_t bytes = is_in_nest ? w->target->vector_bytes : w->target->light_vector_bytes;
    return bytes / (int64_t)loop->survey.widest_bytes;
}

/* What is built between the two runs only if `condition` holds. */
static Op *begin_if(Builder *b, Value *condition) {
    return is_true(condition) ? NULL : scf_if_begin(b, condition, NO_TYPES);
}

static void end_if(Builder *b, Op *branch) {
    if (branch)
        scf_if_end(b, branch, NO_VALUES);
}

static void fall_back_on(Widener *w, Builder *b, Op *branch, Op *loop) {
    set_aside(w, loop);
    fast_path_end(b, branch, loop, NO_VALUES);
}

static Op *copy_of(Builder *b, const Op *loop) {
    return build_clone(b, loop, &(Map){.arena = b->context->scratch});
}

/* Where the last whole group of `group` iterations ends; `group` is a power of two. */
static Value *end_of_groups(Builder *b, const Op *loop, int64_t group) {
    Value *lower = operand(loop, FOR_LOWER);
    Value *upper = arith_binary(b, ARITH_MAXSI, operand(loop, FOR_UPPER), lower);
    Value *trips = arith_subi(b, upper, lower);
    return arith_subi(b, upper, arith_binary(b, ARITH_ANDI, trips, arith_index(b, group - 1)));
}

/* A loop over groups of iterations up to `end`, whose last is masked if `is_ragged`. */
static Op *build_groups(Builder *b, const Survey *survey, Width width, Value *end, bool is_ragged) {
    Value *step = arith_index(b, (int64_t)width.copies * width.lanes), *count = NULL;
    Loop groups = scf_for_begin(b, operand(survey->loop, FOR_LOWER), end, step, NO_VALUES);
    if (is_ragged)
        count = arith_binary(b, ARITH_MINUI, arith_subi(b, end, groups.index), step);
    build_jammed(b, survey, width, groups.index, count);
    scf_for_end(b, groups, NO_VALUES);
    return groups.op;
}

/* The same, from a copy of `loop` in which elements that inner loops update stay in registers. */
static Op *build_promoted_groups(Builder *b, const Op *loop, Width width, Value *end,
                                 bool is_ragged) {
    Op *copy = copy_of(b, loop);
    promote_elements(copy);
    Survey survey;
    bool is_still_fit UNUSED = survey_loop(copy, &survey);
    assert(is_still_fit);
    Op *groups = build_groups(b, &survey, width, end, is_ragged);
    op_erase(copy);
    return groups;
}

/* Innermost loops */

static bool suits_lanes(const Widener *w, const Candidate *loop) {
    return !loop->holds_loops && loop->survey.fits_lanes && has_trips(loop, lanes_for(w, loop));
}

/* The memrefs must lie apart. Loads that are the same each time go before the loop. */
static void build_innermost(const Widener *w, Builder *b, const Candidate *loop) {
    const Op *op = loop->survey.loop;
    Value *upper = operand(op, FOR_UPPER);
    Op *entered = begin_if(b, arith_cmpi(b, CMPI_SLT, operand(op, FOR_LOWER), upper));
    Op *copy = copy_of(b, op);
    Survey survey;
    (void)survey_loop(copy, &survey);
    for (Op *inner = body_of(copy, 0)->first, *next; inner->next && !inner->region_count;
         inner = next) {
        next = inner->next;
        if (variation_of_op(&survey, inner) == UNIFORM)
            op_move_before(inner, copy);
    }
    Width width = {1, lanes_for(w, loop)};
    Value *end = end_of_groups(b, copy, width.lanes);
    set_attr(build_groups(b, &survey, width, end, false), SCHEDULED_LOOP, unit_attr(b->context));
    if (loop->trips == DYNAMIC || loop->trips % width.lanes) {
        Op *has_rest = begin_if(b, arith_cmpi(b, CMPI_NE, end, upper));
        build_jammed(b, &survey, width, end, arith_subi(b, upper, end));
        end_if(b, has_rest);
    }
    op_erase(copy);
    end_if(b, entered);
}

static void widen_innermost_apart(Widener *w, Op *op) {
    Candidate loop;
    if (!w->target->has_cheap_masks || !examine(w, op, &loop) || !suits_lanes(w, &loop))
        return;
    Builder b = builder_before(op);
    build_innermost(w, &b, &loop);
    op_erase(op);
}

/* Whether a branch in the loop holds an op that may raise a floating-point exception. */
static bool guards_arithmetic(const Op *loop) {
    WALK (op, loop)
        if (has_trait(op, OP_ELEMENTWISE) && op->operands.count && parent_of(op) != loop &&
            may_raise(op->code, type_of(op->operands.items[0])))
            return true;
    return false;
}

/* LLVM does this too, but tests for overlap on each entry, and leaves scalar iterations at the end.
 * That shows only in a loop that is entered often, so no other is worth two versions. It also
 * computes both sides of a branch in every lane, whatever that raises. */
static void widen_innermost(Widener *w, const Candidate *loop) {
    Op *op = loop->survey.loop;
    bool is_guarded = guards_arithmetic(op);
    if (!(w->target->has_cheap_masks || is_guarded) || !suits_lanes(w, loop))
        return;
    Builder b = builder_before(op);
    Value *lie_apart = build_lie_apart(&b, &loop->survey);
    if (!is_true(lie_apart) && !ancestor_with(op, OP_LOOP) && !is_guarded)
        return;
    Op *apart = fast_path_begin(&b, op, lie_apart);
    build_innermost(w, &b, loop);
    fall_back_on(w, &b, apart, op);
}

/* Outer loops */

static bool holds_loop_that(const Widener *w, const Op *root,
                            bool (*test)(const Widener *w, Op *loop)) {
    WALK (op, root)
        if (is_sequential_loop(op) && test(w, op))
            return true;
    return false;
}

static bool stays_scalar(const Widener *w, Op *op) {
    Candidate loop;
    bool is_fit = examine(w, op, &loop);
    return !loop.holds_loops && !(is_fit && suits_lanes(w, &loop));
}

static bool waits_on_itself(const Widener *w UNUSED, Op *loop) {
    uint64_t trips;
    if (constant_trip_count(loop, &trips) && trips <= MAX_UNROLLED_TRIPS)
        return false;
    return carries_in_order(loop) || updates_one_element(loop);
}

/* For a loop around one whose own iterations cannot be lanes, such as a sum of floats. */
static void widen_outer(Widener *w, const Candidate *loop) {
    Op *op = loop->survey.loop;
    Width width = {MAX_COPIES, lanes_for(w, loop)};
    if (!loop->survey.fits_lanes ||
        (int64_t)loop->survey.narrowest_bytes < w->target->least_masked_bytes ||
        !has_trips(loop, width.lanes) || !holds_loop_that(w, op, stays_scalar))
        return;
    while (width.copies > 1 && (width.copies * loop->size > MAX_JAMMED_OPS ||
                                !has_trips(loop, (int64_t)(width.copies - 1) * width.lanes + 1)))
        width.copies--;
    bool is_ragged = loop->trips == DYNAMIC || loop->trips % ((int64_t)width.copies * width.lanes);
    Builder b = builder_before(op);
    Op *apart = fast_path_begin(&b, op, build_lie_apart(&b, &loop->survey));
    settle(w, build_promoted_groups(&b, op, width, operand(op, FOR_UPPER), is_ragged));
    fall_back_on(w, &b, apart, op);
}

static bool revisits(const Survey *survey) {
    for (size_t i = 0; i < survey->traffic.count; i++)
        if (survey->traffic.items[i].is_revisited)
            return true;
    return false;
}

/* Scalar copies hide each other's latency, and load and store once what they all update. The loop
 * as written does the iterations that are left over. */
static void jam(Widener *w, const Candidate *loop) {
    Op *op = loop->survey.loop;
    if (loop->size * MAX_COPIES > MAX_JAMMED_OPS || !has_trips(loop, 2 * MAX_COPIES) ||
        !(revisits(&loop->survey) || holds_loop_that(w, op, waits_on_itself)))
        return;
    Builder b = builder_before(op);
    Value *end = arith_select(&b, build_lie_apart(&b, &loop->survey),
                              end_of_groups(&b, op, MAX_COPIES), operand(op, FOR_LOWER));
    Op *groups = build_promoted_groups(&b, op, (Width){MAX_COPIES, 1}, end, false);
    OpList inner = collect_ops(groups, SCF_FOR);
    for (size_t i = inner.count; i-- > 0;)
        widen_innermost_apart(w, inner.items[i]);
    settle(w, groups);
    set_aside(w, op);
    set_operand(op, FOR_LOWER, end);
    uint64_t left_over;
    if (constant_trip_count(op, &left_over) && left_over == 0)
        op_erase(op);
}

/* Each rewrite gets to try all loops, from the inside out, before the next one does. */
static Status widen_loops(Pass *pass, Op *function) {
    static void (*const rewrites[])(Widener *, const Candidate *) = {widen_outer, jam,
                                                                     widen_innermost};
    Widener w = {.target = &pass->options->target, .settled.arena = pass->scratch};
    OpList loops = collect_ops(function, SCF_FOR);
    for (size_t i = 0; i < loops.count; i++)
        split_index_set(loops.items[i]);
    loops = collect_ops(function, SCF_FOR);
    for (size_t r = 0; r < COUNT_OF(rewrites); r++) {
        for (size_t i = loops.count; i-- > 0;) {
            Candidate loop;
            Op *op = loops.items[i];
            if (!op->is_erased && !op_attr(op, SCHEDULED_LOOP) && examine(&w, op, &loop))
                rewrites[r](&w, &loop);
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
