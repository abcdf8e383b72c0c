/* kiln run: compiles a module and calls one function, through the public interface. */
#include "api/cli/cli.h"
#include "api/cli/results.h"

#include <stdlib.h>
#include <unistd.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        kiln_error *error_ = (call);                                                               \
        if (error_)                                                                                \
            return error_;                                                                         \
    } while (0)

typedef struct Run {
    Settings settings;
    const char *path, *entry;
    const char *result_type; /* as mlir-runner's option gives it, or NULL */
    int64_t threads;
    char **library_lists;
    size_t library_list_count;
    Input input;
    kiln_engine_options *engine_options;
    kiln_load_options *load_options;
    kiln_engine *engine;
    const kiln_version *version;
} Run;

/* The line that an error points at, with a caret. */
static void print_excerpt(Text text, uint32_t line, uint32_t column) {
    enum { MAX_EXCERPT = 240 };
    const char *at = text.data, *end = at + text.length;
    for (; line > 1 && (at = memchr(at, '\n', (size_t)(end - at))); line--)
        at++;
    size_t length = 0;
    while (at && at + length < end && at[length] != '\n' && at[length] != '\r' &&
           length < MAX_EXCERPT)
        length++;
    if (!column || column > length)
        return;
    (void)fprintf(stderr, "%.*s\n", (int)length, at);
    for (uint32_t i = 0; i + 1 < column; i++)
        (void)fputc(at[i] == '\t' ? '\t' : ' ', stderr);
    (void)fputs("^\n", stderr);
}

/* The engine keeps no text, so its report of a trap or a link error is one line. */
static void report(void *user, const kiln_error *error) {
    const Input *input = user;
    const char *text = kiln_error_report(error), *newline = strchr(text, '\n');
    (void)fflush(stdout);
    (void)fputs(text, stderr);
    if (newline && !newline[1] && strcmp(kiln_error_file(error), input->name) == 0)
        print_excerpt(input->text, kiln_error_line(error), kiln_error_column(error));
}

static kiln_error *start_engine(Run *run) {
    CHECK(kiln_engine_options_create(&run->engine_options));
    CHECK(kiln_engine_options_set(run->engine_options, KILN_THREADS, run->threads));
    CHECK(kiln_engine_create(run->engine_options, &run->engine));
    for (size_t i = 0; i < run->library_list_count; i++)
        for (char *path; (path = strsep(&run->library_lists[i], ","));)
            CHECK(*path ? kiln_add_library(run->engine, path) : NULL);
    return NULL;
}

static kiln_error *load(Run *run, kiln_module **module) {
    CHECK(kiln_load_options_create(&run->load_options));
    kiln_load_options *options = run->load_options;
    CHECK(kiln_load_options_set(options, KILN_OPT_LEVEL, run->settings.opt_level));
    CHECK(kiln_load_options_set(options, KILN_BOUNDS_CHECKS, run->settings.bounds_checks));
    CHECK(kiln_load_options_set(options, KILN_STRICT_FP, run->settings.strict_fp));
    CHECK(kiln_load_options_set(options, KILN_VERIFY_EACH, run->settings.verify_each));
    CHECK(kiln_load_options_set_cpu(options, run->settings.cpu));
    CHECK(kiln_load_options_expose(options, run->entry));
    kiln_load_options_on_warning(options, report, &run->input);
    return kiln_load(run->engine, run->input.name, run->input.text.data, run->input.text.length,
                     options, module);
}

static bool ignores_results(const Run *run) {
    return run->result_type && strcmp(run->result_type, "void") == 0;
}

static bool has_stated_result(const Run *run, const kiln_function_info *info) {
    if (!run->result_type || ignores_results(run))
        return true;
    const char *actual = info->result_count == 1 ? info->results[0]->text : "";
    return strcmp(strcmp(actual, "index") == 0 ? "i64" : actual, run->result_type) == 0;
}

/* mlir-runner writes its result past stdio, so in a pipe or a file it comes before whatever the
 * program printed that is still buffered. Tests that were written for it expect that order. */
