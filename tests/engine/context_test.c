#include "tests/support/host.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

HOST_SUITE(context);

static kiln_context *new_context(kiln_context_setting setting, int64_t value) {
    kiln_context *context;
    SUCCEEDS(kiln_context_create(engine, &context));
    SUCCEEDS(kiln_context_set(context, setting, value));
    return context;
}

static void use_threads(int count) {
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    SUCCEEDS(kiln_engine_options_set(options, KILN_THREADS, count));
    restart_engine(options);
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
}

static void *counted_allocate(void *live, size_t bytes, size_t alignment) {
    ++*(atomic_int *)live;
    return aligned_alloc(alignment, (bytes + alignment - 1) & -alignment);
}

static void counted_release(void *live, void *block) {
    --*(atomic_int *)live;
    free(block);
}

static void count_blocks(kiln_context *context, atomic_int *live) {
    kiln_allocator allocator = {sizeof allocator, counted_allocate, counted_release, live};
    SUCCEEDS(kiln_context_set_allocator(context, &allocator));
}

/* Each is on line 1, where %n is 0 and %m is a live buffer. */
static const struct {
    kiln_code code;
    const char *ops;
} traps[] = {
    {KILN_TRAP_ASSERTION, "%c = arith.cmpi eq, %n, %one : index cf.assert %c, \"is not 1\""},
    {KILN_TRAP_UNREACHABLE, "ub.unreachable ^after:"},
    {KILN_TRAP_OUT_OF_BOUNDS, "memref.store %n, %m[%less] : !m"},
    {KILN_TRAP_SHAPE_MISMATCH, "%e = memref.alloc(%n) : !m memref.copy %e, %m : !m to !m"},
    {KILN_TRAP_DIVISION, "%q = arith.divsi %one, %n : index memref.store %q, %m[%n] : !m"},
    {KILN_TRAP_LOOP_STEP, "scf.for %j = %n to %one step %n { memref.store %j, %m[%j] : !m }"},
    {KILN_TRAP_MISALIGNED,
     "%a = memref.assume_alignment %m, 1073741824 : !m memref.store %n, %a[%n] : !m"},
    {KILN_TRAP_ALLOCATION, "%e = memref.alloc(%less) : !m call @fault(%n, %e) : (index, !m) -> ()"},
    {KILN_TRAP_BAD_FREE, "memref.dealloc %m : !m memref.dealloc %m : !m"},
    {KILN_TRAP_STACK_OVERFLOW,
     "call @fault(%n, %m) : (index, !m) -> () memref.store %n, %m[%n] : !m"},
};

/* The last iteration traps. The first waits for it if %waits, so that a worker has to run it. */
static kiln_function *trapping(const char *ops) {
    return load_f(formatted(
        "!m = memref<?xindex> "
        "func.func private @fault(%%n: index, %%m: !m) attributes {no_inline} { "
        "  %%one = arith.constant 1 : index %%less = arith.subi %%n, %%one : index "
        "  %s return }\n"
        "func.func @f(%%n: index, %%waits: memref<i32>) {\n"
        "  %%last = arith.constant 4095 : index %%no = arith.constant 0 : i32\n"
        "  scf.forall (%%i) in (4096) {\n"
        "    %%is_first = arith.cmpi eq, %%i, %%n : index %%is_last = arith.cmpi eq, %%i, %%last : "
        "index\n"
        "    scf.if %%is_first { scf.while : () -> () {\n"
        "      %%now = memref.atomic_rmw addi %%no, %%waits[] : (i32, memref<i32>) -> i32\n"
        "      %%again = arith.cmpi ne, %%now, %%no : i32 scf.condition(%%again) } do { scf.yield "
        "} }\n"
        "    scf.if %%is_last {\n"
        "      %%was = memref.atomic_rmw assign %%no, %%waits[] : (i32, memref<i32>) -> i32\n"
        "      %%m = memref.alloc(%%i) : !m func.call @fault(%%n, %%m) : (index, !m) -> () } }\n"
        "  return }",
        ops));
}

