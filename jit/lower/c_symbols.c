/* Functions and globals as C sees them: their addresses, and calls in C's convention. A module that
 * defines such a symbol is one object, so that each has one address. */
#include "dialects/llvm/llvm.h"
#include "dialects/memref/memref.h"
#include "jit/abi.h"
#include "jit/lower/raw.h"
#include "jit/runtime/c_calls.h"

enum { MAX_CALLBACK_ARGUMENTS = 32, MAX_OPEN_GLOBALS = 64, MAX_BYVAL_BYTES = 16 << 10 };

/* The elements of `dense` from `*next` on. */
static LLVMValueRef dense_constant(Lowering *l, const Attr *dense, const Type *type, size_t *next) {
    if (!type->element)
        return aggregate_constant(l, dense_element(dense, (*next)++), type);
    size_t count = (size_t)type->shape.items[0];
    LLVMValueRef *items = NEW_ARRAY(l->arena, LLVMValueRef, count + 1);
    for (size_t i = 0; i < count; i++)
        items[i] = dense_constant(l, dense, type->element, next);
    return is_vector(type) ? LLVMConstVector(items, (unsigned)count)
                           : LLVMConstArray2(lower_type(l, type->element), items, count);
}

LLVMValueRef aggregate_constant(Lowering *l, const Attr *value, const Type *type) {
    if (value->kind == ATTR_STRING)
        return LLVMConstStringInContext2(l->llvm, value->text.data, value->text.length, true);
    if (value->kind == ATTR_DENSE)
        return dense_constant(l, value, type, &(size_t){0});
    if (value->kind == ATTR_RESOURCE) {
        cannot_lower(l, "needs a resource whose elements lie side by side");
        return LLVMConstNull(lower_type(l, type));
    }
    if (value->kind != ATTR_ARRAY)
        return lower_constant(l, scalar_as(value, type), type);
    size_t count = value->items.count;
    LLVMValueRef *items = NEW_ARRAY(l->arena, LLVMValueRef, count + 1);
    for (size_t i = 0; i < count; i++)
        items[i] = aggregate_constant(l, value->items.items[i], member_at(type, i));
    return type->element
               ? LLVMConstArray2(lower_type(l, type->element), items, count)
               : LLVMConstStructInContext(l->llvm, items, (unsigned)count, type->is_packed);
}

/* LLVM's builder folds the ops of the global's region, and emits nothing for them. */
static Status initial_value(Lowering *l, const Op *global, LLVMValueRef *out) {
    const Type *type = op_attr(global, "global_type")->type;
    const Attr *value = op_attr(global, "value");
    const Block *body = body_of(global, 0);
    if (!body) {
        *out = value ? aggregate_constant(l, value, type) : LLVMConstNull(lower_type(l, type));
        return context_of(global)->diagnostics.error.status;
    }
    TRY(lower_block(l, body));
    *out = lowered_operand(l, body->last, 0);
    return LLVMIsConstant(*out) ? STATUS_OK : op_unsupported(global, "needs a constant value");
}

