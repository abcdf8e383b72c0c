/* Verifies the ops that pass values on: tuples, barriers and calls. */
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/stablehlo/checks.h"

Status verify_hlo_tuple(const Op *op) {
    return verify_all_agree(op, "operand", types_of(op->operands), result_type(op)->inputs);
}

Status verify_hlo_tuple_element(const Op *op) {
    Types members = type_at(op, 0)->inputs;
    int64_t index = op_int(op, "index", 0);
    if (index < 0 || index >= (int64_t)members.count)
        return op_error(op, "takes member %" PRId64 " of a tuple of %zu", index, members.count);
    return verify_agree(op, "a result", result_type(op), members.items[index]);
}

Status verify_hlo_barrier(const Op *op) {
    return verify_types_match(op, "result", types_of(op->results), "its operand",
                              types_of(op->operands));
}

Status verify_hlo_decomposition(const Op *op, const Op *definition) {
    if (!has_trait(definition, OP_FUNCTION))
        return op_error(op, "needs a function as its decomposition");
    const Type *signature = signature_of(definition);
    TRY(verify_types_match(op, "operand", types_of(op->operands), "its decomposition",
                           signature->inputs));
    return verify_types_match(op, "result", types_of(op->results), "its decomposition",
                              signature->results);
}

/* A layout lists a tensor's dimensions, from the one whose elements are adjacent. */
static Status verify_layouts(const Op *op, const char *name, Types types) {
    const Attr *layouts = op_attr(op, name);
    if (!layouts)
        return STATUS_OK;
    TRY(verify_length(op, name, layouts->items.count, types.count));
    for (size_t i = 0; i < types.count; i++) {
        Ints dims = attr_ints(layouts->items.items[i]);
        if (types.items[i]->kind == TYPE_TUPLE)
            return op_error(op, "cannot give a tuple a layout");
        if (dims.count != rank_of(types.items[i]))
            return op_error(op, "has a layout of rank %zu for '%s'", dims.count,
                            type_text(types.items[i]));
        TRY(verify_dims(op, name, dims, dims.count, &(DimSet){0}));
    }
    return STATUS_OK;
}

/* What `path` leads to within nested tuples; NULL if it leads nowhere. */
static const Type *member_at(const Type *type, Ints path) {
    for (size_t i = 0; type && i < path.count; i++)
        type =
            (uint64_t)path.items[i] < type->inputs.count ? type->inputs.items[path.items[i]] : NULL;
    return type;
}

static const Type *tuple_of(const Op *op, Values values) {
    return type_get(
        &(Type){.context = context_of(op), .kind = TYPE_TUPLE, .inputs = types_of(values)});
}

Status verify_hlo_custom_call(const Op *op) {
    const Type *output = op->results.count == 1 ? result_type(op) : tuple_of(op, op->results);
    TRY(verify_layouts(op, "operand_layouts", types_of(op->operands)));
    TRY(verify_layouts(op, "result_layouts",
                       output->kind == TYPE_TUPLE ? output->inputs : TYPES(output)));
    const Attr *aliases = op_attr(op, "output_operand_aliases");
    for (size_t i = 0; aliases && i < aliases->items.count; i++) {
        OperandAlias alias = hlo_operand_alias(aliases->items.items[i]);
        const Type *from =
            member_at(member_at(tuple_of(op, op->operands), INTS(alias.operand_index)),
                      alias.operand_tuple_indices);
        const Type *to = member_at(output, alias.output_tuple_indices);
        if (!from || !to)
            return op_error(op, "has an alias for %s that it lacks",
                            from ? "a result" : "an operand");
        TRY(verify_agree(op, "an aliased result", to, from));
    }
    return STATUS_OK;
}
