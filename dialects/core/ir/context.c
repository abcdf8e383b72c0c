#include "dialects/core/ir/context.h"

Context *context_create(const Heap *heap, Registry registry, const char *source_name, Text source) {
    Context *context = heap_zeroed(heap, 1, sizeof *context);
    if (!context)
        return NULL;
    Arena *arena = &context->arenas[0];
    *context = (Context){
        .arena = arena,
        .scratch = &context->arenas[1],
        .registry = registry,
        .source_name = source_name,
        .source = source,
        .types.arena = arena,
        .attributes.arena = arena,
        .affine_exprs.arena = arena,
        .names.arena = arena,
        .op_infos.arena = arena,
        .resources.arena = arena,
    };
    for (size_t i = 0; i < COUNT_OF(context->arenas); i++)
        context->arenas[i] = (Arena){.heap = heap, .guard = &context->guard};
    return context;
}

void context_destroy(Context *context) {
    if (!context)
        return;
    for (size_t i = 0; i < COUNT_OF(context->arenas); i++)
        arena_free(&context->arenas[i]);
    heap_release(context->arena->heap, context);
}

Status context_guard(Context *context, Status (*work)(void *data), void *data) {
    Observer *observer = context->observer;
    Status status = arena_guard(&context->guard, work, data);
    context->observer = observer;
    if (status == STATUS_NO_MEMORY && context->diagnostics.error.status != status)
        context->diagnostics.error = (Diagnostic){.status = status, .message = "out of memory"};
    return status;
}

static bool same_text(const void *item, const void *key) {
    return text_equal(*(const Text *)item, *(const Text *)key);
}

const char *intern(Context *context, Text text) {
    uint64_t hash = hash_bytes(0, text.data, text.length);
    Text *name = set_find(&context->names, hash, same_text, &text);
    if (!name) {
        name = NEW(context->arena, Text);
        *name = (Text){arena_string(context->arena, text), text.length};
        set_add(&context->names, hash, name);
    }
    return name->data;
}
