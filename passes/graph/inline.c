/* Decides of each producer whether it is computed where it is read, or stored by a stage of its
 * own. The run is taken from its end, so a producer is judged when all its loads are known. */
#include "dialects/core/interfaces/bufferizable.h"
#include "passes/graph/cost.h"

enum { DEEPEST_INDEX = 12, MOST_CONDITIONS = 12, LONGEST_VIEW_CHAIN = 4 };

/* The loads, each with a guard, that one stage may make of the pieces of one concatenation. */
enum { MOST_PIECES = 12 };

static bool divides_badly(const Stage *stage, const AffineExpr *expr) {
    if (!is_division(expr))
        return expr->lhs && (divides_badly(stage, expr->lhs) || divides_badly(stage, expr->rhs));
    if (expr->rhs->kind != AFFINE_CONSTANT)
        return true;
    uint32_t loops = loops_in(expr);
    size_t loop;
    int64_t inner, divisors[MAX_STAGE_LOOPS];
    for (loop = 0; loop < stage->loop_count; loop++)
        divisors[loop] = affine_divisor(stage->sizes[loop]);
    if (!(loops & (loops - 1)) && affine_find_split(expr, stage->extents, divisors, &loop, &inner))
        return false;
    /* Anything goes that is worked out once for a whole row. */
    return loops && (has_reuse_at_step(stage) || has_dim(loops, stage->loop_count - 1) ||
                     (stage->parallel_count && has_dim(loops, stage->parallel_count - 1)));
}

bool is_irregular(const Stage *stage, AffineMap index) {
    for (size_t i = 0; i < index.count; i++)
        if (index.results[i]->depth > DEEPEST_INDEX || divides_badly(stage, index.results[i]))
            return true;
    return false;
}

/* The point of a pointwise producer's loops at which it makes what a load reads. */
static AffineMap point_for(Context *context, const Producer *producer, const Expr *load) {
    if (producer->view)
        return load->index;
    AffineMap written = output_map(&producer->nest, load->array->value->index);
    return point_writing(written, load, written.dim_count, affine_constant(context, 0));
}

static bool reads_irregularly(const Stage *stage, const Producer *producer, AffineMap point) {
    const Rearrangement *view = producer->view;
    for (size_t i = 0; view && i < view->origins.count; i++)
        if (is_irregular(stage, in_stage(stage, view->origins.items[i].index, point)))
            return true;
    for (size_t i = 0; !view && i < producer->nest.inputs.count; i++)
        if (has_division_in(producer->nest.maps[i]) &&
            is_irregular(stage, in_stage(stage, producer->nest.maps[i], point)))
            return true;
    return false;
}

static bool has_guards(const Producer *producer) {
    return producer->view && (producer->view->outside || producer->view->origins.count > 1);
}

/* Why the stage of a load cannot compute the element itself; NULL if it can. */
static const char *obstacle(const Graph *graph, const Producer *producer, const Expr *load) {
    const Stage *stage = load->demand.stage;
    if (stage->size + producer->size > MAX_STAGE_OPS ||
        stage->load_count + producer->op->operands.count > MAX_STAGE_LOADS ||
        load->demand.guard.count > MOST_CONDITIONS)
        return "its reader is large enough";
    if (comes_before(producer->deadline, stage->op))
        return "what it reads is updated before its reader runs";
    if (load->demand.guard.count && !producer->is_speculatable)
        return "it must not be computed outside its bounds";
    if (reads_irregularly(stage, producer, point_for(graph->context, producer, load)))
        return "its reader could not walk it in steps";
    if ((!producer->is_view || has_guards(producer)) && is_read_again(load))
        return "each element is read several times";
    if (producer->total_cost > 1 && !only_regroups(producer->op) && wastes_lanes(load))
        return "its reader would leave most lanes empty";
    if (!producer->is_view && producer->follows_reduction && load->demand.guard.count)
        return "it ends a reduction";
    return NULL;
}

static void inline_at(Graph *graph, const Producer *producer, Expr *load) {
    load->demand.stage->load_count--;
    Exprs elements =
        add_elements(graph, load->demand, producer, point_for(graph->context, producer, load));
    load->replacement = elements.items[load->array->value->index];
}

