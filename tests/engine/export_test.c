#include "engine/file.h"
#include "engine/fingerprint.h"
#include "engine/stored/archive.h"
#include "engine/stored/preamble.h"
#include "tests/support/host.h"

#include <semaphore.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

HOST_SUITE(export);

#ifdef __x86_64__
#define KEPT_FILE "version-1-x86-64.kiln"
#define FOREIGN_FILE "version-1-aarch64.kiln"
#define LEAST_CPU "x86-64"
#define BETTER_CPUS "x86-64-v3", "x86-64-v4"
#define FOREIGN_CPU "neoverse-n1"
#else
#define KEPT_FILE "version-1-aarch64.kiln"
#define FOREIGN_FILE "version-1-x86-64.kiln"
#define LEAST_CPU "armv8-a"
#define BETTER_CPUS "neoverse-n1"
#define FOREIGN_CPU "x86-64"
#endif

enum { ARCHIVE_AT = PREAMBLE_AT + PREAMBLE_BYTES };

static kiln_module *module;

static kiln_error *try_export(const char *text, const char *path) {
    return kiln_export(engine, "source.mlir", text, strlen(text), load_options, path);
}

static kiln_error *try_file(const char *path) {
    return kiln_load_file(engine, path, load_options, &module);
}

static void reset_options(void) {
    kiln_load_options_destroy(load_options);
    SUCCEEDS(kiln_load_options_create(&load_options));
}

static Allocation *contents_of(const char *path) {
    Allocation *file;
    SUCCEEDS(read_whole_file(NULL, path, SIZE_MAX, &file));
    return file;
}

static Allocation *kept_file(const char *name) {
    const char *source = getenv("KILN_SOURCE");
    cr_assert_not_null(source, "KILN_SOURCE must name the checkout");
    return contents_of(formatted("%s/tests/engine/exported/%s", source, name));
}

static kiln_error *try_bytes(const Allocation *file, size_t length) {
    return kiln_load(engine, "m", file->data, length, load_options, &module);
}

static char *preamble_at(Allocation *file, size_t which) {
    return file->data + PREAMBLE_AT + which * sizeof(uint64_t);
}

static void mend_checksum(Allocation *file) {
    Text archive = {file->data + ARCHIVE_AT, decode_number(preamble_at(file, PREAMBLE_LENGTH))};
    encode_number(preamble_at(file, PREAMBLE_CHECKSUM), fingerprint_of(archive).low64);
}

static int32_t add_one(int32_t x) { return x + 1; }

static int32_t apply_to_four(int32_t (*function)(int32_t)) { return function(4); }

static void define_kept_files_imports(void) {
    SUCCEEDS(kiln_define_function(engine, "from_host", "(i32) -> i32", (kiln_c_function)add_one));
    SUCCEEDS(kiln_define_function(engine, "apply", NULL, (kiln_c_function)apply_to_four));
}

static void keep_output(void *output, const char *text, size_t length) {
    strncat(output, text, length);
}

static void check_product(void) {
    enum { ROWS = 4000 };
    static float x[ROWS][32];
    x[ROWS - 1][3] = 5;
    kiln_value y = result_of(function_in(module, "product"),
                             ARGUMENTS(kiln_array(KILN_F32, x, SHAPE(ROWS, 32))));
    cr_assert(((float *)y.data)[0] == 0 && ((float *)y.data)[ROWS * 32 - 1] == 20);
    kiln_value_release(&y);
}

