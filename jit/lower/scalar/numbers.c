#include "jit/lower/scalar/numbers.h"

static bool is_vector_type(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

size_t count_lanes(LLVMTypeRef type) { return is_vector_type(type) ? LLVMGetVectorSize(type) : 1; }

LLVMTypeRef lane_type(LLVMTypeRef type) {
    return is_vector_type(type) ? LLVMGetElementType(type) : type;
}

LLVMValueRef uniform_constant(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsConstant(value))
        return NULL;
    LLVMValueRef first = is_vector_type(type) ? LLVMGetAggregateElement(value, 0) : value;
    for (size_t i = 1; i < count_lanes(type); i++)
        if (LLVMGetAggregateElement(value, i) != first)
            return NULL;
    return LLVMIsAConstantInt(first) || LLVMIsAConstantFP(first) ? first : NULL;
}

LLVMTypeRef integers_like(Lowering *l, LLVMValueRef like, unsigned width) {
    return shaped_like(LLVMTypeOf(like), LLVMIntTypeInContext(l->llvm, width));
}

LLVMValueRef int_like(Lowering *l, LLVMValueRef like, Int128 value) {
    return const_int(l, LLVMTypeOf(like), value);
}

LLVMValueRef bits_of(Lowering *l, LLVMValueRef value) {
    LLVMTypeRef lane = lane_type(LLVMTypeOf(value));
    unsigned width = lane == l->f64 ? 64 : lane == l->f32 ? 32 : 16;
    return LLVMBuildBitCast(l->builder, value, integers_like(l, value, width), "");
}

LLVMValueRef compare_to(Lowering *l, LLVMIntPredicate predicate, LLVMValueRef value, Int128 with) {
    return LLVMBuildICmp(l->builder, predicate, value, int_like(l, value, with), "");
}

LLVMValueRef choose(Lowering *l, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildSelect(l->builder, condition, a, b, "");
}

LLVMValueRef intrinsic(Lowering *l, const char *name, Args args) {
    return call_intrinsic(l, name, OVERLOADS(LLVMTypeOf(args.items[0])), args);
}

LLVMValueRef any_lane(Lowering *l, LLVMValueRef conditions) {
    if (!is_vector_type(LLVMTypeOf(conditions)))
        return conditions;
    return intrinsic(l, "llvm.vector.reduce.or", ARGS(conditions));
}

LLVMValueRef with_fastmath(LLVMValueRef value, uint32_t fastmath) {
    _Static_assert((int)FASTMATH_REASSOC == LLVMFastMathAllowReassoc &&
                       (int)FASTMATH_NSZ == LLVMFastMathNoSignedZeros &&
                       (int)FASTMATH_AFN == LLVMFastMathApproxFunc,
                   "arith numbers its flags as LLVM does");
    if (fastmath && LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, fastmath);
    return value;
}

LLVMValueRef to_working(Lowering *l, const Type *element, LLVMValueRef value) {
    LLVMTypeRef floats = shaped_like(LLVMTypeOf(value), l->f32);
    if (element->float_kind == FLOAT_F16)
        return LLVMBuildFPExt(l->builder, value, floats, "");
    if (is_byte_float(element))
        return byte_float_to_f32(l, element->float_kind, value);
    if (!is_emulated_float(element))
        return value;
    LLVMValueRef bits = LLVMBuildZExt(l->builder, value, integers_like(l, value, 32), "");
    bits = LLVMBuildShl(l->builder, bits, int_like(l, bits, 16), "");
    return LLVMBuildBitCast(l->builder, bits, floats, "");
}

LLVMValueRef to_f64(Lowering *l, const Type *element, LLVMValueRef value) {
    LLVMTypeRef doubles = shaped_like(LLVMTypeOf(value), l->f64);
    return LLVMBuildFPCast(l->builder, to_working(l, element, value), doubles, "");
}

LLVMValueRef round_to_odd_f32(Lowering *l, LLVMValueRef value) {
    if (lane_type(LLVMTypeOf(value)) == l->f32)
        return value;
    LLVMBuilderRef b = l->builder;
    LLVMValueRef nearest = LLVMBuildFPTrunc(b, value, shaped_like(LLVMTypeOf(value), l->f32), "");
    LLVMValueRef back = LLVMBuildFPExt(b, nearest, LLVMTypeOf(value), "");
    LLVMValueRef bits = bits_of(l, nearest);
    LLVMValueRef overshot = LLVMBuildICmp(b, LLVMIntUGT, bits_of(l, back), bits_of(l, value), "");
    LLVMValueRef odd = LLVMBuildSub(b, bits, LLVMBuildZExt(b, overshot, LLVMTypeOf(bits), ""), "");
    odd = LLVMBuildOr(b, odd, int_like(l, bits, 1), "");
    LLVMValueRef is_inexact = LLVMBuildFCmp(b, LLVMRealONE, back, value, "");
    return LLVMBuildBitCast(b, choose(l, is_inexact, odd, bits), LLVMTypeOf(nearest), "");
}

