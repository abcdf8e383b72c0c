/* What `kiln run` and `kiln bench` share: a file, a function in it, and its arguments. */
#pragma once

#include "api/cli/files.h"
#include "api/cli/fixed.h"
#include "api/cli/host.h"

typedef struct LoadedProgram {
    Host host;
    const char *path;
    Invocation invocation;
    Input input;
    kiln_load_options *options;
    kiln_module *module;
    Callable callable;
} LoadedProgram;

#define PROGRAM_LETTERS COMMON_LETTERS "e:g"
#define PROGRAM_OPTIONS ENGINE_OPTIONS, ARGUMENT_OPTIONS, WEIGHTS_OPTIONS
#define DEBUG_HELP "  -g                    let gdb stop on the lines of FILE\n"

void init_program(LoadedProgram *program, Arena *arena);
int take_program_option(const Command *command, int option, char **argv, LoadedProgram *program);

/* Reads the file and starts the engine. */
MUST_USE kiln_error *open_program(LoadedProgram *program);
MUST_USE kiln_error *load_program(LoadedProgram *program);
/* Opens the callable, with new arguments. */
MUST_USE kiln_error *prepare_call(LoadedProgram *program);
/* Reports and frees the error, if there is one, and gives the exit status. */
int close_program(LoadedProgram *program, kiln_error *error);
