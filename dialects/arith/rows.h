/* Pieces of the rows of arith, math and complex. */
#pragma once

#include "dialects/arith/arith.h"

#define ELEMENTWISE (OP_NO_EFFECTS | OP_ELEMENTWISE)

#define FASTMATH_ATTRIBUTE "fastmath: fastmath = none"
#define FASTMATH_SYNTAX " (`fastmath` `` $fastmath^)? attr-dict `:` "

#define TWO_OPERANDS(rule)                                                                         \
    .operands = "lhs: " rule ", rhs: same(lhs)", .results = "result: same(lhs)"

/* Whether the two differ in their element type at most. */
static inline bool have_same_shape(const Type *a, const Type *b) {
    if (!is_shaped(a) || !is_shaped(b))
        return is_shaped(a) == is_shaped(b);
    return a->kind == b->kind && a->is_unranked == b->is_unranked && ints_equal(a->shape, b->shape);
}
