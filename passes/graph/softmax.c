/* Derives the running softmax. Powers exp(s - max(s)) that are only ever summed along the axis of
 * the maximum can be taken a block at a time: each block raises the maximum, and each sum so far is
 * scaled down by exp(old - new). A divisor of the powers that is the same along that axis, as their
 * own sum is, is first moved out of the sums that read the quotients. */
#include "dialects/arith/arith.h"
#include "dialects/builtin/builtin.h"
#include "dialects/math/math.h"
#include "passes/graph/graph.h"

#include <math.h>

static Expr *part(const Expr *expr, size_t i) { return resolved(expr->operands.items[i]); }

static bool is_op(const Expr *expr, OpCode code) {
    return expr->kind == EXPR_OP && expr->code == code;
}

static bool is_plain_load(const Expr *expr) { return is_live(expr) && !expr->demand.guard.count; }

static bool is_number(const Expr *expr, double number) {
    const Attr *constant = expr->value ? constant_of(expr->value) : NULL;
    return attr_is(constant, ATTR_FLOAT) && attr_float(constant) == number;
}

static bool is_maximum(const Expr *expr) {
    return is_op(expr, ARITH_MAXIMUMF) || is_op(expr, ARITH_MAXNUMF);
}

/* The element of a stage that has one result, which only stages need; or NULL. */
static Expr *only_element(const Stage *stage) {
    return stage && stage->stores.count == 1 && !stage->stores.items->array->first_user
               ? resolved(stage->stores.items->element)
               : NULL;
}

/* What a stage that reduces along one loop combines with its value so far; or NULL. */
static Expr *term_of(const Stage *stage) {
    const Expr *total = stage->stores.count == 1 ? resolved(stage->stores.items->element) : NULL;
    if (!total || total->kind != EXPR_TOTAL || stage->loop_count != stage->parallel_count + 1 ||
        part(total, 2)->operands.count != 2 || part(total, 2)->kind != EXPR_OP)
        return NULL;
    const Expr *next = part(total, 2);
    return part(next, 0) == part(total, 0)   ? part(next, 1)
           : part(next, 1) == part(total, 0) ? part(next, 0)
                                             : NULL;
}

static size_t count_loads(const Array *array, const Stage *stage) {
    size_t count = 0;
    FOR_EACH_LOAD(load, array->loads) { count += !stage || load->demand.stage == stage; }
    return count;
}

/* The point of the loops of the stage that stores what a load reads. Its reduction is at `step`. */
static AffineMap point_read_by(const Expr *load, const AffineExpr *step) {
    const Stage *source = load->array->stage;
    return point_writing(source->stores.items->index, load, source->loop_count, step);
}

/* Whether `a` is what `b`, of another stage, computes at `point`. */
static bool is_same_element(const Expr *a, const Expr *b, AffineMap point, size_t *budget) {
    const Stage *stage = a->demand.stage;
    if (a->kind != b->kind || a->array != b->array || a->value != b->value || !(*budget)-- ||
        a->operands.count != b->operands.count ||
        !affine_maps_equal(a->index, in_stage(stage, b->index, point)))
        return false;
    for (size_t i = 0; i < a->operands.count; i++)
        if (!is_same_element(part(a, i), part(b, i), point, budget))
            return false;
    return true;
}

/* Whether the stage of `load` sums it along `loop` of the stage that stores it, times at most one
 * factor that was there before the maximum. */
static bool is_summed(const Softmax *softmax, const Expr *load, size_t loop) {
    const Stage *stage = load->demand.stage;
    const Expr *term = term_of(stage), *total = resolved(stage->stores.items->element);
    if (!term || !is_plain_load(load) || count_loads(load->array, stage) != 1 || stage->softmax ||
        !is_op(part(total, 2), ARITH_ADDF) || !is_number(part(total, 1), 0) ||
        stage->sizes[stage->parallel_count] != softmax->size)
        return false;
    AffineMap point = point_read_by(load, NULL);
    for (size_t i = 0; i < point.count; i++) {
        const AffineExpr *step = affine_dim(point.results[i]->context, stage->parallel_count);
        if (i == loop ? point.results[i] != step
                      : affine_uses(point.results[i], AFFINE_DIM, stage->parallel_count))
            return false;
    }
    if (term == load)
        return true;
    const Expr *factor = is_op(term, ARITH_MULF) ? part(term, part(term, 0) == load) : NULL;
    if (!factor || factor == load || (part(term, 0) != load && part(term, 1) != load))
        return false;
    factor = is_op(factor, ARITH_EXTF) ? part(factor, 0) : factor;
    return is_live(factor) &&
           (!factor->array->stage || is_before(factor->array->stage->op, softmax->maximum->op));
}