static Status define_global(Lowering *l, const Op *global, LLVMValueRef *out) {
    const Type *type = op_attr(global, "global_type")->type;
    *out = LLVMAddGlobal(l->module, lower_type(l, type), "");
    map_put(&l->unit->constants, global, *out); /* its value may hold its address */
    LLVMValueRef value;
    if (l->unit->open_globals++ == MAX_OPEN_GLOBALS)
        return error_at(context_of(global), STATUS_LIMIT, global->location,
                        "this global ends a chain of more than %d that hold each other's "
                        "addresses, which is kiln's limit",
                        MAX_OPEN_GLOBALS);
    TRY(initial_value(l, global, &value));
    l->unit->open_globals--;
    LLVMSetInitializer(*out, value);
    LLVMSetLinkage(*out, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(*out, op_attr(global, "constant") != NULL);
    LLVMSetAlignment(
        *out, (unsigned)max_i64(op_int(global, "alignment", 0), (int64_t)natural_alignment(type)));
    return STATUS_OK;
}

static bool are_c_values(Types types) {
    for (size_t i = 0; i < types.count; i++)
        if (!is_llvm_value(types.items[i]) || is_vector(types.items[i]))
            return false;
    return types.count <= MAX_CALLBACK_ARGUMENTS;
}

static LLVMTypeRef c_function_type(Lowering *l, Types inputs, Types results, bool is_variadic) {
    PartTypes types = {0};
    push_part_types(l, &types, inputs);
    return LLVMFunctionType(results.count ? lower_type(l, results.items[0]) : l->void_type,
                            types.items, (unsigned)types.count, is_variadic);
}

static const Attr *pointee_of(const Op *op, size_t index, const char *name) {
    const Attr *all = op_attr(op, "arg_attrs");
    const Attr *pointee = all && index < all->items.count ? argument_attr(op, index, name) : NULL;
    return attr_is(pointee, ATTR_TYPE) && is_llvm_value(pointee->type) ? pointee : NULL;
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

/* Gives a function or a call the `byval` and `sret` of `op`, which decide where a struct goes. */
static void pass_structs_as_c(Lowering *l, const Op *op, Types inputs, LLVMValueRef target) {
    static const char *const names[] = {"llvm.byval", "llvm.sret"};
    void (*add)(LLVMValueRef, LLVMAttributeIndex, LLVMAttributeRef) =
        LLVMIsAFunction(target) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute;
    for (size_t i = 0; i < inputs.count; i++) {
        for (size_t n = 0; n < COUNT_OF(names) && is_pointer(inputs.items[i]); n++) {
            const Attr *pointee = pointee_of(op, i, names[n]);
            if (!pointee)
                continue;
            if (n == 0 && storage_size(pointee->type) > MAX_BYVAL_BYTES)
                cannot_lower(l, "passes more than %d bytes 'byval' to or from C", MAX_BYVAL_BYTES);
            add(target, (unsigned)i + 1,
                LLVMCreateTypeAttribute(l->llvm, attribute_kind(names[n] + strlen("llvm.")),
                                        lower_type(l, pointee->type)));
            const Attr *stated = argument_attr(op, i, "llvm.align");
            Int128 alignment = attr_is(stated, ATTR_INTEGER) ? attr_int(stated) : 0;
            if (alignment > 0 && alignment <= MAX_BYVAL_BYTES && !(alignment & (alignment - 1)))
                add(target, (unsigned)i + 1,
                    LLVMCreateEnumAttribute(l->llvm, attribute_kind("align"), (uint64_t)alignment));
        }
    }
}

static LLVMValueRef declare_c_function(Lowering *l, const Op *declaration, LLVMTypeRef type) {
    const char *symbol = object_symbol(l->arena, DIRECT_PREFIX, symbol_name(declaration));
    LLVMValueRef function = declare_function(l, symbol, type);
    pass_structs_as_c(l, declaration, signature_of(declaration)->inputs, function);
    return function;
}

static LLVMValueRef begin_function(Lowering *l, const char *prefix, const Op *op,
                                   LLVMTypeRef type) {
    LLVMValueRef function =
        declare_function(l, object_symbol(l->arena, prefix, symbol_name(op)), type);
    LLVMPositionBuilderAtEnd(l->builder, LLVMAppendBasicBlockInContext(l->llvm, function, ""));
    return function;
}

static void push_parameters(Lowering *l, PartList *list, LLVMValueRef function) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        PUSH(l->arena, list, LLVMGetParam(function, i));
}

/* It gives zero if the function cannot run or traps. Returns the type of what it calls. */
static LLVMTypeRef emit_thunk(Lowering *l, const Op *function, LLVMTypeRef c_type) {
    Types results = signature_of(function)->results;
    LLVMBuilderRef b = l->builder;
    LLVMValueRef thunk = begin_function(l, THUNK_PREFIX, function, c_type);
    pass_structs_as_c(l, function, signature_of(function)->inputs, thunk);
    LLVMBasicBlockRef blocks[3];
    enum { RUN, DONE, FAILED };
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(l->llvm, thunk, "");
    LLVMTypeRef result = results.count ? lower_type(l, results.items[0]) : NULL;
    LLVMValueRef slot = result ? LLVMBuildAlloca(b, result, "") : NULL;
    LLVMValueRef call =
        LLVMBuildAlloca(b, LLVMArrayType2(l->ptr, sizeof(PointerCall) / sizeof(void *)), "");
    LLVMValueRef target = outside_address(l, TARGET_PREFIX, function);
    LLVMValueRef pointee = call_symbol(l, "rt_enter_pointer", l->ptr, ARGS(target, call));
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, pointee, ""), blocks[FAILED], blocks[RUN]);

    LLVMPositionBuilderAtEnd(b, blocks[RUN]);
    PartList args = {0};
    PUSH(l->arena, &args, LLVMBuildLoad2(b, l->ptr, call, ""));
    if (slot)
        PUSH(l->arena, &args, slot);
    push_parameters(l, &args, thunk);
    LLVMValueRef status = call_pointer(l, pointee, l->i32, ARGS_OF(args));
    call_symbol(l, "rt_leave_pointer", l->void_type, ARGS(target, call, status));
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, status, ""), blocks[DONE], blocks[FAILED]);

    LLVMPositionBuilderAtEnd(b, blocks[DONE]);
    LLVMBuildRet(b, slot ? load_value(l, results.items[0], slot) : NULL);
    LLVMPositionBuilderAtEnd(b, blocks[FAILED]);
    LLVMBuildRet(b, result ? LLVMConstNull(result) : NULL);
    return LLVMGetCalledFunctionType(status);
}

/* A thunk may be older than the routine, whose own convention is free to change. */
static void emit_pointee(Lowering *l, const Op *function, LLVMTypeRef type) {
    PartList args = {0};
    push_parameters(l, &args, begin_function(l, POINTEE_PREFIX, function, type));
    const Routine *routine = map_get(&l->unit->plan->functions, function);
    LLVMBuildRet(l->builder, call_pointer(l, routine_address(l, routine), l->i32, ARGS_OF(args)));
}

