/* A tile's loads and stores. A vector is contiguous, part of a wider run that is shuffled, one row
 * of a square that is transposed, or failing those moved lane by lane. No lane outside the loop is
 * touched, except in a panel. */
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/ub/ub.h"
#include "dialects/vector/vector.h"
#include "passes/schedule/tile.h"
#include "passes/vector/idle_lanes.h"

enum {
    PANEL_LEAD = 8,  /* steps of the reduction by which prefetches run ahead */
    SQUARE_LEAD = 3, /* cache lines, along each row of a square */
};

static Value *view_from(Builder *b, const Access *access, Mixed start, Mixed stride) {
    const int64_t unbounded = (int64_t)1 << 48;
    Slice layout = {{1, {start}}, {1, {mixed_int(unbounded)}}, {1, {stride}}};
    return memref_reinterpret_cast(b, access->base, &layout);
}

/* All of a buffer's memory as one row, so that any offset is an index. */
static Value *flat_view(Builder *b, const Access *access) {
    return view_from(b, access, mixed_int(0), mixed_int(1));
}

/* Summed from the outside in, so that each part can be hoisted as far as it goes. */
static Mixed position_of(const Tile *tile, const Access *access, Cell cell) {
    Builder *b = tile->b;
    const Plan *plan = tile->plan;
    LoopSet inner = tile->kernel->reductions & ~only_loop(plan->lane_loop);
    LoopSet outer = loops_of(access) & ~inner & ~only_loop(plan->lane_loop);
    Mixed position = access->offset, column = tile->origin.at[plan->lane_loop];
    FOR_EACH_LOOP (loop, outer) {
        const Point *point = has_loop(plan->row_loops, loop) ? &tile->row[cell.row] : &tile->origin;
        position = mixed_advance(b, position, point->at[loop], access->strides[loop]);
    }
    if (access->panel_width) {
        Mixed width = mixed_int(access->panel_width);
        position = mixed_advance(b, position, mixed_div(b, column, width), access->panel_stride);
        column = mixed_rem(b, column, width);
    }
    Mixed stride = access->strides[plan->lane_loop];
    position = mixed_advance(b, position, column, stride);
    FOR_EACH_LOOP (loop, inner) {
        position = mixed_advance(b, position, tile->origin.at[loop], access->strides[loop]);
    }
    return mixed_advance(b, position, mixed_int(cell.vector * plan->lanes), stride);
}

static Value *splat_index(const Tile *tile, Mixed index) {
    const Type *type = vector_type(INTS(tile->plan->lanes), index_type(tile->b->context));
    return vector_broadcast(tile->b, mixed_value(tile->b, index), type);
}

static Mixed lane_stride(const Tile *tile, const Node *node) {
    return node->access->strides[tile->plan->lane_loop];
}

static Value *lane_offsets(const Tile *tile, const Node *node) {
    return arith_muli(tile->b, vector_step(tile->b, tile->plan->lanes),
                      splat_index(tile, lane_stride(tile, node)));
}

/* Whether it computes with floats, or fills a panel for a kernel that may. */
static bool minds_idle_lanes(const Kernel *kernel) {
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_STORE && node->access->panel_width)
            return true;
        if (node->kind == NODE_OP && node->operand_count &&
            may_raise(node->code, node_operand(kernel, node, 0)->type))
            return true;
    }
    return false;
}

/* Lanes outside the loop repeat the first, so they raise no exception that it does not. */
static Value *repeat_first_lane(const Tile *tile, Cell cell, Value *vector) {
    Builder *b = tile->b;
    Value *mask = minds_idle_lanes(tile->kernel) ? mask_of(tile, cell) : NULL;
    if (!mask)
        return vector;
    return fill_idle_lanes(
        b, mask, vector, vector_broadcast(b, vector_extract(b, vector, INTS(0)), type_of(vector)));
}

/* The lanes in which an index that moves by one is not negative are those on one side of a point.
 */
static Value *build_side_mask(const Tile *tile, Mixed position, bool rises) {
    Builder *b = tile->b;
    Mixed count =
        rises ? mixed_mul(b, position, mixed_int(-1)) : mixed_add(b, position, mixed_int(1));
    Value *first = vector_create_mask(b, tile->plan->lanes, mixed_value(b, count));
    return rises ? arith_binary(b, ARITH_XORI, first, arith_int(b, type_of(first), 1)) : first;
}

Value *build_index(const Tile *tile, const Node *node, Cell cell) {
    Builder *b = tile->b;
    Mixed position = position_of(tile, node->access, cell), stride = lane_stride(tile, node);
    bool is_vector = is_vector_node(tile, node), is_test = is_bool(node->type);
    if (is_vector && is_test && (mixed_is(stride, 1) || mixed_is(stride, -1)))
        return build_side_mask(tile, position, mixed_is(stride, 1));
    Value *index = is_vector ? arith_addi(b, splat_index(tile, position), lane_offsets(tile, node))
                             : mixed_value(b, position);
    if (is_test)
        return arith_cmpi(b, CMPI_SGE, index, arith_int(b, type_of(index), 0));
    return is_vector ? repeat_first_lane(tile, cell, index) : index;
}

