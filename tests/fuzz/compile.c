/* Fuzzes the whole compile, at both levels and with the verifier after each pass. What the verifier
 * accepts must load, or get an error that points into its text.
 *
 * LLVM takes most of the time, so three texts in four stop at verified LLVM IR. A text's length
 * picks that and the other options, so that a finding repeats. */
#include "jit/compile.h"
#include "engine/engine.h"
#include "passes/pipeline.h"
#include "tests/fuzz/fuzz.h"

typedef struct Trial {
    kiln_engine *engine;
    Text text;
    int level;
    const char *cpu;
    bool strict_fp, bounds_checks;
} Trial;

static void must(kiln_error *error) {
    if (error)
        found("%s", kiln_error_report(error));
}

static void check_host_error(const Trial *trial, kiln_error *error) {
    kiln_code code = kiln_error_code(error);
    bool is_refusal = code == KILN_UNSUPPORTED || code == KILN_LIMIT || code == KILN_INVALID_IR ||
                      code == KILN_LINK_ERROR;
    /* A global may be larger than the machine, and a loc(...) may say line 0. */
    bool is_placed = kiln_error_line(error) || strstr(kiln_error_report(error), "the op is here");
    if (error && !((is_refusal || code == KILN_OUT_OF_MEMORY) && is_placed))
        found("at -O%d: %s", trial->level, kiln_error_report(error));
    kiln_error_free(error);
}

static kiln_engine *create_engine(void) {
    kiln_engine_options *options;
    kiln_engine *engine;
    must(kiln_engine_options_create(&options));
    must(kiln_engine_options_set(options, KILN_THREADS, 1));
    must(kiln_engine_create(options, &engine));
    kiln_engine_options_destroy(options);
    return engine;
}

static void load(const Trial *trial) {
    kiln_load_options *options;
    must(kiln_load_options_create(&options));
    must(kiln_load_options_set(options, KILN_OPT_LEVEL, trial->level));
    must(kiln_load_options_set(options, KILN_VERIFY_EACH, 1));
    must(kiln_load_options_set(options, KILN_STRICT_FP, trial->strict_fp));
    must(kiln_load_options_set(options, KILN_BOUNDS_CHECKS, trial->bounds_checks));
    must(kiln_load_options_set_cpu(options, trial->cpu));
    kiln_module *module = NULL;
    Text text = trial->text;
    check_host_error(
        trial, kiln_load(trial->engine, "fuzz.mlir", text.data, text.length, options, &module));
    if (module)
        must(kiln_unload(module));
    kiln_load_options_destroy(options);
}

static Status lower(const Trial *trial, Op *module) {
    CodeOptions code = {.cpu = trial->engine->cpu,
                        .form = CODE_LLVM_IR,
                        .threads = 1,
                        .machines = trial->engine->machines};
    if (trial->cpu)
        TRY(find_cpu(context_of(module), trial->cpu, &code.cpu));
    PassOptions passes = {.opt_level = trial->level,
                          .bounds_checks = trial->bounds_checks,
                          .strict_fp = trial->strict_fp,
                          .target = code.cpu.target,
                          .verify_each = true};
    TRY(run_pipeline(module, &passes, GOAL_LOWERED));
    return compile_module(module, &code, &(CompiledPieces){0});
}

static void compile(Context *context, void *data) {
    const Trial *trial = data;
    Op *module = read_module(context, trial->text);
    if (module && trial->text.length % 4 == 0)
        load(trial);
    else if (module && lower(trial, module) != STATUS_OK)
        check_host_error(trial, diagnostic_error(NULL, context, &context->diagnostics.error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const cpus[] = {NULL, NULL, "x86-64-v3", "x86-64", NULL};
    static kiln_engine *engine;
    engine = engine ? engine : create_engine();
    for (int level = 0; level <= 2; level += 2)
        with_context(compile, &(Trial){engine,
                                       {(const char *)data, size},
                                       level,
                                       cpus[size % COUNT_OF(cpus)],
                                       size % 7 == 0,
                                       size % 11 != 0});
    return 0;
}
