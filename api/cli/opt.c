/* kiln opt: reads a module, runs passes on it, and prints it in some form. */
#include "api/cli/cli.h"
#include "api/cli/files.h"
#include "api/cli/fixed.h"
#include "api/cli/plugins.h"
#include "api/cli/report.h"
#include "api/cli/terminal.h"
#include "api/ir/view.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/registry.h"
#include "dialects/upgrade/upgrade.h"
#include "jit/compile.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

#include <errno.h>

typedef enum Emit {
    EMIT_MLIR,
    EMIT_GENERIC,
    EMIT_BUFFERIZED,
    EMIT_KERNELS,
    EMIT_LLVM,
    EMIT_ASM
} Emit;

typedef struct OptRun {
    CommandSettings settings;
    Emit emit;
    const char *path, *output_path;
    const char *passes; /* names, with commas between */
    Invocation invocation;
    TraceOptions trace;
    bool times_passes, explains_copies, prints_locations;
    bool allows_unregistered, splits_input;
    double seconds; /* of all stages */
    Buffer kernels; /* the plan, in words */
    Context *context;
    FILE *output; /* opened once there is something to write, since it may be the input */
} OptRun;

static void report_diagnostic(UNUSED void *user, Context *context, const Diagnostic *diagnostic) {
    kiln_error *error = diagnostic_error(NULL, context, diagnostic);
    report_in_file(context->source_name, context->source, error);
    kiln_error_free(error);
}

static void after_stage(void *user, const char *stage, double seconds) {
    OptRun *job = user;
    job->seconds += seconds;
    if (job->times_passes)
        (void)fprintf(stderr, "%10.3f ms  %s\n", seconds * 1e3, stage);
}

static Text module_text(const OptRun *job, const Op *module) {
    Buffer text = {.arena = job->context->scratch};
    print_ir(&text, module, (PrintOptions){job->emit == EMIT_GENERIC, job->prints_locations});
    return buffer_text(&text);
}

static void after_pass(void *user, const char *pass, UNUSED Op *module, double seconds) {
    after_stage(user, pass, seconds);
}

static Status write_output(OptRun *job, Text text) {
    if (!job->output)
        job->output = strcmp(job->output_path, "-") == 0 ? stdout : fopen(job->output_path, "w");
    if (job->output && fwrite(text.data, 1, text.length, job->output) == text.length &&
        fflush(job->output) == 0)
        return STATUS_OK;
    return error_at(job->context, STATUS_INTERNAL, (Location){0}, "cannot write '%s': %s",
                    job->output_path, strerror(errno));
}

static Status transform(OptRun *job, Op *module, Target target) {
    Buffer copies = job->kernels = (Buffer){.arena = job->context->arena};
    PassOptions options = {.opt_level = job->settings.opt_level,
                           .bounds_checks = job->settings.bounds_checks,
                           .strict_fp = job->settings.strict_fp,
                           .refuses_raw_accesses = job->settings.refuses_raw_accesses,
                           .target = target,
                           .verify_each = job->settings.verify_each,
                           .copy_report = job->explains_copies ? &copies : NULL,
                           .kernel_report = job->emit == EMIT_KERNELS ? &job->kernels : NULL,
                           .fixings = first_fixing(&job->invocation),
                           .after_pass = after_pass,
                           .user = job};
    if (options.fixings) /* as a load makes it public */
        set_attr(find_entry(&(Symbols){0}, module, options.fixings->function), "sym_visibility",
                 NULL);
    if (options.fixings && job->emit < EMIT_BUFFERIZED) {
        TRY(run_pass(module, &options, &legalize_frontends_pass));
        TRY(run_pass(module, &options, &fix_arguments_pass));
    }
    Text name;
    for (const char *list = job->passes; next_name(&list, &name);)
        TRY(run_pass(module, &options, find_pass(job->settings.registry, name)));
    if (job->emit >= EMIT_BUFFERIZED)
        TRY(run_pipeline(module, &options,
                         job->emit == EMIT_BUFFERIZED ? GOAL_BUFFERIZED : GOAL_LOWERED));
    (void)fputs(buffer_text(&copies).data, stderr);
    return STATUS_OK;
}

