#include "engine/link/linking.h"

#include "engine/compiler.h"
#include "engine/link/imports.h"
#include "engine/link/pointers.h"
#include "engine/load/globals.h"

kiln_error *link_code(const Version *version, const CompiledCode *code, LinkRequest *request,
                      LinkedCode *out) {
    kiln_engine *engine = version->engine;
    request->name = version->info.name;
    request->libm = engine->libm;
    sort_symbols(request->given);
    sort_symbols(request->wanted);
    if (version->is_exported)
        return load_prelinked(engine->heap, request, &code->prelinked, &out->loaded);
    return compiler->link(engine->linker, request, code->objects.items, code->objects.count,
                          &out->image);
}

void unlink_code(kiln_engine *engine, LinkedCode linked) {
    unload_prelinked(engine->heap, linked.loaded);
    if (linked.image)
        compiler->unlink(engine->linker, linked.image);
}

typedef struct Linking {
    Version *version;
    Arena arena;
    LinkRequest request;
    const char **entries;
    bool is_for_thunks;
} Linking;

static void give(Linking *linking, const char *prefix, Text name, void *address) {
    LinkSymbol symbol = {object_symbol(&linking->arena, prefix, name), address};
    PUSH(&linking->arena, &linking->request.given, symbol);
}

static void list_pointees(Linking *linking) {
    Version *version = linking->version;
    give(linking, HOME_SYMBOL, text_of(""), version);
    for (size_t i = 0; i < version->pointees.count; i++) {
        Pointee *pointee = &version->pointees.items[i];
        PointerTarget *target = pointee->target;
        give(linking, TARGET_PREFIX, pointee->name, &target->hooks);
        /* Thunks use no pointer, so until there is one any address will do. */
        give(linking, POINTER_PREFIX, pointee->name, target->thunk ? target->thunk : target);
        pointee->symbol = object_symbol(
            &linking->arena, linking->is_for_thunks ? THUNK_PREFIX : POINTEE_PREFIX, pointee->name);
        PUSH(&linking->arena, &linking->request.wanted, (LinkSymbol){.name = pointee->symbol});
    }
}

static Status list_symbols(void *data) {
    Linking *linking = data;
    const Version *version = linking->version;
    for (size_t i = 0; i < version->globals.count; i++) {
        const Global *global = &version->globals.items[i];
        if (!global->is_spent)
            give(linking, GLOBAL_PREFIX, global->key.name, global->data);
    }
    for (size_t i = 0; i < version->imports.count; i++) {
        Import *import = &version->imports.items[i];
        import->callee = callee_for(import->provider.kind);
        give(linking, IMPORT_PREFIX, import->name, import);
        if (import->is_direct)
            give(linking, DIRECT_PREFIX, import->name, (void *)import->provider.function);
        if (import->bridge)
            PUSH(&linking->arena, &linking->request.wanted, (LinkSymbol){.name = import->bridge});
    }
    list_pointees(linking);
    linking->entries = NEW_ARRAY(&linking->arena, const char *, version->exports.count);
    for (size_t i = 0; i < version->exports.count; i++) {
        Text name = version->exports.items[i].key.name;
        linking->entries[i] = object_symbol(&linking->arena, ENTRY_PREFIX, name);
        PUSH(&linking->arena, &linking->request.wanted, (LinkSymbol){.name = linking->entries[i]});
    }
    return STATUS_OK;
}

static kiln_error *list_and_link(Linking *linking, LinkedCode *out) {
    Version *version = linking->version;
    linking->arena = (Arena){.heap = version->engine->heap, .guard = &version->guard};
    if (arena_guard(&version->guard, list_symbols, linking) != STATUS_OK)
        return out_of_memory();
    return link_code(version, &version->code, &linking->request, out);
}

/* Links a copy of the code for the sake of its thunks, if any is new: see pointers.h. */
static kiln_error *link_new_thunks(Version *version) {
    size_t first = 0;
    while (first < version->pointees.count && version->pointees.items[first].target->thunk)
        first++;
    if (first == version->pointees.count)
        return NULL;
    Linking linking = {.version = version, .is_for_thunks = true};
    kiln_error *error = list_and_link(&linking, &version->pointees.items[first].target->keeper);
    for (size_t i = first; !error && i < version->pointees.count; i++) {
        const Pointee *pointee = &version->pointees.items[i];
        if (!pointee->target->thunk)
            pointee->target->thunk = linked_address(&linking.request, pointee->symbol);
    }
    arena_free(&linking.arena);
    return error;
}

kiln_error *link_version(Version *version, const Version *previous) {
    if (previous)
        inherit_globals(version, previous);
    CHECK(link_new_thunks(version));
    Linking linking = {
        .version = version,
        .request = {.for_debugger = version->settings.debug_info,
                    .for_profiler = version->settings.perf_map},
    };
    kiln_error *error = list_and_link(&linking, &version->linked);
    for (size_t i = 0; !error && i < version->pointees.count; i++) {
        Pointee *pointee = &version->pointees.items[i];
        pointee->code = linked_address(&linking.request, pointee->symbol);
    }
    for (size_t i = 0; !error && i < version->exports.count; i++)
        version->exports.items[i].info.entry =
            (kiln_c_function)linked_address(&linking.request, linking.entries[i]);
    for (size_t i = 0; !error && i < version->imports.count; i++) {
        const Import *import = &version->imports.items[i];
        if (import->bridge)
            use_bridge(import->interface, (Bridge)linked_address(&linking.request, import->bridge));
    }
    arena_free(&linking.arena);
    return error;
}
