/* The rows of the arith dialect. */
#include "dialects/arith/evaluate.h"
#include "dialects/arith/folds.h"
#include "dialects/arith/rows.h"
#include "dialects/core/interfaces/flow.h"
#include "dialects/core/text/syntax.h"

const EnumDef fastmath_enum = {
    .name = "fastmath",
    .mnemonic = "arith.fastmath",
    .is_bit_set = true,
    .cases = (const struct EnumCase[]){{"none", 0},
                                       {"fast", 2 * FASTMATH_AFN - 1},
                                       {"reassoc", FASTMATH_REASSOC},
                                       {"nnan", FASTMATH_NNAN},
                                       {"ninf", FASTMATH_NINF},
                                       {"nsz", FASTMATH_NSZ},
                                       {"arcp", FASTMATH_ARCP},
                                       {"contract", FASTMATH_CONTRACT},
                                       {"afn", FASTMATH_AFN},
                                       {0}},
};

static const EnumDef overflow_enum = {
    .name = "overflow",
    .mnemonic = "arith.overflow",
    .is_bit_set = true,
    .cases = (const struct EnumCase[]){{"none", 0}, {"nsw", 1}, {"nuw", 2}, {0}},
};

const struct EnumCase int_predicate_cases[] = {
    {"eq", CMPI_EQ},
    {"ne", CMPI_NE},
    {"slt", CMPI_SLT},
    {"sle", CMPI_SLE},
    {"sgt", CMPI_SGT},
    {"sge", CMPI_SGE},
    {"ult", CMPI_ULT},
    {"ule", CMPI_ULE},
    {"ugt", CMPI_UGT},
    {"uge", CMPI_UGE},
    {0},
};

static const struct EnumCase float_predicate_cases[] = {
    {"false", CMPF_FALSE},
    {"oeq", CMPF_OEQ},
    {"ogt", CMPF_OGT},
    {"oge", CMPF_OGE},
    {"olt", CMPF_OLT},
    {"ole", CMPF_OLE},
    {"one", CMPF_ONE},
    {"ord", CMPF_ORD},
    {"ueq", CMPF_UEQ},
    {"ugt", CMPF_UGT},
    {"uge", CMPF_UGE},
    {"ult", CMPF_ULT},
    {"ule", CMPF_ULE},
    {"une", CMPF_UNE},
    {"uno", CMPF_UNO},
    {"true", CMPF_TRUE},
    {0},
};

static const struct EnumCase rounding_cases[] = {
    {"to_nearest_even", ROUND_TO_NEAREST_EVEN},
    {"downward", ROUND_DOWNWARD},
    {"upward", ROUND_UPWARD},
    {"toward_zero", ROUND_TOWARD_ZERO},
    {"to_nearest_away", ROUND_TO_NEAREST_AWAY},
    {0},
};

static const EnumDef *const enums[] = {
    &fastmath_enum,
    &overflow_enum,
    &(const EnumDef){.name = "int-predicate", .width = 64, .cases = int_predicate_cases},
    &(const EnumDef){.name = "float-predicate", .width = 64, .cases = float_predicate_cases},
    &(const EnumDef){.name = "rounding", .width = 32, .cases = rounding_cases},
    NULL,
};

static bool is_constant_attr(const Attr *attr) {
    return attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT || attr->kind == ATTR_DENSE ||
           attr->kind == ATTR_RESOURCE;
}

static Status verify_constant(const Op *op) {
    const Attr *value = op_attr(op, "value");
    if (is_memref(value->type))
        return op_unsupported(op, "cannot make a memref; use memref.global");
    if (is_integer(value->type) && value->type->signedness != SIGNLESS)
        return op_error(op, "needs a signless integer type, got '%s'", type_text(value->type));
    return STATUS_OK;
}

static Value *materialize(Builder *b, const Attr *constant, const Type *type) {
    if (!is_constant_attr(constant) || constant->type != type || type->signedness != SIGNLESS)
        return NULL;
    return arith_constant(b, constant);
}

static Status wrong_cast(const Op *op, const char *wanted) {
    return op_error(op, "needs %s, but casts '%s' to '%s'", wanted,
                    type_text(type_of(operand(op, 0))), type_text(type_of(result_of(op))));
}

static bool is_signless(const Type *type) {
    return is_integer(type) && type->signedness == SIGNLESS;
}

static bool is_bit_pattern(const Type *type) { return is_signless(type) || is_float(type); }

