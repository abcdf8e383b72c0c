#include "tests/support/host.h"

HOST_SUITE(reload);

static const char caller[] =
    "func.func private @g() -> i32\n"
    "func.func @f() -> i32 { %x = call @g() : () -> i32\n return %x : i32 }";

static kiln_draft *draft_of(const char *name, const char *text) {
    kiln_draft *draft;
    SUCCEEDS(kiln_prepare(engine, name, text, strlen(text), load_options, &draft));
    return draft;
}

Test(reload, a_handle_follows_new_code_and_a_new_signature_and_says_when_it_is_gone) {
    kiln_module *module = load("m", constant_module("f", 1));
    kiln_function *f = function_in(module, "f");
    uint64_t first = kiln_generation(module);
    cr_assert_eq(load("m", constant_module("f", 2)), module);
    cr_assert(i32_of(f) == 2 && function_in(module, "f") == f && kiln_generation(module) > first);
    load("m", "func.func @f(%x: f64) -> f64 { return %x : f64 }");
    cr_assert_eq(result_of(f, ARGUMENTS(kiln_f64(0.5))).scalar.f64, 0.5);
    load("m", constant_module("other", 3));
    FAILS(try_call(f, NULL, 0), KILN_NOT_FOUND, "'m' no longer has the function '@f'");
    load("m", constant_module("f", 4));
    cr_assert_eq(i32_of(f), 4);
}

Test(reload, a_failed_load_changes_nothing) {
    kiln_module *module = load("m", constant_module("f", 1));
    uint64_t generation = kiln_generation(module);
    FAILS(try_load("m", "func.func @f( {"), KILN_SYNTAX_ERROR, "m:1:");
    FAILS(try_load("m", "func.func @f() -> i32 { return }"), KILN_INVALID_IR, "m:1:");
    FAILS(try_load("m", caller), KILN_LINK_ERROR, "m:1:1: error: '@g' is not defined");
    cr_assert(i32_of(function_in(module, "f")) == 1 && kiln_generation(module) == generation);
}

Test(reload, calls_between_modules_follow_and_are_never_broken) {
    kiln_module *library = load("library", constant_module("g", 1));
    kiln_function *f = load_f(caller);
    load("library", constant_module("g", 2));
    cr_assert_eq(i32_of(f), 2);
    FAILS(try_load("library", ""), KILN_LINK_ERROR, "would no longer be defined");
    FAILS(try_load("library", "func.func @g() { return }"), KILN_LINK_ERROR,
          "defines it as () -> ()");
    FAILS(try_load("rival", constant_module("g", 3)), KILN_LINK_ERROR, "both");
    FAILS(kiln_unload(library), KILN_LINK_ERROR, "'test.mlir' calls '@g'");
    cr_assert_eq(i32_of(f), 2);
}

Test(reload, modules_may_share_a_name_that_nobody_imports) {
    kiln_function *first = function_in(load("a", constant_module("g", 1)), "g");
    kiln_function *second = function_in(load("b", constant_module("g", 2)), "g");
    cr_assert(i32_of(first) == 1 && i32_of(second) == 2);
    FAILS(try_load("c", caller), KILN_LINK_ERROR, "both");
}

Test(reload, a_function_moves_between_modules_in_one_commit) {
    load("a", constant_module("g", 1));
    kiln_function *f = load_f(caller);
    kiln_draft *drafts[] = {draft_of("a", ""), draft_of("b", constant_module("g", 2))};
    cr_assert_eq(i32_of(f), 1);
    kiln_module *modules[2];
    SUCCEEDS(kiln_commit(engine, drafts, 2, modules));
    cr_assert(i32_of(f) == 2 && i32_of(function_in(modules[1], "g")) == 2);
}

