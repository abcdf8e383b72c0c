/* Builds reductions, poolings and scans, for any frontend. Each takes several arrays of one shape,
 * and gives a result for each, of its element type. */
#pragma once

#include "passes/legalize/windows.h"

/* The kernel takes the accumulators, then as many elements, and gives the new accumulators. */
typedef struct Reducer {
    Values initial;
    ScalarBody combine;
    bool is_float_sum; /* of one array; it is then made in f32 at least, and in f64 by a scan */
} Reducer;

Reducer sum_reducer(Builder *b, const Type *type);

Values build_reduction(Builder *b, Values arrays, DimSet dims, Reducer reducer);
/* Pads with the initial values. A window that covers each prefix or suffix makes a scan. */
Values build_pooling(Builder *b, Values arrays, const Sliding *window, Reducer reducer);
/* Inclusive, and in one pass. */
Values build_scan(Builder *b, Values arrays, size_t dim, bool is_reversed, Reducer reducer);

/* The gradient of a pooling that picks an element. `keeps` takes the one picked so far and the
 * next, and says whether the first stays. Each element of `source` is combined into the place that
 * its window picks. The window is static and has no dilation. */
Value *build_unpooling(Builder *b, Value *array, Value *source, const Sliding *window,
                       ScalarBody keeps, Reducer reducer);
