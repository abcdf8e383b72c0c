#include "engine/load/load.h"

#include "dialects/core/edit/transplant.h"
#include "dialects/upgrade/upgrade.h"
#include "engine/cache/artifact.h"
#include "engine/cache/cache_key.h"
#include "engine/link/commit.h"
#include "engine/link/hosts.h"
#include "engine/link/lookup.h"
#include "engine/link/state.h"
#include "engine/load/build.h"
#include "engine/load/recipe.h"
#include "passes/pipeline.h"

#include <fenv.h>
#include <limits.h>
#include <stdio.h>

typedef struct Load {
    kiln_engine *engine;
    const Source *source;
    Registry registry;
    Fingerprint text_print, cache_key;
    bool uses_cache;
    Version *draft;
    Context *context;
    const Emission *emission; /* NULL for a real load */
} Load;

static void keep_warning(void *data, Context *context, const Diagnostic *diagnostic) {
    Version *draft = data;
    Arena *arena = &draft->arena;
    size_t size = render_diagnostic(context, diagnostic, NULL, 0) + 1;
    char *report = NEW_ARRAY(arena, char, size);
    render_diagnostic(context, diagnostic, report, size);
    Place place = place_of(context, diagnostic->location);
    place.file = arena_string(arena, text_of(place.file ? place.file : ""));
    PUSH(arena, &draft->warnings,
         (Warning){place, arena_string(arena, text_of(diagnostic->message)), report});
}

static void warn(const Load *load, Warning warning) {
    const kiln_load_options *options = load->source->options;
    kiln_error error = {KILN_OK, warning.place, warning.message, .report = warning.report};
    if (options->warn)
        options->warn(options->warn_user, &error);
}

static Status read_and_build(void *data) {
    Load *load = data;
    Context *context = load->context;
    const kiln_load_options *options = load->source->options;
    Cpu cpu = load->engine->cpu;
    if (options->cpu)
        TRY(find_cpu(context, options->cpu, &cpu));
    /* The parser does not decode a resource that is there already. */
    static const Text no_bytes = {"", 0};
    for (const Binding *binding = options->bindings; binding; binding = binding->next)
        map_put(&context->resources, intern(context, binding->key.name), &no_bytes);
    Op *module;
    if (load->source->built)
        module = transplant(context, load->source->built);
    else
        TRY(parse_source(context, &older_spellings, &module));
    TRY(check_pass_names(context, options->trace.passes));
    begin_trace(module, options->trace);
    arena_free(context->scratch);
    if (load->emission)
        return emit_module(load->draft, module, options, &cpu, load->emission);
    return build_artifact(load->draft, module, options, &cpu);
}

static kiln_error *compile_source(Load *load) {
    Version *draft = load->draft;
    const Heap *heap = load->engine->heap;
    Context *context = load->context = context_create(
        heap, load->registry, source_name_of(load->source->options, load->source->name),
        load->source->text);
    if (!context)
        return out_of_memory();
    context->diagnostics.warn = keep_warning;
    context->diagnostics.user = draft;

    /* Folding must not depend on the host's rounding, nor raise its exceptions. */
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    draft->arena.guard = &context->guard;
    Status status = context_guard(context, read_and_build, load);
    draft->arena.guard = &draft->guard;
    fesetenv(&hosts);
    end_trace(context);

    kiln_error *error =
        status ? diagnostic_error(heap, context, &context->diagnostics.error) : NULL;
    if (error && error->code == KILN_INVALID_IR && draft->names_nothing)
        error->code = KILN_NOT_FOUND;
    context_destroy(context);
    return error;
}

/* A load that cannot be cached still succeeds. */
static void store_in_cache(const Load *load) {
    Arena arena = {.heap = load->engine->heap, .guard = &load->draft->guard};
    CompiledPieces pieces = {0};
    kiln_error *error =
        write_artifact(load->draft, &arena, &pieces) == STATUS_OK
            ? cache_store(&load->engine->cache, load->cache_key, pieces.items, pieces.count)
            : out_of_memory();
    arena_free(&arena);
    if (error) {
        char report[PATH_MAX];
        snprintf(report, sizeof report, "warning: %s\n", error->message);
        warn(load, (Warning){error->place, error->message, report});
    }
    error_release(error);
}

static bool fetch_from_cache(const Load *load) {
    Allocation *file = cache_fetch(&load->engine->cache, load->cache_key);
    bool is_read = file && read_artifact(load->draft, file) == STATUS_OK;
    allocation_release(file);
    return load->draft->info.from_cache = is_read;
}

