#include "dialects/stablehlo/hooks.h"

#define FUNCTIONAL " attr-dict `:` functional-type(operands, results)"
#define SAME_TYPE " attr-dict `:` custom<SameType>(type(operands), type(results))"
#define PURE .traits = OP_NO_EFFECTS
#define WITH_BODY .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK
#define WITH_LOOP .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP
#define TENSOR_RESULT .results = "result: hlo-tensor"
#define TENSOR_RESULTS .results = "outputs: hlo-tensor..."
#define ONE_TENSOR .operands = "operand: hlo-tensor", TENSOR_RESULT
#define TWO_TENSORS .operands = "lhs: hlo-tensor, rhs: hlo-tensor", TENSOR_RESULT

#define OP(CODE, name_, summary_, ...)                                                             \
    [ROW(STABLEHLO_##CODE)] = {.name = "stablehlo." name_, .summary = (summary_), __VA_ARGS__}
#define ELEMENTWISE(CODE, name, summary, from, to, ...)                                            \
    OP(CODE, name, summary, PURE, .operands = "operand: " from "-tensor",                          \
       .results = "result: " to "-tensor", .syntax = "operands" SAME_TYPE, __VA_ARGS__)
#define UNARY(CODE, name, summary, kind)                                                           \
    ELEMENTWISE(CODE, name, summary, kind, kind, .verify = verify_hlo_same_types)
#define APPROXIMATION(CODE, name, summary)                                                         \
    ELEMENTWISE(CODE, name, summary, "inexact", "inexact",                                         \
                .attributes = "result_accuracy: result-accuracy?",                                 \
                .verify = verify_hlo_approximation)
#define BINARY(CODE, name, summary, kind, more_traits)                                             \
    OP(CODE, name, summary, .traits = OP_NO_EFFECTS | (more_traits),                               \
       .operands = "lhs: " kind "-tensor, rhs: " kind "-tensor",                                   \
       .results = "result: " kind "-tensor", .syntax = "operands" SAME_TYPE,                       \
       .verify = verify_hlo_same_types)

#define GROUPS_AND_CHANNEL "replica_groups: replica-groups, channel_handle: channel-handle?"
#define COLLECTIVE GROUPS_AND_CHANNEL ", use_global_device_ids: unit?"
#define CONV_ATTRIBUTES                                                                            \
    "window_strides: i64-array?, lhs_dilation: i64-array?, rhs_dilation: i64-array?, "             \
    "window_reversal: bool-array?, dimension_numbers: conv-dims, feature_group_count: i64, "       \
    "batch_group_count: i64, precision_config: precision-list?"
#define BATCH_NORM                                                                                 \
    PURE, .attributes = "epsilon: float, feature_index: i64", .verify = verify_hlo_batch_norm

/* clang-format off */
static const OpDef ops[] = {
    APPROXIMATION(CBRT, "cbrt", "Takes the cube root."),
    APPROXIMATION(COSINE, "cosine", "Takes the cosine."),
    APPROXIMATION(EXPONENTIAL, "exponential", "Raises e to a power."),
    APPROXIMATION(EXPONENTIAL_MINUS_ONE, "exponential_minus_one", "Gives e to a power, less 1."),
    APPROXIMATION(LOG, "log", "Takes the natural logarithm."),
    APPROXIMATION(LOG_PLUS_ONE, "log_plus_one", "Takes the natural logarithm of 1 + x."),
    APPROXIMATION(LOGISTIC, "logistic", "Gives 1 / (1 + exp(-x))."),
    APPROXIMATION(RSQRT, "rsqrt", "Gives 1 over the square root."),
    APPROXIMATION(SINE, "sine", "Takes the sine."),
    APPROXIMATION(SQRT, "sqrt", "Takes the square root."),
    APPROXIMATION(TAN, "tan", "Takes the tangent."),
    APPROXIMATION(TANH, "tanh", "Takes the hyperbolic tangent."),

    UNARY(CEIL, "ceil", "Rounds up.", "float"),
    UNARY(COUNT_LEADING_ZEROS, "count_leading_zeros", "Counts the leading zero bits.", "int"),
    UNARY(FLOOR, "floor", "Rounds down.", "float"),
    UNARY(NEGATE, "negate", "Negates.", "number"),
    UNARY(NOT, "not", "Flips every bit.", "bits"),
    UNARY(POPCNT, "popcnt", "Counts the bits that are set.", "int"),
    UNARY(ROUND_NEAREST_AFZ, "round_nearest_afz", "Rounds, with halves away from zero.", "float"),
    UNARY(ROUND_NEAREST_EVEN, "round_nearest_even", "Rounds, with halves to even.", "float"),
    UNARY(SIGN, "sign", "Divides by the magnitude, and keeps a zero.", "signed"),

    ELEMENTWISE(ABS, "abs", "Takes the magnitude.", "signed", "signed",
                .verify = verify_hlo_real_part),
    ELEMENTWISE(CONVERT, "convert", "Converts each element to another type.", "hlo", "hlo",
                .verify = verify_hlo_same_shapes),
    ELEMENTWISE(IMAG, "imag", "Takes the imaginary part.", "inexact", "float",
                .verify = verify_hlo_real_part),
    ELEMENTWISE(REAL, "real", "Takes the real part.", "inexact", "float",
                .verify = verify_hlo_real_part),

    BINARY(ADD, "add", "Adds.", "hlo", OP_COMMUTATIVE),
    BINARY(AND, "and", "Keeps the bits that are set in both.", "bits", OP_COMMUTATIVE),
    BINARY(ATAN2, "atan2", "Gives the angle of the point (rhs, lhs).", "inexact", 0),
    BINARY(DIVIDE, "divide", "Divides; integers round toward zero.", "number", 0),
    BINARY(MAXIMUM, "maximum", "Takes the greater, or a NaN.", "hlo", OP_COMMUTATIVE),
    BINARY(MINIMUM, "minimum", "Takes the lesser, or a NaN.", "hlo", OP_COMMUTATIVE),
    BINARY(MULTIPLY, "multiply", "Multiplies.", "hlo", OP_COMMUTATIVE),
    BINARY(OR, "or", "Keeps the bits that are set in either.", "bits", OP_COMMUTATIVE),
    BINARY(POWER, "power", "Raises to a power.", "number", 0),
    BINARY(REMAINDER, "remainder", "Gives the remainder, with the sign of lhs.", "number", 0),
    BINARY(SHIFT_LEFT, "shift_left", "Shifts left.", "int", 0),
    BINARY(SHIFT_RIGHT_ARITHMETIC, "shift_right_arithmetic",
           "Shifts right, and repeats the top bit.", "int", 0),
    BINARY(SHIFT_RIGHT_LOGICAL, "shift_right_logical", "Shifts right, and fills with 0.", "int", 0),
    BINARY(SUBTRACT, "subtract", "Subtracts.", "number", 0),
    BINARY(XOR, "xor", "Keeps the bits that are set in just one.", "bits", OP_COMMUTATIVE),

    OP(BITCAST_CONVERT, "bitcast_convert", "Reads the bits as elements of another type.",
       PURE, ONE_TENSOR, .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_bitcast),
    OP(CLAMP, "clamp", "Keeps each element between two bounds.",
       PURE, .operands = "min: hlo-tensor, operand: hlo-tensor, max: hlo-tensor", TENSOR_RESULT,
       .syntax = "operands" SAME_TYPE, .verify = verify_hlo_clamp),
    OP(COMPARE, "compare", "Compares elements.",
       PURE, .operands = "lhs: hlo-tensor, rhs: hlo-tensor", .results = "result: pred-tensor",
       .attributes = "comparison_direction: comparison-direction, compare_type: comparison-type?",
       .syntax = "$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)?" FUNCTIONAL,
       .verify = verify_hlo_compare),
    OP(COMPLEX, "complex", "Makes complex numbers of their parts.",
       PURE, .operands = "lhs: float-tensor, rhs: float-tensor", .results = "result: complex-tensor",
       .syntax = "operands attr-dict `:` custom<ComplexType>(type(operands), type(results))",
       .verify = verify_hlo_complex),
    OP(IS_FINITE, "is_finite", "Tests for being neither infinite nor a NaN.",
       PURE, .operands = "x: float-tensor", .results = "y: pred-tensor",
       .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_same_shapes),
    OP(REDUCE_PRECISION, "reduce_precision", "Rounds to a narrower float, and keeps the type.",
       PURE, .operands = "operand: float-tensor", .results = "output: float-tensor",
       .attributes = "exponent_bits: i32, mantissa_bits: i32",
       .syntax = "operands `,` `format` `=` custom<Format>($exponent_bits, $mantissa_bits)" SAME_TYPE,
       .verify = verify_hlo_reduce_precision),
    OP(SELECT, "select", "Takes each element from one of two tensors.",
       PURE, .operands = "pred: pred-tensor, on_true: hlo-tensor, on_false: hlo-tensor", TENSOR_RESULT,
       .syntax = "operands attr-dict `:` custom<SelectType>(type(operands), type(results))",
       .verify = verify_hlo_select),

    OP(CONSTANT, "constant", "Gives a constant tensor.",
       .traits = OP_NO_EFFECTS | OP_CONSTANT, .results = "output: same(value)",
       .attributes = "value: elements", .syntax = "attr-dict $value", .parse = parse_hlo_constant,
       .verify = verify_hlo_constant),
    OP(DYNAMIC_IOTA, "dynamic_iota", "Counts along a dimension of a shape given at run time.",
       PURE, .operands = "output_shape: shape-tensor", TENSOR_RESULT,
       .attributes = "iota_dimension: i64",
       .syntax = "$output_shape `,` `dim` `=` $iota_dimension" FUNCTIONAL, .verify = verify_hlo_iota),
    OP(IOTA, "iota", "Counts from 0 along a dimension.",
       PURE, .results = "output: number-tensor", .attributes = "iota_dimension: i64",
       .syntax = "`dim` `=` $iota_dimension attr-dict `:` type($output)", .verify = verify_hlo_iota),
    OP(RNG, "rng", "Draws uniform or normal random numbers.",
       .operands = "a: scalar-tensor, b: scalar-tensor, shape: shape-tensor", TENSOR_RESULT,
       .attributes = "rng_distribution: rng-distribution",
       .syntax = "$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution" FUNCTIONAL,
       .verify = verify_hlo_rng),
    OP(RNG_BIT_GENERATOR, "rng_bit_generator", "Gives the next state, and random bits.",
       PURE, .operands = "initial_state: int-tensor | float-tensor",
       .results = "output_state: int-tensor | float-tensor, output: int-tensor | float-tensor",
       .attributes = "rng_algorithm: rng-algorithm",
       .syntax = "$initial_state `,` `algorithm` `=` $rng_algorithm" FUNCTIONAL,
       .verify = verify_hlo_rng_bits),

    OP(BROADCAST, "broadcast", "Repeats a tensor along new leading dimensions.",
       PURE, ONE_TENSOR, .attributes = "broadcast_sizes: i64-array",
       .syntax = "$operand `,` `sizes` `=` $broadcast_sizes" FUNCTIONAL,
       .verify = verify_hlo_broadcast),
    OP(BROADCAST_IN_DIM, "broadcast_in_dim", "Repeats a tensor along new dimensions and those of size 1.",
       PURE, ONE_TENSOR, .attributes = "broadcast_dimensions: i64-array",
       .syntax = "$operand `,` `dims` `=` $broadcast_dimensions" FUNCTIONAL,
       .verify = verify_hlo_broadcast_in_dim),
    OP(CONCATENATE, "concatenate", "Joins tensors along one dimension.",
       PURE, .operands = "inputs: hlo-tensor...", TENSOR_RESULT, .attributes = "dimension: i64",
       .syntax = "$inputs `,` `dim` `=` $dimension" FUNCTIONAL, .verify = verify_hlo_concatenate),
    OP(DYNAMIC_BROADCAST_IN_DIM, "dynamic_broadcast_in_dim", "Broadcasts to a shape given at run time.",
       PURE, .operands = "operand: hlo-tensor, output_dimensions: shape-tensor", TENSOR_RESULT,
       .attributes = "broadcast_dimensions: i64-array, known_expanding_dimensions: i64-array?, "
                     "known_nonexpanding_dimensions: i64-array?",
       .syntax = "$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions" FUNCTIONAL,
       .verify = verify_hlo_broadcast_in_dim),
    OP(DYNAMIC_PAD, "dynamic_pad", "Pads by amounts given at run time.",
       PURE, .operands = "operand: hlo-tensor, padding_value: scalar-tensor, "
                         "edge_padding_low: shape-tensor, edge_padding_high: shape-tensor, "
                         "interior_padding: shape-tensor", TENSOR_RESULT,
       .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_dynamic_pad),
    OP(DYNAMIC_RESHAPE, "dynamic_reshape", "Reshapes to a shape given at run time.",
       PURE, .operands = "operand: hlo-tensor, output_shape: shape-tensor", TENSOR_RESULT,
       .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_reshape),
    OP(GET_DIMENSION_SIZE, "get_dimension_size", "Gives the size of one dimension.",
       PURE, .operands = "operand: hlo-tensor", .results = "result: scalar-i32-tensor",
       .attributes = "dimension: i64", .syntax = "$operand `,` `dim` `=` $dimension" FUNCTIONAL,
       .verify = verify_hlo_get_size),
    OP(PAD, "pad", "Adds elements before, after and between those of each dimension.",
       PURE, .operands = "operand: hlo-tensor, padding_value: scalar-tensor", TENSOR_RESULT,
       .attributes = "edge_padding_low: i64-array, edge_padding_high: i64-array, "
                     "interior_padding: i64-array",
       .syntax = "$operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` "
                 "`high` `=` $edge_padding_high `,` `interior` `=` $interior_padding" FUNCTIONAL,
       .verify = verify_hlo_pad),
    OP(RESHAPE, "reshape", "Gives the same elements another shape.",
       PURE, ONE_TENSOR, .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_reshape),
    OP(REVERSE, "reverse", "Reverses the order along some dimensions.",
       PURE, ONE_TENSOR, .attributes = "dimensions: i64-array",
       .syntax = "operands `,` `dims` `=` $dimensions" SAME_TYPE, .verify = verify_hlo_reverse),
    OP(SET_DIMENSION_SIZE, "set_dimension_size", "Sets the size of one dimension at run time.",
       PURE, .operands = "operand: hlo-tensor, size: scalar-i32-tensor", TENSOR_RESULT,
       .attributes = "dimension: i64",
       .syntax = "$operand `,` $size `,` `dim` `=` $dimension" FUNCTIONAL,
       .verify = verify_hlo_set_size),
    OP(TRANSPOSE, "transpose", "Permutes the dimensions.",
       PURE, ONE_TENSOR, .attributes = "permutation: i64-array",
       .syntax = "$operand `,` `dims` `=` $permutation" FUNCTIONAL, .verify = verify_hlo_transpose),

    OP(DYNAMIC_GATHER, "dynamic_gather", "Gathers slices whose sizes are given at run time.",
       PURE, .operands = "operand: hlo-tensor, start_indices: int-tensor, slice_sizes: shape-tensor",
       TENSOR_RESULT, .attributes = "dimension_numbers: gather-dims, indices_are_sorted: bool = false",
       .verify = verify_hlo_gather),
    OP(DYNAMIC_SLICE, "dynamic_slice", "Takes a slice whose start is given at run time, and clamped.",
       PURE, .operands = "operand: hlo-tensor, start_indices: scalar-int-tensor...", TENSOR_RESULT,
       .attributes = "slice_sizes: i64-array",
       .syntax = "operands `,` `sizes` `=` $slice_sizes" FUNCTIONAL,
       .verify = verify_hlo_dynamic_slice),
    OP(DYNAMIC_UPDATE_SLICE, "dynamic_update_slice", "Replaces a slice, whose start is clamped.",
       PURE, .operands = "operand: hlo-tensor, update: hlo-tensor, start_indices: scalar-int-tensor...",
       TENSOR_RESULT, .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_update_slice),
    OP(GATHER, "gather", "Collects the slices at a list of starts, which are clamped.",
       PURE, .operands = "operand: hlo-tensor, start_indices: int-tensor", TENSOR_RESULT,
       .attributes = "dimension_numbers: gather-dims, slice_sizes: i64-array, "
                     "indices_are_sorted: bool = false",
       .verify = verify_hlo_gather),
    OP(REAL_DYNAMIC_SLICE, "real_dynamic_slice", "Takes a slice whose bounds are given at run time.",
       PURE, .operands = "operand: hlo-tensor, start_indices: shape-tensor, "
                         "limit_indices: shape-tensor, strides: shape-tensor", TENSOR_RESULT,
       .syntax = "operands" FUNCTIONAL, .verify = verify_hlo_real_dynamic_slice),
    OP(SCATTER, "scatter", "Combines updates with the slices at a list of starts.",
       .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP | OP_EQUAL_GROUPS,
       .operands = "inputs: hlo-tensor..., scatter_indices: index-tensor, updates: hlo-tensor...",
       TENSOR_RESULTS,
       .attributes = "scatter_dimension_numbers: scatter-dims, indices_are_sorted: bool = false, "
                     "unique_indices: bool = false",
       .regions = "update_computation", .verify = verify_hlo_scatter),
    OP(SLICE, "slice", "Takes a strided part of a tensor.",
       PURE, ONE_TENSOR,
       .attributes = "start_indices: i64-array, limit_indices: i64-array, strides: i64-array",
       .syntax = "$operand custom<Ranges>($start_indices, $limit_indices, $strides)" FUNCTIONAL,
       .verify = verify_hlo_slice),
    OP(TORCH_INDEX_SELECT, "torch_index_select", "Collects the slices at indices along one dimension.",
       PURE, .operands = "operand: hlo-tensor, index: int-tensor", TENSOR_RESULT,
       .attributes = "dim: i64, batch_dims: i64", .verify = verify_hlo_index_select),

    OP(BATCH_NORM_GRAD, "batch_norm_grad", "Gives the gradients of batch_norm_training.",
       .operands = "operand: float-tensor, scale: float-tensor, mean: float-tensor, "
                   "variance: float-tensor, grad_output: float-tensor",
       .results = "grad_operand: float-tensor, grad_scale: float-tensor, grad_offset: float-tensor",
       BATCH_NORM),
    OP(BATCH_NORM_INFERENCE, "batch_norm_inference", "Normalizes by a given mean and variance.",
       .operands = "operand: float-tensor, scale: float-tensor, offset: float-tensor, "
                   "mean: float-tensor, variance: float-tensor",
       .results = "result: float-tensor", BATCH_NORM),
    OP(BATCH_NORM_TRAINING, "batch_norm_training", "Normalizes by each feature's mean and variance.",
       .operands = "operand: float-tensor, scale: float-tensor, offset: float-tensor",
       .results = "output: float-tensor, batch_mean: float-tensor, batch_var: float-tensor",
       BATCH_NORM),
    OP(CHOLESKY, "cholesky", "Factors each positive definite matrix of a batch.",
       PURE, .operands = "a: inexact-tensor", .results = "result: inexact-tensor",
       .attributes = "lower: bool?", .syntax = "operands (`,` `lower` `=` $lower^)?" SAME_TYPE,
       .verify = verify_hlo_cholesky),
    OP(CONVOLUTION, "convolution", "Multiplies each window of the input by a kernel, and sums.",
       PURE, TWO_TENSORS, .attributes = "padding: i64-pairs?, " CONV_ATTRIBUTES,
       .syntax = "`` `(` operands `)` `dim_numbers` `=` custom<ConvDims>($dimension_numbers) `,` "
                 "`window` `=` `{` custom<Window>($window_strides, $padding, $lhs_dilation, "
                 "$rhs_dilation, $window_reversal) `}`" FUNCTIONAL,
       .verify = verify_hlo_convolution),
    OP(DOT, "dot", "Multiplies vectors or matrices.",
       PURE, TWO_TENSORS, .attributes = "precision_config: precision-list?",
       .syntax = "$lhs `,` $rhs (`,` `precision` `=` custom<Precisions>($precision_config)^)?"
                 FUNCTIONAL,
       .verify = verify_hlo_dot),
    OP(DOT_GENERAL, "dot_general", "Sums products over some dimensions, in batches over others.",
       PURE, TWO_TENSORS,
       .attributes = "dot_dimension_numbers: dot-dims, precision_config: precision-list?, "
                     "algorithm: dot-algorithm?",
       .syntax = "$lhs `,` $rhs `,` "
                 "custom<Product>($dot_dimension_numbers, $precision_config, $algorithm)" FUNCTIONAL,
       .verify = verify_hlo_dot),
    OP(DYNAMIC_CONV, "dynamic_conv", "Convolves with padding given at run time.",
       PURE, .operands = "lhs: hlo-tensor, rhs: hlo-tensor, padding: int-tensor", TENSOR_RESULT,
       .attributes = CONV_ATTRIBUTES, .verify = verify_hlo_convolution),
    OP(EINSUM, "einsum", "Sums products as a formula such as \"ab,bc->ac\" says.",
       PURE, TWO_TENSORS, .attributes = "einsum_config: string",
       .syntax = "$lhs `,` $rhs `,` `config` `=` $einsum_config" FUNCTIONAL,
       .verify = verify_hlo_einsum),
    OP(FFT, "fft", "Takes the Fourier transform over the last dimensions, or its inverse.",
       PURE, .operands = "operand: inexact-tensor", .results = "result: inexact-tensor",
       .attributes = "fft_type: fft-type, fft_length: i64-array",
       .syntax = "$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length" FUNCTIONAL,
       .verify = verify_hlo_fft),
    OP(TRIANGULAR_SOLVE, "triangular_solve", "Solves a batch of triangular systems.",
       PURE, .operands = "a: inexact-tensor, b: inexact-tensor", .results = "result: inexact-tensor",
       .attributes = "left_side: bool, lower: bool, unit_diagonal: bool, transpose_a: transposition",
       .verify = verify_hlo_triangular_solve),
    OP(UNARY_EINSUM, "unary_einsum", "Sums or permutes as a formula such as \"ab->a\" says.",
       PURE, ONE_TENSOR, .attributes = "einsum_config: string",
       .syntax = "$operand `,` `config` `=` $einsum_config" FUNCTIONAL, .verify = verify_hlo_einsum),

    OP(MAP, "map", "Applies its body to the elements at each position.",
       WITH_LOOP, .operands = "inputs: hlo-tensor...", TENSOR_RESULT,
       .attributes = "dimensions: i64-array", .regions = "computation", .verify = verify_hlo_map),
    OP(REDUCE, "reduce", "Combines the elements along some dimensions.",
       .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP | OP_EQUAL_GROUPS,
       .operands = "inputs: hlo-tensor..., init_values: scalar-tensor...", TENSOR_RESULTS,
       .attributes = "dimensions: i64-array", .regions = "body",
       .parse = parse_hlo_reduce, .print = print_hlo_reduce, .verify = verify_hlo_reduce),
    OP(REDUCE_WINDOW, "reduce_window", "Combines the elements of each window.",
       .traits = OP_REGION_EFFECTS | OP_SINGLE_BLOCK | OP_LOOP | OP_EQUAL_GROUPS,
       .operands = "inputs: hlo-tensor..., init_values: scalar-tensor...", TENSOR_RESULTS,
       .attributes = "window_dimensions: i64-array, window_strides: i64-array?, "
                     "base_dilations: i64-array?, window_dilations: i64-array?, padding: i64-pairs?",
       .regions = "body", .verify = verify_hlo_reduce_window),
    OP(SELECT_AND_SCATTER, "select_and_scatter", "Sends a value to one chosen element of each window.",
       WITH_LOOP, .operands = "operand: hlo-tensor, source: hlo-tensor, init_value: scalar-tensor",
       TENSOR_RESULT,
       .attributes = "window_dimensions: i64-array?, window_strides: i64-array?, padding: i64-pairs?",
       .regions = "select, scatter", .verify = verify_hlo_select_and_scatter),
    OP(SORT, "sort", "Sorts tensors together along one dimension.",
       WITH_LOOP, .operands = "inputs: hlo-tensor...", TENSOR_RESULTS,
       .attributes = "dimension: i64 = -1, is_stable: bool = false", .regions = "comparator",
       .verify = verify_hlo_sort),

    OP(CASE, "case", "Runs the branch with a given number, or else the last.",
       WITH_BODY, .operands = "index: scalar-i32-tensor", .results = "outputs: hlo-value...",
       .regions = "branches...", .verify = verify_hlo_branches),
    OP(IF, "if", "Runs one of two branches.",
       WITH_BODY, .operands = "pred: scalar-pred-tensor", .results = "outputs: hlo-value...",
       .regions = "true_branch, false_branch", .verify = verify_hlo_branches),
    OP(RETURN, "return", "Gives the values of a region.",
       .traits = OP_NO_EFFECTS | OP_TERMINATOR, .operands = "values: hlo-value...",
       .syntax = "$values attr-dict (`:` type($values)^)?"),
    OP(WHILE, "while", "Runs its body for as long as a condition holds.",
       WITH_LOOP, .operands = "operand: hlo-value...", .results = "outputs: hlo-value...",
       .regions = "cond, body", .needs_generic_form = hlo_while_changes_types,
       .parse = parse_hlo_while, .print = print_hlo_while, .verify = verify_hlo_while),

    OP(AFTER_ALL, "after_all", "Joins tokens.",
       PURE, .operands = "inputs: token...", .results = "result: token",
       .syntax = "operands" SAME_TYPE),
    OP(COMPOSITE, "composite", "Stands for a named op, and does what a function does.",
       .operands = "inputs: hlo-value...", .results = "outputs: hlo-value...",
       .attributes = "name: string, composite_attributes: dictionary?, decomposition: symbol, "
                     "version: i32?",
       .syntax = "$name $inputs" FUNCTIONAL, .verify_symbol_use = verify_hlo_decomposition),
    OP(CREATE_TOKEN, "create_token", "Makes a token.",
       PURE, .results = "output: token", .syntax = "attr-dict `:` type($output)"),
    OP(CUSTOM_CALL, "custom_call", "Calls a function of the host's, or one that is built in.",
       .operands = "inputs: hlo-value...", .results = "outputs: hlo-value...",
       .attributes = "call_target_name: symbol-name, has_side_effect: bool?, "
                     "backend_config: string | dictionary?, api_version: i32?, "
                     "called_computations: symbol-list?, operand_layouts: layout-list?, "
                     "result_layouts: layout-list?, output_operand_aliases: alias-list?",
       .syntax = "$call_target_name `(` $inputs `)`" FUNCTIONAL, .verify = verify_hlo_custom_call),
    OP(GET_TUPLE_ELEMENT, "get_tuple_element", "Takes one member of a tuple.",
       PURE, .operands = "operand: tuple", .results = "result: hlo-value", .attributes = "index: i32",
       .syntax = "$operand `[` $index `]`" FUNCTIONAL, .verify = verify_hlo_tuple_element),
    OP(OPTIMIZATION_BARRIER, "optimization_barrier", "Gives back its operands.",
       PURE, .operands = "operand: hlo-value...", .results = "result: hlo-value...",
       .syntax = "attr-dict custom<Pairwise>($operand, type($operand), type($result))",
       .verify = verify_hlo_barrier),
    OP(TUPLE, "tuple", "Makes a tuple.",
       PURE, .operands = "val: hlo-value...", .results = "result: tuple",
       .syntax = "$val attr-dict `:` custom<TupleType>(type($val), type($result))",
       .verify = verify_hlo_tuple),

    OP(ALL_GATHER, "all_gather", "Joins the replicas' tensors along a dimension.",
       .operands = "inputs: hlo-tensor...", TENSOR_RESULTS,
       .attributes = "all_gather_dim: i64, " COLLECTIVE, .verify = verify_hlo_all_gather),
    OP(ALL_REDUCE, "all_reduce", "Combines the replicas' tensors.",
       .traits = OP_SINGLE_BLOCK | OP_LOOP, .operands = "inputs: hlo-tensor...", TENSOR_RESULTS,
       .attributes = COLLECTIVE, .regions = "computation", .verify = verify_hlo_all_reduce),
    OP(ALL_TO_ALL, "all_to_all", "Splits tensors among the replicas, and joins what arrives.",
       .operands = "inputs: hlo-tensor...", TENSOR_RESULTS,
       .attributes = "split_dimension: i64, concat_dimension: i64, split_count: i64, "
                     GROUPS_AND_CHANNEL,
       .verify = verify_hlo_all_to_all),
    OP(COLLECTIVE_BROADCAST, "collective_broadcast", "Sends the first replica's tensor to the rest.",
       ONE_TENSOR, .attributes = GROUPS_AND_CHANNEL, .verify = verify_hlo_exchange),
    OP(COLLECTIVE_PERMUTE, "collective_permute", "Sends tensors between pairs of replicas.",
       ONE_TENSOR, .attributes = "source_target_pairs: i64-pairs, channel_handle: channel-handle?",
       .verify = verify_hlo_exchange),
    OP(CROSS_REPLICA_SUM, "cross-replica-sum", "Adds the replicas' tensors.",
       PURE, ONE_TENSOR, .attributes = "replica_groups: replica-groups",
       .verify = verify_hlo_exchange),
    OP(PARTITION_ID, "partition_id", "Gives the number of this partition, which is 0.",
       PURE, .results = "result: scalar-ui32-tensor", .syntax = "attr-dict `:` type($result)"),
    OP(REDUCE_SCATTER, "reduce_scatter", "Combines the replicas' tensors, and gives each a part.",
       .traits = OP_SINGLE_BLOCK | OP_LOOP, ONE_TENSOR,
       .attributes = "scatter_dimension: i64, " COLLECTIVE, .regions = "computation",
       .verify = verify_hlo_reduce_scatter),
    OP(REPLICA_ID, "replica_id", "Gives the number of this replica, which is 0.",
       PURE, .results = "result: scalar-ui32-tensor", .syntax = "attr-dict `:` type($result)"),
};
/* clang-format on */

const Dialect stablehlo_dialect = {
    .name = "stablehlo",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .enums = hlo_enums,
    .records = hlo_records,
    .rules = hlo_rules,
    .directives = hlo_directives,
    .refuse_unsupported = refuse_quantized_or_unranked,
};
