#include "tests/support/host.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

HOST_SUITE(cache);

enum { PLENTY = 1 << 30 };

static void use_cache(const char *folder, int64_t bytes) {
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    SUCCEEDS(kiln_engine_options_set_cache(options, folder));
    SUCCEEDS(kiln_engine_options_set(options, KILN_CACHE_BYTES, bytes));
    restart_engine(options);
}

static kiln_module *loaded;

static bool is_hit(const char *name, const char *text) {
    const kiln_version *version;
    SUCCEEDS(kiln_pin(loaded = load(name, text), &version));
    bool from_cache = version->from_cache;
    kiln_unpin(version);
    return from_cache;
}

/* Of the files in "cache". Leaves the path of the last in `last`. */
static int64_t cached_bytes(char last[128]) {
    glob_t found = {0};
    int64_t bytes = 0;
    glob("cache/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        bytes += stat(strcpy(last, found.gl_pathv[i]), &status) == 0 ? status.st_size : 0;
    }
    globfree(&found);
    return bytes;
}

static void count_warning(void *count, const kiln_error *warning) {
    *(int *)count += strstr(kiln_error_report(warning), "warning: ") != NULL;
}

Test(cache, a_hit_has_the_same_functions_globals_imports_traps_and_warnings) {
    const char *text = "memref.global @state : memref<2xf32> = dense<[1.0, 2.0]>\n"
                       "memref.global constant @splat : memref<3xf32> = dense<7.0>\n"
                       "func.func private @expf(f32) -> f32\n func.func private @g() -> i32\n"
                       "func.func @f(%i: index) -> f32 {\n"
                       "  %m = memref.get_global @state : memref<2xf32>\n"
                       "  %x = memref.load %m[%i] : memref<2xf32>\n"
                       "  %y = call @expf(%x) : (f32) -> f32\n %n = call @g() : () -> i32\n"
                       "  memref.store %y, %m[%i] : memref<2xf32>\n return %y : f32 }\n"
                       "module attributes {transform.with_named_sequence} {\n"
                       "  transform.named_sequence @s() { transform.yield } }";
    for (int round = 0; round < 3; round++) {
        int warnings = 0;
        use_cache("made/on/demand", PLENTY);
        load("library", constant_module("g", round));
        kiln_load_options_on_warning(load_options, count_warning, &warnings);
        cr_assert(is_hit("m", text) == (round > 0) && warnings == 1);
        kiln_function *f = function_in(loaded, "f");
        kiln_value grown = result_of(f, ARGUMENTS(kiln_index(1)));
        cr_assert_float_eq(grown.scalar.f32, expf(2), 1e-5);
        FAILS(try_call(f, ARGUMENTS(kiln_index(2))), KILN_TRAP_OUT_OF_BOUNDS, "m:7:8");
        FAILS(try_call(f, ARGUMENTS(kiln_f32(2))), KILN_BAD_ARGUMENT, "must be index");
        kiln_value splat;
        SUCCEEDS(kiln_global(loaded, "splat", &splat));
        HOLDS(&splat, 7, 7, 7);
        kiln_value_release(&splat);
    }
    use_cache("made/on/demand", PLENTY);
    kiln_load_options_on_warning(load_options, NULL, NULL);
    FAILS(try_load("m", text), KILN_LINK_ERROR, "m:4:2: error: '@g' is not defined");
}

