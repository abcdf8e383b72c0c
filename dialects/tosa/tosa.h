/* The TOSA dialect, as MLIR 22 defines it. An op's operands are in the order of its row.
 *
 * In a verified op whose operands are ranked, the element types suit each other, each axis is in
 * range, and static sizes agree. Types are compared as they are stored, and without their signs. */
#pragma once

#include "dialects/core/ir/ir.h"
#include "dialects/ids.h"

extern const Dialect tosa_dialect;

enum {
    TOSA_ABS = FIRST_CODE(DIALECT_TOSA),
    TOSA_ADD,
    TOSA_ADD_SHAPE,
    TOSA_APPLY_SCALE,
    TOSA_ARGMAX,
    TOSA_ARITHMETIC_RIGHT_SHIFT,
    TOSA_AVG_POOL2D,
    TOSA_BITWISE_AND,
    TOSA_BITWISE_NOT,
    TOSA_BITWISE_OR,
    TOSA_BITWISE_XOR,
    TOSA_CAST,
    TOSA_CEIL,
    TOSA_CLAMP,
    TOSA_CLZ,
    TOSA_CONCAT,
    TOSA_CONCAT_SHAPE,
    TOSA_COND_IF,
    TOSA_CONST,
    TOSA_CONST_SHAPE,
    TOSA_CONV2D,
    TOSA_CONV3D,
    TOSA_COS,
    TOSA_DEPTHWISE_CONV2D,
    TOSA_DIM,
    TOSA_DIV_CEIL_SHAPE,
    TOSA_DIV_FLOOR_SHAPE,
    TOSA_EQUAL,
    TOSA_ERF,
    TOSA_EXP,
    TOSA_EXP2_SHAPE,
    TOSA_FFT2D,
    TOSA_FLOOR,
    TOSA_GATHER,
    TOSA_GREATER,
    TOSA_GREATER_EQUAL,
    TOSA_IDENTITY,
    TOSA_INTDIV,
    TOSA_LOG,
    TOSA_LOG2_CEIL_SHAPE,
    TOSA_LOG2_FLOOR_SHAPE,
    TOSA_LOGICAL_AND,
    TOSA_LOGICAL_LEFT_SHIFT,
    TOSA_LOGICAL_NOT,
    TOSA_LOGICAL_OR,
    TOSA_LOGICAL_RIGHT_SHIFT,
    TOSA_LOGICAL_XOR,
    TOSA_MATMUL,
    TOSA_MAXIMUM,
    TOSA_MAX_POOL2D,
    TOSA_MAX_SHAPE,
    TOSA_MINIMUM,
    TOSA_MIN_SHAPE,
    TOSA_MOD_SHAPE,
    TOSA_MUL,
    TOSA_MUL_SHAPE,
    TOSA_NEGATE,
    TOSA_PAD,
    TOSA_POW,
    TOSA_RECIPROCAL,
    TOSA_REDUCE_ALL,
    TOSA_REDUCE_ANY,
    TOSA_REDUCE_MAX,
    TOSA_REDUCE_MIN,
    TOSA_REDUCE_PRODUCT,
    TOSA_REDUCE_SUM,
    TOSA_RESCALE,
    TOSA_RESHAPE,
    TOSA_RESIZE,
    TOSA_REVERSE,
    TOSA_RFFT2D,
    TOSA_RSQRT,
    TOSA_SCATTER,
    TOSA_SELECT,
    TOSA_SIGMOID,
    TOSA_SIN,
    TOSA_SLICE,
    TOSA_SLICE_SHAPE,
    TOSA_SUB,
    TOSA_SUB_SHAPE,
    TOSA_TABLE,
    TOSA_TANH,
    TOSA_TILE,
    TOSA_TRANSPOSE,
    TOSA_TRANSPOSE_CONV2D,
    TOSA_VARIABLE,
    TOSA_VARIABLE_READ,
    TOSA_VARIABLE_WRITE,
    TOSA_WHILE_LOOP,
    TOSA_YIELD,
};

enum { TOSA_PROPAGATE = 1, TOSA_IGNORE };
enum { TOSA_NEAREST_NEIGHBOR = 1, TOSA_BILINEAR };
enum { TOSA_SINGLE_ROUND = 1, TOSA_INEXACT_ROUND, TOSA_DOUBLE_ROUND };

/* The operands of a convolution, and of a rescale. */
enum { TOSA_INPUT, TOSA_WEIGHT, TOSA_BIAS, TOSA_INPUT_ZP, TOSA_WEIGHT_ZP };
enum { TOSA_MULTIPLIER = 1, TOSA_SHIFT, TOSA_OUTPUT_ZP = 4 };

/* How values of a type are held. A !quant.uniform is its storage type, also within a tensor, and a
 * !tosa.shape<N> is a tensor<Nxindex>. Any other type is itself. */
const Type *held_type(const Type *type);
const Type *tosa_shape_type(Context *context, size_t length);

/* The tensor that a tosa.variable holds. */
const Type *tosa_variable_type(const Op *variable);
/* The variable that a read or a write names, or NULL. */
const Op *tosa_variable_of(const Op *use);

/* Verifies an op, and gives the type of its results with all that its operands imply of their
 * shape. That is NULL where they imply nothing. */
MUST_USE Status infer_tosa_type(const Op *op, size_t result, const Type **out);
