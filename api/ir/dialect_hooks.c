/* Runs the hooks of a host's dialect, and checks what they give back. */
#include "api/ir/hooks.h"

#include "dialects/core/ir/dominance.h"
#include "dialects/core/verify/checks.h"

static const HostOp *host_op(const Op *op) { return op->info->def->data; }

/* kiln's own folds read the attribute as a value of the result's type. */
static Status verify_constant(const Op *op) {
    const Type *type = type_of(result_of(op));
    const Attr *value = op_attr(op, "value");
    if (element_of(type)->kind == TYPE_OPAQUE || (value->type == type && value->kind != ATTR_TYPE))
        return STATUS_OK;
    return op_error(op, "needs a 'value' of type '%s', but has %s", type_text(type),
                    attr_text(value));
}

Status verify_host_op(const Op *op) {
    const kiln_op_def *def = &host_op(op)->def;
    if (has_trait(op, OP_CONSTANT))
        TRY(verify_constant(op));
    if (!def->verify)
        return STATUS_OK;
    kiln_ir *ir = view_of(context_of(op));
    kiln_ir_op *handle = op_handle(ir, op);
    Hook hook = {"verifier", op_name(op), op->location, .is_check = true};
    TRY(begin_hook(ir, &hook, op));
    return end_hook(ir, def->verify(def->user, ir, handle));
}

static Status read_fold(kiln_ir *ir, const Op *op, kiln_ir_value *value, kiln_ir_attr *constant,
                        Fold *out) {
    if (!value)
        return constant ? find_attr(ir, constant, &out->constant) : STATUS_OK;
    TRY(find_value(ir, value, &out->value));
    const Type *given = type_of(out->value), *wanted = type_of(result_of(op));
    if (given != wanted)
        return misuse(ir, "'%s' folds to a value of type '%s', but its result is '%s'", op_name(op),
                      type_text(given), type_text(wanted));
    if (op->block && !value_dominates(&(Dominance){0}, out->value, op))
        return misuse(ir, "'%s' folds to a value that is not defined before it", op_name(op));
    return STATUS_OK;
}

/* A failure stays pending, for the driver or the pass manager to find. */
Fold fold_host_op(const Op *op) {
    const kiln_op_def *def = &host_op(op)->def;
    kiln_ir *ir = view_of(context_of(op));
    kiln_ir_op *handle = op_handle(ir, op);
    kiln_ir_value *value = NULL;
    kiln_ir_attr *constant = NULL;
    Hook hook = {"folder", op_name(op), .location = op->location};
    Fold fold = no_fold();
    if (begin_hook(ir, &hook, op) ||
        end_hook(ir, def->fold(def->user, ir, handle, &value, &constant)) ||
        blame_hook(ir, &hook, read_fold(ir, op, value, constant, &fold)))
        return no_fold();
    ir->folding = op;
    ir->context->host_edits += fold.value || fold.constant;
    return fold;
}

static Value *try_constant_op(Builder *b, const OpDef *row, const Attr *constant,
                              const Type *type) {
    Op *op = op_create(&(OpState){.info = find_op_info(b->context, text_of(row->name)),
                                  .location = b->location,
                                  .result_types = TYPES(type),
                                  .attributes = NAMED({"value", constant})});
    Status status = verify_row(op);
    if (status == STATUS_OK)
        status = verify_host_op(op);
    if (status == STATUS_OK) {
        op_insert(op, b->block, b->before);
        return result_of(op);
    }
    op_erase(op);
    if (status == STATUS_INVALID)
        clear_error(b->context);
    return NULL;
}

Value *materialize_for_host(Builder *b, const Attr *constant, const Type *type) {
    kiln_ir *ir = view_of(b->context);
    const Op *folded = ir->folding;
    const DialectDefinition *own = host_op(folded)->dialect;
    Value *value = NULL;
    for (size_t d = 0; !value && d < own->visible.count; d++) {
        const Dialect *dialect = own->visible.items[d];
        bool is_a_hosts = dialect->materialize == materialize_for_host;
        if (!is_a_hosts && dialect->materialize)
            value = dialect->materialize(b, constant, type);
        for (size_t i = 0; is_a_hosts && !value && i < dialect->op_count; i++)
            if (dialect->ops[i].traits & OP_CONSTANT)
                value = try_constant_op(b, &dialect->ops[i], constant, type);
    }
    if (!value)
        error_at(b->context, STATUS_MISUSE, folded->location,
                 "'%s' folds to %s, but neither '%s' nor a dialect that it depends on has a "
                 "constant op that gives that as '%s'",
                 op_name(folded), attr_text(constant), own->host.dialect.name, type_text(type));
    return value;
}

static Status find_type_def(const Type *type, Location location, const kiln_type_def **out) {
    Context *context = type->context;
    const DialectDefinition *dialect =
        (const DialectDefinition *)find_dialect(context->registry, opaque_dialect(type));
    Text name = opaque_name(type);
    for (size_t i = 0; i < dialect->types.count; i++) {
        *out = &dialect->types.items[i];
        if (!text_is(name, (*out)->name))
            continue;
        bool has_parameters = type->spelling[name.length] != '\0';
        if (has_parameters == ((*out)->lower != NULL))
            return STATUS_OK;
        return error_at(context, STATUS_INVALID, location, "'!%s' %s parameters", (*out)->name,
                        has_parameters ? "takes no" : "needs");
    }
    return error_at(context, STATUS_INVALID, location, "the dialect '%s' has no type '!%.*s'",
                    dialect->host.dialect.name, TEXT_ARG(name));
}

/* Reading the machine form comes back here for each host's type in it, so a cycle ends at the limit
 * on hooks. */
static kiln_error *lower_type(kiln_ir *ir, const kiln_type_def *def, kiln_ir_type *type,
                              kiln_ir_type **out) {
    if (def->lower)
        CHECK(def->lower(def->user, ir, type, out));
    *out = kiln_ir_parse_type(ir, "%s",
                              def->lower ? kiln_ir_describe_type(ir, *out)->text : def->machine);
    return NULL;
}

Status find_machine_type(const Type *type, Location location, const Type **out) {
    kiln_ir *ir = view_of(type->context);
    if ((*out = map_get(&ir->machine_types, type)))
        return STATUS_OK;
    const kiln_type_def *def = NULL;
    TRY(find_type_def(type, location, &def));
    kiln_ir_type *handle = type_handle(ir, type), *machine = NULL;
    Hook hook = {"type", def->name, location, .is_check = true};
    TRY(begin_hook(ir, &hook, NULL));
    TRY(end_hook(ir, lower_type(ir, def, handle, &machine)));
    TRY(find_type(ir, machine, out));
    if ((*out)->kind == TYPE_NONE || (*out)->kind == TYPE_TUPLE)
        return blame_hook(ir, &hook, misuse(ir, "'%s' is no machine form", type_text(*out)));
    map_put(&ir->machine_types, type, *out);
    return STATUS_OK;
}

Status run_host_pass(Pass *pass, Op *module) {
    const PassHook *own = (const PassHook *)pass->def;
    kiln_ir *ir = view_of(pass->context);
    Hook hook = {"pass",
                 pass->def->name,
                 .dialect = own->dialect,
                 .may_edit = true,
                 .cursor = builder_at_end(pass->context, body_of(module, 0), (Location){0}),
                 .pass_options = pass->options};
    TRY(begin_hook(ir, &hook, module));
    return end_hook(ir, own->run(own->user, ir));
}
