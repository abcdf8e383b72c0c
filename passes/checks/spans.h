/* A span is proved, or else lifted out of loops, growing as it goes, and at last checked. */
#pragma once

#include "dialects/kiln/span.h"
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

typedef LIST(Span) SpanList;

bool prove_span(Ranges *ranges, const Span *span);
/* With bound + excess for its size, given that `bound` is not negative. */
bool prove_span_within(Ranges *ranges, const Span *span, Value *bound, int64_t excess);
void assume_span(Ranges *ranges, const Span *span);
void build_span_check(const Span *span);
