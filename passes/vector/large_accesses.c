/* Moves a large vector between its buffer and a memref, a lane at a time. */
#include "dialects/memref/memref.h"
#include "passes/vector/large.h"

static bool is_transfer(const Op *op) { return access_pattern(op) == REACHES_TRANSFER; }

/* The memref's dimension along which each of the vector's runs; -1 for none. */
static int64_t memory_dim(const Op *op, const IndexedAccess *access, size_t dim) {
    if (access->lane_offsets)
        return -1;
    if (!is_transfer(op))
        return (int64_t)(access->indices.count - rank_of(access->vector) + dim);
    const AffineExpr *result = op_attr(op, "permutation_map")->map.results[dim];
    return result->kind == AFFINE_DIM ? result->value : -1;
}

static Strides mask_layout(const Op *op, const IndexedAccess *access) {
    Ints shape = type_of(access->mask)->shape;
    if (!is_transfer(op))
        return lane_strides(shape);
    return unpermuted_lanes(shape,
                            transfer_order(context_of(op), op_attr(op, "permutation_map")->map));
}

/* Moves `indices` to the iteration's element, and returns whether that is in bounds. */
static Value *reach_lane(Builder *b, const Op *op, const IndexedAccess *access,
                         const ShapeLoops *nest, Value **indices) {
    Value *is_inside = arith_bool(b, true);
    for (size_t d = 0; d < nest->depth; d++) {
        int64_t dim = memory_dim(op, access, d);
        if (dim < 0)
            continue;
        if (is_transfer(op) && !transfer_is_in_bounds(op, d)) {
            Value *room = arith_subi(b, memref_dim(b, access->base, (size_t)dim), indices[dim]);
            is_inside = all_of(b, is_inside, arith_cmpi(b, CMPI_SLT, nest->loops[d].index, room));
        }
        indices[dim] = arith_addi(b, indices[dim], nest->loops[d].index);
    }
    return is_inside;
}

static bool can_loop(const Op *op, const IndexedAccess *access) {
    const Type *base = type_of(access->base);
    return is_memref(base) && rank_of(base) > 0 && base->element == access->vector->element &&
           access_pattern(op) != REACHES_COMPRESSED;
}

bool lower_large_access(Splitter *s, Op *op) {
    IndexedAccess access;
    if (!vector_access_of(op, &access) || !can_loop(op, &access))
        return false;
    Builder *b = s->b;
    const Type *type = access.vector;
    Value *mask = access.mask ? buffer_holding(s, access.mask) : NULL;
    Value *offsets = access.lane_offsets ? buffer_holding(s, access.lane_offsets) : NULL;
    Value *data = access.stored ? buffer_holding(s, access.stored)
                  : mask && !is_transfer(op)
                      ? copy_to_buffer(s, op->operands.items[op->operands.count - 1])
                      : stack_buffer(b, type);
    Value **indices =
        COPY_ARRAY(s->arena, Value *, (const void *)access.indices.items, access.indices.count);
    Values place = {indices, access.indices.count};

    ShapeLoops nest = nest_begin(b, type->shape);
    Strides layout = lane_strides(type->shape);
    Value *lane = nest_lane(b, &nest, &layout),
          *is_active = reach_lane(b, op, &access, &nest, indices);
    if (mask) {
        layout = mask_layout(op, &access);
        is_active = all_of(b, is_active, load_lane(b, &nest, mask, &layout));
    }
    if (offsets) {
        Value *offset = cast_to_index(b, memref_load(b, offsets, VALUES(lane)));
        indices[place.count - 1] = arith_addi(b, indices[place.count - 1], offset);
    }
    Op *branch = scf_if_begin(b, is_active, NO_TYPES);
    if (access.stored)
        memref_store(b, memref_load(b, data, VALUES(lane)), access.base, place);
    else
        memref_store(b, memref_load(b, access.base, place), data, VALUES(lane));
    if (op_is(op, VECTOR_TRANSFER_READ)) {
        scf_else(b, branch, NO_VALUES);
        memref_store(b, operand(op, VREAD_PADDING), data, VALUES(lane));
    }
    scf_if_end(b, branch, NO_VALUES);
    nest_end(b, &nest);
    op_replace(op, access.stored ? NO_VALUES : VALUES(value_in_buffer(s, type, data)));
    return true;
}
