/* The folds of the tensor dialect. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/tensor/hooks.h"

/* More elements than this are cheaper to compute than to keep as a constant. */
enum { MAX_FOLDED_ELEMENTS = 4096 };

static Mixed known_size(const Value *tensor, size_t dim) {
    const Op *op = tensor->op;
    const Type *type = type_of(tensor);
    if (size_of_dim(type, dim) != DYNAMIC || !op)
        return mixed_int(size_of_dim(type, dim));
    switch (op->code) {
    case TENSOR_EMPTY:
    case TENSOR_GENERATE:
        return size_among(type, op->operands, dim);
    case TENSOR_SPLAT:
    case TENSOR_EXTRACT_SLICE:
        return size_among(type, operands(op, op_is(op, TENSOR_SPLAT) ? SPLAT_SIZES : SUBVIEW_SIZES),
                          dim);
    case BUFFERIZATION_ALLOC_TENSOR:
        if (!operand(op, ALLOC_TENSOR_COPY))
            return size_among(type, operands(op, ALLOC_TENSOR_SIZES), dim);
        return mixed_int(DYNAMIC);
    default:
        return mixed_int(DYNAMIC);
    }
}

Fold fold_tensor_dim(const Op *op) {
    size_t dim;
    if (!constant_dim(op, &dim))
        return no_fold();
    return fold_to_size(context_of(op), known_size(operand(op, DIM_SOURCE), dim));
}

/* The row-major position that constant indices name; false unless it is surely in bounds. */
static bool constant_position(const Type *type, Values indices, size_t *out) {
    *out = 0;
    for (size_t d = 0; d < indices.count; d++) {
        int64_t index, size = size_of_dim(type, d);
        if (!constant_i64(indices.items[d], &index) || index < 0 || index >= size)
            return false;
        *out = *out * (size_t)size + (size_t)index;
    }
    return true;
}

/* An extract that may be out of bounds stays, so that it traps. */
Fold fold_tensor_extract(const Op *op) {
    Value *tensor = operand(op, EXTRACT_TENSOR);
    Values indices = operands(op, EXTRACT_INDICES);
    size_t position;
    if (!constant_position(type_of(tensor), indices, &position))
        return no_fold();
    const Op *maker = tensor->op;
    if (attr_is(constant_of(tensor), ATTR_DENSE))
        return fold_to_constant(dense_element(constant_of(tensor), position));
    if (op_is(maker, TENSOR_FROM_ELEMENTS))
        return fold_to_value(maker->operands.items[position]);
    if (op_is(maker, TENSOR_SPLAT))
        return fold_to_value(operand(maker, SPLAT_INPUT));
    if (op_is(maker, TENSOR_INSERT) && values_equal(operands(maker, INSERT_INDICES), indices))
        return fold_to_value(operand(maker, INSERT_SCALAR));
    return no_fold();
}

static const Attr *number_of(const Value *value) {
    const Attr *constant = constant_of(value);
    return attr_is(constant, ATTR_INTEGER) || attr_is(constant, ATTR_FLOAT) ? constant : NULL;
}

Fold fold_from_items(const Op *op) {
    AttrList items = {0};
    if (!op->operands.count || op->operands.count > MAX_FOLDED_ELEMENTS)
        return no_fold();
    for (size_t i = 0; i < op->operands.count; i++) {
        const Attr *number = number_of(op->operands.items[i]);
        if (!number)
            return no_fold();
        PUSH(context_of(op)->scratch, &items, number);
    }
    return fold_to_constant(dense_attr_of(result_type(op), ATTRS_OF(items)));
}

static Fold fold_to_splat(const Op *op, const Attr *number) {
    int64_t count = element_count(result_type(op));
    if (!number || count <= 0 || count > MAX_FOLDED_ELEMENTS)
        return no_fold();
    return fold_to_constant(splat_attr(result_type(op), number));
}

Fold fold_tensor_splat(const Op *op) {
    return fold_to_splat(op, number_of(operand(op, SPLAT_INPUT)));
}

static bool have_equal_slices(const Op *a, const Op *b) {
    Slice of_a = slice_of(a), of_b = slice_of(b);
    return slices_equal(&of_a, &of_b);
}

Fold fold_extract_slice(const Op *op) {
    Value *source = operand(op, EXTRACT_SLICE_SOURCE);
    Slice slice = slice_of(op);
    if (type_of(source) == result_type(op) && covers_whole(&slice, source))
        return fold_to_value(source);
    const Op *insert = defined_by(source, TENSOR_INSERT_SLICE);
    if (insert && source_type(insert) == result_type(op) && have_equal_slices(op, insert))
        return fold_to_value(operand(insert, INSERT_SLICE_SOURCE));
    return no_fold();
}

Fold fold_insert_slice(const Op *op) {
    Value *source = operand(op, INSERT_SLICE_SOURCE), *dest = operand(op, INSERT_SLICE_DEST);
    Slice slice = slice_of(op);
    if (type_of(source) == type_of(dest) && covers_whole(&slice, dest))
        return fold_to_value(source);
    const Op *extract = defined_by(source, TENSOR_EXTRACT_SLICE);
    if (extract && operand(extract, EXTRACT_SLICE_SOURCE) == dest && have_equal_slices(op, extract))
        return fold_to_value(dest);
    return no_fold();
}

Fold fold_concat(const Op *op) {
    bool is_single = op->operands.count == 1 && source_type(op) == result_type(op);
    return is_single ? fold_to_value(op->operands.items[0]) : no_fold();
}

Fold fold_pad(const Op *op) {
    MixedList low = pad_low(op), high = pad_high(op);
    if (source_type(op) != result_type(op) || op_attr(op, "nofold"))
        return no_fold();
    for (size_t d = 0; d < low.count; d++)
        if (!mixed_is(low.items[d], 0) || !mixed_is(high.items[d], 0))
            return no_fold();
    return fold_to_value(operand(op, PAD_SOURCE));
}
