/* Index-set splitting. Pads, concats and rolls are read under tests of the indices, and most tests
 * give the same answer everywhere but at the borders. The interior runs without them. */
#pragma once

#include "passes/schedule/plan.h"

/* Sets `usually` for each such test. It is a guess, on which only the speed depends. */
void mark_borders(Kernel *kernel, const Plan *plan);
bool has_borders(const Kernel *kernel);
/* The kernel with each marked test replaced by its usual answer. */
Kernel interior_kernel(Builder *b, const Kernel *kernel);

typedef struct Columns {
    Mixed first, count;
} Columns;

/* Whole tiles along the lane loop in which the marked tests have those answers, for each of the
 * rows. Where the lanes run along a reduction, `origin` has the indices of the other reductions. */
Columns interior_columns(Builder *b, const Kernel *kernel, const Plan *plan, const Point *origin,
                         const Point *rows, int64_t row_count);
