#include "api/cli/cli.h"

#include "dialects/core/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static void say_error(const char *format, va_list arguments) {
    (void)fflush(stdout);
    (void)fputs("kiln: error: ", stderr);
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
    printf("usage: kiln %s %s\n\n%s\n\n%s", command->name, command->arguments, command->summary,
           command->options);
    return EXIT_OK;
}

Settings default_settings(void) {
    const char *verify_each = getenv("KILN_VERIFY_EACH");
    return (Settings){.opt_level = 2,
                      .bounds_checks = true,
                      .verify_each = verify_each && strcmp(verify_each, "1") == 0};
}

int take_count(const Command *command, const char *option, int64_t most, int64_t *out) {
    char *end;
    *out = strtoll(optarg, &end, 10);
    if (end == optarg || *end || *out < 0 || *out > most)
        return usage_error(command, "%s takes a number from 0 to %" PRId64 ", not '%s'", option,
                           most, optarg);
    return GO_ON;
}

int take_common_option(const Command *command, int option, char **argv, Settings *settings) {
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
    case OPTION_STRICT_FP:
        settings->strict_fp = true;
        return GO_ON;
    case ':':
        return usage_error(command, "'%s' needs a value", argv[optind - 1]);
    default:
        return usage_error(command, "unknown option '%s'", argv[optind - 1]);
    }
}

int take_file_argument(const Command *command, int argc, char **argv, const char **path) {
    if (optind == argc)
        return usage_error(command, "expected a FILE, or - for standard input");
    if (optind + 1 < argc)
        return usage_error(command, "expected one FILE, but '%s' follows it", argv[optind + 1]);
    *path = argv[optind];
    return GO_ON;
}

/* Stops just past the limit on text, which the parser then reports. */
static bool read_all(FILE *file, Text *out) {
    struct stat status;
    size_t capacity = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size + 1 : 1;
    for (;; capacity = 2 * capacity + BUFSIZ) {
        capacity = capacity > MAX_TEXT_BYTES ? MAX_TEXT_BYTES + 1 : capacity;
        char *data = realloc((char *)out->data, capacity);
        if (!data)
            return false;
        out->data = data;
        out->length += fread(data + out->length, 1, capacity - out->length, file);
        if (out->length < capacity || out->length > MAX_TEXT_BYTES)
            return !ferror(file);
    }
}

bool read_input(const char *path, Input *out) {
    bool is_stdin = strcmp(path, "-") == 0;
    *out = (Input){.name = is_stdin ? "<stdin>" : path};
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    bool is_read = file && read_all(file, &out->text);
    if (!is_read) {
        fail("cannot read '%s': %s", out->name, strerror(errno));
        free_input(out);
    }
    if (file && !is_stdin)
        (void)fclose(file);
    return is_read;
}

void free_input(Input *input) {
    free((char *)input->text.data);
    input->text = (Text){0};
}
