/* The affine dialect: loops and accesses with affine indices. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

extern const Dialect affine_dialect;

enum {
    AFFINE_APPLY = FIRST_CODE(DIALECT_AFFINE),
    AFFINE_DELINEARIZE_INDEX,
    AFFINE_FOR,
    AFFINE_IF,
    AFFINE_LINEARIZE_INDEX,
    AFFINE_LOAD,
    AFFINE_MAX,
    AFFINE_MIN,
    AFFINE_PARALLEL,
    AFFINE_PREFETCH,
    AFFINE_STORE,
    AFFINE_VECTOR_LOAD,
    AFFINE_VECTOR_STORE,
    AFFINE_YIELD,
};
