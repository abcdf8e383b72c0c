#include "tests/support/host.h"

#include <stdio.h>
#include <stdlib.h>

HOST_SUITE(globals);

/* @f adds `step` to a global of that type, and returns it. */
static kiln_function *counter(const char *type, int step) {
    return load_f(formatted(
        "memref.global \"private\" @count : memref<%s> = dense<100>\n"
        "func.func @f() -> %s {\n %%m = memref.get_global @count : memref<%s>\n"
        "  %%old = memref.load %%m[] : memref<%s>\n %%step = arith.constant %d : %s\n"
        "  %%new = arith.addi %%old, %%step : %s\n %s memref.store %%new, %%m[] : memref<%s>\n"
        "  return %%new : %s }",
        type, type, type, type, step, type, type, step ? "" : "//", type, type));
}

static kiln_value global_of(kiln_module *module, const char *name) {
    kiln_value view;
    SUCCEEDS(kiln_global(module, name, &view));
    return view;
}

Test(globals, a_mutable_one_keeps_its_contents_while_its_name_and_type_last) {
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
    cr_assert_eq(i32_of(counter("i32", 1)), 101);
    cr_assert_eq(i32_of(counter("i32", 10)), 111);
    cr_assert_eq(i32_of(counter("i32", 0)), 111);
    load("test.mlir", "memref.global \"private\" @count : memref<i32> = dense<100>");
    cr_assert_eq(i32_of(counter("i32", 1)), 112);
    cr_assert_eq(result_of(counter("i64", 1), NULL, 0).scalar.i64, 101);
}

Test(globals, one_of_ml_program_keeps_its_contents_too) {
    const char *text =
        "ml_program.global private mutable @state(dense<1.0> : tensor<2xf32>) : tensor<2xf32>\n"
        "func.func @f() -> tensor<2xf32> {\n"
        "  %x = ml_program.global_load @state : tensor<2xf32>\n"
        "  %y = arith.addf %x, %x : tensor<2xf32>\n"
        "  ml_program.global_store @state = %y : tensor<2xf32>\n"
        "  return %x : tensor<2xf32> }";
    SUCCEEDS(try_call(load_f(text), NULL, 0));
    kiln_value before = result_of(load_f(text), NULL, 0);
    kiln_value after = global_of(load("test.mlir", text), "state");
    HOLDS(&before, 2, 2);
    HOLDS(&after, 4, 4);
    kiln_value_release(&before);
    kiln_value_release(&after);
}

Test(globals, contents_are_kept_when_the_alignment_grows) {
    kiln_value first = global_of(load("m", "memref.global @g : memref<f32> = dense<1.0>"), "g");
    *(float *)first.data = 5;
    kiln_value second = global_of(
        load("m", "memref.global @g : memref<f32> = dense<1.0> {alignment = 65536}"), "g");
    HOLDS(&second, 5);
    cr_assert_eq((uintptr_t)second.data % 65536, 0);
    kiln_value_release(&first);
    kiln_value_release(&second);
}

Test(globals, a_view_is_written_through_and_outlives_the_engine) {
    kiln_module *module = load("m", "memref.global @g : memref<2xf32> = dense<[1.0, 2.0]>\n"
                                    "memref.global constant @fixed : memref<2xf32> = dense<7.0>\n"
                                    "func.func @f() -> memref<2xf32> {\n"
                                    "  %m = memref.get_global @g : memref<2xf32>\n"
                                    "  return %m : memref<2xf32> }");
    kiln_value views[] = {global_of(module, "g"), global_of(module, "fixed"),
                          result_of(function_in(module, "f"), NULL, 0)};
    FAILS(kiln_global(module, "fixd", views), KILN_NOT_FOUND, "did you mean 'fixed'?");
    restart_engine(NULL);
    cr_assert(views[0].flags == 0 && views[1].flags == KILN_READ_ONLY);
    *(float *)views[0].data = 9;
    kiln_value_release(&views[0]);
    HOLDS(&views[1], 7, 7);
    HOLDS(&views[2], 9, 2);
    kiln_value_release(&views[1]);
    kiln_value_release(&views[2]);
}

