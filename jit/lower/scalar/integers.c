/* Integer arithmetic. Nothing here gives LLVM's poison, which could defeat a bounds check: overflow
 * and exactness flags are dropped, and a shift that may be too far is frozen. */
#include "jit/lower/scalar/numbers.h"

static unsigned width_of(LLVMValueRef value) {
    return LLVMGetIntTypeWidth(lane_type(LLVMTypeOf(value)));
}

/* The value of a uniform constant if it is above zero and within 64 bits; else 0. */
static int64_t positive_constant(LLVMValueRef value) {
    LLVMValueRef constant = width_of(value) <= 64 ? uniform_constant(value) : NULL;
    return constant ? max_i64(LLVMConstIntGetSExtValue(constant), 0) : 0;
}

static void trap_if(Lowering *l, LLVMValueRef conditions, const char *message) {
    if (!LLVMIsNull(conditions))
        trap_unless(l, LLVMBuildNot(l->builder, any_lane(l, conditions), ""), TRAP_DIVISION,
                    message, NO_ARGS);
}

static void check_quotient_fits(Lowering *l, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMValueRef is_minus_one = compare_to(l, LLVMIntEQ, rhs, -1);
    if (LLVMIsNull(is_minus_one))
        return;
    LLVMValueRef is_least = compare_to(l, LLVMIntEQ, lhs, (Int128)sign_bit(width_of(lhs)));
    trap_if(l, LLVMBuildAnd(l->builder, is_least, is_minus_one, ""),
            "integer division overflows: the least value divided by -1");
}

static LLVMValueRef divide_signed(Lowering *l, OpCode code, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMBuilderRef b = l->builder;
    int64_t divisor = positive_constant(rhs);
    if (code == ARITH_FLOORDIVSI && divisor && (divisor & (divisor - 1)) == 0)
        return LLVMBuildAShr(b, lhs, int_like(l, lhs, __builtin_ctzll(divisor)), "");
    check_quotient_fits(l, lhs, rhs);
    LLVMValueRef quotient = LLVMBuildSDiv(b, lhs, rhs, "");
    if (code == ARITH_DIVSI)
        return quotient;

    bool rounds_up = code == ARITH_CEILDIVSI;
    LLVMValueRef rest = LLVMBuildSub(b, lhs, LLVMBuildMul(b, quotient, rhs, ""), "");
    LLVMValueRef is_short = divisor
                                ? compare_to(l, rounds_up ? LLVMIntSGT : LLVMIntSLT, rest, 0)
                                : LLVMBuildAnd(b, compare_to(l, LLVMIntNE, rest, 0),
                                               compare_to(l, rounds_up ? LLVMIntSGE : LLVMIntSLT,
                                                          LLVMBuildXor(b, rest, rhs, ""), 0),
                                               "");
    LLVMValueRef step = LLVMBuildZExtOrBitCast(b, is_short, LLVMTypeOf(lhs), "");
    return (rounds_up ? LLVMBuildAdd : LLVMBuildSub)(b, quotient, step, "");
}

static LLVMValueRef signed_remainder(Lowering *l, LLVMValueRef lhs, LLVMValueRef rhs) {
    if (width_of(lhs) == 1)
        return int_like(l, lhs, 0);
    /* The remainder by -1 is that by 1, which no CPU faults on. */
    rhs = choose(l, compare_to(l, LLVMIntEQ, rhs, -1), int_like(l, rhs, 1), rhs);
    return LLVMBuildSRem(l->builder, lhs, rhs, "");
}

static LLVMValueRef divide(Lowering *l, OpCode code, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMBuilderRef b = l->builder;
    trap_if(l, compare_to(l, LLVMIntEQ, rhs, 0), "integer division by zero");
    switch (code) {
    case ARITH_DIVUI:
        return LLVMBuildUDiv(b, lhs, rhs, "");
    case ARITH_REMUI:
        return LLVMBuildURem(b, lhs, rhs, "");
    case ARITH_REMSI:
        return signed_remainder(l, lhs, rhs);
    case ARITH_CEILDIVUI: {
        LLVMValueRef is_nonzero = compare_to(l, LLVMIntNE, lhs, 0);
        LLVMValueRef step = LLVMBuildZExtOrBitCast(b, is_nonzero, LLVMTypeOf(lhs), "");
        return LLVMBuildAdd(b, LLVMBuildUDiv(b, LLVMBuildSub(b, lhs, step, ""), rhs, ""), step, "");
    }
    default:
        return divide_signed(l, code, lhs, rhs);
    }
}

