#include "passes/schedule/tile.h"

#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "dialects/math/math.h"
#include "dialects/vector/vector.h"
#include "passes/schedule/interior.h"
#include "passes/vector/widening.h"

Tile nested_tile(const Tile *outer) {
    Tile tile = *outer;
    size_t count = tile.kernel->nodes.count * (size_t)(tile.plan->rows * tile.plan->vectors);
    Arena *scratch = tile.b->context->scratch;
    tile.values = outer->values ? COPY_ARRAY(scratch, Value *, outer->values, count)
                                : NEW_ARRAY(scratch, Value *, count);
    return tile;
}

Value **value_slot(const Tile *tile, const Node *node, Cell cell) {
    const Plan *plan = tile->plan;
    int64_t row = node->loops & plan->row_loops ? cell.row : 0;
    int64_t vector = has_loop(node->loops, plan->lane_loop) ? cell.vector : 0;
    int64_t number = (int64_t)node_number(tile->kernel, node);
    return &tile->values[(number * plan->rows + row) * plan->vectors + vector];
}

int64_t width_of(const Tile *tile, const Node *node) {
    const Plan *plan = tile->plan;
    if (node->loops & plan->group_loop)
        return plan->lanes * plan->group;
    return has_loop(node->loops, plan->lane_loop) ? plan->lanes : 1;
}

const Type *type_in_tile(const Tile *tile, const Node *node) {
    return type_in_lanes(node->type, width_of(tile, node));
}

Value *value_like(const Tile *tile, const Node *node, const Node *like, Cell cell) {
    Value *value = *value_slot(tile, node, cell);
    int64_t width = width_of(tile, node), wanted = width_of(tile, like);
    if (wanted <= width)
        return value;
    return width > 1 ? repeat_lanes(tile->b, value, wanted / width)
                     : in_lanes(tile->b, value, wanted);
}

Value *mask_of(const Tile *tile, Cell cell, int64_t width) {
    if (cell.vector + 1 < tile->vectors || mixed_is(tile->last_lanes, tile->plan->lanes))
        return NULL;
    Mixed count = mixed_mul(tile->b, tile->last_lanes, mixed_int(width / tile->plan->lanes));
    return vector_create_mask(tile->b, width, mixed_value(tile->b, count));
}

static bool may_trap(const Tile *tile, const Node *node) {
    return node->kind == NODE_OP &&
           (!node->type || op_info(tile->b->context, node->code)->def->traits & OP_MAY_TRAP);
}

/* The product that a reduction's last op adds, if the two may be fused. */
static const Node *fused_product(const Tile *tile, const Node *sum) {
    if (!sum->uses_partial ||
        !(sum->code == ARITH_ADDF ? tile->plan->has_fma : sum->code == ARITH_ADDI))
        return NULL;
    FOR_EACH_NODE (total, tile->kernel) {
        if (total->kind == NODE_TOTAL && node_operand(tile->kernel, total, TOTAL_NEXT) == sum) {
            const Node *term = reduced_term(tile->kernel, total);
            return term && (term->code == ARITH_MULF || term->code == RT_BYTE_DOT) ? term : NULL;
        }
    }
    return NULL;
}

static Value *build_fma(const Tile *tile, const Node *sum, const Node *product, Cell cell) {
    const Kernel *kernel = tile->kernel;
    const Node *partial = node_operand(kernel, sum, node_operand(kernel, sum, 0) == product);
    Value *lhs = value_like(tile, node_operand(kernel, product, 0), sum, cell);
    Value *rhs = value_like(tile, node_operand(kernel, product, 1), sum, cell);
    return BUILD_VALUE(tile->b, product->code == RT_BYTE_DOT ? RT_BYTE_DOT : MATH_FMA,
                       .attributes =
                           product->code == RT_BYTE_DOT ? product->attributes : (NamedAttrs){0},
                       .operands = VALUES(lhs, rhs, value_like(tile, partial, sum, cell)));
}

/* LLVM makes one instruction of this where the CPU has it. */
static Value *multiply_pairs(Builder *b, Value *const pairs[2], int64_t lanes) {
    const Type *halves = vector_type(INTS(2 * lanes), int_type(b->context, 16));
    const Type *wholes = vector_type(halves->shape, int_type(b->context, 32));
    Value *factors[2];
    for (size_t i = 0; i < 2; i++) {
        Value *split = BUILD_VALUE(b, VECTOR_BITCAST, .operands = VALUES(pairs[i]),
                                   .result_types = TYPES(halves));
        factors[i] = arith_cast(b, ARITH_EXTSI, split, wholes);
    }
    Value *products = arith_muli(b, factors[0], factors[1]);
    Value *even = pick_lanes(b, products, 0, lanes, 2);
    return arith_addi(b, even, pick_lanes(b, products, 1, lanes, 2));
}