Test(export, a_file_of_version_1_still_runs) {
    char output[16] = "";
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    kiln_engine_options_on_print(options, keep_output, output);
    restart_engine(options);
    define_kept_files_imports();
    Allocation *file = kept_file(KEPT_FILE);
    SUCCEEDS(try_bytes(file, file->bytes));
    cr_assert_eq(i32_of(function_in(module, "next")), 41);
    cr_assert_eq(i32_of(function_in(module, "call_back")), 16);
    check_product();
    kiln_value x = kiln_array(KILN_F32, (float[]){1, 2}, SHAPE(2));
    FAILS(try_call(function_in(module, "pick"), ARGUMENTS(x, kiln_index(2))),
          KILN_TRAP_OUT_OF_BOUNDS, "version-1.mlir:17:8: error:");
    kiln_value z = kiln_scalar(KILN_COMPLEX_F64, (double[]){-9, 0});
    cr_assert_eq(result_of(function_in(module, "root"), ARGUMENTS(kiln_f64(8), z)).scalar.f64, 5);
    SUCCEEDS(kiln_call(function_in(module, "show"), ARGUMENTS(kiln_i64(7)), NULL, 0));
    cr_assert_str_eq(output, "77\n");

    SUCCEEDS(kiln_load_options_set_cpu(load_options, LEAST_CPU));
    SUCCEEDS(try_bytes(file, file->bytes));
    cr_assert_eq(i32_of(function_in(module, "next")), 42);
    const kiln_version *version;
    SUCCEEDS(kiln_pin(module, &version));
    cr_assert(version->state_count == 2 && version->states[1]->fate == KILN_DROPPED);
    cr_assert_str_eq(version->states[1]->name, "ring");
    kiln_unpin(version);
    check_product();
    allocation_release(file);
}

/* Of the code that is now loaded. */
static Fingerprint start_of_product(void) {
    const kiln_version *version;
    SUCCEEDS(kiln_pin(module, &version));
    Text code = {(const char *)kiln_find_function(version, "product")->entry, 400};
    Fingerprint print = fingerprint_of(code);
    kiln_unpin(version);
    return print;
}

Test(export, a_load_takes_the_best_level_that_can_run) {
    static const char *const levels[] = {LEAST_CPU, BETTER_CPUS};
    define_kept_files_imports();
    Allocation *file = kept_file(KEPT_FILE);
    SUCCEEDS(try_bytes(file, file->bytes));
    Fingerprint chosen = start_of_product(), best = {0};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        SUCCEEDS(kiln_load_options_set_cpu(load_options, levels[i]));
        kiln_error *error = try_bytes(file, file->bytes);
        if (!error) {
            cr_assert_not(same_fingerprint(best, start_of_product()));
            best = start_of_product();
        }
        kiln_error_free(error);
    }
    cr_assert(same_fingerprint(chosen, best));
    allocation_release(file);
}

Test(export, a_truncated_damaged_or_later_file_is_refused) {
    Allocation *file = kept_file(KEPT_FILE);
    for (size_t length = 4; length < file->bytes; length += length < ARCHIVE_AT ? 1 : 97)
        FAILS(try_bytes(file, length), KILN_SYNTAX_ERROR, "is truncated");
    FAILS(try_bytes(file, file->bytes - 1), KILN_SYNTAX_ERROR, "is truncated");
    size_t end = ARCHIVE_AT + decode_number(preamble_at(file, PREAMBLE_LENGTH));
    for (size_t at = ARCHIVE_AT; at < end; at += 101) {
        file->data[at] ^= 4;
        FAILS(try_bytes(file, file->bytes), KILN_SYNTAX_ERROR, "is damaged");
        file->data[at] ^= 4;
    }
    for (size_t which = PREAMBLE_FORMAT; which <= PREAMBLE_ABI; which++) {
        encode_number(preamble_at(file, which), 1000);
        FAILS(try_bytes(file, file->bytes), KILN_UNSUPPORTED, "a later version of kiln");
        encode_number(preamble_at(file, which), 1);
    }
    FAILS(try_file("/proc/self/exe"), KILN_SYNTAX_ERROR, "not a module from 'kiln export");
    allocation_release(file);
}

