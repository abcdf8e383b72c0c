/* A window that slides over a padded array, as convolutions and poolings have. */
#pragma once

#include "passes/legalize/arrays.h"

/* Each list has an entry for every dimension of the array. */
typedef struct Sliding {
    MixedList sizes, strides, dilations; /* of the window */
    Padding padding;                     /* of the array */
} Sliding;

/* A window of one element that visits each. */
static inline Sliding unit_window(size_t rank) {
    MixedList zeros = mixed_repeat(rank, 0), ones = mixed_repeat(rank, 1);
    return (Sliding){ones, ones, ones, {zeros, zeros, ones}};
}

/* How many places the window takes along a dimension that has `size` before it is padded. */
static inline Mixed window_count(Builder *b, const Sliding *window, size_t dim, Mixed size) {
    Mixed padded = padded_size(b, size, &window->padding, dim), stride = window->strides.items[dim];
    if (mixed_is(window->sizes.items[dim], 1) && mixed_is(stride, 1))
        return padded;
    Mixed reach = dilated_size(b, window->sizes.items[dim], window->dilations.items[dim]);
    Mixed steps =
        mixed_binary(b, ARITH_FLOORDIVSI, mixed_binary(b, ARITH_SUBI, padded, reach), stride);
    Mixed count = mixed_binary(b, ARITH_MAXSI, mixed_add(b, steps, mixed_int(1)), mixed_int(0));
    return mixed_is(padded, 0) ? padded : count;
}

/* The index in the padded array for two loops, over places and within the window. The stride and
 * the dilation must be static. */
static inline const AffineExpr *window_index(Context *context, const Sliding *window, size_t dim,
                                             size_t place, size_t offset) {
    return affine_add(
        affine_scale(affine_dim(context, place), window->strides.items[dim].constant),
        affine_scale(affine_dim(context, offset), window->dilations.items[dim].constant));
}
