/* kiln run: compiles a module and calls one function. */
#include "api/cli/program.h"
#include "api/cli/values/arguments.h"
#include "api/cli/values/results.h"

#include <unistd.h>

typedef struct Run {
    LoadedProgram program;
    const char *result_type; /* as mlir-runner's option gives it, or NULL */
    Strings output_paths;
    bool is_watching;
    sem_t is_reloaded;
} Run;

static bool ignores_results(const Run *run) {
    return run->result_type && strcmp(run->result_type, "void") == 0;
}

static kiln_error *check_result_type(const Run *run, const kiln_function_info *info) {
    const char *actual = info->result_count == 1 ? info->results[0]->text : "";
    if (!run->result_type || ignores_results(run) ||
        strcmp(strcmp(actual, "index") == 0 ? "i64" : actual, run->result_type) == 0)
        return NULL;
    return bad_value("-entry-point-result is %s, but '@%s' has the type %s", run->result_type,
                     info->name, info->signature);
}

/* The results, and then the memrefs that the function may write; NULL past the last. */
static const kiln_value *output_at(const Callable *callable, size_t index) {
    const kiln_function_info *info = callable->info;
    if (index < info->result_count)
        return &callable->results[index];
    for (size_t i = 0; i < info->argument_count; i++)
        if ((info->arguments[i]->flags & (KILN_WRITTEN | KILN_TENSOR)) == KILN_WRITTEN &&
            index-- == info->result_count)
            return &callable->arguments[i];
    return NULL;
}

/* mlir-runner writes its result past stdio, so in a pipe or a file it comes before whatever the
 * program printed that is still buffered. Tests that were written for it expect that order. */
static void print_as_runner(const kiln_value *result) {
    FILE *direct = fdopen(dup(STDOUT_FILENO), "w");
    print_result(direct ? direct : stdout, result);
    if (direct)
        (void)fclose(direct);
}

static kiln_error *call_once(Run *run) {
    Callable *callable = &run->program.callable;
    Strings paths = run->output_paths;
    CHECK(prepare_call(&run->program));
    CHECK(check_result_type(run, callable->info));
    for (size_t i = 0; i < paths.count; i++)
        if (!output_at(callable, i))
            return bad_value("'@%s' has no result left for --out %s; its type is %s",
                             callable->info->name, paths.items[i], callable->info->signature);
    CHECK(invoke(&run->program.host, callable));
    for (size_t i = 0; i < paths.count; i++)
        CHECK(write_value_file(paths.items[i], output_at(callable, i)));
    for (size_t i = paths.count; i < callable->info->result_count && !ignores_results(run); i++)
        if (run->result_type)
            print_as_runner(&callable->results[i]);
        else
            print_result(stdout, &callable->results[i]);
    return NULL;
}

/* The engine keeps no text, so the excerpt comes from the file as it is now. */
static void report_in_watched_file(void *user, const kiln_error *error) {
    const Run *run = user;
    Input input;
    kiln_error_free(read_input(run->program.path, MAX_TEXT_BYTES, &input));
    report_in_file(input.name, input.text, error);
    free_input(&input);
}

/* On the engine's thread. State is carried only once the running call has ended. */
static kiln_error *before_reload(void *user, const kiln_version *draft) {
    const Run *run = user;
    for (size_t i = 0; i < draft->state_count; i++)
        if (draft->states[i]->fate == KILN_CARRIED_BY_MODULE)
            kiln_context_cancel(run->program.host.context);
    return NULL;
}

/* On the engine's thread. A call of the version before may never end by itself. */
static void after_reload(void *user, kiln_module *module, const kiln_error *error) {
    Run *run = user;
    if (error) {
        report_in_watched_file(run, error);
        return;
    }
    if (!run->program.module)
        run->program.module = module;
    kiln_context_cancel(run->program.host.context);
    sem_post(&run->is_reloaded);
}