/* The code itself is trusted, so the module has no load function, and is not called. */
Test(export, no_false_field_is_used_unchecked_even_with_a_right_checksum) {
    SUCCEEDS(kiln_load_options_set_cpu(load_options, LEAST_CPU));
    SUCCEEDS(try_export("memref.global @g : memref<2xi8> = dense<[1, 2]>\n"
                        "func.func private @printI64(i64)\n"
                        "func.func @f(%x: memref<?xi64>, %i: index) {\n"
                        "  %n = memref.load %x[%i] : memref<?xi64>\n"
                        "  func.call @printI64(%n) : (i64) -> ()\n  return\n}",
                        "m.so"));
    Allocation *file = contents_of("m.so");
    size_t end = ARCHIVE_AT + CACHE_LINE + decode_number(file->data + ARCHIVE_AT), refused = 0;
    for (size_t at = ARCHIVE_AT; at < end; at++) {
        char flip = (char)(1 << at % 7 | (at % 3 ? 0 : 0x80));
        file->data[at] ^= flip;
        mend_checksum(file);
        kiln_error *error = try_bytes(file, file->bytes);
        refused += error != NULL;
        kiln_error_free(error);
        file->data[at] ^= flip;
    }
    cr_assert_gt(refused, (end - ARCHIVE_AT) / 2);
    allocation_release(file);
}

Test(export, code_for_another_cpu_is_an_error) {
    Allocation *file = kept_file(FOREIGN_FILE);
    FAILS(try_bytes(file, file->bytes), KILN_UNSUPPORTED, "CPUs, and this is an");
    allocation_release(file);

    SUCCEEDS(kiln_load_options_set_cpu(load_options, LEAST_CPU "," FOREIGN_CPU));
    FAILS(try_export("", "m.so"), KILN_BAD_ARGUMENT, "architectures differ");
    SUCCEEDS(kiln_load_options_set_cpu(load_options, LEAST_CPU ",pentium"));
    FAILS(try_export("", "m.so"), KILN_UNSUPPORTED, "unknown CPU 'pentium'");
    cr_assert_neq(access("m.so", F_OK), 0);

    SUCCEEDS(kiln_load_options_set_cpu(load_options, LEAST_CPU));
    SUCCEEDS(try_export(constant_module("f", 1), "m.so"));
    SUCCEEDS(kiln_load_options_set_cpu(load_options, "znver4"));
    FAILS(try_file("m.so"), KILN_UNSUPPORTED, "no code for znver4");
    reset_options();
    file = contents_of("m.so");
    char *feature = memchr(file->data + ARCHIVE_AT + CACHE_LINE, '+', file->bytes - ARCHIVE_AT);
    feature[1] = 'Z';
    mend_checksum(file);
    FAILS(try_bytes(file, file->bytes), KILN_UNSUPPORTED, "for " LEAST_CPU " (which needs Z");
    allocation_release(file);
}

static const char *counter_module(const char *type, int step, const char *more) {
    return formatted("memref.global @n : memref<%s> = dense<0>\n"
                     "func.func @f() -> i32 {\n"
                     "  %%n = memref.get_global @n : memref<%s>\n"
                     "  %%step = arith.constant %d : %s\n"
                     "  %%old = memref.atomic_rmw addi %%step, %%n[] : (%s, memref<%s>) -> %s\n"
                     "  %%wide = arith.index_cast %%old : %s to index\n"
                     "  %%r = arith.index_cast %%wide : index to i32\n"
                     "  return %%r : i32\n}\n%s",
                     type, type, step, type, type, type, type, type, more);
}

Test(export, reloads_keep_carry_and_revert_between_text_and_exported_modules) {
    kiln_function *f = function_in(load("m.so", counter_module("i32", 5, "")), "f");
    cr_assert_eq(i32_of(f), 0);
    SUCCEEDS(try_export(counter_module("i32", 100, ""), "m.so"));
    SUCCEEDS(try_file("m.so"));
    cr_assert_eq(i32_of(f), 5);
    SUCCEEDS(try_export(counter_module("i64", 1,
                                       "func.func @carry.n(%old: memref<i32>) {\n"
                                       "  %n = memref.get_global @n : memref<i64>\n"
                                       "  %x = memref.load %old[] : memref<i32>\n"
                                       "  %y = arith.extsi %x : i32 to i64\n"
                                       "  memref.store %y, %n[] : memref<i64>\n  return\n}"),
                        "m.so"));
    SUCCEEDS(try_file("m.so"));
    cr_assert_eq(i32_of(f), 105);
    SUCCEEDS(kiln_revert(module, NULL));
    cr_assert_eq(i32_of(f), 0);
    cr_assert_eq(i32_of(f), 100);
}

