#include "tests/support/host.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

kiln_engine *engine;
kiln_load_options *load_options;
char test_folder[] = "/tmp/kiln-test-XXXXXX";

void start_host(void) {
    cr_assert(mkdtemp(test_folder) && chdir(test_folder) == 0);
    restart_engine(NULL);
    SUCCEEDS(kiln_load_options_create(&load_options));
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 0));
}

static int remove_item(const char *path, const struct stat *status UNUSED, int kind UNUSED,
                       struct FTW *walk UNUSED) {
    return remove(path);
}

void stop_host(void) {
    kiln_engine_destroy(engine);
    kiln_load_options_destroy(load_options);
    nftw(test_folder, remove_item, 8, FTW_DEPTH | FTW_PHYS);
}

void restart_engine(kiln_engine_options *options) {
    kiln_engine_destroy(engine);
    SUCCEEDS(kiln_engine_create(options, &engine));
    kiln_engine_options_destroy(options);
}

const char *formatted(const char *format, ...) {
    static _Thread_local char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

const char *constant_module(const char *name, int value) {
    return formatted(
        "func.func @%s() -> i32 { %%x = arith.constant %d : i32\n return %%x : i32 }\n", name,
        value);
}

kiln_error *try_load(const char *name, const char *text) {
    return kiln_load(engine, name, text, strlen(text), load_options, NULL);
}

kiln_module *load(const char *name, const char *text) {
    kiln_module *module;
    SUCCEEDS(kiln_load(engine, name, text, strlen(text), load_options, &module));
    return module;
}

kiln_function *function_in(kiln_module *module, const char *name) {
    kiln_function *function;
    SUCCEEDS(kiln_lookup(module, name, &function));
    return function;
}

kiln_function *load_f(const char *text) { return function_in(load("test.mlir", text), "f"); }

kiln_value result_of(kiln_function *function, const kiln_value *arguments, size_t count) {
    kiln_value result = {0};
    SUCCEEDS(kiln_call(function, arguments, count, &result, 1));
    return result;
}

int32_t i32_of(kiln_function *function) { return result_of(function, NULL, 0).scalar.i32; }

kiln_error *try_call(kiln_function *function, const kiln_value *arguments, size_t count) {
    kiln_value result = {0};
    kiln_error *error = kiln_call(function, arguments, count, &result, 1);
    cr_assert(!error || result.kind == KILN_EMPTY);
    kiln_value_release(&result);
    return error;
}

bool holds_floats(const kiln_value *array, const float *expected, size_t count) {
    size_t total = 1;
    for (int d = 0; d < array->rank; d++)
        total *= (size_t)array->sizes[d];
    bool matches = array->kind == KILN_ARRAY && array->element == KILN_F32 && total == count;
    for (size_t i = 0; matches && i < count; i++) {
        int64_t offset = 0, rest = (int64_t)i;
        for (int d = array->rank; d-- > 0; rest /= array->sizes[d])
            offset += rest % array->sizes[d] * array->strides[d];
        matches = ((const float *)array->data)[offset] == expected[i];
    }
    return matches;
}

void write_text_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void count_release(void *count) { ++*(int *)count; }
