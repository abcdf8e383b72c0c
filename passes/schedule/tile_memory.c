/* A tile's loads and stores. A vector is contiguous, part of a wider run that is shuffled, one row
 * of a square that is transposed, or failing those moved lane by lane. No lane outside the loop is
 * touched, except in a panel. */
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/ub/ub.h"
#include "dialects/vector/vector.h"
#include "passes/schedule/tile.h"
#include "passes/vector/widening.h"

enum {
    PANEL_LEAD = 8,  /* steps of the reduction by which prefetches run ahead */
    SQUARE_LEAD = 3, /* cache lines, along each row of a square */
};

#define UNBOUNDED (INT64_C(1) << 48)

static Value *view_from(Builder *b, const Access *access, Mixed start, Mixed stride) {
    Slice layout = {{1, {start}}, {1, {mixed_int(UNBOUNDED)}}, {1, {stride}}};
    return memref_reinterpret_cast(b, access->base, &layout);
}

static bool is_flat_view(const Op *cast, UNUSED const void *data) {
    const Type *type = type_of(result_of(cast));
    return !type->layout && ints_equal(type->shape, INTS(UNBOUNDED));
}

Value *flat_view(Builder *b, const Access *access) {
    Op *earlier = earlier_user(b, access->base, MEMREF_REINTERPRET_CAST, is_flat_view, NULL);
    return earlier ? result_of(earlier) : view_from(b, access, mixed_int(0), mixed_int(1));
}

/* Adds index * stride to a sum of two parts, the second of them static. */
static void add_term(Builder *b, Mixed sum[2], Mixed index, Mixed stride) {
    const Op *add = index.value && is_static(stride) ? defined_by(index.value, ARITH_ADDI) : NULL;
    if (add && constant_of(operand(add, BINARY_RHS))) {
        add_term(b, sum, mixed_of(operand(add, BINARY_RHS)), stride);
        index = mixed_of(operand(add, BINARY_LHS));
    }
    Mixed *part = &sum[is_static(index) && is_static(stride)];
    *part = mixed_advance(b, *part, index, stride);
}

/* Summed from the outside in, so that each part can be hoisted as far as it goes. Constants come
 * last, so rows and steps that reach one element have one position, and share its load. */
static Mixed position_of(const Tile *tile, const Access *access, Cell cell) {
    Builder *b = tile->b;
    const Plan *plan = tile->plan;
    LoopSet inner = tile->kernel->reductions & ~only_loop(plan->lane_loop);
    LoopSet outer = loops_of(access) & ~inner & ~only_loop(plan->lane_loop);
    Mixed sum[2] = {0}, column = tile->origin.at[plan->lane_loop];
    add_term(b, sum, access->offset, mixed_int(1));
    FOR_EACH_LOOP (loop, outer) {
        const Point *point = has_loop(plan->row_loops, loop) ? &tile->row[cell.row] : &tile->origin;
        add_term(b, sum, point->at[loop], access->strides[loop]);
    }
    if (access->panel_width) {
        Mixed width = mixed_int(access->panel_width);
        add_term(b, sum, mixed_div(b, column, width), access->panel_stride);
        column = mixed_rem(b, column, width);
    }
    Mixed stride = access->strides[plan->lane_loop];
    add_term(b, sum, column, stride);
    FOR_EACH_LOOP (loop, inner) {
        add_term(b, sum, tile->origin.at[loop], access->strides[loop]);
    }
    add_term(b, sum, mixed_int(cell.vector * plan->lanes), stride);
    return mixed_advance(b, sum[0], sum[1], mixed_int(1));
}

static Value *splat_index(Builder *b, Mixed index, int64_t width) {
    return vector_broadcast(b, mixed_value(b, index),
                            vector_type(INTS(width), index_type(b->context)));
}

static Mixed lane_stride(const Tile *tile, const Node *node) {
    return node->access->strides[tile->plan->lane_loop];
}

