/* Float arithmetic in the working type, and casts to floats. */
#include "jit/lower/scalar/approximate/lanes.h"

/* One compare and select, or just the CPU's own minimum or maximum. It keeps a NaN in `value`. */
static LLVMValueRef bound_by_constant(Lowering *l, bool is_maximum, LLVMValueRef value,
                                      LLVMValueRef bound, double known) {
    bool wins_ties = known == 0 && !signbit(known) == is_maximum;
    LLVMRealPredicate wins = is_maximum ? (wins_ties ? LLVMRealOGE : LLVMRealOGT)
                                        : (wins_ties ? LLVMRealOLE : LLVMRealOLT);
    return choose(l, LLVMBuildFCmp(l->builder, wins, bound, value, ""), bound, value);
}

/* The two orders of a plain comparison differ only on zeros and NaN, where their bits combine. */
static LLVMValueRef extremum_of_both_orders(Lowering *l, bool is_maximum, LLVMValueRef x,
                                            LLVMValueRef y) {
    LLVMBuilderRef b = l->builder;
    LLVMRealPredicate wins = is_maximum ? LLVMRealOGT : LLVMRealOLT;
    LLVMValueRef first = bits_of(l, choose(l, LLVMBuildFCmp(b, wins, x, y, ""), x, y));
    LLVMValueRef second = bits_of(l, choose(l, LLVMBuildFCmp(b, wins, y, x, ""), y, x));
    LLVMValueRef bits = LLVMBuildOr(b, first, second, "");
    if (is_maximum) {
        LLVMValueRef magnitude = bits_of(
            l, intrinsic(l, "llvm.fabs", ARGS(LLVMBuildBitCast(b, bits, LLVMTypeOf(x), ""))));
        bits = LLVMBuildOr(b, magnitude, LLVMBuildAnd(b, first, second, ""), "");
    }
    return LLVMBuildBitCast(b, bits, LLVMTypeOf(x), "");
}

static bool is_number(LLVMValueRef value, double *out) {
    LLVMValueRef constant = uniform_constant(value);
    LLVMBool is_inexact;
    return constant && !isnan(*out = LLVMConstRealGetDouble(constant, &is_inexact));
}

static LLVMValueRef extremum(Lowering *l, bool is_maximum, LLVMValueRef lhs, LLVMValueRef rhs,
                             uint32_t fastmath) {
    bool is_relaxed = fastmath & (FASTMATH_NNAN | FASTMATH_NSZ);
    double known;
    if (!l->options->cpu.has_nan_minmax && !is_relaxed) {
        if (is_number(rhs, &known))
            return bound_by_constant(l, is_maximum, lhs, rhs, known);
        if (is_number(lhs, &known))
            return bound_by_constant(l, is_maximum, rhs, lhs, known);
        Lanes m = lanes_of(l, LLVMTypeOf(lhs));
        if (m.is_native && is_maximum) {
            Mask has_nan = LLVMBuildFCmp(l->builder, LLVMRealUNO, lhs, rhs, "");
            return where(&m, has_nan, number(&m, NAN), native_maximum(&m, lhs, rhs));
        }
        /* A scalar keeps the intrinsic, which LLVM knows how to vectorize a reduction of. */
        if (count_lanes(LLVMTypeOf(lhs)) > 1)
            return extremum_of_both_orders(l, is_maximum, lhs, rhs);
    }
    return with_fastmath(intrinsic(l, is_maximum ? "llvm.maximum" : "llvm.minimum", ARGS(lhs, rhs)),
                         fastmath);
}

LLVMValueRef emit_float_binary(Lowering *l, OpCode code, LLVMValueRef lhs, LLVMValueRef rhs,
                               uint32_t fastmath) {
    static const BuildBinary instructions[] = {
        [ROW(ARITH_ADDF)] = LLVMBuildFAdd,
        [ROW(ARITH_SUBF)] = LLVMBuildFSub,
        [ROW(ARITH_MULF)] = LLVMBuildFMul,
        [ROW(ARITH_DIVF)] = LLVMBuildFDiv,
    };
    switch (code) {
    case ARITH_MAXIMUMF:
    case ARITH_MINIMUMF:
        return extremum(l, code == ARITH_MAXIMUMF, lhs, rhs, fastmath);
    case ARITH_MAXNUMF:
        return with_fastmath(intrinsic(l, "llvm.maxnum", ARGS(lhs, rhs)), fastmath);
    case ARITH_MINNUMF:
        return with_fastmath(intrinsic(l, "llvm.minnum", ARGS(lhs, rhs)), fastmath);
    case ARITH_REMF:
        return libm_by_lane(l, "fmod", ARGS(lhs, rhs));
    default:
        return with_fastmath(instructions[ROW(code)](l->builder, lhs, rhs, ""), fastmath);
    }
}

