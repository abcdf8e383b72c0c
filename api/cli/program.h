/* What `kiln run` and `kiln bench` share: a file, a function in it, and its arguments. */
#pragma once

#include "api/cli/files.h"
#include "api/cli/host.h"

typedef struct Program {
    Host host;
    const char *path, *entry;
    Strings arguments;
    Input input;
    kiln_load_options *options;
    kiln_module *module;
    Callable callable;
} Program;

enum { OPTION_ARGUMENT = FIRST_OWN_OPTION, FIRST_OPTION_AFTER_PROGRAMS };

#define PROGRAM_LETTERS COMMON_LETTERS "e:g"
#define PROGRAM_OPTIONS                                                                            \
    ENGINE_OPTIONS, TAKES_VALUE("e", 'e'), TAKES_VALUE("entry", 'e'),                              \
        TAKES_VALUE("arg", OPTION_ARGUMENT)
#define PROGRAM_HELP                                                                               \
    "  -e, --entry NAME      the function to call; main by default\n"                              \
    "  --arg VALUE           its next argument: 3, [[1, 2], [3, 4]], a .npy file, random,\n"       \
    "                        or random:64x8 where sizes are dynamic\n"
#define DEBUG_HELP "  -g                    let gdb stop on the lines of FILE\n"

void init_program(Program *program, Arena *arena);
int take_program_option(const Command *command, int option, char **argv, Program *program);

/* Reads the file and starts the engine. */
MUST_USE kiln_error *open_program(Program *program);
MUST_USE kiln_error *load_program(Program *program);
/* Opens the callable, with new arguments. */
MUST_USE kiln_error *prepare_call(Program *program);
/* Reports and frees the error, if there is one, and gives the exit status. */
int close_program(Program *program, kiln_error *error);
