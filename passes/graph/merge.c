/* Joins stages that visit the same points, so that values pass in registers and inputs are read
 * once: a reduction with what finishes it, a stored result with its readers, and siblings that read
 * the same input. The earlier stage always moves down to the later one. */
#include "passes/graph/cost.h"

enum {
    LOOK_BACK = 8,         /* among the readers of one array */
    MOST_TOTALS = 4,       /* which share a register tile */
    DEAREST_EPILOGUE = 16, /* of a product, since it is compiled for each register of the tile */
};

static size_t count_totals(const Stage *stage) {
    size_t count = 0;
    for (size_t i = 0; i < stage->exprs.count; i++)
        count += stage->exprs.items[i]->kind == EXPR_TOTAL;
    return count;
}

static bool reduce_alike(const Stage *a, const Stage *b) {
    size_t count = a->loop_count - a->parallel_count;
    return count == b->loop_count - b->parallel_count &&
           !memcmp((const void *)(a->sizes + a->parallel_count),
                   (const void *)(b->sizes + b->parallel_count), count * sizeof *a->sizes) &&
           count_totals(a) + count_totals(b) <= MOST_TOTALS &&
           has_reuse_at_step(a) == has_reuse_at_step(b) && a->may_trap == b->may_trap;
}

/* Bufferization computes one piece at a time within a concatenation. */
static bool is_piece(const Stage *stage) {
    FOR_EACH_STORE(store, stage) {
        FOR_EACH_LOAD(load, store->array->loads) {
            if (is_verbatim(load->demand.stage))
                return true;
        }
    }
    return false;
}

/* Integers are rescaled by many cheap ops, and their totals are wider than what that gives. */
static int64_t dearest_epilogue(const Stage *product) {
    FOR_EACH_LOAD(load, product->exprs) {
        if (load->demand.moment == AT_STEP && !is_integer(type_of(load->array->value)->element))
            return DEAREST_EPILOGUE;
    }
    return 2 * (int64_t)DEAREST_EPILOGUE;
}

static bool can_share_loops(const Stage *first, const Stage *second) {
    if ((is_piece(first) && is_piece(second)) || first->size + second->size > MAX_STAGE_OPS ||
        first->load_count + second->load_count > MAX_STAGE_LOADS ||
        second->parallel_count + first->loop_count - first->parallel_count > MAX_STAGE_LOOPS ||
        (has_reductions(first) && has_reductions(second) && !reduce_alike(first, second)))
        return false;
    if (has_reuse_at_step(first) || has_reuse_at_step(second))
        return first->costs[AT_FINISH] + second->costs[AT_FINISH] <=
                   dearest_epilogue(has_reuse_at_step(first) ? first : second) &&
               first->may_trap == second->may_trap;
    return true;
}

/* All that a running softmax reads must be there when its maximum starts. */
static bool feeds_softmax_before(const Array *array, const Op *op) {
    FOR_EACH_LOAD(load, array->loads) {
        const Softmax *softmax = load->demand.stage->softmax;
        if (softmax && comes_before(softmax->maximum->op, op))
            return true;
    }
    return false;
}

static bool can_move_down(const Stage *first, const Stage *second) {
    FOR_EACH_STORE(store, first) {
        if (is_needed_before(store->array, second->op, second) ||
            feeds_softmax_before(store->array, second->op))
            return false;
    }
    return !is_verbatim(first) && !comes_before(first->deadline, second->op);
}

/* The parallel loops of one stage, in terms of another's. */
typedef struct Pairing {
    const AffineExpr *loops[MAX_STAGE_LOOPS];
    bool is_read; /* the second stage reads a result of the first */
} Pairing;

static const Store *store_of(const Stage *stage, const Array *array) {
    FOR_EACH_STORE(store, stage) {
        if (store->array == array)
            return store;
    }
    return NULL;
}

/* False unless `second` reads one point of `first` for each of its own, once it has its totals. */
static bool pair_loops(const Stage *first, const Stage *second, Pairing *pairing) {
    *pairing = (Pairing){0};
    FOR_EACH_LOAD(load, second->exprs) {
        if (load->array->stage != first)
            continue;
        if (load->demand.moment != AT_FINISH || load->demand.guard.count)
            return false;
        AffineMap written = store_of(first, load->array)->index;
        for (size_t dim = 0; dim < written.count; dim++) {
            const AffineExpr **loop = &pairing->loops[written.results[dim]->value];
            if (written.results[dim]->kind != AFFINE_DIM)
                continue;
            if (*loop && *loop != load->index.results[dim])
                return false;
            *loop = load->index.results[dim];
        }
        pairing->is_read = true;
    }
    for (size_t loop = 0; !pairing->is_read && loop < first->parallel_count; loop++)
        pairing->loops[loop] = affine_dim(context_of(first->op), loop);
    return true;
}

