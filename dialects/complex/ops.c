/* The rows of the complex dialect. */
#include "dialects/arith/rows.h"
#include "dialects/complex/folds.h"
#include "dialects/core/text/printer.h"

static bool is_constant_of_type(const Attr *value, const Type *type) {
    if (!is_complex(type) || value->kind != ATTR_ARRAY || value->items.count != 2)
        return false;
    for (size_t i = 0; i < 2; i++) {
        const Attr *part = value->items.items[i];
        if ((part->kind != ATTR_FLOAT && part->kind != ATTR_INTEGER) || part->type != type->element)
            return false;
    }
    return true;
}

static Status verify_constant(const Op *op) {
    const Attr *value = op_attr(op, "value");
    const Type *type = type_of(result_of(op));
    if (!is_constant_of_type(value, type))
        return op_error(op, "needs a complex type and its two parts, got %s for '%s'",
                        attr_text(value), type_text(type));
    return STATUS_OK;
}

static Value *materialize(Builder *b, const Attr *constant, const Type *type) {
    if (!is_constant_of_type(constant, type))
        return NULL;
    return result_of(BUILD(b, COMPLEX_CONSTANT, .result_types = TYPES(type),
                           .attributes = NAMED({"value", constant})));
}

static Status verify_bitcast(const Op *op) {
    const Type *from = type_of(operand(op, 0)), *to = type_of(result_of(op));
    const Type *pair = is_complex(from) ? from : to, *whole = is_complex(from) ? to : from;
    if (from == to || (is_complex(pair) && (is_integer(whole) || is_float(whole)) &&
                       whole->width == 2 * pair->element->width))
        return STATUS_OK;
    return op_error(op,
                    "needs a complex type and an integer or float of the same width, but casts "
                    "'%s' to '%s'",
                    type_text(from), type_text(to));
}

#define NAMED_ROW(NAME, SUMMARY)                                                                   \
    .name = "complex." NAME, .summary = SUMMARY, .traits = OP_NO_EFFECTS

#define ONE_OPERAND(NAME, SUMMARY, RESULT, FOLD)                                                   \
    {NAMED_ROW(NAME, SUMMARY),                                                                     \
     .operands = "complex: complex",                                                               \
     .results = "result: " RESULT "(complex)",                                                     \
     .attributes = FASTMATH_ATTRIBUTE,                                                             \
     .syntax = "$complex" FASTMATH_SYNTAX "type($complex)",                                        \
     .fold = FOLD}
#define UNARY(NAME, SUMMARY) ONE_OPERAND(NAME, SUMMARY, "same", fold_complex)
#define BINARY(NAME, SUMMARY)                                                                      \
    {NAMED_ROW(NAME, SUMMARY), TWO_OPERANDS("complex"), .attributes = FASTMATH_ATTRIBUTE,          \
     .syntax = "$lhs `,` $rhs" FASTMATH_SYNTAX "type($result)", .fold = fold_complex}
#define COMPARISON(NAME, SUMMARY)                                                                  \
    {NAMED_ROW(NAME, SUMMARY), .operands = "lhs: complex, rhs: same(lhs)",                         \
     .results = "result: i1", .syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)",                  \
     .fold = fold_complex}

static const OpDef ops[] = {
    [ROW(COMPLEX_ABS)] = ONE_OPERAND("abs", "The magnitude.", "element-of", fold_complex),
    [ROW(COMPLEX_ANGLE)] =
        ONE_OPERAND("angle", "The angle from the real axis.", "element-of", fold_complex),
    [ROW(COMPLEX_RE)] = ONE_OPERAND("re", "The real part.", "element-of", fold_part),
    [ROW(COMPLEX_IM)] = ONE_OPERAND("im", "The imaginary part.", "element-of", fold_part),
    [ROW(COMPLEX_NEG)] = ONE_OPERAND("neg", "Negates both parts.", "same", fold_sign_flip),
    [ROW(COMPLEX_CONJ)] =
        ONE_OPERAND("conj", "Negates the imaginary part.", "same", fold_sign_flip),
    [ROW(COMPLEX_COS)] = UNARY("cos", "The cosine."),
    [ROW(COMPLEX_EXP)] = UNARY("exp", "e to a power."),
    [ROW(COMPLEX_EXPM1)] = UNARY("expm1", "e to a power, minus one."),
    [ROW(COMPLEX_LOG)] = UNARY("log", "The principal logarithm."),
    [ROW(COMPLEX_LOG1P)] = UNARY("log1p", "The logarithm of one plus a number."),
    [ROW(COMPLEX_RSQRT)] = UNARY("rsqrt", "One over the square root."),
    [ROW(COMPLEX_SIGN)] = UNARY("sign", "A number over its magnitude, or zero."),
    [ROW(COMPLEX_SIN)] = UNARY("sin", "The sine."),
    [ROW(COMPLEX_SQRT)] = UNARY("sqrt", "The principal square root."),
    [ROW(COMPLEX_TAN)] = UNARY("tan", "The tangent."),
    [ROW(COMPLEX_TANH)] = UNARY("tanh", "The hyperbolic tangent."),
    [ROW(COMPLEX_ADD)] = BINARY("add", "Adds complex numbers."),
    [ROW(COMPLEX_SUB)] = BINARY("sub", "Subtracts complex numbers."),
    [ROW(COMPLEX_MUL)] = BINARY("mul", "Multiplies complex numbers."),
    [ROW(COMPLEX_DIV)] = BINARY("div", "Divides complex numbers."),
    [ROW(COMPLEX_POW)] = BINARY("pow", "A number to a complex power."),
    [ROW(COMPLEX_ATAN2)] = BINARY("atan2", "The arc tangent of lhs over rhs."),
    [ROW(COMPLEX_EQ)] = COMPARISON("eq", "Whether both parts are equal."),
    [ROW(COMPLEX_NEQ)] = COMPARISON("neq", "Whether either part differs."),
    [ROW(COMPLEX_POWI)] =
        {
            NAMED_ROW("powi", "A number to a signed integer power."),
            .operands = "lhs: complex, rhs: signless",
            .results = "result: same(lhs)",
            .attributes = "fastmath: fastmath?",
            .syntax = "$lhs `,` $rhs" FASTMATH_SYNTAX "type($result) `,` type($rhs)",
            .fold = fold_complex,
        },
    [ROW(COMPLEX_CREATE)] =
        {
            NAMED_ROW("create", "A complex number from its parts."),
            .operands = "real: element-of(complex), imaginary: element-of(complex)",
            .results = "complex: complex",
            .syntax = "$real `,` $imaginary attr-dict `:` type($complex)",
            .fold = fold_create,
        },
    [ROW(COMPLEX_BITCAST)] =
        {
            NAMED_ROW("bitcast", "The same bits, to or from a complex type."),
            .operands = "operand: any",
            .results = "result: any",
            .syntax = "$operand attr-dict `:` type($operand) `to` type($result)",
            .verify = verify_bitcast,
            .fold = fold_complex_bitcast,
        },
    [ROW(COMPLEX_CONSTANT)] =
        {
            .name = "complex.constant",
            .summary = "A constant complex number.",
            .traits = OP_NO_EFFECTS | OP_CONSTANT,
            .results = "complex: any",
            .attributes = "value: any",
            .syntax = "$value attr-dict `:` type($complex)",
            .verify = verify_constant,
        },
};

const Dialect complex_dialect = {
    .name = "complex",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .creates = "arith",
    .materialize = materialize,
};
