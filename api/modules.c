#include "api/require.h"
#include "engine/compiler.h"
#include "engine/file.h"
#include "engine/link/commit.h"
#include "engine/link/lookup.h"
#include "engine/load/background.h"
#include "engine/load/load.h"

static Source source_of(const char *name, const char *text, size_t length,
                        const kiln_load_options *options) {
    return (Source){name, {text ? text : "", length}, .options = or_default(options)};
}

kiln_error *kiln_load(kiln_engine *engine, const char *name, const char *text, size_t length,
                      const kiln_load_options *options, kiln_module **out) {
    REQUIRE(engine != NULL && name != NULL && (text != NULL || length == 0));
    Source source = source_of(name, text, length, options);
    return load_source(engine, &source, out);
}

/* Takes `holder`, whose bytes are the source. */
static kiln_error *load_held(kiln_engine *engine, const char *name, Allocation *holder,
                             const kiln_load_options *options, kiln_module **out) {
    Source source = source_of(name, holder->data, holder->bytes, options);
    source.holder = holder;
    kiln_error *error = load_source(engine, &source, out);
    allocation_release(holder);
    return error;
}

kiln_error *kiln_load_file(kiln_engine *engine, const char *path, const kiln_load_options *options,
                           kiln_module **out) {
    REQUIRE(engine != NULL && path != NULL);
    Allocation *file;
    CHECK(view_whole_file(engine->heap, path, MAX_TEXT_BYTES, &file));
    return load_held(engine, path, file, options, out);
}

kiln_error *kiln_load_static(kiln_engine *engine, const char *name, const char *bytes,
                             size_t length, const kiln_load_options *options, kiln_module **out) {
    REQUIRE(engine != NULL && name != NULL && bytes != NULL);
    Allocation *holder = allocation_around(engine->heap, (void *)bytes, length);
    return holder ? load_held(engine, name, holder, options, out) : out_of_memory();
}

kiln_error *kiln_export(kiln_engine *engine, const char *name, const char *text, size_t length,
                        const kiln_load_options *options, const char *path) {
    REQUIRE(engine != NULL && name != NULL && (text != NULL || length == 0) && path != NULL);
    if (!compiler)
        return lack_of_compiler("export a module");
    Source source = source_of(name, text, length, options);
    return compiler->export(engine, &source, path);
}

kiln_error *kiln_prepare(kiln_engine *engine, const char *name, const char *text, size_t length,
                         const kiln_load_options *options, kiln_draft **out) {
    REQUIRE(engine != NULL && name != NULL && (text != NULL || length == 0) && out != NULL);
    Source source = source_of(name, text, length, options);
    return prepare_source(engine, &source, out);
}

kiln_error *kiln_commit(kiln_engine *engine, kiln_draft *const *drafts, size_t count,
                        kiln_module **out) {
    REQUIRE(drafts != NULL || count == 0);
    bool are_its_own = engine != NULL;
    for (size_t i = 0; i < count; i++)
        are_its_own = are_its_own && drafts[i] && drafts[i]->engine == engine;
    if (are_its_own)
        return commit_drafts(engine, drafts, count, out);
    destroy_drafts(drafts, count);
    return make_error(NULL, KILN_BAD_ARGUMENT, "kiln_commit needs an engine and drafts of its own");
}

const kiln_version *kiln_draft_version(const kiln_draft *draft) {
    return draft ? &draft->info : NULL;
}

kiln_error *kiln_revert(kiln_module *module, const kiln_load_options *options) {
    REQUIRE(module != NULL);
    return revert_module(module, or_default(options));
}

void kiln_draft_destroy(kiln_draft *draft) {
    if (draft)
        destroy_draft(draft);
}

kiln_error *kiln_load_in_background(kiln_engine *engine, const char *name, const char *text,
                                    size_t length, const kiln_load_options *options,
                                    kiln_load_callback callback, void *user) {
    REQUIRE(engine != NULL && name != NULL && (text != NULL || length == 0));
    Source source = source_of(name, text, length, options);
    return load_in_background(engine, &source, (Listener){callback, user});
}

kiln_error *kiln_watch_file(kiln_engine *engine, const char *path, const kiln_load_options *options,
                            kiln_load_callback callback, void *user, kiln_watch **out) {
    REQUIRE(engine != NULL && path != NULL);
    Source source = source_of(path, NULL, 0, options);
    return watch_file(engine, &source, (Listener){callback, user}, out);
}

void kiln_watch_stop(kiln_watch *watch) {
    if (watch)
        stop_watch(watch);
}

kiln_error *kiln_unload(kiln_module *module) {
    REQUIRE(module != NULL);
    return unload_module(module);
}

kiln_error *kiln_module_release(kiln_module *module) {
    return module ? release_module(module) : NULL;
}

kiln_error *kiln_lookup(kiln_module *module, const char *name, kiln_function **out) {
    REQUIRE(module != NULL && name != NULL && out != NULL);
    return look_up_function(module, text_of(name), out);
}

kiln_error *kiln_global(kiln_module *module, const char *name, kiln_value *out) {
    REQUIRE(module != NULL && name != NULL && out != NULL);
    return look_up_global(module, text_of(name), out);
}

kiln_error *kiln_pin(kiln_module *module, const kiln_version **out) {
    REQUIRE(module != NULL && out != NULL);
    Version *version;
    CHECK(pin_version(module, &version));
    *out = &version->info;
    return NULL;
}

void kiln_unpin(const kiln_version *version) {
    if (version)
        unpin_version((Version *)version);
}

const kiln_function_info *kiln_find_function(const kiln_version *version, const char *name) {
    if (!version || !name)
        return NULL;
    const Table *exports = &((const Version *)version)->exports_by_name;
    const Export *function = table_find_text(exports, text_of(name));
    return function ? &function->info : NULL;
}

const char *kiln_argument_name(const kiln_function_info *function, size_t index) {
    if (!function || index >= function->argument_count)
        return NULL;
    const Export *whole = (const Export *)((const char *)function - offsetof(Export, info));
    return whole->argument_names[index];
}

const char *kiln_import_name(const kiln_version *version, size_t index) {
    const Version *whole = (const Version *)version;
    return whole && index < whole->imports.count ? whole->imports.items[index].name.data : NULL;
}

uint64_t kiln_generation(const kiln_module *module) { return module ? module->generation : 0; }
