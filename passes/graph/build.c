/* Writes the plan back as IR on tensors: a linalg.generic for each stage, and an scf.forall around
 * each group, within which private arrays are tensors of a tile's size. */
#include "dialects/arith/arith.h"
#include "dialects/core/ir/effects.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"
#include "passes/graph/body.h"

#include <float.h>

static MixedList build_sizes(const Graph *graph, Builder *b, const AffineExpr *const *sizes,
                             size_t rank) {
    MixedList list = {.count = rank};
    for (size_t dim = 0; dim < rank; dim++)
        list.items[dim] = sizes[dim] ? build_size(graph, b, sizes[dim]) : mixed_int(0);
    return list;
}

static Value *build_empty(const Graph *graph, Builder *b, const Array *array,
                          const AffineExpr *const *sizes) {
    MixedList list = build_sizes(graph, b, sizes, array_rank(array));
    return tensor_empty_of(b, &list, type_of(array->value)->element);
}

/* Two results cannot share a destination. */
static Value *destination_for(const Graph *graph, Builder *b, const Array *array, Values taken) {
    Value *chosen = array->moved_dim ? NULL : chosen_destination(graph, array->value);
    for (size_t i = 0; i < taken.count; i++)
        chosen = taken.items[i] == chosen ? NULL : chosen;
    return chosen ? chosen : build_empty(graph, b, array, array->sizes);
}

static void publish(Builder *b, Array *array, Value *tensor) {
    memset((void *)array->origin, 0, sizeof array->origin);
    memset((void *)array->held, 0, sizeof array->held);
    array->built = array->moved_dim ? tensor : tensor_cast(b, tensor, type_of(array->value));
    array->built->name = array->value->name;
    if (!array->moved_dim)
        replace_uses(array->value, array->built);
}

/* Errors and profiles point at the op that does most of a stage's work. */
static Location location_of(const Stage *stage) {
    const Producer *busiest = stage->producers.items[0];
    for (size_t i = 1; i < stage->producers.count; i++) {
        const Producer *other = stage->producers.items[i];
        if (!busiest->nest.reductions && (other->nest.reductions || other->cost > busiest->cost))
            busiest = other;
    }
    return busiest->op->location;
}

static void build_alone(Graph *graph, Builder *b, Stage *stage) {
    ValueList destinations = {0};
    FOR_EACH_STORE(store, stage) {
        PUSH(b->context->scratch, &destinations,
             destination_for(graph, b, store->array, VALUES_OF(destinations)));
    }
    Values results = build_stage(graph, b, stage, (const AffineExpr *[MAX_STAGE_LOOPS]){0},
                                 stage->sizes, VALUES_OF(destinations));
    for (size_t i = 0; i < results.count; i++)
        publish(b, stage->stores.items[i].array, results.items[i]);
}

/* Groups. */

/* The part of a loop that one tile runs. */
typedef struct Clipped {
    TileRange range;
    const AffineExpr *extent, *origin, *size;
} Clipped;

typedef struct TileBuilder {
    Graph *graph;
    Builder *b;
    const Group *group;
    Op *forall;
    const AffineExpr *counters[MAX_STAGE_LOOPS + 1];
    Arrays outputs; /* of the forall */
    LIST(Clipped) clippings;
    size_t at; /* the stage in hand */
} TileBuilder;

static const AffineExpr *build_bound(TileBuilder *tiles, OpCode code, const AffineExpr *a,
                                     const AffineExpr *c) {
    Builder *b = tiles->b;
    Value *lhs = mixed_value(b, build_size(tiles->graph, b, affine_simplify(a, NULL)));
    Value *rhs = mixed_value(b, build_size(tiles->graph, b, affine_simplify(c, NULL)));
    return outer_index(tiles->graph, arith_binary(b, code, lhs, rhs));
}

/* Cuts a range down to its loop's extent, where some tile would reach outside it. */
static Clipped clip(TileBuilder *tiles, TileRange range, const AffineExpr *extent) {
    Context *context = extent->context;
    for (const Clipped *it = tiles->clippings.items;
         it < tiles->clippings.items + tiles->clippings.count; it++)
        if (it->extent == extent && !memcmp(&it->range, &range, sizeof range))
            return *it;
    if (range.size == static_size(extent))
        return (Clipped){range, extent, NULL, extent};
    const AffineExpr *zero = affine_constant(context, 0),
                     *size = affine_constant(context, range.size);
    const AffineExpr *first =
        affine_add(range.base ? range.base : zero, affine_constant(context, range.start));
    AffineRange reach = affine_range(first, tiles->group->counts);
    Clipped clipped = {range, extent, affine_replace(first, tiles->counters, NULL), size};
    const AffineExpr *end = affine_add(clipped.origin, size);
    bool passes_end = static_size(extent) == DYNAMIC || reach.most > extent->value - range.size;
    if (reach.least < 0)
        clipped.origin = build_bound(tiles, ARITH_MAXSI, clipped.origin, zero);
    if (static_size(extent) == DYNAMIC || reach.most > extent->value)
        clipped.origin = build_bound(tiles, ARITH_MINSI, clipped.origin, extent);
    if (reach.least < 0 || passes_end) {
        end = passes_end ? build_bound(tiles, ARITH_MINSI, end, extent) : end;
        clipped.size = build_bound(tiles, ARITH_MAXSI,
                                   affine_add(end, affine_scale(clipped.origin, -1)), zero);
        clipped.size = build_bound(tiles, ARITH_MINSI, clipped.size, size);
    }
    PUSH(context->scratch, &tiles->clippings, clipped);
    return clipped;
}

