/* The pass: decides which functions are inlined and which stay, and gives those their new bodies
 * and flat signatures. A module without any of these dialects' ops is left as it is. */
#include "dialects/bufferization/bufferization.h"
#include "dialects/func/func.h"
#include "dialects/sdy/sdy.h"
#include "passes/generic/dce.h"
#include "passes/legalize/driver.h"
#include "passes/passes.h"

enum {
    LARGEST_COPIED = 256, /* in ops, of a callee that has several callers */
    MAX_GROWTH = 32,      /* inlining adds no more than this many ops for each that was read */
    MAX_READS = 1024,     /* of each op, on average */
    MAX_INLINED_DEPTH = MAX_REGION_DEPTH / 4,
};

typedef struct SourceFunction {
    size_t size, caller_count;
    bool has_foreign_ops, is_being_read;
    Op *lowered; /* a detached function that holds the new body, once this one is needed */
} SourceFunction;

static SourceFunction *source_of(Legalizer *l, const Op *function) {
    return MAP_ENTRY(&l->functions, function, SourceFunction);
}

static void keep_function(Legalizer *l, Op *function) {
    if (!op_is(function, FUNC_FUNC) || source_of(l, function)->lowered)
        return;
    OpState state = state_of(function);
    source_of(l, function)->lowered = op_create(&state);
    PUSH(l->functions.arena, &l->needed, function);
}

static void keep_named_in(Legalizer *l, const Op *op, const Attr *attr) {
    if (attr->kind == ATTR_SYMBOL)
        keep_function(l, resolve_symbol(&l->symbols, op, attr));
    for (size_t i = 0; attr->kind == ATTR_ARRAY && i < attr->items.count; i++)
        keep_named_in(l, op, attr->items.items[i]);
    for (size_t i = 0; i < attr->entries.count; i++)
        keep_named_in(l, op, attr->entries.items[i].value);
}

void keep_named_functions(Legalizer *l, const Op *op) {
    for (size_t i = 0; i < op->attributes.count; i++)
        keep_named_in(l, op, op->attributes.items[i].value);
}

static bool should_inline(const Legalizer *l, const Op *call, const Op *callee,
                          const SourceFunction *source) {
    bool is_sole_use = source->caller_count == 1 && !is_public(callee);
    return !is_declaration(callee) && !body_of(callee, 0)->next && !source->has_foreign_ops &&
           !source->is_being_read && !op_attr(callee, "no_inline") && !op_attr(call, "no_inline") &&
           (is_sole_use || source->size <= LARGEST_COPIED) && source->size <= l->ops_left &&
           l->depth < MAX_INLINED_DEPTH;
}

Values legalize_call(Legalizer *l, const Op *op, const Attr *name, Values in) {
    Builder *b = l->b;
    Op *callee = resolve_symbol(&l->symbols, op, name);
    SourceFunction *source = source_of(l, callee);
    if (should_inline(l, op, callee, source)) {
        l->ops_left -= source->size;
        source->is_being_read = true;
        Values results = legalize_block(l, body_of(callee, 0), in);
        source->is_being_read = false;
        return results;
    }
    keep_function(l, callee);
    const Type *type = signature_of(callee);
    Op *call = BUILD(
        b, FUNC_CALL, .operands = to_boundary(b, in, boundary_types(b->context, type->inputs)),
        .result_types = boundary_types(b->context, type->results),
        .attributes = NAMED({"callee", name}, {"no_inline", op_attr(op, "no_inline")}));
    return from_boundary(b, call->results);
}

/* Each member of a tuple takes the tuple's attributes. */
static Types flatten_list(Op *function, const char *list, Types types) {
    Context *context = context_of(function);
    const Attr *old = op_attr(function, list);
    AttrList entries = {0};
    for (size_t i = 0; old && i < types.count; i++)
        for (size_t n = boundary_types(context, TYPES(types.items[i])).count; n > 0; n--)
            PUSH(context->scratch, &entries, old->items.items[i]);
    set_attr(function, list, entries.count ? array_attr(context, ATTRS_OF(entries)) : NULL);
    return boundary_types(context, types);
}

static bool is_donated(const Op *function, size_t index) {
    const Attr *donor = argument_attr(function, index, "jax.buffer_donor");
    return argument_attr(function, index, "tf.aliasing_output") || (donor && donor->bits);
}

static void flatten_signature(Op *function) {
    Context *context = context_of(function);
    Types inputs = flatten_list(function, "arg_attrs", signature_of(function)->inputs);
    Types results = flatten_list(function, "res_attrs", signature_of(function)->results);
    set_attr(function, "function_type", type_attr(function_type(context, inputs, results)));
    for (size_t i = 0; i < inputs.count; i++)
        if (is_tensor(inputs.items[i]) && is_donated(function, i))
            set_argument_attr(function, i, WRITABLE_ARGUMENT, bool_attr(context, true));
}

