/* Chooses the order in memory of each array that only stages see. A stage's loops are ordered to
 * suit what it reads, and its results lie in that order. So a transposition is put off until it
 * cancels or a product packs it away, and a network of convolutions keeps its channels last
 * whatever order the text has. */
#include "passes/graph/cost.h"

enum { NO_PREFERENCE = MAX_STAGE_LOOPS };

/* Whether parallel and reduction loops share an index, and reach the same elements through it. */
static bool is_window(const Stage *stage, const AffineExpr *index) {
    uint32_t loops = loops_in(index);
    int64_t extents[MAX_STAGE_LOOPS];
    double points = 1;
    for (size_t loop = 0; loop < stage->loop_count; loop++) {
        extents[loop] = likely_extent(stage->extents[loop]);
        points *= has_dim(loops, loop) ? (double)extents[loop] : 1;
    }
    AffineRange range = affine_range(index, extents);
    return loops >> stage->parallel_count && loops & all_loops(stage->parallel_count) &&
           (double)range.most - (double)range.least + 1 < points;
}

/* Of a stage that slides a window: the last long loop that does not move the window, and preferably
 * one along which the window's input stays the same. */
static size_t channel_loop(const Stage *stage, const Expr *load) {
    uint32_t sliding = 0, used = loops_used_by(load->index);
    for (size_t dim = 0; dim < load->index.count; dim++)
        if (is_window(stage, load->index.results[dim]))
            sliding |= loops_in(load->index.results[dim]);
    size_t best = NO_PREFERENCE;
    for (size_t loop = 0; sliding && loop < stage->parallel_count; loop++)
        if (!has_dim(sliding, loop) && fills_vectors(stage, loop) &&
            (best == NO_PREFERENCE || has_dim(used, best) || !has_dim(used, loop)))
            best = loop;
    return best;
}

/* A product costs the same either way round, so it follows a reader whose own order is fixed. */
static size_t loop_of_reader(const Stage *stage) {
    const Store *store = stage->stores.items;
    FOR_EACH_LOAD(load, store->array->loads) {
        const Stage *reader = load->demand.stage;
        if (has_reductions(reader) || !reader->stores.items->array->first_user ||
            !reader->loop_count)
            continue;
        for (size_t dim = 0; dim < load->index.count; dim++) {
            const AffineExpr *loop = store->index.results[dim];
            if (load->index.results[dim] == affine_dim(loop->context, reader->loop_count - 1) &&
                loop->kind == AFFINE_DIM && fills_vectors(stage, (size_t)loop->value))
                return (size_t)loop->value;
        }
    }
    return NO_PREFERENCE;
}

static size_t contiguous_loop(const Stage *stage, const Expr *load) {
    for (size_t loop = stage->parallel_count; loop-- > 0;)
        if (stride_along(load, loop) == 1 && fills_vectors(stage, loop))
            return loop;
    return NO_PREFERENCE;
}

/* Failing that, it takes an order in which an operand need not be transposed. */
static size_t product_loop(const Stage *stage) {
    size_t best = loop_of_reader(stage);
    bool is_free = best == NO_PREFERENCE;
    FOR_EACH_LOAD(load, stage->exprs) {
        size_t own = is_free && load->demand.moment == AT_STEP ? contiguous_loop(stage, load)
                                                               : NO_PREFERENCE;
        best = own != NO_PREFERENCE && (best == NO_PREFERENCE || own > best) ? own : best;
    }
    return best;
}

static size_t preferred_loop(const Stage *stage) {
    const Expr *largest = NULL;
    FOR_EACH_LOAD(load, stage->exprs) {
        if (channel_loop(stage, load) != NO_PREFERENCE)
            return channel_loop(stage, load);
        if (!is_read_again(load) && (!largest || (load->array->stage && !largest->array->stage)))
            largest = load;
    }
    return has_reuse_at_step(stage) ? product_loop(stage)
           : largest                ? contiguous_loop(stage, largest)
                                    : NO_PREFERENCE;
}

static void move_to_end(const AffineExpr **items, size_t count, size_t at) {
    const AffineExpr *moved = items[at];
    memmove((void *)&items[at], (const void *)&items[at + 1], (count - at - 1) * sizeof *items);
    items[count - 1] = moved;
}

static AffineMap with_last(Context *context, AffineMap index, size_t dim) {
    const AffineExpr **results =
        COPY_ARRAY(context->scratch, const AffineExpr *, index.results, index.count);
    move_to_end(results, index.count, dim);
    index.results = results;
    return index;
}

static void put_last(Graph *graph, Stage *stage, size_t last) {
    const AffineExpr *renamed[MAX_STAGE_LOOPS];
    for (size_t loop = 0; loop < stage->loop_count; loop++)
        renamed[loop] = affine_dim(
            graph->context, loop == last ? stage->parallel_count - 1
                                         : loop - (loop > last && loop < stage->parallel_count));
    move_to_end(stage->sizes, stage->parallel_count, last);
    for (size_t loop = 0; loop < stage->parallel_count; loop++)
        stage->extents[loop] = static_size(stage->sizes[loop]);
    AffineMap point = {0, 0, stage->loop_count, renamed};
    move_exprs(stage->exprs, stage, point);
    FOR_EACH_STORE(store, stage) {
        Array *array = store->array;
        size_t dim = 0;
        while (store->index.results[dim] != affine_dim(graph->context, last))
            dim++;
        store->index = with_last(graph->context, in_stage(stage, store->index, point), dim);
        move_to_end(array->sizes, array_rank(array), dim);
        array->moved_dim = dim + 1;
        FOR_EACH_LOAD(load, array->loads) {
            load->index = with_last(graph->context, load->index, dim);
            load->demand.stage->is_changed = true;
        }
    }
}

void choose_layouts(Graph *graph) {
    for (size_t i = 0; i < graph->stages.count; i++) {
        Stage *stage = graph->stages.items[i];
        size_t loop = is_verbatim(stage) ? NO_PREFERENCE : preferred_loop(stage);
        FOR_EACH_STORE(store, stage) { loop = store->array->first_user ? NO_PREFERENCE : loop; }
        if (loop + 1 < stage->parallel_count)
            put_last(graph, stage, loop);
    }
}