Test(globals, a_view_of_one_is_an_alias_as_a_memref_and_a_value_as_a_tensor) {
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
    kiln_module *module = load(
        "m",
        "memref.global \"private\" @g : memref<f32> = dense<1.0>\n"
        "func.func @f(%t: tensor<f32>, %m: memref<f32>) -> (f32, f32, f32) {\n"
        "  %g = memref.get_global @g : memref<f32>\n %nine = arith.constant 9.0 : f32\n"
        "  %before = memref.load %m[] : memref<f32>\n memref.store %nine, %g[] : memref<f32>\n"
        "  %after = memref.load %m[] : memref<f32>\n %kept = tensor.extract %t[] : tensor<f32>\n"
        "  return %before, %after, %kept : f32, f32, f32 }");
    kiln_value view = global_of(module, "g"), seen[3] = {0};
    SUCCEEDS(kiln_call(function_in(module, "f"), ARGUMENTS(view, view), seen, 3));
    cr_assert(seen[0].scalar.f32 == 1 && seen[1].scalar.f32 == 9 && seen[2].scalar.f32 == 1);
    kiln_value_release(&view);
}

static const char table[] = "func.func @f(%i: index) -> f32 {\n"
                            "  %w = arith.constant dense_resource<weights> : tensor<2xf32>\n"
                            "  %x = tensor.extract %w[%i] : tensor<2xf32>\n return %x : f32 }";

static kiln_error *bind_weights(kiln_value array) {
    return kiln_load_options_bind(load_options, "weights", &array, NULL, NULL);
}

Test(globals, bound_memory_is_used_in_place_and_released_once) {
    float weights[] = {1, 2};
    int releases = 0;
    kiln_value array = kiln_const_array(KILN_F32, weights, SHAPE(2));
    SUCCEEDS(kiln_load_options_bind(load_options, "weights", &array, count_release, &releases));
    kiln_function *f = load_f(table);
    weights[1] = 5;
    cr_assert_eq(result_of(f, ARGUMENTS(kiln_index(1))).scalar.f32, 5);
    SUCCEEDS(bind_weights(kiln_const_array(KILN_U8, (float[]){3, 4}, SHAPE(8))));
    cr_assert_eq(releases, 0);
    SUCCEEDS(bind_weights(kiln_const_array(KILN_U8, weights, SHAPE(8))));
    cr_assert(result_of(load_f(table), ARGUMENTS(kiln_index(0))).scalar.f32 == 1 && releases == 1);
}

static void load_on_release(void *module) {
    *(kiln_module **)module = NULL;
    SUCCEEDS(kiln_load(engine, "next", "", 0, NULL, module));
}

Test(globals, a_release_runs_outside_the_engines_lock) {
    kiln_module *next = NULL;
    kiln_value array = kiln_const_array(KILN_F32, (float[]){1, 2}, SHAPE(2));
    SUCCEEDS(
        kiln_load_options_bind(load_options, "weights", &array, load_on_release, (void *)&next));
    kiln_module *module = load("m", table);
    SUCCEEDS(bind_weights(array));
    SUCCEEDS(kiln_unload(module));
    cr_assert_not_null(next);
}

Test(globals, a_binding_that_does_not_fit_is_refused) {
    float weights[3];
    FAILS(try_load("m", table), KILN_LINK_ERROR, "'weights' has no contents");
    SUCCEEDS(bind_weights(kiln_array(KILN_F32, weights, SHAPE(3))));
    FAILS(try_load("m", table), KILN_LINK_ERROR, "needs 2 elements of f32, but the host bound 3");
    SUCCEEDS(bind_weights(kiln_array(KILN_I32, weights, SHAPE(2))));
    FAILS(try_load("m", table), KILN_LINK_ERROR, "bound 2 of i32");
    SUCCEEDS(bind_weights(kiln_array(KILN_U8, (char *)weights + 1, SHAPE(8))));
    FAILS(try_load("m", table), KILN_LINK_ERROR, "not aligned");
    FAILS(try_load("m", "memref.global @weight : memref<2xf32>"), KILN_NOT_FOUND, "'weight'?");
    SUCCEEDS(bind_weights(kiln_const_array(KILN_F32, weights, SHAPE(2))));
    FAILS(try_load("m", "memref.global @weights : memref<2xf32> = dense<0.0>"), KILN_LINK_ERROR,
          "read-only");
    FAILS(bind_weights(kiln_f32(1)), KILN_BAD_ARGUMENT, "dense row-major array");
}

