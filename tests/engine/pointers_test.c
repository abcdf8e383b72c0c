/* C keeps pointers to a module's functions, and calls them when and where it likes. */
#include "tests/support/host.h"

#include <pthread.h>
#include <stdatomic.h>

HOST_SUITE(pointers);

typedef int64_t (*Divider)(int64_t);

/* @divide divides a number by its argument. @on_thread has a new thread do that. */
static const char *dividing(int number) {
    return formatted("llvm.func @pthread_create(!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32\n"
                     "llvm.func @pthread_join(i64, !llvm.ptr) -> i32\n"
                     "llvm.func internal @divide(%%by: i64) -> i64 {\n"
                     "  %%n = llvm.mlir.constant(%d : i64) : i64\n"
                     "  %%q = llvm.sdiv %%n, %%by : i64\n"
                     "  llvm.return %%q : i64 }\n"
                     "llvm.func @address() -> !llvm.ptr {\n"
                     "  %%f = llvm.mlir.addressof @divide : !llvm.ptr\n"
                     "  llvm.return %%f : !llvm.ptr }\n"
                     "llvm.func @apply(%%f: !llvm.ptr, %%x: i64) -> i64 {\n"
                     "  %%y = llvm.call %%f(%%x) : !llvm.ptr, (i64) -> i64\n"
                     "  llvm.return %%y : i64 }\n"
                     "llvm.func @on_thread(%%x: i64) -> i64 {\n"
                     "  %%one = llvm.mlir.constant(1 : i64) : i64\n"
                     "  %%null = llvm.mlir.zero : !llvm.ptr\n"
                     "  %%f = llvm.mlir.addressof @divide : !llvm.ptr\n"
                     "  %%cell = llvm.alloca %%one x i64 : (i64) -> !llvm.ptr\n"
                     "  llvm.call @pthread_create(%%cell, %%null, %%f, %%x)\n"
                     "    : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32\n"
                     "  %%thread = llvm.load %%cell : !llvm.ptr -> i64\n"
                     "  llvm.call @pthread_join(%%thread, %%cell) : (i64, !llvm.ptr) -> i32\n"
                     "  %%y = llvm.load %%cell : !llvm.ptr -> i64\n"
                     "  llvm.return %%y : i64 }",
                     number);
}

static kiln_module *load_dividing(int number) {
    SUCCEEDS(kiln_define_function(engine, "pthread_create", NULL, (kiln_c_function)pthread_create));
    SUCCEEDS(kiln_define_function(engine, "pthread_join", NULL, (kiln_c_function)pthread_join));
    return load("m", dividing(number));
}

static Divider divider_of(kiln_module *module) {
    return (Divider)result_of(function_in(module, "address"), NULL, 0).scalar.pointer;
}

/* The sanitizer would look for a type before the code. */
__attribute__((no_sanitize("undefined"))) static int64_t divide(Divider divider, int64_t by) {
    return divider(by);
}

Test(pointers, a_thread_runs_the_function_and_its_trap_fails_the_call_that_joins_it) {
    kiln_function *on_thread = function_in(load_dividing(42), "on_thread");
    FAILS(try_call(on_thread, ARGUMENTS(kiln_i64(0))), KILN_TRAP_DIVISION, "m:5:");
    cr_assert_eq(result_of(on_thread, ARGUMENTS(kiln_i64(6))).scalar.i64, 7);
}

Test(pointers, a_trap_outside_any_call_waits_for_the_host_or_for_the_next_call) {
    kiln_module *module = load_dividing(42);
    Divider divider = divider_of(module);
    cr_assert_eq(divide(divider, 2), 21);
    SUCCEEDS(kiln_pointer_error(engine));
    cr_assert_eq(divide(divider, 0), 0);
    FAILS(kiln_pointer_error(engine), KILN_TRAP_DIVISION, "when C called '@divide'");
    cr_assert_eq(divide(divider, 0), 0);
    FAILS(try_call(function_in(module, "address"), NULL, 0), KILN_TRAP_DIVISION, "m:5:");
    cr_assert_eq(divider_of(module), divider);
}