static Status verify_cast(const Op *op) {
    const Type *from = operand_element(op, 0), *to = result_element(op);
    if (!have_same_shape(type_of(operand(op, 0)), type_of(result_of(op))))
        return wrong_cast(op, "the same shape on both sides");
    switch (op->code) {
    case ARITH_BITCAST:
        return is_bit_pattern(from) && is_bit_pattern(to) && from->width == to->width
                   ? STATUS_OK
                   : wrong_cast(op, "signless integers or floats of one width");
    case ARITH_INDEX_CAST:
    case ARITH_INDEX_CASTUI:
        return (is_index(from) && is_signless(to)) || (is_signless(from) && is_index(to))
                   ? STATUS_OK
                   : wrong_cast(op, "index on one side and a signless integer on the other");
    }
    bool extends = op->code == ARITH_EXTF || op->code == ARITH_EXTSI || op->code == ARITH_EXTUI;
    if (extends && to->width <= from->width)
        return wrong_cast(op, "a wider result");
    if ((op->code == ARITH_TRUNCF || op->code == ARITH_TRUNCI) && to->width >= from->width)
        return wrong_cast(op, "a narrower result");
    return STATUS_OK;
}

static Status verify_select(const Op *op) {
    const Type *condition = type_of(operand(op, SELECT_CONDITION)), *type = type_of(result_of(op));
    if (is_bool(condition) || have_same_shape(condition, type))
        return STATUS_OK;
    return op_error(op, "needs a condition that is i1 or has the shape of '%s', got '%s'",
                    type_text(type), type_text(condition));
}

/* `type`, or `condition type, type` where the condition has a shape. */
static Status parse_select_types(Parser *parser, Slot *const *slots) {
    Context *context = parser_context(parser);
    const Type *condition = bool_type(context), *type;
    TRY(parse_type(parser, &type));
    if (consume(parser, ",")) {
        condition = type;
        TRY(parse_type(parser, &type));
    }
    PUSH(context->scratch, &slots[0]->types, condition);
    PUSH(context->scratch, &slots[1]->types, type);
    return STATUS_OK;
}

static void print_select_types(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    Value *condition = operand(op, SELECT_CONDITION);
    if (is_shaped(type_of(condition)))
        print(printer, "%y, ", condition);
    print(printer, "%y", result_of(op));
}

#define OVERFLOW_ATTRIBUTE "overflowFlags: overflow = none"
#define OVERFLOW_SYNTAX " (`overflow` `` $overflowFlags^)? attr-dict `:` "
#define PLAIN_SYNTAX " attr-dict `:` "

/* How an op spells its flags: the attributes, then their syntax. */
#define NO_FLAGS NULL, PLAIN_SYNTAX
#define OVERFLOW_FLAGS OVERFLOW_ATTRIBUTE, OVERFLOW_SYNTAX
#define EXACT_FLAG "isExact: unit?", " (`exact` $isExact^)?" PLAIN_SYNTAX
#define FASTMATH_FLAGS FASTMATH_ATTRIBUTE, FASTMATH_SYNTAX
#define EXTF_FLAGS "fastmath: fastmath?", FASTMATH_SYNTAX
#define TRUNCF_FLAGS                                                                               \
    "roundingmode: rounding?, fastmath: fastmath?", " ($roundingmode^)?" FASTMATH_SYNTAX

#define BINARY(NAME, SUMMARY, TRAITS, COST, RULE, FOLD, ATTRIBUTES, SYNTAX)                        \
    {.name = "arith." NAME,                                                                        \
     .summary = SUMMARY,                                                                           \
     .traits = ELEMENTWISE | (TRAITS),                                                             \
     TWO_OPERANDS(RULE),                                                                           \
     .attributes = ATTRIBUTES,                                                                     \
     .syntax = "$lhs `,` $rhs" SYNTAX "type($result)",                                             \
     .fold = FOLD,                                                                                 \
     .cost = COST}
#define INTEGER(NAME, TRAITS, FLAGS, SUMMARY)                                                      \
    BINARY(NAME, SUMMARY, TRAITS, COST_SIMPLE, "int-like", fold_integer_binary, FLAGS)
#define DIVISION(NAME, FLAGS, SUMMARY)                                                             \
    BINARY(NAME, SUMMARY, OP_MAY_TRAP, COST_DIVISION, "int-like", fold_integer_binary, FLAGS)
