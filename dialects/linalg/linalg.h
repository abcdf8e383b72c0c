/* The linalg dialect: loop nests given by indexing maps. */
#pragma once

#include "dialects/core/edit/builder.h"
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

/* Operand groups. Softmax has the same two, and unpack has no padding. */
enum { STRUCTURED_INPUTS, STRUCTURED_OUTPUTS };
enum { PACK_SOURCE, PACK_DEST, PACK_PADDING, PACK_TILES };
enum { UNPACK_SOURCE, UNPACK_DEST, UNPACK_TILES };

/* A generic or named op, seen as a loop nest. Its spans are in the op or in scratch memory. */
typedef struct Structured {
    Op *op;
    Values inputs, outputs;
    const AffineMap *maps; /* the inputs', then the outputs'; a scalar's has no results */
    size_t loop_count;
    uint32_t reductions; /* bit d is set if loop d is a reduction */
    Block *body;         /* takes an element of each array, and any other input whole */
} Structured;

bool is_structured(const Op *op);
bool as_structured(Op *op, Structured *out);

/* Operands are numbered as the maps are. */
static inline size_t nest_operand_count(const Structured *nest) {
    return nest->inputs.count + nest->outputs.count;
}
static inline Value *nest_operand(const Structured *nest, size_t i) {
    return i < nest->inputs.count ? nest->inputs.items[i]
                                  : nest->outputs.items[i - nest->inputs.count];
}
static inline AffineMap output_map(const Structured *nest, size_t output) {
    return nest->maps[nest->inputs.count + output];
}

/* Bit d is set if it depends on loop d; or, for the last, has that as a result by itself. */
uint32_t loops_in(const AffineExpr *expr);
uint32_t loops_used_by(AffineMap map);
uint32_t loops_spanned_by(AffineMap map);
static inline uint32_t all_loops(size_t count) { return (uint32_t)((UINT64_C(1) << count) - 1); }
/* The map whose results are those of `loops`, in order. */
AffineMap map_of_loops(Context *context, size_t loop_count, uint32_t loops);

typedef struct LoopSource {
    Value *array;
    size_t dim;
} LoopSource;

/* The dimension that gives a loop its trip count: the first static one, or else the first. */
LoopSource loop_source(const Structured *nest, size_t loop);
/* The trip count of one loop, built from the operands' sizes; a constant wherever one is static. */
Value *loop_extent(Builder *b, const Structured *nest, size_t loop);
/* DYNAMIC unless an operand's type gives it. */
int64_t static_loop_extent(const Structured *nest, size_t loop);
/* The loops that are known to run once. */
uint32_t unit_loops(const Structured *nest);
/* Whether the other operands give each loop an extent. */
bool spans_loops_without(const Structured *nest, size_t position);
/* Whether no static size contradicts the maps. */
bool static_shapes_agree(const Structured *nest);
/* Whether each result of the map is a different loop, or the only index of its dimension. */
bool projects_loops(AffineMap map, const Type *type);
/* Whether each element of the output is written exactly once. */
bool covers_output(const Structured *nest, size_t output);
/* Whether it is also never read, so that its old contents do not matter. */
bool overwrites_output(const Structured *nest, size_t output);
/* The tensor that a chain of linalg ops, each writing into the last one's result, began with. It is
 * `tensor` itself at the end of a very long chain, so that asking at each step is not quadratic. */
Value *first_destination(Value *tensor);

/* Builds a linalg.generic from all of `nest` but its `op` and `body`, and moves the cursor into the
 * new body. `end` moves it past the op, and gives its results. */
Op *linalg_generic_begin(Builder *b, const Structured *nest);
Values linalg_generic_end(Builder *b, Op *generic, Values yielded);
/* The same for parallel loops over `output`, with `inputs` of its shape. */
Op *linalg_pointwise_begin(Builder *b, Values inputs, Value *output);
Value *linalg_pointwise_end(Builder *b, Op *generic, Value *yielded);
/* Builds a linalg.generic that takes over the nest's `body`. */
Op *linalg_generic_around(Builder *b, const Structured *nest);
/* The cursor must be directly in a structured op's body. */
Value *linalg_index(Builder *b, size_t loop);

/* Builds a linalg.generic, and gives its result: NULL if `dest` is a memref. */
Value *linalg_fill(Builder *b, Value *scalar, Value *dest);

/* Changes `nest` and its body's arguments, and leaves its op for linalg_update to bring into line.
 */
void nest_remove_operand(Context *context, Structured *nest, size_t position);
/* For a linalg.generic whose results stay as they are. */
void linalg_update(Structured *nest);

/* A named op with the body that its operands' types and its attributes imply. */
MUST_USE Status linalg_named(Builder *b, OpCode code, Values inputs, Values outputs,
                             NamedAttrs attributes, Op **out);
/* Converts a scalar as the named ops do; NULL where they cannot. */
Value *linalg_convert(Builder *b, Value *value, const Type *to, bool is_unsigned);

/* A pack or an unpack. Dimension d of `packed` counts the tiles along dimension outer[d] of
 * `plain`, and dimension rank + t runs within a tile of dimension tiled[t]. */
typedef struct Tiling {
    Value *plain, *packed;
    int64_t outer[MAX_RANK];
    Ints tiled;
    Ints static_tiles;    /* DYNAMIC for each of... */
    Values dynamic_tiles; /* ...these */
} Tiling;

Tiling tiling_of(const Op *pack_or_unpack);
