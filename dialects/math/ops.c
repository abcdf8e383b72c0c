/* The rows of the math dialect. */
#include "dialects/arith/rows.h"
#include "dialects/core/text/printer.h"
#include "dialects/math/folds.h"

#include <math.h>

static Status verify_fpowi(const Op *op) {
    const Type *base = type_of(operand(op, BINARY_LHS));
    const Type *exponent = type_of(operand(op, BINARY_RHS));
    if (!have_same_shape(base, exponent))
        return op_error(op, "needs operands of one shape, got '%s' and '%s'", type_text(base),
                        type_text(exponent));
    return STATUS_OK;
}

#define NAMED_ROW(NAME, SUMMARY) .name = "math." NAME, .summary = SUMMARY, .traits = ELEMENTWISE

#define UNARY(NAME, SUMMARY, COST, FUNCTION)                                                       \
    {NAMED_ROW(NAME, SUMMARY),                                                                     \
     .operands = "operand: float-like",                                                            \
     .results = "result: same(operand)",                                                           \
     .attributes = FASTMATH_ATTRIBUTE,                                                             \
     .syntax = "$operand" FASTMATH_SYNTAX "type($result)",                                         \
     .fold = fold_math,                                                                            \
     .cost = COST,                                                                                 \
     .data = FUNCTION}
#define BINARY(NAME, SUMMARY, COST, FOLD, FUNCTION)                                                \
    {NAMED_ROW(NAME, SUMMARY),                                                                     \
     TWO_OPERANDS("float-like"),                                                                   \
     .attributes = FASTMATH_ATTRIBUTE,                                                             \
     .syntax = "$lhs `,` $rhs" FASTMATH_SYNTAX "type($result)",                                    \
     .fold = FOLD,                                                                                 \
     .cost = COST,                                                                                 \
     .data = FUNCTION}