Test(globals, a_weight_has_its_declared_shape_or_is_flat_or_raw_bytes) {
    const char *floats = "func.func @f() -> tensor<3x2xf32> {\n"
                         "  %w = arith.constant dense_resource<weights> : tensor<2x3xf32>\n"
                         "  %e = tensor.empty() : tensor<3x2xf32>\n"
                         "  %t = linalg.transpose ins(%w : tensor<2x3xf32>)\n"
                         "    outs(%e : tensor<3x2xf32>) permutation = [1, 0]\n"
                         "  return %t : tensor<3x2xf32> }";
    float weights[] = {1, 2, 3, 4, 5, 6};
    kiln_value fitting[] = {kiln_array(KILN_F32, weights, SHAPE(2, 3)),
                            kiln_array(KILN_F32, weights, SHAPE(6)),
                            kiln_array(KILN_U8, weights, SHAPE(2, 12))};
    for (size_t i = 0; i < COUNT_OF(fitting); i++) {
        SUCCEEDS(bind_weights(fitting[i]));
        kiln_value result = result_of(load_f(floats), NULL, 0);
        HOLDS(&result, 1, 4, 2, 5, 3, 6);
        kiln_value_release(&result);
    }
    SUCCEEDS(bind_weights(kiln_array(KILN_F32, weights, SHAPE(3, 2))));
    FAILS(try_load("m", floats), KILN_LINK_ERROR, "the host bound an array of sizes");
    SUCCEEDS(bind_weights(kiln_array(KILN_U8, weights, SHAPE(3, 2))));
    FAILS(try_load("m", "memref.global @weights : memref<2x3xi8>"), KILN_LINK_ERROR,
          "'weights' is a memref<2x3xi8>");
}

Test(globals, a_mutable_one_may_live_in_the_hosts_memory) {
    int32_t count = 7;
    kiln_value array = kiln_array(KILN_I32, &count, 0, NULL);
    SUCCEEDS(kiln_load_options_bind(load_options, "count", &array, NULL, NULL));
    cr_assert(i32_of(counter("i32", 1)) == 8 && count == 8);
    kiln_load_options_destroy(load_options);
    load_options = NULL;
    cr_assert_eq(i32_of(counter("i32", 1)), 9);
    cr_assert_eq(count, 8, "memory that is no longer bound is no longer written");
}

/* The scheduler packs the constant operand of a product at load, and must not pack these. */
Test(globals, a_product_reads_bound_weights_as_they_are_now) {
    enum { N = 96 };
    static float input[N * N], storage[N * N + 1], *weights = storage + 1;
    for (int i = 0; i < N; i++)
        input[i * N + i] = 1;
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
    SUCCEEDS(bind_weights(kiln_const_array(KILN_F32, weights, SHAPE(N, N))));
    const char *const sources[][2] = {
        {"", "arith.constant dense_resource<weights>"},
        {"ml_program.global private @weights(dense<1.0> : !t) : !t",
         "ml_program.global_load_const @weights"},
        {"memref.global \"private\" constant @weights : !m = dense<1.0> {alignment = 64}",
         "bufferization.to_tensor %m restrict : !m to !t //"}};
    for (size_t s = 0; s < COUNT_OF(sources); s++) {
        kiln_function *f = load_f(formatted(
            "!t = tensor<96x96xf32>\n !m = memref<96x96xf32>\n %s\n func.func @f(%%x: !t) -> !t {\n"
            "  %s %%m = memref.get_global @weights : !m\n"
            "  %%w = %s : !t\n %%zero = arith.constant dense<0.0> : !t\n"
            "  %%y = linalg.matmul ins(%%x, %%w : !t, !t) outs(%%zero : !t) -> !t\n"
            "  return %%y : !t }",
            sources[s][0], s == 2 ? "" : "//", sources[s][1]));
        for (int i = 0; i < N * N; i++)
            weights[i] = (float)(i + (int)s);
        kiln_value product = result_of(f, ARGUMENTS(kiln_array(KILN_F32, input, SHAPE(N, N))));
        cr_assert(holds_floats(&product, weights, COUNT_OF(input)), "%s", sources[s][1]);
        kiln_value_release(&product);
    }
}

static const char two[] = "memref.global @g : memref<2xf32> = dense<[1.0, 2.0]>\n";
static const char four[] = "memref.global @g : memref<4xf32> = dense<9.0>\n";

/* Its carrier copies element `index` of the old global to the end of the new one. */
static const char *four_from(const char *type, int index) {
    return formatted("%sfunc.func @carry.g(%%old: %s) {\n %%i = arith.constant %d : index\n"
                     "  %%g = memref.get_global @g : memref<4xf32>\n"
                     "  %%x = memref.load %%old[%%i] : %s\n"
                     "  affine.store %%x, %%g[3] : memref<4xf32>\n return }",
                     four, type, index, type);
}

#define G_HOLDS(module, ...)                                                                       \
    do {                                                                                           \
        kiln_value view_ = global_of(module, "g");                                                 \
        HOLDS(&view_, __VA_ARGS__);                                                                \
        kiln_value_release(&view_);                                                                \
    } while (0)

