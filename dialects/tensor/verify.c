/* What the rows of the tensor dialect cannot say. */
#include "dialects/core/text/printer.h"
#include "dialects/tensor/hooks.h"

Status verify_tensor_cast(const Op *op) {
    TRY(verify_same_element(op, source_type(op), result_type(op)));
    return verify_same_shape(op, source_type(op), result_type(op));
}

Status verify_tensor_bitcast(const Op *op) {
    const Type *from = source_type(op)->element, *to = result_type(op)->element;
    if (!(is_integer(from) || is_float(from)) || !(is_integer(to) || is_float(to)) ||
        from->width != to->width)
        return op_error(op, "needs integers or floats of one width, got %s and %s", type_text(from),
                        type_text(to));
    return verify_same_shape(op, source_type(op), result_type(op));
}

Status verify_concat(const Op *op) {
    const Type *type = result_type(op);
    int64_t along = op_int(op, "dim", 0), shape[MAX_RANK];
    if (!op->operands.count)
        return op_error(op, "needs at least one input");
    if ((uint64_t)along >= rank_of(type))
        return op_error(op, "needs a dimension below %zu, got %" PRId64, rank_of(type), along);
    memcpy(shape, type->shape.items, rank_of(type) * sizeof *shape);
    int64_t total = 0;
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *input = type_of(op->operands.items[i]);
        TRY(verify_same_element(op, input, type));
        shape[along] = DYNAMIC;
        TRY(verify_same_shape(op, input, with_shape(type, (Ints){shape, rank_of(type)})));
        for (size_t d = 0; d < rank_of(type); d++)
            shape[d] = max_i64(shape[d], size_of_dim(input, d));
        total = static_add(total, shape[along]);
    }
    shape[along] = total;
    return verify_same_shape(op, with_shape(type, (Ints){shape, rank_of(type)}), type);
}

Status verify_empty(const Op *op) {
    return verify_dynamic_sizes(op, result_type(op), op->operands);
}

Status verify_tensor_splat(const Op *op) {
    return verify_dynamic_sizes(op, result_type(op), operands(op, SPLAT_SIZES));
}

Status verify_tensor_extract(const Op *op) {
    return verify_index_count(op, source_type(op), operands(op, EXTRACT_INDICES));
}

Status verify_tensor_insert(const Op *op) {
    return verify_index_count(op, result_type(op), operands(op, INSERT_INDICES));
}

Status verify_extract_slice(const Op *op) {
    return verify_slice(op, source_type(op), result_type(op));
}

Status verify_insert_slice(const Op *op) {
    return verify_slice(op, type_of(operand(op, INSERT_SLICE_DEST)), source_type(op));
}

Status verify_from_items(const Op *op) {
    int64_t wanted = element_count(result_type(op));
    if (wanted != (int64_t)op->operands.count)
        return op_error(op, "needs an element for each place in %s, got %zu",
                        type_text(result_type(op)), op->operands.count);
    return STATUS_OK;
}

static Status verify_element_body(const Op *op) {
    const Type *type = result_type(op);
    const Block *body = body_of(op, 0);
    if (!body || !op_is(body->last, TENSOR_YIELD))
        return op_error(op, "needs a body that ends in 'tensor.yield'");
    bool takes_indices = body->arguments.count == rank_of(type);
    for (size_t i = 0; i < body->arguments.count; i++)
        takes_indices &= is_index(type_of(argument(body, i)));
    if (!takes_indices)
        return op_error(op, "needs a body that takes %zu indices", rank_of(type));
    if (source_type(body->last) != type->element)
        return op_error(body->last, "must give %s, got %s", type_text(type->element),
                        type_text(source_type(body->last)));
    return STATUS_OK;
}

Status verify_generate(const Op *op) {
    TRY(verify_empty(op));
    return verify_element_body(op);
}

Status verify_pad(const Op *op) {
    const Type *source = source_type(op), *type = result_type(op);
    TRY(verify_mixed(op, "static_low", PAD_LOW, rank_of(source)));
    TRY(verify_mixed(op, "static_high", PAD_HIGH, rank_of(source)));
    TRY(verify_same_element(op, source, type));
    if (rank_of(type) != rank_of(source))
        return op_error(op, "must keep the rank of %s, got %s", type_text(source), type_text(type));
    Ints low = op_ints(op, "static_low"), high = op_ints(op, "static_high");
    for (size_t d = 0; d < rank_of(type); d++) {
        int64_t size = static_add(size_of_dim(source, d), static_add(low.items[d], high.items[d]));
        if (size != DYNAMIC && size != size_of_dim(type, d))
            return op_error(op, "needs a result of size %" PRId64 " in dimension %zu, got %s", size,
                            d, type_text(type));
    }
    return verify_element_body(op);
}

/* `pieces` holds a piece of `whole` for each coordinate, with or without its dimensions of 1. */
static Status verify_pieces(const Op *op, const char *attribute, const Type *whole,
                            const Type *indices, const Type *pieces) {
    Context *context = context_of(op);
    Ints dims = op_ints(op, attribute);
    DimSet picked = 0;
    for (size_t i = 0; i < dims.count; i++) {
        if ((uint64_t)dims.items[i] >= rank_of(whole) || (i && dims.items[i] <= dims.items[i - 1]))
            return op_error(op, "needs %s that rise and are below %zu", attribute, rank_of(whole));
        picked |= 1U << dims.items[i];
    }
    if (!dims.count || !rank_of(indices) || !is_int_or_index(indices->element) ||
        indices->element->signedness != SIGNLESS ||
        size_of_dim(indices, rank_of(indices) - 1) != (int64_t)dims.count)
        return op_error(op,
                        "needs one or more %s, and as many integers along the last "
                        "dimension of its indices, got %s",
                        attribute, type_text(indices));
    TRY(verify_same_element(op, whole, pieces));
    bool keeps_units = rank_of(pieces) == rank_of(indices) - 1 + rank_of(whole);
    IntList wanted = {0};
    for (size_t d = 0; d + 1 < rank_of(indices); d++)
        PUSH(context->scratch, &wanted, size_of_dim(indices, d));
    for (size_t d = 0; d < rank_of(whole); d++)
        if (keeps_units || !has_dim(picked, d))
            PUSH(context->scratch, &wanted, has_dim(picked, d) ? 1 : size_of_dim(whole, d));
    if (!ints_equal(INTS_OF(wanted), pieces->shape))
        return op_error(op, "needs a piece of %s for each coordinate in %s, got %s",
                        type_text(whole), type_text(indices), type_text(pieces));
    return STATUS_OK;
}

Status verify_tensor_gather(const Op *op) {
    return verify_pieces(op, "gather_dims", source_type(op),
                         type_of(operand(op, TENSOR_GATHER_INDICES)), result_type(op));
}

Status verify_tensor_scatter(const Op *op) {
    if (!op_attr(op, "unique"))
        return op_error(op, "must promise that its coordinates are 'unique'");
    return verify_pieces(op, "scatter_dims", result_type(op),
                         type_of(operand(op, TENSOR_SCATTER_INDICES)), source_type(op));
}
