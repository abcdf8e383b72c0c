#include "tests/support/host.h"

#include <stdatomic.h>
#include <stdlib.h>

HOST_SUITE(warm_call);

enum { SIZE = 1024 };

static atomic_int blocks, live_blocks;

static void *counted_allocate(void *user UNUSED, size_t bytes, size_t alignment) {
    blocks++;
    live_blocks++;
    return aligned_alloc(alignment, (bytes + alignment - 1) & -alignment);
}

static void release_block(void *user UNUSED, void *block) {
    live_blocks--;
    free(block);
}

/* The engine keeps no freed memory, so every buffer that it makes is counted. */
static void count_blocks(void) {
    kiln_engine_options *options;
    kiln_allocator allocator = {sizeof allocator, counted_allocate, release_block, NULL};
    SUCCEEDS(kiln_engine_options_create(&options));
    SUCCEEDS(kiln_engine_options_set_allocator(options, &allocator));
    SUCCEEDS(kiln_engine_options_set(options, KILN_SPARE_BYTES, 0));
    restart_engine(options);
}

static kiln_function *load_kernel(const char *name) {
    count_blocks();
    const char *root = getenv("KILN_SOURCE");
    cr_assert_not_null(root, "KILN_SOURCE must name the project's folder");
    kiln_module *module;
    SUCCEEDS(kiln_load_file(engine, formatted("%s/tests/bench/kernels/%s.mlir", root, name), NULL,
                            &module));
    return function_in(module, "kernel");
}

static void expect_no_allocation(const char *name, size_t argument_count) {
    static float input[SIZE * SIZE], output[SIZE * SIZE];
    kiln_function *kernel = load_kernel(name);
    kiln_context *context;
    SUCCEEDS(kiln_context_create(engine, &context));
    SUCCEEDS(kiln_context_set(context, KILN_THREAD_LIMIT, 1));
    kiln_value matrix = kiln_array(KILN_F32, input, SHAPE(SIZE, SIZE));
    for (int call = 0; call < 2; call++) {
        kiln_value result = kiln_output(KILN_F32, output, SHAPE(SIZE, SIZE));
        blocks = 0;
        SUCCEEDS(kiln_call_in(context, kernel, (kiln_value[]){matrix, matrix}, argument_count,
                              &result, 1));
    }
    cr_assert_eq(blocks, 0);
    cr_assert_eq(kiln_context_statistic(context, KILN_ALLOCATIONS), 0);
    cr_assert_eq(kiln_context_statistic(context, KILN_BYTES_COPIED), 0);
    kiln_context_destroy(context);
}

Test(warm_call, of_matmul_allocates_nothing) { expect_no_allocation("matmul", 2); }
Test(warm_call, of_gelu_allocates_nothing) { expect_no_allocation("gelu", 1); }

/* Each turn makes a longer tensor from the last, by way of a temporary. */
static kiln_function *load_growing(void) {
    count_blocks();
    return load_f(
        "!t = tensor<?xi8>\n func.func @f(%n: index, %turns: index) -> i8 {\n"
        "  %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index\n"
        "  %one = arith.constant 1 : i8 %ones = tensor.splat %one[%n] : !t\n"
        "  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%t = %ones) -> !t {\n"
        "    %twice = arith.addi %t, %t : !t %put = tensor.insert %one into %twice[%i] : !t\n"
        "    %next = tensor.concat dim(0) %put, %ones : (!t, !t) -> !t scf.yield %next : !t }\n"
        "  %x = tensor.extract %r[%c1] : !t return %x : i8 }");
}

static void grow(kiln_context *context, kiln_function *f, int64_t size, int64_t turns) {
    kiln_value result = {0};
    blocks = 0;
    SUCCEEDS(kiln_call_in(context, f, ARGUMENTS(kiln_index(size), kiln_index(turns)), &result, 1));
    cr_assert_eq(result.scalar.i8, turns ? 1 << (turns - 2) : 1);
}

Test(warm_call, with_temporaries_of_dynamic_size_allocates_nothing) {
    kiln_function *f = load_growing();
    kiln_context *context;
    SUCCEEDS(kiln_context_create(engine, &context));
    SUCCEEDS(kiln_context_set(context, KILN_THREAD_LIMIT, 1));
    grow(context, f, 5000, 7);
    grow(context, f, 5000, 7);
    cr_assert_eq(blocks, 0);
    cr_assert_eq(kiln_context_statistic(context, KILN_ALLOCATIONS), 0);
    kiln_context_destroy(context);
}

Test(warm_call, a_huge_temporary_is_not_kept) {
    kiln_function *f = load_growing();
    kiln_context *context;
    SUCCEEDS(kiln_context_create(engine, &context));
    SUCCEEDS(kiln_context_set(context, KILN_THREAD_LIMIT, 1));
    grow(context, f, 5000, 0);
    int kept = live_blocks;
    grow(context, f, 65 << 20, 0);
    cr_assert_gt(kiln_context_statistic(context, KILN_ALLOCATIONS), 0);
    cr_assert_eq(live_blocks, kept);
    grow(context, f, 5000, 0);
    cr_assert_eq(blocks, 0);
    kiln_context_destroy(context);
}