static void note_warning(void *said, const kiln_error *warning) {
    snprintf(said, 256, "%s", kiln_error_report(warning));
}

Test(globals, a_load_says_which_are_dropped_and_which_edits_have_no_effect) {
    char said[256] = "";
    kiln_load_options_on_warning(load_options, note_warning, said);
    load("m", two);
    load("m", two);
    cr_assert_str_empty(said);
    G_HOLDS(load("m", "memref.global @g : memref<2xf32> = dense<5.0>"), 1, 2);
    cr_assert(strstr(said, "m:1:1: warning: '@g' keeps its contents"), "%s", said);
    G_HOLDS(load("m", four), 9, 9, 9, 9);
    cr_assert(strstr(said, "'@g' are dropped: it was a memref<2xf32> and is now a memref<4xf32>"));
    kiln_draft *early;
    SUCCEEDS(kiln_prepare(engine, "m", four, strlen(four), load_options, &early));
    load("m", "memref.global @h : memref<f32> = dense<5.0>");
    cr_assert(strstr(said, "'@g' are dropped: it is no longer a mutable global"));
    FAILS(kiln_commit(engine, &early, 1, NULL), KILN_LINK_ERROR, "would drop '@h'");
}

Test(globals, a_function_of_the_new_module_carries_them_or_nothing_changes) {
    kiln_module *module = load("m", two);
    FAILS(try_load("m", four_from("memref<?xf32>", 2)), KILN_TRAP_OUT_OF_BOUNDS, "m:5");
    FAILS(try_load("m", four_from("memref<3xf32>", 1)), KILN_LINK_ERROR, "(memref<2xf32>) -> ()");
    G_HOLDS(module, 1, 2);
    G_HOLDS(load("m", four_from("memref<?xf32>", 1)), 9, 9, 9, 2);
    G_HOLDS(load("m", four_from("memref<?xf32>", 0)), 9, 9, 9, 2);
}

static kiln_error *carry_first(void *refuses, const char *name, const kiln_value *from,
                               const kiln_value *to) {
    *(float *)to->data = *(float *)from->data + 10;
    return refuses ? kiln_error_create(name) : NULL;
}

Test(globals, the_host_carries_them_also_on_the_way_back) {
    kiln_module *module = load("m", two);
    FAILS(kiln_revert(module, NULL), KILN_NOT_FOUND, "no previous version of 'm'");
    kiln_load_options_on_carry(load_options, carry_first, module);
    FAILS(try_load("m", four), KILN_HOST_ERROR, "error: g");
    kiln_load_options_on_carry(load_options, carry_first, NULL);
    G_HOLDS(load("m", four), 11, 9, 9, 9);
    SUCCEEDS(kiln_revert(module, load_options));
    G_HOLDS(module, 21, 2);
}

Test(globals, going_back_restores_the_code_and_keeps_the_state) {
    cr_assert_eq(i32_of(counter("i32", 1)), 101);
    kiln_module *module = load("test.mlir", "memref.global @count : memref<i32> = dense<0>");
    SUCCEEDS(kiln_revert(module, NULL));
    kiln_function *f = function_in(module, "f");
    cr_assert_eq(i32_of(f), 102);
    SUCCEEDS(kiln_revert(module, NULL));
    FAILS(try_call(f, NULL, 0), KILN_NOT_FOUND, "no longer has");
}

Test(globals, bound_memory_is_kept_for_going_back_only_on_request) {
    SUCCEEDS(bind_weights(kiln_const_array(KILN_F32, (float[]){1, 2}, SHAPE(2))));
    load("m", table);
    SUCCEEDS(kiln_load_options_set(load_options, KILN_KEEP_FOR_REVERT, 1));
    static const float kept[] = {3, 4}, last[] = {5, 6};
    SUCCEEDS(bind_weights(kiln_const_array(KILN_F32, kept, SHAPE(2))));
    kiln_module *module = load("m", table);
    FAILS(kiln_revert(module, NULL), KILN_NOT_FOUND, "was kept");
    SUCCEEDS(bind_weights(kiln_const_array(KILN_F32, last, SHAPE(2))));
    SUCCEEDS(kiln_revert(load("m", table), NULL));
    cr_assert_eq(result_of(function_in(module, "f"), ARGUMENTS(kiln_index(0))).scalar.f32, 3);
}

static kiln_error *refuse_losses(void *user, const kiln_version *draft) {
    (void)user;
    for (size_t i = 0; i < draft->state_count; i++)
        if (draft->states[i]->fate == KILN_DROPPED)
            return kiln_error_create(draft->states[i]->old_type);
    return NULL;
}

