#include "engine/engine.h"

#include "engine/call/contexts.h"
#include "engine/compiler.h"
#include "engine/file.h"
#include "engine/link/commit.h"
#include "engine/link/hosts.h"
#include "engine/load/background.h"
#include "jit/runtime/pool.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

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
    if (!(engine->libm = dlopen(LIBM_SO, RTLD_NOW | RTLD_LOCAL)))
        return make_error(heap, KILN_SYSTEM_ERROR, "%s", dlerror());
    return compiler ? compiler->start(engine) : NULL;
}

kiln_error *engine_create(const kiln_engine_options *options, kiln_engine **out) {
    kiln_engine *engine = heap_isolated(heap_in(&options->heap), sizeof *engine);
    if (!engine)
        return out_of_memory();
    engine->heap_copy = options->heap;
    engine->heap = heap_in(&engine->heap_copy);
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
    destroy_hosts(engine);
    error_release(engine->pointer_error);
    if (compiler)
        compiler->finish(engine);
    if (engine->libm)
        dlclose(engine->libm);
    heap_release(engine->heap, engine->cache.folder);
    release_to(engine->heap_copy, engine);
}
