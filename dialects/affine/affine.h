/* The affine dialect: loops and accesses with affine indices. */
#pragma once

#include "dialects/core/edit/builder.h"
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

/* The parts of a load, store or prefetch. */
typedef struct AffineAccess {
    Value *stored; /* or NULL */
    Value *memref;
    AffineMap map;
    Values inputs;
} AffineAccess;

AffineAccess affine_access_of(const Op *op);

/* The lower or upper bounds of an affine.parallel: index i has the next groups[i] results. */
typedef struct AffineBounds {
    AffineMap map;
    Ints groups;
    Values inputs;
} AffineBounds;

/* `side` is AFFINE_FOR_LOWER or AFFINE_FOR_UPPER. */
AffineBounds affine_parallel_bounds(const Op *op, size_t side);
/* The arith op that combines the values of one result; 0 where any one of them will do. */
OpCode affine_parallel_combiner(const Op *op, size_t result);

/* Computes an expression with arith ops, which fold as they are built. */
Value *expand_affine_expr(Builder *b, const AffineExpr *expr, Values dims, Values symbols);
/* Each of a map's results, in scratch memory. `inputs` are the dimensions, then the symbols. */
Values expand_affine_map(Builder *b, AffineMap map, Values inputs);
/* The reverse: what an op that makes an index computes, given the same of its operands, which
 * `expr_of` gives or else answers with NULL. NULL if it is not quasi-affine. */
typedef const AffineExpr *(*ExprOf)(void *user, Value *index);
const AffineExpr *raise_index_op(const Op *op, const int64_t *extents, ExprOf expr_of, void *user);
/* The same for a sum, difference, product or left shift of integers of any width. It holds for all
 * values of the dimensions, in as many low bits as the op has. It is not simplified. */
const AffineExpr *raise_sum_or_product(const Op *op, ExprOf expr_of, void *user);
