/* Verifies what CHLO's rows cannot say. */
#include "dialects/chlo/hooks.h"
#include "dialects/stablehlo/checks.h"

static Status verify_broadcast_elements(const Op *op) {
    size_t last = op->operands.count - 1;
    const Type *element = type_at(op, last)->element;
    TRY(verify_element(op, "an operand", type_at(op, last - 1), element));
    if (op_is(op, CHLO_BROADCAST_COMPARE))
        return verify_compare_type(op);
    return verify_element(op, "a result", result_type(op),
                          op_is(op, CHLO_BROADCAST_COMPLEX) ? complex_type(element) : element);
}

Status verify_chlo_broadcast(const Op *op) {
    size_t rank = 0, lowest = MAX_RANK;
    for (size_t i = 0; i < op->operands.count; i++) {
        rank = rank_of(type_at(op, i)) > rank ? rank_of(type_at(op, i)) : rank;
        lowest = rank_of(type_at(op, i)) < lowest ? rank_of(type_at(op, i)) : lowest;
    }
    if (rank_of(result_type(op)) != rank)
        return op_error(op, "needs a result of rank %zu, but has '%s'", rank,
                        type_text(result_type(op)));
    if (!op_is(op, CHLO_BROADCAST_SELECT) && op_attr(op, "broadcast_dimensions") && lowest < rank) {
        Ints placed = op_ints(op, "broadcast_dimensions");
        TRY(verify_length(op, "broadcast_dimensions", placed.count, lowest));
        TRY(verify_dims(op, "broadcast_dimensions", placed, rank, &(DimSet){0}));
    }
    int64_t shape[MAX_RANK];
    for (size_t dim = 0; dim < rank; dim++)
        shape[dim] = 1;
    for (size_t i = 0; i < op->operands.count; i++)
        for (size_t dim = 0; dim < rank_of(type_at(op, i)); dim++) {
            int64_t size = size_of_dim(type_at(op, i), dim);
            int64_t *whole = &shape[chlo_result_dim(op, i, dim)];
            if (size != 1 && *whole != 1 && !sizes_agree(size, *whole))
                return op_error(op,
                                "cannot broadcast the sizes %" PRId64 " and %" PRId64 " together",
                                *whole, size);
            *whole = size == 1 ? *whole : *whole == 1 ? size : known_size(size, *whole);
        }
    TRY(verify_result_shapes(op, (Ints){shape, rank}));
    return verify_broadcast_elements(op);
}

Status verify_chlo_constant_like(const Op *op) {
    TRY(verify_element(op, "a result", result_type(op), op_attr(op, "value")->type));
    return verify_hlo_same_shapes(op);
}

Status verify_chlo_top_k(const Op *op) {
    IntList shape = sizes_without(type_at(op, 0), 0);
    int64_t k = op_int(op, "k", 0);
    TRY(verify_at_least(op, "k", INTS(k), 0));
    if (!shape.count || known_size(shape.items[shape.count - 1], k) < k)
        return op_error(op, "needs a last dimension of at least %" PRId64 ", but has '%s'", k,
                        type_text(type_at(op, 0)));
    shape.items[shape.count - 1] = k;
    TRY(verify_element(op, "a result", result_type(op), type_at(op, 0)));
    TRY(verify_element(op, "indices", op->results.items[1]->type, int_type(context_of(op), 32)));
    return verify_result_shapes(op, INTS_OF(shape));
}

static bool lists(Ints dims, int64_t dim) {
    for (size_t i = 0; i < dims.count; i++)
        if (dims.items[i] == dim)
            return true;
    return false;
}

/* The groups are the same throughout, or else differ along the batching dimensions, and along those
 * of the ragged dimension's own kind, that come before it. */