static Status define_callback(Lowering *l, const Op *function, LLVMValueRef *out) {
    const Type *type = signature_of(function);
    if (!are_c_values(type->inputs) || !are_c_values(type->results) || type->results.count > 1)
        return cannot_lower(l, "needs a function of at most %d numbers, pointers and structs",
                            MAX_CALLBACK_ARGUMENTS);
    LLVMTypeRef c_type =
        c_function_type(l, type->inputs, type->results, op_attr(function, VARIADIC) != NULL);
    if (op_attr(function, DIRECT_CALL)) {
        *out = declare_c_function(l, function, c_type);
        return STATUS_OK;
    }
    if (op_attr(function, VARIADIC))
        return cannot_lower(l, "needs a variadic function to be one of C's");
    *out = outside_address(l, POINTER_PREFIX, function);
    map_put(&l->unit->constants, function, *out);
    LLVMBasicBlockRef block = LLVMGetInsertBlock(l->builder);
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(l->builder);
    LLVMSetCurrentDebugLocation2(l->builder, NULL);
    emit_pointee(l, function, emit_thunk(l, function, c_type));
    LLVMSetCurrentDebugLocation2(l->builder, location);
    LLVMPositionBuilderAtEnd(l->builder, block);
    return STATUS_OK;
}

Status lower_address(Lowering *l, const Op *op) {
    const Op *symbol = resolve_symbol(&l->unit->plan->symbols, op, op_attr(op, "global_name"));
    if (symbol->code == MEMREF_GLOBAL)
        return define_result(l, op, outside_address(l, GLOBAL_PREFIX, symbol));
    LLVMValueRef address = map_get(&l->unit->constants, symbol);
    if (!address)
        TRY((symbol->code == LLVM_GLOBAL ? define_global : define_callback)(l, symbol, &address));
    return define_result(l, op, address);
}

LLVMValueRef call_c(Lowering *l, LLVMTypeRef type, LLVMValueRef function, Args args,
                    bool may_call_back) {
    LLVMValueRef record = may_call_back ? temporary_bytes(l, sizeof(CCall), _Alignof(CCall)) : NULL;
    if (record) {
        LLVMValueRef home =
            declare_function(l, HOME_SYMBOL, LLVMFunctionType(l->void_type, NULL, 0, false));
        call_runtime(l, "rt_begin_c_call", l->void_type, ARGS(record, home));
    }
    LLVMValueRef call =
        LLVMBuildCall2(l->builder, type, function, args.items, (unsigned)args.count, "");
    if (record)
        propagate_trap(l, call_runtime(l, "rt_end_c_call", l->i32, ARGS(record)));
    return call;
}

/* printf writes to the engine's output, and so needs the context. */
static LLVMValueRef call_printf(Lowering *l, Args args) {
    PartList all = {0};
    PUSH(l->arena, &all, l->frame->context);
    for (size_t i = 0; i < args.count; i++)
        PUSH(l->arena, &all, args.items[i]);
    LLVMTypeRef type = LLVMFunctionType(l->i32, (LLVMTypeRef[]){l->ptr, l->ptr}, 2, true);
    return call_c(l, type, declare_function(l, "rt_printf", type), ARGS_OF(all), false);
}

/* A call through a pointer, or of a C function that is variadic or is passed a struct. */
Status lower_c_call(Lowering *l, const Op *op) {
    const Attr *name = op_attr(op, "callee"), *variadic = op_attr(op, "var_callee_type");
    const Op *callee = name ? resolve_symbol(&l->unit->plan->symbols, op, name) : NULL;
    Values arguments = values_from(op->operands, !callee);
    Types inputs = variadic ? variadic->type->inputs : types_of(arguments);
    LLVMTypeRef type = c_function_type(l, inputs, types_of(op->results), variadic != NULL);
    Args args = {parts_of(l, arguments), arguments.count};
    LLVMValueRef function = NULL, result;
    if (!callee) {
        function = lowered_operand(l, op, 0);
        trap_unless(l, LLVMBuildIsNotNull(l->builder, function, ""), TRAP_UNREACHABLE,
                    "calls a null pointer", NO_ARGS);
    } else if (op_attr(callee, DIRECT_CALL)) {
        function = declare_c_function(l, callee, type);
    }
    if (function)
        result = call_c(l, type, function, args, !callee || l->unit->plan->has_c_symbols);
    else if (text_is(name->text, "printf") && type == LLVMFunctionType(l->i32, &l->ptr, 1, true))
        result = call_printf(l, args);
    else
        return cannot_lower(l,
                            "needs '@%s' to be a C function of the host or of a library, whose "
                            "named arguments are pointers or numbers of 32 or 64 bits",
                            name->text.data);
    pass_structs_as_c(l, op, types_of(arguments), result);
    return op->results.count ? define_result(l, op, result) : STATUS_OK;
}
