/* Whether several iterations of an scf.for can run side by side, and how its values differ from
 * one to the next. Each element then still sees the same operations in the same order. */
#pragma once

#include "dialects/core/edit/builder.h"

typedef enum Variation {
    UNIFORM,     /* the same in each iteration, at any one point of the inner loops */
    CONSECUTIVE, /* the index, plus something uniform */
    VARYING,
} Variation;

/* What a loop does with one memref. */
typedef struct Traffic {
    Value *memref;
    OpList accesses;
    bool is_written;
    /* Every iteration updates the same elements, one in each pass of an inner loop. Otherwise no
     * two iterations meet at an element that is written. */
    bool is_revisited;
} Traffic;

typedef struct Survey {
    Op *loop;
    Map variations;
    LIST(Traffic) traffic;
    bool fits_lanes;        /* the iterations could be the lanes of vectors */
    size_t widest_bytes;    /* of the values that vary, other than indices */
    size_t narrowest_bytes; /* of the elements that those lanes would load or store */
} Survey;

/* Whether it is an scf.for as a user writes it, over an index in steps of 1, that carries nothing.
 */
bool counts_by_one(const Op *loop);
/* For an op that combines two values: whether a chain of them may be regrouped. */
bool may_regroup(const Op *op);
/* Whether an scf.for carries a float that would change if its iterations were regrouped. */
bool carries_in_order(const Op *loop);

/* False unless the iterations can run side by side, provided that the memrefs lie apart. */
bool survey_loop(Op *loop, Survey *out);

Variation variation_of(const Survey *survey, const Value *value);
Variation variation_of_op(const Survey *survey, const Op *op);
/* Whether it is an scf.for or scf.if that takes the same path in each iteration. */
bool is_shared_control(const Survey *survey, const Op *op);
const Traffic *traffic_of(const Survey *survey, const Value *memref);

/* Whether no element that the loop writes is reached in two ways: by two memrefs, or by two
 * positions in one. It is a constant where that is known. */
Value *build_lie_apart(Builder *b, const Survey *survey);

/* Whether it is a memref.load or memref.store, and the parts of one. */
bool is_access(const Op *op);
Value *accessed_memref(const Op *access);
Values accessed_indices(const Op *access);
