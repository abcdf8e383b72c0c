#include "api/ir/hooks.h"

enum { MAX_HOOK_DEPTH = 16 };

Status begin_hook(kiln_ir *ir, Hook *hook, const Op *near) {
    Context *context = ir->context;
    TRY(context->diagnostics.error.status);
    if (ir->hook->depth == MAX_HOOK_DEPTH)
        return error_at(context, STATUS_LIMIT, hook->location,
                        "hooks are nested more than %d deep: the %s '%s' leads back to itself",
                        MAX_HOOK_DEPTH, hook->role, hook->name);
    for (; !ir->module && near; near = parent_of(near))
        if (!near->block && has_trait(near, OP_SYMBOL_TABLE))
            ir->module = (Op *)near;
    hook->lists = (Arena){.heap = context->arena->heap, .guard = &context->guard};
    hook->depth = ir->hook->depth + 1;
    hook->outer = ir->hook;
    hook->outer_entry = ir->entry;
    ir->hook = hook;
    ir->entry = NULL;
    return STATUS_OK;
}

typedef struct Failure {
    kiln_ir *ir;
    const Hook *hook;
    const kiln_error *error;
} Failure;

static Status adopt_error(void *data) {
    const Failure *failure = data;
    kiln_ir *ir = failure->ir;
    const kiln_error *error = failure->error;
    if (error->code == KILN_OUT_OF_MEMORY)
        return STATUS_NO_MEMORY;
    if (error == ir->handed && strcmp(error->message, ir->handed_diagnostic.message) == 0) {
        ir->context->diagnostics.error = ir->handed_diagnostic;
        return ir->handed_diagnostic.status;
    }
    return error_at(ir->context, STATUS_HOOK, failure->hook->location, "%s", error->message);
}

Status blame_hook(kiln_ir *ir, const Hook *hook, Status status) {
    if (status == STATUS_OK || status == STATUS_NO_MEMORY)
        return status;
    Location *location = &ir->context->diagnostics.error.location;
    if (!location->line && !location->stated)
        *location = hook->location;
    return hook->is_check && status == STATUS_INVALID
               ? status
               : note_at(ir->context, (Location){0}, "in the %s '%s'", hook->role, hook->name);
}

Status end_hook(kiln_ir *ir, kiln_error *returned) {
    Hook *hook = ir->hook;
    ir->hook = hook->outer;
    ir->entry = hook->outer_entry;
    arena_free(&hook->lists);
    Status status = ir->context->diagnostics.error.status;
    if (returned && status == STATUS_OK)
        status = context_guard(ir->context, adopt_error, &(Failure){ir, hook, returned});
    error_release(returned);
    return blame_hook(ir, hook, status);
}

kiln_error *kiln_ir_fail(const kiln_ir *ir, kiln_ir_op *op, const char *format, ...) {
    ENTER(hand_over(&entry));
    FORMATTED(self, message);
    if (op)
        op_error(given_op(self, op), "%s", message.data);
    else
        error_at(self->context, STATUS_INVALID, self->hook->cursor.location, "%s", message.data);
    return hand_over(&entry);
}
