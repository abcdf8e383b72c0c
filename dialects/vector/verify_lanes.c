/* Verifiers of the ops that make, move and print lanes. */
#include "dialects/vector/hooks.h"

static const Type *operand_type(const Op *op, size_t position) {
    return type_of(op->operands.items[position]);
}

Status expect_value_type(const Op *op, const char *what, const Value *value, const Type *wanted) {
    if (type_of(value) == wanted)
        return STATUS_OK;
    return op_error(op, "needs %s of type %s, got %s", what, type_text(wanted),
                    type_text(type_of(value)));
}

static Status expect_result(const Op *op, const Type *wanted) {
    return expect_value_type(op, "a result", result_of(op), wanted);
}

/* The first operand is an element of the result, or a vector of them. */
static Status expect_same_elements(const Op *op) {
    const Type *from = operand_type(op, 0), *to = type_of(result_of(op));
    if ((is_vector(from) ? from->element : from) == (is_vector(to) ? to->element : to))
        return STATUS_OK;
    return op_error(op, "needs the same element type in %s and %s", type_text(from), type_text(to));
}

static Ints trailing_dims(const Type *type, size_t first) {
    size_t count = first < rank_of(type) ? rank_of(type) - first : 0;
    return (Ints){count ? type->shape.items + first : NULL, count};
}

static int64_t row_bits(const Type *type) {
    return (rank_of(type) ? size_of_dim(type, rank_of(type) - 1) : 1) * type->element->width;
}

Status verify_vector_bitcast(const Op *op) {
    const Type *from = operand_type(op, 0), *to = type_of(result_of(op));
    bool agree = rank_of(from) == rank_of(to) && row_bits(from) == row_bits(to);
    for (size_t d = 0; agree && d + 1 < rank_of(from); d++)
        agree = size_of_dim(from, d) == size_of_dim(to, d);
    if (!agree)
        return op_error(op, "needs the same rows, of the same number of bits, in %s and %s",
                        type_text(from), type_text(to));
    return STATUS_OK;
}

Status verify_vector_broadcast(const Op *op) {
    TRY(expect_same_elements(op));
    const Type *from = operand_type(op, 0), *to = type_of(result_of(op));
    bool fits = rank_of(from) <= rank_of(to);
    for (size_t d = 1; fits && d <= rank_of(from); d++) {
        int64_t size = size_of_dim(from, rank_of(from) - d);
        fits = size == 1 || size == size_of_dim(to, rank_of(to) - d);
    }
    return fits ? STATUS_OK
                : op_error(op, "cannot stretch %s to %s", type_text(from), type_text(to));
}

static Status expect_bound_count(const Op *op, size_t given) {
    size_t rank = rank_of(type_of(result_of(op))), wanted = rank ? rank : 1;
    return given == wanted ? STATUS_OK : op_error(op, "needs %zu bounds, got %zu", wanted, given);
}

Status verify_vector_create_mask(const Op *op) {
    return expect_bound_count(op, op->operands.count);
}

Status verify_vector_constant_mask(const Op *op) {
    const Type *type = type_of(result_of(op));
    Ints bounds = op_ints(op, "mask_dim_sizes");
    TRY(expect_bound_count(op, bounds.count));
    size_t zeros = 0;
    for (size_t d = 0; d < bounds.count; d++) {
        int64_t size = rank_of(type) ? size_of_dim(type, d) : 1;
        if (bounds.items[d] < 0 || bounds.items[d] > size)
            return op_error(op, "has the bound %" PRId64 " for a dimension of size %" PRId64,
                            bounds.items[d], size);
        zeros += bounds.items[d] == 0;
    }
    if (zeros != 0 && zeros != bounds.count)
        return op_error(op, "needs all of its bounds to be 0 if one is");
    return STATUS_OK;
}

static const Type *with_doubled_rows(const Type *type) {
    if (rank_of(type) == 0)
        return with_shape(type, INTS(2));
    int64_t shape[MAX_RANK];
    memcpy(shape, type->shape.items, rank_of(type) * sizeof *shape);
    shape[rank_of(type) - 1] *= 2;
    return with_shape(type, (Ints){shape, rank_of(type)});
}

Status verify_vector_interleave(const Op *op) {
    return expect_result(op, with_doubled_rows(operand_type(op, 0)));
}

Status verify_vector_deinterleave(const Op *op) {
    return expect_value_type(op, "a source", op->operands.items[0],
                             with_doubled_rows(type_of(result_of(op))));
}

Status verify_vector_elements(const Op *op) {
    bool is_join = op_is(op, VECTOR_FROM_ELEMENTS);
    const Type *type = is_join ? type_of(result_of(op)) : operand_type(op, 0);
    Values elements = is_join ? op->operands : op->results;
    if ((int64_t)elements.count != lane_count(type))
        return op_error(op, "needs %" PRId64 " elements, got %zu", lane_count(type),
                        elements.count);
    for (size_t i = 0; i < elements.count; i++)
        TRY(expect_value_type(op, "elements", elements.items[i], type->element));
    return STATUS_OK;
}

/* Checks that the position picks `part` out of `whole`. */
static Status verify_position(const Op *op, const Type *whole, const Value *part, Values dynamic) {
    Ints position = op_ints(op, "static_position");
    if (count_dynamic(position) != dynamic.count)
        return op_error(op, "needs %zu dynamic indices, got %zu", count_dynamic(position),
                        dynamic.count);
    if (position.count > rank_of(whole))
        return op_error(op, "has %zu indices for a vector of rank %zu", position.count,
                        rank_of(whole));
    for (size_t d = 0; d < position.count; d++) {
        int64_t index = position.items[d];
        if (index != DYNAMIC && (index < POISON_LANE || index >= size_of_dim(whole, d)))
            return op_error(op, "has the index %" PRId64 " for a dimension of size %" PRId64, index,
                            size_of_dim(whole, d));
    }
    const Type *wanted = vector_or_scalar(trailing_dims(whole, position.count), whole->element);
    if (op_is(op, VECTOR_EXTRACT) && !is_vector(wanted) &&
        type_of(part) == vector_type(INTS(1), wanted))
        return STATUS_OK;
    return expect_value_type(op, "a part", part, wanted);
}

