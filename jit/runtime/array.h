/* Arrays as the runtime handles them: their layout, extent and copying. */
#pragma once

#include "jit/abi.h"
#include "kiln/kiln.h"

/* A tensor or memref of any rank and layout, declared ranked or not. */
typedef struct ArrayView {
    kiln_element element;
    int64_t element_size, rank;
    char *data; /* the first element lies `offset` elements further on */
    int64_t offset;
    const int64_t *sizes, *strides;
} ArrayView;

/* Room for a descriptor of any rank. */
typedef union AnyDescriptor {
    Descriptor ranked;
    int64_t words[3 + 2 * MAX_RANK];
} AnyDescriptor;

/* The addresses from an array's lowest byte to just past its highest. */
typedef struct Extent {
    uintptr_t begin, end;
} Extent;

static inline size_t descriptor_size(int64_t rank) {
    return sizeof(Descriptor) + 2 * (size_t)rank * sizeof(int64_t);
}

static inline ArrayView view_of_descriptor(const Descriptor *array, int64_t rank,
                                           int64_t element_size) {
    return (ArrayView){KILN_OTHER,   element_size,       rank, array->data, array->offset,
                       array->shape, array->shape + rank};
}

static inline ArrayView view_of_value(const kiln_value *array, int64_t element_size) {
    return (ArrayView){array->element, element_size,  array->rank, array->data, 0,
                       array->sizes,   array->strides};
}

/* Wraps, since the address of an array that is never read may be anything. */
static inline char *offset_by(const void *data, int64_t elements, int64_t element_size) {
    return (char *)((uintptr_t)data + (uintptr_t)elements * (uintptr_t)element_size);
}

static inline char *first_element(const ArrayView *array) {
    return offset_by(array->data, array->offset, array->element_size);
}

static inline bool extents_overlap(Extent a, Extent b) {
    return a.begin < b.end && b.begin < a.end;
}
static inline bool extent_holds(Extent outer, Extent inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

bool is_empty_array(const ArrayView *array);
/* Row-major with no gaps. A dimension of one element may have any stride. */
bool is_dense_array(const ArrayView *array);
/* {0, 0} for an empty array. */
Extent extent_of(const ArrayView *array);
/* What a dense array of these sizes takes; -1 if one is negative, or on overflow. */
int64_t dense_bytes(int64_t rank, const int64_t *sizes, int64_t element_size);
void set_dense_strides(int64_t rank, const int64_t *sizes, int64_t *strides);
bool same_sizes(const ArrayView *a, const ArrayView *b);

enum { SIZES_TEXT_ROOM = 22 * MAX_RANK + 8 };
/* Writes "[2, 3]", with `?` for DYNAMIC, and returns `out`. */
const char *sizes_text(char out[SIZES_TEXT_ROOM], int64_t rank, const int64_t *sizes);

/* Between arrays of one shape. Counts the bytes in the call's statistics. */
void copy_array(kiln_context *context, const ArrayView *from, const ArrayView *to);

/* A rank that is out of range is kept, with no sizes, for a check to refuse. */
kiln_value dense_value(kiln_element element, void *data, int rank, const int64_t *sizes);
