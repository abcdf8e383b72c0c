#include "dialects/tensor/hooks.h"

Value *tensor_empty(Builder *b, const Type *type, Values dynamic_sizes) {
    return BUILD_VALUE(b, TENSOR_EMPTY, .operands = dynamic_sizes, .result_types = TYPES(type));
}

Value *tensor_empty_of(Builder *b, const MixedList *sizes, const Type *element) {
    return tensor_empty(b, tensor_type(static_part(b->context, sizes), element),
                        dynamic_part(b->context, sizes));
}

Value *tensor_empty_like(Builder *b, Value *tensor) {
    return tensor_empty(b, type_of(tensor), dynamic_sizes_for(b, tensor, type_of(tensor)));
}

Value *tensor_dim(Builder *b, Value *tensor, size_t dim) {
    return mixed_value(b, mixed_size(b, tensor, dim));
}

Value *tensor_extract(Builder *b, Value *tensor, Values indices) {
    return BUILD_VALUE(b, TENSOR_EXTRACT, .groups = GROUPS(VALUES(tensor), indices));
}

Value *tensor_insert(Builder *b, Value *item, Value *dest, Values indices) {
    return BUILD_VALUE(b, TENSOR_INSERT, .groups = GROUPS(VALUES(item), VALUES(dest), indices));
}

Value *tensor_cast(Builder *b, Value *tensor, const Type *type) {
    return cast_array(b, tensor, type);
}

/* A slice that is sure to trap is valid only if its static entries do not show that. */
static const Slice *valid_slice(Builder *b, const Slice *slice, const Value *whole, Slice *room) {
    if (slice_may_fit(slice, type_of(whole)))
        return slice;
    *room = *slice;
    for (size_t d = 0; d < slice->sizes.count; d++) {
        room->offsets.items[d] = (Mixed){mixed_value(b, slice->offsets.items[d]), DYNAMIC};
        if (slice->sizes.items[d].constant < 0)
            room->sizes.items[d] = (Mixed){mixed_value(b, slice->sizes.items[d]), DYNAMIC};
    }
    return room;
}

Value *tensor_extract_slice(Builder *b, Value *tensor, const Slice *slice, DimSet dropped) {
    slice = valid_slice(b, slice, tensor, &(Slice){0});
    const Type *type = with_shape(type_of(tensor), slice_shape(b->context, slice, dropped));
    return build_value(b, TENSOR_EXTRACT_SLICE,
                       slice_state(b->context, VALUES(tensor), slice, type));
}

Value *tensor_insert_slice(Builder *b, Value *source, Value *dest, const Slice *slice) {
    const Type *type = type_of(source);
    slice = valid_slice(b, slice, dest, &(Slice){0});
    if (rank_of(type) == slice->sizes.count)
        source = tensor_cast(b, source, with_shape(type, slice_shape(b->context, slice, 0)));
    return build_value(b, TENSOR_INSERT_SLICE,
                       slice_state(b->context, VALUES(source, dest), slice, type_of(dest)));
}

Value *tensor_expand_shape(Builder *b, Value *tensor, const Reassociation *groups,
                           const MixedList *sizes) {
    const Type *type = with_shape(type_of(tensor), static_part(b->context, sizes));
    Ints collapsed = collapsed_shape(b->context, type->shape, groups);
    Value *source = tensor_cast(b, tensor, with_shape(type, collapsed));
    return build_reassociation(b, TENSOR_EXPAND_SHAPE, source, groups, sizes, type);
}

Value *tensor_collapse_shape(Builder *b, Value *tensor, const Reassociation *groups) {
    const Type *type = type_of(tensor);
    return build_reassociation(b, TENSOR_COLLAPSE_SHAPE, tensor, groups, NULL,
                               with_shape(type, collapsed_shape(b->context, type->shape, groups)));
}

Value *uniform_yield(const Op *op) {
    const Block *body = body_of(op, 0);
    Value *item = operand(body->last, 0);
    return constant_of(item) || block_of(item) != body ? item : NULL;
}
