#include "dialects/core/edit/rewriter.h"

Builder *build_before(Rewriter *rw, Op *op) {
    rw->builder = builder_before(op);
    return &rw->builder;
}

Match no_match(Rewriter *rw, const char *format, ...) {
    if (!rw->wants_reason)
        return MATCH_DECLINED;
    Buffer reason = {.arena = rw->builder.context->scratch};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&reason, format, arguments);
    va_end(arguments);
    rw->reason = buffer_text(&reason).data;
    return MATCH_DECLINED;
}

static void step_past(Rewriter *rw, const Op *op) {
    if (rw->builder.before == op)
        rw->builder.before = op->next;
}

Match replace_op_with_values(Rewriter *rw, Op *op, Values replacements) {
    step_past(rw, op);
    op_replace(op, replacements);
    return MATCH_REWROTE;
}

Match replace_op(Rewriter *rw, Op *op, Value *replacement) {
    return replace_op_with_values(rw, op, VALUES(replacement));
}

Match erase_op(Rewriter *rw, Op *op) {
    step_past(rw, op);
    op_erase(op);
    return MATCH_REWROTE;
}