static Status verify_group_sizes(const Op *op, const DotDims *dims) {
    const Type *lhs = type_at(op, CHLO_RAGGED_LHS), *sizes = type_at(op, CHLO_RAGGED_GROUP_SIZES);
    Ints batching = dims->lhs_batching_dimensions, contracting = dims->lhs_contracting_dimensions;
    Arena *scratch = context_of(op)->scratch;
    int64_t ragged = dims->lhs_ragged_dimensions.items[0];
    IntList order = {0}, shape = {0};
    for (size_t i = 0; i < batching.count; i++)
        PUSH(scratch, &order, batching.items[i]);
    for (size_t i = 0; lists(contracting, ragged) && i < contracting.count; i++)
        PUSH(scratch, &order, contracting.items[i]);
    for (int64_t dim = 0; dim <= ragged; dim++)
        if (!lists(batching, dim) && !lists(contracting, dim))
            PUSH(scratch, &order, dim);
    for (size_t i = 0; rank_of(sizes) != 1 && i < order.count && order.items[i] != ragged; i++)
        PUSH(scratch, &shape, size_of_dim(lhs, (size_t)order.items[i]));
    Ints grouped = dims->rhs_group_dimensions;
    PUSH(scratch, &shape,
         grouped.count ? size_of_dim(type_at(op, CHLO_RAGGED_RHS), (size_t)grouped.items[0])
                       : DYNAMIC);
    return verify_shape(op, "group sizes", sizes, INTS_OF(shape));
}

Status verify_chlo_ragged_dot(const Op *op) {
    DotDims dims = hlo_dot_dims(op);
    Ints ragged = dims.lhs_ragged_dimensions;
    TRY(verify_length(op, "lhs_ragged_dimensions", ragged.count, 1));
    TRY(verify_dims(op, "lhs_ragged_dimensions", ragged, rank_of(type_at(op, 0)), &(DimSet){0}));
    bool is_contracted = lists(dims.lhs_contracting_dimensions, ragged.items[0]);
    TRY(verify_length(op, "rhs_group_dimensions", dims.rhs_group_dimensions.count,
                      !is_contracted && !lists(dims.lhs_batching_dimensions, ragged.items[0])));
    IntList shape = {0};
    if (is_contracted)
        PUSH(context_of(op)->scratch, &shape, DYNAMIC);
    TRY(verify_dot_dims(op, dims, &shape));
    TRY(verify_group_sizes(op, &dims));
    const Type *sizes = type_at(op, CHLO_RAGGED_GROUP_SIZES);
    if (is_contracted)
        shape.items[0] = size_of_dim(sizes, rank_of(sizes) - 1);
    return verify_result_shapes(op, INTS_OF(shape));
}

/* What the body sees of `values`: slices of the first `scanned`, and the rest whole. `*length` is
 * the number of slices. */
static Status slice_types(const Op *op, Values values, size_t scanned, int64_t *length,
                          TypeList *out) {
    for (size_t i = 0; i < values.count; i++) {
        const Type *type = values.items[i]->type;
        size_t dim;
        if (i < scanned) {
            TRY(verify_dim_attr(op, "dimension", rank_of(type), &dim));
            if (!sizes_agree(*length, size_of_dim(type, dim)))
                return op_error(op, "scans %" PRId64 " slices, but has '%s'", *length,
                                type_text(type));
            *length = known_size(*length, size_of_dim(type, dim));
            IntList shape = sizes_without(type, 1u << dim);
            type = tensor_type(INTS_OF(shape), type->element);
        }
        PUSH(context_of(op)->scratch, out, type);
    }
    return STATUS_OK;
}

Status verify_chlo_scan(const Op *op) {
    Values inputs = operands(op, CHLO_SCAN_INPUTS), inits = operands(op, CHLO_SCAN_INITS);
    int64_t outputs = (int64_t)op->results.count - (int64_t)inits.count;
    if (outputs < 0 ||
        !ints_equal(op_ints(op, "resultSegmentSizes"), INTS(outputs, (int64_t)inits.count)))
        return op_error(op, "needs a result for each init, after its outputs");
    if (!inputs.count && !outputs)
        return op_error(op, "needs an input or an output");
    TRY(verify_at_least(op, "scan_dim_size", INTS(op_int(op, "scan_dim_size", 0)), 0));
    TRY(verify_all_agree(op, "carried result", types_of(values_from(op->results, (size_t)outputs)),
                         types_of(inits)));
    int64_t length = op_int(op, "scan_dim_size", DYNAMIC);
    TypeList arguments = {0}, returned = {0};
    TRY(slice_types(op, op->operands, inputs.count, &length, &arguments));
    TRY(slice_types(op, op->results, (size_t)outputs, &length, &returned));
    if (!inputs.count && length == DYNAMIC)
        return op_error(op, "needs an input or a 'scan_dim_size' to give the number of slices");
    return verify_region(op, 0, TYPES_OF(arguments), TYPES_OF(returned));
}
