/* A span is a run of indices that must lie within a size. One kiln.check guards them all. */
#pragma once

#include "dialects/kiln/kiln.h"

/* No dimension of an array that has memory behind it is longer. */
#define MAX_SIZE (INT64_C(1) << 55)

/* The indices from start + below to start + above. A NULL `below` or `above` is 0, and a NULL
 * `guard` is true. */
typedef struct Span {
    Value *start, *below, *above;
    Value *size;
    Value *guard; /* where this is false, nothing is asked */
    Trap trap;
    const char *message; /* takes the index and the size */
    Location location;
    Op *before;                        /* the place for its check */
    struct Precondition *precondition; /* with which check-bounds can do without that, or NULL */
} Span;

/* Widens it by `steps` moves of `stride`. `steps` is unsigned. No sum of such widenings wraps: one
 * that is too long for any array is cut to a length that still is. */
void widen_span(Builder *b, Span *span, Value *stride, Value *steps);
void guard_span(Builder *b, Span *span, Value *condition);

/* Whether its indices are in bounds, whatever the guard. */
Value *span_fits(Builder *b, const Span *span);
/* Builds its check, and gives that; NULL if the span surely fits. */
Op *check_span(const Span *span);