static Status process(void *data) {
    OptRun *job = data;
    Op *module;
    double start = seconds_now();
    TRY(parse_source(job->context, &older_spellings, &module));
    arena_free(job->context->scratch);
    after_stage(job, "parse", seconds_now() - start);
    begin_trace(module, job->trace);
    start = seconds_now();
    TRY(verify(module));
    after_stage(job, "verify", seconds_now() - start);
    CodeOptions code = {.opt_level = job->settings.opt_level,
                        .form = job->emit == EMIT_LLVM ? CODE_LLVM_IR : CODE_ASSEMBLY,
                        .threads = 1,
                        .after_stage = after_stage,
                        .user = job};
    if (job->passes || job->invocation.fixings || job->emit >= EMIT_BUFFERIZED) {
        TRY(find_cpu(job->context, job->settings.cpu, &code.cpu));
        TRY(transform(job, module, code.cpu.target));
    }
    if (job->emit <= EMIT_BUFFERIZED)
        return write_output(job, module_text(job, module));
    if (job->emit == EMIT_KERNELS)
        return write_output(job, buffer_text(&job->kernels));
    CompiledPieces pieces = {0};
    TRY(compile_module(module, &code, &pieces));
    for (size_t i = 0; i < pieces.count; i++)
        TRY(write_output(job, pieces.items[i]));
    return STATUS_OK;
}

static int process_text(OptRun *job, const char *name, Text text) {
    release_fixings(&job->invocation);
    kiln_error *error = make_fixings(&job->settings, name, text, &job->invocation);
    if (error) {
        report_in_file(name, text, error);
        kiln_error_free(error);
        return EXIT_BAD_INPUT;
    }
    Context *context = job->context = context_create(NULL, job->settings.registry, name, text);
    if (!context)
        return fail("out of memory");
    context->allows_internal = true;
    context->allows_unregistered = job->allows_unregistered;
    context->diagnostics.warn = report_diagnostic;
    Status status = context_guard(context, process, job);
    end_trace(context);
    if (status != STATUS_OK)
        report_diagnostic(NULL, context, &context->diagnostics.error);
    context_destroy(context);
    return status == STATUS_OK ? EXIT_OK : EXIT_BAD_INPUT;
}

/* Each piece is read with blank lines in place of those before it, so that it keeps its places. */
static int process_pieces(OptRun *job, const Input *input) {
    static const char marker[] = "\n// -----";
    char *copy = heap_string(NULL, input->text); /* since a mapped file cannot be written */
    if (!copy)
        return fail("out of memory");
    char *text = copy, *end = text + input->text.length;
    int status = EXIT_OK;
    for (size_t lines = 0;;) {
        char *found = memmem(text, (size_t)(end - text), marker, strlen(marker));
        char *stop = found ? found + 1 : end, *start = memset(text - lines, '\n', lines);
        status |= process_text(job, input->name, (Text){start, (size_t)(stop - start)});
        if (!found)
            break;
        if (job->output)
            (void)fputs("// -----\n", job->output);
        for (; text < stop; text++)
            lines += *text == '\n';
    }
    heap_release(NULL, copy);
    return status;
}

static int check_passes(const OptRun *job, const char *names) {
    Suggestion near;
    if (!find_unknown_pass(job->settings.registry, names, &near))
        return GO_ON;
    if (near.best.data)
        return usage_error(&opt_command, "unknown pass '%.*s'; did you mean '%s'?",
                           TEXT_ARG(near.wanted), near.best.data);
    return usage_error(&opt_command, "unknown pass '%.*s'", TEXT_ARG(near.wanted));
}

static int take_emit(OptRun *job) {
    static const char *const forms[] = {"mlir", "generic", "bufferized", "kernels", "llvm", "asm"};
    for (job->emit = 0; job->emit < COUNT_OF(forms); job->emit++)
        if (strcmp(optarg, forms[job->emit]) == 0)
            return GO_ON;
    return usage_error(&opt_command,
                       "--emit takes mlir, generic, bufferized, kernels, llvm or asm, not '%s'",
                       optarg);
}

static int print_help_and_passes(void) {
    print_help(&opt_command);
    puts("\nPasses:");
    const PassDef *pass;
    for (size_t i = 0; (pass = pass_at(built_in_registry(), i)); i++)
        printf("  %-21s %s\n", pass->name, pass->summary);
    return EXIT_OK;
}

enum {
    OPTION_PASSES = FIRST_OPTION_AFTER_ARGUMENTS,
    OPTION_EMIT,
    FIRST_FLAG, /* in the order of `flags` in take_option */
};

