/* What scf's rows cannot say: how operands, regions and results fit together. */
#include "dialects/scf/hooks.h"
#include "dialects/scf/regions.h"
#include "dialects/tensor/tensor.h"

Status scf_verify_execute_region(const Op *op) {
    if (!body_of(op, 0))
        return op_error(op, "needs a block in its region");
    TRY(expect_types(op, "region arguments", arguments_of(body_of(op, 0)), NO_TYPES));
    FOR_EACH_BLOCK (block, &op->regions[0]) {
        const Op *last = block->last;
        if (op_is(last, SCF_YIELD))
            TRY(expect_types(last, "operands", last->operands, types_of(op->results)));
    }
    return STATUS_OK;
}

Status scf_verify_for(const Op *op) {
    TRY(expect_types(op, "results", op->results, types_of(operands(op, FOR_INITS))));
    return expect_yielding_body(op, 0, types_of(values_from(op->operands, FOR_STEP)), SCF_YIELD);
}

Status scf_verify_forall(const Op *op) {
    size_t rank = op_ints(op, forall_static_names[FORALL_LOWER]).count;
    TRY(expect_few_indices(op, rank));
    for (size_t group = FORALL_LOWER; group <= FORALL_STEP; group++) {
        const char *name = forall_static_names[group];
        Ints fixed = op_ints(op, name);
        if (fixed.count != rank)
            return op_error(op, "needs %zu entries in '%s', got %zu", rank, name, fixed.count);
        if (count_dynamic(fixed) != operands(op, group).count)
            return op_error(op, "needs an operand for each dynamic entry of '%s'", name);
    }
    const Attr *mapping = op_attr(op, "mapping");
    if (mapping && mapping->items.count && mapping->items.count < rank)
        return op_error(op, "needs a mapping for each of its %zu indices", rank);
    Values outputs = operands(op, FORALL_OUTPUTS);
    TRY(expect_types(op, "results", op->results, types_of(outputs)));
    TRY(expect_body(op, 0, indices_then(context_of(op), rank, outputs), SCF_FORALL_IN_PARALLEL));
    FOR_EACH_OP (insert, forall_inserts(op)) {
        const Value *target = insert->operands.items[1];
        if (target->op || target->block != body_of(op, 0))
            return op_error(insert, "may only insert into a shared output of its 'scf.forall'");
    }
    return STATUS_OK;
}

Status scf_verify_in_parallel(const Op *op) {
    if (!body_of(op, 0))
        return op_error(op, "needs a block in its region");
    TRY(expect_types(op, "region arguments", arguments_of(body_of(op, 0)), NO_TYPES));
    FOR_EACH_OP (inner, body_of(op, 0))
        if (!op_is(inner, TENSOR_PARALLEL_INSERT_SLICE))
            return op_error(op, "may hold only 'tensor.parallel_insert_slice', not '%s'",
                            op_name(inner));
    return STATUS_OK;
}

Status scf_verify_if(const Op *op) { return expect_branches(op, SCF_YIELD); }

Status scf_verify_index_switch(const Op *op) {
    Context *context = context_of(op);
    Ints cases = op_ints(op, "cases");
    if (cases.count + 1 != op->region_count)
        return op_error(op, "has %zu case values but %u case regions", cases.count,
                        op->region_count - 1);
    Map seen = {.arena = context->scratch};
    for (size_t i = 0; i < cases.count; i++) {
        const Attr *key = i64_attr(context, cases.items[i]);
        if (map_get(&seen, key))
            return op_error(op, "has the case %" PRId64 " twice", cases.items[i]);
        map_put(&seen, key, key);
    }
    for (size_t region = 0; region < op->region_count; region++)
        TRY(expect_yielding_body(op, region, NO_TYPES, SCF_YIELD));
    return STATUS_OK;
}

Status scf_verify_parallel(const Op *op) {
    size_t rank = operands(op, PARALLEL_STEP).count;
    if (rank == 0)
        return op_error(op, "needs at least one index");
    TRY(expect_few_indices(op, rank));
    if (operands(op, PARALLEL_LOWER).count != rank || operands(op, PARALLEL_UPPER).count != rank)
        return op_error(op, "needs as many lower bounds, upper bounds and steps");
    TRY(expect_types(op, "results", op->results, types_of(operands(op, PARALLEL_INITS))));
    return expect_yielding_body(op, 0, indices_then(context_of(op), rank, NO_VALUES), SCF_REDUCE);
}

Status scf_verify_reduce(const Op *op) {
    if (op->region_count != op->operands.count)
        return op_error(op, "needs a region for each of its %zu operands, got %u",
                        op->operands.count, op->region_count);
    for (size_t i = 0; i < op->region_count; i++) {
        const Type *type = type_of(op->operands.items[i]);
        TRY(expect_body(op, i, TYPES(type, type), SCF_REDUCE_RETURN));
        TRY(expect_types(body_of(op, i)->last, "operands", yielded_by(op, i), TYPES(type)));
    }
    return STATUS_OK;
}

Status scf_verify_while(const Op *op) {
    Types carried = types_of(op->operands), forwarded = types_of(op->results);
    TRY(expect_body(op, WHILE_BEFORE, carried, SCF_CONDITION));
    TRY(expect_body(op, WHILE_AFTER, forwarded, SCF_YIELD));
    const Op *condition = body_of(op, WHILE_BEFORE)->last, *yield = body_of(op, WHILE_AFTER)->last;
    TRY(expect_types(condition, "forwarded values", operands(condition, CONDITION_FORWARDED),
                     forwarded));
    return expect_types(yield, "operands", yield->operands, carried);
}
