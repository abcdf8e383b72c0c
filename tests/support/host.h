/* A host of the public API, for the suites that test it. Each test has an engine of its own. */
#pragma once

#include "dialects/core/support/base.h"
#include "kiln/kiln.h"

#include <criterion/criterion.h>

extern kiln_engine *engine;
/* What `load` uses. They start as the quick path. */
extern kiln_load_options *load_options;
/* A new empty folder, which is also the current one. */
extern char test_folder[];

void start_host(void);
void stop_host(void);
#define HOST_SUITE(name) TestSuite(name, .init = start_host, .fini = stop_host, .timeout = 60)

/* Destroys the engine and makes another. Takes `options`, which may be NULL. */
void restart_engine(kiln_engine_options *options);

#define SUCCEEDS(call)                                                                             \
    do {                                                                                           \
        kiln_error *error_ = (call);                                                               \
        cr_assert_null(error_, "%s", kiln_error_report(error_));                                   \
    } while (0)

/* `words` are somewhere in the error's report. */
#define FAILS(call, code, words)                                                                   \
    do {                                                                                           \
        kiln_error *error_ = (call);                                                               \
        cr_assert(kiln_error_code(error_) == (code) && strstr(kiln_error_report(error_), words),   \
                  "got code %d: %s", kiln_error_code(error_), kiln_error_report(error_));          \
        kiln_error_free(error_);                                                                   \
    } while (0)

/* Each of these is an array, then its length. */
#define ARGUMENTS(...) (kiln_value[]){__VA_ARGS__}, COUNT_OF(((kiln_value[]){__VA_ARGS__}))
/* A rank, then the sizes. */
#define SHAPE(...) (int)INTS(__VA_ARGS__).count, INTS(__VA_ARGS__).items

/* Good until the next use of either. */
PRINTF_LIKE(1, 2) const char *formatted(const char *format, ...);
/* A module whose function `name` returns the i32 `value`. */
const char *constant_module(const char *name, int value);

MUST_USE kiln_error *try_load(const char *name, const char *text);
kiln_module *load(const char *name, const char *text);
kiln_function *function_in(kiln_module *module, const char *name);
/* The function @f of `text`, loaded as "test.mlir". */
kiln_function *load_f(const char *text);

/* Both need a function with one result. The caller releases it. */
kiln_value result_of(kiln_function *function, const kiln_value *arguments, size_t count);
int32_t i32_of(kiln_function *function);
/* Calls a function with one result, and lets go of that. */
MUST_USE kiln_error *try_call(kiln_function *function, const kiln_value *arguments, size_t count);

/* Whether an f32 array holds these elements, in row-major order. */
bool holds_floats(const kiln_value *array, const float *expected, size_t count);
#define HOLDS(array, ...)                                                                          \
    cr_assert(holds_floats(array, (float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__}))))

void write_text_file(const char *path, const char *text);
/* A `release` for kiln_load_options_bind, which adds 1 to an int. */
void count_release(void *count);