static void post(void *loaded, kiln_module *got, const kiln_error *error) {
    cr_assert_null(error, "%s", kiln_error_report(error));
    module = got;
    sem_post(loaded);
}

Test(export, a_watch_follows_each_export) {
    sem_t loaded;
    sem_init(&loaded, 0, 0);
    kiln_watch *watch;
    SUCCEEDS(try_export(constant_module("f", 1), "m.so"));
    SUCCEEDS(kiln_watch_file(engine, "m.so", NULL, post, &loaded, &watch));
    sem_wait(&loaded);
    kiln_function *f = function_in(module, "f");
    cr_assert_eq(i32_of(f), 1);
    SUCCEEDS(try_export(constant_module("f", 2), "m.so"));
    sem_wait(&loaded);
    cr_assert_eq(i32_of(f), 2);
    kiln_watch_stop(watch);
}

static kiln_error *give_nine(void *user UNUSED, kiln_context *context UNUSED,
                             const kiln_value *arguments UNUSED, size_t argument_count UNUSED,
                             kiln_value *results, size_t result_count UNUSED) {
    results[0] = kiln_i32(9);
    return NULL;
}

static int32_t give_three(void) { return 3; }

Test(export, an_import_binds_at_load_to_whatever_is_there) {
    static const char text[] = "func.func private @g() -> i32\nfunc.func @f() -> i32 {\n"
                               "  %x = func.call @g() : () -> i32\n  return %x : i32\n}";
    SUCCEEDS(try_export(text, "m.so"));
    FAILS(try_file("m.so"), KILN_LINK_ERROR, "source.mlir:1:1: error: '@g' is not defined");
    SUCCEEDS(try_export(constant_module("g", 6), "g.so"));
    SUCCEEDS(try_file("g.so"));
    SUCCEEDS(try_file("m.so"));
    cr_assert_eq(i32_of(function_in(module, "f")), 6);

    SUCCEEDS(kiln_define_function(engine, "g", NULL, (kiln_c_function)give_three));
    SUCCEEDS(try_export(text, "direct.so"));
    SUCCEEDS(try_file("m.so"));
    cr_assert_eq(i32_of(function_in(module, "f")), 3);
    SUCCEEDS(try_file("direct.so"));
    cr_assert_eq(i32_of(function_in(module, "f")), 3);

    SUCCEEDS(kiln_define_callback(engine, "g", NULL, give_nine, NULL));
    SUCCEEDS(try_file("m.so"));
    cr_assert_eq(i32_of(function_in(module, "f")), 9);
    FAILS(try_file("direct.so"), KILN_LINK_ERROR, "was exported as a call of a C function");
}

static const char sum_text[] = "func.func @f(%w: tensor<?xf32>, %by: f32) -> tensor<2xf32> {\n"
                               "  %b = arith.constant dense_resource<bias> : tensor<2xf32>\n"
                               "  %v = tensor.cast %w : tensor<?xf32> to tensor<2xf32>\n"
                               "  %k = tensor.splat %by : tensor<2xf32>\n"
                               "  %p = arith.mulf %v, %k : tensor<2xf32>\n"
                               "  %y = arith.addf %p, %b : tensor<2xf32>\n"
                               "  return %y : tensor<2xf32>\n}";

static void fix(size_t index, kiln_value value) {
    SUCCEEDS(kiln_load_options_fix(load_options, "f", index, &value, NULL, NULL));
}

static void bind_floats(const char *name, float *pair) {
    kiln_value array = kiln_array(KILN_F32, pair, SHAPE(2));
    SUCCEEDS(kiln_load_options_bind(load_options, name, &array, NULL, NULL));
}

static void check_sum(const char *path, float first, float second) {
    SUCCEEDS(try_file(path));
    kiln_value y = result_of(function_in(module, "f"), NULL, 0);
    HOLDS(&y, first, second);
    kiln_value_release(&y);
}