static void print_as_runner(const kiln_value *result) {
    FILE *direct = fdopen(dup(STDOUT_FILENO), "w");
    print_result(direct ? direct : stdout, result);
    if (direct)
        (void)fclose(direct);
}

static kiln_error *call(const Run *run, kiln_function *function, size_t result_count) {
    kiln_value *results = calloc(result_count + 1, sizeof *results);
    if (!results)
        return kiln_error_create("out of memory");
    kiln_error *error = kiln_call(function, NULL, 0, results, result_count);
    for (size_t i = 0; i < result_count; i++) {
        if (!error && !run->result_type)
            print_result(stdout, &results[i]);
        else if (!error && !ignores_results(run))
            print_as_runner(&results[i]);
        kiln_value_release(&results[i]);
    }
    free(results);
    return error;
}

static kiln_error *load_and_call(Run *run, int *status) {
    kiln_module *module;
    kiln_function *function;
    CHECK(start_engine(run));
    CHECK(load(run, &module));
    CHECK(kiln_lookup(module, run->entry, &function));
    CHECK(kiln_pin(module, &run->version));
    const kiln_function_info *info = kiln_find_function(run->version, run->entry);
    if (has_stated_result(run, info))
        return call(run, function, info->result_count);
    *status = fail("-entry-point-result is %s, but '%s' has the type %s", run->result_type,
                   run->entry, info->signature);
    return NULL;
}

static int run_file(Run *run) {
    if (!read_input(run->path, &run->input))
        return EXIT_BAD_INPUT;
    int status = EXIT_OK;
    kiln_error *error = load_and_call(run, &status);
    if (error) {
        report(&run->input, error);
        status = EXIT_BAD_INPUT;
    }
    kiln_error_free(error);
    kiln_unpin(run->version);
    kiln_load_options_destroy(run->load_options);
    kiln_engine_destroy(run->engine);
    kiln_engine_options_destroy(run->engine_options);
    free_input(&run->input);
    return status;
}

enum { OPTION_THREADS = FIRST_OWN_OPTION, OPTION_RESULT_TYPE, OPTION_LIBRARIES };

static const struct option options[] = {
    COMMON_OPTIONS,
    {"e", required_argument, NULL, 'e'}, /* or it would be short for the next */
    {"entry-point-result", required_argument, NULL, OPTION_RESULT_TYPE},
    {"shared-libs", required_argument, NULL, OPTION_LIBRARIES},
    {"threads", required_argument, NULL, OPTION_THREADS},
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

static int take_option(Run *run, int option, char **argv) {
    enum { MAX_THREADS = 1024 };
    switch (option) {
    case 'e':
        run->entry = optarg + (*optarg == '@');
        return GO_ON;
    case OPTION_RESULT_TYPE:
        return take_result_type(run);
    case OPTION_LIBRARIES:
        run->library_lists[run->library_list_count++] = optarg;
        return GO_ON;
    case OPTION_THREADS:
        return take_count(&run_command, "--threads", MAX_THREADS, &run->threads);
    default:
        return take_common_option(&run_command, option, argv, &run->settings);
    }
}

static int run(int argc, char **argv) {
    Run run = {.settings = default_settings(),
               .entry = "main",
               .library_lists = (char **)calloc((size_t)argc, sizeof(char *))};
    int status = run.library_lists ? GO_ON : fail("out of memory");
    for (int option;
         status == GO_ON &&
         (option = getopt_long_only(argc, argv, COMMON_LETTERS "e:", options, NULL)) != -1;)
        status = take_option(&run, option, argv);
    if (status == GO_ON)
        status = take_file_argument(&run_command, argc, argv, &run.path);
    if (status == GO_ON)
        status = run_file(&run);
    free((void *)run.library_lists);
    return status;
}

const Command run_command = {
    .name = "run",
    .arguments = "FILE [OPTION]...",
    .summary = "Calls a function and prints its results, one a line.",
    .options = "  -e NAME               the function to call; main by default\n" COMMON_HELP
               "  --threads N           use at most N threads; by default, one for each core\n"
               "  -entry-point-result T as for mlir-runner: void, i32, i64, f32 or f64\n"
               "  -shared-libs A,B      libraries that declared functions may come from\n",
    .run = run,
};
