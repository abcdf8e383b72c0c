/* Bounds inference: from a tile of a group's last stage, the box of each earlier stage and array
 * that it needs. A box may reach outside its array, and only the part inside is computed. */
#include "passes/graph/graph.h"

static TileRange whole(int64_t extent) { return (TileRange){.size = extent}; }

static const AffineExpr *sum_of(const AffineExpr *a, const AffineExpr *b) {
    return a && b ? affine_add(a, b) : a ? a : b;
}

static TileRange checked(TileRange range) {
    return range.start == DYNAMIC || range.size == DYNAMIC ? whole(DYNAMIC) : range;
}

static TileRange scaled(TileRange range, int64_t factor) {
    int64_t span = static_mul(static_add(range.size, -1), factor);
    return checked((TileRange){range.base ? affine_scale(range.base, factor) : NULL,
                               static_add(static_mul(range.start, factor), min_i64(span, 0)),
                               static_add(static_mul(span, factor < 0 ? -1 : 1), 1)});
}

/* The first index is a multiple of the base's divisor plus the start, so it is known how near it
 * can be to the next multiple of `divisor`. */
static TileRange divided(const Group *group, TileRange range, const AffineExpr *division) {
    Context *context = division->context;
    const AffineExpr *first = sum_of(range.base, affine_constant(context, range.start));
    int64_t divisor = division->rhs->value;
    int64_t step = range.base ? affine_divisor(affine_add(range.base, division->rhs)) : divisor;
    int64_t latest = divisor - step + (range.start % step + step) % step;
    int64_t reach = static_add(latest, range.size - 1);
    if (reach == DYNAMIC || (division->kind == AFFINE_MOD && reach >= divisor))
        return whole(division->kind == AFFINE_MOD ? divisor : DYNAMIC);
    first = affine_simplify(affine_binary(division->kind, first, division->rhs), group->counts);
    int64_t size = division->kind == AFFINE_MOD ? range.size : reach / divisor + 1;
    return first->kind == AFFINE_CONSTANT ? (TileRange){NULL, first->value, size}
                                          : (TileRange){first, 0, size};
}

static TileRange range_in_tile(const Group *group, const TileRange *loops, const AffineExpr *expr) {
    if (expr->kind == AFFINE_DIM)
        return loops[expr->value];
    if (!expr->has_dims)
        return expr->kind == AFFINE_CONSTANT ? (TileRange){NULL, expr->value, 1}
                                             : (TileRange){expr, 0, 1};
    TileRange lhs = range_in_tile(group, loops, expr->lhs);
    if (expr->kind == AFFINE_ADD) {
        TileRange rhs = range_in_tile(group, loops, expr->rhs);
        return checked((TileRange){sum_of(lhs.base, rhs.base), static_add(lhs.start, rhs.start),
                                   static_add(lhs.size, static_add(rhs.size, -1))});
    }
    if (expr->rhs->kind != AFFINE_CONSTANT || lhs.size == DYNAMIC)
        return whole(DYNAMIC);
    if (expr->kind == AFFINE_MUL)
        return scaled(lhs, expr->rhs->value);
    return expr->kind != AFFINE_CEILDIV && expr->rhs->value > 0 ? divided(group, lhs, expr)
                                                                : whole(DYNAMIC);
}

static TileRange within(TileRange range, int64_t extent) {
    bool is_all = range.size == DYNAMIC || (extent != DYNAMIC && range.size >= extent);
    return is_all ? whole(extent) : range;
}

static TileRange hull(TileRange a, TileRange b, int64_t extent) {
    if (a.base != b.base || a.size == DYNAMIC || b.size == DYNAMIC)
        return whole(extent);
    int64_t start = min_i64(a.start, b.start);
    int64_t ends[] = {static_add(a.start, a.size), static_add(b.start, b.size)};
    int64_t end = ends[0] == DYNAMIC || ends[1] == DYNAMIC ? DYNAMIC : max_i64(ends[0], ends[1]);
    return within((TileRange){a.base, start, static_add(end, -start)}, extent);
}

