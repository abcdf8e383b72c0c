/* The tensor dialect: arrays as values. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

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
