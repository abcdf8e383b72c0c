/* Tensors that outlive a call: constants and ml_program's globals. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ops/rules.h"
#include "dialects/core/text/printer.h"
#include "dialects/ml_program/ml_program.h"
#include "dialects/ub/ub.h"
#include "dialects/vector/vector.h"
#include "passes/bufferize/bufferize.h"
#include "passes/load/load_function.h"

bool is_huge_splat(const Op *op) {
    enum { MAX_EXPANDED_BYTES = 64 << 20 };
    const Attr *contents = op_is(op, ARITH_CONSTANT) ? op_attr(op, "value") : NULL;
    return is_splat(contents) &&
           element_count(contents->type) > MAX_EXPANDED_BYTES / (int64_t)contents->data.length;
}

Op *global_for(Program *program, Map *known, Op *constant) {
    Context *context = context_of(constant);
    const Attr *contents = op_attr(constant, "value");
    if (is_huge_splat(constant))
        contents = dense_attr(with_shape(contents->type, (Ints){0}), contents->data);
    Op *table = ancestor_with(constant, OP_SYMBOL_TABLE), *global = map_get(known, contents);
    if (global && parent_of(global) == table)
        return global;
    global = attr_is(contents, ATTR_RESOURCE)
                 ? find_symbol(&program->symbols, table, contents->text)
                 : NULL;
    if (global && op_attr(global, COMPUTED))
        return global;
    Builder b = builder_before(constant);
    global = memref_constant(&b, &program->symbols, "__constant", dense_memref(contents->type),
                             contents);
    set_attr(global, "alignment", i64_attr(context, 64));
    map_put(known, contents, global);
    return global;
}

/* A tensor's sizes are those that it starts with; anything else lives in a memref of rank 0. */
static Status lower_global(Op *op, Op **out) {
    const Type *type = op_attr(op, "type")->type;
    const Attr *value = op_attr(op, "value");
    const Type *given = value ? type_in_attr(value) : NULL;
    if (value && (!given || !(is_tensor(type) ? is_relaxation(given, type) : given == type)))
        return op_unsupported(op, "needs a value of its own type, got %s", attr_text(value));
    const Type *held = given ? given : type;
    if (is_tensor(held) ? !has_static_shape(held) : !is_int_or_index(held) && !is_float(held))
        return op_unsupported(op, "must be a number or a tensor of known sizes, got %s",
                              type_text(held));
    if (!is_tensor(held) && value)
        value = splat_attr(tensor_type((Ints){0}, held), value);
    Builder b = builder_before(op);
    const Attr *unit = unit_attr(b.context);
    *out =
        BUILD(&b, MEMREF_GLOBAL,
              .attributes = NAMED({"sym_name", op_attr(op, "sym_name")},
                                  {"sym_visibility", op_attr(op, "sym_visibility")},
                                  {"type", type_attr(memref_type(held->shape, element_of(held)))},
                                  {"initial_value", value ? value : unit},
                                  {"constant", op_attr(op, "is_mutable") ? NULL : unit},
                                  {"alignment", i64_attr(b.context, 64)}));
    return STATUS_OK;
}

static void lower_store(Op *op, Value *buffer) {
    Builder b = builder_before(op);
    Value *value = operand(op, 0);
    const Type *type = type_of(buffer);
    if (is_tensor(type_of(value))) {
        value = tensor_cast(&b, value, tensor_type(type->shape, type->element));
        BUILD(&b, BUFFERIZATION_MATERIALIZE_IN_DESTINATION, .operands = VALUES(value, buffer),
              .attributes = NAMED({"writable", unit_attr(b.context)}));
    } else {
        memref_store(&b, value, buffer, NO_VALUES);
    }
    op_erase(op);
}

static void lower_load(Op *op, Value *buffer, bool is_constant) {
    Builder b = builder_before(op);
    const Type *type = type_of(result_of(op)), *held = type_of(buffer);
    if (!is_tensor(type)) {
        op_replace(op, VALUES(memref_load(&b, buffer, NO_VALUES)));
        return;
    }
    Value *tensor =
        BUILD_VALUE(&b, BUFFERIZATION_TO_TENSOR, .operands = VALUES(buffer),
                    .result_types = TYPES(tensor_type(held->shape, held->element)),
                    .attributes = NAMED({"restrict", is_constant ? unit_attr(b.context) : NULL}));
    op_replace(op, VALUES(tensor_cast(&b, tensor, type)));
}

Status lower_ml_program(Pass *pass, Op *module) {
    OpList globals = {0}, uses = {0}, used = {0};
    Symbols symbols = {0};
    Map lowered = {.arena = pass->scratch};
    WALK (op, module) {
        if (op_is(op, ML_PROGRAM_GLOBAL)) {
            PUSH(pass->scratch, &globals, op);
        } else if (DIALECT_OF(op->code) == DIALECT_ML_PROGRAM) {
            if (op_attr(op, "global")->items.count)
                return op_unsupported(op, "names a global of a nested module");
            PUSH(pass->scratch, &uses, op);
            PUSH(pass->scratch, &used, resolve_symbol(&symbols, op, op_attr(op, "global")));
        }
    }
    for (size_t i = 0; i < globals.count; i++) {
        Op *global = NULL;
        TRY(lower_global(globals.items[i], &global));
        map_put(&lowered, globals.items[i], global);
        op_erase(globals.items[i]);
    }
    for (size_t i = 0; i < uses.count; i++) {
        const Op *global = map_get(&lowered, used.items[i]);
        Builder b = builder_before(uses.items[i]);
        Value *buffer = memref_get_global(&b, global);
        if (op_is(uses.items[i], ML_PROGRAM_GLOBAL_STORE))
            lower_store(uses.items[i], buffer);
        else
            lower_load(uses.items[i], buffer, op_attr(global, "constant") != NULL);
    }
    return STATUS_OK;
}

static void read_resource(Op *constant) {
    Builder b = builder_before(constant);
    Context *context = b.context;
    const Type *type = type_of(result_of(constant));
    Attr tensor = *op_attr(constant, "value");
    tensor.type = tensor_type(type->shape, type->element);
    ValueList origin = {0};
    AttrList in_bounds = {0};
    for (size_t d = 0; d < rank_of(type); d++) {
        PUSH(context->scratch, &origin, arith_index(&b, 0));
        PUSH(context->scratch, &in_bounds, bool_attr(context, true));
    }
    Value *source = arith_constant(&b, attr_get(&tensor));
    Value *padding = result_of(BUILD(&b, UB_POISON, .result_types = TYPES(type->element)));
    const Attr *in_order = map_attr(context, affine_identity_map(context, rank_of(type)));
    Op *read =
        BUILD(&b, VECTOR_TRANSFER_READ, .result_types = TYPES(type),
              .groups = GROUPS(VALUES(source), VALUES_OF(origin), VALUES(padding), NO_VALUES),
              .attributes = NAMED({"permutation_map", in_order},
                                  {"in_bounds", array_attr(context, ATTRS_OF(in_bounds))}));
    op_replace(constant, read->results);
}

void read_vector_resources(Op *module) {
    OpList constants = collect_ops(module, ARITH_CONSTANT);
    for (size_t i = 0; i < constants.count; i++) {
        const Attr *value = op_attr(constants.items[i], "value");
        if (value->kind == ATTR_RESOURCE && is_vector(value->type))
            read_resource(constants.items[i]);
    }
}