LLVMValueRef emit_negation(Lowering *l, const Type *element, LLVMValueRef value) {
    if (is_byte_float(element)) /* whose zero or NaN may have no sign */
        return round_to(l, element, LLVMBuildFNeg(l->builder, to_working(l, element, value), ""));
    if (is_emulated_float(element))
        return LLVMBuildXor(l->builder, value, int_like(l, value, (Int128)sign_bit(16)), "");
    return LLVMBuildFNeg(l->builder, value, "");
}

/* Rounds to odd at f32's precision, so that only the next rounding counts. This holds for either
 * sign, since clearing low bits rounds down. */
static LLVMValueRef keep_leading_bits(Lowering *l, LLVMValueRef value, unsigned width,
                                      bool is_signed) {
    enum { KEPT = 23 };
    LLVMBuilderRef b = l->builder;
    if (width <= KEPT + 1)
        return value;
    LLVMValueRef no = const_int(l, l->i1, 0), ones = int_like(l, value, -1);
    LLVMValueRef magnitude = is_signed ? intrinsic(l, "llvm.abs", ARGS(value, no)) : value;
    magnitude = LLVMBuildOr(b, magnitude, int_like(l, value, 1), "");
    LLVMValueRef low = LLVMBuildLShr(b, ones, intrinsic(l, "llvm.ctlz", ARGS(magnitude, no)), "");
    low = LLVMBuildLShr(b, low, int_like(l, value, KEPT), "");
    LLVMValueRef sticky = LLVMBuildAdd(b, LLVMBuildAnd(b, value, low, ""), low, "");
    return LLVMBuildAnd(b, LLVMBuildOr(b, value, sticky, ""), LLVMBuildNot(b, low, ""), "");
}

/* Steps from the nearest even value to its neighbour where the rounding mode wants that one. */
static LLVMValueRef round_by_mode(Lowering *l, const Type *to, Rounding mode, LLVMValueRef exact) {
    LLVMBuilderRef b = l->builder;
    LLVMValueRef nearest = round_to(l, to, exact), bits = bits_of(l, nearest);
    LLVMValueRef back = to_f64(l, to, nearest), one = int_like(l, bits, 1), must_step;
    LLVMValueRef overshot = LLVMBuildICmp(b, LLVMIntUGT, bits_of(l, back), bits_of(l, exact), "");
    LLVMValueRef other =
        choose(l, overshot, LLVMBuildSub(b, bits, one, ""), LLVMBuildAdd(b, bits, one, ""));
    other = LLVMBuildBitCast(b, other, LLVMTypeOf(nearest), "");
    if (mode == ROUND_TO_NEAREST_AWAY) {
        LLVMValueRef sum = LLVMBuildFAdd(b, back, to_f64(l, to, other), "");
        LLVMValueRef is_tie =
            LLVMBuildFCmp(b, LLVMRealOEQ, sum, LLVMBuildFAdd(b, exact, exact, ""), "");
        LLVMValueRef is_inexact = LLVMBuildFCmp(b, LLVMRealONE, back, exact, "");
        must_step = LLVMBuildAnd(b, LLVMBuildAnd(b, is_tie, is_inexact, ""),
                                 LLVMBuildNot(b, overshot, ""), "");
    } else if (mode == ROUND_TOWARD_ZERO) {
        must_step = LLVMBuildAnd(b, overshot, LLVMBuildFCmp(b, LLVMRealORD, exact, exact, ""), "");
    } else {
        must_step =
            LLVMBuildFCmp(b, mode == ROUND_UPWARD ? LLVMRealOLT : LLVMRealOGT, back, exact, "");
    }
    return choose(l, must_step, other, nearest);
}

LLVMValueRef emit_cast_to_float(Lowering *l, const Op *op, LLVMValueRef value) {
    const Type *from = operand_element(op, 0), *to = result_element(op);
    if (is_float(from)) {
        Rounding mode = rounding_of(op);
        if (mode == ROUND_TO_NEAREST_EVEN)
            return round_to(l, to, to_working(l, from, value));
        if (is_byte_float(to))
            return f32_to_byte_float(l, to->float_kind, mode,
                                     round_to_odd_f32(l, to_working(l, from, value)));
        return round_by_mode(l, to, mode, to_f64(l, from, value));
    }

    bool is_signed = op->code == ARITH_SITOFP;
    if (is_emulated_float(to) && element_info(to->float_kind)->exponent_bits == 8) /* as f32's */
        value = keep_leading_bits(l, value, from->width, is_signed);
    LLVMTypeRef working = shaped_like(LLVMTypeOf(value), to->width == 64 ? l->f64 : l->f32);
    return round_to(
        l, to, (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(l->builder, value, working, ""));
}
