#include "engine/load/compile.h"

#include "dialects/core/edit/transplant.h"
#include "dialects/upgrade/upgrade.h"
#include "engine/cache/cache_key.h"
#include "engine/compiler.h"
#include "engine/file.h"
#include "engine/stored/artifact.h"
#include "jit/link/prelink.h"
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
    const Emission *emission; /* NULL unless it is only to print */
    const char *cpu_name;     /* NULL for this machine's */
    Cpu *level;               /* NULL unless it is to export */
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

/* Holds wherever needs_bridge might, on any architecture and in any later release. */
static bool passes_aggregate(const ffi_cif *type) {
    bool does = type->rtype->elements != NULL;
    for (unsigned i = 0; i < type->nargs; i++)
        does |= type->arg_types[i]->elements != NULL;
    return does;
}

/* A load may bind any import to a library that upstream compiled, and may have no compiler. So each
 * import that might need a bridge gets one now. */
static Status prelink_draft(Context *context, Version *draft, const Cpu *cpu) {
    for (size_t i = 0; i < draft->imports.count; i++) {
        Import *import = &draft->imports.items[i];
        import->interface = c_interface(&draft->arena, &import->signature, import->convention,
                                        KILN_ABI_MLIR, cpu->architecture);
        import->bridge = object_symbol(&draft->arena, BRIDGE_PREFIX, import->name);
        if (import->interface && passes_aggregate(ffi_type_of(import->interface)))
            TRY(compiler->add_bridge(draft, cpu, import));
    }
    TRY(prelink(context, &draft->arena, cpu->architecture, draft->code.objects,
                draft->settings.debug_info, &draft->code.prelinked));
    return prelink(context, &draft->arena, cpu->architecture, draft->load_code.objects, false,
                   &draft->load_code.prelinked);
}

static Status read_and_build(void *data) {
    Load *load = data;
    Context *context = load->context;
    const kiln_load_options *options = load->source->options;
    Cpu cpu = load->engine->cpu;
    if (load->cpu_name)
        TRY(find_cpu(context, load->cpu_name, &cpu));
    if (load->level) {
        TRY(make_portable(context, &load->draft->arena, &cpu));
        *load->level = cpu;
    }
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
    TRY(build_artifact(load->draft, module, options, &cpu));
    return load->level ? prelink_draft(context, load->draft, &cpu) : STATUS_OK;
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
    draft->source_holder =
        load->source->text.length >= LARGE_FILE_BYTES ? load->source->holder : NULL;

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
    Pieces pieces = {0};
    kiln_error *error =
        write_artifact(load->draft, &arena, &pieces) == STATUS_OK
            ? cache_store(&load->engine->cache, load->cache_key, pieces.items, pieces.count)
            : out_of_memory();
    arena_free(&arena);
    if (error) {
        char report[PATH_MAX];
        snprintf(report, sizeof report, "warning: %s\n", error->message);
        warn_host(load->source->options, (Warning){error->place, error->message, report});
    }
    error_release(error);
}

static bool fetch_from_cache(const Load *load) {
    Allocation *file = cache_fetch(&load->engine->cache, load->cache_key);
    bool is_read = file && read_artifact(load->draft, file) == STATUS_OK;
    allocation_release(file);
    return load->draft->info.from_cache = is_read;
}

static kiln_error *start_afresh(Load *load) {
    if (load->draft)
        destroy_draft(load->draft);
    load->draft = create_version(load->engine, load->source->name, load->source->options->settings);
    if (!load->draft)
        return out_of_memory();
    load->draft->text_print = load->text_print;
    load->draft->is_exported = load->level != NULL;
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

static Load load_of(kiln_engine *engine, const Source *source) {
    return (Load){engine, source, registry_of(engine), .cpu_name = source->options->cpu};
}

kiln_error *compile_draft(kiln_engine *engine, const Source *source, Version **out) {
    Load load = load_of(engine, source);
    load.text_print = fingerprint_of(source->text);
    if (source->built)
        add_to_fingerprint(&load.text_print, source->built_text);
    kiln_error *error = find_artifact(&load);
    *out = load.draft;
    return error;
}

kiln_error *compile_level(kiln_engine *engine, const Source *source, const char *cpu_name, Cpu *cpu,
                          Version **out) {
    Load load = load_of(engine, source);
    load.cpu_name = cpu_name;
    load.level = cpu;
    CHECK(start_afresh(&load));
    *out = load.draft;
    return compile_source(&load);
}

kiln_error *emit_source(kiln_engine *engine, const Source *source, const Emission *emission) {
    CHECK(check_text_length(engine, source));
    Load load = load_of(engine, source);
    load.emission = emission;
    CHECK(start_afresh(&load));
    kiln_error *error = compile_source(&load);
    destroy_draft(load.draft);
    return error;
}
