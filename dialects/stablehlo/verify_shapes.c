/* Verifies the ops that make a tensor, or arrange the elements of one. */
#include "dialects/stablehlo/checks.h"

/* For an op that has nothing to take a dynamic size from. A bound in the encoding stands for it. */
static Status verify_sized_result(const Op *op) {
    const Type *type = result_type(op);
    if (has_static_shape(type) || (type->encoding && op->operands.count))
        return STATUS_OK;
    return op_error(op, "needs a result of static shape, but has '%s'", type_text(type));
}

Status verify_hlo_constant(const Op *op) {
    if (!is_hlo_tensor(result_type(op)))
        return op_error(op, "needs a tensor of booleans or numbers, but has '%s'",
                        type_text(result_type(op)));
    return verify_sized_result(op);
}

Status verify_hlo_iota(const Op *op) {
    size_t rank = rank_of(result_type(op)), dim;
    TRY(verify_dim_attr(op, "iota_dimension", rank, &dim));
    return op->operands.count ? verify_output_shape(op, 0) : verify_sized_result(op);
}

Status verify_hlo_broadcast(const Op *op) {
    Ints sizes = op_ints(op, "broadcast_sizes"), own = type_at(op, 0)->shape;
    TRY(verify_at_least(op, "broadcast_sizes", sizes, 0));
    IntList shape = {0};
    for (size_t i = 0; i < sizes.count + own.count; i++)
        PUSH(context_of(op)->scratch, &shape,
             i < sizes.count ? sizes.items[i] : own.items[i - sizes.count]);
    return verify_result(op, INTS_OF(shape));
}

static Status verify_dynamic_broadcast(const Op *op) {
    static const char *const hints[] = {"known_expanding_dimensions",
                                        "known_nonexpanding_dimensions"};
    DimSet seen = 0;
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        TRY(verify_dims(op, hints[i], op_ints(op, hints[i]), rank_of(type_at(op, 0)), &seen));
    return verify_output_shape(op, HLO_RESIZE_SHAPE);
}

Status verify_hlo_broadcast_in_dim(const Op *op) {
    const Type *from = type_at(op, 0), *to = result_type(op);
    Ints dims = op_ints(op, "broadcast_dimensions");
    TRY(verify_element(op, "a result", to, from));
    TRY(verify_length(op, "broadcast_dimensions", dims.count, rank_of(from)));
    TRY(verify_dims(op, "broadcast_dimensions", dims, rank_of(to), &(DimSet){0}));
    for (size_t i = 0; i < dims.count; i++) {
        int64_t size = size_of_dim(from, i), wanted = size_of_dim(to, (size_t)dims.items[i]);
        if (size != 1 && !sizes_agree(size, wanted))
            return op_error(op, "cannot broadcast dimension %zu from size %" PRId64 " to %" PRId64,
                            i, size, wanted);
    }
    return op->operands.count > 1 ? verify_dynamic_broadcast(op) : verify_sized_result(op);
}

Status verify_hlo_reshape(const Op *op) {
    const Type *from = type_at(op, 0), *to = result_type(op);
    TRY(verify_element(op, "a result", to, from));
    if (!sizes_agree(element_count(from), element_count(to)))
        return op_error(op, "has an operand of %" PRId64 " elements, but a result of %" PRId64,
                        element_count(from), element_count(to));
    return op->operands.count > 1 ? verify_output_shape(op, HLO_RESIZE_SHAPE)
                                  : verify_sized_result(op);
}

Status verify_hlo_transpose(const Op *op) {
    const Type *from = type_at(op, 0);
    Ints permutation = op_ints(op, "permutation");
    TRY(verify_length(op, "permutation", permutation.count, rank_of(from)));
    TRY(verify_dims(op, "permutation", permutation, rank_of(from), &(DimSet){0}));
    int64_t sizes[MAX_RANK];
    for (size_t i = 0; i < permutation.count; i++)
        sizes[i] = size_of_dim(from, (size_t)permutation.items[i]);
    return verify_result(op, (Ints){sizes, permutation.count});
}

Status verify_hlo_reverse(const Op *op) {
    const Type *from = type_at(op, 0);
    TRY(verify_dims(op, "dimensions", op_ints(op, "dimensions"), rank_of(from), &(DimSet){0}));
    return verify_result(op, from->shape);
}

