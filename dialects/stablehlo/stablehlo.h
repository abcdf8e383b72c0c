/* The StableHLO dialect, which JAX, PyTorch/XLA and TensorFlow emit.
 *
 * Operands, attributes and regions have upstream's names and order. In a verified op every tensor
 * is ranked, every dimension number is in range, and static sizes agree. A size may be dynamic in
 * one type and static in another that it must equal, even in an elementwise op, and a tensor's
 * encoding may give bounds for its dynamic sizes. Signless integers are signed, but i1 is not.
 * A region that combines elements works in its result's element type, to which the inputs and inits
 * may need converting. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect stablehlo_dialect;

enum {
    STABLEHLO_ABS = FIRST_CODE(DIALECT_STABLEHLO),
    STABLEHLO_ADD,
    STABLEHLO_AFTER_ALL,
    STABLEHLO_ALL_GATHER,
    STABLEHLO_ALL_REDUCE,
    STABLEHLO_ALL_TO_ALL,
    STABLEHLO_AND,
    STABLEHLO_ATAN2,
    STABLEHLO_BATCH_NORM_GRAD,
    STABLEHLO_BATCH_NORM_INFERENCE,
    STABLEHLO_BATCH_NORM_TRAINING,
    STABLEHLO_BITCAST_CONVERT,
    STABLEHLO_BROADCAST,
    STABLEHLO_BROADCAST_IN_DIM,
    STABLEHLO_CASE,
    STABLEHLO_CBRT,
    STABLEHLO_CEIL,
    STABLEHLO_CHOLESKY,
    STABLEHLO_CLAMP,
    STABLEHLO_COLLECTIVE_BROADCAST,
    STABLEHLO_COLLECTIVE_PERMUTE,
    STABLEHLO_COMPARE,
    STABLEHLO_COMPLEX,
    STABLEHLO_COMPOSITE,
    STABLEHLO_CONCATENATE,
    STABLEHLO_CONSTANT,
    STABLEHLO_CONVERT,
    STABLEHLO_CONVOLUTION,
    STABLEHLO_COSINE,
    STABLEHLO_COUNT_LEADING_ZEROS,
    STABLEHLO_CREATE_TOKEN,
    STABLEHLO_CROSS_REPLICA_SUM,
    STABLEHLO_CUSTOM_CALL,
    STABLEHLO_DIVIDE,
    STABLEHLO_DOT,
    STABLEHLO_DOT_GENERAL,
    STABLEHLO_DYNAMIC_BROADCAST_IN_DIM,
    STABLEHLO_DYNAMIC_CONV,
    STABLEHLO_DYNAMIC_GATHER,
    STABLEHLO_DYNAMIC_IOTA,
    STABLEHLO_DYNAMIC_PAD,
    STABLEHLO_DYNAMIC_RESHAPE,
    STABLEHLO_DYNAMIC_SLICE,
    STABLEHLO_DYNAMIC_UPDATE_SLICE,
    STABLEHLO_EINSUM,
    STABLEHLO_EXPONENTIAL,
    STABLEHLO_EXPONENTIAL_MINUS_ONE,
    STABLEHLO_FFT,
    STABLEHLO_FLOOR,
    STABLEHLO_GATHER,
    STABLEHLO_GET_DIMENSION_SIZE,
    STABLEHLO_GET_TUPLE_ELEMENT,
    STABLEHLO_IF,
    STABLEHLO_IMAG,
    STABLEHLO_IOTA,
    STABLEHLO_IS_FINITE,
    STABLEHLO_LOG,
    STABLEHLO_LOG_PLUS_ONE,
    STABLEHLO_LOGISTIC,
    STABLEHLO_MAP,
    STABLEHLO_MAXIMUM,
    STABLEHLO_MINIMUM,
    STABLEHLO_MULTIPLY,
    STABLEHLO_NEGATE,
    STABLEHLO_NOT,
    STABLEHLO_OPTIMIZATION_BARRIER,
    STABLEHLO_OR,
    STABLEHLO_PAD,
    STABLEHLO_PARTITION_ID,
    STABLEHLO_POPCNT,
    STABLEHLO_POWER,
    STABLEHLO_REAL,
    STABLEHLO_REAL_DYNAMIC_SLICE,
    STABLEHLO_REDUCE,
    STABLEHLO_REDUCE_PRECISION,
    STABLEHLO_REDUCE_SCATTER,
    STABLEHLO_REDUCE_WINDOW,
    STABLEHLO_REMAINDER,
    STABLEHLO_REPLICA_ID,
    STABLEHLO_RESHAPE,
    STABLEHLO_RETURN,
    STABLEHLO_REVERSE,
    STABLEHLO_RNG,
    STABLEHLO_RNG_BIT_GENERATOR,
    STABLEHLO_ROUND_NEAREST_AFZ,
    STABLEHLO_ROUND_NEAREST_EVEN,
    STABLEHLO_RSQRT,
    STABLEHLO_SCATTER,
    STABLEHLO_SELECT,
    STABLEHLO_SELECT_AND_SCATTER,
    STABLEHLO_SET_DIMENSION_SIZE,
    STABLEHLO_SHIFT_LEFT,
    STABLEHLO_SHIFT_RIGHT_ARITHMETIC,
    STABLEHLO_SHIFT_RIGHT_LOGICAL,
    STABLEHLO_SIGN,
    STABLEHLO_SINE,
    STABLEHLO_SLICE,
    STABLEHLO_SORT,
    STABLEHLO_SQRT,
    STABLEHLO_SUBTRACT,
    STABLEHLO_TAN,
    STABLEHLO_TANH,
    STABLEHLO_TORCH_INDEX_SELECT,
    STABLEHLO_TRANSPOSE,
    STABLEHLO_TRIANGULAR_SOLVE,
    STABLEHLO_TUPLE,
    STABLEHLO_UNARY_EINSUM,
    STABLEHLO_WHILE,
    STABLEHLO_XOR,
};

/* Operand groups. An op that is not here has one, or is a pair of HLO_LHS and HLO_RHS. */
enum { HLO_LHS, HLO_RHS, HLO_CONV_PADDING };              /* only dynamic_conv has the third */
enum { HLO_CLAMP_MIN, HLO_CLAMP_OPERAND, HLO_CLAMP_MAX }; /* a bound may have rank 0 */
enum { HLO_SELECT_PRED, HLO_SELECT_ON_TRUE, HLO_SELECT_ON_FALSE }; /* pred may have rank 0 */
enum { HLO_REDUCE_INPUTS, HLO_REDUCE_INITS };                      /* and reduce_window */
enum { HLO_SCATTER_INPUTS, HLO_SCATTER_INDICES, HLO_SCATTER_UPDATES };
/* Only dynamic_gather has the third. */
enum { HLO_GATHER_OPERAND, HLO_GATHER_INDICES, HLO_GATHER_SLICE_SIZES };
/* dynamic_slice has the first two, and real_dynamic_slice has all. */
enum { HLO_SLICE_OPERAND, HLO_SLICE_STARTS, HLO_SLICE_LIMITS, HLO_SLICE_STRIDES };
enum { HLO_UPDATE_OPERAND, HLO_UPDATE_UPDATE, HLO_UPDATE_STARTS };
/* pad has the first two, and dynamic_pad has all. */
enum { HLO_PAD_OPERAND, HLO_PAD_VALUE, HLO_PAD_LOW, HLO_PAD_HIGH, HLO_PAD_INTERIOR };
/* dynamic_broadcast_in_dim, dynamic_reshape and set_dimension_size. */
enum { HLO_RESIZE_OPERAND, HLO_RESIZE_SHAPE };
enum { HLO_SELECT_SCATTER_OPERAND, HLO_SELECT_SCATTER_SOURCE, HLO_SELECT_SCATTER_INIT };
enum { HLO_RNG_A, HLO_RNG_B, HLO_RNG_SHAPE };
/* batch_norm_training has the first three, and batch_norm_inference has all. */
enum { HLO_NORM_OPERAND, HLO_NORM_SCALE, HLO_NORM_OFFSET, HLO_NORM_MEAN, HLO_NORM_VARIANCE };
enum { HLO_GRAD_OPERAND, HLO_GRAD_SCALE, HLO_GRAD_MEAN, HLO_GRAD_VARIANCE, HLO_GRAD_OUTPUT };

