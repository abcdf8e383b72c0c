/* Lowers the vector ops that lower-vectors leaves: those on 1-D vectors, casts of shape, and prints
 * of scalars. */
#include "dialects/arith/arith.h"
#include "jit/fences.h"
#include "jit/lower/vector/memory.h"

static unsigned lanes_of(LLVMValueRef vector) { return LLVMGetVectorSize(LLVMTypeOf(vector)); }

/* `count` lanes from `first` on; those past the end are poison. */
static LLVMValueRef emit_lane_range(Lowering *l, LLVMValueRef vector, unsigned first,
                                    unsigned count) {
    if (first == 0 && count == lanes_of(vector))
        return vector;
    LLVMValueRef *mask = NEW_ARRAY(l->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        mask[i] = first + i < lanes_of(vector) ? const_i32(l, (int32_t)(first + i))
                                               : LLVMGetPoison(l->i32);
    return LLVMBuildShuffleVector(l->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(mask, count), "");
}

static LLVMValueRef emit_lane(Lowering *l, LLVMValueRef vector, unsigned lane) {
    return LLVMBuildExtractElement(l->builder, vector, const_i64(l, lane), "");
}

/* LLVM shuffles vectors of one length, so the shorter is widened. */
static LLVMValueRef emit_shuffle(Lowering *l, const Op *op) {
    LLVMValueRef first = lowered_operand(l, op, 0), second = lowered_operand(l, op, 1);
    int64_t split = lanes_of(first), width = max_i64(split, lanes_of(second));
    Ints picks = op_ints(op, "mask");
    LLVMValueRef *mask = NEW_ARRAY(l->arena, LLVMValueRef, picks.count);
    bool has_poison = false;
    for (size_t i = 0; i < picks.count; i++) {
        int64_t pick = picks.items[i];
        has_poison |= pick == POISON_LANE;
        mask[i] = pick == POISON_LANE
                      ? LLVMGetPoison(l->i32)
                      : const_i32(l, (int32_t)(pick < split ? pick : pick - split + width));
    }
    first = emit_lane_range(l, first, 0, (unsigned)width);
    second = emit_lane_range(l, second, 0, (unsigned)width);
    LLVMValueRef shuffled = LLVMBuildShuffleVector(
        l->builder, first, second, LLVMConstVector(mask, (unsigned)picks.count), "");
    /* LLVM would move arithmetic to before the shuffle, and so do it on the lanes left behind. */
    if (is_float(type_of(result_of(op))->element) && (int64_t)picks.count < width)
        shuffled = build_fence(l->builder, shuffled);
    return has_poison ? LLVMBuildFreeze(l->builder, shuffled, "") : shuffled;
}

/* A position outside the vector stands for some lane within it, so that no poison is made. */
static LLVMValueRef emit_position(Lowering *l, const Op *op, LLVMValueRef vector) {
    int64_t stated = op_ints(op, "static_position").items[0];
    if (stated != DYNAMIC)
        return const_i64(l, max_i64(stated, 0));
    return call_intrinsic(
        l, "llvm.umin", OVERLOADS(l->i64),
        ARGS(lowered_operand(l, op, op->operands.count - 1), const_i64(l, lanes_of(vector) - 1)));
}

static LLVMValueRef emit_from_elements(Lowering *l, const Op *op, LLVMTypeRef type) {
    LLVMValueRef vector = LLVMGetPoison(type);
    for (size_t i = 0; i < op->operands.count; i++)
        vector = LLVMBuildInsertElement(l->builder, vector, lowered_operand(l, op, i),
                                        const_i64(l, (int64_t)i), "");
    return vector;
}

/* The count is clamped as a scalar, so that the lanes compare in one register. */
static LLVMValueRef emit_create_mask(Lowering *l, LLVMValueRef count, unsigned lanes) {
    LLVMTypeRef narrow = lanes <= 16 ? l->i32 : lanes <= 32 ? l->i16 : lanes < 128 ? l->i8 : l->i16;
    count = call_intrinsic(l, "llvm.smin", OVERLOADS(l->i64), ARGS(count, const_i64(l, lanes)));
    count = call_intrinsic(l, "llvm.smax", OVERLOADS(l->i64), ARGS(count, const_i64(l, 0)));
    LLVMValueRef *steps = NEW_ARRAY(l->arena, LLVMValueRef, lanes);
    for (unsigned i = 0; i < lanes; i++)
        steps[i] = const_int(l, narrow, i);
    LLVMValueRef limit = emit_splat(l, LLVMBuildTrunc(l->builder, count, narrow, ""), lanes);
    return LLVMBuildICmp(l->builder, LLVMIntSLT, LLVMConstVector(steps, lanes), limit, "");
}

typedef struct Combiner {
    OpCode code;
    const Type *element;
    uint32_t fastmath;
} Combiner;

/* `lhs` may be NULL, for nothing so far. */
static LLVMValueRef emit_combine(Lowering *l, Combiner how, LLVMValueRef lhs, LLVMValueRef rhs) {
    return lhs ? emit_arith(l, how.code, how.element, lhs, rhs, how.fastmath) : rhs;
}

static LLVMValueRef emit_tree(Lowering *l, Combiner how, LLVMValueRef vector) {
    LLVMValueRef odd_lanes = NULL;
    for (unsigned lanes = lanes_of(vector); lanes > 1; lanes /= 2) {
        if (lanes % 2)
            odd_lanes = emit_combine(l, how, odd_lanes, emit_lane(l, vector, lanes - 1));
        LLVMValueRef low = emit_lane_range(l, vector, 0, lanes / 2);
        vector = emit_combine(l, how, low, emit_lane_range(l, vector, lanes / 2, lanes / 2));
    }
    return emit_combine(l, how, odd_lanes, emit_lane(l, vector, 0));
}

static LLVMValueRef emit_reduction(Lowering *l, const Op *op) {
    static const char *const on_integers[] = {
        [COMBINE_ADD] = "llvm.vector.reduce.add",    [COMBINE_MUL] = "llvm.vector.reduce.mul",
        [COMBINE_MINUI] = "llvm.vector.reduce.umin", [COMBINE_MINSI] = "llvm.vector.reduce.smin",
        [COMBINE_MAXUI] = "llvm.vector.reduce.umax", [COMBINE_MAXSI] = "llvm.vector.reduce.smax",
        [COMBINE_AND] = "llvm.vector.reduce.and",    [COMBINE_OR] = "llvm.vector.reduce.or",
        [COMBINE_XOR] = "llvm.vector.reduce.xor",
    };
    CombiningKind kind = combining_kind_of(op);
    const Type *element = type_of(result_of(op));
    Combiner how = {combining_op(kind, element), element, (uint32_t)op_int(op, "fastmath", 0)};
    LLVMValueRef vector = lowered_operand(l, op, VREDUCE_SOURCE);
    LLVMValueRef total = op->operands.count > 1 ? lowered_operand(l, op, VREDUCE_ACC) : NULL;
    if (!is_float(element))
        return emit_combine(
            l, how, total,
            call_intrinsic(l, on_integers[kind], OVERLOADS(LLVMTypeOf(vector)), ARGS(vector)));
    if ((kind != COMBINE_ADD && kind != COMBINE_MUL) || how.fastmath & FASTMATH_REASSOC)
        return emit_combine(l, how, total, emit_tree(l, how, vector));
    for (unsigned i = 0; i < lanes_of(vector); i++)
        total = emit_combine(l, how, total, emit_lane(l, vector, i));
    return total;
}

static void emit_print_text(Lowering *l, Text text) {
    if (text.length)
        call_runtime(l, "rt_print_text", l->void_type,
                     ARGS(const_text(l, text), const_i64(l, (int64_t)text.length)));
}

static void emit_print_number(Lowering *l, const Type *type, LLVMValueRef number) {
    LLVMBuilderRef b = l->builder;
    if (is_float(type)) {
        call_runtime(l, "rt_print_float", l->void_type,
                     ARGS(LLVMBuildFPCast(b, number, l->f64, "")));
        return;
    }
    bool is_signed = is_integer(type) && type->signedness != UNSIGNED && !is_bool(type);
    if (type->width <= 64) {
        call_runtime(l, is_signed ? "rt_print_signed" : "rt_print_unsigned", l->void_type,
                     ARGS(LLVMBuildIntCast2(b, number, l->i64, is_signed, "")));
        return;
    }
    LLVMTypeRef wide = LLVMInt128TypeInContext(l->llvm);
    number = LLVMBuildIntCast2(b, number, wide, is_signed, "");
    LLVMValueRef low = LLVMBuildTrunc(b, number, l->i64, "");
    LLVMValueRef high =
        LLVMBuildTrunc(b, LLVMBuildLShr(b, number, const_int(l, wide, 64), ""), l->i64, "");
    call_runtime(l, "rt_print_wide", l->void_type, ARGS(low, high, const_i32(l, is_signed)));
}

static Status lower_print(Lowering *l, const Op *op) {
    static const char *const marks[] = {
        [PUNCTUATION_NONE] = "",   [PUNCTUATION_NEWLINE] = "\n", [PUNCTUATION_COMMA] = ", ",
        [PUNCTUATION_OPEN] = "( ", [PUNCTUATION_CLOSE] = " )",
    };
    if (op->operands.count)
        emit_print_number(l, type_of(op->operands.items[0]), lowered_operand(l, op, 0));
    const Attr *string = op_attr(op, "stringLiteral");
    emit_print_text(l, text_of(string ? string->text.data
                                      : marks[op_int(op, "punctuation", PUNCTUATION_NEWLINE)]));
    return STATUS_OK;
}

/* LLVM misfolds a cast between lanes whose widths do not divide each other, so those lanes are cut
 * from one long integer. */
static LLVMValueRef emit_bitcast(Lowering *l, const Op *op, LLVMValueRef value, LLVMTypeRef type) {
    LLVMBuilderRef b = l->builder;
    unsigned from = type_of(operand(op, 0))->element->width,
             to = type_of(result_of(op))->element->width;
    if (from % to == 0 || to % from == 0)
        return LLVMBuildBitCast(b, value, type, "");
    LLVMTypeRef whole = LLVMIntTypeInContext(l->llvm, from * lanes_of(value));
    LLVMValueRef bits = LLVMBuildBitCast(b, value, whole, ""), vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < lanes_of(vector); i++) {
        LLVMValueRef lane =
            LLVMBuildLShr(b, bits, LLVMConstInt(whole, (uint64_t)i * to, false), "");
        lane = LLVMBuildTrunc(b, lane, LLVMIntTypeInContext(l->llvm, to), "");
        lane = LLVMBuildBitCast(b, lane, LLVMGetElementType(type), "");
        vector = LLVMBuildInsertElement(b, vector, lane, const_i64(l, i), "");
    }
    return vector;
}

