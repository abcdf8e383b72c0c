/* Verifies reduce, map, sort and control flow. */
#include "dialects/stablehlo/checks.h"

static Types one_boolean(const Op *op) {
    const Type *type = scalar_tensor(bool_type(context_of(op)));
    return (Types){COPY_ARRAY(context_of(op)->scratch, const Type *, &type, 1), 1};
}

/* A rank-0 tensor for each operand's element, `times` in a row. */
static Types scalar_arguments(const Op *op, size_t times) {
    TypeList types = {0};
    for (size_t i = 0; i < times * op->operands.count; i++)
        PUSH(context_of(op)->scratch, &types, scalar_tensor(op->operands.items[i / times]->type));
    return TYPES_OF(types);
}

Status verify_hlo_reduce(const Op *op) {
    Values inputs = operands(op, HLO_REDUCE_INPUTS);
    IntList shape;
    DimSet reduced = 0;
    TRY(verify_one_shape(op, "an input", inputs, &shape));
    TRY(verify_dims(op, "dimensions", op_ints(op, "dimensions"), shape.count, &reduced));
    TRY(verify_reducer(op, 0, inputs, operands(op, HLO_REDUCE_INITS)));
    shape = sizes_without(with_shape(inputs.items[0]->type, INTS_OF(shape)), reduced);
    return verify_result_shapes(op, INTS_OF(shape));
}

Status verify_hlo_map(const Op *op) {
    Ints dims = op_ints(op, "dimensions");
    IntList shape;
    TRY(verify_one_shape(op, "an input", op->operands, &shape));
    TRY(verify_length(op, "dimensions", dims.count, shape.count));
    for (size_t i = 0; i < dims.count; i++)
        if (dims.items[i] != (int64_t)i)
            return op_error(op, "needs 'dimensions' to count up from 0");
    TRY(verify_region(op, 0, scalar_arguments(op, 1), TYPES(scalar_tensor(result_type(op)))));
    return verify_result_shapes(op, INTS_OF(shape));
}

Status verify_hlo_sort(const Op *op) {
    IntList shape;
    TRY(verify_one_shape(op, "an input", op->operands, &shape));
    int64_t dim = op_int(op, "dimension", -1), rank = (int64_t)shape.count;
    if (dim < -rank || dim >= rank)
        return op_error(op, "sorts along dimension %" PRId64 ", but the rank is %" PRId64, dim,
                        rank);
    TRY(verify_region(op, 0, scalar_arguments(op, 2), one_boolean(op)));
    TRY(verify_all_agree(op, "result", types_of(op->results), types_of(op->operands)));
    return verify_result_shapes(op, INTS_OF(shape));
}

Status verify_hlo_branches(const Op *op) {
    if (!op->region_count)
        return op_error(op, "needs a branch");
    for (size_t i = 0; i < op->region_count; i++)
        TRY(verify_region(op, i, NO_TYPES, types_of(op->results)));
    return STATUS_OK;
}

Status verify_hlo_while(const Op *op) {
    Types carried = types_of(op->results);
    TRY(verify_all_agree(op, "result", carried, types_of(op->operands)));
    TRY(verify_region(op, HLO_WHILE_COND, carried, one_boolean(op)));
    return verify_region(op, HLO_WHILE_BODY, carried, carried);
}
