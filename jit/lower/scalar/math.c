/* Lowers the math dialect: to an instruction where there is one, and otherwise to inline code, or
 * to libm on the quick path. */
#include "dialects/math/math.h"
#include "jit/lower/scalar/approximate/approximate.h"
#include "jit/lower/scalar/approximate/lanes.h"

enum { MAX_OPERANDS = 3 };

/* The ops that round once, as IEEE 754 has them. */
static const char *const exact_intrinsics[ROW(MATH_TRUNC) + 1] = {
    [ROW(MATH_ABSF)] = "llvm.fabs",
    [ROW(MATH_CEIL)] = "llvm.ceil",
    [ROW(MATH_COPYSIGN)] = "llvm.copysign",
    [ROW(MATH_FLOOR)] = "llvm.floor",
    [ROW(MATH_FMA)] = "llvm.fma",
    [ROW(MATH_ROUND)] = "llvm.round",
    [ROW(MATH_ROUNDEVEN)] = "llvm.roundeven",
    [ROW(MATH_SQRT)] = "llvm.sqrt",
    [ROW(MATH_TRUNC)] = "llvm.trunc",
};

/* LLVM's own code adds nearly a half and truncates, which holds only when sums round to nearest. */
static LLVMValueRef round_half_away(Lowering *l, LLVMValueRef x) {
    Lanes m = lanes_of(l, LLVMTypeOf(x));
    Real finite = at_most(&m, magnitude(&m, x), ldexp(1, m.fraction_bits));
    Real fraction = difference(&m, finite, intrinsic(l, "llvm.trunc", ARGS(finite)));
    Real step = where(&m, is(&m, fraction, LLVMRealOGE, 0.5), number(&m, 1), number(&m, 0));
    return with_sign_of(&m, sum(&m, intrinsic(l, "llvm.trunc", ARGS(magnitude(&m, x))), step), x);
}

/* `args` are f32 or f64. */
static LLVMValueRef apply(Lowering *l, OpCode code, Args args, uint32_t fastmath) {
    LLVMValueRef x = args.items[0];
    if (code == MATH_ROUND && l->options->cpu.has_rounding)
        return round_half_away(l, x);
    if (exact_intrinsics[ROW(code)])
        return with_fastmath(intrinsic(l, exact_intrinsics[ROW(code)], args), fastmath);
    if (code == MATH_RSQRT)
        return emit_float_binary(l, ARITH_DIVF, const_float(l, LLVMTypeOf(x), 1),
                                 apply(l, MATH_SQRT, args, fastmath), fastmath);
    if (code == MATH_CLAMPF)
        return emit_float_binary(l, ARITH_MAXIMUMF,
                                 emit_float_binary(l, ARITH_MINIMUMF, x, args.items[2], fastmath),
                                 args.items[1], fastmath);
    LLVMValueRef result = l->options->opt_level ? approximate(l, code, args) : NULL;
    return result ? result : libm_by_lane(l, libm_function(code)->name, args);
}

static LLVMValueRef apply_to_operands(Lowering *l, const Op *op, OpCode code) {
    const Type *element = result_element(op);
    bool needs_f64 = code == MATH_FMA && element->width < 32;
    LLVMValueRef args[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < op->operands.count; i++)
        args[i] = (needs_f64 ? to_f64 : to_working)(l, element, lowered_operand(l, op, i));
    return round_to(l, element, apply(l, code, (Args){args, op->operands.count}, fastmath_of(op)));
}

/* Repeated multiplication would lose an ulp for every two factors. */
static LLVMValueRef power_by_integer(Lowering *l, const Op *op) {
    LLVMBuilderRef b = l->builder;
    LLVMValueRef base = to_f64(l, result_element(op), lowered_operand(l, op, BINARY_LHS));
    LLVMValueRef exponent = lowered_operand(l, op, BINARY_RHS);
    LLVMValueRef is_odd = LLVMBuildTruncOrBitCast(b, exponent, integers_like(l, base, 1), "");
    exponent = LLVMBuildSIToFP(b, exponent, LLVMTypeOf(base), "");
    LLVMValueRef magnitude =
        apply(l, MATH_POWF, ARGS(intrinsic(l, "llvm.fabs", ARGS(base)), exponent), 0);
    LLVMValueRef odd_power = intrinsic(l, "llvm.copysign", ARGS(magnitude, base));
    return round_to(l, result_element(op), choose(l, is_odd, odd_power, magnitude));
}

static LLVMValueRef classify(Lowering *l, const Op *op) {
    const Type *element = operand_element(op, 0);
    FloatKind working = element->width == 64 ? FLOAT_F64 : FLOAT_F32;
    Int128 all = float_sign(working) - 1, infinity = overflow_bits(working);
    Int128 least_normal = float_to_bits(working, least_normal_float(element->float_kind));
    LLVMValueRef value = to_working(l, element, lowered_operand(l, op, 0));
    LLVMValueRef bits = LLVMBuildFreeze(l->builder, bits_of(l, value), "");
    bits = LLVMBuildAnd(l->builder, bits, int_like(l, bits, all), "");
    switch (op->code) {
    case MATH_ISFINITE:
        return compare_to(l, LLVMIntULT, bits, infinity);
    case MATH_ISINF:
        return compare_to(l, LLVMIntEQ, bits, infinity);
    case MATH_ISNAN:
        return compare_to(l, LLVMIntUGT, bits, infinity);
    default:
        bits = LLVMBuildSub(l->builder, bits, int_like(l, bits, least_normal), "");
        return compare_to(l, LLVMIntULT, bits, infinity - least_normal);
    }
}

static LLVMValueRef compute(Lowering *l, const Op *op) {
    LLVMValueRef x = lowered_operand(l, op, 0), never_poison = const_int(l, l->i1, 0);
    switch (op->code) {
    case MATH_ABSI:
        return intrinsic(l, "llvm.abs", ARGS(x, never_poison));
    case MATH_CTLZ:
        return intrinsic(l, "llvm.ctlz", ARGS(x, never_poison));
    case MATH_CTTZ:
        return intrinsic(l, "llvm.cttz", ARGS(x, never_poison));
    case MATH_CTPOP:
        return intrinsic(l, "llvm.ctpop", ARGS(x));
    case MATH_IPOWI:
        return emit_integer_power(l, x, lowered_operand(l, op, BINARY_RHS));
    case MATH_FPOWI:
        return power_by_integer(l, op);
    default:
        return is_bool(result_element(op)) ? classify(l, op) : apply_to_operands(l, op, op->code);
    }
}

Status lower_math(Lowering *l, const Op *op) {
    if (op->code != MATH_SINCOS)
        return define_result(l, op, compute(l, op));
    define(l, op->results.items[0], apply_to_operands(l, op, MATH_SIN));
    define(l, op->results.items[1], apply_to_operands(l, op, MATH_COS));
    return STATUS_OK;
}
