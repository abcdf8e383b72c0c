#include "engine/version.h"

#include "engine/call/plain_call.h"
#include "engine/compiler.h"
#include "engine/link/linking.h"
#include "engine/link/symbols.h"
#include "engine/load/globals.h"
#include "engine/load/precomputed.h"

Version *create_version(kiln_engine *engine, const char *name, Settings settings) {
    size_t size = strlen(name) + 1;
    Version *version = heap_zeroed(engine->heap, 1, sizeof *version + size);
    if (!version)
        return NULL;
    version->info.name = memcpy(version + 1, name, size);
    version->engine = engine;
    version->settings = settings;
    version->arena = (Arena){.heap = engine->heap, .guard = &version->guard};
    version->exports_by_name = version->globals_by_name = version->pointees_by_key =
        (Table){.heap = engine->heap};
    pthread_mutex_lock(&engine->lock);
    LIST_INSERT_HEAD(&engine->drafts, version, link);
    pthread_mutex_unlock(&engine->lock);
    return version;
}

void move_version(Version *version, Versions *to) {
    LIST_REMOVE(version, link);
    LIST_INSERT_HEAD(to, version, link);
}

void discard_version(Version *version) {
    release_symbols(version);
    unlink_code(version->engine, version->linked);
    move_version(version, &version->engine->discarded);
}

static void free_version(Version *version) {
    for (size_t i = 0; i < version->globals.count; i++)
        allocation_release(version->globals.items[i].storage);
    allocation_release(version->recipe);
    allocation_release(version->previous_recipe);
    table_free(&version->exports_by_name, NULL);
    table_free(&version->globals_by_name, NULL);
    table_free(&version->pointees_by_key, NULL);
    arena_free(&version->arena);
    heap_release(version->engine->heap, version);
}

void unlock_and_sweep(kiln_engine *engine) {
    Version *version = LIST_FIRST(&engine->discarded);
    LIST_INIT(&engine->discarded);
    pthread_mutex_unlock(&engine->lock);
    for (Version *next; version; version = next) {
        next = LIST_NEXT(version, link);
        free_version(version);
    }
}

void destroy_draft(Version *draft) {
    kiln_engine *engine = draft->engine;
    pthread_mutex_lock(&engine->lock);
    discard_version(draft);
    unlock_and_sweep(engine);
}

static const kiln_type *const *list_types(Export *function, ValueType *types, size_t count) {
    const kiln_type **list = NEW_ARRAY(&function->version->arena, const kiln_type *, count);
    for (size_t i = 0; i < count; i++) {
        types[i].info.sizes = types[i].sizes;
        list[i] = &types[i].info;
        function->may_write |= is_written_type(&types[i]);
        if (is_foreign_type(&types[i]))
            function->foreign_type = &types[i];
    }
    return list;
}

static void index_exports(Version *version) {
    const kiln_function_info **list =
        NEW_ARRAY(&version->arena, const kiln_function_info *, version->exports.count);
    for (size_t i = 0; i < version->exports.count; i++) {
        Export *function = &version->exports.items[i];
        Signature *signature = &function->signature;
        function->key = named(function->key.name);
        function->version = version;
        function->may_write = version->mutable_globals.count > 0;
        function->interface = entry_interface(&version->arena, signature);
        kiln_function_info *info = &function->info;
        *info = (kiln_function_info){.name = function->key.name.data,
                                     .signature = signature->text,
                                     .argument_count = signature->argument_count,
                                     .result_count = signature->result_count};
        info->arguments = list_types(function, signature->arguments, signature->argument_count);
        info->results = list_types(function, signature->results, signature->result_count);
        function->is_plain = has_plain_signature(function);
        list[i] = info;
        table_add(&version->exports_by_name, &function->key);
    }
    version->info.functions = list;
    version->info.function_count = version->exports.count;
}

static void index_globals(Version *version) {
    LIST(const kiln_global_info *) list = {0};
    for (size_t i = 0; i < version->globals.count; i++) {
        Global *global = &version->globals.items[i];
        global->key = named(global->key.name);
        global->type.info.sizes = global->type.sizes;
        global->info = (kiln_global_info){global->key.name.data, &global->type.info};
        if (is_written_type(&global->type))
            PUSH(&version->arena, &version->mutable_globals, global);
        if (global->is_listed) {
            PUSH(&version->arena, &list, &global->info);
            table_add(&version->globals_by_name, &global->key);
        }
    }
    version->info.globals = list.items;
    version->info.global_count = list.count;
}

/* An exported module already holds each bridge that it might need. */
static Status prepare_c_call(Version *version, Import *import) {
    kiln_abi abi = import->provider.abi;
    import->interface = c_interface(&version->arena, &import->signature, import->convention, abi,
                                    HOST_ARCHITECTURE);
    if (!import->interface || abi != KILN_ABI_MLIR || !needs_bridge(ffi_type_of(import->interface)))
        return STATUS_OK;
    import->bridge = object_symbol(&version->arena, BRIDGE_PREFIX, import->name);
    return version->is_exported ? STATUS_OK
                                : compiler->add_bridge(version, &version->engine->cpu, import);
}

static Status index_version(void *data) {
    Version *version = data;
    index_globals(version);
    index_exports(version);
    for (size_t i = 0; i < version->pointees.count; i++) {
        Pointee *pointee = &version->pointees.items[i];
        pointee->key = named(pointee->key.name);
        table_add(&version->pointees_by_key, &pointee->key);
    }
    for (size_t i = 0; i < version->imports.count; i++) {
        Import *import = &version->imports.items[i];
        import->version = version;
        if (import->provider.kind == PROVIDER_C_FUNCTION)
            TRY(prepare_c_call(version, import));
    }
    return STATUS_OK;
}

kiln_error *complete_draft(Version *draft, const kiln_load_options *options) {
    if (arena_guard(&draft->guard, index_version, draft) != STATUS_OK)
        return out_of_memory();
    CHECK(fill_globals(draft, options));
    return run_load_function(draft);
}
