/* What the lowerings of StableHLO, CHLO and sdy share. driver.h says how to add one. */
#pragma once

#include "passes/legalize/driver.h"

/* shapes.c */

/* The elements of operand number `index`, a short tensor of integers, as sizes. */
MixedList sizes_in(Legalizer *l, const Op *op, Values in, size_t index);
/* The same for the shape of the first result, static wherever its type is. */
MixedList result_sizes_in(Legalizer *l, const Op *op, Values in, size_t index);
/* The two columns of such an operand: the low and the high edges of some dimensions. */
void edges_in(Legalizer *l, const Op *op, Values in, size_t index, MixedList *low, MixedList *high);

/* sorts.c */

/* Whether an op has the first operand and the results that chlo.top_k would. */
bool has_top_k_types(const Op *op);
Values top_k(Legalizer *l, const Op *op, Value *array, Mixed count);

/* reducers.c */

/* One operand for each result, from number `first` on, with that result's element type. */
Values promoted_operands(Legalizer *l, const Op *op, Values in, size_t first);
/* The window of an op, which slides along `dims` of its first operand; along all if that is {0}. */
Sliding window_of(const Op *op, Ints dims);
