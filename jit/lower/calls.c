/* Calls of what lies outside the module, and the constants that they are passed. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

static void add_attribute_with(Lowering *l, LLVMValueRef function, const char *name,
                               uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(l->llvm, kind, value));
}

void add_attribute(Lowering *l, LLVMValueRef function, const char *name) {
    add_attribute_with(l, function, name, 0);
}

LLVMValueRef declare_function(Lowering *l, const char *symbol, LLVMTypeRef type) {
    LLVMValueRef function = LLVMGetNamedFunction(l->module, symbol);
    if (!function) {
        function = LLVMAddFunction(l->module, symbol, type);
        add_attribute(l, function, "nounwind");
    }
    return function;
}

LLVMTypeRef type_of_call(Lowering *l, LLVMTypeRef result, Args args) {
    LLVMTypeRef *types = NEW_ARRAY(l->arena, LLVMTypeRef, args.count);
    for (size_t i = 0; i < args.count; i++)
        types[i] = LLVMTypeOf(args.items[i]);
    return LLVMFunctionType(result, types, (unsigned)args.count, false);
}

LLVMValueRef call_pointer(Lowering *l, LLVMValueRef function, LLVMTypeRef result, Args args) {
    return LLVMBuildCall2(l->builder, type_of_call(l, result, args), function, args.items,
                          (unsigned)args.count, "");
}

LLVMValueRef call_symbol(Lowering *l, const char *symbol, LLVMTypeRef result, Args args) {
    LLVMTypeRef type = type_of_call(l, result, args);
    return LLVMBuildCall2(l->builder, type, declare_function(l, symbol, type), args.items,
                          (unsigned)args.count, "");
}

LLVMValueRef call_intrinsic(Lowering *l, const char *name, Overloads overloads, Args args) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id != 0);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(l->module, id, overloads.items, overloads.count);
    return LLVMBuildCall2(l->builder, LLVMGlobalGetValueType(function), function, args.items,
                          (unsigned)args.count, "");
}

LLVMValueRef call_libm(Lowering *l, const char *name, LLVMTypeRef result, Args args) {
    enum { NO_MEMORY_EFFECTS = 0 };
    bool is_new = !LLVMGetNamedFunction(l->module, name);
    LLVMValueRef call = call_symbol(l, name, result, args);
    if (is_new) {
        add_attribute_with(l, LLVMGetCalledValue(call), "memory", NO_MEMORY_EFFECTS);
        add_attribute(l, LLVMGetCalledValue(call), "willreturn");
        /* LLVM would rewrite a function that it knows, and it takes fmod never to give a NaN. */
        add_attribute(l, LLVMGetCalledValue(call), "nobuiltin");
    }
    return call;
}

LLVMValueRef call_runtime(Lowering *l, const char *name, LLVMTypeRef result, Args args) {
    PartList all = {0};
    PUSH(l->arena, &all, l->frame->context);
    for (size_t i = 0; i < args.count; i++)
        PUSH(l->arena, &all, args.items[i]);
    return call_symbol(l, name, result, ARGS_OF(all));
}

LLVMValueRef outside_address(Lowering *l, const char *prefix, const Op *symbol) {
    const char *name = object_symbol(l->arena, prefix, symbol_name(symbol));
    LLVMValueRef global = LLVMGetNamedGlobal(l->module, name);
    return global ? global : LLVMAddGlobal(l->module, LLVMArrayType2(l->i8, 0), name);
}

LLVMValueRef const_global(Lowering *l, LLVMValueRef contents, unsigned alignment) {
    LLVMValueRef global = LLVMAddGlobal(l->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, alignment);
    return global;
}

LLVMValueRef const_text(Lowering *l, Text text) {
    const char *key = intern(l->unit->context, text);
    LLVMValueRef global = map_get(&l->unit->constants, key);
    if (!global) {
        global = const_global(l, LLVMConstStringInContext2(l->llvm, key, text.length, false), 1);
        map_put(&l->unit->constants, key, global);
    }
    return global;
}

LLVMValueRef metadata_node(Lowering *l, LLVMMetadataRef *items, size_t count) {
    return LLVMMetadataAsValue(l->llvm, LLVMMDNodeInContext2(l->llvm, items, count));
}

LLVMMetadataRef metadata_text(Lowering *l, const char *text) {
    return LLVMMDStringInContext2(l->llvm, text, strlen(text));
}