/* Whether the two have the same loops, and the same innermost one. */
static bool is_permutation(const Stage *first, const Stage *second, const Pairing *pairing) {
    size_t count = first->parallel_count;
    if (count != second->parallel_count ||
        !affine_is_permutation((AffineMap){count, 0, count, pairing->loops}))
        return false;
    for (size_t loop = 0; loop < count; loop++)
        if (first->sizes[loop] != second->sizes[pairing->loops[loop]->value])
            return false;
    return !count || (size_t)pairing->loops[count - 1]->value == count - 1;
}

/* Whether `second` may stand in for all of `first`, reading it through a reshape or a slice. */
static bool takes_over(const Stage *first, const Stage *second, const Pairing *pairing) {
    AffineMap point = {0, 0, first->parallel_count, pairing->loops};
    FOR_EACH_STORE(store, first) {
        if (is_needed_before(store->array, NULL, second))
            return false;
    }
    Stage joined = *second;
    joined.exprs = first->exprs; /* for whether it has reuse */
    return loops_used_by(point) == all_loops(second->parallel_count) &&
           parallel_points(second) <= parallel_points(first) && !is_irregular(second, point) &&
           !is_irregular(&joined, point);
}

static void take_body(Graph *graph, Stage *first, Stage *second, AffineMap point) {
    move_exprs(first->exprs, second, point);
    for (size_t i = 0; i < first->exprs.count; i++)
        PUSH(graph->context->scratch, &second->exprs, first->exprs.items[i]);
    for (size_t i = 0; i < first->producers.count; i++)
        PUSH(graph->context->scratch, &second->producers, first->producers.items[i]);
    for (Moment moment = AT_START; moment <= AT_FINISH; moment++)
        second->costs[moment] += first->costs[moment];
    second->size += first->size;
    second->load_count += first->load_count;
    second->may_trap |= first->may_trap;
    second->deadline = earlier_of(second->deadline, first->deadline);
}

static void join(Graph *graph, Stage *first, Stage *second, Pairing *pairing) {
    for (size_t loop = first->parallel_count; loop < first->loop_count; loop++) {
        size_t own = second->parallel_count + loop - first->parallel_count;
        pairing->loops[loop] = affine_dim(graph->context, own);
        second->sizes[own] = first->sizes[loop];
        second->extents[own] = first->extents[loop];
        second->loop_count = own + 1;
    }
    AffineMap point = {0, 0, first->loop_count, pairing->loops};
    FOR_EACH_LOAD(load, second->exprs) {
        if (load->array->stage == first) {
            load->replacement = store_of(first, load->array)->element;
            second->load_count--;
        }
    }
    take_body(graph, first, second, point);
    FOR_EACH_STORE(store, first) {
        store->array->stage = is_needed_before(store->array, NULL, second) ? second : NULL;
        if (store->array->stage)
            PUSH(graph->context->scratch, &second->stores,
                 (Store){store->array, in_stage(second, store->index, point), store->element});
    }
    first->op = NULL;
}

static bool try_join(Graph *graph, Stage *first, Stage *second) {
    Pairing pairing;
    if (first->softmax || second->softmax || !can_move_down(first, second) ||
        !can_share_loops(first, second) || !pair_loops(first, second, &pairing))
        return false;
    if (!(!is_verbatim(second) && is_permutation(first, second, &pairing)) &&
        !(pairing.is_read && takes_over(first, second, &pairing)))
        return false;
    join(graph, first, second, &pairing);
    return true;
}

static bool join_producer(Graph *graph, Stage *stage) {
    FOR_EACH_LOAD(load, stage->exprs) {
        if (load->array->stage && try_join(graph, load->array->stage, stage))
            return true;
    }
    return false;
}

/* Whether two loads read the same elements at the same points, and many of them. */
static bool are_in_step(const Expr *a, const Expr *b) {
    const Stage *stage = a->demand.stage;
    uint32_t loops = loops_used_by(a->index), all = all_loops(stage->loop_count);
    return a->demand.moment == b->demand.moment && affine_maps_equal(a->index, b->index) &&
           has_reductions(stage) == has_reductions(b->demand.stage) &&
           (loops == all || (has_reuse_at_step(stage) && loops >> stage->parallel_count));
}

/* An array's loads are in the order that they were made, which is mostly from the end. */
static bool join_sibling(Graph *graph, Stage *stage) {
    FOR_EACH_LOAD(load, stage->exprs) {
        const Exprs *others = &load->array->loads;
        for (size_t i = 0; i < others->count && others->count <= LOOK_BACK * LOOK_BACK; i++) {
            Expr *other = others->items[i];
            if (is_live(other) && comes_before(other->demand.stage->op, stage->op) &&
                are_in_step(other, load) && try_join(graph, other->demand.stage, stage))
                return true;
        }
    }
    return false;
}

void merge_stages(Graph *graph) {
    Stage **stages = graph->stages.items;
    for (size_t i = 0; i < graph->stages.count; i++)
        while (join_producer(graph, stages[i])) {
        }
    for (size_t i = 0; i < graph->stages.count; i++)
        while (stages[i]->op &&
               (join_sibling(graph, stages[i]) || join_producer(graph, stages[i]))) {
        }
}
