/* kiln bench: times the compilation of a module and the calls of one function. */
#include "api/cli/program.h"
#include "api/cli/timing.h"

#include <stdlib.h>

typedef struct Bench {
    Program program;
    double seconds;
    bool is_json;
} Bench;

static void print_json(double compile_seconds, const Timing *timing) {
    printf("{\"compile_seconds\": %.6g, \"calls\": %" PRId64 ", \"median_seconds\": %.6g, "
           "\"least_seconds\": %.6g, \"lower_quartile_seconds\": %.6g, "
           "\"upper_quartile_seconds\": %.6g, ",
           compile_seconds, timing->calls, timing->median, timing->least, timing->lower_quartile,
           timing->upper_quartile);
    if (timing->flops > 0)
        printf("\"flops\": %.0f, \"gflops\": %.6g, ", timing->flops,
               timing->flops / timing->median * 1e-9);
    else
        printf("\"flops\": null, \"gflops\": null, ");
    printf("\"allocations\": %" PRId64 ", \"peak_bytes\": %" PRId64 ", \"bytes_copied\": %" PRId64
           "}\n",
           timing->allocations, timing->peak_bytes, timing->bytes_copied);
}

static kiln_error *measure(Bench *bench) {
    Program *program = &bench->program;
    CHECK(open_program(program));
    double start = seconds_now();
    CHECK(load_program(program));
    double compile_seconds = seconds_now() - start;
    CHECK(prepare_call(program));
    if (!bench->is_json) {
        printf("compile  ");
        print_seconds(compile_seconds);
        putchar('\n');
    }
    Timing timing;
    CHECK(time_calls(&program->host, &program->callable, program->input.text,
                     first_fixing(&program->invocation), bench->seconds, &timing));
    if (bench->is_json)
        print_json(compile_seconds, &timing);
    else
        print_timing(&timing);
    return NULL;
}

enum { OPTION_SECONDS = FIRST_OPTION_AFTER_ARGUMENTS, OPTION_JSON };

static const struct option options[] = {
    PROGRAM_OPTIONS,
    TAKES_VALUE("seconds", OPTION_SECONDS),
    IS_FLAG("json", OPTION_JSON),
    {0},
};

static int take_seconds(Bench *bench) {
    enum { DAY = 86400 };
    char *end;
    bench->seconds = strtod(optarg, &end);
    if (end != optarg && !*end && bench->seconds >= 0 && bench->seconds <= DAY)
        return GO_ON;
    return usage_error(&bench_command, "--seconds takes a number from 0 to %d, not '%s'", DAY,
                       optarg);
}

static int take_option(void *data, int option, char **argv) {
    Bench *bench = data;
    switch (option) {
    case OPTION_SECONDS:
        return take_seconds(bench);
    case OPTION_JSON:
        bench->is_json = true;
        return GO_ON;
    default:
        return take_program_option(&bench_command, option, argv, &bench->program);
    }
}

static int bench(Arena *arena, int argc, char **argv) {
    Bench bench = {.seconds = 1};
    init_program(&bench.program, arena);
    bench.program.host.takes_output = true;
    int status = take_options(&bench_command, argc, argv, take_option, &bench);
    if (status == GO_ON)
        status = take_file_argument(&bench_command, argc, argv, &bench.program.path);
    return status == GO_ON ? close_program(&bench.program, measure(&bench)) : status;
}

const Command bench_command = {
    .name = "bench",
    .arguments = "FILE [OPTION]...",
    .summary = "Times the compilation of a module, and the calls of a function.",
    .letters = PROGRAM_LETTERS,
    .options = options,
    .help = ARGUMENT_HELP "  --seconds S           keep calling for that long; 1 by default\n"
                          "  --json                print one JSON object\n" ENGINE_HELP DEBUG_HELP,
    .examples = "  kiln bench matmul.mlir -e matmul --arg random:512x512 --arg random:512x512\n"
                "  kiln bench model.mlir --arg input.npy --threads 1 --json\n",
    .run = bench,
};