/* Regions. */
enum { HLO_WHILE_COND, HLO_WHILE_BODY };
enum { HLO_IF_TRUE, HLO_IF_FALSE };
enum { HLO_SELECT_REGION, HLO_SCATTER_REGION };

/* The values of enum attributes, which op_int reads. CHLO's have the same values. */
typedef enum HloDirection { HLO_EQ, HLO_NE, HLO_GE, HLO_GT, HLO_LE, HLO_LT } HloDirection;
typedef enum HloCompareType {
    HLO_NOTYPE,
    HLO_FLOAT,
    HLO_TOTALORDER,
    HLO_SIGNED,
    HLO_UNSIGNED,
} HloCompareType;
typedef enum HloPrecision { HLO_DEFAULT_PRECISION, HLO_HIGH, HLO_HIGHEST } HloPrecision;
typedef enum HloFftType { HLO_FFT, HLO_IFFT, HLO_RFFT, HLO_IRFFT } HloFftType;
typedef enum HloTranspose { HLO_NO_TRANSPOSE = 1, HLO_TRANSPOSE, HLO_ADJOINT } HloTranspose;
typedef enum HloDistribution { HLO_UNIFORM = 1, HLO_NORMAL } HloDistribution;
typedef enum HloRngAlgorithm { HLO_DEFAULT_RNG, HLO_THREE_FRY, HLO_PHILOX } HloRngAlgorithm;

