/* Run-time tests of addresses, for memrefs that may_overlap cannot tell apart. */
#pragma once

#include "dialects/memref/slice.h"

/* The bytes that a nest of loops reaches in one buffer. */
typedef struct Footprint {
    Value *first, *low, *length, *element;
    size_t loop_count;
    Value *extents[MAX_LOOPS];
    Value *steps[MAX_LOOPS], *reaches[MAX_LOOPS]; /* neither is negative */
} Footprint;

/* The one element at `offset` from the start of `base`'s memory. */
Footprint footprint_at(Builder *b, Value *base, Mixed offset);
/* Repeats it `extent` times, `stride` elements apart. */
void extend_footprint(Builder *b, Footprint *x, Mixed extent, Mixed stride);
/* All of a memref that has strides. */
Footprint footprint_of(Builder *b, Value *memref);

/* Whether one ends before the other begins. */
Value *build_disjoint(Builder *b, const Footprint *x, const Footprint *y);
/* Whether their rows alternate, as those of two blocks of columns of one matrix do. */
Value *build_interleaved(Builder *b, const Footprint *x, const Footprint *y);
/* Whether no two iterations meet: each loop steps over all that the shorter steps cover. */
Value *build_never_repeats(Builder *b, const Footprint *x);