#define LIBM(NAME, SUMMARY)                                                                        \
    UNARY(#NAME, SUMMARY, COST_SLOW, (&(const LibmFunction){#NAME, .f64 = NAME, .f32 = NAME##f}))
#define LIBM_OF_TWO(NAME) (&(const LibmFunction){#NAME, .binary_f64 = NAME, .binary_f32 = NAME##f})

#define INTEGER(NAME, SUMMARY)                                                                     \
    {NAMED_ROW(NAME, SUMMARY), .operands = "operand: int-like",                                    \
     .results = "result: same(operand)", .syntax = "$operand attr-dict `:` type($result)",         \
     .fold = fold_math}
#define CLASS(NAME, SUMMARY)                                                                       \
    {NAMED_ROW(NAME, SUMMARY),                                                                     \
     .operands = "operand: float-like",                                                            \
     .results = "result: bool-like-of(operand)",                                                   \
     .attributes = FASTMATH_ATTRIBUTE,                                                             \
     .syntax = "$operand attr-dict `:` type($operand)",                                            \
     .fold = fold_math}

static const OpDef ops[] = {
    [ROW(MATH_ACOS)] = LIBM(acos, "The arc cosine."),
    [ROW(MATH_ACOSH)] = LIBM(acosh, "The inverse hyperbolic cosine."),
    [ROW(MATH_ASIN)] = LIBM(asin, "The arc sine."),
    [ROW(MATH_ASINH)] = LIBM(asinh, "The inverse hyperbolic sine."),
    [ROW(MATH_ATAN)] = LIBM(atan, "The arc tangent."),
    [ROW(MATH_ATANH)] = LIBM(atanh, "The inverse hyperbolic tangent."),
    [ROW(MATH_CBRT)] = LIBM(cbrt, "The cube root."),
    [ROW(MATH_CEIL)] = LIBM(ceil, "Rounds up to a whole number."),
    [ROW(MATH_COS)] = LIBM(cos, "The cosine."),
    [ROW(MATH_COSH)] = LIBM(cosh, "The hyperbolic cosine."),
    [ROW(MATH_ERF)] = LIBM(erf, "The error function."),
    [ROW(MATH_ERFC)] = LIBM(erfc, "One minus the error function."),
    [ROW(MATH_EXP)] = LIBM(exp, "e to a power."),
    [ROW(MATH_EXP2)] = LIBM(exp2, "2 to a power."),
    [ROW(MATH_EXPM1)] = LIBM(expm1, "e to a power, minus one."),
    [ROW(MATH_FLOOR)] = LIBM(floor, "Rounds down to a whole number."),
    [ROW(MATH_LOG)] = LIBM(log, "The natural logarithm."),
    [ROW(MATH_LOG10)] = LIBM(log10, "The logarithm to base 10."),
    [ROW(MATH_LOG1P)] = LIBM(log1p, "The logarithm of one plus a number."),
    [ROW(MATH_LOG2)] = LIBM(log2, "The logarithm to base 2."),
    [ROW(MATH_ROUND)] = LIBM(round, "Rounds to a whole number, halves away from zero."),
    [ROW(MATH_ROUNDEVEN)] = LIBM(roundeven, "Rounds to a whole number, halves to even."),
    [ROW(MATH_SIN)] = LIBM(sin, "The sine."),
    [ROW(MATH_SINH)] = LIBM(sinh, "The hyperbolic sine."),
    [ROW(MATH_SQRT)] = LIBM(sqrt, "The square root."),
    [ROW(MATH_TAN)] = LIBM(tan, "The tangent."),
    [ROW(MATH_TANH)] = LIBM(tanh, "The hyperbolic tangent."),
    [ROW(MATH_TRUNC)] = LIBM(trunc, "Rounds toward zero."),
    [ROW(MATH_ABSF)] = UNARY("absf", "A float's magnitude.", COST_SIMPLE, NULL),
    [ROW(MATH_RSQRT)] = UNARY("rsqrt", "One over the square root.", COST_SLOW, NULL),
    [ROW(MATH_ATAN2)] = BINARY("atan2", "The angle of the point (rhs, lhs).", COST_SLOW, fold_math,
                               LIBM_OF_TWO(atan2)),
    [ROW(MATH_POWF)] =
        BINARY("powf", "A float to a float power.", COST_SLOW, fold_power, LIBM_OF_TWO(pow)),
    [ROW(MATH_COPYSIGN)] =
        BINARY("copysign", "One float with the sign of another.", COST_SIMPLE, fold_math, NULL),

    [ROW(MATH_ABSI)] = INTEGER("absi", "An integer's magnitude, wrapping."),
    [ROW(MATH_CTLZ)] = INTEGER("ctlz", "Counts leading zero bits."),
    [ROW(MATH_CTPOP)] = INTEGER("ctpop", "Counts set bits."),
    [ROW(MATH_CTTZ)] = INTEGER("cttz", "Counts trailing zero bits."),

    [ROW(MATH_ISFINITE)] = CLASS("isfinite", "Whether a float is neither infinite nor NaN."),
    [ROW(MATH_ISINF)] = CLASS("isinf", "Whether a float is infinite."),
    [ROW(MATH_ISNAN)] = CLASS("isnan", "Whether a float is NaN."),
    [ROW(MATH_ISNORMAL)] =
        CLASS("isnormal", "Whether a float is finite, and not zero or subnormal."),

    [ROW(MATH_CLAMPF)] =
        {
            NAMED_ROW("clampf", "Keeps a float between two bounds."),
            .operands = "value: float-like, min: same(value), max: same(value)",
            .results = "result: same(value)",
            .attributes = FASTMATH_ATTRIBUTE,
            .syntax = "$value `to` ` ` `[` $min `,` $max `]`" FASTMATH_SYNTAX "type($result)",
            .fold = fold_math,
        },
    [ROW(MATH_FMA)] =
        {
            NAMED_ROW("fma", "Multiplies and adds, rounding once."),
            .operands = "a: float-like, b: same(a), c: same(a)",
            .results = "result: same(a)",
            .attributes = FASTMATH_ATTRIBUTE,
            .syntax = "$a `,` $b `,` $c" FASTMATH_SYNTAX "type($result)",
            .fold = fold_math,
        },
    [ROW(MATH_FPOWI)] =
        {
            NAMED_ROW("fpowi", "A float to a signed integer power."),
            .operands = "lhs: float-like, rhs: int-like",
            .results = "result: same(lhs)",
            .attributes = FASTMATH_ATTRIBUTE,
            .syntax = "$lhs `,` $rhs" FASTMATH_SYNTAX "type($lhs) `,` type($rhs)",
            .verify = verify_fpowi,
            .fold = fold_power,
            .cost = COST_SLOW,
        },
    [ROW(MATH_IPOWI)] =
        {
            .name = "math.ipowi",
            .summary = "A signed integer to a signed integer power.",
            .traits = ELEMENTWISE | OP_MAY_TRAP,
            TWO_OPERANDS("int-like"),
            .syntax = "$lhs `,` $rhs attr-dict `:` type($result)",
            .fold = fold_power,
            .cost = COST_SLOW,
        },
    [ROW(MATH_SINCOS)] =
        {
            NAMED_ROW("sincos", "The sine and the cosine."),
            .operands = "operand: float-like",
            .results = "sin: same(operand), cos: same(operand)",
            .attributes = FASTMATH_ATTRIBUTE,
            .syntax = "$operand" FASTMATH_SYNTAX "type($operand)",
            .cost = COST_SLOW,
        },
};

static const Pattern canonicalizations[] = {
    PATTERN(MATH_FPOWI, multiply_out_power),
    PATTERN(MATH_IPOWI, multiply_out_power),
    PATTERN(MATH_POWF, multiply_out_power),
    PATTERN(MATH_SINCOS, split_sincos),
};

const Dialect math_dialect = {
    .name = "math",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(canonicalizations),
    .creates = "arith",
};
