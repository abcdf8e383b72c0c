/* Induction variables: the integers that change by a fixed stride from each iteration of a loop to
 * the next. One is written as an affine expression, in which dimension d counts the iterations of
 * the loop's dth index from 0, and each symbol is a value that the loop does not change. */
#pragma once

#include "dialects/core/edit/builder.h"

/* A counted loop: scf.for, scf.parallel, scf.forall or a structured op. */
typedef struct Counted {
    Op *op;
    Values lower, upper, step; /* one for each index; the first and last are empty for 0 and 1 */
} Counted;

/* For an scf.for. */
Counted counted_for(Op *loop);

/* What has been found for one loop. The fields before `exprs` may be set until the first question.
 */
typedef struct Inductions {
    Counted loop;
    uint32_t width;  /* the low bits that an expression must get right; at first 64 */
    const Op *scope; /* what is defined outside it is invariant; at first the loop */
    /* NULL, or whether a value within the scope counts as invariant too. */
    bool (*is_invariant)(void *user, Value *value);
    void *user;
    Map exprs;
    ValueList symbols;
    int depth;
} Inductions;

Inductions inductions_of(Counted loop);
/* NULL unless `value` is invariant or an induction variable. */
const AffineExpr *induction_of(Inductions *inductions, Value *value);
/* What it gains from one iteration of the loop's `dim`th index to the next; or NULL. */
const AffineExpr *stride_of(Inductions *inductions, Value *value, size_t dim);
/* Whether it is the loop's first index plus something invariant. */
bool follows_index(Inductions *inductions, Value *value);
/* Builds a stride, or an induction variable's first value, as an index. */
Value *build_initial(Builder *b, Inductions *inductions, const AffineExpr *expr);

/* A division by a constant from 1 to 64, or such a shift, which rounds what is positive down. */
typedef struct Quotient {
    Value *dividend;
    int64_t divisor;
} Quotient;

bool as_quotient(const Value *value, Quotient *out);
/* The same op on another dividend. */
Value *build_quotient(Builder *b, const Value *quotient, Value *dividend);
