#include "engine/link/lookup.h"

#include "dialects/core/support/suggest.h"
#include "engine/load/globals.h"

kiln_error *pin_version(kiln_module *module, Version **out) {
    kiln_engine *engine = module->engine;
    pthread_mutex_lock(&engine->lock);
    Version *version = timeline_at(&module->versions, LATEST);
    if (version)
        version->pins++;
    pthread_mutex_unlock(&engine->lock);
    if (!version)
        return make_error(engine->heap, KILN_NOT_FOUND, "'%s' has been unloaded",
                          module->key.name.data);
    *out = version;
    return NULL;
}

Version *current_named(const kiln_engine *engine, Text name) {
    const kiln_module *module = table_find_text(&engine->modules, name);
    return module ? timeline_at(&module->versions, LATEST) : NULL;
}

Version *pin_named(kiln_engine *engine, Text name) {
    pthread_mutex_lock(&engine->lock);
    Version *version = current_named(engine, name);
    if (version)
        version->pins++;
    pthread_mutex_unlock(&engine->lock);
    return version;
}

void unpin_version(Version *version) { version->pins--; }

static kiln_error *not_found(const Version *version, const char *what, const Suggestion *near) {
    const Heap *heap = version->engine->heap;
    Place place = {.file = version->info.name};
    if (near->best.data)
        return make_error_at(heap, KILN_NOT_FOUND, place,
                             "there is no %s '%.*s'; did you mean '%.*s'?", what,
                             TEXT_ARG(near->wanted), TEXT_ARG(near->best));
    return make_error_at(heap, KILN_NOT_FOUND, place, "there is no %s '%.*s'", what,
                         TEXT_ARG(near->wanted));
}

static kiln_error *make_handle(const Version *version, Text name, kiln_function **out) {
    if (!table_find_text(&version->exports_by_name, name)) {
        Suggestion near = {.wanted = name};
        for (size_t i = 0; i < version->exports.count; i++)
            suggest(&near, version->exports.items[i].key.name);
        return not_found(version, "public function", &near);
    }
    kiln_engine *engine = version->engine;
    kiln_module *module = version->module;
    pthread_mutex_lock(&engine->lock);
    kiln_function *handle = table_find_text(&module->handles, name);
    if (!handle && (handle = new_named(engine->heap, sizeof *handle, name))) {
        handle->module = module;
        table_add(&module->handles, &handle->key);
    }
    pthread_mutex_unlock(&engine->lock);
    if (!handle)
        return out_of_memory();
    *out = handle;
    return NULL;
}

kiln_error *look_up_function(kiln_module *module, Text name, kiln_function **out) {
    Version *version;
    CHECK(pin_version(module, &version));
    kiln_error *error = make_handle(version, name, out);
    unpin_version(version);
    return error;
}

static kiln_error *view_global(const Version *version, Text name, kiln_value *out) {
    const Global *global = table_find_text(&version->globals_by_name, name);
    if (!global) {
        Suggestion near = {.wanted = name};
        for (size_t i = 0; i < version->info.global_count; i++)
            suggest(&near, text_of(version->info.globals[i]->name));
        return not_found(version, "global", &near);
    }
    const kiln_type *type = &global->type.info;
    if (is_foreign_type(&global->type))
        return make_error_at(version->engine->heap, KILN_UNSUPPORTED, global->place,
                             "the host has no values of type %s", type->text);
    *out = dense_value(type->element, global->data, type->rank, type->sizes);
    hold_global(global, out);
    return NULL;
}

kiln_error *look_up_global(kiln_module *module, Text name, kiln_value *out) {
    Version *version;
    CHECK(pin_version(module, &version));
    kiln_error *error = view_global(version, name, out);
    unpin_version(version);
    return error;
}
