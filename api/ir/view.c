#include "api/ir/view.h"

#include <time.h>

/* Even a view at the address of an earlier one gets another. */
static uint32_t fresh_tag(const kiln_ir *ir) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)hash_bytes((uintptr_t)ir, &now, sizeof now);
}

kiln_ir *view_of(Context *context) {
    if (context->host_view)
        return context->host_view;
    Arena *arena = context->arena;
    kiln_ir *ir = NEW(arena, kiln_ir);
    *ir = (kiln_ir){
        .context = context,
        .hook = &ir->outermost,
        .outermost = {.role = "callback", .lists = {.heap = arena->heap, .guard = arena->guard}},
        .tag = fresh_tag(ir),
        .handles.arena = arena,
        .descriptions.arena = arena,
        .machine_types.arena = arena};
    return context->host_view = ir;
}

bool enter(Entry *entry, const kiln_ir *ir, const char *name) {
    entry->ir = (kiln_ir *)ir;
    if (!ir)
        return false;
    entry->outer_guard = ir->context->guard;
    entry->outer_name = ir->entry;
    ir->context->guard = &entry->guard;
    entry->ir->entry = name;
    return ir->context->diagnostics.error.status == STATUS_OK;
}

void leave(const Entry *entry) {
    if (!entry->ir)
        return;
    entry->ir->context->guard = entry->outer_guard;
    entry->ir->entry = entry->outer_name;
}

void must(kiln_ir *ir, Status status) {
    if (status == STATUS_OK)
        return;
    ir->is_refusing = status != STATUS_NO_MEMORY;
    longjmp(ir->context->guard->unwind, 1);
}

void note_unwinding(const Entry *entry) {
    kiln_ir *ir = entry->ir;
    if (!ir->is_refusing)
        ir->context->diagnostics.error =
            (Diagnostic){.status = STATUS_NO_MEMORY, .message = "out of memory"};
    ir->is_refusing = false;
}

kiln_error *hand_over(const Entry *entry) {
    kiln_ir *ir = entry->ir;
    if (!ir)
        return make_error(NULL, KILN_BAD_ARGUMENT, "the kiln_ir is NULL");
    Context *context = ir->context;
    ir->handed_diagnostic = context->diagnostics.error;
    if (ir->handed_diagnostic.status == STATUS_NO_MEMORY)
        return out_of_memory();
    clear_error(context);
    kiln_error *error = diagnostic_error(context->arena->heap, context, &ir->handed_diagnostic);
    ir->handed = error;
    return error;
}

Status misuse(kiln_ir *ir, const char *format, ...) {
    Buffer message = {.arena = ir->context->scratch};
    if (ir->entry)
        buffer_printf(&message, "%s: ", ir->entry);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    Location cursor = ir->hook->cursor.location;
    return error_at(ir->context, STATUS_MISUSE,
                    cursor.line || cursor.stated ? cursor : ir->hook->location, "%s",
                    buffer_text(&message).data);
}

const char *given_string(kiln_ir *ir, const char *string, const char *what) {
    if (!string)
        REFUSE(ir, "%s is NULL", what);
    return string;
}

void need_items(kiln_ir *ir, const void *items, size_t count) {
    if (count && !items)
        REFUSE(ir, "a list of %zu has NULL for its items", count);
}

Op *module_of(kiln_ir *ir) {
    if (!ir->module)
        REFUSE(ir, "there is no module yet");
    return ir->module;
}

void need_editing(kiln_ir *ir) {
    if (!ir->hook->may_edit)
        REFUSE(ir, "a %s may only read; edits belong in a pattern or a pass", ir->hook->role);
}

const void *row_at(const void *rows, size_t index, size_t least_size) {
    size_t size = rows ? *(const size_t *)rows : 0;
    if (size < least_size || size % _Alignof(size_t))
        return NULL;
    const size_t *row = (const size_t *)((const char *)rows + index * size);
    return *row == size ? row : NULL;
}
