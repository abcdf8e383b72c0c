#include "engine/load/load.h"

#include "engine/compiler.h"
#include "engine/link/commit.h"
#include "engine/link/hosts.h"
#include "engine/link/lookup.h"
#include "engine/link/state.h"
#include "engine/load/recipe.h"
#include "engine/stored/artifact.h"
#include "engine/stored/open.h"

void warn_host(const kiln_load_options *options, Warning warning) {
    kiln_error error = {KILN_OK, warning.place, warning.message, .report = warning.report};
    if (options->warn)
        options->warn(options->warn_user, &error);
}

bool find_providers(Version *draft) {
    for (size_t i = 0; i < draft->imports.count; i++) {
        Import *import = &draft->imports.items[i];
        import->provider = find_provider(draft->engine, import->name, import->convention);
        if (import->has_c_types && !draft->is_exported &&
            import->is_direct != can_call_directly(draft->engine, import->name, &import->provider))
            return false;
    }
    return true;
}

kiln_error *check_text_length(const kiln_engine *engine, const Source *source) {
    if (source->text.length <= MAX_TEXT_BYTES)
        return NULL;
    return make_error_at(engine->heap, KILN_LIMIT, (Place){.file = source->name},
                         "the text is longer than the limit of %zu bytes", MAX_TEXT_BYTES);
}

/* As `compile` in CompilerTable, for a source of any form. */
static kiln_error *make_draft(kiln_engine *engine, const Source *source, Version **out) {
    if (!source->built && is_elf_file(source->text)) {
        CHECK(open_exported(engine, source, out));
        find_providers(*out);
        return NULL;
    }
    if (compiler)
        return compiler->compile(engine, source, out);
    return make_error_at(engine->heap, KILN_UNSUPPORTED, (Place){.file = source->name},
                         "libkiln-runtime has no compiler, and loads only exported modules: make "
                         "one with 'kiln export FILE -o NAME.so', or link with libkiln");
}

kiln_error *prepare_source(kiln_engine *engine, const Source *source, Version **out) {
    CHECK(check_text_length(engine, source));
    Version *draft = NULL;
    kiln_error *error = make_draft(engine, source, &draft);
    if (!draft)
        return error;
    draft->keeps_handles = source->keeps_handles;
    for (size_t i = 0; i < draft->warnings.count; i++)
        warn_host(source->options, draft->warnings.items[i]);
    error = error ? error : keep_recipe(draft, source->options);
    error = error ? error : complete_draft(draft, source->options);
    error = error ? error : review_draft(draft, source->options);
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