/* A whole vector is checked at once. Only if that fails is the first lane at fault looked for. */
static void build_check_node(Builder *b, const Node *node, Value **items, Value *mask) {
    Op *branch = NULL;
    if (is_vector(type_of(items[0]))) {
        Value *fails = arith_binary(b, ARITH_XORI, items[0], arith_int(b, type_of(items[0]), 1));
        fails = mask ? arith_select(b, mask, fails, arith_int(b, type_of(mask), 0)) : fails;
        branch = scf_if_begin(b, vector_reduction(b, COMBINE_OR, fails, NULL, 0), NO_TYPES);
        Value *step = vector_step(b, element_count(type_of(fails)));
        Value *faulty = arith_select(b, fails, step, arith_int(b, type_of(step), -1));
        Value *lane = vector_reduction(b, COMBINE_MINUI, faulty, NULL, 0);
        for (size_t i = 1; i < node->operand_count; i++)
            items[i] =
                BUILD_VALUE(b, VECTOR_EXTRACT, .operands = VALUES(items[i], lane),
                            .result_types = TYPES(type_of(items[i])->element),
                            .attributes = NAMED(
                                {"static_position", i64_array_attr(b->context, INTS(DYNAMIC))}));
        items[0] = arith_bool(b, false);
    }
    BUILD(b, node->code, .attributes = node->attributes,
          .groups = GROUPS(VALUES(items[0]), (Values){items + 1, node->operand_count - 1}));
    if (branch)
        scf_if_end(b, branch, NO_VALUES);
}

/* A check has no value, so it gives its condition. */
static Value *build_node_op(const Tile *tile, const Node *node, Cell cell) {
    const Node *product = fused_product(tile, node);
    if (product)
        return build_fma(tile, node, product, cell);
    Builder b = *tile->b;
    b.location = node->location;
    Value *items[MAX_NODE_OPERANDS] = {0};
    for (size_t i = 0; i < node->operand_count; i++)
        items[i] = value_like(tile, node_operand(tile->kernel, node, i), node, cell);
    if (node->takes_pairs)
        return multiply_pairs(&b, items, tile->plan->lanes);
    int64_t width = width_of(tile, node);
    Value *mask = width > 1 && may_trap(tile, node) ? mask_of(tile, cell, width) : NULL;
    if (is_check(node)) {
        build_check_node(&b, node, items, mask);
        return items[0];
    }
    Values operands = {items, node->operand_count - node->is_guarded};
    if (node->is_guarded)
        mask = mask ? arith_binary(&b, ARITH_ANDI, mask, items[operands.count])
                    : items[operands.count];
    OpState state = {
        .operands = operands, .result_types = TYPES(node->type), .attributes = node->attributes};
    return widen_op(&b, node->code, state, width, mask).items[0];
}

static void build_node(const Tile *tile, const Node *node, Cell cell) {
    Value **slot = value_slot(tile, node, cell);
    if (*slot)
        return;
    if (node->kind == NODE_OUTER)
        *slot = node->value;
    else if (node->kind == NODE_INDEX)
        *slot = build_index(tile, node, cell);
    else if (node->kind == NODE_LOAD)
        *slot = build_load(tile, node, cell);
    else if (node->kind == NODE_PREFETCH)
        *slot = build_prefetch(tile, node, cell);
    else if (node->kind == NODE_OP && node->code != RT_BYTE_DOT) /* which its sum builds */
        *slot = build_node_op(tile, node, cell);
}

void build_phase(const Tile *tile, Phase phase) {
    FOR_EACH_CELL (cell, tile) {
        FOR_EACH_NODE (node, tile->kernel) {
            if (node->phases & phase)
                build_node(tile, node, cell);
        }
    }
}

void build_invariants(const Tile *tile) {
    FOR_EACH_CELL (cell, tile) {
        FOR_EACH_NODE (node, tile->kernel) {
            bool is_ready = !has_loop(node->loops, tile->plan->lane_loop) && !may_trap(tile, node);
            for (size_t i = 0; i < node->operand_count; i++)
                is_ready &= *value_slot(tile, node_operand(tile->kernel, node, i), cell) != NULL;
            if (is_ready)
                build_node(tile, node, cell);
        }
    }
}

static Tile tile_at(const Tile *outer, Mixed column, int64_t vectors, Mixed last_lanes) {
    Tile tile = nested_tile(outer);
    tile.origin.at[tile.plan->lane_loop] = column;
    tile.vectors = vectors;
    tile.last_lanes = last_lanes;
    return tile;
}