static Value *load_from(Builder *b, Value *view, Mixed position, int64_t lanes, Value *mask) {
    const Type *type = vector_type(INTS(lanes), type_of(view)->element);
    Value *index = mixed_value(b, position);
    return mask ? vector_maskedload(b, type, view, VALUES(index), mask, NULL)
                : vector_load(b, type, view, VALUES(index));
}

static Value *load_run(Builder *b, const Node *node, Mixed position, int64_t lanes, Value *mask) {
    return load_from(b, flat_view(b, node->access), position, lanes, mask);
}

static void store_to(Builder *b, Value *value, Value *view, Mixed position, Value *mask) {
    if (mask)
        vector_maskedstore(b, value, view, VALUES(mixed_value(b, position)), mask);
    else
        vector_store(b, value, view, VALUES(mixed_value(b, position)));
}

static bool starts_line(const Tile *tile, const Node *node, Cell cell) {
    return cell.vector * tile->plan->lanes * (int64_t)storage_size(node->type) % CACHE_LINE == 0;
}

static void prefetch(Builder *b, const Access *access, Mixed position) {
    BUILD(b, MEMREF_PREFETCH, .operands = VALUES(flat_view(b, access), mixed_value(b, position)),
          .attributes = NAMED({"isWrite", bool_attr(b->context, false)},
                              {"localityHint", int_attr(int_type(b->context, 32), 3)},
                              {"isDataCache", bool_attr(b->context, true)}));
}

Value *build_prefetch(const Tile *tile, const Node *node, Cell cell) {
    if (starts_line(tile, node, cell))
        prefetch(tile->b, node->access, position_of(tile, node->access, cell));
    return node->access->base;
}

static Mixed live_lanes(const Tile *tile, Cell cell) {
    return cell.vector + 1 < tile->vectors ? mixed_int(tile->plan->lanes) : tile->last_lanes;
}

static bool is_spread(Mixed stride) {
    return is_static(stride) && stride.constant > 1 && stride.constant <= MAX_SPREAD;
}

static Value *load_spread(const Tile *tile, const Node *node, Mixed position, Cell cell) {
    Builder *b = tile->b;
    int64_t lanes = tile->plan->lanes, stride = lane_stride(tile, node).constant;
    Mixed span = mixed_advance(b, mixed_int(1 - stride), live_lanes(tile, cell), mixed_int(stride));
    Value *mask = vector_create_mask(b, lanes * stride, mixed_value(b, span));
    return pick_lanes(b, load_run(b, node, position, lanes * stride, mask), 0, lanes, stride);
}

static bool is_transposed(const Tile *tile, const Node *node) {
    const Plan *plan = tile->plan;
    return plan->transposes && tile->rows == plan->lanes && !is_lookup(node) &&
           mixed_is(node->access->strides[last_loop(plan->row_loops)], 1);
}

static Value *load_transposed(const Tile *tile, const Node *node, Cell cell) {
    Builder *b = tile->b;
    int64_t size = tile->plan->lanes;
    Mixed corner = position_of(tile, node->access, (Cell){0, cell.vector});
    Mixed last = mixed_sub(b, live_lanes(tile, cell), mixed_int(1));
    int64_t lead = SQUARE_LEAD * CACHE_LINE / (int64_t)storage_size(node->type);
    Value *square[MAX_ROWS];
    for (int64_t lane = 0; lane < size; lane++) {
        Mixed within = mixed_min(b, mixed_int(lane), last);
        Mixed start = mixed_advance(b, corner, within, lane_stride(tile, node));
        square[lane] = load_run(b, node, start, size, NULL);
        if (tile->plan->prefetches_streams)
            prefetch(b, node->access, mixed_add(b, start, mixed_int(lead)));
    }
    transpose_square(b, square, size);
    for (int64_t row = 0; row < size; row++)
        *value_slot(tile, node, (Cell){row, cell.vector}) =
            repeat_first_lane(tile, cell, square[row]);
    return *value_slot(tile, node, cell);
}

static Value *mask_for(const Tile *tile, const Node *node, Cell cell) {
    return node->access->panel_width ? NULL : mask_of(tile, cell);
}

/* The lanes that a load takes; NULL for all. */
static Value *load_mask(const Tile *tile, const Node *node, Cell cell) {
    Value *mask = mask_for(tile, node, cell);
    if (!node->is_guarded)
        return mask;
    Value *guard =
        value_like(tile, node_operand(tile->kernel, node, node->operand_count - 1), node, cell);
    return mask ? arith_binary(tile->b, ARITH_ANDI, mask, guard) : guard;
}

