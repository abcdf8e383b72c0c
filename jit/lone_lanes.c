#include "jit/lone_lanes.h"

#include <stdbool.h>
#include <string.h>

enum { NOT_ONE = -1 };

static int only_lane(LLVMValueRef mask) {
    int found = NOT_ONE;
    if (!LLVMIsAConstantVector(mask))
        return NOT_ONE;
    for (int lane = 0; lane < LLVMGetNumOperands(mask); lane++) {
        LLVMValueRef bit = LLVMGetOperand(mask, lane);
        if (!LLVMIsAConstantInt(bit) || LLVMIsNull(bit))
            continue;
        if (found != NOT_ONE)
            return NOT_ONE;
        found = lane;
    }
    return found;
}

static void store_if_lone(LLVMBuilderRef builder, LLVMValueRef store) {
    int lane = only_lane(LLVMGetOperand(store, LLVMGetNumArgOperands(store) - 1));
    if (lane == NOT_ONE)
        return;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(store)));
    LLVMValueRef index = LLVMConstInt(i32, lane, false);
    LLVMPositionBuilderBefore(builder, store);
    LLVMValueRef item = LLVMBuildExtractElement(builder, LLVMGetOperand(store, 0), index, "");
    LLVMValueRef address =
        LLVMBuildGEP2(builder, LLVMTypeOf(item), LLVMGetOperand(store, 1), &index, 1, "");
    LLVMSetAlignment(LLVMBuildStore(builder, item, address), 1);
    LLVMInstructionEraseFromParent(store);
}

void store_lone_lanes(LLVMModuleRef module) {
    static const char name[] = "llvm.masked.store";
    unsigned masked_store = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        LLVMUseRef next = LLVMGetIntrinsicID(f) == masked_store ? LLVMGetFirstUse(f) : NULL;
        for (LLVMUseRef use = next; use; use = next) {
            next = LLVMGetNextUse(use);
            store_if_lone(builder, LLVMGetUser(use));
        }
    }
    LLVMDisposeBuilder(builder);
}
