/* Calls a function of an exported module with libkiln-runtime alone, and prints as mlir-runner
 * does.
 *
 *     run-exported FILE ENTRY void|i32|i64|f32|f64 */
#include <kiln/kiln.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void check(kiln_error *error) {
    if (!error)
        return;
    (void)fputs(kiln_error_report(error), stderr);
    exit(1);
}

/* Past stdio, so that in a pipe it comes before what the program printed. */
static void print_result(const kiln_value *result) {
    double number = result->element == KILN_F32 ? result->scalar.f32 : result->scalar.f64;
    if (result->element == KILN_F32 || result->element == KILN_F64)
        dprintf(STDOUT_FILENO, "%e\n", isnan(number) ? fabs(number) : number);
    else
        dprintf(STDOUT_FILENO, "%" PRId64 "\n",
                result->element == KILN_I32 ? result->scalar.i32 : result->scalar.i64);
}

int main(int argc, char **argv) {
    enum { MAX_RESULTS = 16 };
    if (argc != 4) {
        (void)fputs("usage: run-exported FILE ENTRY void|i32|i64|f32|f64\n", stderr);
        return 2;
    }
    kiln_engine *engine;
    kiln_module *module;
    kiln_function *function;
    const kiln_version *version;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_load_file(engine, argv[1], NULL, &module));
    check(kiln_lookup(module, argv[2], &function));
    check(kiln_pin(module, &version));
    size_t count = kiln_find_function(version, argv[2])->result_count;
    kiln_value results[MAX_RESULTS] = {0};
    check(kiln_call(function, NULL, 0, results, count < MAX_RESULTS ? count : MAX_RESULTS));
    if (strcmp(argv[3], "void") != 0)
        print_result(&results[0]);
    for (size_t i = 0; i < MAX_RESULTS; i++)
        kiln_value_release(&results[i]);
    kiln_engine_destroy(engine);
    return 0;
}
