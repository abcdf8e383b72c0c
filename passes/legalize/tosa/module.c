/* What concerns a TOSA module as a whole: the shapes that its text leaves open, and its variables,
 * which become globals of ml_program. */
#include "dialects/core/text/printer.h"
#include "dialects/ml_program/ml_program.h"
#include "passes/legalize/tosa/lowering.h"

/* Other dialects' ops go on seeing the type as it was written. */
static void refine(Value *value, const Type *type) {
    const Type *written = type_of(value);
    Op *copy = NULL;
    set_type(value, type);
    FOR_EACH_USE (use, value) {
        if (DIALECT_OF(use->user->code) == DIALECT_TOSA && !op_is(use->user, TOSA_APPLY_SCALE))
            continue;
        Builder b = builder_after(value->op);
        copy = copy ? copy
                    : BUILD(&b, TOSA_IDENTITY, .operands = VALUES(value),
                            .result_types = TYPES(written));
        set_operand(use->user, use_index(use), result_of(copy));
    }
}

static Status infer_results(Op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        const Type *type;
        TRY(infer_tosa_type(op, i, &type));
        if (type && type != type_of(op->results.items[i]))
            refine(op->results.items[i], type);
    }
    Values all = values_join(context_of(op), op->operands, op->results);
    for (size_t i = 0; i < op->region_count; i++)
        all = values_join(context_of(op), all, arguments_of(body_of(op, i)));
    for (size_t i = 0; i < all.count; i++)
        if (type_of(all.items[i])->is_unranked)
            return op_unsupported(op, "has the type '%s', whose rank nothing implies; state it",
                                  type_text(type_of(all.items[i])));
    return STATUS_OK;
}

static const Type *global_type(const Op *variable) {
    const Attr *value = op_attr(variable, "initial_value");
    return signless(held_type(value ? value->type : tosa_variable_type(variable)));
}

/* The variable stays until the functions that name it are lowered. */
Status prepare_tosa(Op *module, OpList *variables) {
    OpList ops = collect_ops(module, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        if (op_is(op, TOSA_VARIABLE) && !has_static_shape(global_type(op)))
            return op_unsupported(op, "needs static sizes");
        if (op_is(op, TOSA_VARIABLE))
            PUSH(context_of(op)->scratch, variables, op);
        else if (DIALECT_OF(op->code) == DIALECT_TOSA)
            TRY(infer_results(op));
    }
    return STATUS_OK;
}

void replace_tosa_variable(Op *variable) {
    Builder b = builder_before(variable);
    const Type *type = global_type(variable);
    const Attr *given = op_attr(variable, "initial_value");
    Attr value = given ? *given : *splat_attr(type, bits_attr(type->element, 0));
    value.type = type;
    BUILD(&b, ML_PROGRAM_GLOBAL,
          .attributes =
              NAMED({"sym_name", op_attr(variable, "sym_name")}, {"type", type_attr(type)},
                    {"is_mutable", unit_attr(b.context)}, {"value", attr_get(&value)},
                    {"sym_visibility", string_attr(b.context, text_of("private"))}));
    op_erase(variable);
}

static Values lower_variable_use(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Types type = TYPES(global_type(tosa_variable_of(op)));
    NamedAttrs global = NAMED({"global", symbol_attr(b->context, op_attr(op, "name")->text)});
    if (!in.count)
        return BUILD(b, ML_PROGRAM_GLOBAL_LOAD, .result_types = type, .attributes = global)
            ->results;
    BUILD(b, ML_PROGRAM_GLOBAL_STORE, .operands = to_boundary(b, in, type), .attributes = global);
    return NO_VALUES;
}

static Values lower_if(Legalizer *l, const Op *op, Values in) {
    return branch_on(l, op, only_element(l->b, in.items[0]), values_from(in, 1));
}

const Legalization tosa_module_lowerings[] = {
    {TOSA_COND_IF, .many = lower_if},
    {TOSA_VARIABLE_READ, .many = lower_variable_use},
    {TOSA_VARIABLE_WRITE, .many = lower_variable_use},
    {TOSA_WHILE_LOOP, .many = legalize_while},
    {0},
};