static void expect_each_trap(bool on_a_worker) {
    atomic_int live = 0;
    kiln_context *context = new_context(KILN_THREAD_LIMIT, 0);
    count_blocks(context, &live);
    for (size_t i = 0; i < COUNT_OF(traps); i++) {
        kiln_value waits = kiln_array(KILN_I32, &(int32_t){on_a_worker}, 0, NULL);
        FAILS(
            kiln_call_in(context, trapping(traps[i].ops), ARGUMENTS(kiln_index(0), waits), NULL, 0),
            traps[i].code, "test.mlir:1:");
        cr_assert_eq(live, 0);
    }
}

Test(context, each_trap_has_its_code_and_place_and_frees_the_calls_buffers) {
    expect_each_trap(false);
}

Test(context, each_trap_also_comes_back_from_a_worker) {
    use_threads(2);
    expect_each_trap(true);
}

typedef struct Canceller {
    kiln_context *context;
    atomic_int has_started;
} Canceller;

static void *cancel_once_started(void *data) {
    Canceller *canceller = data;
    while (!canceller->has_started)
        sched_yield();
    kiln_context_cancel(canceller->context);
    return NULL;
}

Test(context, another_thread_cancels_any_kind_of_runaway) {
    static const char *const runaways[] = {
        "cf.br ^again ^again: cf.br ^again ^never:",
        "%true = arith.constant true scf.while : () -> () { scf.condition(%true) } do { "
        "  %x = arith.constant 1.0 : f32 memref.store %x, %m[] : memref<f32> scf.yield }",
        "scf.for %i = %one to %huge step %one { %x = memref.load %m[] : memref<f32> "
        "  %y = math.cos %x : f32 memref.store %y, %m[] : memref<f32> }",
        "scf.forall (%i, %j) in (%huge, 2) { %x = arith.constant 1.0 : f32 "
        "  %y = memref.atomic_rmw addf %x, %m[] : (f32, memref<f32>) -> f32 }",
        "%wide = memref.reinterpret_cast %m to offset: [0], sizes: [%huge], strides: [0] : "
        "memref<f32> to !w "
        "linalg.dot ins(%wide, %wide : !w, !w) outs(%m : memref<f32>)",
        "%depth = arith.constant 60 : index func.call @tree(%depth, %m) : (index, memref<f32>) -> "
        "()",
    };
    use_threads(2);
    Canceller canceller = {new_context(KILN_THREAD_LIMIT, 0), 0};
    for (size_t i = 0; i < COUNT_OF(runaways); i++) {
        kiln_function *f = load_f(formatted(
            "!w = memref<?xf32, strided<[0]>>\n"
            "func.func private @tree(%%n: index, %%m: memref<f32>) { %%one = arith.constant 1 : "
            "index\n"
            "  %%x = arith.constant 1.0 : f32 %%y = memref.atomic_rmw addf %%x, %%m[] : (f32, "
            "memref<f32>) -> f32\n"
            "  %%go = arith.cmpi sgt, %%n, %%one : index %%k = arith.subi %%n, %%one : index\n"
            "  scf.if %%go { func.call @tree(%%k, %%m) : (index, memref<f32>) -> ()\n"
            "    func.call @tree(%%k, %%m) : (index, memref<f32>) -> () } return }\n"
            "func.func @f(%%flag: memref<i32>, %%m: memref<f32>, %%huge: index) {\n"
            "  %%one = arith.constant 1 : index %%set = arith.constant 1 : i32\n"
            "  %%old = memref.atomic_rmw assign %%set, %%flag[] : (i32, memref<i32>) -> i32\n"
            "  %s\n return }",
            runaways[i]));
        canceller.has_started = 0;
        pthread_t thread;
        cr_assert_eq(pthread_create(&thread, NULL, cancel_once_started, &canceller), 0);
        FAILS(kiln_call_in(canceller.context, f,
                           ARGUMENTS(kiln_array(KILN_I32, &canceller.has_started, 0, NULL),
                                     kiln_array(KILN_F32, &(float){0}, 0, NULL),
                                     kiln_index(1L << 50)),
                           NULL, 0),
              KILN_CANCELLED, "cancelled");
        pthread_join(thread, NULL);
    }
}