/* The fields of structured attributes, under upstream's names. */

typedef struct DotDims {
    Ints lhs_batching_dimensions, rhs_batching_dimensions;
    Ints lhs_contracting_dimensions, rhs_contracting_dimensions;
    Ints lhs_ragged_dimensions, rhs_group_dimensions; /* empty but in chlo.ragged_dot */
} DotDims;

typedef struct DotAlgorithm {
    const Type *lhs_precision_type, *rhs_precision_type, *accumulation_type;
    int64_t lhs_component_count, rhs_component_count, num_primitive_operations;
    bool allow_imprecise_accumulation;
} DotAlgorithm;

typedef struct GatherDims {
    Ints offset_dims, collapsed_slice_dims, operand_batching_dims, start_indices_batching_dims;
    Ints start_index_map;
    int64_t index_vector_dim;
} GatherDims;

typedef struct ScatterDims {
    Ints update_window_dims, inserted_window_dims, input_batching_dims;
    Ints scatter_indices_batching_dims, scatter_dims_to_operand_dims;
    int64_t index_vector_dim;
} ScatterDims;

typedef struct ConvDims {
    int64_t input_batch_dimension, input_feature_dimension;
    Ints input_spatial_dimensions;
    int64_t kernel_input_feature_dimension, kernel_output_feature_dimension;
    Ints kernel_spatial_dimensions;
    int64_t output_batch_dimension, output_feature_dimension;
    Ints output_spatial_dimensions;
} ConvDims;

typedef struct OperandAlias {
    Ints output_tuple_indices;
    int64_t operand_index;
    Ints operand_tuple_indices;
} OperandAlias;

/* Of dot_general, dot or chlo.ragged_dot. */
DotDims hlo_dot_dims(const Op *op);
/* All zero for an op that has none. */
DotAlgorithm hlo_dot_algorithm(const Op *op);
/* Of gather or dynamic_gather. */
GatherDims hlo_gather_dims(const Op *op);
ScatterDims hlo_scatter_dims(const Op *op);
/* Of convolution or dynamic_conv. */
ConvDims hlo_conv_dims(const Op *op);
/* Of an item of a custom_call's `output_operand_aliases`. */
OperandAlias hlo_operand_alias(const Attr *attr);

/* How a window moves along one dimension, with the defaults filled in. */
typedef struct WindowDim {
    int64_t size; /* before dilation; a convolution's may be DYNAMIC */
    int64_t stride;
    int64_t low, high;       /* the padding, which may be negative; DYNAMIC in dynamic_conv */
    int64_t base_dilation;   /* a convolution's lhs_dilation */
    int64_t window_dilation; /* a convolution's rhs_dilation */
    bool is_reversed;
} WindowDim;

/* For each dimension of reduce_window and select_and_scatter, and for each spatial dimension of
 * convolution and dynamic_conv, counted from 0. */
WindowDim hlo_window_dim(const Op *op, size_t dim);

/* !stablehlo.token */
bool is_hlo_token(const Type *type);