#define FLOAT_DIVISION(NAME, SUMMARY)                                                              \
    BINARY(NAME, SUMMARY, 0, COST_SLOW, "float-like", fold_float_binary, FASTMATH_ATTRIBUTE,       \
           FASTMATH_SYNTAX)
#define FLOAT(NAME, TRAITS, SUMMARY)                                                               \
    BINARY(NAME, SUMMARY, TRAITS, COST_SIMPLE, "float-like", fold_float_binary,                    \
           FASTMATH_ATTRIBUTE, FASTMATH_SYNTAX)

#define CAST_ROW(NAME, SUMMARY, FROM, TO, ATTRIBUTES, SYNTAX)                                      \
    {.name = "arith." NAME,                                                                        \
     .summary = SUMMARY,                                                                           \
     .traits = ELEMENTWISE,                                                                        \
     .operands = "in: " FROM,                                                                      \
     .results = "out: " TO,                                                                        \
     .attributes = ATTRIBUTES,                                                                     \
     .syntax = "$in" SYNTAX "type($in) `to` type($out)",                                           \
     .verify = verify_cast,                                                                        \
     .fold = fold_number_cast}
#define CAST(NAME, FROM, TO, FLAGS, SUMMARY) CAST_ROW(NAME, SUMMARY, FROM, TO, FLAGS)

