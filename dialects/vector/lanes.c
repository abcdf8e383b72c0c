#include "dialects/vector/lanes.h"

Strides lane_strides(Ints shape) {
    Strides layout = {0};
    int64_t stride = 1;
    for (size_t d = shape.count; d-- > 0; stride *= shape.items[d])
        layout.items[d] = stride;
    return layout;
}

Ints strided_lanes(Context *context, Ints shape, const Strides *layout) {
    size_t count = 1;
    for (size_t d = 0; d < shape.count; d++)
        count *= (size_t)shape.items[d];
    int64_t *lanes = NEW_ARRAY(context->scratch, int64_t, count);
    lanes[0] = layout->offset;
    size_t filled = 1;
    for (size_t d = shape.count; d-- > 0;) {
        size_t end = filled * (size_t)shape.items[d];
        for (size_t i = filled; i < end; i++)
            lanes[i] = lanes[i - filled] + layout->items[d];
        filled = end;
    }
    return (Ints){lanes, count};
}

bool only_moves_lanes(const Op *op) {
    switch (op->code) {
    case VECTOR_EXTRACT:
        return op->operands.count == 1;
    case VECTOR_INSERT:
        return op->operands.count == 2;
    case VECTOR_BROADCAST:
    case VECTOR_DEINTERLEAVE:
    case VECTOR_EXTRACT_STRIDED_SLICE:
    case VECTOR_FROM_ELEMENTS:
    case VECTOR_INSERT_STRIDED_SLICE:
    case VECTOR_INTERLEAVE:
    case VECTOR_SHAPE_CAST:
    case VECTOR_SHUFFLE:
    case VECTOR_TO_ELEMENTS:
    case VECTOR_TRANSPOSE:
        return true;
    default:
        return false;
    }
}

/* The layout within `whole` of a block of `part`'s shape, whose corner is at `corner`. The block
 * lies along the last dimensions. Its offset is POISON_LANE if a coordinate is. */
static Strides block_layout(const Type *whole, const Type *part, Ints corner) {
    Strides outer = lane_strides(whole->shape), layout = {0};
    for (size_t d = 0; d < corner.count; d++) {
        if (corner.items[d] == POISON_LANE)
            return (Strides){.offset = POISON_LANE};
        layout.offset += corner.items[d] * outer.items[d];
    }
    for (size_t d = 1; d <= rank_of(part) && d <= rank_of(whole); d++)
        layout.items[rank_of(part) - d] = outer.items[rank_of(whole) - d];
    return layout;
}

static Ints corner_of(const Op *op) {
    bool is_slice =
        op_is(op, VECTOR_EXTRACT_STRIDED_SLICE) || op_is(op, VECTOR_INSERT_STRIDED_SLICE);
    return op_ints(op, is_slice ? "offsets" : "static_position");
}

Strides inserted_layout(const Op *op) {
    return block_layout(type_of(result_of(op)), type_of(operand(op, VINSERT_VALUE)), corner_of(op));
}

/* The source of each lane of an op whose lanes do not follow one layout. */
static void fill_irregular(const Op *op, int64_t *lanes, int64_t count) {
    const Type *first = type_of(op->operands.items[0]);
    if (op_is(op, VECTOR_INTERLEAVE)) {
        for (int64_t i = 0; i < count; i++)
            lanes[i] = i / 2 + i % 2 * lane_count(first);
    } else if (op_is(op, VECTOR_SHUFFLE)) {
        Ints mask = op_ints(op, "mask");
        int64_t width = count / (int64_t)mask.count;
        for (int64_t i = 0; i < count; i++) {
            int64_t pick = mask.items[i / width];
            lanes[i] = pick == POISON_LANE ? POISON_LANE : pick * width + i % width;
        }
    } else {
        Strides layout = inserted_layout(op);
        Ints places = strided_lanes(context_of(op), first->shape, &layout);
        for (int64_t i = 0; i < count; i++)
            lanes[i] = layout.offset == POISON_LANE ? POISON_LANE : lane_count(first) + i;
        for (size_t i = 0; i < places.count && layout.offset != POISON_LANE; i++)
            lanes[places.items[i]] = (int64_t)i;
    }
}

Strides source_layout(const Op *op, size_t result) {
    const Type *from = type_of(op->operands.items[0]), *to = type_of(result_of(op));
    Strides layout = lane_strides(to->shape);
    switch (op->code) {
    case VECTOR_BROADCAST:
        layout = block_layout(from, to, (Ints){0});
        for (size_t d = 1; d <= rank_of(from); d++)
            if (size_of_dim(from, rank_of(from) - d) == 1)
                layout.items[rank_of(to) - d] = 0;
        return layout;
    case VECTOR_EXTRACT:
    case VECTOR_EXTRACT_STRIDED_SLICE:
        return block_layout(from, to, corner_of(op));
    case VECTOR_TRANSPOSE: {
        Strides source = lane_strides(from->shape);
        Ints permutation = op_ints(op, "permutation");
        for (size_t d = 0; d < permutation.count; d++)
            layout.items[d] = source.items[permutation.items[d]];
        return layout;
    }
    case VECTOR_DEINTERLEAVE:
        for (size_t d = 0; d < rank_of(to); d++)
            layout.items[d] *= 2;
        break;
    default:
        break;
    }
    layout.offset = (int64_t)result;
    return layout;
}

Ints lane_sources(const Op *op, size_t result) {
    const Type *to = type_of(result_of(op));
    switch (op->code) {
    case VECTOR_INSERT:
    case VECTOR_INSERT_STRIDED_SLICE:
    case VECTOR_INTERLEAVE:
    case VECTOR_SHUFFLE: {
        int64_t *lanes = NEW_ARRAY(context_of(op)->scratch, int64_t, (size_t)lane_count(to));
        fill_irregular(op, lanes, lane_count(to));
        return (Ints){lanes, (size_t)lane_count(to)};
    }
    default: {
        Strides layout = source_layout(op, result);
        return strided_lanes(context_of(op), to->shape, &layout);
    }
    }
}