Test(cache, whatever_changes_the_code_is_a_miss) {
    const char *text = "func.func private @f() { return }";
    cr_assert(!is_hit("m", text) && !is_hit("m", text), "off by default");
    use_cache("cache", PLENTY);
    cr_assert(!is_hit("m", text) && is_hit("m", text) && !is_hit("n", text) && !is_hit("m", ""));
    const struct {
        kiln_load_setting setting;
        int value;
    } changes[] = {
        {KILN_OPT_LEVEL, 2}, {KILN_BOUNDS_CHECKS, 0}, {KILN_STRICT_FP, 1}, {KILN_DEBUG_INFO, 1}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        SUCCEEDS(kiln_load_options_set(load_options, changes[i].setting, changes[i].value));
        cr_assert(!is_hit("m", text) && is_hit("m", text));
    }
    SUCCEEDS(kiln_load_options_set_cpu(load_options, "x86-64"));
    cr_assert(!is_hit("m", text) && is_hit("m", text));
    SUCCEEDS(kiln_load_options_expose(load_options, "f"));
    cr_assert(!is_hit("m", text) && is_hit("m", text) && function_in(loaded, "f"));
}

static int32_t one(void) { return 1; }
static int32_t two(void) { return 2; }

Test(cache, an_import_binds_to_what_this_engine_has) {
    const char *text = "func.func private @g() -> i32\n"
                       "func.func @f() -> i32 { %x = call @g() : () -> i32\n return %x : i32 }";
    use_cache("cache", PLENTY);
    SUCCEEDS(kiln_define_function(engine, "g", NULL, (kiln_c_function)one));
    cr_assert(!is_hit("m", text));
    SUCCEEDS(kiln_define_function(engine, "g", NULL, (kiln_c_function)two));
    cr_assert(is_hit("m", text) && i32_of(function_in(loaded, "f")) == 2);
    SUCCEEDS(kiln_define_function(engine, "g", "() -> f32", (kiln_c_function)two));
    FAILS(try_load("m", text), KILN_LINK_ERROR, "the host defines it as () -> f32");
    use_cache("cache", PLENTY);
    load("library", constant_module("g", 3));
    cr_assert(!is_hit("m", text) && i32_of(function_in(loaded, "f")) == 3);
}

enum { N = 96, ELEMENTS = N * N };

static void expect_product(const float *weights) {
    static float identity[ELEMENTS];
    for (int i = 0; i < N; i++)
        identity[i * N + i] = 1;
    kiln_value product =
        result_of(function_in(loaded, "f"), ARGUMENTS(kiln_array(KILN_F32, identity, SHAPE(N, N))));
    cr_assert(holds_floats(&product, weights, ELEMENTS));
    kiln_value_release(&product);
}

Test(cache, packed_weights_are_kept_and_bound_ones_are_not) {
    static float weights[3][ELEMENTS];
    static char text[1024 + 2 * sizeof weights[0]];
    for (int i = 0; i < 3 * ELEMENTS; i++)
        weights[i / ELEMENTS][i % ELEMENTS] = (float)i;
    char *end = stpcpy(text, "!t = tensor<96x96xf32>\n func.func @f(%x: !t) -> !t {\n"
                             "  %w = arith.constant dense_resource<w> : !t\n"
                             "  %zero = arith.constant dense<0.0> : !t\n"
                             "  %y = linalg.matmul ins(%x, %w : !t, !t) outs(%zero : !t) -> !t\n"
                             "  return %y : !t }\n"
                             "{-# dialect_resources: { builtin: { w: \"0x04000000");
    for (size_t i = 0; i < sizeof weights[0]; i++)
        end += sprintf(end, "%02X", ((const uint8_t *)weights)[i]);
    stpcpy(end, "\" } } #-}");
    use_cache("cache", PLENTY);
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
    for (int round = 0; round < 4; round++) {
        const float *current = weights[round < 2 ? 0 : round - 1];
        kiln_value array = kiln_const_array(KILN_F32, current, SHAPE(ELEMENTS));
        if (round >= 2)
            SUCCEEDS(kiln_load_options_bind(load_options, "w", &array, NULL, NULL));
        cr_assert_eq(is_hit("m", text), round % 2);
        expect_product(current);
    }
}