Status check_single(const Op *op, const char *count) {
    const Op *module = has_trait(op, OP_SYMBOL_TABLE) ? op : ancestor_with(op, OP_SYMBOL_TABLE);
    if (!attr_is(op_attr(module, count), ATTR_INTEGER) || op_int(module, count, 1) <= 1)
        return STATUS_OK;
    return op_unsupported(op, "is for %s = %" PRId64 ", and kiln runs one device", count,
                          op_int(module, count, 1));
}

static void measure(Legalizer *l, const Op *function) {
    SourceFunction *source = source_of(l, function);
    WALK (op, function) {
        source->size++;
        const Attr *name = op_is(op, FUNC_CALL)             ? op_attr(op, "callee")
                           : op_is(op, STABLEHLO_COMPOSITE) ? op_attr(op, "decomposition")
                                                            : NULL;
        if (name)
            source_of(l, resolve_symbol(&l->symbols, op, name))->caller_count++;
        /* JAX ends some functions with this op, which no verifier compares with the signature. */
        if (op_is(op, STABLEHLO_RETURN) && parent_of(op) == function &&
            !types_equal(types_of(op->operands), signature_of(function)->results))
            op_error(op, "must return the types that its function declares");
        source->has_foreign_ops |= !name && !is_frontend_op(op) && !op_is(op, FUNC_RETURN);
    }
    l->ops_left += MAX_GROWTH * source->size;
    l->steps_left += MAX_READS * source->size;
}

/* Lists the functions and sdy's meshes, and keeps the functions that can be reached from outside.
 */
static Status survey(Legalizer *l, OpList *symbols) {
    TRY(check_single(l->module, "mhlo.num_replicas"));
    for (Op *op = walk_next(l->module, l->module); op;) {
        bool is_function = op_is(op, FUNC_FUNC);
        TRY(check_single(op, "mhlo.num_replicas"));
        if (is_function || op_is(op, SDY_MESH))
            PUSH(l->functions.arena, symbols, op);
        else if (is_frontend_op(op) && !op_is(op, TOSA_VARIABLE))
            return op_unsupported(op, "is not supported outside a function");
        if (is_function)
            measure(l, op);
        TRY(context_of(op)->diagnostics.error.status);
        if (is_function && (is_public(op) || is_declaration(op)))
            keep_function(l, op);
        keep_named_functions(l, op);
        op = is_function ? walk_past(l->module, op) : walk_next(l->module, op);
    }
    return STATUS_OK;
}

static void replace_function(Legalizer *l, Op *function) {
    Op *lowered = source_of(l, function)->lowered;
    if (!lowered) {
        op_erase(function);
        return;
    }
    FOR_EACH_BLOCK (block, &function->regions[0])
        block_erase(block);
    move_blocks(&lowered->regions[0], &function->regions[0]);
    flatten_signature(function);
    erase_dead_ops(function);
}

static Status legalize_frontends(Pass *pass, Op *module) {
    Op *first = walk_next(module, module);
    while (first && !is_frontend_op(first))
        first = walk_next(module, first);
    if (!first)
        return STATUS_OK;
    Builder b = {.context = pass->context};
    Map empty = {.arena = pass->scratch};
    Legalizer l = {.b = &b,
                   .module = module,
                   .target = &pass->options->target,
                   .rows = empty,
                   .rng_counters = empty,
                   .functions = empty};
    OpList symbols = {0}, variables = {0};
    TRY(prepare_tosa(module, &variables));
    TRY(survey(&l, &symbols));
    for (size_t i = 0; i < l.needed.count; i++) {
        SourceFunction *source = source_of(&l, l.needed.items[i]);
        l.values = empty;
        source->is_being_read = true;
        lower_foreign_region(&l, &l.needed.items[i]->regions[0], &source->lowered->regions[0]);
        source->is_being_read = false;
        TRY(pass->context->diagnostics.error.status);
    }
    for (size_t i = 0; i < symbols.count; i++)
        replace_function(&l, symbols.items[i]);
    for (size_t i = 0; i < variables.count; i++)
        replace_tosa_variable(variables.items[i]);
    return STATUS_OK;
}

const PassDef legalize_frontends_pass = {
    .name = "legalize-frontends",
    .summary = "Rewrites StableHLO, CHLO and TOSA as linalg, tensor, scf and scalar ops.",
    .on_module = legalize_frontends,
};
