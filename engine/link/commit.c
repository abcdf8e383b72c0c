#include "engine/link/commit.h"

#include "engine/call/contexts.h"
#include "engine/link/linking.h"
#include "engine/link/pause.h"
#include "engine/link/pointers.h"
#include "engine/link/state.h"
#include "engine/link/symbols.h"

/* Either version may be NULL. */
typedef struct Change {
    kiln_module *module;
    Version *old, *new;
} Change;

typedef struct Changes {
    Change *first, *end;
} Changes;

static void free_module(const Heap *heap, void *item) {
    kiln_module *module = item;
    free_targets(module);
    timeline_free(&module->versions, heap);
    table_free(&module->handles, heap_release);
    heap_release(heap, module);
}

/* A running call or a pin reaches a module only through a retired version: one of its own, or one
 * that imported from it. */
static bool is_within_reach(const kiln_module *module) {
    for (const Version *version = LIST_FIRST(&module->engine->retired); version;
         version = LIST_NEXT(version, link)) {
        if (version->module == module)
            return true;
        for (size_t i = 0; i < version->imports.count; i++)
            if (timeline_holds(&version->imports.items[i].symbol->home, module))
                return true;
    }
    return false;
}

static void free_released(kiln_engine *engine) {
    for (kiln_module *module = LIST_FIRST(&engine->released), *next; module; module = next) {
        next = LIST_NEXT(module, link);
        if (!is_within_reach(module)) {
            LIST_REMOVE(module, link);
            free_module(engine->heap, module);
        }
    }
}

static size_t collect_locked(kiln_engine *engine) {
    size_t left = 0;
    for (Version *version = LIST_FIRST(&engine->retired), *next; version; version = next) {
        next = LIST_NEXT(version, link);
        if (version->pins ||
            earliest_epoch_in_use(engine, version->info.generation) < version->retired_at)
            left++;
        else
            discard_version(version);
    }
    free_released(engine);
    return left;
}

size_t collect_versions(kiln_engine *engine) {
    pthread_mutex_lock(&engine->lock);
    size_t left = collect_locked(engine);
    unlock_and_sweep(engine);
    return left;
}

static kiln_error *check_handle(const Version *new, const Export *old) {
    const Heap *heap = new->engine->heap;
    const Export *function = table_find(&new->exports_by_name, &old->key);
    Place place = {.file = new->info.name};
    if (!function)
        return make_error_at(heap, KILN_LINK_ERROR, place,
                             "the host uses '@%s', which would no longer be defined",
                             old->info.name);
    if (strcmp(function->signature.text, old->signature.text) != 0)
        return make_error_at(heap, KILN_LINK_ERROR, place,
                             "the host uses '@%s' as %s, which would become %s", old->info.name,
                             old->signature.text, function->signature.text);
    return NULL;
}

static bool is_empty(const Version *version) {
    return version->info.function_count == 0 && version->info.global_count == 0;
}

static kiln_error *check_handles(const Change *change) {
    const Version *old = change->old, *new = change->new;
    if (!old || !new || !new->keeps_handles)
        return NULL;
    for (size_t i = 0; i < old->exports.count; i++)
        if (table_find(&change->module->handles, &old->exports.items[i].key))
            CHECK(check_handle(new, &old->exports.items[i]));
    if (is_empty(new) && !is_empty(old))
        return make_error_at(new->engine->heap, KILN_LINK_ERROR, (Place){.file = new->info.name},
                             "the module would lose all of its functions and globals");
    return NULL;
}

static kiln_error *check_and_link(Changes changes) {
    for (Change *change = changes.first; change != changes.end; change++) {
        CHECK(check_handles(change));
        CHECK(check_symbols(change->new));
        CHECK(check_symbols(change->old));
        CHECK(change->new ? check_reviewed(change->new, change->old) : NULL);
    }
    for (Change *change = changes.first; change != changes.end; change++)
        if (change->new)
            CHECK(link_version(change->new, change->old));
    for (Change *change = changes.first; change != changes.end; change++)
        if (change->new)
            CHECK(carry_state(change->new, change->old));
    return NULL;
}

static kiln_error *bind_and_link(Changes changes) {
    for (Change *change = changes.first; change != changes.end; change++)
        if (change->new)
            CHECK(bind_imports(change->new));
    for (Change *change = changes.first; change != changes.end; change++) {
        withdraw_imports(change->old);
        enter_imports(change->new);
    }
    kiln_error *error = check_and_link(changes);
    for (Change *change = changes.first; error && change != changes.end; change++) {
        withdraw_imports(change->new);
        enter_imports(change->old);
    }
    return error;
}