Test(cache, a_damaged_or_misplaced_entry_is_a_miss_and_is_mended) {
    char path[128], other[128];
    use_cache("cache", PLENTY);
    load("m", constant_module("f", 2));
    cached_bytes(other);
    cr_assert_eq(rename(other, "another"), 0);
    load("m", constant_module("f", 1));
    int64_t bytes = cached_bytes(path);
    for (int64_t at = 0; at < 2 * bytes; at += bytes / 7) {
        int file = open(path, O_RDWR);
        char byte;
        cr_assert(at >= bytes ? ftruncate(file, at - bytes) == 0
                              : pread(file, &byte, 1, at) == 1 &&
                                    pwrite(file, &(char){byte ^ 1}, 1, at) == 1);
        close(file);
        cr_assert(!is_hit("m", constant_module("f", 1)) && is_hit("m", constant_module("f", 1)));
    }
    cr_assert_eq(rename("another", path), 0);
    cr_assert(!is_hit("m", constant_module("f", 1)) && i32_of(function_in(loaded, "f")) == 1);
}

Test(cache, the_least_recently_used_go_first_and_other_files_stay) {
    char path[128];
    use_cache("cache", PLENTY);
    load("m", constant_module("f", 100));
    int64_t limit = 5 * cached_bytes(path);
    write_text_file("cache/notes.kiln", "");
    use_cache("cache", limit);
    for (int i = 101; i < 120; i++) {
        cr_assert(!is_hit("m", constant_module("f", i)) && is_hit("m", constant_module("f", 100)));
        cr_assert_leq(cached_bytes(path), limit);
    }
    cr_assert(is_hit("m", constant_module("f", 119)) && !is_hit("m", constant_module("f", 101)));
    cr_assert_eq(access("cache/notes.kiln", F_OK), 0);
    use_cache("tiny", 10);
    cr_assert(!is_hit("m", "") && !is_hit("m", ""));
}

Test(cache, a_folder_that_cannot_be_written_costs_only_a_warning) {
    int warnings = 0;
    write_text_file("file", "");
    use_cache("file/cache", PLENTY);
    kiln_load_options_on_warning(load_options, count_warning, &warnings);
    cr_assert(i32_of(load_f(constant_module("f", 1))) == 1 && warnings == 1);
}

static bool loads_and_calls_rightly(int value) {
    const char *text = constant_module("f", value);
    kiln_module *module;
    kiln_function *f;
    kiln_value result = {0};
    return !kiln_load(engine, "m", text, strlen(text), load_options, &module) &&
           !kiln_lookup(module, "f", &f) && !kiln_call(f, NULL, 0, &result, 1) &&
           result.scalar.i32 == value;
}

Test(cache, processes_store_fetch_and_evict_in_one_folder_at_once) {
    enum { PROCESSES = 4 };
    int warnings = 0;
    use_cache("cache", 10 << 10);
    kiln_load_options_on_warning(load_options, count_warning, &warnings);
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() != 0)
            continue;
        bool is_right = true;
        for (int round = 0; round < 60; round++)
            is_right &= loads_and_calls_rightly(round % (6 + i));
        _exit(!is_right || warnings);
    }
    for (int i = 0, status; i < PROCESSES; i++)
        cr_assert(wait(&status) > 0 && status == 0);
}

Test(cache, a_store_removes_what_a_killed_writer_left_and_not_what_a_live_one_holds) {
    const char *left = "cache/0123456789abcdef0123456789abcdef.kiln-killed";
    const char *held = "cache/0123456789abcdef0123456789abcdef.kiln-living";
    cr_assert_eq(mkdir("cache", 0700), 0);
    write_text_file(left, "half of an entry");
    int writer = open(held, O_WRONLY | O_CREAT, 0600);
    cr_assert_eq(flock(writer, LOCK_EX), 0);
    use_cache("cache", PLENTY);
    cr_assert(!is_hit("m", constant_module("f", 1)) && is_hit("m", constant_module("f", 1)));
    cr_assert(access(left, F_OK) != 0 && access(held, F_OK) == 0 && close(writer) == 0);
}
