#include "dialects/arith/arith.h"
#include "dialects/vector/hooks.h"

static Value *mask_or_all(Builder *b, Value *mask, const Type *type) {
    return mask ? mask : arith_int(b, with_element(type, bool_type(b->context)), 1);
}

static Value *value_or_zero(Builder *b, Value *value, const Type *type) {
    return value ? value : arith_constant(b, splat_attr(type, bits_attr(type->element, 0)));
}

/* vector.load and vector.store are only for neighbouring elements; their masked forms are not. */
static bool is_plain_access(const Value *base, const Value *mask) {
    return (!mask || mask_state(mask) == MASK_ALL_TRUE) && has_adjacent_lanes(type_of(base));
}

Value *vector_load(Builder *b, const Type *type, Value *base, Values indices) {
    return vector_maskedload(b, type, base, indices, NULL, NULL);
}

Op *vector_store(Builder *b, Value *value, Value *base, Values indices) {
    return vector_maskedstore(b, value, base, indices, NULL);
}

Value *vector_maskedload(Builder *b, const Type *type, Value *base, Values indices, Value *mask,
                         Value *pass_thru) {
    if (is_plain_access(base, mask))
        return BUILD_VALUE(b, VECTOR_LOAD, .groups = GROUPS(VALUES(base), indices),
                           .result_types = TYPES(type));
    mask = mask_or_all(b, mask, type);
    pass_thru = value_or_zero(b, pass_thru, type);
    return BUILD_VALUE(b, VECTOR_MASKEDLOAD,
                       .groups = GROUPS(VALUES(base), indices, VALUES(mask), VALUES(pass_thru)),
                       .result_types = TYPES(type));
}

Op *vector_maskedstore(Builder *b, Value *value, Value *base, Values indices, Value *mask) {
    if (is_plain_access(base, mask))
        return BUILD(b, VECTOR_STORE, .groups = GROUPS(VALUES(value), VALUES(base), indices));
    mask = mask_or_all(b, mask, type_of(value));
    return BUILD(b, VECTOR_MASKEDSTORE,
                 .groups = GROUPS(VALUES(base), indices, VALUES(mask), VALUES(value)));
}

Value *vector_gather(Builder *b, Value *base, Values indices, Value *lane_offsets, Value *mask,
                     Value *pass_thru) {
    const Type *type = with_element(type_of(lane_offsets), type_of(base)->element);
    mask = mask_or_all(b, mask, type);
    pass_thru = value_or_zero(b, pass_thru, type);
    return BUILD_VALUE(b, VECTOR_GATHER,
                       .groups = GROUPS(VALUES(base), indices, VALUES(lane_offsets), VALUES(mask),
                                        VALUES(pass_thru)),
                       .result_types = TYPES(type));
}

Op *vector_scatter(Builder *b, Value *value, Value *base, Values indices, Value *lane_offsets,
                   Value *mask) {
    mask = mask_or_all(b, mask, type_of(value));
    return BUILD(
        b, VECTOR_SCATTER,
        .groups = GROUPS(VALUES(base), indices, VALUES(lane_offsets), VALUES(mask), VALUES(value)));
}

Value *vector_broadcast(Builder *b, Value *source, const Type *type) {
    return BUILD_VALUE(b, VECTOR_BROADCAST, .operands = VALUES(source),
                       .result_types = TYPES(type));
}

Value *vector_create_mask(Builder *b, int64_t lanes, Value *count) {
    return BUILD_VALUE(b, VECTOR_CREATE_MASK, .operands = VALUES(count),
                       .result_types = TYPES(vector_type(INTS(lanes), bool_type(b->context))));
}

Value *vector_step(Builder *b, int64_t lanes) {
    return BUILD_VALUE(b, VECTOR_STEP,
                       .result_types = TYPES(vector_type(INTS(lanes), index_type(b->context))));
}

Value *vector_shuffle(Builder *b, Value *first, Value *second, Ints mask) {
    return BUILD_VALUE(b, VECTOR_SHUFFLE, .operands = VALUES(first, second),
                       .result_types = TYPES(shuffle_type(type_of(first), mask.count)),
                       .attributes = NAMED({"mask", i64_array_attr(b->context, mask)}));
}

Value *vector_extract(Builder *b, Value *source, Ints position) {
    const Type *type = type_of(source);
    size_t left = rank_of(type) - position.count;
    Ints shape = {left ? type->shape.items + position.count : NULL, left};
    return BUILD_VALUE(b, VECTOR_EXTRACT, .operands = VALUES(source),
                       .result_types = TYPES(vector_or_scalar(shape, type->element)),
                       .attributes =
                           NAMED({"static_position", i64_array_attr(b->context, position)}));
}

Value *vector_insert(Builder *b, Value *value, Value *dest, Ints position) {
    return BUILD_VALUE(
        b, VECTOR_INSERT, .operands = VALUES(value, dest), .result_types = TYPES(type_of(dest)),
        .attributes = NAMED({"static_position", i64_array_attr(b->context, position)}));
}

Value *vector_shape_cast(Builder *b, Value *source, Ints shape) {
    return BUILD_VALUE(b, VECTOR_SHAPE_CAST, .operands = VALUES(source),
                       .result_types = TYPES(with_shape(type_of(source), shape)));
}

Value *vector_transpose(Builder *b, Value *source, Ints permutation) {
    return BUILD_VALUE(b, VECTOR_TRANSPOSE, .operands = VALUES(source),
                       .result_types = TYPES(reordered_type(type_of(source), permutation)),
                       .attributes =
                           NAMED({"permutation", i64_array_attr(b->context, permutation)}));
}

Value *vector_from_elements(Builder *b, const Type *type, Values elements) {
    return BUILD_VALUE(b, VECTOR_FROM_ELEMENTS, .operands = elements, .result_types = TYPES(type));
}

Value *vector_fma(Builder *b, Value *lhs, Value *rhs, Value *acc) {
    return BUILD_VALUE(b, VECTOR_FMA, .operands = VALUES(lhs, rhs, acc),
                       .result_types = TYPES(type_of(acc)));
}

Value *vector_reduction(Builder *b, CombiningKind kind, Value *source, Value *acc,
                        uint32_t fastmath) {
    const Attr *flags = fastmath ? enum_attr(b->context, &fastmath_enum, fastmath) : NULL;
    return BUILD_VALUE(b, VECTOR_REDUCTION, .operands = acc ? VALUES(source, acc) : VALUES(source),
                       .result_types = TYPES(type_of(source)->element),
                       .attributes =
                           NAMED({"kind", enum_attr(b->context, &combining_kind_enum, kind)},
                                 {"fastmath", flags}));
}