static void publish(kiln_engine *engine, Changes changes) {
    uint64_t now = engine->runtime.epoch, next = now + 1;
    uint64_t in_use = earliest_epoch_in_use(engine, 1), oldest = in_use < now ? in_use : now;
    for (Change *change = changes.first; change != changes.end; change++) {
        if (change->old) {
            change->old->retired_at = next;
            move_version(change->old, &engine->retired);
        }
        if (change->new) {
            change->new->info.generation = next;
            change->new->previous_recipe =
                change->old ? allocation_retain(change->old->recipe) : NULL;
            move_version(change->new, &engine->current);
        }
        publish_symbols(change->new, next, oldest);
        timeline_set(&change->module->versions, engine->heap, change->new, next, oldest);
    }
    engine->runtime.epoch = next;
    for (Change *change = changes.first; change != changes.end; change++)
        change->module->generation = change->new ? next : 0;
    resume_calls(&engine->runtime);
    collect_locked(engine);
}

static kiln_error *apply(kiln_engine *engine, Changes changes) {
    for (Change *change = changes.first; change != changes.end; change++)
        if (!timeline_reserve(&change->module->versions, engine->heap) ||
            (change->new && (!acquire_symbols(change->new) || !acquire_targets(change->new))))
            return out_of_memory();
    for (Change *change = changes.first; change != changes.end; change++) {
        withdraw_exports(change->old);
        enter_exports(change->new);
    }
    kiln_error *error = bind_and_link(changes);
    for (Change *change = changes.first; error && change != changes.end; change++) {
        withdraw_exports(change->new);
        enter_exports(change->old);
    }
    if (!error)
        publish(engine, changes);
    return error;
}

static kiln_module *module_named(kiln_engine *engine, Text name) {
    kiln_module *module = table_find_text(&engine->modules, name);
    if (!module && (module = new_named(engine->heap, sizeof *module, name))) {
        module->engine = engine;
        module->handles.heap = module->targets.heap = engine->heap;
        table_add(&engine->modules, &module->key);
    }
    return module;
}

static kiln_error *list_changes(kiln_engine *engine, Version *const *drafts, size_t count,
                                Changes *changes) {
    for (size_t i = 0; i < count; i++) {
        kiln_module *module = module_named(engine, text_of(drafts[i]->info.name));
        if (!module)
            return out_of_memory();
        if (module->is_changing)
            return make_error(engine->heap, KILN_BAD_ARGUMENT, "two drafts are named '%s'",
                              module->key.name.data);
        module->is_changing = true;
        drafts[i]->module = module;
        *changes->end++ = (Change){module, timeline_at(&module->versions, LATEST), drafts[i]};
    }
    return NULL;
}

void destroy_drafts(Version *const *drafts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (drafts[first] != drafts[i])
            first++;
        if (drafts[i] && first == i)
            destroy_draft(drafts[i]);
    }
}

kiln_error *commit_drafts(kiln_engine *engine, Version *const *drafts, size_t count,
                          kiln_module **out) {
    Change *room = heap_zeroed(engine->heap, count, sizeof *room);
    Changes changes = {room, room};
    pthread_mutex_lock(&engine->lock);
    kiln_error *error = room ? pause_if_needed(engine, drafts, count) : out_of_memory();
    error = error ? error : list_changes(engine, drafts, count, &changes);
    error = error ? error : apply(engine, changes);
    resume_calls(&engine->runtime);
    for (Change *change = changes.first; change != changes.end; change++) {
        kiln_module *module = change->module;
        module->is_changing = false;
        if (!error && out)
            *out++ = module;
        if (!module->versions.latest) { /* the host has never had its handle */
            table_remove(&engine->modules, &module->key);
            free_module(engine->heap, module);
        }
    }
    unlock_and_sweep(engine);
    heap_release(engine->heap, room);
    if (error)
        destroy_drafts(drafts, count);
    return error;
}

static kiln_error *unload_locked(kiln_module *module) {
    Change change = {module, timeline_at(&module->versions, LATEST), NULL};
    return change.old ? apply(module->engine, (Changes){&change, &change + 1}) : NULL;
}

kiln_error *unload_module(kiln_module *module) {
    kiln_engine *engine = module->engine;
    pthread_mutex_lock(&engine->lock);
    kiln_error *error = unload_locked(module);
    unlock_and_sweep(engine);
    return error;
}

kiln_error *release_module(kiln_module *module) {
    kiln_engine *engine = module->engine;
    pthread_mutex_lock(&engine->lock);
    kiln_error *error = unload_locked(module);
    if (!error) {
        table_remove(&engine->modules, &module->key);
        LIST_INSERT_HEAD(&engine->released, module, link);
        free_released(engine);
    }
    unlock_and_sweep(engine);
    return error;
}

void destroy_modules(kiln_engine *engine) {
    Versions *lists[] = {&engine->drafts, &engine->current, &engine->retired};
    pthread_mutex_lock(&engine->lock);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        while (!LIST_EMPTY(lists[i]))
            discard_version(LIST_FIRST(lists[i]));
    unlock_and_sweep(engine);
    free_released(engine);
    table_free(&engine->symbols, NULL);
    table_free(&engine->modules, free_module);
}
