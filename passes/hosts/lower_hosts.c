/* Lowers what hosts' own passes have left of their dialects: a bound op becomes a call, and a type
 * its machine form. Scalars wait until after bufferization, so that until then their ops fuse, fold
 * and merge as their traits allow. */
#include "dialects/core/ir/symbols.h"
#include "dialects/core/text/printer.h"
#include "dialects/func/func.h"
#include "passes/generic/retype.h"
#include "passes/hosts/hosts.h"

static Status to_machine(void *map, const Type *type, Location location, const Type **out) {
    if (type->kind != TYPE_OPAQUE)
        return STATUS_OK;
    const Dialect *owner = find_dialect(type->context->registry, opaque_dialect(type));
    if (!owner || !owner->machine_type)
        return STATUS_OK;
    const Type *machine;
    TRY(owner->machine_type(type, location, &machine));
    return map_type(map, machine, location, out);
}

Status machine_form_of(const Type *type, Location location, const Type **out) {
    *out = type;
    TypeMap map = {to_machine, &map, .known.arena = type->context->scratch};
    return has_host_dialects(type->context->registry) ? map_type(&map, type, location, out)
                                                      : STATUS_OK;
}

static Status to_machine_if_array(UNUSED void *data, const Type *type, Location location,
                                  const Type **out) {
    if (type->kind != TYPE_OPAQUE)
        return STATUS_OK;
    const Type *machine;
    TRY(machine_form_of(type, location, &machine));
    *out = is_tensor(machine) || is_memref(machine) ? machine : type;
    return STATUS_OK;
}

typedef struct HostLowering {
    Op *module;
    Symbols symbols;
    TypeMap types;
} HostLowering;

static Status signature_for(const Op *op, const Type **out) {
    Context *context = context_of(op);
    const Bound *bound = op->info->def->data;
    const Type *own = function_type(context, types_of(op->operands), types_of(op->results));
    *out = own;
    if (bound->signature)
        TRY(type_from_text(context, text_of(bound->signature), out));
    if ((*out)->inputs.count != own->inputs.count || (*out)->results.count != own->results.count)
        return op_error(op, "has the type '%s', but its function has '%s'", type_text(own),
                        type_text(*out));
    return machine_form_of(*out, op->location, out);
}

static Status declare_function(HostLowering *lowering, const Op *op, Op **out) {
    const Type *type;
    TRY(signature_for(op, &type));
    Text name = text_of(op_name(op));
    if (!(*out = find_symbol(&lowering->symbols, lowering->module, name))) {
        Builder b = builder_at_end(context_of(op), body_of(lowering->module, 0), op->location);
        *out = func_func(&b, name, type, true);
        set_attr(*out, "llvm.emit_c_interface", unit_attr(b.context));
        add_symbol(&lowering->symbols, *out);
    }
    if (!op_is(*out, FUNC_FUNC) || !is_declaration(*out))
        return op_error(op, "needs the symbol of its own name for its function, but that is taken");
    if (signature_of(*out) == type)
        return STATUS_OK;
    op_error(op, "needs its function to be '%s', but it is '%s'; give the op a signature",
             type_text(type), type_text(signature_of(*out)));
    return note_at(context_of(op), (*out)->location, "it got that type here");
}

/* An array changes its elements and its shape in two steps, since no one cast does both. */
static Value *cast_to(Builder *b, Value *value, const Type *type) {
    if (is_shaped(type) && type_of(value)->kind == type->kind)
        value = bridge_to(b, value, with_element(type_of(value), type->element));
    return bridge_to(b, value, type);
}

static Status call_function(HostLowering *lowering, Op *op) {
    Op *function;
    TRY(declare_function(lowering, op, &function));
    Builder b = builder_before(op);
    ValueList arguments = {0}, results = {0};
    for (size_t i = 0; i < op->operands.count; i++)
        PUSH(b.context->scratch, &arguments,
             cast_to(&b, op->operands.items[i], signature_of(function)->inputs.items[i]));
    const Op *call = func_call(&b, function, VALUES_OF(arguments));
    for (size_t i = 0; i < op->results.count; i++)
        PUSH(b.context->scratch, &results,
             cast_to(&b, call->results.items[i], type_of(op->results.items[i])));
    op_replace(op, VALUES_OF(results));
    b.context->host_edits++; /* so that the pipeline settles the bridges */
    return STATUS_OK;
}

static Status holds_arrays(HostLowering *lowering, const Op *op, bool *out) {
    Values all = values_join(context_of(op), op->operands, op->results);
    *out = op->region_count > 0;
    for (size_t i = 0; i < all.count; i++) {
        const Type *type = type_of(all.items[i]), *lowered;
        TRY(map_type(&lowering->types, type, op->location, &lowered));
        *out |= is_tensor(type) || lowered != type;
    }
    return STATUS_OK;
}

static Status lower_in(Pass *pass, Op *module, bool only_arrays) {
    HostLowering lowering = {module, .types = {only_arrays ? to_machine_if_array : to_machine,
                                               &lowering.types, .known.arena = pass->scratch}};
    OpList ops = collect_ops(module, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Op *op = ops.items[i];
        bool is_due = is_hosts(op);
        if (is_due && only_arrays)
            TRY(holds_arrays(&lowering, op, &is_due));
        if (!is_due)
            continue;
        if (!((const Bound *)op->info->def->data)->is_bound)
            return op_unsupported(op, "is bound to no function, and no pass has lowered it %s",
                                  only_arrays
                                      ? "before bufferization, as its arrays or regions need"
                                      : "by the end of bufferization");
        TRY(call_function(&lowering, op));
    }
    TRY(retype_all(&lowering.types, module));
    reconcile_bridges(module);
    return STATUS_OK;
}

static Status lower_host_arrays(Pass *pass, Op *module) { return lower_in(pass, module, true); }

static Status lower_hosts(Pass *pass, Op *module) { return lower_in(pass, module, false); }

const PassDef lower_host_arrays_pass = {
    "lower-host-arrays", "Lowers the types and bound ops of plugins that hold arrays.",
    .on_module = lower_host_arrays};

const PassDef lower_hosts_pass = {"lower-hosts", "Lowers the other types and bound ops of plugins.",
                                  .on_module = lower_hosts};
