/* The linalg dialect: loop nests given by indexing maps. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

extern const Dialect linalg_dialect;

enum {
    LINALG_ABS = FIRST_CODE(DIALECT_LINALG),
    LINALG_ADD,
    LINALG_BATCH_MATMUL,
    LINALG_BATCH_MATVEC,
    LINALG_BATCH_MMT4D,
    LINALG_BATCH_REDUCE_MATMUL,
    LINALG_BATCH_VECMAT,
    LINALG_BROADCAST,
    LINALG_CEIL,
    LINALG_CONTRACT,
    LINALG_CONV_1D,
    LINALG_CONV_1D_NCW_FCW,
    LINALG_CONV_1D_NWC_WCF,
    LINALG_CONV_2D,
    LINALG_CONV_2D_NCHW_FCHW,
    LINALG_CONV_2D_NCHW_FCHW_Q,
    LINALG_CONV_2D_NGCHW_FGCHW,
    LINALG_CONV_2D_NGCHW_GFCHW,
    LINALG_CONV_2D_NGCHW_GFCHW_Q,
    LINALG_CONV_2D_NHWC_FHWC,
    LINALG_CONV_2D_NHWC_FHWC_Q,
    LINALG_CONV_2D_NHWC_HWCF,
    LINALG_CONV_2D_NHWC_HWCF_Q,
    LINALG_CONV_2D_NHWGC_GFHWC,
    LINALG_CONV_2D_NHWGC_GFHWC_Q,
    LINALG_CONV_3D,
    LINALG_CONV_3D_NCDHW_FCDHW,
    LINALG_CONV_3D_NDHWC_DHWCF,
    LINALG_CONV_3D_NDHWC_DHWCF_Q,
    LINALG_COPY,
    LINALG_DEPTHWISE_CONV_1D_NCW_CW,
    LINALG_DEPTHWISE_CONV_1D_NWC_WC,
    LINALG_DEPTHWISE_CONV_1D_NWC_WCM,
    LINALG_DEPTHWISE_CONV_2D_NCHW_CHW,
    LINALG_DEPTHWISE_CONV_2D_NHWC_HWC,
    LINALG_DEPTHWISE_CONV_2D_NHWC_HWC_Q,
    LINALG_DEPTHWISE_CONV_2D_NHWC_HWCM,
    LINALG_DEPTHWISE_CONV_2D_NHWC_HWCM_Q,
    LINALG_DEPTHWISE_CONV_3D_NCDHW_CDHW,
    LINALG_DEPTHWISE_CONV_3D_NDHWC_DHWC,
    LINALG_DEPTHWISE_CONV_3D_NDHWC_DHWCM,
    LINALG_DIV,
    LINALG_DIV_UNSIGNED,
    LINALG_DOT,
    LINALG_ELEMENTWISE,
    LINALG_ERF,
    LINALG_EXP,
    LINALG_FILL,
    LINALG_FILL_RNG_2D,
    LINALG_FLOOR,
    LINALG_GENERIC,
    LINALG_INDEX,
    LINALG_LOG,
    LINALG_MAP,
    LINALG_MATMUL,
    LINALG_MATVEC,
    LINALG_MAX,
    LINALG_MIN,
    LINALG_MMT4D,
    LINALG_MUL,
    LINALG_NEGF,
    LINALG_PACK,
    LINALG_POOLING_NCHW_MAX,
    LINALG_POOLING_NCHW_SUM,
    LINALG_POOLING_NCW_MAX,
    LINALG_POOLING_NCW_SUM,
    LINALG_POOLING_NDHWC_MAX,
    LINALG_POOLING_NDHWC_MIN,
    LINALG_POOLING_NDHWC_SUM,
    LINALG_POOLING_NHWC_MAX,
    LINALG_POOLING_NHWC_MAX_UNSIGNED,
    LINALG_POOLING_NHWC_MIN,
    LINALG_POOLING_NHWC_MIN_UNSIGNED,
    LINALG_POOLING_NHWC_SUM,
    LINALG_POOLING_NWC_MAX,
    LINALG_POOLING_NWC_MAX_UNSIGNED,
    LINALG_POOLING_NWC_MIN,
    LINALG_POOLING_NWC_MIN_UNSIGNED,
    LINALG_POOLING_NWC_SUM,
    LINALG_POWF,
    LINALG_QUANTIZED_BATCH_MATMUL,
    LINALG_QUANTIZED_MATMUL,
    LINALG_RECIPROCAL,
    LINALG_REDUCE,
    LINALG_ROUND,
    LINALG_RSQRT,
    LINALG_SELECT,
    LINALG_SOFTMAX,
    LINALG_SQRT,
    LINALG_SQUARE,
    LINALG_SUB,
    LINALG_TANH,
    LINALG_TRANSPOSE,
    LINALG_UNPACK,
    LINALG_VECMAT,
    LINALG_YIELD,
};

/* A generic or named op, seen as a loop nest. Its spans are in the op or in scratch memory. */
typedef struct Structured {
    Op *op;
    Values inputs, outputs;
    const AffineMap *maps; /* the inputs', then the outputs'; a scalar's has no results */
    size_t loop_count;
    uint32_t reductions; /* bit d is set if loop d is a reduction */
    Block *body;         /* takes an element of each input and output */
} Structured;

bool as_structured(Op *op, Structured *out);
/* The trip count of one loop, built from the operands' sizes; a constant wherever one is static. */
Value *loop_extent(Builder *b, const Structured *nest, size_t loop);

/* Builds a linalg.generic from all of `nest` but its `op` and `body`, and moves the cursor into the
 * new body. `end` moves it past the op, and gives its results. */
Op *linalg_generic_begin(Builder *b, const Structured *nest);
Values linalg_generic_end(Builder *b, Op *generic, Values yielded);
