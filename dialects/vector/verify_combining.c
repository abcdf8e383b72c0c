/* Verifiers of products and reductions, and of the vector.mask that may hold them. */
#include "dialects/vector/hooks.h"

static Status verify_kind(const Op *op, const Type *element) {
    if (combining_op(combining_kind_of(op), element))
        return STATUS_OK;
    return op_error(op, "cannot combine %s with '%s'", type_text(element),
                    enum_keyword(&combining_kind_enum, combining_kind_of(op)));
}

/* What is left of `source` without the dimensions in the set `reduced`. */
static Ints kept_shape(const Type *source, uint32_t reduced) {
    IntList shape = {0};
    for (size_t d = 0; d < rank_of(source); d++)
        if (!(reduced >> d & 1))
            PUSH(source->context->scratch, &shape, size_of_dim(source, d));
    return INTS_OF(shape);
}

static Status add_reduced_dim(const Op *op, int64_t dim, uint32_t *reduced) {
    size_t rank = rank_of(type_of(operand(op, VREDUCE_SOURCE)));
    if ((uint64_t)dim >= rank)
        return op_error(op, "reduces dimension %" PRId64 " of a vector of rank %zu", dim, rank);
    *reduced |= 1U << dim;
    return STATUS_OK;
}

Status verify_vector_reduction(const Op *op) {
    const Type *source = type_of(operand(op, VREDUCE_SOURCE));
    if (rank_of(source) > 1)
        return op_error(op, "needs a vector of rank 0 or 1, got %s", type_text(source));
    TRY(expect_value_type(op, "a result", result_of(op), source->element));
    return verify_kind(op, source->element);
}

Status verify_vector_multi_reduction(const Op *op) {
    const Type *source = type_of(operand(op, VREDUCE_SOURCE));
    Ints dims = op_ints(op, "reduction_dims");
    uint32_t reduced = 0;
    for (size_t i = 0; i < dims.count; i++)
        TRY(add_reduced_dim(op, dims.items[i], &reduced));
    TRY(expect_value_type(op, "a result", result_of(op),
                          vector_or_scalar(kept_shape(source, reduced), source->element)));
    return verify_kind(op, source->element);
}

Status verify_vector_scan(const Op *op) {
    const Type *source = type_of(operand(op, VREDUCE_SOURCE));
    uint32_t reduced = 0;
    TRY(add_reduced_dim(op, op_int(op, "reduction_dim", 0), &reduced));
    TRY(expect_value_type(op, "an initial value", operand(op, VREDUCE_ACC),
                          with_shape(source, kept_shape(source, reduced))));
    return verify_kind(op, source->element);
}

Status verify_vector_outerproduct(const Op *op) {
    const Type *lhs = type_of(operand(op, VPRODUCT_LHS)), *rhs = type_of(operand(op, VPRODUCT_RHS));
    const Type *product = outerproduct_type(lhs, rhs);
    if (!product || (is_vector(rhs) ? rhs->element : rhs) != lhs->element)
        return op_error(
            op, "needs a 1-D vector, and a 1-D vector or scalar of its element type, got %s and %s",
            type_text(lhs), type_text(rhs));
    TRY(expect_value_type(op, "a result", result_of(op), product));
    return verify_kind(op, lhs->element);
}

/* Sets *dims to the set of loops that the operand's map uses. */
static Status verify_contraction_map(const Op *op, size_t group, size_t loops, uint64_t *dims) {
    AffineMap map = contraction_map(op, group);
    size_t rank = rank_of(type_of(operand(op, group)));
    if (map.symbol_count || map.dim_count != loops || map.count != rank ||
        !affine_is_projection(map))
        return op_error(op, "needs map %zu to pick %zu different dimensions out of %zu", group,
                        rank, loops);
    *dims = 0;
    for (size_t i = 0; i < map.count; i++)
        *dims |= (uint64_t)1 << map.results[i]->value;
    return STATUS_OK;
}

