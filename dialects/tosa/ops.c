#include "dialects/tosa/hooks.h"

#define OP(CODE, name_, summary_, ...)                                                             \
    [ROW(TOSA_##CODE)] = {.name = "tosa." name_, .summary = (summary_), __VA_ARGS__}
#define FUNCTIONAL                                                                                 \
    .syntax = "operands attr-dict `:` functional-type(operands, results)", .parse = parse_tosa_op

/* An op whose results have the shape that `infer` gives. */
#define SHAPED(CODE, name, summary, infer, operands_, results_, attributes_)                       \
    OP(CODE, name, summary, .traits = OP_NO_EFFECTS, .operands = (operands_),                      \
       .results = (results_), .attributes = (attributes_), FUNCTIONAL, .verify = verify_tosa_op,   \
       .data = &(const Inference){infer})
#define OUTPUT "output: numbers"
#define NAN_MODE "nan_mode: nan-mode = PROPAGATE"
#define LOCAL_BOUND "local_bound: bool = false"

#define UNARY(CODE, name, summary, kind)                                                           \
    SHAPED(CODE, name, summary, infer_elementwise, "input1: " kind, "output: " kind, NULL)
#define ACTIVATION(CODE, name, summary)                                                            \
    SHAPED(CODE, name, summary, infer_elementwise, "input: numbers", OUTPUT, NULL)
#define BINARY(CODE, name, summary, kind, attributes)                                              \
    SHAPED(CODE, name, summary, infer_elementwise, "input1: " kind ", input2: " kind,              \
           "output: " kind, attributes)
#define COMPARISON(CODE, name, summary)                                                            \
    SHAPED(CODE, name, summary, infer_comparison, "input1: numbers, input2: numbers",              \
           "output: bools", NULL)
#define REDUCTION(CODE, name, summary, kind, more)                                                 \
    SHAPED(REDUCE_##CODE, "reduce_" name, summary, infer_reduction, "input: " kind,                \
           "output: " kind, "axis: i32" more)
#define CONVOLUTION(CODE, name, summary, rank, window)                                             \
    SHAPED(CODE, name, summary, infer_convolution,                                                 \
           "input: " rank ", weight: " rank ", bias: rank-1, input_zp: single, weight_zp: single", \
           "output: " rank, window ", acc_type: type, " LOCAL_BOUND)
#define DILATED "pad: i64-array, stride: i64-array, dilation: i64-array"
#define POOLED "kernel: i64-array, stride: i64-array, pad: i64-array"

#define ON_SHAPES(CODE, name, summary, operands_, attributes_)                                     \
    OP(CODE, name, summary, .traits = OP_NO_EFFECTS, .operands = (operands_),                      \
       .results = "output: shape", .attributes = (attributes_), FUNCTIONAL,                        \
       .verify = verify_tosa_shape_op)
#define ONE_SHAPE "input: shape"
#define TWO_SHAPES "input1: shape, input2: shape"

/* clang-format off */
static const OpDef ops[] = {
    UNARY(ABS, "abs", "Takes the magnitude.", "numbers"),
    UNARY(BITWISE_NOT, "bitwise_not", "Flips each bit.", "integers"),
    UNARY(CEIL, "ceil", "Rounds up.", "numbers"),
    UNARY(CLZ, "clz", "Counts the leading zero bits.", "integers"),
    UNARY(COS, "cos", "Takes the cosine.", "numbers"),
    UNARY(EXP, "exp", "Raises e to a power.", "numbers"),
    UNARY(FLOOR, "floor", "Rounds down.", "numbers"),
    UNARY(IDENTITY, "identity", "Gives its operand.", "numbers"),
    UNARY(LOG, "log", "Takes the natural logarithm.", "numbers"),
    UNARY(LOGICAL_NOT, "logical_not", "Tests for false.", "bools"),
    UNARY(RECIPROCAL, "reciprocal", "Divides 1 by each element.", "numbers"),
    UNARY(RSQRT, "rsqrt", "Divides 1 by the square root.", "numbers"),
    UNARY(SIN, "sin", "Takes the sine.", "numbers"),
    ACTIVATION(ERF, "erf", "Gives the error function."),
    ACTIVATION(SIGMOID, "sigmoid", "Gives 1 / (1 + exp(-x))."),
    ACTIVATION(TANH, "tanh", "Takes the hyperbolic tangent."),

    BINARY(ADD, "add", "Adds.", "numbers", NULL),
    BINARY(ARITHMETIC_RIGHT_SHIFT, "arithmetic_right_shift",
           "Shifts right, keeps the sign, and may round.", "integers", "round: bool"),
    BINARY(BITWISE_AND, "bitwise_and", "Keeps the bits that both have.", "integers", NULL),
    BINARY(BITWISE_OR, "bitwise_or", "Keeps the bits that either has.", "integers", NULL),
    BINARY(BITWISE_XOR, "bitwise_xor", "Keeps the bits that differ.", "integers", NULL),
    BINARY(INTDIV, "intdiv", "Divides integers, rounding toward zero.", "integers", NULL),
    BINARY(LOGICAL_AND, "logical_and", "Tests whether both are true.", "bools", NULL),
    BINARY(LOGICAL_LEFT_SHIFT, "logical_left_shift", "Shifts left.", "integers", NULL),
    BINARY(LOGICAL_OR, "logical_or", "Tests whether either is true.", "bools", NULL),
    BINARY(LOGICAL_RIGHT_SHIFT, "logical_right_shift", "Shifts zeros in from the left.", "integers", NULL),
    BINARY(LOGICAL_XOR, "logical_xor", "Tests whether just one is true.", "bools", NULL),
    BINARY(MAXIMUM, "maximum", "Takes the greater.", "numbers", NAN_MODE),
    BINARY(MINIMUM, "minimum", "Takes the lesser.", "numbers", NAN_MODE),
    BINARY(POW, "pow", "Raises to a power.", "numbers", NULL),
    BINARY(SUB, "sub", "Subtracts.", "numbers", NULL),
    COMPARISON(EQUAL, "equal", "Tests whether they are equal."),
    COMPARISON(GREATER, "greater", "Tests whether the first is greater."),
    COMPARISON(GREATER_EQUAL, "greater_equal", "Tests whether the first is at least the second."),

    SHAPED(CAST, "cast", "Converts to another element type, rounding to the nearest.", infer_cast,
           "input: numbers", OUTPUT, NULL),
    SHAPED(CLAMP, "clamp", "Limits each element to a range.", infer_clamp, "input: numbers", OUTPUT,
           "min_val: integer | float, max_val: integer | float, " NAN_MODE),
    SHAPED(MUL, "mul", "Multiplies, and shifts an integer product right.", infer_mul,
           "input1: numbers, input2: numbers, shift: single", OUTPUT, NULL),
    SHAPED(NEGATE, "negate", "Negates, between two zero points.", infer_negate,
           "input1: numbers, input1_zp: single, output_zp: single", OUTPUT, NULL),
    SHAPED(RESCALE, "rescale", "Scales integers by a fixed-point factor, between two zero points.",
           infer_rescale,
           "input: integers, multiplier: rank-1, shift: rank-1, input_zp: single, output_zp: single",
           "output: integers",
           "scale32: bool, rounding_mode: rounding-mode, per_channel: bool, input_unsigned: bool, "
           "output_unsigned: bool"),
    SHAPED(SELECT, "select", "Picks each element from one of two tensors.", infer_select,
           "input1: bools, input2: numbers, input3: numbers", OUTPUT, NULL),
    SHAPED(TABLE, "table", "Looks each element up, and interpolates for 16 bits.", infer_table,
           "input1: integers, table: rank-1", "output: integers", NULL),
    OP(APPLY_SCALE, "apply_scale", "Multiplies and shifts right with rounding, as a rescale does.",
       .traits = OP_NO_EFFECTS,
       .operands = "value: fixed-int-like, multiplier: fixed-int-like, shift: fixed-int-like",
       .results = "output: fixed-int-like", .attributes = "rounding_mode: rounding-mode",
       FUNCTIONAL, .verify = verify_tosa_apply_scale),

    REDUCTION(ALL, "all", "Tests whether all along an axis are true.", "bools", ""),
    REDUCTION(ANY, "any", "Tests whether any along an axis is true.", "bools", ""),
    REDUCTION(MAX, "max", "Takes the greatest along an axis.", "numbers", ", " NAN_MODE),
    REDUCTION(MIN, "min", "Takes the least along an axis.", "numbers", ", " NAN_MODE),
    REDUCTION(PRODUCT, "product", "Multiplies along an axis.", "numbers", ""),
    REDUCTION(SUM, "sum", "Adds along an axis.", "numbers", ""),
    SHAPED(ARGMAX, "argmax", "Gives the first position of the greatest along an axis.", infer_argmax,
           "input: numbers", "output: integers", "axis: i32, " NAN_MODE),

    CONVOLUTION(CONV2D, "conv2d", "Convolves NHWC images with OHWI weights.", "rank-4", DILATED),
    CONVOLUTION(CONV3D, "conv3d", "Convolves NDHWC volumes with ODHWI weights.", "rank-5", DILATED),
    CONVOLUTION(DEPTHWISE_CONV2D, "depthwise_conv2d",
                "Convolves each channel by itself, with HWCM weights.", "rank-4", DILATED),
    CONVOLUTION(TRANSPOSE_CONV2D, "transpose_conv2d",
                "Spreads each pixel over a window of the result.", "rank-4",
                "out_pad: i64-array, stride: i64-array"),
    SHAPED(AVG_POOL2D, "avg_pool2d", "Takes the mean of each window, without its padding.", infer_pool,
           "input: rank-4, input_zp: single, output_zp: single", "output: rank-4",
           POOLED ", acc_type: type"),
    SHAPED(MAX_POOL2D, "max_pool2d", "Takes the greatest of each window.", infer_pool,
           "input: rank-4", "output: rank-4", POOLED ", " NAN_MODE),
    SHAPED(MATMUL, "matmul", "Multiplies a batch of matrices, less their zero points.", infer_matmul,
           "a: rank-3, b: rank-3, a_zp: single, b_zp: single", "output: rank-3", NULL),
    SHAPED(FFT2D, "fft2d", "Takes the Fourier transform of complex images, with no scaling.", infer_fft,
           "input_real: rank-3, input_imag: rank-3", "output_real: rank-3, output_imag: rank-3",
           "inverse: bool, " LOCAL_BOUND),
    SHAPED(RFFT2D, "rfft2d", "Takes the Fourier transform of real images.", infer_fft,
           "input_real: rank-3", "output_real: rank-3, output_imag: rank-3", LOCAL_BOUND),
    SHAPED(RESIZE, "resize", "Samples images on another grid.", infer_resize,
           "input: rank-4, scale: shape, offset: shape, border: shape", "output: rank-4",
           "mode: resize-mode"),

    SHAPED(CONCAT, "concat", "Joins tensors along an axis.", infer_concat, "input1: numbers...",
           OUTPUT, "axis: i32"),
    SHAPED(GATHER, "gather", "Picks rows by their indices, in each batch.", infer_gather,
           "values: rank-3, indices: rank-2", "output: rank-3", NULL),
    SHAPED(PAD, "pad", "Adds edges of one value.", infer_pad,
           "input1: numbers, padding: shape, pad_const: single", OUTPUT, NULL),
    SHAPED(RESHAPE, "reshape", "Gives the elements another shape.", infer_reshape,
           "input1: numbers, shape: shape", OUTPUT, NULL),
    SHAPED(REVERSE, "reverse", "Reverses along an axis.", infer_reverse, "input1: numbers", OUTPUT,
           "axis: i32"),
    SHAPED(SCATTER, "scatter", "Replaces rows by their indices, in each batch.", infer_gather,
           "values_in: rank-3, indices: rank-2, input: rank-3", "values_out: rank-3", NULL),
    SHAPED(SLICE, "slice", "Takes a box of elements.", infer_slice,
           "input1: numbers, start: shape, size: shape", OUTPUT, NULL),
    SHAPED(TILE, "tile", "Repeats a tensor along each dimension.", infer_tile,
           "input1: numbers, multiples: shape", OUTPUT, NULL),
    SHAPED(TRANSPOSE, "transpose", "Reorders the dimensions.", infer_transpose, "input1: numbers",
           OUTPUT, "perms: i32-array"),
    OP(CONST, "const", "Gives a constant tensor.", .traits = OP_NO_EFFECTS, .results = OUTPUT,
       .attributes = "values: elements", .verify = verify_tosa_op,
       .data = &(const Inference){infer_const}),

    ON_SHAPES(ADD_SHAPE, "add_shape", "Adds shapes.", TWO_SHAPES, NULL),
    ON_SHAPES(CONCAT_SHAPE, "concat_shape", "Joins shapes.", "input: shape...", NULL),
    ON_SHAPES(CONST_SHAPE, "const_shape", "Gives a constant shape.", NULL, "values: int-elements"),
    ON_SHAPES(DIM, "dim", "Gives one size of a tensor, as a shape.", "input1: numbers", "axis: i32"),
    ON_SHAPES(DIV_CEIL_SHAPE, "div_ceil_shape", "Divides shapes, rounding up.", TWO_SHAPES, NULL),
    ON_SHAPES(DIV_FLOOR_SHAPE, "div_floor_shape", "Divides shapes, rounding down.", TWO_SHAPES, NULL),
    ON_SHAPES(EXP2_SHAPE, "exp2_shape", "Raises 2 to each size.", ONE_SHAPE, NULL),
    ON_SHAPES(LOG2_CEIL_SHAPE, "log2_ceil_shape", "Takes log2 of each size, rounding up.", ONE_SHAPE, NULL),
    ON_SHAPES(LOG2_FLOOR_SHAPE, "log2_floor_shape", "Takes log2 of each size, rounding down.", ONE_SHAPE, NULL),
    ON_SHAPES(MAX_SHAPE, "max_shape", "Takes the greater of each two sizes.", TWO_SHAPES, NULL),
    ON_SHAPES(MIN_SHAPE, "min_shape", "Takes the lesser of each two sizes.", TWO_SHAPES, NULL),
    ON_SHAPES(MOD_SHAPE, "mod_shape", "Gives the remainders of dividing shapes.", TWO_SHAPES, NULL),
    ON_SHAPES(MUL_SHAPE, "mul_shape", "Multiplies shapes.", TWO_SHAPES, NULL),
    ON_SHAPES(SLICE_SHAPE, "slice_shape", "Takes some sizes of a shape.",
              "input: shape, start: single, size: single", NULL),
    ON_SHAPES(SUB_SHAPE, "sub_shape", "Subtracts shapes.", TWO_SHAPES, NULL),

    OP(COND_IF, "cond_if", "Runs one of two regions.", .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK,
       .operands = "condition: bools, input_list: numbers...", .results = "output_list: numbers...",
       .regions = "then_graph, else_graph", .implicit_terminator = TOSA_YIELD,
       .parse = parse_tosa_if, .print = print_tosa_if, .needs_generic_form = tosa_needs_generic_form,
       .verify = verify_tosa_if),
    OP(WHILE_LOOP, "while_loop", "Runs its body for as long as its condition holds.",
       .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP,
       .operands = "input_list: numbers...", .results = "output_list: numbers...",
       .regions = "cond_graph, body_graph", .implicit_terminator = TOSA_YIELD,
       .parse = parse_tosa_while, .print = print_tosa_while, .needs_generic_form = tosa_needs_generic_form,
       .verify = verify_tosa_while),
    OP(YIELD, "yield", "Ends a region with its results.", .traits = OP_NO_EFFECTS | OP_TERMINATOR,
       .operands = "inputs: numbers...", .parents = "tosa.cond_if|tosa.while_loop",
       .syntax = "$inputs attr-dict `:` type($inputs)", .needs_generic_form = tosa_needs_generic_form),

    OP(VARIABLE, "variable", "Defines a tensor that keeps its value between calls.",
       .traits = OP_SYMBOL, .parents = "builtin.module",
       .attributes = "sym_name: symbol-name, var_shape: int-elements, type: type, "
                     "initial_value: elements?",
       .parse = parse_tosa_variable, .print = print_tosa_variable, .verify = verify_tosa_variable),
    OP(VARIABLE_READ, "variable_read", "Gives what a variable holds now.",
       .results = "output1: numbers", .attributes = "name: symbol-name",
       .syntax = "$name attr-dict `:` type($output1)", .verify = verify_tosa_variable_use),
    OP(VARIABLE_WRITE, "variable_write", "Replaces what a variable holds.",
       .operands = "input1: numbers", .attributes = "name: symbol-name",
       .syntax = "$name attr-dict `,` $input1 `:` type($input1)", .verify = verify_tosa_variable_use),
};
/* clang-format on */

#define ENUM(rule, mnemonic_, ...)                                                                 \
    &(const EnumDef){.name = (rule),                                                               \
                     .mnemonic = (mnemonic_),                                                      \
                     .cases = (const struct EnumCase[]){__VA_ARGS__, {0}}}

static const EnumDef *const enums[] = {
    ENUM("nan-mode", "tosa.nan_mode", {"PROPAGATE", TOSA_PROPAGATE}, {"IGNORE", TOSA_IGNORE}),
    ENUM("resize-mode", "tosa.resize_mode", {"NEAREST_NEIGHBOR", TOSA_NEAREST_NEIGHBOR},
         {"BILINEAR", TOSA_BILINEAR}),
    ENUM("rounding-mode", "tosa.rounding_mode", {"SINGLE_ROUND", TOSA_SINGLE_ROUND},
         {"INEXACT_ROUND", TOSA_INEXACT_ROUND}, {"DOUBLE_ROUND", TOSA_DOUBLE_ROUND}),
    NULL,
};

const Dialect tosa_dialect = {
    .name = "tosa",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = enums,
    .rules = tosa_rules,
};