/* Whether each piece of a pad or concatenation would be stored anyway, and can be stored in it. */
static bool is_filled_in_place(Graph *graph, const Producer *producer) {
    for (size_t i = 0; i < producer->view->origins.count; i++) {
        const Producer *source = array_of(graph, producer->view->origins.items[i].source)->producer;
        if (!source || source->is_view ||
            (source->total_cost <= 1 && !source->follows_reduction && !source->nest.reductions))
            return false;
    }
    return true;
}

static const char *any_obstacle(const Graph *graph, const Producer *producer, const Array *result) {
    FOR_EACH_LOAD(load, result->loads) {
        const char *why = obstacle(graph, producer, load);
        if (why)
            return why;
    }
    return NULL;
}

/* Why to store a pad or concatenation, which all of its readers then read; or NULL. Each one in a
 * chain multiplies the loads of the next. */
static const char *reason_to_store(Graph *graph, const Producer *producer, const Array *result) {
    const Stage *stage = NULL;
    size_t pieces = 0, each = producer->view->origins.count;
    if (is_filled_in_place(graph, producer))
        return "its pieces are computed in it";
    FOR_EACH_LOAD(load, result->loads) {
        pieces = (load->demand.stage == stage ? pieces : 0) + each;
        stage = load->demand.stage;
        if (each > 1 && pieces > MOST_PIECES)
            return "its reader would load too many pieces";
    }
    return any_obstacle(graph, producer, result);
}

/* Any other view is read through wherever it can be. */
static const char *inline_view(Graph *graph, const Producer *producer, Array *result) {
    const char *boundary = has_guards(producer) ? reason_to_store(graph, producer, result) : NULL;
    if (boundary)
        return boundary;
    FOR_EACH_LOAD(load, result->loads) {
        const char *why = obstacle(graph, producer, load);
        boundary = why ? why : boundary;
        if (!why)
            inline_at(graph, producer, load);
    }
    return boundary;
}

/* Work is inlined into all of its readers, or into none. */
static const char *inline_work(Graph *graph, const Producer *producer, Array *result) {
    if (producer->nest.reductions)
        return "it is a reduction";
    if (producer->op->results.count > 1)
        return "it has several results";
    const char *why = any_obstacle(graph, producer, result);
    if (why)
        return why;
    if (result->first_user || !is_worth_inlining(&graph->options->target, producer, result))
        return "computing it for each reader would cost more";
    FOR_EACH_LOAD(load, result->loads) { inline_at(graph, producer, load); }
    return NULL;
}

static void add_loop(Stage *stage, const AffineExpr *size, const AffineExpr **index) {
    if (*index && (*index)->kind == AFFINE_DIM)
        return;
    *index = affine_constant(size->context, 0);
    if (static_size(size) == 1)
        return;
    *index = affine_dim(size->context, stage->loop_count);
    stage->sizes[stage->loop_count] = size;
    stage->extents[stage->loop_count++] = static_size(size);
}

/* The parallel loops are in the order of the first result's dimensions. */
static AffineMap add_loops(Context *context, Stage *stage, const Producer *producer) {
    const Structured *nest = &producer->nest;
    AffineMap written =
        producer->view ? affine_identity_map(context, rank_of(type_of(result_of(producer->op))))
                       : output_map(nest, 0);
    const AffineExpr **point = NEW_ARRAY(context->scratch, const AffineExpr *, written.dim_count);
    for (size_t dim = 0; dim < written.count; dim++)
        if (written.results[dim]->kind == AFFINE_DIM)
            add_loop(stage, producer->extents[written.results[dim]->value],
                     &point[written.results[dim]->value]);
    stage->parallel_count = stage->loop_count;
    for (size_t loop = 0; loop < written.dim_count; loop++)
        add_loop(stage, producer->extents[loop], &point[loop]);
    return (AffineMap){0, 0, written.dim_count, point};
}

