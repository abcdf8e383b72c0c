#include "tests/fuzz/fuzz.h"

#include "dialects/core/verify/verifier.h"
#include "dialects/registry.h"
#include "dialects/upgrade/upgrade.h"

#include <stdio.h>

void found(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("FOUND: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
    va_end(arguments);
    abort();
}

typedef struct Work {
    void (*run)(Context *context, void *data);
    Context *context;
    void *data;
} Work;

static Status run_work(void *data) {
    const Work *work = data;
    work->run(work->context, work->data);
    return STATUS_OK;
}

void with_context(void (*work)(Context *context, void *data), void *data) {
    Context *context = context_create(NULL, built_in_registry(), "fuzz.mlir", text_of(""));
    if (!context || context_guard(context, run_work, &(Work){work, context, data}) != STATUS_OK)
        found("a short text exhausted the memory");
    context_destroy(context);
}

Op *read_module(Context *context, Text text) {
    Op *module;
    clear_error(context);
    context->source = text;
    context->resources = (Map){.arena = context->arena};
    bool is_valid = parse_source(context, &older_spellings, &module) == STATUS_OK &&
                    verify(module) == STATUS_OK;
    return is_valid ? module : NULL;
}

void check_error(Context *context) {
    char report[1024];
    const Diagnostic *error = &context->diagnostics.error;
    render_diagnostic(context, error, report, sizeof report);
    if (error->status == STATUS_OK || error->status == STATUS_INTERNAL)
        found("a refusal is not the text's fault: %s", report);
}

Text module_text(const Op *module, bool is_generic) {
    Buffer text = {.arena = context_of(module)->arena};
    print_ir(&text, module, (PrintOptions){.is_generic = is_generic});
    return buffer_text(&text);
}