static Value *load_scalar(const Tile *tile, const Node *node, Cell cell, Mixed position) {
    Builder *b = tile->b;
    const Node *guard =
        node->is_guarded ? node_operand(tile->kernel, node, node->operand_count - 1) : NULL;
    Op *branch = guard ? scf_if_begin(b, *value_slot(tile, guard, cell), TYPES(node->type)) : NULL;
    Value *element = memref_load(b, flat_view(b, node->access), VALUES(mixed_value(b, position)));
    if (!branch)
        return element;
    scf_else(b, branch, VALUES(element));
    return scf_if_end(b, branch,
                      VALUES(BUILD_VALUE(b, UB_POISON, .result_types = TYPES(node->type))))
        .items[0];
}

/* `scattered` has each lane's further offset, or is NULL. */
static Value *load_lanes(const Tile *tile, const Node *node, Cell cell, Mixed position,
                         Value *scattered) {
    Builder *b = tile->b;
    Mixed stride = lane_stride(tile, node);
    if (scattered)
        return vector_gather(b, flat_view(b, node->access), VALUES(mixed_value(b, position)),
                             arith_addi(b, lane_offsets(tile, node), scattered),
                             load_mask(tile, node, cell), NULL);
    if (mixed_is(stride, 1))
        return load_run(b, node, position, tile->plan->lanes, load_mask(tile, node, cell));
    if (is_spread(stride) && !node->is_guarded)
        return load_spread(tile, node, position, cell);
    return load_from(b, view_from(b, node->access, position, stride), mixed_int(0),
                     tile->plan->lanes, load_mask(tile, node, cell));
}

Value *build_load(const Tile *tile, const Node *node, Cell cell) {
    Builder *b = tile->b;
    Mixed position = position_of(tile, node->access, cell), stride = lane_stride(tile, node);
    const Node *further = further_offset(tile->kernel, node);
    Value *scattered = NULL;
    if (further && is_vector_node(tile, further))
        scattered = *value_slot(tile, further, cell);
    else if (further)
        position = mixed_add(b, position, mixed_of(*value_slot(tile, further, cell)));
    if (!is_vector_node(tile, node))
        return load_scalar(tile, node, cell, position);
    if (node->access->panel_width && tile->plan->prefetches_panels && starts_line(tile, node, cell))
        prefetch(b, node->access,
                 mixed_add(b, position, mixed_int(PANEL_LEAD * tile_width(tile->plan))));
    if (!mixed_is(stride, 1) && !is_spread(stride) && is_transposed(tile, node))
        return load_transposed(tile, node, cell);
    Value *lanes = load_lanes(tile, node, cell, position, scattered);
    return node->access->panel_width ? lanes : repeat_first_lane(tile, cell, lanes);
}

static void store_cell(const Tile *tile, const Node *node, Cell cell, Value *value) {
    Builder *b = tile->b;
    Mixed position = position_of(tile, node->access, cell), stride = lane_stride(tile, node);
    if (!is_vector_node(tile, node))
        memref_store(b, value, flat_view(b, node->access), VALUES(mixed_value(b, position)));
    else if (mixed_is(stride, 1))
        store_to(b, value, flat_view(b, node->access), position, mask_for(tile, node, cell));
    else
        store_to(b, value, view_from(b, node->access, position, stride), mixed_int(0),
                 mask_of(tile, cell));
}

static void store_interleaved(const Tile *tile, const Node *node, Values cells, int64_t vector) {
    Builder *b = tile->b;
    Cell first = {0, vector};
    Value *rows[MAX_ROWS], *mask = NULL;
    for (int64_t row = 0; row < tile->rows; row++)
        rows[row] = cells.items[row * tile->vectors + vector];
    if (mask_of(tile, first)) {
        Mixed live = mixed_mul(b, tile->last_lanes, mixed_int(tile->rows));
        mask = vector_create_mask(b, tile->plan->lanes * tile->rows, mixed_value(b, live));
    }
    store_to(b, interleave(b, (Values){rows, (size_t)tile->rows}, tile->plan->lanes),
             flat_view(b, node->access), position_of(tile, node->access, first), mask);
}

void build_stores(const Tile *tile, const Node *node, Values cells) {
    const Plan *plan = tile->plan;
    size_t woven = interleaved_loop(tile->kernel, node, plan->lane_loop);
    if (is_vector_node(tile, node) && plan->row_loops == only_loop(woven) &&
        tile->rows == lane_stride(tile, node).constant) {
        for (int64_t vector = 0; vector < tile->vectors; vector++)
            store_interleaved(tile, node, cells, vector);
        return;
    }
    FOR_EACH_CELL (cell, tile) {
        store_cell(tile, node, cell, cells.items[cell.row * tile->vectors + cell.vector]);
    }
}
