#include "api/cli/host.h"

#include "api/cli/plugins.h"
#include "api/cli/values/values.h"
#include "engine/load/load.h"
#include "engine/weights/weights.h"

#include <stdlib.h>

static void print_output(void *user, const char *text, size_t length) {
    Host *host = user;
    if (host->is_silent || !length)
        return;
    flockfile(stdout);
    (void)fwrite(text, 1, length, stdout);
    host->is_within_line = text[length - 1] != '\n';
    funlockfile(stdout);
}

static kiln_error *create_engine(Host *host, kiln_engine_options *options) {
    CHECK(kiln_engine_options_set(options, KILN_THREADS, host->settings.threads));
    if (host->takes_output)
        kiln_engine_options_on_print(options, print_output, host);
    return kiln_engine_create(options, &host->engine);
}

static kiln_error *add_libraries(kiln_engine *engine, Strings paths, kiln_abi abi) {
    for (size_t i = 0; i < paths.count; i++)
        CHECK(kiln_add_library_with_abi(engine, paths.items[i], abi));
    return NULL;
}

kiln_error *start_host(Host *host) {
    kiln_engine_options *options;
    CHECK(kiln_engine_options_create(&options));
    kiln_error *error = create_engine(host, options);
    kiln_engine_options_destroy(options);
    CHECK(error);
    CHECK(add_libraries(host->engine, host->settings.mlir_libraries, KILN_ABI_MLIR));
    CHECK(add_libraries(host->engine, host->settings.c_libraries, KILN_ABI_C));
    CHECK(add_plugins(host->engine, &host->settings));
    return kiln_context_create(host->engine, &host->context);
}

void stop_host(Host *host) { kiln_engine_destroy(host->engine); }

static kiln_error *add_weights(CommandSettings *settings, kiln_load_options *options) {
    for (size_t i = 0; i < settings->weight_files.count; i++)
        CHECK(kiln_load_options_bind_file(options, settings->weight_files.items[i]));
    settings->weights = with_weights(settings->arena, options, NULL);
    return kiln_load_options_set(options, KILN_FIX_WEIGHTS, settings->fixes_weights);
}

kiln_error *create_load_options(Host *host, const char *entry, kiln_load_options **out) {
    const CommandSettings *settings = &host->settings;
    CHECK(kiln_load_options_create(out));
    CHECK(kiln_load_options_set(*out, KILN_OPT_LEVEL, settings->opt_level));
    CHECK(kiln_load_options_set(*out, KILN_BOUNDS_CHECKS, settings->bounds_checks));
    CHECK(kiln_load_options_set(*out, KILN_REFUSE_RAW_ACCESSES, settings->refuses_raw_accesses));
    CHECK(kiln_load_options_set(*out, KILN_STRICT_FP, settings->strict_fp));
    CHECK(kiln_load_options_set(*out, KILN_VERIFY_EACH, settings->verify_each));
    CHECK(kiln_load_options_set(*out, KILN_DEBUG_INFO, settings->debug_info));
    CHECK(kiln_load_options_set(*out, KILN_PERF_MAP, settings->perf_map));
    CHECK(kiln_load_options_set(*out, KILN_PROFILE, settings->profile));
    CHECK(kiln_load_options_set_cpu(*out, settings->cpu));
    CHECK(add_weights(&host->settings, *out));
    kiln_trace trace = trace_of(settings);
    CHECK(kiln_load_options_set_trace(*out, &trace));
    kiln_load_options_on_warning(*out, host->warn, host->user);
    return entry ? kiln_load_options_expose(*out, entry) : NULL;
}

kiln_error *load_input(Host *host, const Input *input, const kiln_load_options *options,
                       kiln_module **out) {
    Source source = {input->name, input->text, options, .holder = input->holder};
    begin_progress(&host->progress, "compiling");
    kiln_error *error = load_source(host->engine, &source, out);
    end_progress(&host->progress);
    return error;
}

kiln_error *open_callable(kiln_module *module, const char *name, Callable *out) {
    CHECK(kiln_lookup(module, name, &out->function));
    CHECK(kiln_pin(module, &out->version));
    const kiln_function_info *info = out->info = kiln_find_function(out->version, name);
    if (!(out->arguments =
              calloc(info->argument_count + info->result_count + 1, sizeof(kiln_value))))
        return out_of_memory();
    out->results = out->arguments + info->argument_count;
    return NULL;
}

kiln_error *invoke(Host *host, Callable *callable) {
    const kiln_function_info *info = callable->info;
    release_values(callable->results, info->result_count);
    return kiln_call_in(host->context, callable->function, callable->arguments,
                        info->argument_count, callable->results, info->result_count);
}

void close_callable(Callable *callable) {
    if (callable->arguments)
        release_values(callable->arguments,
                       callable->info->argument_count + callable->info->result_count);
    free(callable->arguments);
    kiln_unpin(callable->version);
    *callable = (Callable){0};
}
