/* Reductions and scans. Floats are added and multiplied in row-major order unless fastmath allows
 * another. */
#include "passes/vector/pieces.h"

Value *combine(Builder *b, CombiningKind kind, Value *lhs, Value *rhs) {
    return arith_binary(b, combining_op(kind, element_of(type_of(lhs))), lhs, rhs);
}

static bool is_ordered(CombiningKind kind, const Type *element, uint32_t fastmath) {
    return is_float(element) && (kind == COMBINE_ADD || kind == COMBINE_MUL) &&
           !(fastmath & FASTMATH_REASSOC);
}

Value *reduce_pieces(Builder *b, CombiningKind kind, Pieces source, Value *acc, uint32_t fastmath) {
    const Type *element = source.type->element;
    bool may_merge = !is_ordered(kind, element, fastmath) && element->signedness == SIGNLESS;
    Value *merged = NULL;
    for (size_t i = 0; i < source.count; i++) {
        Value *piece = source.items[i];
        if (may_merge && (!merged || type_of(piece) == type_of(merged)))
            merged = merged ? combine(b, kind, merged, piece) : piece;
        else
            acc = vector_reduction(b, kind, piece, acc, fastmath);
    }
    return merged ? vector_reduction(b, kind, merged, acc, fastmath) : acc;
}

DimSet reduced_dims(const Op *op) {
    Ints dims = op_is(op, VECTOR_REDUCTION) ? INTS(0) : op_ints(op, "reduction_dims");
    DimSet reduced = 0;
    for (size_t i = 0; i < dims.count; i++)
        reduced |= 1U << dims.items[i];
    return reduced;
}

static Pieces combine_pieces(Splitter *s, CombiningKind kind, Pieces lhs, Pieces rhs) {
    Pieces result = new_pieces(s, lhs.type);
    for (size_t i = 0; i < result.count; i++)
        result.items[i] = combine(s->b, kind, lhs.items[i], rhs.items[i]);
    return result;
}

/* The dimensions in the set `first`, then the others. */
static Ints dims_first(Splitter *s, size_t rank, uint32_t first) {
    IntList order = {0};
    for (uint32_t wanted = 2; wanted-- > 0;)
        for (size_t d = 0; d < rank; d++)
            if ((first >> d & 1) == wanted)
                PUSH(s->arena, &order, (int64_t)d);
    return INTS_OF(order);
}

Value *lower_reduction(Splitter *s, const Op *op) {
    CombiningKind kind = combining_kind_of(op);
    Pieces source = pieces_of(s, operand(op, VREDUCE_SOURCE));
    Value *acc = operand(op, VREDUCE_ACC);
    if (!is_vector(type_of(result_of(op))))
        return reduce_pieces(s->b, kind, source, acc, (uint32_t)op_int(op, "fastmath", 0));
    Pieces total = pieces_of(s, acc);
    source = transpose_pieces(s, source, dims_first(s, rank_of(source.type), reduced_dims(op)));
    for (int64_t lane = 0; lane < lane_count(source.type); lane += lane_count(total.type))
        total = combine_pieces(s, kind, total, take_lanes(s, source, lane, total.type));
    return join(s, total);
}

/* As upstream's, an inclusive scan ignores its initial value, and either kind accumulates its last
 * slice of results. */
Values lower_scan(Splitter *s, const Op *op) {
    const Type *type = type_of(operand(op, VREDUCE_SOURCE));
    const Type *slice = type_of(operand(op, VREDUCE_ACC));
    const Type *held = rank_of(slice) ? slice : slice->element;
    size_t dim = (size_t)op_int(op, "reduction_dim", 0), steps = (size_t)size_of_dim(type, dim);
    bool is_inclusive = op_int(op, "inclusive", 0) != 0;
    Ints order = dims_first(s, rank_of(type), 1U << dim);
    Pieces source = transpose_pieces(s, pieces_of(s, operand(op, VREDUCE_SOURCE)), order);

    Pieces *running = NEW_ARRAY(s->arena, Pieces, steps);
    running[0] =
        take_lanes(s, is_inclusive ? source : pieces_of(s, operand(op, VREDUCE_ACC)), 0, held);
    for (size_t i = 1; i < steps; i++) {
        int64_t lane = (int64_t)(is_inclusive ? i : i - 1) * lane_count(held);
        running[i] = combine_pieces(s, combining_kind_of(op), running[i - 1],
                                    take_lanes(s, source, lane, held));
    }

    Strides layout = unpermuted_lanes(source.type->shape, order);
    Value **results = NEW_ARRAY(s->arena, Value *, 2);
    results[0] = join(
        s, move_lanes(s, running, steps, strided_lanes(s->b->context, type->shape, &layout), type));
    results[1] = join(s, take_lanes(s, running[steps - 1], 0, slice));
    return (Values){results, 2};
}
