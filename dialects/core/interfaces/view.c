#include "dialects/core/interfaces/view.h"

ViewKind view_kind(const Op *op) {
    if (op && op->info->def->view)
        return op->info->def->view->kind;
    return op && has_trait(op, OP_VIEW) ? VIEW_OTHER : VIEW_NONE;
}

bool only_regroups(const Op *op) {
    ViewKind kind = view_kind(op);
    return kind == VIEW_CAST || kind == VIEW_EXPAND || kind == VIEW_COLLAPSE;
}

Value *viewed_by(const Value *result) {
    const Op *op = result->op;
    if (view_kind(op) == VIEW_NONE)
        return NULL;
    const ViewLike *view = op->info->def->view;
    if (view && view->source)
        return view->source(result);
    return result->index == 0 ? op->operands.items[0] : NULL;
}

UseList uses_through_views(Value *buffer) {
    Arena *scratch = type_of(buffer)->context->scratch;
    UseList uses = {0};
    ValueList views = {0};
    PUSH(scratch, &views, buffer);
    while (views.count) {
        const Value *view = views.items[--views.count];
        FOR_EACH_USE (use, view) {
            if (has_trait(use->user, OP_VIEW) && use_index(use) == 0)
                PUSH(scratch, &views, result_of(use->user));
            else
                PUSH(scratch, &uses, use);
        }
    }
    return uses;
}
