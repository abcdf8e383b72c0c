/* Builds products and convolutions, for any frontend. Sums of narrow floats are made in f32. */
#pragma once

#include "passes/legalize/windows.h"

/* The element types, with their signs. */
typedef struct ProductTypes {
    const Type *lhs, *rhs, *result;
} ProductTypes;

/* Each dimension of the three arrays is labelled by the loop that runs along it, as in an einsum.
 * The result's dimensions are the first `rank` loops, and the rest are summed. */
typedef struct Contraction {
    ProductTypes types;
    Ints lhs_loops, rhs_loops;
    size_t rank, loop_count;
} Contraction;

Value *build_contraction(Builder *b, Value *lhs, Value *rhs, const Contraction *contraction);

/* Which dimension of an array is which. A kernel's `batch` is its output feature. */
typedef struct ConvolutionLayout {
    size_t batch, feature;
    Ints spatial;
} ConvolutionLayout;

typedef struct Convolution {
    ProductTypes types;
    ConvolutionLayout input, kernel, output;
    Sliding window;  /* over the input; its sizes are ignored, since the kernel gives them */
    Value *filler;   /* of the edges of an input that has no steps; NULL for 0 */
    DimSet reversed; /* among the kernel's dimensions */
    int64_t feature_groups, batch_groups; /* one of them is 1 */
} Convolution;

/* The rank must be below MAX_RANK. */
Value *build_convolution(Builder *b, Value *input, Value *kernel, const Convolution *convolution);
