/* The load function has objects of its own and no imports. So it is linked, run and unlinked before
 * the draft is committed, and holds no lock while it runs. */
#include "engine/load/precomputed.h"

#include "engine/call/contexts.h"
#include "engine/link/linking.h"
#include "passes/load/load_function.h"

#include <fenv.h>

typedef struct Loader {
    Version *draft;
    Arena arena;
    LinkRequest request;
    const char *entry;
} Loader;

static Status list_symbols(void *data) {
    Loader *loader = data;
    const Version *draft = loader->draft;
    Arena *arena = &loader->arena;
    for (size_t i = 0; i < draft->globals.count; i++) {
        const Global *global = &draft->globals.items[i];
        PUSH(arena, &loader->request.given,
             (LinkSymbol){object_symbol(arena, GLOBAL_PREFIX, global->key.name), global->data});
    }
    loader->entry = object_symbol(arena, ENTRY_PREFIX, text_of(LOAD_FUNCTION));
    PUSH(arena, &loader->request.wanted, (LinkSymbol){.name = loader->entry});
    return STATUS_OK;
}

static void *allocate_plainly(void *heap, size_t size, size_t alignment) {
    return heap_allocate(heap, size, alignment);
}

static void release_plainly(void *heap, void *block) { heap_release(heap, block); }

static int touch_pages(kiln_context *context UNUSED, const void *captures, int64_t first,
                       int64_t end) {
    const Global *global = captures;
    for (int64_t at = first * HUGE_PAGE; at < min_i64(end * HUGE_PAGE, global->bytes); at += PAGE)
        global->data[at] = 0;
    return 0;
}

/* The system takes longer to supply fresh memory than the load function takes to fill it, so all
 * the threads ask for their share first. */
static int touch_globals(kiln_context *context, const Version *draft) {
    if (draft->engine->runtime.threads == 1)
        return 0;
    int status = rt_enter(context);
    if (status)
        return status;
    for (const Global *global = draft->globals.items;
         !status && global < draft->globals.items + draft->globals.count; global++)
        if (global->contents == CONTENTS_COMPUTED)
            status = rt_parallel(context, touch_pages, global,
                                 ceil_div_i64(global->bytes, HUGE_PAGE), HUGE_PAGE);
    return rt_leave(context, status);
}

/* The context is a new one that keeps no spare buffers, so nothing that it used stays behind. */
static kiln_error *call_entry(const Version *draft, int (*entry)(kiln_context *)) {
    kiln_engine *engine = draft->engine;
    kiln_context *context = create_call_context(engine);
    if (!context)
        return out_of_memory();
    context->own.allocator = (Heap){allocate_plainly, release_plainly, (void *)engine->heap};
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    kiln_error *error =
        touch_globals(context, draft) || entry(context) ? take_error(context) : NULL;
    fesetenv(&hosts);
    destroy_call_context(context);
    return error;
}

static kiln_error *link_and_call(Loader *loader) {
    kiln_engine *engine = loader->draft->engine;
    if (arena_guard(loader->arena.guard, list_symbols, loader) != STATUS_OK)
        return out_of_memory();
    LinkedCode linked = {0};
    pthread_mutex_lock(&engine->lock);
    kiln_error *error =
        link_code(loader->draft, &loader->draft->load_code, &loader->request, &linked);
    pthread_mutex_unlock(&engine->lock);
    if (!error)
        error = call_entry(loader->draft, (int (*)(kiln_context *))linked_address(&loader->request,
                                                                                  loader->entry));
    pthread_mutex_lock(&engine->lock);
    unlink_code(engine, linked);
    pthread_mutex_unlock(&engine->lock);
    return error;
}

kiln_error *run_load_function(Version *draft) {
    Loader loader = {draft, .arena = {.heap = draft->engine->heap, .guard = &draft->guard}};
    const CompiledCode *code = &draft->load_code;
    kiln_error *error =
        code->objects.count || code->prelinked.text.length ? link_and_call(&loader) : NULL;
    arena_free(&loader.arena);
    for (size_t i = 0; i < draft->globals.count; i++) {
        Global *global = &draft->globals.items[i];
        if (!global->is_spent)
            continue;
        allocation_release(global->storage);
        *global = (Global){global->key, .is_spent = true};
    }
    return error;
}
