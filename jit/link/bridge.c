#include "jit/link/bridge.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef struct BridgeBuilder {
    Arena *arena;
    const ffi_cif *type;
    const char *symbol;
    LLVMTargetMachineRef machine;
    LLVMContextRef llvm;
    LLVMBuilderRef ir;
    LLVMMemoryBufferRef buffer;
    Text *object;
} BridgeBuilder;

static LLVMTypeRef llvm_type(const BridgeBuilder *b, const ffi_type *type) {
    if (type->type == FFI_TYPE_VOID)
        return LLVMVoidTypeInContext(b->llvm);
    if (is_ffi_float(type))
        return type->size == 2   ? LLVMHalfTypeInContext(b->llvm)
               : type->size == 4 ? LLVMFloatTypeInContext(b->llvm)
                                 : LLVMDoubleTypeInContext(b->llvm);
    if (!type->elements)
        return LLVMIntTypeInContext(b->llvm, 8 * (unsigned)type->size);
    LIST(LLVMTypeRef) members = {0};
    for (ffi_type **member = type->elements; *member; member++)
        PUSH(b->arena, &members, llvm_type(b, *member));
    if (type->type == FFI_TYPE_COMPLEX)
        PUSH(b->arena, &members, llvm_type(b, type->elements[0]));
    return LLVMStructTypeInContext(b->llvm, members.items, (unsigned)members.count, false);
}

static void build_call(const BridgeBuilder *b, LLVMValueRef bridge) {
    unsigned count = b->type->nargs;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(b->llvm, 0);
    LLVMTypeRef *types = NEW_ARRAY(b->arena, LLVMTypeRef, count);
    LLVMValueRef *arguments = NEW_ARRAY(b->arena, LLVMValueRef, count);
    LLVMPositionBuilderAtEnd(b->ir, LLVMAppendBasicBlockInContext(b->llvm, bridge, ""));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(b->llvm), i, false);
        LLVMValueRef word = LLVMBuildGEP2(b->ir, pointer, LLVMGetParam(bridge, 2), &index, 1, "");
        types[i] = llvm_type(b, b->type->arg_types[i]);
        arguments[i] =
            LLVMBuildLoad2(b->ir, types[i], LLVMBuildLoad2(b->ir, pointer, word, ""), "");
    }
    LLVMTypeRef callee = LLVMFunctionType(llvm_type(b, b->type->rtype), types, count, false);
    LLVMValueRef result =
        LLVMBuildCall2(b->ir, callee, LLVMGetParam(bridge, 0), arguments, count, "");
    if (b->type->rtype->type != FFI_TYPE_VOID)
        LLVMBuildStore(b->ir, result, LLVMGetParam(bridge, 1));
    LLVMBuildRetVoid(b->ir);
}

static Status build_and_emit(void *data) {
    BridgeBuilder *b = data;
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("bridge", b->llvm);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(b->llvm, 0);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(b->llvm),
                                        (LLVMTypeRef[]){pointer, pointer, pointer}, 3, false);
    LLVMValueRef bridge = LLVMAddFunction(module, b->symbol, type);
    unsigned nounwind = LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind"));
    LLVMAddAttributeAtIndex(bridge, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(b->llvm, nounwind, 0));
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(b->machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    build_call(b, bridge);
    char *failure = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(b->machine, module, LLVMObjectFile, &failure,
                                            &b->buffer)) {
        LLVMDisposeMessage(failure);
        return STATUS_UNSUPPORTED;
    }
    size_t size = LLVMGetBufferSize(b->buffer);
    *b->object = (Text){arena_copy(b->arena, LLVMGetBufferStart(b->buffer), size, 1), size};
    return STATUS_OK;
}

Status compile_bridge(Arena *arena, Machines *machines, const struct Cpu *cpu, const ffi_cif *type,
                      const char *symbol, Text *object) {
    BridgeBuilder b = {arena, type, symbol, borrow_machine(machines, cpu, true), .object = object};
    if (!b.machine)
        return STATUS_UNSUPPORTED;
    b.llvm = LLVMContextCreate();
    b.ir = LLVMCreateBuilderInContext(b.llvm);
    Status status = arena_guard(arena->guard, build_and_emit, &b);
    if (b.buffer)
        LLVMDisposeMemoryBuffer(b.buffer);
    LLVMDisposeBuilder(b.ir);
    LLVMContextDispose(b.llvm);
    return_machine(machines, b.machine, true);
    return status;
}
