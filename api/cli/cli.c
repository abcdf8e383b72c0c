#include "api/cli/cli.h"

#include "api/cli/terminal.h"
#include "dialects/core/support/suggest.h"
#include "dialects/registry.h"

#include <stdlib.h>

enum { MAX_THREADS = 1024 };

static void say_error(const char *format, va_list arguments) {
    (void)fflush(stdout);
    paint(stderr, BOLD, "kiln: ");
    paint(stderr, RED, "error: ");
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

int fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_error(format, arguments);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

int usage_error(const Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_error(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try 'kiln %s%s--help'.\n", command ? command->name : "",
                  command ? " " : "");
    return EXIT_USAGE;
}

int print_help(const Command *command) {
    printf("usage: kiln %s %s\n\n%s\n\n%s\nExamples:\n%s", command->name, command->arguments,
           command->summary, command->help, command->examples);
    return EXIT_OK;
}

CommandSettings default_settings(Arena *arena) {
    const char *verify_each = getenv("KILN_VERIFY_EACH");
    return (CommandSettings){.arena = arena,
                             .registry = built_in_registry(),
                             .opt_level = 2,
                             .bounds_checks = true,
                             .verify_each = verify_each && strcmp(verify_each, "1") == 0};
}

/* For a whole number from 0 to `most`. */
static int take_count(const Command *command, const char *option, int64_t most, int64_t *out) {
    char *end;
    *out = strtoll(optarg, &end, 10);
    if (end == optarg || *end || *out < 0 || *out > most)
        return usage_error(command, "%s takes a number from 0 to %" PRId64 ", not '%s'", option,
                           most, optarg);
    return GO_ON;
}

static int refuse_option(const Command *command, const char *option) {
    const char *name = option + strspn(option, "-");
    Suggestion near = {.wanted = {name, strcspn(name, "=")}};
    for (const struct option *known = command->options; known->name; known++)
        suggest(&near, text_of(known->name));
    if (near.best.data && !near.distance)
        return usage_error(command, "'--%s' takes no value", near.best.data);
    if (near.best.data)
        return usage_error(command, "unknown option '%s'; did you mean '--%s'?", option,
                           near.best.data);
    return usage_error(command, "unknown option '%s'", option);
}

static int take_paths(Arena *arena, Strings *paths) {
    for (char *list = optarg, *path; (path = strsep(&list, ","));)
        if (*path)
            PUSH(arena, paths, path);
    return GO_ON;
}

int take_common_option(const Command *command, int option, char **argv, CommandSettings *settings) {
    int64_t level;
    switch (option) {
    case 'h':
        return print_help(command);
    case 'O':
        if (take_count(command, "-O", 3, &level) != GO_ON)
            return EXIT_USAGE;
        settings->opt_level = level ? 2 : 0;
        return GO_ON;
    case OPTION_CPU:
        settings->cpu = optarg;
        return GO_ON;
    case OPTION_NO_BOUNDS_CHECKS:
        settings->bounds_checks = false;
        return GO_ON;
    case OPTION_NO_RAW_ACCESSES:
        settings->refuses_raw_accesses = true;
        return GO_ON;
    case OPTION_STRICT_FP:
        settings->strict_fp = true;
        return GO_ON;
    case OPTION_THREADS:
        return take_count(command, "--threads", MAX_THREADS, &settings->threads);
    case OPTION_MLIR_LIBRARIES:
        return take_paths(settings->arena, &settings->mlir_libraries);
    case OPTION_C_LIBRARIES:
        return take_paths(settings->arena, &settings->c_libraries);
    case OPTION_PERF_MAP:
        settings->perf_map = true;
        return GO_ON;
    case OPTION_PLUGIN:
        PUSH(settings->arena, &settings->plugins, optarg);
        return GO_ON;
    case OPTION_WEIGHTS:
        PUSH(settings->arena, &settings->weight_files, optarg);
        return GO_ON;
    case OPTION_FIX_WEIGHTS:
        settings->fixes_weights = true;
        return GO_ON;
    case OPTION_TRACE_PATTERNS:
        settings->traces_patterns = true;
        return GO_ON;
    case OPTION_PRINT_AFTER:
        settings->print_after = optarg;
        return GO_ON;
    case OPTION_PRINT_AFTER_ALL:
        settings->prints_after_all = true;
        return GO_ON;
    case ':':
        return usage_error(command, "'%s' needs a value", argv[optind - 1]);
    default:
        return refuse_option(command, argv[optind - 1]);
    }
}

int take_options(const Command *command, int argc, char **argv,
                 int (*take)(void *data, int option, char **argv), void *data) {
    int status = GO_ON, option;
    while (status == GO_ON &&
           (option = getopt_long_only(argc, argv, command->letters, command->options, NULL)) != -1)
        status = take(data, option, argv);
    return status;
}

int take_file_argument(const Command *command, int argc, char **argv, const char **path) {
    if (optind == argc)
        return usage_error(command, "expected a FILE, or - for standard input");
    if (optind + 1 < argc)
        return usage_error(command, "expected one FILE, but '%s' follows it", argv[optind + 1]);
    *path = argv[optind];
    return GO_ON;
}