static const struct IntegerOp {
    BuildBinary build;
    bool is_shift;
    LLVMIntPredicate keeps_lhs; /* of a minimum or maximum */
} integer_ops[ROW(ARITH_XORI) + 1] = {
    [ROW(ARITH_ADDI)] = {.build = LLVMBuildAdd},
    [ROW(ARITH_SUBI)] = {.build = LLVMBuildSub},
    [ROW(ARITH_MULI)] = {.build = LLVMBuildMul},
    [ROW(ARITH_ANDI)] = {.build = LLVMBuildAnd},
    [ROW(ARITH_ORI)] = {.build = LLVMBuildOr},
    [ROW(ARITH_XORI)] = {.build = LLVMBuildXor},
    [ROW(ARITH_SHLI)] = {.build = LLVMBuildShl, .is_shift = true},
    [ROW(ARITH_SHRSI)] = {.build = LLVMBuildAShr, .is_shift = true},
    [ROW(ARITH_SHRUI)] = {.build = LLVMBuildLShr, .is_shift = true},
    [ROW(ARITH_MAXSI)] = {.keeps_lhs = LLVMIntSGT},
    [ROW(ARITH_MAXUI)] = {.keeps_lhs = LLVMIntUGT},
    [ROW(ARITH_MINSI)] = {.keeps_lhs = LLVMIntSLT},
    [ROW(ARITH_MINUI)] = {.keeps_lhs = LLVMIntULT},
};

LLVMValueRef emit_integer_binary(Lowering *l, OpCode code, LLVMValueRef lhs, LLVMValueRef rhs) {
    const struct IntegerOp *how = &integer_ops[ROW(code)];
    if (how->keeps_lhs)
        return choose(l, LLVMBuildICmp(l->builder, how->keeps_lhs, lhs, rhs, ""), lhs, rhs);
    if (!how->build)
        return divide(l, code, lhs, rhs);
    LLVMValueRef result = how->build(l->builder, lhs, rhs, "");
    if (how->is_shift &&
        !(LLVMIsConstant(rhs) && LLVMIsNull(compare_to(l, LLVMIntUGE, rhs, width_of(lhs)))))
        return LLVMBuildFreeze(l->builder, result, "");
    return result;
}

/* Squares and multiplies until every lane's exponent, taken as unsigned, is used up. */
static LLVMValueRef unsigned_power(Lowering *l, LLVMValueRef base, LLVMValueRef exponent) {
    enum { POWER, SQUARE, REST, CARRIED };
    LLVMBuilderRef b = l->builder;
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(b), new_block(l)}, done = new_block(l);
    LLVMValueRef one = int_like(l, base, 1), first[] = {one, base, exponent}, now[CARRIED];
    LLVMBuildBr(b, from[1]);
    LLVMPositionBuilderAtEnd(b, from[1]);
    for (size_t i = 0; i < CARRIED; i++)
        now[i] = LLVMBuildPhi(b, LLVMTypeOf(base), "");
    LLVMValueRef is_odd = LLVMBuildTrunc(b, now[REST], integers_like(l, base, 1), "");
    LLVMValueRef next[] = {
        [POWER] = LLVMBuildMul(b, now[POWER], choose(l, is_odd, now[SQUARE], one), ""),
        [SQUARE] = LLVMBuildMul(b, now[SQUARE], now[SQUARE], ""),
        [REST] = LLVMBuildLShr(b, now[REST], one, ""),
    };
    for (size_t i = 0; i < CARRIED; i++)
        LLVMAddIncoming(now[i], ARGS(first[i], next[i]).items, from, 2);
    LLVMBuildCondBr(b, any_lane(l, compare_to(l, LLVMIntNE, next[REST], 0)), from[1], done);
    LLVMPositionBuilderAtEnd(b, done);
    return next[POWER];
}

LLVMValueRef emit_integer_power(Lowering *l, LLVMValueRef base, LLVMValueRef exponent) {
    LLVMBuilderRef b = l->builder;
    LLVMValueRef is_inverse = compare_to(l, LLVMIntSLT, exponent, 0), one = int_like(l, base, 1);
    trap_if(l, LLVMBuildAnd(b, is_inverse, compare_to(l, LLVMIntEQ, base, 0), ""),
            "integer division by zero: zero to a negative power");
    if (width_of(base) == 1)
        return one;
    /* Only 1 and -1 have whole inverses, and their powers depend on the exponent's parity alone. */
    exponent = choose(l, is_inverse, LLVMBuildAnd(b, exponent, one, ""), exponent);
    LLVMValueRef is_large = compare_to(l, LLVMIntUGT, LLVMBuildAdd(b, base, one, ""), 2);
    LLVMValueRef power = unsigned_power(l, base, exponent);
    return choose(l, LLVMBuildAnd(b, is_inverse, is_large, ""), int_like(l, base, 0), power);
}