/* By hand, because the instructions that some CPUs have for this flush subnormals. */
static LLVMValueRef round_to_bf16(Lowering *l, LLVMValueRef value) {
    enum { BELOW_HALF = 0x7fff, QUIET = 0x400000 };
    LLVMBuilderRef b = l->builder;
    LLVMValueRef bits = bits_of(l, value), dropped = int_like(l, bits, 16);
    LLVMValueRef is_odd =
        LLVMBuildAnd(b, LLVMBuildLShr(b, bits, dropped, ""), int_like(l, bits, 1), "");
    LLVMValueRef rounded = LLVMBuildAdd(b, bits, int_like(l, bits, BELOW_HALF), "");
    rounded = choose(l, LLVMBuildFCmp(b, LLVMRealUNO, value, value, ""),
                     LLVMBuildOr(b, bits, int_like(l, bits, QUIET), ""),
                     LLVMBuildAdd(b, rounded, is_odd, ""));
    return LLVMBuildTrunc(b, LLVMBuildLShr(b, rounded, dropped, ""), integers_like(l, bits, 16),
                          "");
}

LLVMValueRef round_to(Lowering *l, const Type *element, LLVMValueRef value) {
    if (element->width < 32)
        value = round_to_odd_f32(l, value);
    if (is_byte_float(element))
        return f32_to_byte_float(l, element->float_kind, ROUND_TO_NEAREST_EVEN, value);
    if (is_emulated_float(element))
        return round_to_bf16(l, value);
    LLVMTypeRef type = shaped_like(LLVMTypeOf(value), lower_type(l, element));
    return LLVMBuildFPCast(l->builder, value, type, "");
}

static LLVMValueRef loosely_aligned(LLVMValueRef access) {
    LLVMSetAlignment(access, 1);
    return access;
}

LLVMValueRef in_pieces(Lowering *l, size_t lanes, LaneWork work, Args args, const void *data) {
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef whole = LLVMTypeOf(args.items[0]);
    if (!is_vector_type(whole))
        return work(l, args, data);
    size_t count = (size_t)ceil_div_i64(count_lanes(whole), lanes);
    LLVMTypeRef piece = lanes == 1 ? lane_type(whole) : LLVMVectorType(lane_type(whole), lanes);
    LLVMValueRef *slots = NEW_ARRAY(l->arena, LLVMValueRef, args.count);
    for (size_t i = 0; i < args.count; i++) {
        slots[i] = stack_temporary(l, LLVMArrayType2(piece, count));
        if (count * lanes > count_lanes(whole)) {
            LLVMValueRef last =
                LLVMBuildGEP2(b, piece, slots[i], ARGS(const_i64(l, count - 1)).items, 1, "");
            loosely_aligned(LLVMBuildStore(b, LLVMConstNull(piece), last));
        }
        loosely_aligned(LLVMBuildStore(b, args.items[i], slots[i]));
    }

    Repeat each = repeat_begin(l, const_i64(l, count));
    Args pieces = {NEW_ARRAY(l->arena, LLVMValueRef, args.count), args.count};
    LLVMValueRef address = NULL;
    for (size_t i = args.count; i-- > 0;) {
        address = LLVMBuildGEP2(b, piece, slots[i], &each.index, 1, "");
        pieces.items[i] = loosely_aligned(LLVMBuildLoad2(b, piece, address, ""));
    }
    loosely_aligned(LLVMBuildStore(b, work(l, pieces, data), address));
    repeat_end(l, each);
    return loosely_aligned(LLVMBuildLoad2(b, whole, slots[0], ""));
}

LLVMValueRef call_libm_lane(Lowering *l, Args args, const void *name) {
    LLVMTypeRef type = LLVMTypeOf(args.items[0]);
    return call_libm(l, type == l->f32 ? arena_printf(l->arena, "%sf", (const char *)name) : name,
                     type, args);
}

LLVMValueRef libm_by_lane(Lowering *l, const char *name, Args args) {
    return in_pieces(l, 1, call_libm_lane, args, name);
}
