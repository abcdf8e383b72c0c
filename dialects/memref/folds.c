/* The folds and canonicalizations of the memref dialect. */
#include "dialects/kiln/kiln.h"
#include "dialects/memref/hooks.h"

static Mixed known_size(const Value *buffer, size_t dim) {
    const Op *op = buffer->op;
    const Type *type = type_of(buffer);
    if (size_of_dim(type, dim) != DYNAMIC || !op)
        return mixed_int(size_of_dim(type, dim));
    switch (op->code) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA:
    case RT_ALLOC_RESULT:
    case RT_SCRATCH:
        return size_among(type, operands(op, ALLOC_SIZES), dim);
    case MEMREF_REALLOC:
        return size_among(type, operands(op, REALLOC_SIZE), dim);
    case MEMREF_VIEW:
        return size_among(type, operands(op, VIEW_SIZES), dim);
    case MEMREF_SUBVIEW:
        return size_among(type, operands(op, SUBVIEW_SIZES), dim);
    case MEMREF_REINTERPRET_CAST:
        return slice_of(op).sizes.items[dim];
    default:
        return mixed_int(DYNAMIC);
    }
}

Fold fold_memref_dim(const Op *op) {
    size_t dim;
    if (!constant_dim(op, &dim))
        return no_fold();
    return fold_to_size(context_of(op), known_size(operand(op, DIM_SOURCE), dim));
}

Fold fold_memref_transpose(const Op *op) {
    bool changes_nothing =
        affine_is_identity(op_attr(op, "permutation")->map) && source_type(op) == result_type(op);
    return changes_nothing ? fold_to_value(operand(op, 0)) : no_fold();
}

/* Replaces `op` by a view that its type says at least as much about, if it does. */
static Match replace_by_subview(Rewriter *rw, Op *op, Value *source, const Slice *slice) {
    DimSet dropped = dropped_dims(op);
    if (!memrefs_compatible(subview_type(type_of(source), slice, dropped), result_type(op)))
        return no_match(rw, "the result type would be wrong");
    Builder *b = build_before(rw, op);
    Value *view = memref_subview(b, source, slice, dropped);
    return replace_op(rw, op, memref_cast(b, view, result_type(op)));
}

static Match simplify_subview(Rewriter *rw, Op *op) {
    Value *source = operand(op, SUBVIEW_SOURCE), *origin = before_relaxing_cast(source);
    Slice slice = slice_of(op);
    if (covers_whole(&slice, source) && memrefs_compatible(type_of(source), result_type(op)))
        return replace_op(rw, op, memref_cast(build_before(rw, op), source, result_type(op)));
    if (origin && slice_may_fit(&slice, type_of(origin)) &&
        strides_of(type_of(origin), &(Strides){0}))
        return replace_by_subview(rw, op, origin, &slice);
    if (make_slice_static(&slice, type_of(source)))
        return replace_by_subview(rw, op, source, &slice);
    return no_match(rw, "nothing more is known of it");
}

static Match erase_copy_to_itself(Rewriter *rw, Op *copy) {
    if (operand(copy, COPY_SOURCE) != operand(copy, COPY_TARGET))
        return no_match(rw, "source and target differ");
    return erase_op(rw, copy);
}

const Pattern memref_patterns[MEMREF_PATTERN_COUNT] = {
    PATTERN(MEMREF_ALLOC, make_sizes_static),  PATTERN(MEMREF_ALLOCA, make_sizes_static),
    PATTERN(MEMREF_CAST, merge_casts),         PATTERN(MEMREF_COPY, erase_copy_to_itself),
    PATTERN(MEMREF_COPY, look_through_casts),  PATTERN(MEMREF_DEALLOC, look_through_casts),
    PATTERN(MEMREF_DIM, look_through_casts),   PATTERN(MEMREF_DIM, size_reassociated),
    PATTERN(MEMREF_LOAD, look_through_casts),  PATTERN(MEMREF_RANK, look_through_casts),
    PATTERN(MEMREF_STORE, look_through_casts), PATTERN(MEMREF_SUBVIEW, simplify_subview),
};
