#include "jit/long_blocks.h"

#include <string.h>

enum { MAX_BLOCK_LENGTH = 512, STORE_LENGTH = 8, COPY_LENGTH = 32 };

/* The schedulers' time is cubic in a block's stores, and a short copy becomes several. */
static size_t length_of(LLVMValueRef instruction) {
    if (LLVMIsAMemIntrinsic(instruction))
        return COPY_LENGTH;
    return LLVMIsAStoreInst(instruction) ? STORE_LENGTH : 1;
}

/* The instruction before which the block should be cut, or NULL. */
static LLVMValueRef find_cut(LLVMBasicBlockRef block) {
    size_t length = 0;
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    for (; at && length < MAX_BLOCK_LENGTH; at = LLVMGetNextInstruction(at))
        length = LLVMIsAPHINode(at) || LLVMIsAAllocaInst(at) ? 0 : length + length_of(at);
    return at;
}

static void move_to_builder(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(builder, instruction);
}

/* The back end joins the blocks again before its last scheduler runs, but that stops at a label.
 * This intrinsic is a label and nothing else. */
static void build_label(LLVMBuilderRef builder, LLVMModuleRef module) {
    static const char name[] = "llvm.codeview.annotation";
    LLVMContextRef llvm = LLVMGetModuleContext(module);
    LLVMValueRef label =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    LLVMValueRef no_text = LLVMMetadataAsValue(llvm, LLVMMDNodeInContext2(llvm, NULL, 0));
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(label), label, &no_text, 1, "");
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
    build_label(builder, LLVMGetGlobalParent(LLVMGetBasicBlockParent(block)));
    LLVMBuildBr(builder, block);
    /* A block whose address is taken is not merged before instructions are selected. */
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
