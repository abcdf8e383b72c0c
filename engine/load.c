#include "engine/load.h"

#include "dialects/upgrade/upgrade.h"
#include "engine/build.h"
#include "engine/commit.h"
#include "engine/hosts.h"

#include <fenv.h>
#include <xxhash.h>

typedef struct Load {
    Version *draft;
    Context *context;
    const kiln_load_options *options;
    bool has_warned;
} Load;

Fingerprint fingerprint_of(Text text) {
    XXH128_hash_t hash = XXH3_128bits(text.data, text.length);
    return (Fingerprint){hash.low64, hash.high64};
}

static void pass_on_warning(void *data, Context *context, const Diagnostic *diagnostic) {
    Load *load = data;
    load->has_warned = true;
    if (!load->options->warn)
        return;
    kiln_error *warning = diagnostic_error(load->draft->engine->heap, context, diagnostic);
    if (warning->code == KILN_OK)
        load->options->warn(load->options->warn_user, warning);
    error_release(warning);
}

static Status read_and_build(void *data) {
    Load *load = data;
    Context *context = load->context;
    Cpu cpu = load->draft->engine->cpu;
    if (load->options->cpu)
        TRY(find_cpu(context, load->options->cpu, &cpu));
    /* The parser does not decode a resource that is there already. */
    static const Text no_bytes = {"", 0};
    for (const Binding *binding = load->options->bindings; binding; binding = binding->next)
        map_put(&context->resources, intern(context, binding->key.name), &no_bytes);
    Op *module;
    TRY(parse_source(context, &older_spellings, &module));
    arena_free(context->scratch);
    return build_artifact(load->draft, module, load->options, &cpu);
}

static kiln_error *compile_source(Load *load, const Source *source) {
    Version *draft = load->draft;
    const Heap *heap = draft->engine->heap;
    Context *context = load->context =
        context_create(heap, draft->engine->registry, source->name, source->text);
    if (!context)
        return out_of_memory();
    context->diagnostics.warn = pass_on_warning;
    context->diagnostics.user = load;

    /* Folding must not depend on the host's rounding, nor raise its exceptions. */
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    draft->arena.guard = &context->guard;
    Status status = context_guard(context, read_and_build, load);
    draft->arena.guard = &draft->guard;
    fesetenv(&hosts);

    kiln_error *error = status ? diagnostic_error(heap, context, &context->diagnostics.error) : NULL;
    if (error && error->code == KILN_INVALID_IR && draft->names_nothing)
        error->code = KILN_NOT_FOUND;
    context_destroy(context);
    return error;
}

/* False if the code calls as a C function something that is not one now. */
static bool find_providers(Version *draft) {
    for (size_t i = 0; i < draft->imports.count; i++) {
        Import *import = &draft->imports.items[i];
        import->provider = find_provider(draft->engine, import->name, import->convention);
        if (import->is_direct && !can_call_directly(draft->engine, import->name, &import->provider))
            return false;
    }
    return true;
}

/* `*out` is a draft whose imports have their providers, or NULL to try again. */
static kiln_error *try_to_compile(kiln_engine *engine, const Source *source, Version **out) {
    Load load = {create_version(engine, source->name, source->options->settings),
                 .options = source->options};
    if (!load.draft)
        return out_of_memory();
    kiln_error *error = compile_source(&load, source);
    if (error || !find_providers(load.draft))
        destroy_draft(load.draft);
    else
        *out = load.draft;
    return error;
}

kiln_error *prepare_source(kiln_engine *engine, const Source *source, Version **out) {
    if (source->text.length > MAX_TEXT_BYTES)
        return make_error_at(engine->heap, KILN_LIMIT, (Place){.file = source->name},
                             "the text is longer than the limit of %zu bytes", MAX_TEXT_BYTES);
    Fingerprint text_print = fingerprint_of(source->text);
    Version *draft = NULL;
    while (!draft)
        CHECK(try_to_compile(engine, source, &draft));
    draft->text_print = text_print;
    kiln_error *error = complete_draft(draft, source->options);
    if (error)
        destroy_draft(draft);
    else
        *out = draft;
    return error;
}

kiln_error *load_source(kiln_engine *engine, const Source *source, kiln_module **out) {
    Version *draft;
    CHECK(prepare_source(engine, source, &draft));
    return commit_drafts(engine, &draft, 1, out);
}
