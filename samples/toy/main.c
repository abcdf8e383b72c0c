/* toy [--emit] [--trace-patterns] [--print-ir-after=PASSES] FILE: runs a Toy program, or with
 * --emit prints its IR. */
#include "../check.h"
#include "toy.h"

#include <getopt.h>

static void print_trace(void *user, const char *text, size_t length) {
    (void)fwrite(text, 1, length, user);
}

/* NULL if it cannot be read. */
static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return NULL;
    char *text = NULL;
    bool is_empty = getdelim(&text, &(size_t){0}, '\0', file) < 0, has_failed = ferror(file);
    (void)fclose(file);
    if (is_empty || has_failed) {
        free(text);
        text = has_failed ? NULL : calloc(1, 1);
    }
    return text;
}

static void run(kiln_ir *ir, const kiln_trace *trace) {
    kiln_load_options *options;
    kiln_module *module;
    kiln_function *main;
    check(kiln_load_options_create(&options));
    check(kiln_load_options_set_trace(options, trace));
    check(kiln_ir_load(ir, options, &module));
    kiln_load_options_destroy(options);
    check(kiln_lookup(module, "main", &main));
    check(kiln_call(main, NULL, 0, NULL, 0));
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"emit", no_argument, NULL, 'e'},
                                            {"trace-patterns", no_argument, NULL, 't'},
                                            {"print-ir-after", required_argument, NULL, 'p'},
                                            {0}};
    kiln_trace trace = {sizeof trace, .print = print_trace, .user = stderr};
    bool emits = false, is_misused = false;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        emits |= option == 'e';
        trace.flags |= option == 't' ? KILN_TRACE_HOST_PATTERNS : 0;
        trace.passes = option == 'p' ? optarg : trace.passes;
        is_misused |= option == '?';
    }
    if (is_misused || optind + 1 != argc) {
        (void)fputs("usage: toy [--emit] [--trace-patterns] [--print-ir-after=PASSES] FILE\n",
                    stderr);
        return 2;
    }
    const char *path = argv[optind];
    char *text = read_file(path);
    if (!text) {
        perror(path);
        return 1;
    }

    kiln_engine *engine;
    kiln_ir *ir;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_plugin_init(engine));
    check(kiln_ir_create(engine, path, NULL, 0, &ir));
    check(toy_parse(ir, path, text));
    free(text);
    if (emits)
        (void)fputs(kiln_ir_print(ir, kiln_ir_module(ir)), stdout);
    else
        run(ir, &trace);
    kiln_ir_destroy(ir);
    kiln_engine_destroy(engine);
    return 0;
}
