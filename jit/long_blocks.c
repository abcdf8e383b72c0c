#include "jit/long_blocks.h"

#include <stddef.h>

enum { MAX_BLOCK_LENGTH = 512 };

/* The instruction before which the block should be cut, or NULL. */
static LLVMValueRef find_cut(LLVMBasicBlockRef block) {
    size_t length = 0;
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    for (; at && length < MAX_BLOCK_LENGTH; at = LLVMGetNextInstruction(at))
        length = LLVMIsAPHINode(at) || LLVMIsAAllocaInst(at) ? 0 : length + 1;
    return at;
}

static void move_to_builder(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(builder, instruction);
}

/* The head moves out, so that the phis of the block's successors stay right. They would be changed
 * along with the block's other uses if it had its terminator then. */
static void split_before(LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMValueRef cut) {
    LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(cut));
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(llvm, block, "");
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    LLVMInstructionRemoveFromParent(terminator);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(head));
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMInsertIntoBuilder(builder, terminator);

    LLVMPositionBuilderAtEnd(builder, head);
    while (LLVMGetFirstInstruction(block) != cut)
        move_to_builder(builder, LLVMGetFirstInstruction(block));
    LLVMBuildBr(builder, block);
    /* A block whose address is taken is not merged again. */
    LLVMBlockAddress(LLVMGetBasicBlockParent(block), block);
}

void split_long_blocks(LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(f); b; b = LLVMGetNextBasicBlock(b))
            for (LLVMValueRef cut; (cut = find_cut(b));)
                split_before(builder, b, cut);
    LLVMDisposeBuilder(builder);
}
