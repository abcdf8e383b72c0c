/* What a pattern is handed: a builder, and the ways to end. The driver hears of each edit through
 * the context's observer, so a pattern may use all of edit.h. */
#pragma once

#include "dialects/core/edit/builder.h"

struct Rewriter {
    Builder builder;
    const Pattern *pattern; /* the one that is running */
    bool wants_reason;
    const char *reason; /* why it declined, if that is wanted */
    void *driver;       /* the driver's or the pass's own state */
};

/* New ops inherit `op`'s location. */
Builder *build_before(Rewriter *rw, Op *op);

PRINTF_LIKE(2, 3) Match no_match(Rewriter *rw, const char *format, ...);
static inline const char *reason_of(const Rewriter *rw) {
    return rw->reason ? rw->reason : "it gave no reason";
}
Match replace_op(Rewriter *rw, Op *op, Value *replacement);
Match replace_op_with_values(Rewriter *rw, Op *op, Values replacements);
Match erase_op(Rewriter *rw, Op *op);
