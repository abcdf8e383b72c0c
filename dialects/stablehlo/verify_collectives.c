/* Verifies the ops that exchange tensors between replicas. */
#include "dialects/stablehlo/checks.h"

/* No replica is at two of the positions `first`, `first + step` and so on. -1 is a gap. */
static Status verify_replicas(const Op *op, const char *name, size_t first, size_t step) {
    const Attr *attr = op_attr(op, name);
    size_t count = attr->kind == ATTR_DENSE ? (size_t)element_count(attr->type) : 0;
    if (is_splat(attr) && count > 2 * step)
        count = 2 * step;
    Map seen = {.arena = context_of(op)->scratch};
    for (size_t i = first; i < count; i += step) {
        const Attr *replica = dense_element(attr, i);
        int64_t number = (int64_t)attr_int(replica);
        TRY(verify_at_least(op, name, INTS(number), step == 1 ? -1 : 0));
        if (number >= 0 && map_get(&seen, replica))
            return op_error(op, "names replica %" PRId64 " a second time in '%s'", number, name);
        map_put(&seen, replica, replica);
    }
    return STATUS_OK;
}

/* The op has a result for each operand, and sound groups. */
static Status verify_collective(const Op *op) {
    if (!op->operands.count || op->results.count != op->operands.count)
        return op_error(op, "needs an operand, and a result for each operand");
    return verify_replicas(op, "replica_groups", 0, 1);
}

/* Result `index` has its operand's shape, but in the dimension that the attribute names. That may
 * differ only if a group may have several replicas. */
static Status verify_resized(const Op *op, size_t index, const char *name) {
    const Attr *groups = op_attr(op, "replica_groups");
    IntList shape = sizes_without(op->operands.items[index]->type, 0);
    size_t dim;
    TRY(verify_dim_attr(op, name, shape.count, &dim));
    if (groups->kind != ATTR_DENSE || size_of_dim(groups->type, 1) != 1)
        shape.items[dim] = DYNAMIC;
    return verify_shape(op, "a result", op->results.items[index]->type, INTS_OF(shape));
}

Status verify_hlo_all_gather(const Op *op) {
    TRY(verify_collective(op));
    for (size_t i = 0; i < op->operands.count; i++) {
        TRY(verify_element(op, "a result", op->results.items[i]->type,
                           op->operands.items[i]->type));
        TRY(verify_resized(op, i, "all_gather_dim"));
    }
    return STATUS_OK;
}

/* One region serves every operand. */
Status verify_hlo_all_reduce(const Op *op) {
    TRY(verify_collective(op));
    const Type *scalar = scalar_tensor(result_type(op));
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *from = op->operands.items[i]->type, *to = op->results.items[i]->type;
        TRY(verify_promotion(op, from->element, to->element));
        TRY(verify_shape(op, "a result", to, from->shape));
    }
    return verify_region(op, 0, TYPES(scalar, scalar), TYPES(scalar));
}

Status verify_hlo_reduce_scatter(const Op *op) {
    TRY(verify_collective(op));
    TRY(verify_resized(op, 0, "scatter_dimension"));
    return verify_reducer(op, 0, op->operands, NO_VALUES);
}

Status verify_hlo_all_to_all(const Op *op) {
    int64_t count = op_int(op, "split_count", 1);
    TRY(verify_collective(op));
    TRY(verify_at_least(op, "split_count", INTS(count), 1));
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *from = op->operands.items[i]->type, *to = op->results.items[i]->type;
        IntList shape = sizes_without(from, 0);
        size_t split, joined;
        TRY(verify_dim_attr(op, "split_dimension", shape.count, &split));
        TRY(verify_dim_attr(op, "concat_dimension", shape.count, &joined));
        TRY(divide_into_groups(op, "elements", &shape.items[split], count));
        shape.items[joined] = static_mul(shape.items[joined], count);
        TRY(verify_element(op, "a result", to, from));
        TRY(verify_shape(op, "a result", to, INTS_OF(shape)));
    }
    return STATUS_OK;
}

Status verify_hlo_exchange(const Op *op) {
    if (op_is(op, STABLEHLO_COLLECTIVE_PERMUTE))
        for (size_t column = 0; column < 2; column++)
            TRY(verify_replicas(op, "source_target_pairs", column, 2));
    else
        TRY(verify_collective(op));
    return verify_hlo_same_types(op);
}
