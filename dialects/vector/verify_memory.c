/* Verifiers of the ops that read, write or view a memref or tensor. */
#include "dialects/vector/hooks.h"

/* What holds for every access. */
static Status verify_base(const Op *op, const IndexedAccess *access) {
    const Type *base = type_of(access->base);
    if (!is_ranked(base) || is_vector(base))
        return op_error(op, "needs a ranked memref or tensor, got %s", type_text(base));
    if (access->indices.count != rank_of(base))
        return op_error(op, "needs %zu indices, got %zu", rank_of(base), access->indices.count);
    int64_t alignment = op_int(op, "alignment", 1);
    if (alignment <= 0 || (alignment & (alignment - 1)))
        return op_error(op, "needs an alignment that is a power of two, got %" PRId64, alignment);
    if (!access->stored)
        return STATUS_OK;
    if (op->results.count != is_tensor(base))
        return op_error(op, "has a result exactly if it writes to a tensor");
    return is_tensor(base) ? expect_value_type(op, "a result", result_of(op), base) : STATUS_OK;
}

Status verify_vector_access(const Op *op) {
    IndexedAccess access;
    (void)vector_access_of(op, &access);
    TRY(verify_base(op, &access));
    const Type *base = type_of(access.base), *vector = access.vector;
    if (base->element != vector->element && (access.mask || base->element != vector))
        return op_error(op, "cannot access %s as %s", type_text(base), type_text(vector));
    if (is_vector(base->element))
        return STATUS_OK;
    if (!access.lane_offsets && rank_of(vector) > rank_of(base) &&
        (rank_of(vector) > 1 || lane_count(vector) > 1))
        return op_error(op, "needs a memref of at least the rank of %s", type_text(vector));
    if (!access.mask && lane_count(vector) > 1 && !has_adjacent_lanes(base))
        return op_error(op, "needs a last dimension of stride 1, got %s", type_text(base));
    if (!access.mask)
        return STATUS_OK;
    if (access.lane_offsets)
        TRY(expect_value_type(op, "indices", access.lane_offsets,
                              with_element(vector, type_of(access.lane_offsets)->element)));
    return expect_value_type(op, "a mask", access.mask,
                             with_element(vector, bool_type(context_of(op))));
}

static Status verify_permutation_map(const Op *op, const IndexedAccess *access, AffineMap map) {
    const Type *base = type_of(access->base);
    size_t inner = rank_of(base->element);
    if (map.symbol_count || map.dim_count != rank_of(base) ||
        map.count + inner != rank_of(access->vector))
        return op_error(op, "needs a permutation map from the dimensions of %s to those of %s",
                        type_text(base), type_text(access->vector));
    uint32_t seen = 0;
    for (size_t i = 0; i < map.count; i++) {
        const AffineExpr *result = map.results[i];
        if (result->kind == AFFINE_CONSTANT && result->value == 0 && !access->stored)
            continue;
        if (result->kind != AFFINE_DIM || (seen >> result->value & 1))
            return op_error(
                op, "needs each result of its permutation map to be a different dimension%s",
                access->stored ? "" : ", or 0");
        seen |= 1U << result->value;
    }
    return STATUS_OK;
}

static int64_t minor_bits(const Type *type) {
    return (rank_of(type) ? size_of_dim(type, rank_of(type) - 1) : 1) * element_of(type)->width;
}

Status verify_vector_transfer(const Op *op) {
    IndexedAccess access;
    (void)vector_access_of(op, &access);
    TRY(verify_base(op, &access));
    const Type *element = type_of(access.base)->element;
    int64_t element_bits = is_vector(element) ? minor_bits(element) : element->width;
    if (element_bits == 0 || minor_bits(access.vector) % element_bits != 0)
        return op_error(op, "cannot transfer between %s and %s", type_text(type_of(access.base)),
                        type_text(access.vector));
    AffineMap map = op_attr(op, "permutation_map")->map;
    TRY(verify_permutation_map(op, &access, map));
    Attrs flags = op_attr(op, "in_bounds")->items;
    if (flags.count != map.count)
        return op_error(op, "needs %zu in_bounds flags, got %zu", map.count, flags.count);
    if (!access.stored)
        TRY(expect_value_type(op, "padding", operand(op, VREAD_PADDING), element));
    if (!access.mask)
        return STATUS_OK;
    if (is_vector(element))
        return op_error(op, "takes no mask where the elements are vectors");
    return expect_value_type(op, "a mask", access.mask, transfer_mask_type(access.vector, map));
}

/* The dimensions of a memref, then those of its elements. */
static Ints whole_shape(const Type *memref) {
    IntList shape = {0};
    for (const Type *type = memref; is_shaped(type); type = type->element)
        for (size_t d = 0; d < rank_of(type); d++)
            PUSH(memref->context->scratch, &shape, size_of_dim(type, d));
    return INTS_OF(shape);
}

static bool is_static_and_dense(const Type *memref) {
    Strides layout;
    if (!has_static_shape(memref) || !strides_of(memref, &layout) || layout.offset != 0)
        return false;
    int64_t stride = 1;
    for (size_t d = rank_of(memref); d-- > 0; stride = static_mul(stride, size_of_dim(memref, d)))
        if (layout.items[d] != stride)
            return false;
    return true;
}

Status verify_vector_type_cast(const Op *op) {
    const Type *from = type_of(op->operands.items[0]), *to = type_of(result_of(op));
    if (!is_static_and_dense(from) || !is_static_and_dense(to))
        return op_error(op, "needs memrefs of static shape and identity layout");
    if (from->memory_space != to->memory_space ||
        element_of(from->element) != element_of(to->element) ||
        !ints_equal(whole_shape(from), whole_shape(to)))
        return op_error(op, "cannot view %s as %s", type_text(from), type_text(to));
    return STATUS_OK;
}
