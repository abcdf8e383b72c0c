#include "dialects/chlo/hooks.h"

#define OP(CODE, name_, summary_, ...)                                                             \
    [ROW(CHLO_##CODE)] = {.name = "chlo." name_, .summary = (summary_), __VA_ARGS__}
#define PURE .traits = OP_NO_EFFECTS
#define ARROW "operands attr-dict `:` type(operands) `->` type(results)"
#define FUNCTIONAL "operands attr-dict `:` functional-type(operands, results)"

#define UNARY(CODE, name, summary, kind)                                                           \
    OP(CODE, name, summary, PURE, .operands = "operand: " kind "-tensor",                          \
       .results = "result: " kind "-tensor", .syntax = ARROW, .verify = verify_hlo_same_types)
#define TEST(CODE, name, summary)                                                                  \
    OP(CODE, name, summary, PURE, .operands = "operand: float-tensor",                             \
       .results = "result: pred-tensor", .syntax = ARROW, .verify = verify_hlo_same_shapes)
#define BINARY(CODE, name, summary, first, second, kind)                                           \
    OP(CODE, name, summary, PURE,                                                                  \
       .operands = first ": " kind "-tensor, " second ": " kind "-tensor",                         \
       .results = "result: " kind "-tensor", .syntax = ARROW, .verify = verify_hlo_same_types)

/* The row's data is the code of the op that does not broadcast. */
#define BROADCAST_TO(DIALECT, CODE, name, from, to, more_attributes)                               \
    OP(BROADCAST_##CODE, "broadcast_" name, "Broadcasts its operands for '" name "'.", PURE,       \
       .operands = "lhs: " from "-tensor, rhs: " from "-tensor",                                   \
       .results = "result: " to "-tensor",                                                         \
       .attributes = "broadcast_dimensions: i64-array?" more_attributes, .syntax = FUNCTIONAL,     \
       .verify = verify_chlo_broadcast, .data = &(const OpCode){DIALECT##_##CODE})
#define BROADCAST(DIALECT, CODE, name, kind) BROADCAST_TO(DIALECT, CODE, name, kind, kind, "")

/* The generic form says how many results are outputs, and the custom form leaves that implied. */
static Status parse_scan(Parser *parser, UNUSED OpState *state) {
    OperandList inputs = {0}, inits = {0};
    int64_t dimension;
    const Type *type;
    TRY(parse_operands(parser, PARENS, &inputs));
    TRY(expect(parser, "inits"));
    TRY(parse_operands(parser, PARENS, &inits));
    TRY(expect(parser, "dimension"));
    TRY(expect(parser, "="));
    TRY(parse_integer(parser, &dimension));
    TRY(parse_attr_dict_with_keyword(parser));
    TRY(parse_region(parser, region_at(parser, 0), NULL));
    TRY(expect(parser, ":"));
    TRY(parse_function_type(parser, &type));
    size_t split = inputs.count < type->inputs.count ? inputs.count : type->inputs.count;
    TRY(add_operands(parser, CHLO_SCAN_INPUTS, inputs, (Types){type->inputs.items, split}));
    TRY(add_operands(parser, CHLO_SCAN_INITS, inits,
                     (Types){type->inputs.items + split, type->inputs.count - split}));
    add_results(parser, type->results);
    int64_t carries = (int64_t)inits.count, outputs = (int64_t)type->results.count - carries;
    add_attr(parser, "dimension", i64_attr(type->context, dimension));
    add_attr(parser, "resultSegmentSizes",
             dense_array_attr(int_type(type->context, 32), INTS(outputs, carries)));
    return STATUS_OK;
}

static void print_scan(Printer *printer, const Op *op) {
    print(printer, "(%V) inits (%V) dimension=%d", operands(op, CHLO_SCAN_INPUTS),
          operands(op, CHLO_SCAN_INITS), op_int(op, "dimension", 0));
    print_attr_dict_with_keyword(printer, op, "dimension resultSegmentSizes");
    print(printer, " ");
    print_region(printer, &op->regions[0], WITH_ENTRY_LABEL);
    print(printer, " : ");
    print_function_type(printer, types_of(op->operands), types_of(op->results));
}

/* clang-format off */
static const OpDef ops[] = {
    UNARY(ACOS, "acos", "Takes the inverse cosine.", "inexact"),
    UNARY(ACOSH, "acosh", "Takes the inverse hyperbolic cosine.", "inexact"),
    UNARY(ASIN, "asin", "Takes the inverse sine.", "inexact"),
    UNARY(ASINH, "asinh", "Takes the inverse hyperbolic sine.", "inexact"),
    UNARY(ATAN, "atan", "Takes the inverse tangent.", "inexact"),
    UNARY(ATANH, "atanh", "Takes the inverse hyperbolic tangent.", "inexact"),
    UNARY(BESSEL_I1E, "bessel_i1e", "Gives the Bessel function I1, times exp(-|x|).", "float"),
    UNARY(CONJ, "conj", "Negates the imaginary part.", "inexact"),
    UNARY(COSH, "cosh", "Takes the hyperbolic cosine.", "inexact"),
    UNARY(DIGAMMA, "digamma", "Gives the derivative of lgamma.", "float"),
    UNARY(ERF, "erf", "Gives the error function.", "float"),
    UNARY(ERF_INV, "erf_inv", "Gives the inverse of the error function.", "float"),
    UNARY(ERFC, "erfc", "Gives 1 less the error function.", "float"),
    UNARY(LGAMMA, "lgamma", "Gives the logarithm of the gamma function's magnitude.", "float"),
    UNARY(SINH, "sinh", "Takes the hyperbolic sine.", "inexact"),
    UNARY(SQUARE, "square", "Multiplies each element by itself.", "inexact"),
    UNARY(TAN, "tan", "Takes the tangent.", "inexact"),

    TEST(IS_INF, "is_inf", "Tests for either infinity."),
    TEST(IS_NEG_INF, "is_neg_inf", "Tests for negative infinity."),
    TEST(IS_POS_INF, "is_pos_inf", "Tests for positive infinity."),

    BINARY(MULHI, "mulhi", "Gives the high half of the product.", "lhs", "rhs", "int"),
    BINARY(NEXT_AFTER, "next_after", "Gives the float next to x, toward y.", "x", "y", "float"),
    BINARY(POLYGAMMA, "polygamma", "Gives the nth derivative of digamma.", "n", "x", "float"),
    BINARY(ZETA, "zeta", "Gives the Hurwitz zeta function.", "x", "q", "float"),

    BROADCAST(STABLEHLO, ADD, "add", "hlo"),
    BROADCAST(STABLEHLO, AND, "and", "bits"),
    BROADCAST(STABLEHLO, ATAN2, "atan2", "inexact"),
    BROADCAST(STABLEHLO, DIVIDE, "divide", "number"),
    BROADCAST(STABLEHLO, MAXIMUM, "maximum", "hlo"),
    BROADCAST(STABLEHLO, MINIMUM, "minimum", "hlo"),
    BROADCAST(STABLEHLO, MULTIPLY, "multiply", "hlo"),
    BROADCAST(CHLO, NEXT_AFTER, "next_after", "float"),
    BROADCAST(STABLEHLO, OR, "or", "bits"),
    BROADCAST(CHLO, POLYGAMMA, "polygamma", "float"),
    BROADCAST(STABLEHLO, POWER, "power", "number"),
    BROADCAST(STABLEHLO, REMAINDER, "remainder", "number"),
    BROADCAST(STABLEHLO, SHIFT_LEFT, "shift_left", "int"),
    BROADCAST(STABLEHLO, SHIFT_RIGHT_ARITHMETIC, "shift_right_arithmetic", "int"),
    BROADCAST(STABLEHLO, SHIFT_RIGHT_LOGICAL, "shift_right_logical", "int"),
    BROADCAST(STABLEHLO, SUBTRACT, "subtract", "number"),
    BROADCAST(STABLEHLO, XOR, "xor", "bits"),
    BROADCAST(CHLO, ZETA, "zeta", "float"),
    BROADCAST_TO(STABLEHLO, COMPLEX, "complex", "float", "complex", ""),
    BROADCAST_TO(STABLEHLO, COMPARE, "compare", "hlo", "pred",
                 ", comparison_direction: comparison-direction, compare_type: comparison-type?"),
    OP(BROADCAST_SELECT, "broadcast_select", "Broadcasts its operands for 'select'.",
       PURE, .operands = "pred: pred-tensor, on_true: hlo-tensor, on_false: hlo-tensor",
       .results = "result: hlo-tensor", .syntax = FUNCTIONAL, .verify = verify_chlo_broadcast,
       .data = &(const OpCode){STABLEHLO_SELECT}),

    OP(CONSTANT, "constant", "Gives a constant tensor.",
       .traits = OP_NO_EFFECTS | OP_CONSTANT, .results = "output: same(value)",
       .attributes = "value: elements", .syntax = "attr-dict $value", .verify = verify_hlo_constant),
    OP(CONSTANT_LIKE, "constant_like", "Fills the shape of a tensor with a constant.",
       PURE, .operands = "operand: hlo-tensor", .results = "result: hlo-tensor",
       .attributes = "value: integer | float", .verify = verify_chlo_constant_like),
    OP(RAGGED_DOT, "ragged_dot", "Does a dot_general for each group along one dimension.",
       PURE, .operands = "lhs: hlo-tensor, rhs: hlo-tensor, group_sizes: int-tensor",
       .results = "result: hlo-tensor",
       .attributes = "ragged_dot_dimension_numbers: ragged-dot-dims, "
                     "precision_config: precision-list?",
       .verify = verify_chlo_ragged_dot),
    OP(SCAN, "scan", "Runs its body on each slice along a dimension, and carries values on.",
       .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP | OP_ISOLATED,
       .operands = "inputs: hlo-tensor..., inits: hlo-tensor...", .results = "outputs: hlo-tensor...",
       .attributes = "dimension: i64, scan_dim_size: i64?, is_reverse: bool?, "
                     "is_associative: bool?, resultSegmentSizes: i32-array",
       .regions = "body",
       .parse = parse_scan, .print = print_scan, .verify = verify_chlo_scan),
    OP(TOP_K, "top_k", "Gives the k greatest along the last dimension, and their indices.",
       PURE, .operands = "operand: hlo-tensor", .results = "values: hlo-tensor, indices: int-tensor",
       .attributes = "k: i64, is_stable: bool?",
       .syntax = "`` `(` $operand `,` `k` `=` $k (`,` `is_stable` `=` $is_stable^)? `)` attr-dict `:` "
                 "type($operand) `->` `(` type($values) `,` type($indices) `)`",
       .verify = verify_chlo_top_k),
};
/* clang-format on */

static const EnumDef *const enums[] = {
    &(const EnumDef)BARE_ENUM("precision", "chlo.precision", hlo_precisions),
    &(const EnumDef)BARE_ENUM("comparison-direction", "chlo.comparison_direction", hlo_directions),
    &(const EnumDef)BARE_ENUM("comparison-type", "chlo.comparison_type", hlo_compare_types),
    NULL,
};

static const RecordDef ragged_dot_record = {
    "chlo.ragged_dot",
    .fields = {DOT_FIELDS, FIELD(DotDims, lhs_ragged_dimensions, FIELD_INTEGERS),
               FIELD(DotDims, rhs_group_dimensions, FIELD_INTEGERS)},
    .omits_zeros = true,
};

static const RecordDef *const records[] = {&ragged_dot_record, NULL};

const Dialect chlo_dialect = {
    .name = "chlo",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = enums,
    .records = records,
    .rules = hlo_rules,
    .refuse_unsupported = refuse_quantized_or_unranked,
};

OpCode chlo_without_broadcast(OpCode code) {
    const OpCode *plain = DIALECT_OF(code) == DIALECT_CHLO ? ops[ROW(code)].data : NULL;
    return plain ? *plain : 0;
}

/* As in NumPy, the last dimensions line up, unless an attribute places those of a lower rank. */
size_t chlo_result_dim(const Op *op, size_t index, size_t dim) {
    size_t missing = rank_of(result_of(op)->type) - rank_of(op->operands.items[index]->type);
    const Attr *placed =
        op_is(op, CHLO_BROADCAST_SELECT) ? NULL : op_attr(op, "broadcast_dimensions");
    return missing && placed ? (size_t)placed->ints.items[dim] : missing + dim;
}