/* Whether no stage after the one in hand reads the array, and that one only at `index`. */
static bool ends_in_step(const TileBuilder *tiles, const Array *array, AffineMap index) {
    const Stage *stage = tiles->group->stages.items[tiles->at];
    FOR_EACH_LOAD(load, array->loads) {
        const Stage *reader = load->demand.stage;
        if (reader == stage ? !affine_maps_equal(load->index, index) || load->demand.guard.count
                            : is_before(stage->op, reader->op))
            return false;
    }
    return is_private(array);
}

/* A private result overwrites an input that dies with it, which keeps the tile small. */
static Value *private_destination(TileBuilder *tiles, const Stage *stage, const Store *store) {
    const Array *array = store->array;
    if (array->previous && stage != stage->softmax->maximum)
        return array->previous->built;
    FOR_EACH_LOAD(load, stage->exprs) {
        const Array *input = load->array;
        if (store == stage->stores.items && !has_reductions(stage) &&
            type_of(input->value)->element == type_of(array->value)->element &&
            array_rank(input) == array_rank(array) &&
            !memcmp((const void *)input->held, (const void *)array->held, sizeof array->held) &&
            !memcmp((const void *)input->origin, (const void *)array->origin,
                    sizeof array->origin) &&
            ends_in_step(tiles, input, store->index) &&
            runs_by_block(input->stage) == runs_by_block(stage))
            return input->built;
    }
    return build_empty(tiles->graph, tiles->b, array, array->held);
}

static Slice slice_held(const TileBuilder *tiles, const Array *array) {
    MixedList sizes = build_sizes(tiles->graph, tiles->b, array->held, array_rank(array));
    Slice slice = slice_from_origin(&sizes);
    slice.offsets = build_sizes(tiles->graph, tiles->b, array->origin, array_rank(array));
    return slice;
}

static Value *shared_output(const TileBuilder *tiles, const Array *array) {
    for (size_t i = 0; i < tiles->outputs.count; i++)
        if (tiles->outputs.items[i] == array)
            return forall_shared(tiles->forall).items[i];
    return NULL;
}

/* Says which part of its array the stage's box is. */
static void place_store(TileBuilder *tiles, const Stage *stage, const Store *store, Array *array) {
    for (size_t dim = 0; dim < store->index.count; dim++) {
        const AffineExpr *loop = store->index.results[dim];
        Clipped clipped = loop->kind == AFFINE_DIM
                              ? clip(tiles, stage->box[loop->value], stage->sizes[loop->value])
                              : (Clipped){.size = array->sizes[dim]};
        array->origin[dim] = clipped.origin;
        array->held[dim] = clipped.size;
    }
}

static void build_member(TileBuilder *tiles, Stage *stage) {
    Builder *b = tiles->b;
    const AffineExpr *origin[MAX_STAGE_LOOPS], *sizes[MAX_STAGE_LOOPS];
    b->location = location_of(stage);
    for (size_t loop = 0; loop < stage->loop_count; loop++) {
        Clipped clipped = clip(tiles, stage->box[loop], stage->sizes[loop]);
        origin[loop] = clipped.origin;
        sizes[loop] = clipped.size;
    }
    ValueList destinations = {0};
    Slice *slices = NEW_ARRAY(b->context->scratch, Slice, stage->stores.count);
    FOR_EACH_STORE(store, stage) {
        Array *array = store->array;
        place_store(tiles, stage, store, array);
        Value *shared = shared_output(tiles, array);
        Slice *slice = &slices[destinations.count];
        *slice = shared ? slice_held(tiles, array) : *slice;
        PUSH(b->context->scratch, &destinations,
             shared ? tensor_extract_slice(b, shared, slice, 0)
                    : private_destination(tiles, stage, store));
    }
    Values results = build_stage(tiles->graph, b, stage, origin, sizes, VALUES_OF(destinations));
    Builder inserts = builder_at_end(b->context, forall_inserts(tiles->forall), b->location);
    for (size_t i = 0; i < results.count; i++) {
        Array *array = stage->stores.items[i].array;
        Value *shared = shared_output(tiles, array);
        array->built = results.items[i];
        if (shared)
            build_op(&inserts, TENSOR_PARALLEL_INSERT_SLICE,
                     slice_state(b->context, VALUES(array->built, shared), &slices[i], NULL));
    }
}

static Value *build_count(const TileBuilder *tiles, size_t axis) {
    const AffineExpr *tile = affine_constant(tiles->b->context, tiles->group->tile[axis]);
    const AffineExpr *count = affine_binary(AFFINE_CEILDIV, axis_size(tiles->group, axis), tile);
    return mixed_value(tiles->b, build_size(tiles->graph, tiles->b, count));
}