Test(context, a_cancellation_ends_one_call_and_can_be_withdrawn) {
    kiln_context *context = new_context(KILN_THREAD_LIMIT, 1);
    kiln_function *f = load_f("func.func @f() { return }");
    kiln_context_cancel(context);
    FAILS(kiln_call_in(context, f, NULL, 0, NULL, 0), KILN_CANCELLED, "cancelled");
    SUCCEEDS(kiln_call_in(context, f, NULL, 0, NULL, 0));
    kiln_context_cancel(context);
    kiln_context_resume(context);
    SUCCEEDS(kiln_call_in(context, f, NULL, 0, NULL, 0));
}

Test(context, buffers_come_from_its_allocator_within_its_limit) {
    atomic_int live = 0;
    kiln_context *context = new_context(KILN_MEMORY_LIMIT, 4096);
    count_blocks(context, &live);
    kiln_function *f =
        load_f("func.func @f(%n: index) -> memref<?xi8> {\n"
               "  %m = memref.alloc(%n) : memref<?xi8>\n return %m : memref<?xi8> }");
    kiln_value result = {0};
    FAILS(kiln_call_in(context, f, ARGUMENTS(kiln_index(4097)), &result, 1), KILN_OUT_OF_MEMORY,
          "test.mlir:2:8: error: allocating 4097 bytes would pass the call's limit of 4096");
    SUCCEEDS(kiln_call_in(context, f, ARGUMENTS(kiln_index(4096)), &result, 1));
    cr_assert_eq(kiln_context_statistic(context, KILN_PEAK_BYTES), 4096);
    kiln_context_destroy(context);
    cr_assert_eq(live, 1);
    kiln_value_release(&result);
    cr_assert_eq(live, 0);
}

Test(context, recursion_stops_at_its_stack_limit) {
    kiln_function *f =
        load_f("func.func @f(%n: i32) { %one = arith.constant 1 : i32\n"
               "  %go = arith.cmpi sgt, %n, %one : i32 %m = arith.subi %n, %one : i32\n"
               "  scf.if %go { func.call @f(%m) : (i32) -> () } return }");
    SUCCEEDS(kiln_call(f, ARGUMENTS(kiln_i32(5000)), NULL, 0));
    FAILS(kiln_call_in(new_context(KILN_STACK_LIMIT, 32 << 10), f, ARGUMENTS(kiln_i32(5000)), NULL,
                       0),
          KILN_TRAP_STACK_OVERFLOW, "stack");
}

Test(context, errors_that_are_kept_stay_as_they_were) {
    kiln_function *f = load_f("func.func @f(%m: memref<1xf32>, %i: index) -> f32 {\n"
                              "  %x = memref.load %m[%i] : memref<1xf32> loc(\"model.py\":40:2)\n"
                              "  return %x : f32 }");
    kiln_value array = kiln_array(KILN_F32, &(float){0}, SHAPE(1));
    kiln_error *first = try_call(f, ARGUMENTS(array, kiln_index(7)));
    kiln_error *second = try_call(f, ARGUMENTS(array, kiln_index(8)));
    restart_engine(NULL);
    cr_assert_str_eq(kiln_error_file(first), "model.py");
    cr_assert(kiln_error_line(first) == 40 && kiln_error_column(first) == 2);
    FAILS(first, KILN_TRAP_OUT_OF_BOUNDS, "index 7");
    FAILS(second, KILN_TRAP_OUT_OF_BOUNDS, "index 8");
}
