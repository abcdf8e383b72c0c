/* What the commands share. */
#pragma once

#include "dialects/core/ir/context.h"

#include <getopt.h>
#include <stdio.h>

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_USAGE };

typedef struct Command {
    const char *name, *arguments, *summary;
    const char *letters; /* this and the next are getopt's */
    const struct option *options;
    const char *help, *examples;
    int (*run)(Arena *arena, int argc, char **argv); /* the arena lasts as long as the command */
} Command;

extern const Command run_command, bench_command, repl_command, export_command, opt_command,
    ops_command;

typedef LIST(const char *) Strings;

/* Each words a message on stderr, and returns the exit status for it. */
PRINTF_LIKE(1, 2) int fail(const char *format, ...);
PRINTF_LIKE(2, 3) int usage_error(const Command *command, const char *format, ...);

int print_help(const Command *command);

/* How to compile and run, for every command that does. */
typedef struct CommandSettings {
    Arena *arena;
    int opt_level;
    const char *cpu;
    bool bounds_checks, refuses_raw_accesses, strict_fp, verify_each, debug_info, perf_map, profile;
    int64_t threads;
    Strings mlir_libraries, c_libraries, plugins, weight_files;
    bool fixes_weights;
    const struct Fixing *weights; /* what those files hold, once load options have them */
    Registry registry;            /* with the plugins' dialects, once an engine has them */
    bool traces_patterns, prints_after_all;
    const char *print_after; /* names of passes, with commas between */
} CommandSettings;

enum {
    OPTION_CPU = 256,
    OPTION_NO_BOUNDS_CHECKS,
    OPTION_NO_RAW_ACCESSES,
    OPTION_STRICT_FP,
    OPTION_THREADS,
    OPTION_MLIR_LIBRARIES,
    OPTION_C_LIBRARIES,
    OPTION_PERF_MAP,
    OPTION_PLUGIN,
    OPTION_WEIGHTS,
    OPTION_FIX_WEIGHTS,
    OPTION_TRACE_PATTERNS,
    OPTION_PRINT_AFTER,
    OPTION_PRINT_AFTER_ALL,
    FIRST_OWN_OPTION,
};

#define IS_FLAG(name, code) {name, no_argument, NULL, code}
#define TAKES_VALUE(name, code) {name, required_argument, NULL, code}

/* A command's option string starts with COMMON_LETTERS, and its table with COMMON_OPTIONS. */
#define COMMON_LETTERS ":hO:"
#define COMMON_OPTIONS                                                                             \
    IS_FLAG("help", 'h'), TAKES_VALUE("cpu", OPTION_CPU),                                          \
        IS_FLAG("no-bounds-checks", OPTION_NO_BOUNDS_CHECKS),                                      \
        IS_FLAG("no-raw-accesses", OPTION_NO_RAW_ACCESSES),                                        \
        IS_FLAG("strict-fp", OPTION_STRICT_FP), TAKES_VALUE("plugin", OPTION_PLUGIN),              \
        IS_FLAG("trace-patterns", OPTION_TRACE_PATTERNS),                                          \
        TAKES_VALUE("print-ir-after", OPTION_PRINT_AFTER),                                         \
        IS_FLAG("print-ir-after-all", OPTION_PRINT_AFTER_ALL)
#define COMMON_HELP                                                                                \
    "  -O0, -O2              compile quickly, or for speed (the default)\n"                        \
    "  --cpu NAME            compile for that CPU, such as x86-64-v3, and not for this one\n"      \
    "  --no-bounds-checks    leave indices unchecked\n"                                            \
    "  --no-raw-accesses     refuse a module that follows a raw pointer\n"                         \
    "  --strict-fp           keep the order of reductions, and fuse no multiply and add\n"         \
    "  --plugin LIBRARY      take in the dialects of that shared library\n"                        \
    "  --trace-patterns      say what each pattern did: the plugins', or else kiln's own\n"        \
    "  --print-ir-after A,B  show the IR on standard error after those passes\n"                   \
    "  --print-ir-after-all  or after each\n"

/* A command that runs code has these in place of those. */
#define ENGINE_OPTIONS                                                                             \
    COMMON_OPTIONS, TAKES_VALUE("threads", OPTION_THREADS),                                        \
        TAKES_VALUE("shared-libs", OPTION_MLIR_LIBRARIES),                                         \
        TAKES_VALUE("c-libs", OPTION_C_LIBRARIES), IS_FLAG("perf-map", OPTION_PERF_MAP)
#define ENGINE_HELP                                                                                \
    COMMON_HELP                                                                                    \
    "  --threads N           use at most N threads; by default, one for each core\n"               \
    "  --shared-libs A,B     libraries of declared functions, called as mlir-runner does\n"        \
    "  --c-libs A,B          likewise, called by the rules of C\n"                                 \
    "  --perf-map            let perf name the compiled functions\n"

#define WEIGHTS_OPTIONS                                                                            \
    TAKES_VALUE("weights", OPTION_WEIGHTS), IS_FLAG("fix-weights", OPTION_FIX_WEIGHTS)
#define WEIGHTS_HELP                                                                               \
    "  --weights FILE        bind a .safetensors file to resources, globals and arguments by "     \
    "name\n"                                                                                       \
    "  --fix-weights         pack the weights once, at load: faster, for the memory of a copy\n"

/* What an option's handler returns when the command is not over; else it is an exit status. */
enum { GO_ON = -1 };

CommandSettings default_settings(Arena *arena);
/* Hands each option to `take`, until one ends the command. */
int take_options(const Command *command, int argc, char **argv,
                 int (*take)(void *data, int option, char **argv), void *data);
/* Takes whatever getopt returned that is not the command's own. */
int take_common_option(const Command *command, int option, char **argv, CommandSettings *settings);
/* The one argument that is left after the options. */
int take_file_argument(const Command *command, int argc, char **argv, const char **path);