Test(reload, a_commit_with_one_bad_draft_commits_none) {
    kiln_function *h = function_in(load("a", constant_module("h", 1)), "h");
    kiln_draft *unbound[] = {draft_of("a", constant_module("h", 2)), draft_of("b", caller)};
    FAILS(kiln_commit(engine, unbound, 2, NULL), KILN_LINK_ERROR, "'@g'");
    kiln_draft *namesakes[] = {draft_of("a", ""), draft_of("a", "")};
    FAILS(kiln_commit(engine, namesakes, 2, NULL), KILN_BAD_ARGUMENT, "two drafts are named 'a'");
    kiln_draft *once = draft_of("a", "");
    FAILS(kiln_commit(engine, (kiln_draft *[]){once, once}, 2, NULL), KILN_BAD_ARGUMENT, "two");
    kiln_draft_destroy(draft_of("a", ""));
    draft_of("left to the engine", "");
    cr_assert_eq(i32_of(h), 1);
}

static const char *half_of_parity(const char *name, const char *other, int at_zero) {
    return formatted(
        "func.func private @%s(i64) -> i32\n"
        "func.func @%s(%%n: i64) -> i32 {\n"
        "  %%one = arith.constant 1 : i64\n %%done = arith.cmpi slt, %%n, %%one : i64\n"
        "  cf.cond_br %%done, ^end, ^more\n"
        "^end: %%answer = arith.constant %d : i32\n return %%answer : i32\n"
        "^more: %%m = arith.subi %%n, %%one : i64\n"
        "  %%x = call @%s(%%m) : (i64) -> i32\n return %%x : i32 }",
        other, name, at_zero, other);
}

Test(reload, modules_may_call_each_other_until_the_stack_is_short) {
    kiln_draft *drafts[] = {draft_of("a", half_of_parity("even", "odd", 1)),
                            draft_of("b", half_of_parity("odd", "even", 0))};
    kiln_module *modules[2];
    SUCCEEDS(kiln_commit(engine, drafts, 2, modules));
    kiln_function *even = function_in(modules[0], "even");
    FAILS(try_call(even, ARGUMENTS(kiln_i64(1L << 40))), KILN_TRAP_STACK_OVERFLOW, "stack");
    cr_assert_eq(result_of(even, ARGUMENTS(kiln_i64(100))).scalar.i32, 1);
    cr_assert_eq(result_of(even, ARGUMENTS(kiln_i64(7))).scalar.i32, 0);
}

Test(reload, arrays_and_vectors_pass_between_modules) {
    load("library", "!t = tensor<?xf32>\n"
                    "func.func @g(%x: !t {bufferization.writable = true}, %v: vector<2xf32>)\n"
                    "    -> (!t, vector<2xf32>, memref<f32>) {\n"
                    "  %y = arith.addf %x, %x : !t\n %w = arith.addf %v, %v : vector<2xf32>\n"
                    "  %m = memref.alloc() : memref<f32>\n"
                    "  return %y, %w, %m : !t, vector<2xf32>, memref<f32> }");
    kiln_function *f = load_f(
        "!t = tensor<?xf32>\n"
        "func.func private @g(!t, vector<2xf32>) -> (!t, vector<2xf32>, memref<f32>)\n"
        "func.func @f(%x: !t) -> (!t, f32) {\n"
        "  %v = arith.constant dense<[1.0, 5.0]> : vector<2xf32>\n"
        "  %y, %w, %m = call @g(%x, %v) : (!t, vector<2xf32>) -> (!t, vector<2xf32>, memref<f32>)\n"
        "  memref.dealloc %m : memref<f32>\n"
        "  %z = arith.addf %x, %y : !t\n %e = vector.extract %w[1] : f32 from vector<2xf32>\n"
        "  return %z, %e : !t, f32 }");
    kiln_value input = kiln_array(KILN_F32, (float[]){1, 2}, SHAPE(2)), results[2] = {0};
    SUCCEEDS(kiln_call(f, &input, 1, results, 2));
    HOLDS(&input, 1, 2);
    HOLDS(&results[0], 3, 6);
    cr_assert_eq(results[1].scalar.f32, 10);
    kiln_value_release(&results[0]);
}

