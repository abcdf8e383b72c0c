#include "jit/strength.h"

#include "jit/fences.h"

#include <stdbool.h>
#include <stddef.h>

/* More counters than this would not stay in registers. */
enum { MAX_COUNTERS = 4 };

static const char opaque[] = "llvm.expect";

LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef index) {
    LLVMValueRef args[] = {index, LLVMConstNull(LLVMTypeOf(index))};
    return call_overloaded(builder, intrinsic_id(opaque), args, 2);
}

/* A phi that starts at `first`, and whose next value is the `sum` of itself and `step`. */
typedef struct Index {
    LLVMValueRef phi, first, step, sum;
    LLVMBasicBlockRef preheader, head, latch;
    unsigned back_edge; /* which of the phi's operands is the sum */
} Index;

static bool is_in(LLVMValueRef value, LLVMBasicBlockRef block) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

static bool has_opaque_copy(LLVMValueRef value) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (called_intrinsic(LLVMGetUser(use)) == intrinsic_id(opaque))
            return true;
    return false;
}

static bool find_index(LLVMValueRef phi, Index *out) {
    for (unsigned back = 0; back < 2 && LLVMCountIncoming(phi) == 2; back++) {
        LLVMValueRef sum = LLVMGetIncomingValue(phi, back);
        if (LLVMGetInstructionOpcode(sum) != LLVMAdd || !has_opaque_copy(sum) ||
            (LLVMGetOperand(sum, 0) != phi && LLVMGetOperand(sum, 1) != phi))
            continue;
        *out = (Index){.phi = phi,
                       .first = LLVMGetIncomingValue(phi, !back),
                       .step = LLVMGetOperand(sum, LLVMGetOperand(sum, 0) == phi),
                       .sum = sum,
                       .preheader = LLVMGetIncomingBlock(phi, !back),
                       .head = LLVMGetInstructionParent(phi),
                       .latch = LLVMGetIncomingBlock(phi, back),
                       .back_edge = back};
        return true;
    }
    return false;
}

/* What `op` multiplies or shifts the index by, if the loop leaves that alone. Otherwise NULL. */
static LLVMValueRef factor_of(const Index *index, LLVMValueRef op) {
    LLVMOpcode code = LLVMGetInstructionOpcode(op);
    if (code != LLVMMul && code != LLVMShl)
        return NULL;
    unsigned side = code == LLVMMul && LLVMGetOperand(op, 1) == index->phi;
    LLVMValueRef factor = LLVMGetOperand(op, !side);
    return LLVMGetOperand(op, side) == index->phi && !is_in(factor, index->head) ? factor : NULL;
}

static void replace_by_counter(LLVMBuilderRef builder, const Index *index, LLVMValueRef multiple) {
    LLVMOpcode code = LLVMGetInstructionOpcode(multiple);
    LLVMValueRef factor = factor_of(index, multiple);
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(index->preheader));
    LLVMValueRef first = LLVMBuildBinOp(builder, code, index->first, factor, "");
    LLVMValueRef step = LLVMBuildBinOp(builder, code, index->step, factor, "");
    LLVMPositionBuilderBefore(builder, index->phi);
    LLVMValueRef counter = LLVMBuildPhi(builder, LLVMTypeOf(multiple), "");
    LLVMPositionBuilderBefore(builder, index->sum);
    LLVMValueRef next = build_opaque(builder, LLVMBuildAdd(builder, counter, step, ""));
    LLVMAddIncoming(counter, (LLVMValueRef[]){first, next},
                    (LLVMBasicBlockRef[]){index->preheader, index->head}, 2);
    LLVMReplaceAllUsesWith(multiple, counter);
    LLVMInstructionEraseFromParent(multiple);
}

static void reduce_loop(LLVMBuilderRef builder, LLVMBasicBlockRef head) {
    Index index;
    LLVMValueRef at = LLVMGetFirstInstruction(head);
    while (LLVMIsAPHINode(at) && !find_index(at, &index))
        at = LLVMGetNextInstruction(at);
    if (!LLVMIsAPHINode(at))
        return;
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(index.sum));
    LLVMSetOperand(index.phi, index.back_edge, build_opaque(builder, index.sum));
    if (index.latch != head || index.preheader == head || is_in(index.step, head))
        return;
    size_t count = 0;
    for (LLVMValueRef next; at && count < MAX_COUNTERS; at = next) {
        next = LLVMGetNextInstruction(at);
        if (factor_of(&index, at)) {
            replace_by_counter(builder, &index, at);
            count++;
        }
    }
}

void reduce_strength(LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(f); b; b = LLVMGetNextBasicBlock(b))
            reduce_loop(builder, b);
    LLVMDisposeBuilder(builder);
}