Test(export, weights_are_stored_or_left_out_and_a_load_may_give_others) {
    float w[] = {1, 0, 2}, bias[] = {100, 200}, other[] = {3, 4};
    kiln_value strided = kiln_array(KILN_F32, w, SHAPE(2));
    strided.strides[0] = 2;
    reset_options();
    fix(0, strided);
    fix(1, kiln_f32(10));
    bind_floats("bias", bias);
    SUCCEEDS(try_export(sum_text, "whole.so"));
    SUCCEEDS(kiln_load_options_set(load_options, KILN_LEAVE_OUT_WEIGHTS, 1));
    SUCCEEDS(try_export(sum_text, "bare.so"));
    check_sum("bare.so", 110, 220);

    reset_options();
    check_sum("whole.so", 110, 220);
    fix(0, kiln_array(KILN_F32, other, SHAPE(2)));
    check_sum("whole.so", 130, 240);
    FAILS(try_file("bare.so"), KILN_LINK_ERROR, "bias");
    bind_floats("bias", other);
    check_sum("whole.so", 33, 44);
    check_sum("bare.so", 33, 44);

    fix(1, kiln_f32(11));
    FAILS(try_file("whole.so"), KILN_BAD_ARGUMENT, "argument 1 of @f was fixed to another f32");
    fix(1, kiln_f32(10));
    fix(0, kiln_array(KILN_F32, w, SHAPE(3)));
    FAILS(try_file("whole.so"), KILN_BAD_ARGUMENT, "an array of f32 of sizes [2]");
    reset_options();
    bind_floats("bais", other);
    FAILS(try_file("whole.so"), KILN_NOT_FOUND, "'bais'");
}

Test(export, a_load_cannot_ask_for_what_the_code_does_not_do) {
    SUCCEEDS(try_export(constant_module("f", 1), "m.so"));
    SUCCEEDS(kiln_load_options_set(load_options, KILN_REFUSE_RAW_ACCESSES, 1));
    FAILS(try_file("m.so"), KILN_BAD_ARGUMENT, "--no-raw-accesses");
    SUCCEEDS(try_export(constant_module("f", 1), "m.so"));
    SUCCEEDS(try_file("m.so"));
    SUCCEEDS(kiln_load_options_expose(load_options, "g"));
    FAILS(try_file("m.so"), KILN_NOT_FOUND, "no function 'g'");
}

static const char table_text[] = "memref.global constant @table : memref<2xf32> = dense<[1., 2.]>\n"
                                 "memref.global @state : memref<2xf32> = dense<[1., 2.]>";

Test(export, constants_outlast_their_file_and_stay_in_static_bytes) {
    kiln_value table, state;
    SUCCEEDS(try_export(table_text, "m.so"));
    Allocation *file = contents_of("m.so");
    SUCCEEDS(try_file("m.so"));
    cr_assert_eq(truncate("m.so", 0), 0);
    SUCCEEDS(kiln_global(module, "table", &table));
    HOLDS(&table, 1, 2);
    kiln_value_release(&table);

    SUCCEEDS(kiln_load_static(engine, "s", file->data, file->bytes, NULL, &module));
    SUCCEEDS(kiln_global(module, "table", &table));
    SUCCEEDS(kiln_global(module, "state", &state));
    cr_assert_lt((size_t)((char *)table.data - file->data), file->bytes);
    cr_assert_geq((size_t)((char *)state.data - file->data), file->bytes);
    kiln_value_release(&table);
    kiln_value_release(&state);
    SUCCEEDS(kiln_module_release(module));
    allocation_release(file);
}

Test(export, the_globals_of_a_mapped_file_can_be_written) {
    kiln_value state;
    SUCCEEDS(try_export("memref.global @state : memref<2xf32> = dense<[1., 2.]>", "m.so"));
    cr_assert(truncate("m.so", SHARED_FILE_BYTES) == 0 && chmod("m.so", 0444) == 0);
    SUCCEEDS(try_file("m.so"));
    SUCCEEDS(kiln_global(module, "state", &state));
    ((float *)state.data)[1] = 5;
    HOLDS(&state, 1, 5);
    kiln_value_release(&state);
}
