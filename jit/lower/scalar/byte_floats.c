/* Converts between f32 and the floats of 8 bits or fewer, as integer code with no branch.
 * dialects/core/ir/numbers.c does the same for constants. */
#include "jit/lower/scalar/numbers.h"

enum { F32_FRACTION = 23, F32_BIAS = 127, F32_INFINITY = 0x7f800000, F32_NAN = 0x7fc00000 };
/* The one subnormal f32 that a format without a fraction has: 2 to the power of -127. */
enum { LEAST_POWER = 1 << (F32_FRACTION - 1) };

static LLVMValueRef with(Lowering *l, BuildBinary build, LLVMValueRef value, int64_t constant) {
    return build(l->builder, value, int_like(l, value, constant), "");
}

static LLVMValueRef unless(Lowering *l, LLVMValueRef value, LLVMValueRef condition, int64_t then) {
    return choose(l, condition, int_like(l, value, then), value);
}

static LLVMValueRef at_most(Lowering *l, LLVMValueRef value, int64_t limit) {
    return intrinsic(l, "llvm.umin", ARGS(value, int_like(l, value, limit)));
}

/* The bits of an f32, for the bits of a magnitude whose exponent is 0. */
static LLVMValueRef widen_subnormal(Lowering *l, FloatKind kind, LLVMValueRef magnitude) {
    if (is_power_of_two_format(kind))
        return int_like(l, magnitude, LEAST_POWER);
    LLVMTypeRef floats = shaped_like(LLVMTypeOf(magnitude), l->f32);
    LLVMValueRef count = LLVMBuildSIToFP(l->builder, magnitude, floats, "");
    LLVMValueRef unit = const_float(l, floats, float_from_bits(kind, 1));
    return bits_of(l, LLVMBuildFMul(l->builder, count, unit, ""));
}

LLVMValueRef byte_float_to_f32(Lowering *l, FloatKind kind, LLVMValueRef value) {
    LLVMBuilderRef b = l->builder;
    const kiln_element_info *format = element_info(kind);
    int64_t sign = (int64_t)float_sign(kind), greatest = (int64_t)greatest_finite_bits(kind);
    LLVMValueRef code = LLVMBuildZExt(b, value, integers_like(l, value, 32), "");
    LLVMValueRef magnitude = with(l, LLVMBuildAnd, code, ~sign);
    LLVMValueRef bits = with(l, LLVMBuildShl, magnitude, F32_FRACTION - format->fraction_bits);
    bits = with(l, LLVMBuildAdd, bits, (F32_BIAS - format->bias) << F32_FRACTION);
    bits = choose(l, compare_to(l, LLVMIntULT, magnitude, 1 << format->fraction_bits),
                  widen_subnormal(l, kind, magnitude), bits);
    if (format->specials == KILN_NAN_IS_SIGN)
        bits = unless(l, bits, compare_to(l, LLVMIntEQ, code, sign), F32_NAN);
    else if (format->specials != KILN_ALL_FINITE)
        bits = unless(l, bits, compare_to(l, LLVMIntUGT, magnitude, greatest), F32_NAN);
    if (format->specials == KILN_IEEE)
        bits = unless(l, bits, compare_to(l, LLVMIntEQ, magnitude, greatest + 1), F32_INFINITY);
    LLVMValueRef top = with(l, LLVMBuildShl, with(l, LLVMBuildAnd, code, sign), 32 - format->bits);
    return LLVMBuildBitCast(b, LLVMBuildOr(b, bits, top, ""),
                            shaped_like(LLVMTypeOf(value), l->f32), "");
}

/* In which lanes a directed mode makes the magnitude smaller. NULL for a mode to nearest. */
static LLVMValueRef rounds_inward(Lowering *l, Rounding mode, LLVMValueRef bits) {
    if (mode == ROUND_TO_NEAREST_EVEN || mode == ROUND_TO_NEAREST_AWAY)
        return NULL;
    if (mode == ROUND_TOWARD_ZERO)
        return const_int(l, integers_like(l, bits, 1), 1);
    return compare_to(l, mode == ROUND_UPWARD ? LLVMIntSLT : LLVMIntSGE, bits, 0);
}

