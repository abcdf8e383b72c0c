/* Affine expressions, maps and integer sets. Expressions are uniqued, and maps and sets are
 * values that point into the context. */
#pragma once

#include "dialects/core/ir/context.h"

/* a - b is a + b * -1. */
typedef enum AffineKind {
    AFFINE_CONSTANT,
    AFFINE_DIM,
    AFFINE_SYMBOL,
    AFFINE_ADD,
    AFFINE_MUL,
    AFFINE_MOD,
    AFFINE_FLOORDIV,
    AFFINE_CEILDIV,
} AffineKind;

typedef struct AffineExpr {
    Context *context;
    AffineKind kind;
    uint32_t depth; /* 1 for a leaf */
    int64_t value;  /* the constant, or the position of the dimension or symbol */
    const struct AffineExpr *lhs, *rhs;
    bool has_dims;
} AffineExpr;

/* An integer set is a map whose results are its constraints. */
typedef struct AffineMap {
    size_t dim_count, symbol_count, count;
    const AffineExpr *const *results;
} AffineMap;

const AffineExpr *affine_constant(Context *context, int64_t value);
const AffineExpr *affine_dim(Context *context, size_t position);
const AffineExpr *affine_symbol(Context *context, size_t position);
/* Folds constants and identities, and puts a constant on the right of a sum or product. */
const AffineExpr *affine_binary(AffineKind kind, const AffineExpr *lhs, const AffineExpr *rhs);
const AffineExpr *affine_add(const AffineExpr *lhs, const AffineExpr *rhs);
const AffineExpr *affine_scale(const AffineExpr *expr, int64_t factor);

/* A NULL array leaves those leaves as they are. */
const AffineExpr *affine_replace(const AffineExpr *expr, const AffineExpr *const *dims,
                                 const AffineExpr *const *symbols);
bool affine_uses(const AffineExpr *expr, AffineKind leaf, size_t position);
/* False on overflow, a divisor that is not positive, or a symbol where `symbols` is NULL. */
bool affine_evaluate(const AffineExpr *expr, const int64_t *dims, const int64_t *symbols,
                     int64_t *out);
/* What `expr` gains when dimension `dim` grows by 1, in terms of the symbols. NULL unless it is
 * linear in the dimensions. */
const AffineExpr *affine_stride(const AffineExpr *expr, size_t dim);

/* affine_simplify.c. Dimension d runs from 0 up to extents[d], which may be DYNAMIC. A symbol may
 * be anything. */

/* A side that has no bound is at -INT64_MAX or INT64_MAX. */
typedef struct AffineRange {
    int64_t least, most;
} AffineRange;

AffineRange affine_range(const AffineExpr *expr, const int64_t *extents);
/* An equal expression in one standard form: a sorted sum with its constant last, and with no
 * division or remainder that the extents make needless. */
const AffineExpr *affine_simplify(const AffineExpr *expr, const int64_t *extents);
/* The largest number that is known to divide it; 0 for 0. */
int64_t affine_divisor(const AffineExpr *expr);
/* For a simplified division or remainder by a constant: a dimension that leaves it when written as
 * outer * *inner + rest. That needs *inner to divide divisors[*dim]. */
bool affine_find_split(const AffineExpr *division, const int64_t *extents, const int64_t *divisors,
                       size_t *dim, int64_t *inner);
static inline bool is_division(const AffineExpr *expr) { return expr->kind >= AFFINE_MOD; }
bool has_division(const AffineExpr *expr);

AffineMap affine_identity_map(Context *context, size_t rank);
/* The map from `dim_count` dimensions whose results are the dimensions in `picks`. */
AffineMap affine_pick_map(Context *context, size_t dim_count, Ints picks);
/* Maps the results back to the dimensions; false unless each dimension is a result by itself. */
bool affine_invert(Context *context, AffineMap map, AffineMap *out);

bool affine_maps_equal(AffineMap a, AffineMap b);
bool affine_is_identity(AffineMap map);
/* Each result is a different dimension. */
bool affine_is_projection(AffineMap map);
bool affine_is_permutation(AffineMap map);
