/* Builds eigenvalue and singular value decompositions, in f64, for any frontend. Each takes a batch
 * of real or complex matrices as an array of rank 3, and works on the matrices in parallel. */
#pragma once

#include "passes/legalize/arrays.h"

typedef struct Spectrum {
    Value *values;
    Value *left, *right; /* vectors, as columns and as rows; NULL where there are none */
    Value *failures;     /* 1 for a matrix that is not finite or did not converge, else 0 */
} Spectrum;

/* Reads one triangle of each. The values ascend, and the eigenvectors are `left`. */
Spectrum decompose_hermitian(Builder *b, Value *matrices, bool is_lower);

typedef enum SingularVectors { NO_VECTORS, ONE_PER_VALUE, WHOLE_BASES } SingularVectors;

/* The values descend. */
Spectrum decompose_singular(Builder *b, Value *matrices, SingularVectors wanted);
