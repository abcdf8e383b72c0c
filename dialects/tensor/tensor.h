/* The tensor dialect: arrays as values. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/memref/memref.h"

extern const Dialect tensor_dialect;

enum {
    TENSOR_BITCAST = FIRST_CODE(DIALECT_TENSOR),
    TENSOR_CAST,
    TENSOR_COLLAPSE_SHAPE,
    TENSOR_CONCAT,
    TENSOR_DIM,
    TENSOR_EMPTY,
    TENSOR_EXPAND_SHAPE,
    TENSOR_EXTRACT,
    TENSOR_EXTRACT_SLICE,
    TENSOR_FROM_ELEMENTS,
    TENSOR_GATHER,
    TENSOR_GENERATE,
    TENSOR_INSERT,
    TENSOR_INSERT_SLICE,
    TENSOR_PAD,
    TENSOR_PARALLEL_INSERT_SLICE,
    TENSOR_RANK,
    TENSOR_RESHAPE,
    TENSOR_SCATTER,
    TENSOR_SPLAT,
    TENSOR_YIELD,
};

/* Operand groups. An op that is not here or in memref.h has one. */
enum { EXTRACT_TENSOR, EXTRACT_INDICES };
enum { INSERT_SCALAR, INSERT_DEST, INSERT_INDICES };
enum { EXTRACT_SLICE_SOURCE };                   /* then those that slice_of reads */
enum { INSERT_SLICE_SOURCE, INSERT_SLICE_DEST }; /* likewise; and parallel_insert_slice */
enum { PAD_SOURCE, PAD_LOW, PAD_HIGH };
enum { SPLAT_INPUT, SPLAT_SIZES };
enum { TENSOR_GATHER_SOURCE, TENSOR_GATHER_INDICES };
enum { TENSOR_SCATTER_SOURCE, TENSOR_SCATTER_DEST, TENSOR_SCATTER_INDICES };

/* The builders fold as they go. */
Value *tensor_empty(Builder *b, const Type *type, Values dynamic_sizes);
Value *tensor_empty_of(Builder *b, const MixedList *sizes, const Type *element);
Value *tensor_empty_like(Builder *b, Value *tensor);
/* Builds a constant for a static size. */
Value *tensor_dim(Builder *b, Value *tensor, size_t dim);
/* What a loop starts with in place of `tensor`, if it carries that and keeps this size; or NULL. */
Value *start_of_same_size(const Value *tensor, size_t dim);
Value *tensor_extract(Builder *b, Value *tensor, Values indices);
Value *tensor_insert(Builder *b, Value *item, Value *dest, Values indices);
/* `tensor` itself if it has that type. */
Value *tensor_cast(Builder *b, Value *tensor, const Type *type);
Value *tensor_extract_slice(Builder *b, Value *tensor, const Slice *slice, DimSet dropped);
/* Casts `source` if the slice's sizes are more or less static than its own. */
Value *tensor_insert_slice(Builder *b, Value *source, Value *dest, const Slice *slice);
Value *tensor_expand_shape(Builder *b, Value *tensor, const Reassociation *groups,
                           const MixedList *sizes);
Value *tensor_collapse_shape(Builder *b, Value *tensor, const Reassociation *groups);

static inline MixedList pad_low(const Op *pad) { return op_mixed(pad, "static_low", PAD_LOW); }
static inline MixedList pad_high(const Op *pad) { return op_mixed(pad, "static_high", PAD_HIGH); }
/* What a tensor.pad or generate yields, if that is the same at every position and is a constant or
 * is defined outside it; else NULL. */
Value *uniform_yield(const Op *op);
