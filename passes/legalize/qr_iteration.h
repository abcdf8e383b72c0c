/* The implicit QR iteration, which takes a real matrix of two or three bands to a diagonal one. */
#pragma once

#include "passes/legalize/matrix.h"

typedef enum BandForm { SYMMETRIC_TRIDIAGONAL, UPPER_BIDIAGONAL } BandForm;

/* Buffers of f64, with a row for each matrix of a batch. Link k joins rows k - 1 and k, and there
 * is one more link than rows. No element is much greater than 1. */
typedef struct Bands {
    BandForm form;
    Value *diagonal, *links;
} Bands;

/* Leaves the eigenvalues, ascending, or the singular values, descending, in the diagonal of matrix
 * `number`. The rows of bases[0] turn as its columns do, and those of bases[1] as its rows do.
 * Gives whether it has converged. */
Value *diagonalize(Builder *b, Bands bands, Value *number, const Matrix *bases, size_t base_count);