/* Builds the members from `first` back to `last` that do, or do not, run by block. */
static void build_members(TileBuilder *tiles, size_t first, size_t last, bool by_block) {
    for (tiles->at = first + 1; tiles->at-- > last;)
        if (runs_by_block(tiles->group->stages.items[tiles->at]) == by_block)
            build_member(tiles, tiles->group->stages.items[tiles->at]);
}

/* A running maximum starts at the least finite number, so that a block of masked scores gives
 * powers of 0 and not NaN. */
static Value *start_running(TileBuilder *tiles, const Stage *stage) {
    Array *array = stage->stores.items->array->previous;
    const Type *type = type_of(array->value)->element;
    place_store(tiles, stage, stage->stores.items, array);
    double first = stage != stage->softmax->maximum ? 0 : type->width == 32 ? -FLT_MAX : -DBL_MAX;
    return linalg_fill(tiles->b, arith_float(tiles->b, type, first),
                       build_empty(tiles->graph, tiles->b, array, array->held));
}

static void build_blocks(TileBuilder *tiles) {
    Builder *b = tiles->b;
    const Group *group = tiles->group;
    Arrays running = {0};
    ValueList values = {0};
    make_running(tiles->graph, group->softmax);
    for (size_t i = 0; i < group->stages.count; i++) {
        const Stage *stage = group->stages.items[i];
        if (!stage->stores.items->array->previous)
            continue;
        PUSH(b->context->scratch, &running, stage->stores.items->array);
        PUSH(b->context->scratch, &values, start_running(tiles, stage));
    }
    size_t known = tiles->clippings.count;
    Value *count = build_count(tiles, block_axis(group));
    Loop loop = scf_for_begin(b, arith_index(b, 0), count, arith_index(b, 1), VALUES_OF(values));
    tiles->counters[block_axis(group)] = outer_index(tiles->graph, loop.index);
    for (size_t i = 0; i < running.count; i++)
        running.items[i]->previous->built = loop.carried.items[i];
    build_members(tiles, group->stages.count - 1, 0, true);
    for (size_t i = 0; i < running.count; i++)
        values.items[i] = running.items[i]->built;
    Values totals = scf_for_end(b, loop, VALUES_OF(values));
    for (size_t i = 0; i < running.count; i++)
        running.items[i]->built = totals.items[i];
    tiles->clippings.count = known;
}

static void begin_tiles(TileBuilder *tiles) {
    Graph *graph = tiles->graph;
    Builder *b = tiles->b;
    const Group *group = tiles->group;
    const Stage *last = group->stages.items[0];
    ValueList counts = {0}, outputs = {0};
    for (size_t i = 0; i < group->stages.count; i++)
        FOR_EACH_STORE(store, group->stages.items[i]) {
            if (is_private(store->array))
                continue;
            PUSH(b->context->scratch, &tiles->outputs, store->array);
            PUSH(b->context->scratch, &outputs,
                 build_empty(graph, b, store->array, store->array->sizes));
        }
    for (size_t loop = 0; loop < last->parallel_count; loop++)
        if (group->counts[loop] != 1)
            PUSH(b->context->scratch, &counts, build_count(tiles, loop));
    if (!counts.count)
        PUSH(b->context->scratch, &counts, arith_index(b, 1));
    tiles->forall = scf_forall_begin(b, VALUES_OF(counts), VALUES_OF(outputs));
    set_attr(tiles->forall, TILE_LOOP, unit_attr(b->context));
    for (size_t loop = 0, next = 0; loop < last->parallel_count; loop++)
        if (group->counts[loop] != 1)
            tiles->counters[loop] = outer_index(graph, indices_of(tiles->forall).items[next++]);
}

static void build_group(Graph *graph, Builder *b, const Group *group) {
    TileBuilder tiles = {.graph = graph, .b = b, .group = group};
    infer_boxes(graph, group, &(Arrays){0});
    begin_tiles(&tiles);
    size_t later = 0; /* the members that wait for the blocks */
    while (has_blocks(group) && group->stages.items[later] != group->softmax->maximum)
        later++;
    build_members(&tiles, group->stages.count - 1, later, false);
    if (later) {
        build_blocks(&tiles);
        build_members(&tiles, later - 1, 0, false);
    }
    *b = builder_after(tiles.forall);
    for (size_t i = 0; i < tiles.outputs.count; i++)
        publish(b, tiles.outputs.items[i], tiles.forall->results.items[i]);
}

void build_graph(Graph *graph) {
    for (size_t i = 0; i < graph->stages.count; i++) {
        Stage *stage = graph->stages.items[i];
        Builder b = builder_before(stage->op);
        b.location = location_of(stage);
        if (!stage->group && !is_verbatim(stage))
            build_alone(graph, &b, stage);
        else if (stage->group && stage->group->stages.items[0] == stage)
            build_group(graph, &b, stage->group);
    }
    for (Op *op = last_in_run(graph), *previous; op != graph->before; op = previous) {
        previous = op->previous;
        if (is_dead(op))
            op_erase(op);
    }
}