/* If the stage of `load` stores its quotient by something that is the same along `loop` of the
 * powers, and one sum alone reads that: the load of that sum. Otherwise NULL. */
static Expr *summed_quotient(const Softmax *softmax, const Expr *load, size_t loop) {
    const Stage *stage = load->demand.stage;
    const Expr *quotient = has_reductions(stage) ? NULL : only_element(stage);
    const AffineExpr *step = point_read_by(load, NULL).results[loop];
    if (!quotient || !is_op(quotient, ARITH_DIVF) || part(quotient, 0) != load ||
        !is_plain_load(load) || !is_plain_load(part(quotient, 1)) ||
        part(quotient, 1)->array == load->array || step->kind != AFFINE_DIM ||
        has_dim(loops_used_by(part(quotient, 1)->index), (size_t)step->value) ||
        count_loads(stage->stores.items->array, NULL) != 1)
        return NULL;
    for (size_t i = 0; i < load->index.count; i++)
        if (load->index.results[i] != step &&
            affine_uses(load->index.results[i], AFFINE_DIM, (size_t)step->value))
            return NULL;
    FOR_EACH_LOAD(sum, stage->stores.items->array->loads) {
        return is_summed(softmax, sum, (size_t)step->value) ? sum : NULL;
    }
    return NULL;
}

static void retire(Stage *stage) {
    FOR_EACH_LOAD(load, stage->exprs) { load->replacement = load; }
    stage->stores.items->array->stage = NULL;
    stage->op = NULL;
}

/* An array like `like` that is no tensor of the program's. Its op stands just before `op`. */
static Array *new_array(Graph *graph, const Array *like, Op *op) {
    Builder b = builder_before(op);
    Op *stand_in =
        BUILD(&b, BUILTIN_UNREALIZED_CONVERSION_CAST, .result_types = TYPES(type_of(like->value)));
    Array *array = array_of(graph, result_of(stand_in));
    result_of(stand_in)->name = like->value->name;
    memcpy((void *)array->sizes, (const void *)like->sizes, sizeof array->sizes);
    array->moved_dim = like->moved_dim;
    return array;
}

/* A sum of no quotients is 0, whatever their divisor. */
static Expr *divide_sum(Demand demand, Expr *total, Expr *divisor, const AffineExpr *count) {
    Expr *quotient = add_arithmetic(demand, ARITH_DIVF, total, divisor);
    if (static_size(count) > 0)
        return quotient;
    const AffineExpr *last = affine_add(count, affine_constant(count->context, -1));
    AffineMap has_terms = {0, 0, 1,
                           COPY_ARRAY(count->context->scratch, const AffineExpr *, &last, 1)};
    return add_choice(demand, has_terms, quotient, total);
}

/* Has the sum read the powers themselves, and a new stage after it divide. */
static Expr *divide_afterwards(Graph *graph, Expr *summed) {
    Stage *sum = summed->demand.stage, *shares = summed->array->stage;
    const Expr *quotient = only_element(shares), *powers = part(quotient, 0),
               *divisor = part(quotient, 1);
    AffineMap point = point_read_by(summed, NULL);
    Store *store = sum->stores.items;
    Array *undivided = new_array(graph, store->array, sum->op);

    Stage *division = NEW(graph->context->scratch, Stage);
    *division = (Stage){sum->op,
                        sum->deadline,
                        sum->parallel_count,
                        sum->parallel_count,
                        .producers = shares->producers,
                        .size = shares->size,
                        .boundary = sum->boundary};
    memcpy((void *)division->sizes, (const void *)sum->sizes, sizeof sum->sizes);
    memcpy(division->extents, sum->extents, sizeof sum->extents);
    division->costs[AT_FINISH] = shares->costs[AT_FINISH];
    Demand demand = {division, AT_FINISH, {0}};
    Expr *element = divide_sum(
        demand, add_load(graph, demand, undivided, store->index),
        add_load(graph, demand, divisor->array, in_stage(division, divisor->index, point)),
        sum->sizes[sum->parallel_count]);
    PUSH(graph->context->scratch, &division->stores, (Store){store->array, store->index, element});
    PUSH(graph->context->scratch, &graph->stages, division);
    store->array->stage = division;

    store->array = undivided;
    sum->boundary = "it is a reduction";
    undivided->stage = sum;
    sum->op = undivided->value->op;
    summed->replacement =
        add_load(graph, summed->demand, powers->array, in_stage(sum, powers->index, point));
    retire(shares);
    return summed->replacement;
}