static LLVMValueRef emit_value(Lowering *l, const Op *op, LLVMTypeRef type) {
    LLVMValueRef first = op->operands.count ? lowered_operand(l, op, 0) : NULL;
    switch (op->code) {
    case VECTOR_BITCAST:
        return emit_bitcast(l, op, first, type);
    case VECTOR_BROADCAST:
        return emit_splat(l, first, LLVMGetVectorSize(type));
    case VECTOR_CREATE_MASK:
        return emit_create_mask(l, first, LLVMGetVectorSize(type));
    case VECTOR_EXTRACT:
        return LLVMBuildExtractElement(l->builder, first, emit_position(l, op, first), "");
    case VECTOR_FMA:
        return call_intrinsic(l, "llvm.fmuladd", OVERLOADS(type),
                              ARGS(first, lowered_operand(l, op, 1), lowered_operand(l, op, 2)));
    case VECTOR_FROM_ELEMENTS:
        return emit_from_elements(l, op, type);
    case VECTOR_INSERT: {
        LLVMValueRef dest = lowered_operand(l, op, VINSERT_DEST);
        return LLVMBuildInsertElement(l->builder, dest, first, emit_position(l, op, dest), "");
    }
    case VECTOR_REDUCTION:
        return emit_reduction(l, op);
    case VECTOR_SHAPE_CAST:
        return first;
    case VECTOR_SHUFFLE:
        return emit_shuffle(l, op);
    default:
        return NULL;
    }
}

