#include "engine/engine.h"

#include "engine/call/contexts.h"
#include "engine/file.h"
#include "engine/link/commit.h"
#include "engine/link/hosts.h"
#include "engine/load/background.h"
#include "jit/runtime/pool.h"

static Status find_host_cpu(void *data) {
    kiln_engine *engine = data;
    return find_cpu(engine->cpu_context, NULL, &engine->cpu);
}

static kiln_error *start(kiln_engine *engine, const kiln_engine_options *options) {
    const Heap *heap = engine->heap;
    if (!runtime_start(&engine->runtime, heap, (int)options->threads,
                       (size_t)options->spare_bytes) ||
        !pool_of(&engine->runtime))
        return out_of_memory();
    engine->runtime.print = options->print;
    engine->runtime.print_user = options->print_user;
    engine->cache = (Cache){heap, .limit = options->cache_bytes};
    if (options->cache_folder)
        CHECK(absolute_path(heap, options->cache_folder, &engine->cache.folder));
    CHECK(linker_create(heap, &engine->linker));
    engine->machines = machines_create(heap);
    Context *context = engine->cpu_context =
        context_create(heap, registry_of(engine), "", (Text){0});
    if (!engine->machines || !context)
        return out_of_memory();
    if (context_guard(context, find_host_cpu, engine) != STATUS_OK)
        return diagnostic_error(heap, context, &context->diagnostics.error);
    return NULL;
}

kiln_error *engine_create(const kiln_engine_options *options, kiln_engine **out) {
    kiln_engine *engine = heap_isolated(heap_in(&options->heap), sizeof *engine);
    if (!engine)
        return out_of_memory();
    engine->heap_copy = options->heap;
    engine->heap = heap_in(&engine->heap_copy);
    start_dialects(&engine->dialects);
    engine->modules = engine->symbols = engine->hosts = (Table){.heap = engine->heap};
    pthread_mutex_init(&engine->lock, NULL);
    pthread_mutex_init(&engine->contexts_lock, NULL);
    kiln_error *error = start(engine, options);
    if (error)
        engine_destroy(engine);
    else
        *out = engine;
    return error;
}

void engine_destroy(kiln_engine *engine) {
    destroy_background(engine);
    destroy_contexts(engine);
    runtime_finish(&engine->runtime);
    destroy_modules(engine);
    finish_dialects(&engine->dialects);
    destroy_hosts(engine);
    linker_destroy(engine->linker);
    if (engine->machines)
        machines_destroy(engine->machines);
    if (engine->cpu_context)
        context_destroy(engine->cpu_context);
    heap_release(engine->heap, engine->cache.folder);
    release_to(engine->heap_copy, engine);
}