/* One group of the tile, with the lanes along it alone. Its tests are then scalars. */
static Tile group_at(const Tile *outer, Mixed column) {
    Plan *plan = COPY_ARRAY(outer->b->context->scratch, Plan, outer->plan, 1);
    Tile tile = {outer->b,   outer->kernel, plan, outer->origin,
                 outer->row, outer->rows,   1,    .last_lanes = mixed_int(plan->group)};
    tile.origin.at[plan->lane_loop] = column;
    plan->lane_loop = last_loop(plan->group_loop);
    plan->lanes = (int64_t)1 << (last_loop((LoopSet)plan->group - 1) + 1);
    plan->group_loop = 0;
    return nested_tile(&tile);
}

/* Whole tiles cover the interior. One loop of masked vectors takes all that lies on both sides of
 * it, so there is no more code than for a kernel with a tail. */
static Values build_with_borders(const Tile *tile, Values carried, TileBuilder build,
                                 const void *data) {
    Builder *b = tile->b;
    const Plan *plan = tile->plan;
    Kernel plain = interior_kernel(b, tile->kernel);
    Columns inside = interior_columns(b, tile->kernel, plan, &tile->origin, tile->row, tile->rows);
    Tile inner = *tile;
    inner.kernel = &plain;
    inner.values = NULL;
    Sweep sweep = sweep_begin(b, inside.first, mixed_add(b, inside.first, inside.count),
                              tile_width(plan), carried);
    inner = tile_at(&inner, sweep.index, plan->vectors, mixed_int(plan->lanes));
    carried = sweep_end(b, sweep, build(&inner, sweep.carried, data));

    Mixed rest = mixed_sub(b, tile->kernel->extents[plan->lane_loop], inside.count);
    sweep = sweep_begin(b, mixed_int(0), rest, plan->group_loop ? 1 : plan->lanes, carried);
    Mixed column = mixed_add(
        b, sweep.index, mixed_if_less(b, sweep.index, inside.first, mixed_int(0), inside.count));
    bool is_ragged = plan->lanes > 1 && (plan->tail == DYNAMIC || plan->tail % plan->lanes);
    inner = plan->group_loop ? group_at(tile, column)
                             : tile_at(tile, column, 1,
                                       is_ragged ? block_length(b, rest, sweep.index, plan->lanes)
                                                 : mixed_int(plan->lanes));
    return sweep_end(b, sweep, build(&inner, sweep.carried, data));
}

Values build_along_lanes(const Tile *tile, Values carried, TileBuilder build, const void *data) {
    if (has_borders(tile->kernel))
        return build_with_borders(tile, carried, build, data);
    Builder *b = tile->b;
    const Plan *plan = tile->plan;
    int64_t lanes = plan->lanes, width = tile_width(plan);
    Mixed extent = tile->kernel->extents[plan->lane_loop];
    Mixed whole =
        plan->tail ? mixed_sub(b, extent, mixed_rem(b, extent, mixed_int(width))) : extent;
    if (!mixed_is(whole, 0)) {
        Sweep sweep = sweep_begin(b, mixed_int(0), whole, width, carried);
        Tile inner = tile_at(tile, sweep.index, plan->vectors, mixed_int(lanes));
        carried = sweep_end(b, sweep, build(&inner, sweep.carried, data));
    }
    if (!plan->tail)
        return carried;
    if (plan->tail != DYNAMIC) {
        int64_t vectors = ceil_div_i64(plan->tail, lanes);
        Sweep rest = sweep_begin(b, whole, extent, vectors * lanes, carried);
        Tile inner =
            tile_at(tile, rest.index, vectors, mixed_int(plan->tail - (vectors - 1) * lanes));
        return sweep_end(b, rest, build(&inner, rest.carried, data));
    }
    for (int64_t vectors = plan->tail_vectors; vectors > 0; vectors--) {
        Mixed filled = mixed_int((vectors - 1) * lanes), end = mixed_sub(b, extent, filled);
        Sweep rest = sweep_begin(b, whole, end, vectors * lanes, carried);
        Tile inner = tile_at(tile, rest.index, vectors,
                             lanes > 1 ? block_length(b, end, rest.index, lanes) : mixed_int(1));
        carried = sweep_end(b, rest, build(&inner, rest.carried, data));
        Mixed tiles = mixed_div(b, mixed_add(b, mixed_sub(b, extent, whole), mixed_int(lanes - 1)),
                                mixed_int(vectors * lanes));
        whole = mixed_advance(b, whole, tiles, mixed_int(vectors * lanes));
    }
    return carried;
}
