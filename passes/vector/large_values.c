/* Keeps a long vector from being one value, which LLVM is slow over. A large constant becomes
 * a global, and a private function takes a buffer for each, the results' after the rest.
 * Runs after the checks, so the accesses that it builds are trusted. */
#include "dialects/arith/arith.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "passes/vector/large.h"

static bool is_long(const Type *type) {
    return is_vector(type) && lane_count(type) > MAX_PIECE_LANES;
}

static const Type *buffer_type(const Type *vector) {
    return memref_type(vector->shape, vector->element);
}

static Values origin_of(Builder *b, const Value *buffer) {
    ValueList zeros = {0};
    while (zeros.count < rank_of(type_of(buffer)))
        PUSH(b->context->scratch, &zeros, arith_index(b, 0));
    return VALUES_OF(zeros);
}

static void store_whole(Builder *b, Value *vector, Value *buffer) {
    vector_store(b, vector, buffer, origin_of(b, buffer));
}

static Value *load_whole(Builder *b, const Type *type, Value *buffer) {
    return vector_load(b, type, buffer, origin_of(b, buffer));
}

static const Type *signature_with_buffers(const Type *type) {
    Arena *scratch = type->context->scratch;
    TypeList inputs = {0}, results = {0};
    for (size_t i = 0; i < type->inputs.count; i++) {
        const Type *input = type->inputs.items[i];
        PUSH(scratch, &inputs, is_long(input) ? buffer_type(input) : input);
    }
    for (size_t i = 0; i < type->results.count; i++) {
        const Type *result = type->results.items[i];
        TypeList *list = is_long(result) ? &inputs : &results;
        PUSH(scratch, list, is_long(result) ? buffer_type(result) : result);
    }
    return function_type(type->context, TYPES_OF(inputs), TYPES_OF(results));
}

static void rewrite_return(Op *op, Values buffers) {
    Builder b = builder_before(op);
    ValueList kept = {0};
    for (size_t i = 0, next = 0; i < op->operands.count; i++) {
        Value *value = op->operands.items[i];
        if (is_long(type_of(value)))
            store_whole(&b, value, buffers.items[next++]);
        else
            PUSH(b.context->scratch, &kept, value);
    }
    set_operands(op, 0, VALUES_OF(kept));
}

static void rewrite_function(Op *function, const Type *signature) {
    Block *entry = body_of(function, 0);
    Builder b = builder_at_start(context_of(function), entry, function->location);
    size_t count = entry->arguments.count;
    for (size_t i = 0; i < count; i++) {
        Value *given = argument(entry, i);
        const Type *type = type_of(given);
        if (!is_long(type))
            continue;
        set_type(given, buffer_type(type));
        Value *loaded = load_whole(&b, type, given);
        replace_uses_except(given, loaded, loaded->op);
    }
    for (size_t i = count; i < signature->inputs.count; i++)
        add_argument(entry, signature->inputs.items[i]);
    FOR_EACH_BLOCK (block, &function->regions[0])
        if (op_is(block->last, FUNC_RETURN))
            rewrite_return(block->last, values_from(arguments_of(entry), count));
    set_attr(function, "function_type", type_attr(signature));
    set_attr(function, "arg_attrs", NULL);
    set_attr(function, "res_attrs", NULL);
}

static void rewrite_call(Op *call, const Op *callee) {
    Builder b = builder_before(call);
    ValueList arguments = {0}, results = {0};
    Values all = values_join(b.context, call->operands, call->results);
    for (size_t i = 0; i < all.count; i++) {
        Value *value = all.items[i];
        Value *buffer =
            is_long(type_of(value)) ? stack_array(&b, buffer_type(type_of(value))) : NULL;
        if (buffer && i < call->operands.count)
            store_whole(&b, value, buffer);
        if (buffer || i < call->operands.count)
            PUSH(b.context->scratch, &arguments, buffer ? buffer : value);
    }
    Values small = func_call(&b, callee, VALUES_OF(arguments))->results;
    for (size_t i = 0, next_small = 0, next = call->operands.count; i < call->results.count; i++) {
        const Type *type = type_of(call->results.items[i]);
        PUSH(b.context->scratch, &results,
             is_long(type) ? load_whole(&b, type, arguments.items[next++])
                           : small.items[next_small++]);
    }
    op_replace(call, VALUES_OF(results));
}

static void pass_in_buffers(Op *module) {
    Map changed = {.arena = context_of(module)->scratch}; /* by interned name */
    FOR_EACH_OP (op, body_of(module, 0))
        if (op_is(op, FUNC_FUNC) && !is_public(op) && !is_declaration(op) &&
            signature_with_buffers(signature_of(op)) != signature_of(op))
            map_put(&changed, symbol_name(op).data, op);
    if (!changed.count)
        return;
    WALK (op, module)
        if (has_trait(op, OP_TAKES_ADDRESS))
            map_put(&changed, op_attr(op, "value")->text.data, NULL);
    FOR_EACH_OP (op, body_of(module, 0))
        if (op_is(op, FUNC_FUNC) && map_get(&changed, symbol_name(op).data))
            rewrite_function(op, signature_with_buffers(signature_of(op)));
    OpList calls = collect_ops(module, FUNC_CALL);
    for (size_t i = 0; i < calls.count; i++) {
        const Op *callee = map_get(&changed, op_attr(calls.items[i], "callee")->text.data);
        if (callee)
            rewrite_call(calls.items[i], callee);
    }
}

static void move_to_global(Symbols *symbols, Op *constant) {
    const Attr *lanes = op_attr(constant, "value");
    const Type *type = lanes->type;
    Builder b = builder_before(constant);
    Op *global = memref_constant(&b, symbols, "__vector", buffer_type(type),
                                 dense_attr(tensor_type(type->shape, type->element), lanes->data));
    op_replace(constant, VALUES(load_whole(&b, type, memref_get_global(&b, global))));
}

void keep_large_values_in_memory(Op *module) {
    Symbols symbols = {0};
    OpList constants = collect_ops(module, ARITH_CONSTANT);
    for (size_t i = 0; i < constants.count; i++) {
        const Attr *value = op_attr(constants.items[i], "value");
        if (value->kind == ATTR_DENSE && is_large(value->type) && !is_splat(value) &&
            ancestor_with(constants.items[i], OP_FUNCTION))
            move_to_global(&symbols, constants.items[i]);
    }
    pass_in_buffers(module);
}
