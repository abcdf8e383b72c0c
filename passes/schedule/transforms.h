/* The matrices of Winograd's minimal filtering F(m, 3), and kernel nodes that apply them.
 *
 * With d a row of m + 2 inputs and g three weights, the m results are
 *     outputs * ((weights * g) . (inputs * d))
 * which takes m + 2 multiplications and not 3 m. */
#pragma once

#include "passes/schedule/kernel.h"

enum { FILTER_TAPS = 3, MOST_POINTS = 6 };

typedef struct TransformMatrix {
    size_t rows, columns;
    double at[MOST_POINTS][MOST_POINTS];
} TransformMatrix;

typedef struct Transforms {
    TransformMatrix inputs, weights, outputs;
} Transforms;

/* `results` is 2 or 4. */
Transforms winograd_transforms(size_t results);

typedef struct NodeGrid {
    size_t at[MOST_POINTS][MOST_POINTS];
} NodeGrid;

/* Adds the nodes of matrix * grid * the matrix's transpose. */
NodeGrid add_transform(Builder *b, Kernel *kernel, const TransformMatrix *matrix, NodeGrid grid,
                       bool has_fma);
