/* Loop versioning for checks. One that cannot leave its loop could often be proved, if only the
 * array were known to be as long as the loop. That is tested once, and where it holds a copy of the
 * nest runs that lacks the check. */
#pragma once

#include "passes/checks/spans.h"

typedef struct Versioning {
    ValueList bounds; /* the upper bounds of the loops around the op in hand */
    LIST(Precondition *) found;
} Versioning;

/* Adds to `*precondition`, which may be NULL, a premise that proves the span. False if none is
 * found. */
bool find_premise(Ranges *ranges, Versioning *versioning, const Span *span,
                  Precondition **precondition);
/* Copies the loops in which a check that has a precondition was built. */
void version_loops(const Versioning *versioning, Op *function);
