#include "jit/repairs.h"

#include "dialects/core/support/limits.h"
#include "jit/fences.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

enum { NOT_ONE = -1, SAFE_BYTES = 32 };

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

/* The back end turns a masked store of one lane into a scalar store, but forgets a truncation that
 * it has folded in, and so writes past the element. */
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

/* It reads the wrong bit for the last lanes of i1, if they do not fill a byte. */
static void load_whole_bytes(LLVMBuilderRef builder, LLVMValueRef load) {
    LLVMTypeRef type = LLVMTypeOf(load);
    LLVMContextRef llvm = LLVMGetTypeContext(type);
    LLVMTypeRef bit = LLVMInt1TypeInContext(llvm), i32 = LLVMInt32TypeInContext(llvm);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetElementType(type) != bit ||
        LLVMGetVectorSize(type) % CHAR_BIT == 0)
        return;
    unsigned count = LLVMGetVectorSize(type);
    LLVMValueRef lanes = LLVMConstNull(LLVMVectorType(i32, count));
    LLVMPositionBuilderBefore(builder, load);
    for (unsigned i = 1; i < count; i++)
        lanes = LLVMBuildInsertElement(builder, lanes, LLVMConstInt(i32, i, false),
                                       LLVMConstInt(i32, i, false), "");
    LLVMValueRef whole = LLVMBuildLoad2(builder, LLVMVectorType(bit, count + -count % CHAR_BIT),
                                        LLVMGetOperand(load, 0), "");
    LLVMSetAlignment(whole, LLVMGetAlignment(load));
    LLVMReplaceAllUsesWith(load, LLVMBuildShuffleVector(builder, whole, whole, lanes, ""));
    LLVMInstructionEraseFromParent(load);
}

static void replace(LLVMValueRef instruction, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

static bool is_on_constants(LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!LLVMIsConstant(LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

/* LLVM's vectorizer makes a splat of a hidden constant by inserting it and then shuffling. */
static void fold_if_splat(LLVMValueRef shuffle) {
    LLVMValueRef insert = LLVMGetOperand(shuffle, 0);
    if (!LLVMIsAInsertElementInst(insert) || !is_on_constants(insert) ||
        !LLVMIsNull(LLVMGetOperand(insert, 2)))
        return;
    unsigned lanes = LLVMGetNumMaskElements(shuffle);
    for (unsigned i = 0; i < lanes; i++)
        if (LLVMGetMaskValue(shuffle, i) != 0)
            return;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(shuffle)));
    LLVMValueRef first = LLVMConstInsertElement(
        LLVMGetOperand(insert, 0), LLVMGetOperand(insert, 1), LLVMGetOperand(insert, 2));
    replace(shuffle,
            LLVMConstShuffleVector(first, first, LLVMConstNull(LLVMVectorType(i32, lanes))));
}

/* It finds the high half of a product only if both factors are widened in the same block. */
static void sink_widening(LLVMBuilderRef builder, LLVMValueRef product) {
    LLVMValueRef factors[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1)};
    if (LLVMGetTypeKind(LLVMTypeOf(product)) != LLVMVectorTypeKind ||
        !LLVMIsASExtInst(factors[0]) || !LLVMIsASExtInst(factors[1]) || !LLVMGetFirstUse(product))
        return;
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(product));
    LLVMOpcode code = LLVMGetInstructionOpcode(user);
    LLVMPositionBuilderBefore(builder, product);
    for (unsigned i = 0; i < 2 && (code == LLVMLShr || code == LLVMAShr); i++)
        if (LLVMGetInstructionParent(factors[i]) != LLVMGetInstructionParent(product))
            LLVMSetOperand(
                product, i,
                LLVMBuildSExt(builder, LLVMGetOperand(factors[i], 0), LLVMTypeOf(product), ""));
}

static bool has_many_bytes(LLVMValueRef vector) {
    LLVMTypeRef type = LLVMTypeOf(vector);
    return LLVMGetElementType(type) == LLVMInt8TypeInContext(LLVMGetTypeContext(type)) &&
           LLVMGetVectorSize(type) > SAFE_BYTES;
}

/* Whether it does more than splat a lane, or join or cut vectors. */
static bool permutes(LLVMValueRef shuffle) {
    bool is_run = true, is_splat = true;
    int first = LLVMGetMaskValue(shuffle, 0);
    for (unsigned i = 1; i < LLVMGetNumMaskElements(shuffle); i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        is_run &= lane < 0 || lane == first + (int)i;
        is_splat &= lane < 0 || lane == first;
    }
    return !is_run && !is_splat;
}

/* Its lowerings of a shuffle of 64 bytes can undo each other for ever, when it knows that some
 * lanes are zero or unused. So the shuffle is fenced off from what is around it, and picks every
 * lane. */
static void isolate_shuffle(LLVMBuilderRef builder, LLVMValueRef shuffle) {
    unsigned lanes = LLVMGetNumMaskElements(shuffle);
    if (lanes > MAX_WHOLE_LANES)
        return;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(shuffle)));
    LLVMValueRef picks[MAX_WHOLE_LANES], sides[2];
    int lane = 0;
    for (unsigned i = 0; i < lanes; i++) {
        lane = LLVMGetMaskValue(shuffle, i) < 0 ? lane : LLVMGetMaskValue(shuffle, i);
        picks[i] = LLVMConstInt(i32, lane, false);
    }
    LLVMPositionBuilderBefore(builder, shuffle);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef side = LLVMGetOperand(shuffle, i);
        sides[i] = LLVMIsUndef(side) ? side : build_fence(builder, side);
    }
    LLVMValueRef mask = LLVMConstVector(picks, lanes);
    replace(shuffle,
            build_fence(builder, LLVMBuildShuffleVector(builder, sides[0], sides[1], mask, "")));
}

static bool calls(LLVMValueRef instruction, const char *intrinsic) {
    size_t length;
    return LLVMIsAIntrinsicInst(instruction) &&
           strncmp(LLVMGetValueName2(LLVMGetCalledValue(instruction), &length), intrinsic,
                   strlen(intrinsic)) == 0;
}

static void repair_block(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
    for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
        next = LLVMGetNextInstruction(at);
        if (LLVMIsALoadInst(at))
            load_whole_bytes(builder, at);
        else if (calls(at, "llvm.masked.store"))
            store_if_lone(builder, at);
        else if (calls(at, "llvm.arithmetic.fence") && is_on_constants(at))
            replace(at, LLVMGetOperand(at, 0)); /* it picks instructions by seeing constants */
        else if (LLVMGetInstructionOpcode(at) == LLVMMul)
            sink_widening(builder, at);
        else if (LLVMIsAShuffleVectorInst(at) && has_many_bytes(at) && permutes(at))
            isolate_shuffle(builder, at);
        else if (LLVMIsAShuffleVectorInst(at))
            fold_if_splat(at);
        else
            fill_registers(builder, at);
    }
}

void repair_for_back_end(LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(f); b; b = LLVMGetNextBasicBlock(b))
            repair_block(builder, b);
    LLVMDisposeBuilder(builder);
}