/* Rounds the bits of an f32's magnitude as if the format's exponent had no upper limit. */
static LLVMValueRef round_magnitude(Lowering *l, FloatKind kind, Rounding mode,
                                    LLVMValueRef is_inward, LLVMValueRef magnitude) {
    LLVMBuilderRef b = l->builder;
    const kiln_element_info *format = element_info(kind);
    int least_normal = F32_BIAS + 1 - format->bias; /* as an f32's exponent */
    LLVMValueRef one = int_like(l, magnitude, 1);
    LLVMValueRef exponent = with(l, LLVMBuildLShr, magnitude, F32_FRACTION);
    exponent = at_most(l, intrinsic(l, "llvm.umax", ARGS(exponent, one)), least_normal);
    /* This gives a normal number its new bias, and leaves a subnormal one its significand. */
    LLVMValueRef excess = with(l, LLVMBuildShl, with(l, LLVMBuildSub, exponent, 1), F32_FRACTION);
    LLVMValueRef exact = LLVMBuildSub(b, magnitude, excess, "");
    LLVMValueRef shift = int_like(l, one, F32_FRACTION - format->fraction_bits + least_normal);
    shift = at_most(l, LLVMBuildSub(b, shift, exponent, ""), 31);

    LLVMValueRef increment = with(l, LLVMBuildSub, LLVMBuildShl(b, one, shift, ""), 1);
    if (is_inward) {
        increment = unless(l, increment, is_inward, 0);
    } else {
        LLVMValueRef kept = LLVMBuildLShr(b, exact, shift, "");
        LLVMValueRef is_odd =
            format->fraction_bits ? with(l, LLVMBuildAnd, kept, 1) : at_most(l, kept, 1);
        increment = LLVMBuildAdd(b, with(l, LLVMBuildLShr, increment, 1),
                                 mode == ROUND_TO_NEAREST_AWAY ? one : is_odd, "");
    }
    return LLVMBuildLShr(b, LLVMBuildAdd(b, exact, increment, ""), shift, "");
}

LLVMValueRef f32_to_byte_float(Lowering *l, FloatKind kind, Rounding mode, LLVMValueRef value) {
    LLVMBuilderRef b = l->builder;
    const kiln_element_info *format = element_info(kind);
    int64_t greatest = (int64_t)greatest_finite_bits(kind), nan = (int64_t)nan_bits(kind);
    LLVMValueRef bits = bits_of(l, value), magnitude = with(l, LLVMBuildAnd, bits, INT32_MAX);
    LLVMValueRef is_inward = rounds_inward(l, mode, bits);
    LLVMValueRef code = at_most(l, round_magnitude(l, kind, mode, is_inward, magnitude),
                                (int64_t)overflow_bits(kind));
    if (is_inward) {
        LLVMValueRef is_finite = compare_to(l, LLVMIntULT, magnitude, F32_INFINITY);
        code =
            choose(l, LLVMBuildAnd(b, is_inward, is_finite, ""), at_most(l, code, greatest), code);
    }
    if (is_power_of_two_format(kind)) {
        code = unless(l, code, compare_to(l, LLVMIntULE, magnitude, LEAST_POWER), 0);
        code = unless(l, code, compare_to(l, LLVMIntSLE, bits, 0), nan);
    }
    LLVMValueRef sign = with(l, LLVMBuildLShr, bits, 32 - format->bits);
    sign = with(l, LLVMBuildAnd, sign, (int64_t)float_sign(kind));
    if (format->specials == KILN_NAN_IS_SIGN) {
        sign =
            unless(l, sign, compare_to(l, LLVMIntEQ, with(l, LLVMBuildAnd, code, greatest), 0), 0);
    } else if (format->specials != KILN_NAN_IS_ONES) { /* where an overflow is not already NaN */
        code = unless(l, code, compare_to(l, LLVMIntUGT, magnitude, F32_INFINITY), nan);
    }
    return LLVMBuildTrunc(b, LLVMBuildXor(b, code, sign, ""), integers_like(l, code, format->bits),
                          "");
}
