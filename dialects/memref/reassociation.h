/* How expand_shape and collapse_shape, of memrefs and of tensors, group dimensions. */
#pragma once

#include "dialects/memref/slice.h"

enum { RESHAPE_SOURCE, EXPAND_OUTPUT_SHAPE };

/* Dimension g of the collapsed type stands for those in [starts[g], starts[g + 1]) of the expanded
 * one. With no groups, the collapsed type has rank 0 and all of the other's sizes are 1. */
typedef struct Reassociation {
    size_t count;
    size_t starts[MAX_RANK + 1];
} Reassociation;

Reassociation reassociation_of(const Op *op);
/* The sizes of an expand_shape's result. */
MixedList expanded_sizes(const Op *expand);
/* In scratch memory. */
Ints collapsed_shape(Context *context, Ints expanded, const Reassociation *groups);