static kiln_error *reload_library(void *still_in_use, kiln_context *context UNUSED,
                                  const kiln_value *arguments UNUSED, size_t argument_count UNUSED,
                                  kiln_value *results UNUSED, size_t result_count UNUSED) {
    load("library", constant_module("g", 2));
    load("library", constant_module("g", 3));
    load("test.mlir", caller);
    *(size_t *)still_in_use = kiln_collect(engine);
    return NULL;
}

Test(reload, a_call_sees_every_module_as_it_stood_and_holds_only_those_versions) {
    size_t still_in_use = 0;
    SUCCEEDS(kiln_define_callback(engine, "reload", NULL, reload_library, &still_in_use));
    load("library", constant_module("g", 1));
    kiln_function *f = load_f("func.func private @g() -> i32\n func.func private @reload()\n"
                              "func.func @f() -> i32 { call @reload() : () -> ()\n"
                              "  %x = call @g() : () -> i32\n return %x : i32 }");
    cr_assert_eq(i32_of(f), 1);
    cr_assert_eq(still_in_use, 2);
    cr_assert(i32_of(f) == 3 && kiln_collect(engine) == 0);
}

Test(reload, a_pinned_version_gives_an_error_once_its_import_has_gone) {
    kiln_module *library = load("library", constant_module("g", 1)), *module = load("m", caller);
    const kiln_version *version;
    kiln_context *context;
    SUCCEEDS(kiln_pin(module, &version));
    SUCCEEDS(kiln_context_create(engine, &context));
    int (*f)(kiln_context *, int32_t *) = (__typeof__(f))version->functions[0]->entry;
    int32_t result = 0;
    SUCCEEDS(kiln_unload(module));
    cr_assert(f(context, &result) == 0 && result == 1);
    SUCCEEDS(kiln_unload(library));
    cr_assert_neq(f(context, &result), 0);
    FAILS(kiln_context_error(context), KILN_LINK_ERROR, "'@g' has changed or gone");
}

Test(reload, an_unloaded_module_gives_errors_until_it_is_loaded_again) {
    kiln_module *module = load("m", constant_module("f", 1));
    kiln_function *f = function_in(module, "f");
    SUCCEEDS(kiln_unload(module));
    SUCCEEDS(kiln_unload(module));
    cr_assert_eq(kiln_generation(module), 0);
    FAILS(try_call(f, NULL, 0), KILN_NOT_FOUND, "'m'");
    FAILS(kiln_lookup(module, "f", &f), KILN_NOT_FOUND, "'m' has been unloaded");
    cr_assert(load("m", constant_module("f", 2)) == module && i32_of(f) == 2);
}

Test(reload, a_released_module_stays_within_reach_of_a_pinned_importer) {
    kiln_module *library = load("library", constant_module("g", 1));
    kiln_module *user =
        load("user", "func.func private @g() -> i32\n"
                     "func.func @f() -> i32 { %x = call @g() : () -> i32\n return %x : i32 }");
    FAILS(kiln_module_release(library), KILN_LINK_ERROR, "'user' calls '@g'");
    const kiln_version *version;
    kiln_context *context;
    SUCCEEDS(kiln_pin(user, &version));
    SUCCEEDS(kiln_context_create(engine, &context));
    SUCCEEDS(kiln_module_release(user));
    SUCCEEDS(kiln_module_release(library));
    cr_assert_eq(i32_of(function_in(load("library", constant_module("g", 2)), "g")), 2);
    int (*f)(kiln_context *, int32_t *) =
        (int (*)(kiln_context *, int32_t *))kiln_find_function(version, "f")->entry;
    cr_assert_neq(f(context, &(int32_t){0}), 0);
    FAILS(kiln_context_error(context), KILN_LINK_ERROR, "has changed or gone");
    kiln_unpin(version);
    cr_assert_eq(kiln_collect(engine), 0);
}
