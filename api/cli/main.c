/* The kiln command. */
#include "api/cli/cli.h"
#include "dialects/core/support/suggest.h"
#include "jit/compile.h"

#include <errno.h>
#include <signal.h>

static const Command *const commands[] = {&run_command,    &repl_command, &bench_command,
                                          &export_command, &opt_command,  &ops_command};

static void print_commands(FILE *out) {
    (void)fputs("usage: kiln COMMAND [OPTION]...\n\nCompiles MLIR for this CPU and runs it.\n\n",
                out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(out, "  %-6s %s\n", commands[i]->name, commands[i]->summary);
    (void)fputs(
        "\n'kiln COMMAND --help' gives a command's options and examples, and 'kiln --version' "
        "the release.\n",
        out);
}

/* `--plugin LIBRARY` may also come before the command, which then moves to the front. */
static void put_command_first(int argc, char **argv) {
    int at = 0;
    while (at < argc && strncmp(argv[at], "--plugin", strlen("--plugin")) == 0)
        at += strchr(argv[at], '=') ? 1 : 2;
    for (; at < argc && at > 0; at--) {
        char *command = argv[at];
        argv[at] = argv[at - 1];
        argv[at - 1] = command;
    }
}

static int dispatch(Arena *arena, int argc, char **argv) {
    put_command_first(argc, argv);
    Text name = text_of(argv[0]);
    if (text_is(name, "help") && argc > 1)
        return dispatch(arena, 2, (char *[]){argv[1], "--help", NULL});
    if (text_is(name, "--help") || text_is(name, "-h") || text_is(name, "help")) {
        print_commands(stdout);
        return EXIT_OK;
    }
    if (text_is(name, "--version")) {
        printf("kiln %s (LLVM %s)\n", KILN_BUILD_VERSION, llvm_version());
        return EXIT_OK;
    }
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_is(name, commands[i]->name))
            return commands[i]->run(arena, argc, argv);
        suggest(&suggestion, text_of(commands[i]->name));
    }
    if (strstr(argv[0], ".mlir"))
        return usage_error(NULL, "expected a command; did you mean 'kiln run %s'?", argv[0]);
    if (suggestion.best.data)
        return usage_error(NULL, "unknown command '%s'; did you mean '%s'?", argv[0],
                           suggestion.best.data);
    return usage_error(NULL, "unknown command '%s'", argv[0]);
}

typedef struct Process {
    int argc;
    char **argv;
    Arena arena;
    int status;
} Process;

static Status run_process(void *data) {
    Process *process = data;
    process->status = dispatch(&process->arena, process->argc - 1, process->argv + 1);
    return STATUS_OK;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_commands(stderr);
        return EXIT_USAGE;
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is undone */
    Guard *guard = NULL;
    Process process = {argc, argv, {.guard = &guard}, EXIT_OK};
    int status =
        arena_guard(&guard, run_process, &process) ? fail("out of memory") : process.status;
    arena_free(&process.arena);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK)
        return fail("cannot write the output: %s", strerror(errno));
    return status;
}
