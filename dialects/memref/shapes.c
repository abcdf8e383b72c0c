/* Sizes and casts, which work alike for memrefs and tensors. */
#include "dialects/arith/arith.h"
#include "dialects/core/text/printer.h"
#include "dialects/memref/shared.h"
#include "dialects/tensor/tensor.h"

Status verify_index_count(const Op *op, const Type *array, Values indices) {
    if (indices.count != rank_of(array))
        return op_error(op, "needs %zu indices, got %zu", rank_of(array), indices.count);
    return STATUS_OK;
}

Status verify_dynamic_sizes(const Op *op, const Type *type, Values sizes) {
    size_t wanted = count_dynamic(type->shape);
    if (sizes.count != wanted)
        return op_error(op, "needs %zu dynamic sizes for %s, got %zu", wanted, type_text(type),
                        sizes.count);
    return STATUS_OK;
}

Status verify_same_element(const Op *op, const Type *a, const Type *b) {
    if (a->element != b->element)
        return op_error(op, "needs one element type, got %s and %s", type_text(a), type_text(b));
    return STATUS_OK;
}

Status verify_same_shape(const Op *op, const Type *a, const Type *b) {
    if (!shapes_compatible(a, b))
        return op_error(op, "needs shapes that agree, got %s and %s", type_text(a), type_text(b));
    return STATUS_OK;
}

/* A constant index past the rank is valid, since folding may expose one in code that never runs. */
Status verify_dim(const Op *op) {
    if (is_ranked(source_type(op)) && rank_of(source_type(op)) == 0)
        return op_error(op, "needs a source of rank 1 or more, got %s", type_text(source_type(op)));
    return STATUS_OK;
}

Status verify_reshape(const Op *op) {
    const Type *from = source_type(op), *to = result_type(op);
    const Type *shape = type_of(operand(op, RESHAPE_SHAPE));
    TRY(verify_same_element(op, from, to));
    if (rank_of(shape) != 1 || !is_int_or_index(shape->element) ||
        shape->element->signedness != SIGNLESS)
        return op_error(op, "needs a shape of rank 1 and of signless integers or indices, got %s",
                        type_text(shape));
    if (from->layout || to->layout)
        return op_error(op, "needs a source and a result of identity layout");
    if (is_ranked(to) && size_of_dim(shape, 0) != (int64_t)rank_of(to))
        return op_error(op, "needs a shape of %zu sizes, got %s", rank_of(to), type_text(shape));
    if (is_tensor(to) && has_static_shape(from) && has_static_shape(to) &&
        element_count(from) != element_count(to))
        return op_error(op, "must keep the number of elements, got %s and %s", type_text(from),
                        type_text(to));
    return STATUS_OK;
}

Fold fold_rank(const Op *op) {
    if (!is_ranked(source_type(op)))
        return no_fold();
    return fold_to_constant(index_attr(context_of(op), (int64_t)rank_of(source_type(op))));
}

Value *before_relaxing_cast(const Value *array) {
    const Op *cast = array->op;
    if (!op_is(cast, MEMREF_CAST) && !op_is(cast, TENSOR_CAST))
        return NULL;
    bool is_safe = is_ranked(source_type(cast)) && is_relaxation(source_type(cast), type_of(array));
    return is_safe ? operand(cast, 0) : NULL;
}

Fold fold_to_size(Context *context, Mixed size) {
    if (size.constant == DYNAMIC)
        return fold_to_value(size.value);
    return fold_to_constant(index_attr(context, size.constant));
}

Fold fold_array_cast(const Op *op) {
    Value *source = operand(op, 0), *origin = before_relaxing_cast(source);
    if (type_of(source) == result_type(op))
        return fold_to_value(source);
    return origin && type_of(origin) == result_type(op) ? fold_to_value(origin) : no_fold();
}

bool constant_dim(const Op *op, size_t *out) {
    int64_t dim;
    if (!constant_i64(operand(op, DIM_INDEX), &dim) || (uint64_t)dim >= rank_of(source_type(op)))
        return false;
    *out = (size_t)dim;
    return true;
}

Mixed size_among(const Type *type, Values dynamic_sizes, size_t dim) {
    return mixed_list(type->shape, dynamic_sizes).items[dim];
}

