/* kiln export: compiles a module ahead of time. */
#include "api/cli/program.h"

#include <sys/stat.h>

typedef struct Exporting {
    LoadedProgram program;
    const char *output;
    Strings entries;
    bool leaves_out_weights;
} Exporting;

static kiln_error *export_program(Exporting *exporting) {
    LoadedProgram *program = &exporting->program;
    if (!exporting->entries.count && !fixes_any(&program->invocation))
        program->invocation.entry = NULL;
    CHECK(open_program(program));
    for (size_t i = 0; i < exporting->entries.count; i++)
        CHECK(kiln_load_options_expose(program->options, exporting->entries.items[i]));
    CHECK(kiln_load_options_set(program->options, KILN_LEAVE_OUT_WEIGHTS,
                                exporting->leaves_out_weights));
    const Input *input = &program->input;
    begin_progress(&program->host.progress, "compiling");
    kiln_error *error = kiln_export(program->host.engine, input->name, input->text.data,
                                    input->text.length, program->options, exporting->output);
    end_progress(&program->host.progress);
    return error;
}

enum { OPTION_LEAVE_OUT = FIRST_OPTION_AFTER_ARGUMENTS, OPTION_PROFILE };

static const struct option options[] = {
    PROGRAM_OPTIONS,
    TAKES_VALUE("o", 'o'),
    TAKES_VALUE("output", 'o'),
    IS_FLAG("leave-out-weights", OPTION_LEAVE_OUT),
    IS_FLAG("profile", OPTION_PROFILE),
    {0},
};

static int take_option(void *data, int option, char **argv) {
    Exporting *exporting = data;
    LoadedProgram *program = &exporting->program;
    switch (option) {
    case 'o':
        exporting->output = optarg;
        return GO_ON;
    case OPTION_LEAVE_OUT:
        exporting->leaves_out_weights = true;
        return GO_ON;
    case OPTION_PROFILE:
        program->host.settings.profile = true;
        return GO_ON;
    default: {
        int status = take_program_option(&export_command, option, argv, program);
        if (option == 'e')
            PUSH(program->host.settings.arena, &exporting->entries, program->invocation.entry);
        return status;
    }
    }
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static int run(Arena *arena, int argc, char **argv) {
    Exporting exporting = {0};
    LoadedProgram *program = &exporting.program;
    init_program(program, arena);
    int status = take_options(&export_command, argc, argv, take_option, &exporting);
    if (status == GO_ON)
        status = take_file_argument(&export_command, argc, argv, &program->path);
    if (status == GO_ON && (!exporting.output || strcmp(exporting.output, "-") == 0))
        status = usage_error(&export_command, "expected -o NAME.so or -o NAME.o");
    if (status == GO_ON && is_same_file(program->path, exporting.output))
        status =
            usage_error(&export_command, "'%s' is the input, and would be lost", exporting.output);
    return status == GO_ON ? close_program(program, export_program(&exporting)) : status;
}

const Command export_command = {
    .name = "export",
    .arguments = "FILE -o NAME.so|NAME.o [OPTION]...",
    .summary = "Compiles a module ahead of time, to run with no compiler.",
    .letters = PROGRAM_LETTERS "o:",
    .options = options,
    .help = "  -o NAME.so            a module to load in place of FILE\n"
            "  -o NAME.o             or an object to link in, with NAME.h beside it\n"
            "  --cpu A,B             hold code for those CPUs; by default, for any of this kind\n"
            "  -e, --entry NAME      export that function too, even if it is private\n"
            "  --fix VALUE           fix that function's next argument, as 'kiln run' does\n"
            "  --fix-sizes VALUE     or only its sizes\n"
            "  --arg VALUE           or leave it as it is\n" WEIGHTS_HELP
            "  --leave-out-weights   store no bound or fixed array, so that each load gives them\n"
            "  --profile             let 'kiln bench --profile' time its kernels\n"
            "  --c-libs A,B          call these libraries' functions directly\n" DEBUG_HELP
            "It also takes the options of 'kiln run' that say how to compile, such as -O0.\n",
    .examples = "  kiln export blur.mlir -o blur.so\n"
                "  kiln export blur.mlir -o blur.o --cpu neoverse-n1\n"
                "  kiln export net.mlir -o net.so -e predict --fix weights.npy\n",
    .run = run,
};
