/* A span is a run of indices that must lie within a size. It is proved, or lifted out of loops,
 * growing as it goes, and at last built as one kiln.check. */
#pragma once

#include "dialects/kiln/kiln.h"
#include "passes/analysis/ranges.h"

/* That bound and bound + excess are both from 0 to size. */
typedef struct Premise {
    Value *bound;
    int64_t excess;
    Value *size;
} Premise;

/* What loop_versioning.c may test before a loop, in place of a check within it. */
typedef struct Precondition {
    LIST(Premise) premises;
    Op *check; /* that they make needless; NULL if it was not built, or costs little */
} Precondition;

/* The indices from start + below to start + above. A NULL `below` or `above` is 0, and a NULL
 * `guard` is true. */
typedef struct Span {
    Value *start, *below, *above;
    Value *size;
    Value *guard; /* where this is false, nothing is asked */
    Trap trap;
    const char *message; /* takes the index and the size */
    Location location;
    Op *before;                 /* the place for its check */
    Precondition *precondition; /* that would make that needless, or NULL */
} Span;

typedef LIST(Span) SpanList;

/* Widens it by `steps` moves of `stride`. `steps` is unsigned. No sum of such widenings wraps: one
 * that is too long for any array is cut to a length that still is. */
void widen_span(Builder *b, Span *span, Value *stride, Value *steps);
void guard_span(Builder *b, Span *span, Value *condition);

bool prove_span(Ranges *ranges, const Span *span);
/* With bound + excess for its size, given that `bound` is not negative. */
bool prove_span_within(Ranges *ranges, const Span *span, Value *bound, int64_t excess);
void assume_span(Ranges *ranges, const Span *span);
/* Whether its indices are in bounds, whatever the guard. */
Value *span_fits(Builder *b, const Span *span);
void build_span_check(const Span *span);
