/* kiln bench: times the compilation of a module and the calls of one function. */
#include "api/cli/program.h"
#include "api/cli/timing.h"

#include <stdlib.h>

typedef struct Bench {
    LoadedProgram program;
    double seconds;
    bool is_json, has_profile;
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
    printf("\"allocations\": %" PRId64 ", \"peak_bytes\": %" PRId64 ", \"bytes_copied\": %" PRId64,
           timing->allocations, timing->peak_bytes, timing->bytes_copied);
}

static void print_json_string(const char *text) {
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    putchar('"');
}

static void print_json_profile(Host *host, double calls) {
    printf(", \"kernels\": [");
    for (const kiln_kernel_profile *k = kiln_context_profile(host->context); k; k = k->next) {
        printf("{\"op\": \"%s\", \"file\": ", k->op);
        print_json_string(k->file);
        printf(", \"line\": %" PRIu32 ", \"lines\": [", k->line);
        for (size_t i = 0; i < k->line_count; i++)
            printf("%s%" PRIu32, i ? ", " : "", k->lines[i]);
        printf("], \"share\": %.6g, \"seconds\": %.6g, \"runs\": %.15g, \"flops\": %.15g, "
               "\"iterations\": %.15g}%s",
               k->share, k->seconds / calls, (double)k->runs / calls, (double)k->flops / calls,
               (double)k->iterations / calls, k->next ? ", " : "");
    }
    putchar(']');
}

/* The marks are in a second load, so that the times before are those of the plain code. */
static kiln_error *take_profile(Bench *bench, int64_t *calls) {
    LoadedProgram *program = &bench->program;
    CHECK(kiln_load_options_set(program->options, KILN_PROFILE, true));
    kiln_load_options_on_warning(program->options, NULL, NULL);
    CHECK(load_program(program));
    CHECK(prepare_call(program));
    return profile_calls(&program->host, &program->callable, bench->seconds, calls);
}

static kiln_error *measure(Bench *bench) {
    LoadedProgram *program = &bench->program;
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
    int64_t calls = 0;
    CHECK(bench->has_profile ? take_profile(bench, &calls) : NULL);
    if (bench->is_json) {
        print_json(compile_seconds, &timing);
        if (bench->has_profile)
            print_json_profile(&program->host, (double)calls);
        puts("}");
    } else {
        print_timing(&timing);
        if (bench->has_profile)
            print_profile(&program->host, calls, NULL);
    }
    return NULL;
}

enum { OPTION_SECONDS = FIRST_OPTION_AFTER_ARGUMENTS, OPTION_JSON, OPTION_PROFILE };

static const struct option options[] = {
    PROGRAM_OPTIONS,
    TAKES_VALUE("seconds", OPTION_SECONDS),
    IS_FLAG("json", OPTION_JSON),
    IS_FLAG("profile", OPTION_PROFILE),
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
    case OPTION_PROFILE:
        bench->has_profile = true;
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
    .help = ARGUMENT_HELP WEIGHTS_HELP
    "  --seconds S           keep calling for that long; 1 by default\n"
    "  --profile             also show each kernel's share of the time\n"
    "  --json                print one JSON object\n" ENGINE_HELP DEBUG_HELP,
    .examples = "  kiln bench matmul.mlir -e matmul --arg random:512x512 --arg random:512x512\n"
                "  kiln bench model.mlir --arg input.npy --threads 1 --json\n",
    .run = bench,
};