/* Where each of the node's elements is, if the first is at `position`. */
static Value *lane_positions(const Tile *tile, const Node *node, Mixed position) {
    Builder *b = tile->b;
    int64_t width = width_of(tile, node);
    Value *step = vector_step(b, width), *sum = splat_index(b, position, width);
    if (width > tile->plan->lanes) {
        Value *group = splat_index(b, mixed_int(tile->plan->group), width);
        Value *stride = splat_index(b, group_stride(tile->plan, node->access), width);
        sum = arith_addi(b, sum, arith_muli(b, arith_binary(b, ARITH_REMUI, step, group), stride));
        step = arith_binary(b, ARITH_DIVUI, step, group);
    }
    return arith_addi(b, sum, arith_muli(b, step, splat_index(b, lane_stride(tile, node), width)));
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
    Value *mask =
        minds_idle_lanes(tile->kernel) ? mask_of(tile, cell, element_count(type_of(vector))) : NULL;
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
    if (is_vector && is_test && !(node->loops & tile->plan->group_loop) &&
        (mixed_is(stride, 1) || mixed_is(stride, -1)))
        return build_side_mask(tile, position, mixed_is(stride, 1));
    Value *index = is_vector ? lane_positions(tile, node, position) : mixed_value(b, position);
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

/* Loads the run that the elements lie in, and picks them out. */
static Value *load_spread(const Tile *tile, const Node *node, Cell cell, Mixed position,
                          int64_t group) {
    Builder *b = tile->b;
    int64_t lanes = tile->plan->lanes, stride = lane_stride(tile, node).constant;
    int64_t run = run_of_lanes(tile->plan, node->access, group), size = round_up(run, lanes);
    int64_t first = stride < 0 ? (1 - lanes) * stride : 0;
    int64_t within = group_stride(tile->plan, node->access).constant;
    Mixed live = mixed_advance(b, mixed_int(run - lanes * stride), live_lanes(tile, cell),
                               mixed_int(stride));
    Value *whole = load_run(b, node, mixed_add(b, position, mixed_int(-first)), size,
                            vector_create_mask(b, size, mixed_value(b, live)));
    int64_t *picks = NEW_ARRAY(b->context->scratch, int64_t, (size_t)(lanes * group));
    for (int64_t i = 0; i < lanes * group; i++)
        picks[i] = first + i / group * stride + i % group * within;
    return vector_shuffle(b, whole, whole, (Ints){picks, (size_t)(lanes * group)});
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

/* The lanes that an access takes; NULL for all. `guard` may be NULL too. */
static Value *mask_for(const Tile *tile, const Node *node, Cell cell, int64_t width, Value *guard) {
    return all_of(tile->b, node->access->panel_width ? NULL : mask_of(tile, cell, width), guard);
}

static Value *load_scalar(Builder *b, const Node *node, Mixed position, Value *guard) {
    Op *branch = guard ? scf_if_begin(b, guard, TYPES(node->type)) : NULL;
    Value *element = memref_load(b, flat_view(b, node->access), VALUES(mixed_value(b, position)));
    if (!branch)
        return element;
    scf_else(b, branch, VALUES(element));
    Value *poison = BUILD_VALUE(b, UB_POISON, .result_types = TYPES(node->type));
    return scf_if_end(b, branch, VALUES(poison)).items[0];
}

/* Every element of a small buffer has a 32-bit position, and twice as many of those fit in the
 * register that a gather takes. */
static Value *gather(const Tile *tile, const Node *node, Value *positions, Value *mask) {
    Builder *b = tile->b;
    const Type *buffer = type_of(node->access->base);
    if (!buffer->layout && element_count(buffer) != DYNAMIC && element_count(buffer) <= INT32_MAX)
        positions = arith_cast(b, ARITH_INDEX_CAST, positions,
                               with_element(type_of(positions), int_type(b->context, 32)));
    return vector_gather(b, flat_view(b, node->access), VALUES(arith_index(b, 0)), positions, mask,
                         NULL);
}

/* A load that takes no lanes may lie far outside its buffer. The CPU is very slow to find that it
 * need not fault there, so such a load is moved to the start. */
static Mixed unless_idle(Builder *b, Mixed position, Value *guard) {
    const Op *splat = defined_by(guard, VECTOR_BROADCAST);
    Value *is_wanted = splat ? operand(splat, 0) : vector_reduction(b, COMBINE_OR, guard, NULL, 0);
    return mixed_of(arith_select(b, is_wanted, mixed_value(b, position), arith_index(b, 0)));
}

/* `group` is 1 for one element of each group. */
static Value *load_lanes(const Tile *tile, const Node *node, Cell cell, Mixed position,
                         int64_t group, Value *guard) {
    Builder *b = tile->b;
    const Plan *plan = tile->plan;
    Mixed stride = lane_stride(tile, node);
    Value *mask = mask_for(tile, node, cell, plan->lanes * group, guard);
    if (group > 1 ? has_dense_groups(plan, node->access) : mixed_is(stride, 1))
        return load_run(b, node, guard ? unless_idle(b, position, guard) : position,
                        plan->lanes * group, mask);
    if (!guard && run_of_lanes(plan, node->access, group) && (!mask || stride.constant > 0))
        return load_spread(tile, node, cell, position, group);
    if (group > 1) {
        Value *rows[MAX_ROWS];
        for (int64_t i = 0; i < group; i++)
            rows[i] = load_lanes(
                tile, node, cell,
                mixed_advance(b, position, mixed_int(i), group_stride(plan, node->access)), 1,
                guard ? pick_lanes(b, guard, i, plan->lanes, group) : NULL);
        return interleave(b, (Values){rows, (size_t)group}, plan->lanes);
    }
    if (!mixed_is(stride, 0))
        return load_from(b, view_from(b, node->access, position, stride), mixed_int(0), plan->lanes,
                         mask);
    Value *is_wanted = guard ? vector_reduction(b, COMBINE_OR, mask, NULL, 0) : NULL;
    return vector_broadcast(b, load_scalar(b, node, position, is_wanted),
                            vector_type(INTS(plan->lanes), node->type));
}

Value *build_load(const Tile *tile, const Node *node, Cell cell) {
    Builder *b = tile->b;
    const Plan *plan = tile->plan;
    const Node *further = further_offset(tile->kernel, node);
    Value *guard = node->is_guarded
                       ? value_like(tile, node_operand(tile->kernel, node, node->operand_count - 1),
                                    node, cell)
                       : NULL;
    if (guard && mask_state(guard) == MASK_ALL_FALSE)
        return BUILD_VALUE(b, UB_POISON, .result_types = TYPES(type_in_tile(tile, node)));
    guard = guard && mask_state(guard) == MASK_UNKNOWN ? guard : NULL;
    Mixed position = position_of(tile, node->access, cell);
    int64_t width = width_of(tile, node);
    if (further && is_vector_node(tile, further)) {
        Value *positions = arith_addi(b, lane_positions(tile, node, position),
                                      value_like(tile, further, node, cell));
        return repeat_first_lane(
            tile, cell, gather(tile, node, positions, mask_for(tile, node, cell, width, guard)));
    }
    if (further)
        position = mixed_add(b, position, mixed_of(*value_slot(tile, further, cell)));
    if (width == 1)
        return load_scalar(b, node, position, guard);
    if (node->access->panel_width && plan->prefetches_panels && starts_line(tile, node, cell))
        prefetch(b, node->access, mixed_add(b, position, mixed_int(PANEL_LEAD * tile_width(plan))));
    if (!run_of_lanes(plan, node->access, 1) && is_transposed(tile, node))
        return load_transposed(tile, node, cell);
    Value *lanes = load_lanes(tile, node, cell, position, width / plan->lanes, guard);
    return node->access->panel_width ? lanes : repeat_first_lane(tile, cell, lanes);
}

void build_store(const Tile *tile, const Node *node, Cell cell, Values parts) {
    Builder *b = tile->b;
    Mixed position = position_of(tile, node->access, cell), stride = lane_stride(tile, node);
    int64_t width = width_of(tile, node), count = (int64_t)parts.count;
    if (width > 1 && (tile->plan->group_loop || mixed_is(stride, count))) {
        store_to(b, interleave(b, parts, width), flat_view(b, node->access), position,
                 mask_for(tile, node, cell, width * count, NULL));
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        Mixed at = mixed_add(b, position, mixed_int(i));
        if (width == 1)
            memref_store(b, parts.items[i], flat_view(b, node->access), VALUES(mixed_value(b, at)));
        else
            store_to(b, parts.items[i], view_from(b, node->access, at, stride), mixed_int(0),
                     mask_of(tile, cell, width));
    }
}
