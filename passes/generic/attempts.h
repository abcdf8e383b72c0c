/* What both drivers do with patterns: try them on an op, trace them, and stop those that never
 * settle. */
#pragma once

#include "dialects/core/edit/rewriter.h"

enum { REMEMBERED_REWRITES = 16 };

typedef struct Refusal {
    const char *pattern, *reason;
} Refusal;

typedef LIST(Refusal) RefusalList;

typedef struct Attempts {
    Rewriter rw;
    Patterns patterns;
    Map patterns_by_op;
    RefusalList refusals; /* of the last op, if `rw.wants_reason`; in scratch memory */
    size_t rewrites, rewrite_limit;
    const char *recent[REMEMBERED_REWRITES];
} Attempts;

/* `root` holds `op_count` ops. `driver` reaches the patterns as rw->driver. */
Attempts begin_attempts(const Op *root, size_t op_count, Patterns patterns, void *driver);
/* Stops at the first that fires. MATCH_FAILED has been worded in the diagnostics. */
Match try_patterns(Attempts *attempts, Op *op);