static void cover(Graph *graph, const Group *group, const Stage *stage, Array *array,
                  AffineMap index, Arrays *arrays) {
    bool is_first = array->visit != graph->visit;
    if (is_first)
        PUSH(graph->context->scratch, arrays, array);
    array->visit = graph->visit;
    for (size_t dim = 0; dim < index.count; dim++) {
        int64_t extent = static_size(array->sizes[dim]);
        TileRange range = within(range_in_tile(group, stage->box, index.results[dim]), extent);
        array->box[dim] = is_first ? range : hull(array->box[dim], range, extent);
    }
}

bool is_private(const Array *array) {
    return array->stage && array->stage->group &&
           !is_needed_before(array, NULL, array->stage->group);
}

/* Says whether any result must be stored whole. */
static bool cover_readers(const Graph *graph, Stage *stage) {
    bool is_first = true, is_public = false;
    FOR_EACH_STORE(store, stage) {
        is_public |= !is_private(store->array);
        if (store->array->visit != graph->visit)
            continue;
        for (size_t dim = 0; dim < store->index.count; dim++) {
            size_t loop = (size_t)store->index.results[dim]->value;
            if (store->index.results[dim]->kind == AFFINE_DIM)
                stage->box[loop] =
                    is_first ? store->array->box[dim]
                             : hull(stage->box[loop], store->array->box[dim], stage->extents[loop]);
        }
        is_first = false;
    }
    return is_public;
}

/* Whether each loop that the tiles cut is cut alike in `stage`. Makes its other loops whole. */
static bool partitions(const Stage *last, Stage *stage) {
    uint32_t paired = 0, axes = 0;
    for (size_t axis = 0; axis < last->parallel_count; axis++)
        axes |= last->box[axis].base ? UINT32_C(1) << axis : 0;
    for (size_t loop = 0; loop < stage->parallel_count; loop++) {
        TileRange *own = &stage->box[loop];
        size_t axis = 0;
        while (axis < last->parallel_count &&
               (!has_dim(axes & ~paired, axis) || memcmp(own, &last->box[axis], sizeof *own) != 0 ||
                stage->sizes[loop] != last->sizes[axis]))
            axis++;
        if (axis < last->parallel_count)
            paired |= UINT32_C(1) << axis;
        else
            *own = whole(stage->extents[loop]);
    }
    return paired == axes;
}

static TileRange cut(const Group *group, size_t axis) {
    const AffineExpr *size = axis_size(group, axis);
    if (group->counts[axis] == 1)
        return whole(static_size(size));
    return (TileRange){affine_scale(affine_dim(size->context, axis), group->tile[axis]), 0,
                       group->tile[axis]};
}

/* Only a tile's own last stages may see a running softmax's totals. */
static bool can_run_by_block(const Softmax *softmax) {
    bool can =
        is_private(softmax->shift->array) && is_private(softmax->powers->stores.items->array);
    for (size_t i = 0; i < softmax->summed.count; i++)
        can &= is_private(softmax->summed.items[i]->demand.stage->stores.items->array);
    return can;
}

bool runs_by_block(const Stage *stage) {
    for (size_t loop = 0; has_blocks(stage->group) && loop < stage->loop_count; loop++)
        if (stage->box[loop].base &&
            affine_uses(stage->box[loop].base, AFFINE_DIM, block_axis(stage->group)))
            return true;
    return false;
}

bool infer_boxes(Graph *graph, const Group *group, Arrays *arrays) {
    Stage *last = group->stages.items[0];
    if (has_blocks(group) && !can_run_by_block(group->softmax))
        return false;
    graph->visit++;
    arrays->count = 0;
    for (size_t i = 0; i < group->stages.count; i++) {
        Stage *stage = group->stages.items[i];
        for (size_t loop = 0; loop < stage->loop_count; loop++)
            stage->box[loop] = whole(stage->extents[loop]);
        for (size_t loop = 0; stage == last && loop < stage->parallel_count; loop++)
            stage->box[loop] = cut(group, loop);
        if (has_blocks(group) && stage->softmax == group->softmax && has_reductions(stage))
            stage->box[stage->parallel_count] = cut(group, block_axis(group));
        if (stage != last && cover_readers(graph, stage) && !partitions(last, stage))
            return false;
        FOR_EACH_STORE(store, stage) {
            cover(graph, group, stage, store->array, store->index, arrays);
        }
        FOR_EACH_LOAD(load, stage->exprs) {
            cover(graph, group, stage, load->array, load->index, arrays);
        }
    }
    return true;
}