Value *cast_array(Builder *b, Value *array, const Type *type) {
    if (type_of(array) == type)
        return array;
    /* Code behind a check that is sure to fail must still be valid. */
    if (is_tensor(type) && rank_of(type) == rank_of(type_of(array)) &&
        !shapes_compatible(type_of(array), type)) {
        int64_t sizes[MAX_RANK];
        for (size_t d = 0; d < rank_of(type); d++)
            sizes[d] = DYNAMIC;
        array = cast_array(b, array, with_shape(type, (Ints){sizes, rank_of(type)}));
    }
    return BUILD_VALUE(b, is_tensor(type) ? TENSOR_CAST : MEMREF_CAST, .operands = VALUES(array),
                       .result_types = TYPES(type));
}

Match merge_casts(Rewriter *rw, Op *cast) {
    Value *origin = before_relaxing_cast(operand(cast, 0));
    const Type *to = result_type(cast);
    if (!origin)
        return no_match(rw, "source is not a cast that cannot fail");
    if (is_memref(to) ? !memrefs_compatible(type_of(origin), to)
                      : !shapes_compatible(type_of(origin), to))
        return no_match(rw, "the cast always fails");
    return replace_op(rw, cast, cast_array(build_before(rw, cast), origin, to));
}

Match make_sizes_static(Rewriter *rw, Op *op) {
    Context *context = context_of(op);
    const Type *type = result_type(op);
    MixedList sizes =
        op->operands.count ? mixed_list(type->shape, operands(op, 0)) : (MixedList){0};
    for (size_t d = 0; d < sizes.count; d++)
        if (sizes.items[d].value)
            sizes.items[d] = mixed_of(sizes.items[d].value);
    Values dynamic = dynamic_part(context, &sizes);
    if (type->layout || dynamic.count == operands(op, 0).count)
        return no_match(rw, "no size is a constant");
    const Type *known = with_shape(type, static_part(context, &sizes));
    if (!dynamic.count &&
        static_mul(element_count(known), (int64_t)storage_size(known->element)) == DYNAMIC)
        return no_match(rw, "the size overflows");

    Builder *b = build_before(rw, op);
    Op *made = build_clone(b, op, &(Map){.arena = context->scratch});
    set_operands(made, 0, dynamic);
    set_type(result_of(made), known);
    return replace_op(rw, op, cast_array(b, result_of(made), type));
}

Match look_through_casts(Rewriter *rw, Op *op) {
    /* What a store stores keeps its type. */
    size_t i = op_is(op, MEMREF_STORE) ? STORE_MEMREF : 0;
    for (; i < op->operands.count; i++) {
        Value *origin = before_relaxing_cast(op->operands.items[i]);
        if (!origin)
            continue;
        if (op_is(op, MEMREF_COPY) &&
            !shapes_compatible(type_of(origin), type_of(op->operands.items[1 - i])))
            continue;
        if ((op_is(op, MEMREF_DIM) || op_is(op, TENSOR_DIM)) && rank_of(type_of(origin)) == 0)
            continue;
        set_operand(op, i, origin);
        return MATCH_REWROTE;
    }
    return no_match(rw, "no operand is a cast that cannot fail");
}

Mixed mixed_size(Builder *b, Value *array, size_t dim) {
    int64_t size = size_of_dim(type_of(array), dim);
    if (size != DYNAMIC)
        return mixed_int(size);
    OpCode code = is_tensor(type_of(array)) ? TENSOR_DIM : MEMREF_DIM;
    Value *index = arith_index(b, (int64_t)dim);
    return (Mixed){BUILD_VALUE(b, code, .operands = VALUES(array, index)), DYNAMIC};
}

MixedList mixed_sizes(Builder *b, Value *array) {
    MixedList sizes = {.count = rank_of(type_of(array))};
    for (size_t d = 0; d < sizes.count; d++)
        sizes.items[d] = mixed_size(b, array, d);
    return sizes;
}

Values dynamic_sizes_for(Builder *b, Value *array, const Type *type) {
    ValueList sizes = {0};
    for (size_t d = 0; d < rank_of(type); d++)
        if (size_of_dim(type, d) == DYNAMIC)
            PUSH(b->context->scratch, &sizes, mixed_value(b, mixed_size(b, array, d)));
    return VALUES_OF(sizes);
}