Status verify_hlo_concatenate(const Op *op) {
    if (!op->operands.count)
        return op_error(op, "needs an operand");
    IntList shape = sizes_without(type_at(op, 0), 0);
    size_t dim;
    TRY(verify_dim_attr(op, "dimension", shape.count, &dim));
    Int128 total = 0;
    bool is_static = true;
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *type = op->operands.items[i]->type;
        shape.items[dim] = DYNAMIC;
        TRY(verify_element(op, "an operand", type, type_at(op, 0)));
        TRY(verify_shape(op, "an operand", type, INTS_OF(shape)));
        for (size_t d = 0; d < shape.count; d++)
            shape.items[d] = known_size(shape.items[d], size_of_dim(type, d));
        is_static &= size_of_dim(type, dim) != DYNAMIC;
        total += max_i64(size_of_dim(type, dim), 0);
    }
    TRY(verify_size(op, dim, total));
    shape.items[dim] = is_static ? (int64_t)total : DYNAMIC;
    return verify_result(op, INTS_OF(shape));
}

static const char *const pad_names[] = {"edge_padding_low", "edge_padding_high",
                                        "interior_padding"};

/* `amounts` are those of `pad_names`. */
static Status verify_padding(const Op *op, const Ints amounts[3]) {
    IntList shape = sizes_without(type_at(op, HLO_PAD_OPERAND), 0);
    for (size_t i = 0; i < COUNT_OF(pad_names); i++) {
        TRY(verify_length(op, pad_names[i], amounts[i].count, shape.count));
        TRY(verify_at_least(op, pad_names[i], amounts[i], i < 2 ? -INT64_MAX : 0));
    }
    Ints low = amounts[0], high = amounts[1], between = amounts[2];
    for (size_t dim = 0; dim < shape.count; dim++) {
        if (shape.items[dim] == DYNAMIC)
            continue;
        Int128 size =
            shape.items[dim] + (Int128)max_i64(shape.items[dim] - 1, 0) * between.items[dim];
        TRY(verify_size(op, dim, size));
        size += (Int128)low.items[dim] + high.items[dim];
        TRY(verify_size(op, dim, size));
        shape.items[dim] = (int64_t)size;
    }
    TRY(verify_element(op, "a padding value", type_at(op, HLO_PAD_VALUE), type_at(op, 0)));
    return verify_result(op, INTS_OF(shape));
}

Status verify_hlo_pad(const Op *op) {
    const Ints amounts[] = {op_ints(op, pad_names[0]), op_ints(op, pad_names[1]),
                            op_ints(op, pad_names[2])};
    return verify_padding(op, amounts);
}

Status verify_run_time_sizes(const Op *op, size_t first_group) {
    IntList shape = sizes_without(type_at(op, 0), 0);
    for (size_t group = first_group; group < op->operands.count; group++)
        TRY(verify_shape_operand(op, group, shape.count));
    for (size_t dim = 0; dim < shape.count; dim++)
        shape.items[dim] = DYNAMIC;
    return verify_result(op, INTS_OF(shape));
}

Status verify_hlo_dynamic_pad(const Op *op) {
    TRY(verify_element(op, "a padding value", type_at(op, HLO_PAD_VALUE), type_at(op, 0)));
    TRY(verify_run_time_sizes(op, HLO_PAD_LOW));
    const Ints amounts[] = {constant_sizes(op, HLO_PAD_LOW), constant_sizes(op, HLO_PAD_HIGH),
                            constant_sizes(op, HLO_PAD_INTERIOR)};
    return amounts[0].count && amounts[1].count && amounts[2].count ? verify_padding(op, amounts)
                                                                    : STATUS_OK;
}

Status verify_hlo_get_size(const Op *op) {
    size_t dim;
    return verify_dim_attr(op, "dimension", rank_of(type_at(op, 0)), &dim);
}

Status verify_hlo_set_size(const Op *op) {
    IntList shape = sizes_without(type_at(op, 0), 0);
    size_t dim;
    TRY(verify_dim_attr(op, "dimension", shape.count, &dim));
    shape.items[dim] = DYNAMIC;
    return verify_result(op, INTS_OF(shape));
}
