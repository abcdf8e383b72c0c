#include "engine/link/symbols.h"

#include "engine/link/hosts.h"

bool is_exported(const kiln_engine *engine, Text name) {
    const Symbol *symbol = table_find_text(&engine->symbols, name);
    return symbol && !LIST_EMPTY(&symbol->definitions);
}

static Symbol *acquire(kiln_engine *engine, Text name) {
    Symbol *symbol = table_find_text(&engine->symbols, name);
    if (!symbol) {
        if (!(symbol = new_named(engine->heap, sizeof *symbol, name)))
            return NULL;
        table_add(&engine->symbols, &symbol->key);
    }
    symbol->references++;
    return symbol;
}

static void release(kiln_engine *engine, Symbol *symbol) {
    if (!symbol || --symbol->references > 0)
        return;
    table_remove(&engine->symbols, &symbol->key);
    timeline_free(&symbol->home, engine->heap);
    heap_release(engine->heap, symbol);
}

bool acquire_symbols(Version *version) {
    for (size_t i = 0; i < version->exports.count; i++) {
        Export *function = &version->exports.items[i];
        if (!(function->symbol = acquire(version->engine, function->key.name)))
            return false;
    }
    for (size_t i = 0; i < version->imports.count; i++) {
        Import *import = &version->imports.items[i];
        if (!(import->symbol = acquire(version->engine, import->name)))
            return false;
    }
    return true;
}

void release_symbols(Version *version) {
    for (size_t i = 0; i < version->exports.count; i++)
        release(version->engine, version->exports.items[i].symbol);
    for (size_t i = 0; i < version->imports.count; i++)
        release(version->engine, version->imports.items[i].symbol);
}

void enter_exports(Version *version) {
    for (size_t i = 0; version && i < version->exports.count; i++) {
        Export *function = &version->exports.items[i];
        LIST_INSERT_HEAD(&function->symbol->definitions, function, link);
    }
}

void withdraw_exports(Version *version) {
    for (size_t i = 0; version && i < version->exports.count; i++)
        LIST_REMOVE(&version->exports.items[i], link);
}

void enter_imports(Version *version) {
    for (size_t i = 0; version && i < version->imports.count; i++) {
        Import *import = &version->imports.items[i];
        if (import->provider.kind == PROVIDER_MODULE)
            LIST_INSERT_HEAD(&import->symbol->importers, import, link);
    }
}

void withdraw_imports(Version *version) {
    for (size_t i = 0; version && i < version->imports.count; i++)
        if (version->imports.items[i].provider.kind == PROVIDER_MODULE)
            LIST_REMOVE(&version->imports.items[i], link);
}

kiln_error *bind_imports(Version *version) {
    for (size_t i = 0; i < version->imports.count; i++) {
        Import *import = &version->imports.items[i];
        const Export *definition = LIST_FIRST(&import->symbol->definitions);
        if (import->provider.is_hosts || !definition)
            CHECK(check_provider(import));
        else if (import->is_direct)
            return make_error_at(version->engine->heap, KILN_LINK_ERROR, import->place,
                                 "'@%s' was compiled as a call to a library: load '%s' first",
                                 import->name.data, definition->version->info.name);
        else
            import->provider = (Provider){.kind = PROVIDER_MODULE};
    }
    return NULL;
}

static kiln_error *check_import(const Import *import) {
    const Heap *heap = import->version->engine->heap;
    const char *name = import->name.data, *importer = import->version->info.name;
    const Export *definition = LIST_FIRST(&import->symbol->definitions);
    if (!definition)
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'%s' calls '@%s', which would no longer be defined", importer, name);
    const Export *rival = LIST_NEXT(definition, link);
    if (rival)
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'%s' calls '@%s', which both '%s' and '%s' define", importer, name,
                             rival->version->info.name, definition->version->info.name);
    if (strcmp(definition->signature.text, import->signature.text) != 0)
        return make_error_at(heap, KILN_LINK_ERROR, import->place,
                             "'%s' declares '@%s' as %s, but '%s' defines it as %s", importer, name,
                             import->signature.text, definition->version->info.name,
                             definition->signature.text);
    return timeline_reserve(&import->symbol->home, heap) ? NULL : out_of_memory();
}

kiln_error *check_symbols(const Version *version) {
    for (size_t i = 0; version && i < version->exports.count; i++) {
        const Symbol *symbol = version->exports.items[i].symbol;
        for (const Import *import = LIST_FIRST(&symbol->importers); import;
             import = LIST_NEXT(import, link))
            CHECK(check_import(import));
    }
    for (size_t i = 0; version && !version->info.generation && i < version->imports.count; i++)
        if (version->imports.items[i].provider.kind == PROVIDER_MODULE)
            CHECK(check_import(&version->imports.items[i]));
    return NULL;
}

static void publish(Symbol *symbol, uint64_t since, uint64_t oldest) {
    if (LIST_EMPTY(&symbol->importers))
        return;
    const Version *version = LIST_FIRST(&symbol->definitions)->version;
    if (timeline_at(&symbol->home, LATEST) != version->module)
        timeline_set(&symbol->home, version->engine->heap, version->module, since, oldest);
}

void publish_symbols(const Version *version, uint64_t since, uint64_t oldest) {
    for (size_t i = 0; version && i < version->exports.count; i++)
        publish(version->exports.items[i].symbol, since, oldest);
    for (size_t i = 0; version && i < version->imports.count; i++)
        if (version->imports.items[i].provider.kind == PROVIDER_MODULE)
            publish(version->imports.items[i].symbol, since, oldest);
}
