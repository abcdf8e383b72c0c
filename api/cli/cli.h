/* What the commands share. */
#pragma once

#include "dialects/core/base.h"

#include <getopt.h>
#include <stdio.h>

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_USAGE };

typedef struct Command {
    const char *name, *arguments, *summary;
    const char *options; /* for --help */
    int (*run)(int argc, char **argv);
} Command;

extern const Command run_command, opt_command, ops_command;

/* Each words a message on stderr, and returns the exit status for it. */
PRINTF_LIKE(1, 2) int fail(const char *format, ...);
PRINTF_LIKE(2, 3) int usage_error(const Command *command, const char *format, ...);

int print_help(const Command *command);

/* How to compile, for every command that does. */
typedef struct Settings {
    int opt_level;
    const char *cpu;
    bool bounds_checks, strict_fp, verify_each;
} Settings;

enum {
    OPTION_CPU = 256,
    OPTION_NO_BOUNDS_CHECKS,
    OPTION_STRICT_FP,
    FIRST_OWN_OPTION,
};

/* A command's option string starts with COMMON_LETTERS, and its table with COMMON_OPTIONS. */
#define COMMON_LETTERS ":hO:"
#define COMMON_OPTIONS                                                                             \
    {"help", no_argument, NULL, 'h'}, {"cpu", required_argument, NULL, OPTION_CPU},                \
        {"no-bounds-checks", no_argument, NULL, OPTION_NO_BOUNDS_CHECKS}, {                        \
        "strict-fp", no_argument, NULL, OPTION_STRICT_FP                                           \
    }
#define COMMON_HELP                                                                                \
    "  -O0, -O2              compile quickly, or for speed (the default; -O1 and -O3 mean it "     \
    "too)\n"                                                                                       \
    "  --cpu NAME            compile for that CPU, such as x86-64-v3, and not for this one\n"      \
    "  --no-bounds-checks    leave indices unchecked\n"                                            \
    "  --strict-fp           keep the order of reductions, and fuse no multiply and add\n"

/* What an option's handler returns when the command is not over; else it is an exit status. */
enum { GO_ON = -1 };

Settings default_settings(void);
/* Takes whatever getopt returned that is not the command's own. */
int take_common_option(const Command *command, int option, char **argv, Settings *settings);
/* The one argument that is left after the options. */
int take_file_argument(const Command *command, int argc, char **argv, const char **path);
/* For a whole number from 0 to `most`. */
int take_count(const Command *command, const char *option, int64_t most, int64_t *out);

/* A file's text, or standard input's for "-". */
typedef struct Input {
    const char *name;
    Text text;
} Input;

/* False once it has said why not. */
bool read_input(const char *path, Input *out);
void free_input(Input *input);