#define WIDE_PRODUCT(NAME, SUMMARY)                                                                \
    {.name = "arith." NAME,                                                                        \
     .summary = SUMMARY,                                                                           \
     .traits = ELEMENTWISE | OP_COMMUTATIVE,                                                       \
     .operands = "lhs: int-like, rhs: same(lhs)",                                                  \
     .results = "low: same(lhs), high: same(lhs)",                                                 \
     .syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"}

/* A select by a mask mixes the elements of its operands, so that it is neither of them. */
static Targets enter_select(const Op *select, UNUSED size_t operand) {
    return is_bool(type_of(select->operands.items[0])) ? (Targets){{result_of(select)}, 1}
                                                       : (Targets){0};
}

static const RegionFlow select_flow = {.control = CONTROL_CHOICE, .enter = enter_select};

static const OpDef ops[] = {
    [ROW(ARITH_ADDF)] = FLOAT("addf", OP_COMMUTATIVE, "Adds floats."),
    [ROW(ARITH_SUBF)] = FLOAT("subf", 0, "Subtracts floats."),
    [ROW(ARITH_MULF)] = FLOAT("mulf", OP_COMMUTATIVE, "Multiplies floats."),
    [ROW(ARITH_DIVF)] = FLOAT_DIVISION("divf", "Divides floats."),
    [ROW(ARITH_REMF)] =
        FLOAT_DIVISION("remf", "The remainder of floats, with the dividend's sign."),
    [ROW(ARITH_MAXIMUMF)] =
        FLOAT("maximumf", OP_COMMUTATIVE, "The greater float; NaN if either is."),
    [ROW(ARITH_MINIMUMF)] =
        FLOAT("minimumf", OP_COMMUTATIVE, "The lesser float; NaN if either is."),
    [ROW(ARITH_MAXNUMF)] = FLOAT("maxnumf", OP_COMMUTATIVE, "The greater float, ignoring a NaN."),
    [ROW(ARITH_MINNUMF)] = FLOAT("minnumf", OP_COMMUTATIVE, "The lesser float, ignoring a NaN."),
    [ROW(ARITH_NEGF)] =
        {
            .name = "arith.negf",
            .summary = "Flips a float's sign.",
            .traits = ELEMENTWISE,
            .operands = "operand: float-like",
            .results = "result: same(operand)",
            .attributes = FASTMATH_ATTRIBUTE,
            .syntax = "$operand" FASTMATH_SYNTAX "type($result)",
            .fold = fold_negf,
        },

    [ROW(ARITH_ADDI)] = INTEGER("addi", OP_COMMUTATIVE, OVERFLOW_FLAGS, "Adds integers, wrapping."),
    [ROW(ARITH_SUBI)] = INTEGER("subi", 0, OVERFLOW_FLAGS, "Subtracts integers, wrapping."),
    [ROW(ARITH_MULI)] =
        INTEGER("muli", OP_COMMUTATIVE, OVERFLOW_FLAGS, "Multiplies integers, wrapping."),
    [ROW(ARITH_DIVSI)] =
        DIVISION("divsi", EXACT_FLAG, "Divides signed integers, rounding toward zero."),
    [ROW(ARITH_DIVUI)] = DIVISION("divui", EXACT_FLAG, "Divides unsigned integers, rounding down."),
    [ROW(ARITH_CEILDIVSI)] =
        DIVISION("ceildivsi", NO_FLAGS, "Divides signed integers, rounding up."),
    [ROW(ARITH_CEILDIVUI)] =
        DIVISION("ceildivui", NO_FLAGS, "Divides unsigned integers, rounding up."),
    [ROW(ARITH_FLOORDIVSI)] =
        DIVISION("floordivsi", NO_FLAGS, "Divides signed integers, rounding down."),
    [ROW(ARITH_REMSI)] =
        DIVISION("remsi", NO_FLAGS, "The signed remainder, with the dividend's sign."),
    [ROW(ARITH_REMUI)] = DIVISION("remui", NO_FLAGS, "The unsigned remainder."),
    [ROW(ARITH_ANDI)] = INTEGER("andi", OP_COMMUTATIVE, NO_FLAGS, "Bitwise and."),
    [ROW(ARITH_ORI)] = INTEGER("ori", OP_COMMUTATIVE, NO_FLAGS, "Bitwise or."),
    [ROW(ARITH_XORI)] = INTEGER("xori", OP_COMMUTATIVE, NO_FLAGS, "Bitwise exclusive or."),
    [ROW(ARITH_SHLI)] = INTEGER("shli", 0, OVERFLOW_FLAGS, "Shifts left."),
    [ROW(ARITH_SHRSI)] = INTEGER("shrsi", 0, EXACT_FLAG, "Shifts right, copying the sign."),
    [ROW(ARITH_SHRUI)] = INTEGER("shrui", 0, EXACT_FLAG, "Shifts right, bringing in zeros."),
    [ROW(ARITH_MAXSI)] = INTEGER("maxsi", OP_COMMUTATIVE, NO_FLAGS, "The greater signed integer."),
    [ROW(ARITH_MAXUI)] =
        INTEGER("maxui", OP_COMMUTATIVE, NO_FLAGS, "The greater unsigned integer."),
    [ROW(ARITH_MINSI)] = INTEGER("minsi", OP_COMMUTATIVE, NO_FLAGS, "The lesser signed integer."),
    [ROW(ARITH_MINUI)] = INTEGER("minui", OP_COMMUTATIVE, NO_FLAGS, "The lesser unsigned integer."),
    [ROW(ARITH_MULSI_EXTENDED)] =
        WIDE_PRODUCT("mulsi_extended", "Both halves of a signed product."),
    [ROW(ARITH_MULUI_EXTENDED)] =
        WIDE_PRODUCT("mului_extended", "Both halves of an unsigned product."),
    [ROW(ARITH_ADDUI_EXTENDED)] =
        {
            .name = "arith.addui_extended",
            .summary = "An unsigned sum and its carry.",
            .traits = ELEMENTWISE | OP_COMMUTATIVE,
            .operands = "lhs: int-like, rhs: same(lhs)",
            .results = "sum: same(lhs), overflow: bool-like-of(lhs)",
            .syntax = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
        },

    [ROW(ARITH_EXTSI)] =
        CAST("extsi", "fixed-int-like", "fixed-int-like", NO_FLAGS, "Widens a signed integer."),
    [ROW(ARITH_EXTUI)] =
        CAST("extui", "fixed-int-like", "fixed-int-like", NO_FLAGS, "Widens an unsigned integer."),
    [ROW(ARITH_TRUNCI)] = CAST("trunci", "fixed-int-like", "fixed-int-like", OVERFLOW_FLAGS,
                               "Keeps an integer's low bits."),
    [ROW(ARITH_EXTF)] = CAST("extf", "float-like", "float-like", EXTF_FLAGS, "Widens a float."),
    [ROW(ARITH_TRUNCF)] =
        CAST("truncf", "float-like", "float-like", TRUNCF_FLAGS, "Rounds to a narrower float."),
    [ROW(ARITH_SITOFP)] = CAST("sitofp", "fixed-int-like", "float-like", NO_FLAGS,
                               "The float nearest a signed integer."),
    [ROW(ARITH_UITOFP)] = CAST("uitofp", "fixed-int-like", "float-like", NO_FLAGS,
                               "The float nearest an unsigned integer."),
    [ROW(ARITH_FPTOSI)] = CAST("fptosi", "float-like", "fixed-int-like", NO_FLAGS,
                               "A float's whole part, as a signed integer."),
    [ROW(ARITH_FPTOUI)] = CAST("fptoui", "float-like", "fixed-int-like", NO_FLAGS,
                               "A float's whole part, as an unsigned integer."),
    [ROW(ARITH_INDEX_CAST)] =
        CAST("index_cast", "any", "any", NO_FLAGS, "Converts between index and a signed integer."),
    [ROW(ARITH_INDEX_CASTUI)] = CAST("index_castui", "any", "any", NO_FLAGS,
                                     "Converts between index and an unsigned integer."),
    [ROW(ARITH_BITCAST)] =
        CAST("bitcast", "any", "any", NO_FLAGS, "The same bits, as another type."),

    [ROW(ARITH_CMPI)] =
        {
            .name = "arith.cmpi",
            .summary = "Compares integers.",
            .traits = ELEMENTWISE,
            .operands = "lhs: int-like, rhs: same(lhs)",
            .results = "result: bool-like-of(lhs)",
            .attributes = "predicate: int-predicate",
            .syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
            .fold = fold_cmpi,
        },
    [ROW(ARITH_CMPF)] =
        {
            .name = "arith.cmpf",
            .summary = "Compares floats.",
            .traits = ELEMENTWISE,
            .operands = "lhs: float-like, rhs: same(lhs)",
            .results = "result: bool-like-of(lhs)",
            .attributes = "predicate: float-predicate, " FASTMATH_ATTRIBUTE,
            .syntax = "$predicate `,` $lhs `,` $rhs" FASTMATH_SYNTAX "type($lhs)",
            .fold = fold_cmpf,
        },
    [ROW(ARITH_SELECT)] =
        {
            .name = "arith.select",
            .summary = "Chooses between two values, whole or by element.",
            .traits = ELEMENTWISE,
            .operands = "condition: bool-like, true_value: any, false_value: same(true_value)",
            .results = "result: same(true_value)",
            .syntax = "$condition `,` $true_value `,` $false_value attr-dict `:` "
                      "custom<SelectTypes>(type($condition), type($true_value))",
            .verify = verify_select,
            .fold = fold_select,
            .flow = &select_flow,
        },
    [ROW(ARITH_CONSTANT)] =
        {
            .name = "arith.constant",
            .summary = "A number, or a vector or tensor of them.",
            .traits = OP_NO_EFFECTS | OP_CONSTANT,
            .results = "result: same(value)",
            .attributes = "value: typed",
            .syntax = "attr-dict $value",
            .verify = verify_constant,
        },
};

static const Pattern canonicalizations[] = {
    PATTERN(ARITH_ADDI, reassociate_constants),
    PATTERN(ARITH_MULI, reassociate_constants),
    PATTERN(ARITH_ANDI, reassociate_constants),
    PATTERN(ARITH_ORI, reassociate_constants),
    PATTERN(ARITH_XORI, reassociate_constants),
    PATTERN(ARITH_MAXSI, reassociate_constants),
    PATTERN(ARITH_MINSI, reassociate_constants),
    PATTERN(ARITH_SUBI, gather_subtracted_constants),
    PATTERN(ARITH_CMPI, compare_with_constant_last),
    PATTERN(ARITH_XORI, invert_comparison),
    PATTERN(ARITH_SELECT, simplify_select),
    PATTERN(ARITH_BITCAST, shorten_cast_chain),
    PATTERN(ARITH_EXTF, shorten_cast_chain),
    PATTERN(ARITH_EXTSI, shorten_cast_chain),
    PATTERN(ARITH_EXTUI, shorten_cast_chain),
    PATTERN(ARITH_INDEX_CAST, shorten_cast_chain),
    PATTERN(ARITH_INDEX_CASTUI, shorten_cast_chain),
    PATTERN(ARITH_TRUNCF, shorten_cast_chain),
    PATTERN(ARITH_TRUNCI, shorten_cast_chain),
    PATTERN(ARITH_ADDUI_EXTENDED, simplify_extended),
    PATTERN(ARITH_MULSI_EXTENDED, simplify_extended),
    PATTERN(ARITH_MULUI_EXTENDED, simplify_extended),
};

const Dialect arith_dialect = {
    .name = "arith",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = enums,
    .directives = (const Directive[]){{"SelectTypes", parse_select_types, print_select_types}, {0}},
    .canonicalizations = PATTERNS(canonicalizations),
    .materialize = materialize,
};
