/* What memrefs and tensors share: indices that are static or dynamic, and slices made of them. */
#pragma once

#include "dialects/core/edit/builder.h"

/* An index: `value`, or where that is NULL, `constant`. `constant` is DYNAMIC beside a value. */
typedef struct Mixed {
    Value *value;
    int64_t constant;
} Mixed;

/* One for each dimension. */
typedef struct MixedList {
    size_t count;
    Mixed items[MAX_RANK];
} MixedList;

static inline Mixed mixed_int(int64_t constant) { return (Mixed){.constant = constant}; }
/* Static if `value` is a constant that is not negative. */
Mixed mixed_of(Value *value);
/* Builds a constant for a static one. */
Value *mixed_value(Builder *b, Mixed index);
/* Whether they are known to be equal. */
bool mixed_equal(Mixed a, Mixed b);
bool mixed_is(Mixed index, int64_t constant);
Mixed mixed_add(Builder *b, Mixed lhs, Mixed rhs);
Mixed mixed_mul(Builder *b, Mixed lhs, Mixed rhs);

/* `statics`, with the next of `dynamics` for each DYNAMIC. */
MixedList mixed_list(Ints statics, Values dynamics);
/* The same from an op's array attribute and operand group. */
MixedList op_mixed(const Op *op, const char *statics, size_t group);
/* The two halves of a list, in scratch memory. */
Ints static_part(Context *context, const MixedList *list);
Values dynamic_part(Context *context, const MixedList *list);

/* A size of a ranked tensor or memref, static where its type says. */
Mixed mixed_size(Builder *b, Value *array, size_t dim);
MixedList mixed_sizes(Builder *b, Value *array);
/* The sizes of `array` in the dimensions that `type` leaves dynamic, in scratch memory. */
Values dynamic_sizes_for(Builder *b, Value *array, const Type *type);

typedef struct Slice {
    MixedList offsets, sizes, strides;
} Slice;

/* Of a memref.subview or reinterpret_cast (which has one offset), or of a tensor.extract_slice,
 * insert_slice or parallel_insert_slice. */
Slice slice_of(const Op *op);
/* The dimensions of size 1 that the smaller side of such an op leaves out. */
DimSet dropped_dims(const Op *op);
/* Offsets of 0 and strides of 1. */
Slice slice_from_origin(const MixedList *sizes);
bool slices_equal(const Slice *a, const Slice *b);
/* For two slices of one array: whether they are known to share no element. */
bool slices_disjoint(const Slice *a, const Slice *b);
/* False if its static entries put it out of bounds, which the verifier refuses. */
bool slice_may_fit(const Slice *slice, const Type *whole);
/* The static sizes without the dropped ones, in scratch memory. */
Ints slice_shape(Context *context, const Slice *slice, DimSet dropped);
/* Builds any of the ops above; `leading` are the operands before the offsets. */
OpState slice_state(Context *context, Values leading, const Slice *slice, const Type *result);
