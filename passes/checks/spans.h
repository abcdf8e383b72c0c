/* A span is a run of indices that must lie within a size. It is proved, or lifted out of loops,
 * growing as it goes, and at last built as one kiln.check. */
#pragma once

#include "dialects/kiln/kiln.h"
#include "passes/checks/ranges.h"

typedef struct Bet Bet;

/* The indices from start + below to start + above. A NULL `below` or `above` is 0, and a NULL
 * `guard` is true. */
typedef struct Span {
    Value *start, *below, *above;
    Value *size;
    Value *guard; /* where this is false, nothing is asked */
    Trap trap;
    const char *message; /* takes the index and the size */
    Location location;
    Op *before; /* the place for its check */
    Bet *bet;   /* that would make that needless, or NULL */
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

/* In lift.c. */

/* A counted loop: scf.for, scf.parallel, scf.forall or a structured op. */
typedef struct Counted {
    Op *op;
    Values lower, upper, step; /* one for each index; the first and last are empty for 0 and 1 */
} Counted;

/* Takes the spans that each run of the loop's body asks for. Those that move by a fixed stride
 * from run to run go to `outer`, to be checked once before the loop; the others are built. */
void lift_spans(Ranges *ranges, const Counted *loop, SpanList inner, SpanList *outer);

/* Whether `op` may run sooner, or where it would not have run. */
bool can_run_early(const Op *op);
/* Whether `op` must still happen before a later one traps. */
bool is_barrier(const Op *op);