/* AArch64 has an instruction for bytes of one sign, and x86 for unsigned bytes by signed ones. */
Status lower_byte_dot(Lowering *l, const Op *op) {
    LLVMValueRef addend = lowered_operand(l, op, 2);
    LLVMTypeRef sums = LLVMTypeOf(addend);
    unsigned lanes = LLVMGetVectorSize(sums);
    bool is_signed = op_int(op, "lhs_is_signed", 0);
    bool is_mixed = is_signed != op_int(op, "rhs_is_signed", 0);
    const char *name = is_mixed ? arena_printf(l->arena, "llvm.x86.avx512.vpdpbusd.%u", 32 * lanes)
                       : is_signed ? "llvm.aarch64.neon.sdot"
                                   : "llvm.aarch64.neon.udot";
    LLVMTypeRef types[3] = {sums, LLVMVectorType(l->i8, 4 * lanes)};
    if (is_mixed) /* Its factors are words in some versions of LLVM, and bytes in others. */
        LLVMGetParamTypes(LLVMIntrinsicGetType(LLVMGetTypeContext(sums),
                                               LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0),
                          types);
    LLVMValueRef lhs = LLVMBuildBitCast(l->builder, lowered_operand(l, op, 0), types[1], "");
    LLVMValueRef rhs = LLVMBuildBitCast(l->builder, lowered_operand(l, op, 1), types[1], "");
    return define_result(l, op,
                         call_intrinsic(l, name,
                                        is_mixed ? NO_OVERLOADS : OVERLOADS(sums, types[1]),
                                        ARGS(addend, lhs, rhs)));
}

Status lower_vector(Lowering *l, const Op *op) {
    IndexedAccess access;
    if (!is_primitive_vector_op(op))
        return cannot_lower(l, "is compiled only after lower-vectors");
    if (vector_access_of(op, &access))
        return lower_vector_access(l, op, &access);
    if (op_is(op, VECTOR_TYPE_CAST))
        return lower_vector_type_cast(l, op);
    if (op_is(op, VECTOR_PRINT))
        return lower_print(l, op);
    return define_result(l, op, emit_value(l, op, lower_type(l, type_of(result_of(op)))));
}