static Status verify_contraction_loops(const Op *op) {
    Attrs iterators = op_attr(op, "iterator_types")->items;
    if (iterators.count > MAX_LOOPS)
        return op_error(op, "has more loops than its operands have dimensions");
    uint64_t reductions = 0, dims[3];
    for (size_t i = 0; i < iterators.count; i++) {
        if (iterators.items[i]->enum_def != &vector_iterator_enum)
            return op_error(op, "needs each iterator type to be parallel or reduction");
        reductions |= (uint64_t)iterators.items[i]->bits << i;
    }
    for (size_t group = 0; group < COUNT_OF(dims); group++)
        TRY(verify_contraction_map(op, group, iterators.count, &dims[group]));
    uint64_t all = ((uint64_t)1 << iterators.count) - 1;
    uint64_t contracted = reductions & dims[VPRODUCT_LHS] & dims[VPRODUCT_RHS];
    if ((dims[VPRODUCT_LHS] | dims[VPRODUCT_RHS]) != all)
        return op_error(op, "needs each loop to index one of its factors");
    if (!contracted)
        return op_error(op, "needs a reduction loop that indexes both of its factors");
    if (dims[VPRODUCT_ACC] & contracted || (all & ~reductions & ~dims[VPRODUCT_ACC]))
        return op_error(op, "needs its accumulator to be indexed by the parallel loops");
    return STATUS_OK;
}

Status verify_vector_contract(const Op *op) {
    Attrs maps = op_attr(op, "indexing_maps")->items;
    if (maps.count != 3)
        return op_error(op, "needs 3 indexing maps, got %zu", maps.count);
    const Type *lhs = type_of(operand(op, VPRODUCT_LHS)), *acc = type_of(operand(op, VPRODUCT_ACC));
    if (type_of(operand(op, VPRODUCT_RHS))->element != lhs->element)
        return op_error(op, "needs factors of one element type");
    if (is_integer(lhs->element) && lhs->element->signedness != SIGNLESS)
        return op_error(op, "needs signless integers, got %s", type_text(lhs->element));
    TRY(verify_contraction_loops(op));
    Ints sizes = contraction_sizes(op);
    for (size_t group = 0; group < maps.count; group++) {
        AffineMap map = contraction_map(op, group);
        int64_t shape[MAX_RANK];
        for (size_t i = 0; i < map.count; i++)
            shape[i] = sizes.items[map.results[i]->value];
        const Type *element = element_of(type_of(operand(op, group)));
        TRY(expect_value_type(op, "an operand", operand(op, group),
                              vector_or_scalar((Ints){shape, map.count}, element)));
    }
    return verify_kind(op, element_of(acc));
}

/* The type of the mask for `op`, with any element; NULL if it takes none. */
static const Type *masked_space(const Op *op) {
    IndexedAccess access;
    switch (op->code) {
    case VECTOR_REDUCTION:
    case VECTOR_MULTI_REDUCTION:
        return type_of(operand(op, VREDUCE_SOURCE));
    case VECTOR_OUTERPRODUCT:
    case VECTOR_GATHER:
        return type_of(result_of(op));
    case VECTOR_CONTRACT: {
        Ints sizes = contraction_sizes(op);
        return sizes.count <= MAX_RANK ? vector_type(sizes, bool_type(context_of(op))) : NULL;
    }
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE:
        (void)vector_access_of(op, &access);
        return is_vector(type_of(access.base)->element)
                   ? NULL
                   : transfer_mask_type(access.vector, op_attr(op, "permutation_map")->map);
    default:
        return NULL;
    }
}

Status verify_vector_mask(const Op *op) {
    const Block *body = body_of(op, 0);
    if (!body || body->arguments.count || !op_is(body->last, VECTOR_YIELD))
        return op_error(op, "needs a block that has no arguments and ends in vector.yield");
    if (!types_equal(types_of(body->last->operands), types_of(op->results)))
        return op_error(op, "must yield values of its result types");
    const Op *masked = body->first;
    const Value *pass_thru = operand(op, VMASK_PASS_THRU);
    if (pass_thru && op->results.count != 1)
        return op_error(op, "needs one result to pass a value through");
    if (pass_thru)
        TRY(expect_value_type(op, "a pass-through value", pass_thru, type_of(result_of(op))));
    if (masked == body->last)
        return STATUS_OK;
    if (masked->next != body->last || !values_equal(masked->results, body->last->operands))
        return op_error(op, "must hold one op, and yield its results");
    const Type *space = masked_space(masked);
    if (!space)
        return op_error(op, "cannot mask this '%s'", op_name(masked));
    if (pass_thru && !op_is(masked, VECTOR_TRANSFER_READ) && !op_is(masked, VECTOR_GATHER))
        return op_error(op, "cannot pass a value through '%s'", op_name(masked));
    return expect_value_type(op, "a mask", operand(op, VMASK_MASK),
                             with_element(space, bool_type(context_of(op))));
}