/* Until a signal ends the process. */
static kiln_error *watch(Run *run) {
    LoadedProgram *program = &run->program;
    sem_init(&run->is_reloaded, 0, 0);
    kiln_load_options_on_warning(program->options, report_in_watched_file, run);
    kiln_load_options_on_review(program->options, before_reload, run);
    paint(stderr, FAINT, "kiln: watching %s; Ctrl-C stops\n", program->path);
    CHECK(kiln_load_options_set(program->options, KILN_WATCH_MAY_BREAK, 1));
    CHECK(kiln_watch_file(program->host.engine, program->path, program->options, after_reload, run,
                          NULL));
    for (int runs = 0;;) {
        if (sem_wait(&run->is_reloaded) != 0)
            continue;
        if (runs++)
            paint(stderr, FAINT, "kiln: %s changed\n", program->path);
        kiln_context_resume(program->host.context);
        kiln_error *error = call_once(run);
        if (error && kiln_error_code(error) != KILN_CANCELLED)
            report_in_watched_file(run, error);
        kiln_error_free(error);
        close_callable(&program->callable);
        (void)fflush(stdout);
    }
}

static kiln_error *run_program(Run *run) {
    CHECK(open_program(&run->program));
    if (run->is_watching)
        return watch(run);
    CHECK(load_program(&run->program));
    return call_once(run);
}

enum { OPTION_OUTPUT = FIRST_OPTION_AFTER_ARGUMENTS, OPTION_RESULT_TYPE, OPTION_WATCH };

static const struct option options[] = {
    PROGRAM_OPTIONS,
    TAKES_VALUE("out", OPTION_OUTPUT),
    IS_FLAG("watch", OPTION_WATCH),
    TAKES_VALUE("entry-point-result", OPTION_RESULT_TYPE),
    {0},
};

static int take_result_type(Run *run) {
    static const char *const types[] = {"void", "i32", "i64", "f32", "f64"};
    run->result_type = optarg;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(optarg, types[i]) == 0)
            return GO_ON;
    return usage_error(&run_command,
                       "-entry-point-result takes void, i32, i64, f32 or f64, not '%s'", optarg);
}

static int take_option(void *data, int option, char **argv) {
    Run *run = data;
    switch (option) {
    case OPTION_OUTPUT:
        PUSH(run->program.host.settings.arena, &run->output_paths, optarg);
        return GO_ON;
    case OPTION_WATCH:
        run->is_watching = true;
        return GO_ON;
    case OPTION_RESULT_TYPE:
        return take_result_type(run);
    default:
        return take_program_option(&run_command, option, argv, &run->program);
    }
}

static int run(Arena *arena, int argc, char **argv) {
    Run run = {0};
    init_program(&run.program, arena);
    int status = take_options(&run_command, argc, argv, take_option, &run);
    if (status == GO_ON)
        status = take_file_argument(&run_command, argc, argv, &run.program.path);
    if (status == GO_ON && run.is_watching && strcmp(run.program.path, "-") == 0)
        status = usage_error(&run_command, "--watch needs a file, and not standard input");
    return status == GO_ON ? close_program(&run.program, run_program(&run)) : status;
}

const Command run_command = {
    .name = "run",
    .arguments = "FILE [OPTION]...",
    .summary = "Calls a function and prints its results, one a line.",
    .letters = PROGRAM_LETTERS,
    .options = options,
    .help = ARGUMENT_HELP WEIGHTS_HELP
    "  --out FILE.npy        save its next result, and do not print it\n"
    "  --watch               run again whenever FILE is saved\n" ENGINE_HELP DEBUG_HELP
    "  -entry-point-result T as for mlir-runner: void, i32, i64, f32 or f64\n",
    .examples = "  kiln run hello.mlir\n"
                "  kiln run scale.mlir -e scale --arg '[[1, 2], [3, 4]]' --arg 0.5\n"
                "  kiln run blur.mlir -e blur --arg photo.npy --out blurred.npy --watch\n",
    .run = run,
};
