#include "api/cli/analysis.h"

#include "dialects/upgrade/upgrade.h"

typedef struct GuardedWork {
    Context *context;
    Status (*work)(Op *module, void *data);
    void *data;
} GuardedWork;

static Status parse_and_work(void *data) {
    const GuardedWork *analysis = data;
    Op *module;
    TRY(parse_source(analysis->context, &older_spellings, &module));
    arena_free(analysis->context->scratch);
    return analysis->work(module, analysis->data);
}

kiln_error *with_module(const CommandSettings *settings, const char *name, Text text,
                        Status (*work)(Op *module, void *data), void *data) {
    Context *context = context_create(NULL, settings->registry, name, text);
    if (!context)
        return out_of_memory();
    Status status = context_guard(context, parse_and_work, &(GuardedWork){context, work, data});
    kiln_error *error =
        status ? diagnostic_error(NULL, context, &context->diagnostics.error) : NULL;
    context_destroy(context);
    return error;
}

PassOptions pass_options(const CommandSettings *settings, Target target) {
    return (PassOptions){.opt_level = settings->opt_level,
                         .bounds_checks = settings->bounds_checks,
                         .strict_fp = settings->strict_fp,
                         .target = target,
                         .fixings = settings->weights,
                         .verify_each = settings->verify_each};
}
