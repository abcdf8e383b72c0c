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

/* Operand groups. A map's inputs are its dimensions, then its symbols. */
enum { AFFINE_FOR_LOWER, AFFINE_FOR_UPPER, AFFINE_FOR_INITS };
enum { AFFINE_READ_FROM, AFFINE_READ_AT };
enum { AFFINE_WRITE_VALUE, AFFINE_WRITE_TO, AFFINE_WRITE_AT };
enum { BASIS_INDICES, BASIS_SIZES }; /* of linearize_index and delinearize_index */

/* Computes an expression with arith ops, which fold as they are built. */
Value *expand_affine_expr(Builder *b, const AffineExpr *expr, Values dims, Values symbols);
/* Each of a map's results, in scratch memory. `inputs` are the dimensions, then the symbols. */
Values expand_affine_map(Builder *b, AffineMap map, Values inputs);
