#include "tests/support/host.h"

#include <stdio.h>
#include <unistd.h>

HOST_SUITE(api);

Test(api, a_missing_or_wrong_argument_is_an_error) {
    kiln_module *module = load("m", constant_module("f", 1));
    kiln_function *f = function_in(module, "f");
    kiln_context *context, *foreign;
    kiln_engine *other;
    kiln_engine_options *options;
    SUCCEEDS(kiln_context_create(engine, &context));
    SUCCEEDS(kiln_engine_create(NULL, &other));
    SUCCEEDS(kiln_context_create(other, &foreign));
    SUCCEEDS(kiln_engine_options_create(&options));
    kiln_error *errors[] = {
        kiln_engine_create(NULL, NULL),
        kiln_engine_options_set(options, KILN_THREADS, -1),
        kiln_engine_options_set(options, 99, 1),
        kiln_engine_options_set_cache(options, ""),
        kiln_engine_options_set_allocator(options, &(kiln_allocator){0}),
        kiln_define_function(engine, "g", NULL, NULL),
        kiln_define_callback(engine, NULL, NULL, NULL, NULL),
        kiln_add_library(engine, ""),
        kiln_load_options_set(load_options, KILN_OPT_LEVEL, 4),
        kiln_load_options_set(load_options, KILN_STRICT_FP, 2),
        kiln_load_options_set(load_options, 99, 1),
        kiln_load(engine, NULL, "", 0, NULL, NULL),
        kiln_load(engine, "m", NULL, 1, NULL, NULL),
        kiln_load_file(engine, NULL, NULL, NULL),
        kiln_load_in_background(NULL, "m", "", 0, NULL, NULL, NULL),
        kiln_watch_file(engine, NULL, NULL, NULL, NULL, NULL),
        kiln_commit(engine, (kiln_draft *[]){NULL}, 1, NULL),
        kiln_unload(NULL),
        kiln_lookup(module, "f", NULL),
        kiln_global(module, NULL, NULL),
        kiln_pin(NULL, NULL),
        kiln_call(NULL, NULL, 0, NULL, 0),
        kiln_call(f, NULL, 0, NULL, 1),
        kiln_call_in(foreign, f, NULL, 0, &(kiln_value){0}, 1),
        kiln_context_set(context, 99, 1),
        kiln_allocate(context, KILN_OTHER, 0, NULL, &(kiln_value){0}),
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        FAILS(errors[i], KILN_BAD_ARGUMENT, "error: ");
    kiln_engine_options_destroy(options);
    kiln_engine_destroy(other);
    cr_assert_eq(i32_of(f), 1);
}

Test(api, what_cannot_fail_accepts_null) {
    kiln_engine_destroy(NULL);
    kiln_engine_options_destroy(NULL);
    kiln_engine_options_on_print(NULL, NULL, NULL);
    kiln_load_options_destroy(NULL);
    kiln_load_options_on_warning(NULL, NULL, NULL);
    kiln_draft_destroy(NULL);
    kiln_watch_stop(NULL);
    kiln_context_destroy(NULL);
    kiln_context_cancel(NULL);
    kiln_context_resume(NULL);
    kiln_value_release(NULL);
    kiln_owner_release(NULL);
    kiln_unpin(NULL);
    kiln_error_free(NULL);
    cr_assert(kiln_error_code(NULL) == KILN_OK && !*kiln_error_report(NULL));
    cr_assert(!kiln_collect(NULL) && !kiln_generation(NULL) && !kiln_find_function(NULL, "f"));
    cr_assert_eq(kiln_context_statistic(NULL, KILN_ALLOCATIONS), 0);
    cr_assert_eq(kiln_scalar(KILN_F32, NULL).kind, KILN_EMPTY);
}

Test(api, text_ends_at_its_length_and_a_file_is_named_in_its_errors) {
    SUCCEEDS(kiln_load(engine, "m", "module {}nonsense", strlen("module {}"), NULL, NULL));
    FAILS(kiln_load_file(engine, "absent.mlir", NULL, NULL), KILN_NOT_FOUND, "absent.mlir");
    FAILS(kiln_load_file(engine, ".", NULL, NULL), KILN_SYSTEM_ERROR, "directory");
    write_text_file("bad.mlir", "\nfunc.func @f() { return %x : i32 }");
    FAILS(kiln_load_file(engine, "bad.mlir", NULL, NULL), KILN_SYNTAX_ERROR,
          "bad.mlir:2:25: error");
    SUCCEEDS(kiln_load_options_set_cpu(load_options, "haswel"));
    FAILS(try_load("m", ""), KILN_UNSUPPORTED, "did you mean 'haswell'?");
}

Test(api, a_version_describes_its_public_functions_and_its_globals) {
    kiln_module *module =
        load("m", "memref.global @state : memref<4xi8> = dense<0>\n"
                  "func.func private @hidden() { return }\n"
                  "func.func @\"odd name\"(%t: tensor<?x3xf16>, %m: memref<*xf64>,\n"
                  "    %w: memref<f32>, %x: f32) -> f32 {\n"
                  "  memref.store %x, %w[] : memref<f32>\n return %x : f32 }\n"
                  "func.func @second() { return }");
    const kiln_version *version;
    SUCCEEDS(kiln_pin(module, &version));
    cr_assert(version->function_count == 2 && version->generation == kiln_generation(module));
    const kiln_function_info *f = version->functions[0];
    cr_assert(f == kiln_find_function(version, "odd name") &&
              !kiln_find_function(version, "hidden"));
    cr_assert_str_eq(f->signature, "(tensor<?x3xf16>, memref<*xf64>, memref<f32>, f32) -> f32");
    const kiln_type *t = f->arguments[0];
    cr_assert(t->kind == KILN_ARRAY && t->element == KILN_F16 && t->flags == KILN_TENSOR);
    cr_assert(t->rank == 2 && t->sizes[0] == KILN_DYNAMIC && t->sizes[1] == 3);
    cr_assert(f->arguments[1]->rank == KILN_UNRANKED && f->arguments[1]->flags == 0);
    cr_assert(f->arguments[2]->flags == KILN_WRITTEN && f->results[0]->kind == KILN_SCALAR);
    cr_assert(version->global_count == 1 && version->globals[0]->type->flags == KILN_WRITTEN);
    cr_assert_str_eq(version->globals[0]->name, "state");
    kiln_unpin(version);
    FAILS(kiln_lookup(module, "secnd", &(kiln_function *){NULL}), KILN_NOT_FOUND, "'second'?");
}

Test(api, a_private_function_can_be_exposed) {
    SUCCEEDS(kiln_load_options_expose(load_options, "f"));
    SUCCEEDS(kiln_call(load_f("func.func private @f() { return }"), NULL, 0, NULL, 0));
    FAILS(try_load("m", ""), KILN_NOT_FOUND, "there is no function 'f'");
}

static void append(void *printed, const char *text, size_t length) {
    strncat(printed, text, length);
}

Test(api, what_a_program_prints_goes_to_the_callback) {
    char printed[32] = "";
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    kiln_engine_options_on_print(options, append, printed);
    restart_engine(options);
    kiln_function *f = load_f("func.func @f(%x: f32) { vector.print %x : f32\n return }");
    SUCCEEDS(kiln_call(f, ARGUMENTS(kiln_f32(1.5F)), NULL, 0));
    cr_assert_str_eq(printed, "1.5\n");
}

Test(api, the_perf_map_gives_each_version_an_address_of_its_own) {
    SUCCEEDS(kiln_load_options_set(load_options, KILN_PERF_MAP, 1));
    char path[64], map[512] = "";
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    unlink(path);
    uintptr_t entries[3];
    for (int i = 0; i < 3; i++) {
        const kiln_version *version;
        SUCCEEDS(kiln_pin(load("m\nline", constant_module("f", i)), &version));
        entries[i] = (uintptr_t)version->functions[0]->entry;
        kiln_unpin(version);
    }
    FILE *file = fopen(path, "r");
    cr_assert(fread(map, 1, sizeof map - 1, file) > 0 && fclose(file) == 0 && unlink(path) == 0);
    cr_assert(entries[0] != entries[2] && strstr(map, " entry.f [m?line]\n"));
    for (int i = 0; i < 3; i++)
        cr_assert(strstr(map, formatted("%" PRIxPTR " ", entries[i])), "%s", map);
}

Test(api, the_header_and_the_library_agree_on_their_version) {
    const char *start = formatted("%d.%d.", KILN_VERSION_MAJOR, KILN_VERSION_MINOR);
    cr_assert_eq(strncmp(kiln_library_version(), start, strlen(start)), 0);
}