Status verify_vector_extract(const Op *op) {
    return verify_position(op, operand_type(op, 0), result_of(op), operands(op, VEXTRACT_POSITION));
}

Status verify_vector_insert(const Op *op) {
    return verify_position(op, type_of(result_of(op)), operand(op, VINSERT_VALUE),
                           operands(op, VINSERT_POSITION));
}

static Status verify_slice_dim(const Op *op, int64_t offset, int64_t size, int64_t whole) {
    if (offset < 0 || size < 1 || offset >= whole || size > whole - offset)
        return op_error(
            op, "has a slice of size %" PRId64 " at %" PRId64 " in a dimension of size %" PRId64,
            size, offset, whole);
    return STATUS_OK;
}

static Status verify_unit_strides(const Op *op, size_t count) {
    Ints strides = op_ints(op, "strides");
    if (strides.count != count)
        return op_error(op, "needs %zu strides, got %zu", count, strides.count);
    for (size_t d = 0; d < count; d++)
        if (strides.items[d] != 1)
            return op_error(op, "needs strides of 1, got %" PRId64, strides.items[d]);
    return STATUS_OK;
}

Status verify_vector_extract_slice(const Op *op) {
    const Type *whole = operand_type(op, 0);
    Ints offsets = op_ints(op, "offsets"), sizes = op_ints(op, "sizes");
    if (offsets.count != sizes.count || offsets.count > rank_of(whole))
        return op_error(op, "needs as many offsets as sizes, and at most %zu", rank_of(whole));
    TRY(verify_unit_strides(op, offsets.count));
    int64_t shape[MAX_RANK];
    for (size_t d = 0; d < rank_of(whole); d++) {
        shape[d] = d < sizes.count ? sizes.items[d] : size_of_dim(whole, d);
        if (d < sizes.count)
            TRY(verify_slice_dim(op, offsets.items[d], shape[d], size_of_dim(whole, d)));
    }
    return expect_result(op, with_shape(whole, (Ints){shape, rank_of(whole)}));
}

Status verify_vector_insert_slice(const Op *op) {
    TRY(expect_same_elements(op));
    const Type *part = operand_type(op, 0), *whole = type_of(result_of(op));
    Ints offsets = op_ints(op, "offsets");
    if (rank_of(part) > rank_of(whole))
        return op_error(op, "cannot put %s into %s", type_text(part), type_text(whole));
    if (offsets.count != rank_of(whole))
        return op_error(op, "needs %zu offsets, got %zu", rank_of(whole), offsets.count);
    TRY(verify_unit_strides(op, rank_of(part)));
    size_t missing = rank_of(whole) - rank_of(part);
    for (size_t d = 0; d < offsets.count; d++)
        TRY(verify_slice_dim(op, offsets.items[d], d < missing ? 1 : size_of_dim(part, d - missing),
                             size_of_dim(whole, d)));
    return STATUS_OK;
}

Status verify_vector_print(const Op *op) {
    if (op_attr(op, "stringLiteral") &&
        (op->operands.count ||
         op_int(op, "punctuation", PUNCTUATION_NEWLINE) != PUNCTUATION_NEWLINE))
        return op_error(op, "takes no value or punctuation with a string");
    return STATUS_OK;
}

Status verify_vector_shape_cast(const Op *op) {
    TRY(expect_same_elements(op));
    int64_t from = lane_count(operand_type(op, 0)), to = lane_count(type_of(result_of(op)));
    if (from != to)
        return op_error(op, "cannot make %" PRId64 " elements of %" PRId64, to, from);
    return STATUS_OK;
}

Status verify_vector_shuffle(const Op *op) {
    const Type *first = operand_type(op, 0), *second = operand_type(op, 1);
    if (rank_of(first) != rank_of(second) || shuffle_type(first, 1) != shuffle_type(second, 1))
        return op_error(op,
                        "needs vectors that differ in their first dimension alone, got %s and %s",
                        type_text(first), type_text(second));
    Ints mask = op_ints(op, "mask");
    if (mask.count == 0)
        return op_error(op, "needs a mask that is not empty");
    int64_t limit = rank_of(first) ? size_of_dim(first, 0) + size_of_dim(second, 0) : 2;
    for (size_t i = 0; i < mask.count; i++)
        if (mask.items[i] < POISON_LANE || mask.items[i] >= limit)
            return op_error(op, "picks position %" PRId64 " of %" PRId64, mask.items[i], limit);
    return expect_result(op, shuffle_type(first, mask.count));
}

Status verify_vector_transpose(const Op *op) {
    const Type *source = operand_type(op, 0);
    Ints permutation = op_ints(op, "permutation");
    uint32_t seen = 0;
    for (size_t d = 0; d < permutation.count; d++)
        if ((uint64_t)permutation.items[d] < rank_of(source))
            seen |= 1U << permutation.items[d];
    if (permutation.count != rank_of(source) || seen != (1U << rank_of(source)) - 1)
        return op_error(op, "needs a permutation of %zu dimensions", rank_of(source));
    return expect_result(op, reordered_type(source, permutation));
}