static const struct option options[] = {
    COMMON_OPTIONS,
    ARGUMENT_OPTIONS,
    TAKES_VALUE("passes", OPTION_PASSES),
    TAKES_VALUE("emit", OPTION_EMIT),
    IS_FLAG("time-passes", FIRST_FLAG),
    IS_FLAG("explain-copies", FIRST_FLAG + 1),
    IS_FLAG("print-locations", FIRST_FLAG + 2),
    IS_FLAG("allow-unregistered-dialect", FIRST_FLAG + 3),
    IS_FLAG("split-input-file", FIRST_FLAG + 4),
    {0},
};

static int take_option(void *data, int option, char **argv) {
    OptRun *job = data;
    bool *const flags[] = {&job->times_passes, &job->explains_copies, &job->prints_locations,
                           &job->allows_unregistered, &job->splits_input};
    if (option >= FIRST_FLAG) {
        *flags[option - FIRST_FLAG] = true;
        return GO_ON;
    }
    if (take_argument_option(job->settings.arena, option, &job->invocation))
        return GO_ON;
    switch (option) {
    case 'h':
        return print_help_and_passes();
    case 'o':
        job->output_path = optarg;
        return GO_ON;
    case OPTION_PASSES:
        job->passes = optarg;
        return GO_ON;
    case OPTION_EMIT:
        return take_emit(job);
    default:
        return take_common_option(&opt_command, option, argv, &job->settings);
    }
}

static int refuse(kiln_error *error) {
    report(NULL, error);
    kiln_error_free(error);
    return EXIT_BAD_INPUT;
}

static int process_file(OptRun *job) {
    if (check_passes(job, job->passes) != GO_ON || check_passes(job, job->trace.passes) != GO_ON)
        return EXIT_USAGE;
    Input input;
    kiln_error *error = read_input(job->path, MAX_TEXT_BYTES, &input);
    if (error)
        return refuse(error);
    int status =
        job->splits_input ? process_pieces(job, &input) : process_text(job, input.name, input.text);
    after_stage(job, "total", job->seconds);
    release_fixings(&job->invocation);
    free_input(&input);
    if (job->output && job->output != stdout && fclose(job->output) != 0)
        return fail("cannot write '%s': %s", job->output_path, strerror(errno));
    return status;
}

/* Only plugins need an engine. */
static kiln_error *find_dialects(OptRun *job, kiln_engine **engine) {
    if (!job->settings.plugins.count)
        return NULL;
    CHECK(kiln_engine_create(NULL, engine));
    return add_plugins(*engine, &job->settings);
}

static int opt(Arena *arena, int argc, char **argv) {
    OptRun job = {
        .settings = default_settings(arena), .output_path = "-", .invocation.entry = "main"};
    int status = take_options(&opt_command, argc, argv, take_option, &job);
    if (status == GO_ON)
        status = take_file_argument(&opt_command, argc, argv, &job.path);
    if (status != GO_ON)
        return status;
    if (job.explains_copies && !job.passes && job.emit == EMIT_MLIR)
        job.emit = EMIT_BUFFERIZED;
    kiln_engine *engine = NULL;
    kiln_trace trace = trace_of(&job.settings);
    kiln_error *error = read_trace(&trace, &job.trace);
    error = error ? error : find_dialects(&job, &engine);
    status = error ? refuse(error) : process_file(&job);
    kiln_engine_destroy(engine);
    return status;
}

const Command opt_command = {
    .name = "opt",
    .arguments = "FILE [OPTION]...",
    .summary = "Verifies a module and prints it in today's spelling, or as the compiler has it.",
    .letters = COMMON_LETTERS "e:o:",
    .options = options,
    .help =
        "  --passes A,B          run those passes first\n"
        "  --emit FORM           mlir (the default), generic, bufferized, kernels, llvm or asm\n"
        "  -o FILE               write there, and not to standard "
        "output\n" ARGUMENT_HELP COMMON_HELP
        "  --time-passes         show how long each pass takes\n"
        "  --explain-copies      say why bufferization leaves each copy\n"
        "  --print-locations     keep each op's loc(...)\n"
        "  --split-input-file    treat the pieces between lines of '// -----' separately\n"
        "  --allow-unregistered-dialect\n"
        "                        keep ops of unknown dialects that are in the generic form\n",
    .examples = "  kiln opt old.mlir -o new.mlir\n"
                "  kiln opt model.mlir --passes=inline,canonicalize\n"
                "  kiln opt blur.mlir --emit=asm --cpu x86-64-v3\n",
    .run = opt,
};