Test(pointers, a_pointer_follows_reloads_and_fails_while_its_function_is_gone) {
    kiln_module *module = load_dividing(42);
    Divider divider = divider_of(module);
    cr_assert_eq(divider_of(load_dividing(10)), divider);
    cr_assert_eq(kiln_collect(engine), 0);
    cr_assert_eq(divide(divider, 2), 5);
    load("m", constant_module("divide", 1));
    cr_assert_eq(divide(divider, 2), 0);
    FAILS(kiln_pointer_error(engine), KILN_NOT_FOUND, "no longer takes the address of '@divide'");
    SUCCEEDS(kiln_unload(module));
    cr_assert_eq(divide(divider, 2), 0);
    FAILS(kiln_pointer_error(engine), KILN_NOT_FOUND, "'m' no longer");
    load_dividing(8);
    cr_assert_eq(divide(divider, 2), 4);
}

Test(pointers, a_call_from_another_module_is_part_of_that_modules_call) {
    kiln_value pointer = kiln_pointer((void *)divider_of(load_dividing(42)));
    kiln_function *apply = function_in(load("other", dividing(1)), "apply");
    cr_assert_eq(result_of(apply, ARGUMENTS(pointer, kiln_i64(3))).scalar.i64, 14);
    FAILS(try_call(apply, ARGUMENTS(pointer, kiln_i64(0))), KILN_TRAP_DIVISION, "m:5:");
    SUCCEEDS(kiln_pointer_error(engine));
}

__attribute__((no_sanitize("undefined"))) static int64_t apply_directly(const kiln_version *version,
                                                                        Divider divider) {
    typedef int (*Apply)(kiln_context *, int64_t *, Divider, int64_t);
    kiln_context *context;
    int64_t result;
    SUCCEEDS(kiln_context_create(engine, &context));
    cr_assert_eq(((Apply)kiln_find_function(version, "apply")->entry)(context, &result, divider, 1),
                 0);
    return result;
}

Test(pointers, a_pinned_version_calls_its_own_function) {
    kiln_module *module = load_dividing(42);
    const kiln_version *pinned;
    SUCCEEDS(kiln_pin(module, &pinned));
    cr_assert_eq(apply_directly(pinned, divider_of(load_dividing(10))), 42);
    kiln_unpin(pinned);
}

static atomic_bool is_over;

static void *keep_dividing(void *divider) {
    for (int64_t last = 1, now; !is_over; last = now)
        if ((now = divide((Divider)divider, 1)) < last)
            return divider;
    return NULL;
}

Test(pointers, threads_go_on_calling_through_reloads) {
    pthread_t threads[2];
    Divider divider = divider_of(load_dividing(1));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, keep_dividing, (void *)divider), 0);
    for (int number = 2; number < 8; number++)
        load_dividing(number);
    is_over = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *fault;
        cr_assert(pthread_join(threads[i], &fault) == 0 && !fault);
    }
    SUCCEEDS(kiln_pointer_error(engine));
}

Test(pointers, an_exported_module_and_a_reverted_one_have_pointers_too) {
    kiln_module *module = load_dividing(42);
    Divider divider = divider_of(module);
    const char *text = dividing(30);
    SUCCEEDS(kiln_load_options_set_cpu(load_options, "native"));
    SUCCEEDS(kiln_export(engine, "m", text, strlen(text), load_options, "m.so"));
    kiln_module *exported;
    SUCCEEDS(kiln_load_file(engine, "m.so", NULL, &exported));
    cr_assert_eq(divide(divider_of(exported), 3), 10);
    load_dividing(10);
    SUCCEEDS(kiln_revert(module, NULL));
    cr_assert_eq(divide(divider, 2), 21);
}