/* False if the code was compiled for a C function where there is none now, or the reverse. */
static bool find_providers(Version *draft) {
    for (size_t i = 0; i < draft->imports.count; i++) {
        Import *import = &draft->imports.items[i];
        import->provider = find_provider(draft->engine, import->name, import->convention);
        if (import->has_c_types &&
            import->is_direct != can_call_directly(draft->engine, import->name, &import->provider))
            return false;
    }
    return true;
}

static kiln_error *start_afresh(Load *load) {
    if (load->draft)
        destroy_draft(load->draft);
    load->draft = create_version(load->engine, load->source->name, load->source->options->settings);
    if (!load->draft)
        return out_of_memory();
    load->draft->text_print = load->text_print;
    load->draft->keeps_handles = load->source->keeps_handles;
    return NULL;
}

/* Compiles again if another thread has meanwhile changed what an import binds to. */
static kiln_error *find_artifact(Load *load) {
    CHECK(start_afresh(load));
    load->uses_cache =
        find_cache_key(load->draft, load->source->options, load->registry, &load->cache_key);
    if (load->uses_cache) {
        if (fetch_from_cache(load) && find_providers(load->draft))
            return NULL;
        CHECK(start_afresh(load));
    }
    for (;;) {
        CHECK(compile_source(load));
        if (load->uses_cache)
            store_in_cache(load);
        if (find_providers(load->draft))
            return NULL;
        CHECK(start_afresh(load));
    }
}

kiln_error *check_text_length(const kiln_engine *engine, const Source *source) {
    if (source->text.length <= MAX_TEXT_BYTES)
        return NULL;
    return make_error_at(engine->heap, KILN_LIMIT, (Place){.file = source->name},
                         "the text is longer than the limit of %zu bytes", MAX_TEXT_BYTES);
}

kiln_error *prepare_source(kiln_engine *engine, const Source *source, Version **out) {
    CHECK(check_text_length(engine, source));
    Load load = {engine, source, registry_of(engine), .text_print = fingerprint_of(source->text)};
    if (source->built)
        add_to_fingerprint(&load.text_print, source->built_text);
    kiln_error *error = find_artifact(&load);
    for (size_t i = 0; load.draft && i < load.draft->warnings.count; i++)
        warn(&load, load.draft->warnings.items[i]);
    error = error ? error : keep_recipe(load.draft, source->options);
    error = error ? error : complete_draft(load.draft, source->options);
    error = error ? error : review_draft(load.draft, source->options);
    if (!error)
        *out = load.draft;
    else if (load.draft)
        destroy_draft(load.draft);
    return error;
}

kiln_error *emit_source(kiln_engine *engine, const Source *source, const Emission *emission) {
    CHECK(check_text_length(engine, source));
    Load load = {engine, source, registry_of(engine), .emission = emission};
    CHECK(start_afresh(&load));
    kiln_error *error = compile_source(&load);
    destroy_draft(load.draft);
    return error;
}

kiln_error *load_source(kiln_engine *engine, const Source *source, kiln_module **out) {
    Version *draft;
    CHECK(prepare_source(engine, source, &draft));
    return commit_drafts(engine, &draft, 1, out);
}

static kiln_error *remake(Version *draft, const kiln_load_options *hosts) {
    const Recipe *recipe = recipe_in(draft->recipe);
    draft->text_print = recipe->text_print;
    draft->is_revert = true;
    if (read_artifact(draft, draft->recipe) != STATUS_OK)
        return out_of_memory();
    if (!find_providers(draft))
        return make_error_at(draft->engine->heap, KILN_LINK_ERROR,
                             (Place){.file = draft->info.name},
                             "the previous version was compiled for other host functions");
    CHECK(complete_draft(draft, recipe->options));
    return review_draft(draft, hosts);
}

kiln_error *revert_module(kiln_module *module, const kiln_load_options *hosts) {
    kiln_engine *engine = module->engine;
    const char *name = module->key.name.data;
    Version *current;
    CHECK(pin_version(module, &current));
    Allocation *recipe = allocation_retain(current->previous_recipe);
    unpin_version(current);
    if (!recipe)
        return make_error(engine->heap, KILN_NOT_FOUND, "no previous version of '%s' was kept",
                          name);
    Version *draft = create_version(engine, name, recipe_in(recipe)->options->settings);
    if (!draft) {
        allocation_release(recipe);
        return out_of_memory();
    }
    draft->recipe = recipe;
    kiln_error *error = remake(draft, hosts);
    if (error)
        destroy_draft(draft);
    return error ? error : commit_drafts(engine, &draft, 1, NULL);
}
