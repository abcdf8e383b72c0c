/* Many vector ops only move lanes about. This says which go where, for folds and lowering alike.
 * Lanes are numbered in row-major order, a scalar has one, and lists are in scratch memory. */
#pragma once

#include "dialects/vector/vector.h"

static inline int64_t lane_count(const Type *type) {
    return is_vector(type) ? element_count(type) : 1;
}

/* How many lanes apart neighbours along each dimension are. */
Strides lane_strides(Ints shape);
/* For each point of `shape` in order, the lane that `layout` puts there. */
Ints strided_lanes(Context *context, Ints shape, const Strides *layout);

/* Whether its results are lanes of its operands, chosen by its types and attributes alone. */
bool only_moves_lanes(const Op *op);
/* For such an op: where each lane of a result lies among those of all the operands, laid end to
 * end; or POISON_LANE. */
Ints lane_sources(const Op *op, size_t result);
/* For one that reads a single operand: where the points of a result lie in it. */
Strides source_layout(const Op *op, size_t result);
/* For an insertion: where the points of what it inserts lie in the result. */
Strides inserted_layout(const Op *op);
