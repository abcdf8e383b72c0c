/* Whether several iterations of an scf.for can run side by side, and how its values differ from
 * one to the next. Each element then still sees the same operations in the same order. */
#pragma once

#include "passes/loops/carried.h"

typedef enum Variation {
    UNIFORM, /* the same in each iteration, at any one point of the inner loops */
    LINEAR,  /* a constant multiple of the index, plus something uniform */
    VARYING,
} Variation;

/* Where the lanes of an access lie. */
typedef enum Spacing {
    NO_SPACING,
    ADJACENT,
    STRIDED,  /* a few elements apart, as one field of an array of structs is */
    REPEATED, /* several lanes share each element, as in a bitmap */
    GATHERED, /* from a small table */
    APPENDED, /* at a counter */
} Spacing;

/* What a loop does with one memref. */
typedef struct Traffic {
    Value *memref;
    OpList accesses;
    bool is_written;
    /* Every iteration updates the same elements, one in each pass of an inner loop. Otherwise no
     * two iterations meet at an element that is written. */
    bool is_revisited;
    /* Or else they meet only at an element that they all read first, and one of them writes. These
     * are its index in some dimension, and that of the other accesses. */
    Value *pivot, *moving;
    Value *counter; /* the carried value at which its one access stores; or NULL */
} Traffic;

typedef struct Survey {
    Op *loop;
    Map strides; /* by value: see lane_stride */
    LIST(Traffic) traffic;
    Carried *carried; /* for each of the loop's results */
    bool holds_loops;
    bool walks_memory;      /* each iteration moves on in an array, so it cannot run for long */
    bool fits_lanes;        /* the iterations could be the lanes of vectors */
    unsigned spacings;      /* the set of those that the accesses would then have */
    int64_t vector_gain;    /* the ops that vectors speed up, less what gathers cost */
    size_t widest_bytes;    /* of the values that vary, other than indices that are not carried */
    size_t narrowest_bytes; /* of the elements that those lanes would load or store */
} Survey;

/* Whether it is an scf.for as a user writes it, over an index in steps of 1. */
bool counts_by_one(const Op *loop);

/* False unless the iterations can run side by side, provided that the memrefs lie apart. */
bool survey_loop(Op *loop, Survey *out);

/* What a value gains from one iteration to the next; DYNAMIC if it is VARYING. */
int64_t lane_stride(const Survey *survey, const Value *value);
/* The same for an access, in elements. */
int64_t element_stride(const Survey *survey, const Op *access);
Spacing spacing_of(const Survey *survey, const Op *access);
Variation variation_of(const Survey *survey, const Value *value);
Variation variation_of_op(const Survey *survey, const Op *op);
/* Whether it is an scf.for or scf.if that takes the same path in each iteration. */
bool is_shared_control(const Survey *survey, const Op *op);
const Traffic *traffic_of(const Survey *survey, const Value *memref);

/* Whether a kiln.check tests an index against one size throughout the loop, and the index is a
 * counter or has few bits. Its outcome can then be told before the loop, as the second does. */
bool is_foreseeable(const Survey *survey, const Op *check);
Value *build_will_pass(Builder *b, const Survey *survey, const Op *check, Value *trips);

/* Whether no element that the loop writes is reached in two ways: by two memrefs, or by two
 * positions in one. It is a constant where that is known. */
Value *build_lie_apart(Builder *b, const Survey *survey);

/* Whether it is a memref.load or memref.store, and the parts of one. */
bool is_access(const Op *op);
Value *accessed_memref(const Op *access);
Values accessed_indices(const Op *access);
