/* Builds factorizations and triangular solves, for any frontend. Each takes batches of real or
 * complex matrices as arrays of rank 3, whose sizes agree, and works on the matrices in parallel.
 * The results are laid out as LAPACK's are. */
#pragma once

#include "passes/legalize/arrays.h"

typedef struct Factors {
    Value *matrices;
    Value *steps; /* for each: LU's pivot rows, counted from 1, or the scales of QR's reflectors */
    Value *failures; /* the first step that failed, counted from 1, or 0 */
} Factors;

/* Reads and replaces one triangle, and leaves the other. */
Factors factor_cholesky(Builder *b, Value *matrices, bool is_lower);
/* With partial pivoting. */
Factors factor_lu(Builder *b, Value *matrices);
Factors factor_qr(Builder *b, Value *matrices);
/* The first columns of the Q that factor_qr left as reflectors. */
Value *multiply_reflectors(Builder *b, Value *matrices, Value *scales);

typedef struct Triangle {
    bool is_on_left, is_lower, has_unit_diagonal, is_transposed, is_conjugated;
} Triangle;

Value *solve_triangular(Builder *b, Value *triangles, Value *sides, Triangle how);