static void add_stage(Graph *graph, const Producer *producer, const char *boundary) {
    Stage *stage = NEW(graph->context->scratch, Stage);
    stage->op = producer->op;
    stage->boundary = boundary;
    AffineMap point = add_loops(graph->context, stage, producer);
    Demand demand = {stage, has_reductions(stage) ? AT_STEP : AT_FINISH, {0}};
    Exprs elements = add_elements(graph, demand, producer, point);
    for (size_t i = 0; i < elements.count; i++) {
        Array *array = array_of(graph, producer->op->results.items[i]);
        array->stage = stage;
        AffineMap index =
            producer->view ? point : in_stage(stage, output_map(&producer->nest, i), point);
        PUSH(graph->context->scratch, &stage->stores, (Store){array, index, elements.items[i]});
    }
    PUSH(graph->context->scratch, &graph->stages, stage);
}

static Op *next_update_of(Graph *graph, Value *tensor) {
    Op *next = NULL;
    Rearrangement view;
    for (int step = 0; step < LONGEST_VIEW_CHAIN && is_ranked(type_of(tensor)); step++) {
        next = earlier_of(next, array_of(graph, tensor)->next_update);
        if (!tensor->op || !as_rearrangement(tensor->op, &view) || view.origins.count > 1)
            break;
        tensor = view.origins.items[0].source;
    }
    return next;
}

/* Reading a tensor after its update would make the update a copy. */
static void find_deadline(Graph *graph, Producer *producer) {
    Values read = inputs_of(producer->op);
    for (size_t i = 0; i < read.count; i++)
        if (is_tensor(type_of(read.items[i])))
            producer->deadline =
                earlier_of(producer->deadline, next_update_of(graph, read.items[i]));
}

static void note_updates(Graph *graph, Op *op) {
    Values updated = has_trait(op, OP_LOOP) && !is_structured(op) ? op->operands : op->results;
    for (size_t i = 0; i < updated.count; i++) {
        Value *tensor = updated.items[i];
        if (tensor->op == op)
            tensor =
                producer_of(graph, op) ? chosen_destination(graph, tensor) : updated_tensor(tensor);
        if (tensor && is_tensor(type_of(tensor)) && is_ranked(type_of(tensor)))
            array_of(graph, tensor)->next_update = op;
    }
}

/* Says whether anything needs a result. */
static bool find_users(Graph *graph, const Op *op) {
    bool is_needed = false;
    for (size_t i = 0; i < op->results.count; i++) {
        Array *result = array_of(graph, op->results.items[i]);
        FOR_EACH_USE (use, result->value) {
            if (!producer_of(graph, ancestor_in(use->user, graph->block)))
                need_array(graph, result, use->user);
        }
        is_needed |= result->first_user || result->loads.count;
    }
    return is_needed;
}

/* A view that stays the op it is needs the sources that no stage loads for it: that of a reshape,
 * and a fill. */
static void need_sources(Graph *graph, const Producer *producer) {
    const Rearrangement *view = producer->view;
    for (size_t i = 0; view && i < view->origins.count; i++) {
        Array *source = array_of(graph, view->origins.items[i].source);
        if (only_regroups(producer->op) || !source->loads.count)
            need_array(graph, source, producer->op);
    }
}

/* Says whether it is stored. */
static bool judge(Graph *graph, Producer *producer) {
    Array *result = array_of(graph, result_of(producer->op));
    if (!find_users(graph, producer->op))
        return false;
    find_deadline(graph, producer);
    const char *boundary = producer->is_view && producer->op->results.count == 1
                               ? inline_view(graph, producer, result)
                               : inline_work(graph, producer, result);
    if (result->first_user)
        boundary = "an op outside the graph needs it";
    if (!boundary)
        return false;
    if (!only_regroups(producer->op))
        add_stage(graph, producer, boundary);
    need_sources(graph, producer);
    return true;
}

void make_stages(Graph *graph) {
    for (Op *op = last_in_run(graph); op != graph->before; op = op->previous) {
        Producer *producer = producer_of(graph, op);
        if (!producer || judge(graph, producer))
            note_updates(graph, op);
    }
    const Producer *sunk = producer_of(graph, graph->sunk);
    if (sunk)
        inline_work(graph, sunk, array_of(graph, result_of(sunk->op)));
}