/* Looks through a maximum with minus infinity, which frontends put after a reduction. */
static Expr *plain_maximum(Graph *graph, Expr *load) {
    Stage *stage = load->array->stage;
    const Expr *element = stage && !has_reductions(stage) ? only_element(stage) : NULL;
    if (!element || !is_op(element, ARITH_MAXIMUMF) || count_loads(load->array, NULL) != 1)
        return load;
    const Expr *source = part(element, is_number(part(element, 0), -INFINITY));
    if (!is_plain_load(source) || !is_number(part(element, source == part(element, 0)), -INFINITY))
        return load;
    AffineMap index = in_stage(load->demand.stage, source->index, point_read_by(load, NULL));
    load->replacement = add_load(graph, load->demand, source->array, index);
    retire(stage);
    return load->replacement;
}

/* Finds the maximum that `powers` subtracts, and gives its own loop along which that runs. */
static bool find_maximum(Graph *graph, Softmax *softmax, size_t *loop) {
    Stage *powers = softmax->powers;
    const Expr *element = has_reductions(powers) ? NULL : only_element(powers);
    if (!element || !is_op(element, MATH_EXP) || type_of(element->value)->width < 32 ||
        !is_op(part(element, 0), ARITH_SUBF) || !is_plain_load(part(part(element, 0), 1)))
        return false;
    const Expr *load = softmax->shift = plain_maximum(graph, part(part(element, 0), 1));
    const Stage *maximum = softmax->maximum = load->array->stage;
    uint32_t others = all_loops(powers->loop_count) & ~loops_used_by(load->index);
    if (!only_element(maximum) || !term_of(maximum) || count_loads(load->array, NULL) != 1 ||
        !others || others & (others - 1) || !is_maximum(part(only_element(maximum), 2)) ||
        !is_number(part(only_element(maximum), 1), -INFINITY))
        return false;
    *loop = (size_t)__builtin_ctz(others);
    softmax->size = powers->sizes[*loop];
    return maximum->sizes[maximum->parallel_count] == softmax->size &&
           is_same_element(part(part(element, 0), 0), term_of(maximum),
                           point_read_by(load, affine_dim(graph->context, *loop)),
                           &(size_t){MAX_STAGE_OPS});
}

static void derive(Graph *graph, Stage *powers) {
    Softmax found = {.powers = powers};
    size_t loop;
    if (!find_maximum(graph, &found, &loop))
        return;
    Exprs loads = {0};
    FOR_EACH_LOAD(load, powers->stores.items->array->loads) {
        Expr *summed = is_summed(&found, load, loop) ? load : summed_quotient(&found, load, loop);
        if (!summed)
            return;
        PUSH(graph->context->scratch, &loads, summed);
    }
    Softmax *softmax = COPY_ARRAY(graph->context->scratch, Softmax, &found, 1);
    powers->softmax = softmax->maximum->softmax = softmax;
    for (size_t i = 0; i < loads.count; i++) {
        Expr *load = loads.items[i];
        load = load->array->stage == powers ? load : divide_afterwards(graph, load);
        load->demand.stage->softmax = softmax;
        PUSH(graph->context->scratch, &softmax->summed, load);
    }
}

void find_softmaxes(Graph *graph) {
    for (size_t i = 0, count = graph->stages.count; i < count && !graph->options->strict_fp; i++)
        if (graph->stages.items[i]->op)
            derive(graph, graph->stages.items[i]);
}

/* Makes a stage start from what its result was after the last block. */
static Expr *resume(Graph *graph, Stage *stage) {
    Store *store = stage->stores.items;
    Array *array = store->array;
    array->previous = new_array(graph, array, stage->op);
    Expr **first = &resolved(store->element)->operands.items[1];
    return *first = add_load(graph, (Demand){stage, AT_START, {0}}, array->previous, store->index);
}

void make_running(Graph *graph, const Softmax *softmax) {
    Array *maximum = softmax->shift->array;
    resume(graph, softmax->maximum);
    for (size_t i = 0; i < softmax->summed.count; i++) {
        const Expr *summed = softmax->summed.items[i];
        Demand start = {summed->demand.stage, AT_START, {0}};
        AffineMap row = in_stage(start.stage, softmax->shift->index, point_read_by(summed, NULL));
        Expr *fall =
            add_arithmetic(start, ARITH_SUBF, add_load(graph, start, maximum->previous, row),
                           add_load(graph, start, maximum, row));
        Expr *so_far = resume(graph, start.stage);
        resolved(start.stage->stores.items->element)->operands.items[1] =
            add_arithmetic(start, ARITH_MULF, so_far, add_arithmetic(start, MATH_EXP, fall, NULL));
    }
}
