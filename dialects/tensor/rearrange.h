/* Ops that only move elements about, described by where each element of the result comes from. */
#pragma once

#include "dialects/core/ir/ir.h"

/* What a symbol stands for: an index, or one size of a tensor. */
typedef struct Parameter {
    Value *value;
    size_t dim;
} Parameter;

typedef LIST(Parameter) ParameterList;

/* Both maps take an index of the result. Where no result of `guard` is negative, the element is
 * that of `source` at `index`. */
typedef struct Origin {
    Value *source;
    AffineMap index, guard;
} Origin;

typedef struct Rearrangement {
    ParameterList symbols;
    const AffineExpr *sizes[MAX_RANK]; /* of the result */
    LIST(Origin) origins;
    Value *outside; /* the scalar where no guard holds; NULL if one always does */
} Rearrangement;

/* In scratch memory. False for any other op, and where a type is not a ranked tensor. */
bool as_rearrangement(const Op *op, Rearrangement *out);
