/* Householder's reflectors, which are I - scale v v*. */
#pragma once

#include "passes/legalize/matrix.h"

/* v runs from `first`, where it is 1, up to `end`. */
typedef struct Reflector {
    ComplexParts v, sums; /* buffers, as long as the longer side of a matrix */
    Value *first, *end, *scale;
    Value *image; /* the real number that is left of the vector that it was made for */
} Reflector;

/* Takes the memory for those of one matrix. */
Reflector new_reflector(Matrix a);

/* Makes `r` the one whose adjoint clears column k below row `first`, and applies that to `a`. The
 * rest of v is left in place of the zeros. */
void clear_column(Matrix a, Reflector *r, Value *first, Value *k);
/* Makes `r` the one that clears row k after column `first`, and applies it to the rows below. */
void clear_row(Matrix a, Reflector *r, Value *k, Value *first);
/* Makes `r` the one that clear_column left there, with that scale. */
void recall_column(Matrix a, Reflector *r, Value *k, Value *scale);

/* Multiplies the columns from `column` on by its adjoint, from the left. */
void reflect_columns(Matrix a, const Reflector *r, Value *column);
/* Multiplies the rows from `row` on by it, from the right. */
void reflect_rows(Matrix a, const Reflector *r, Value *row);