Test(globals, the_host_inspects_a_draft_and_may_refuse_it) {
    kiln_load_options_on_review(load_options, refuse_losses, NULL);
    kiln_module *module = load("m", two);
    FAILS(try_load("m", four), KILN_HOST_ERROR, "memref<2xf32>");
    const char *text = four_from("memref<2xf32>", 0);
    kiln_draft *draft;
    SUCCEEDS(kiln_prepare(engine, "m", text, strlen(text), load_options, &draft));
    const kiln_version *seen = kiln_draft_version(draft);
    cr_assert_str_eq(seen->functions[0]->signature, "(memref<2xf32>) -> ()");
    cr_assert_str_eq(seen->globals[0]->type->text, "memref<4xf32>");
    cr_assert_eq(seen->states[0]->fate, KILN_CARRIED_BY_MODULE);
    G_HOLDS(module, 1, 2);
    kiln_value view = global_of(module, "g");
    *(float *)view.data = 7;
    kiln_value_release(&view);
    SUCCEEDS(kiln_commit(engine, &draft, 1, NULL));
    G_HOLDS(module, 9, 9, 9, 7);
}

/* The pointer @g starts as `first`, and @f keeps it in use. */
static const char *pointer_from(const char *first) {
    return formatted("llvm.mlir.global internal @g() : !llvm.ptr {\n"
                     "  %%p = llvm.mlir.%s : !llvm.ptr\n"
                     "  llvm.return %%p : !llvm.ptr }\n"
                     "llvm.func @f() -> !llvm.ptr {\n"
                     "  %%g = llvm.mlir.addressof @g : !llvm.ptr\n"
                     "  llvm.return %%g : !llvm.ptr }",
                     first);
}

Test(globals, a_load_says_that_one_which_starts_with_an_address_is_dropped) {
    char said[256] = "";
    kiln_load_options_on_warning(load_options, note_warning, said);
    kiln_draft *early;
    SUCCEEDS(kiln_prepare(engine, "m", two, strlen(two), load_options, &early));
    load("m", pointer_from("addressof @g"));
    cr_assert_str_empty(said);
    FAILS(kiln_commit(engine, &early, 1, NULL), KILN_LINK_ERROR, "would drop '@g'");
    const char *const reloads[] = {"addressof @g", "zero", "addressof @g"};
    for (size_t i = 0; i < COUNT_OF(reloads); i++) {
        *said = '\0';
        load("m", pointer_from(reloads[i]));
        cr_assert(strstr(said, "m:1:1: warning: the contents of '@g' are dropped: a global whose "
                               "initial value holds an address"),
                  "%s", said);
    }
    kiln_load_options_on_review(load_options, refuse_losses, NULL);
    FAILS(try_load("m", pointer_from("addressof @g")), KILN_HOST_ERROR, "!llvm.ptr");
}

Test(globals, a_change_at_the_end_of_a_long_struct_is_seen) {
    char members[1024] = "";
    for (size_t i = 0; i < 200; i++)
        memcpy(members + 5 * i, "i32, ", sizeof "i32, ");
#define LONG_STRUCT(last)                                                                          \
    formatted("llvm.mlir.global internal @g() : !llvm.struct<(%s" last ")>", members)
    kiln_load_options_on_review(load_options, refuse_losses, NULL);
    load("m", LONG_STRUCT("i32"));
    load("m", LONG_STRUCT("i32"));
    FAILS(try_load("m", LONG_STRUCT("f32")), KILN_HOST_ERROR, "!llvm.struct");
}

Test(globals, a_large_struct_that_is_built_in_pieces_is_kept) {
    const char *text = "!s = !llvm.struct<(i32, array<300000 x f32>)>\n"
                       "llvm.mlir.global internal @g() : !s {\n"
                       "  %zeros = llvm.mlir.zero : !s\n"
                       "  %seven = llvm.mlir.constant(7 : i32) : i32\n"
                       "  %s = llvm.insertvalue %seven, %zeros[0] : !s\n"
                       "  llvm.return %s : !s }\n"
                       "llvm.func @next() -> i32 {\n"
                       "  %g = llvm.mlir.addressof @g : !llvm.ptr\n"
                       "  %one = llvm.mlir.constant(1 : i32) : i32\n"
                       "  %old = llvm.atomicrmw add %g, %one monotonic : !llvm.ptr, i32\n"
                       "  llvm.return %old : i32 }";
    cr_assert_eq(i32_of(function_in(load("m", text), "next")), 7);
    cr_assert_eq(i32_of(function_in(load("m", text), "next")), 8);
}
