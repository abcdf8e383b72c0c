#include "jit/fences.h"

#include <stdbool.h>
#include <string.h>

enum {
    LEAST_REGISTER_BITS = 128,
    MOST_REGISTER_BITS = 512,
    MAX_FILLED_LANES = 256,
    MAX_OPERANDS = 3
};

static bool is_vector(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

/* 0 unless it is a vector of floats. */
static unsigned float_bits(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(is_vector(type) ? LLVMGetElementType(type) : type);
    if (!is_vector(type))
        return 0;
    return kind == LLVMDoubleTypeKind  ? 64
           : kind == LLVMFloatTypeKind ? 32
           : kind == LLVMHalfTypeKind  ? 16
                                       : 0;
}

LLVMValueRef call_overloaded(LLVMBuilderRef builder, unsigned id, LLVMValueRef *args,
                             unsigned count) {
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef type = LLVMTypeOf(args[0]);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(module, id, &type, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, args, count, "");
}

unsigned intrinsic_id(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

/* The intrinsic takes floats, so other vectors pass through it as f32s if their size allows. */
LLVMValueRef build_fence(LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_vector(type) && float_bits(type) < 32) {
        unsigned width = float_bits(type) ? 16 : LLVMGetIntTypeWidth(LLVMGetElementType(type));
        unsigned bits = width * LLVMGetVectorSize(type);
        if (width % 8 || bits % 32)
            return value;
        LLVMTypeRef f32 = LLVMFloatTypeInContext(LLVMGetTypeContext(type));
        value = LLVMBuildBitCast(builder, value, LLVMVectorType(f32, bits / 32), "");
    }
    value = call_overloaded(builder, intrinsic_id("llvm.arithmetic.fence"), &value, 1);
    return LLVMBuildBitCast(builder, value, type, "");
}

unsigned called_intrinsic(LLVMValueRef instruction) {
    return LLVMIsAIntrinsicInst(instruction) ? LLVMGetIntrinsicID(LLVMGetCalledValue(instruction))
                                             : 0;
}

/* How many operands it has, if it can raise an exception; otherwise 0. */
static unsigned count_raising_operands(LLVMValueRef instruction) {
    static const char *const raising[] = {"llvm.sqrt",    "llvm.fma",    "llvm.fmuladd",
                                          "llvm.maxnum",  "llvm.minnum", "llvm.maximum",
                                          "llvm.minimum", "llvm.floor",  "llvm.ceil",
                                          "llvm.trunc",   "llvm.round",  "llvm.roundeven"};
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFCmp:
        return 2;
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMFPTrunc:
        return 1;
    case LLVMFPExt:
        return float_bits(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == 16;
    default:
        for (size_t i = 0; i < sizeof raising / sizeof *raising; i++)
            if (called_intrinsic(instruction) == intrinsic_id(raising[i]))
                return LLVMGetNumArgOperands(instruction);
        return 0;
    }
}

/* The first `lanes` lanes of `vector`, starting again from its first if it has too few. */
static LLVMValueRef resize(LLVMBuilderRef builder, LLVMValueRef vector, unsigned lanes) {
    LLVMTypeRef type = LLVMTypeOf(vector), i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef picks[MAX_FILLED_LANES];
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = LLVMConstInt(i32, i % LLVMGetVectorSize(type), false);
    return LLVMBuildShuffleVector(builder, vector, LLVMGetPoison(type),
                                  LLVMConstVector(picks, lanes), "");
}

/* This marks the narrowing of a filled result, so that the next op can take that as it is. */
static unsigned filled_mark(LLVMValueRef value) {
    static const char name[] = "kiln.filled";
    return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), name, strlen(name));
}

static LLVMValueRef filled(LLVMBuilderRef builder, LLVMValueRef vector, unsigned lanes) {
    if (LLVMIsAShuffleVectorInst(vector) && LLVMGetMetadata(vector, filled_mark(vector)) &&
        LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(vector, 0))) == lanes)
        return LLVMGetOperand(vector, 0);
    return build_fence(builder, resize(builder, vector, lanes));
}

static LLVMValueRef rebuild(LLVMBuilderRef builder, LLVMValueRef instruction,
                            LLVMValueRef *operands, unsigned count) {
    LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    if (code == LLVMCall)
        return call_overloaded(builder, called_intrinsic(instruction), operands, count);
    if (code == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1],
                             "");
    if (count == 2)
        return LLVMBuildBinOp(builder, code, operands[0], operands[1], "");
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(instruction));
    return LLVMBuildCast(builder, code, operands[0],
                         LLVMVectorType(element, LLVMGetVectorSize(LLVMTypeOf(operands[0]))), "");
}

void fill_registers(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (!is_vector(LLVMTypeOf(instruction)) || LLVMGetNumOperands(instruction) == 0)
        return;
    unsigned used = LLVMGetVectorSize(LLVMTypeOf(instruction)), lanes = 1;
    unsigned width = float_bits(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    while (width && (lanes < used || lanes * width < LEAST_REGISTER_BITS))
        lanes *= 2;
    bool has_spare_lanes =
        used > 1 && lanes > used && used * width % MOST_REGISTER_BITS && lanes <= MAX_FILLED_LANES;
    unsigned count = has_spare_lanes ? count_raising_operands(instruction) : 0;
    if (!count)
        return;
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef operands[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++)
        operands[i] = filled(builder, LLVMGetOperand(instruction, i), lanes);
    LLVMValueRef wide = rebuild(builder, instruction, operands, count);
    if (LLVMCanValueUseFastMathFlags(wide))
        LLVMSetFastMathFlags(wide, LLVMGetFastMathFlags(instruction));
    LLVMValueRef narrow = resize(builder, wide, used);
    LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(narrow));
    LLVMSetMetadata(narrow, filled_mark(narrow),
                    LLVMMetadataAsValue(llvm, LLVMMDNodeInContext2(llvm, NULL, 0)));
    LLVMReplaceAllUsesWith(instruction, narrow);
    LLVMInstructionEraseFromParent(instruction);
}
