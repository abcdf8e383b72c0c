#include "tests/support/host.h"

#include <complex.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <stdlib.h>

HOST_SUITE(hosts);

typedef KILN_DESCRIPTOR(float, 1) Floats;

#define DEFINE(name, signature, function)                                                          \
    SUCCEEDS(kiln_define_function(engine, name, signature, (kiln_c_function)(function)))
#define CALLBACK(name)                                                                             \
    static kiln_error *name(void *user UNUSED, kiln_context *context UNUSED,                       \
                            const kiln_value *arguments UNUSED, size_t argument_count UNUSED,      \
                            kiln_value *results UNUSED, size_t result_count UNUSED)

#define C_INTERFACE "attributes {llvm.emit_c_interface}"

/* @f passes its argument to `name`, on line 3, and returns the result. */
static const char *forwarder(const char *name, const char *from, const char *to,
                             const char *attributes) {
    return formatted("func.func private @%s(%s) -> %s %s\nfunc.func @f(%%x: %s) -> %s {\n"
                     "  %%y = call @%s(%%x) : (%s) -> %s\n  return %%y : %s }",
                     name, from, to, attributes, from, to, name, from, to, to);
}

static kiln_function *through_host(const char *from, const char *to, const char *attributes) {
    return load_f(forwarder("host", from, to, attributes));
}

static double halve(double x) { return x / 2; }
static int64_t widen(int8_t x) { return x; }
static bool is_odd(uint16_t x) { return x & 1; }
static float complex turn(float complex z) { return z * I; }

Test(hosts, a_c_function_takes_and_gives_scalars) {
    DEFINE("host", "(f64) -> f64", halve);
    kiln_function *f = through_host("f64", "f64", "");
    DEFINE("host", NULL, widen);
    cr_assert_eq(result_of(f, ARGUMENTS(kiln_f64(3))).scalar.f64, 1.5, "bound at its load");
    cr_assert_eq(result_of(through_host("i8", "i64", ""), ARGUMENTS(kiln_i8(-3))).scalar.i64, -3);
    DEFINE("host", NULL, is_odd);
    cr_assert(result_of(through_host("i16", "i1", ""), ARGUMENTS(kiln_i16(-3))).scalar.i1);
    DEFINE("host", NULL, turn);
    kiln_value z = result_of(through_host("complex<f32>", "complex<f32>", ""),
                             ARGUMENTS(kiln_scalar(KILN_COMPLEX_F32, (float[]){1, 2})));
    cr_assert(z.scalar.complex_f32[0] == -2 && z.scalar.complex_f32[1] == 1);
}

static float last_by_fields(void *owner UNUSED, const float *data, int64_t offset, int64_t size,
                            int64_t stride) {
    return data[offset + (size - 1) * stride];
}

static float last_by_pointer(const Floats *x) {
    return last_by_fields(NULL, x->data, x->offset, x->sizes[0], x->strides[0]);
}

static float last_unranked(int64_t rank, const Floats *x) {
    return rank == 1 ? last_by_pointer(x) : NAN;
}

Test(hosts, a_c_function_takes_arrays_by_either_convention) {
    kiln_value array = kiln_array(KILN_F32, (float[]){1, 2, 3, 4}, SHAPE(2));
    array.strides[0] = 3;
    const char *type = "memref<?xf32, strided<[?], offset: ?>>";
    DEFINE("host", NULL, last_by_fields);
    cr_assert_eq(result_of(through_host(type, "f32", ""), &array, 1).scalar.f32, 4);
    cr_assert_eq(result_of(through_host("tensor<?xf32>", "f32", ""), &array, 1).scalar.f32, 4);
    DEFINE("host", NULL, last_unranked);
    cr_assert_eq(result_of(through_host("memref<*xf32>", "f32", ""), &array, 1).scalar.f32, 4);
    DEFINE("_mlir_ciface_last", NULL, last_by_pointer);
    cr_assert_eq(
        result_of(load_f(forwarder("last", type, "f32", C_INTERFACE)), &array, 1).scalar.f32, 4);
}

static Floats count_by_value(int64_t size) {
    float *data = malloc((size_t)size * sizeof *data);
    for (int64_t i = 0; i < size; i++)
        data[i] = (float)i;
    return (Floats){data, data, 0, {size}, {1}};
}

static void count_by_pointer(Floats *result, int64_t size) { *result = count_by_value(size); }

static void drop_first(Floats *result, const Floats *x) {
    *result = (Floats){x->owner, x->data, x->offset + 1, {x->sizes[0] - 1}, {1}};
}

Test(hosts, an_array_from_a_c_function_becomes_the_calls_or_views_an_argument) {
    for (int by_pointer = 0; by_pointer <= 1; by_pointer++) {
        DEFINE("host", NULL,
               by_pointer ? (kiln_c_function)count_by_pointer : (kiln_c_function)count_by_value);
        const char *attributes = by_pointer ? C_INTERFACE : "";
        kiln_value made =
            result_of(through_host("index", "memref<?xf32>", attributes), ARGUMENTS(kiln_index(3)));
        HOLDS(&made, 0, 1, 2);
        kiln_value_release(&made);
        FAILS(
            try_call(through_host("index", "tensor<2xf32>", attributes), ARGUMENTS(kiln_index(3))),
            KILN_BAD_ARGUMENT, "test.mlir:3:8: error: result 0 of '@host' must be tensor<2xf32>");
    }
    float data[] = {1, 2, 3};
    DEFINE("host", NULL, drop_first);
    kiln_value array = kiln_array(KILN_F32, data, SHAPE(3));
    kiln_value view =
        result_of(through_host("memref<?xf32>", "memref<?xf32>", C_INTERFACE), &array, 1);
    cr_assert(view.data == data + 1 && !view.owner);
    kiln_value copy =
        result_of(through_host("tensor<?xf32>", "tensor<?xf32>", C_INTERFACE), &array, 1);
    HOLDS(&copy, 2, 3);
    cr_assert_neq(copy.data, data + 1);
    kiln_value_release(&copy);
}

Test(hosts, a_known_signature_is_checked_at_load) {
    DEFINE("host", "( f64 )->(f64)", halve);
    FAILS(try_load("m", forwarder("host", "f32", "f32", "")), KILN_LINK_ERROR,
          "is declared as (f32) -> f32, but the host defines it as (f64) -> f64");
    FAILS(try_load("m", forwarder("sinf", "f64", "f64", "")), KILN_LINK_ERROR, "(f32) -> (f32)");
    DEFINE("host", NULL, halve);
    FAILS(try_load("m", forwarder("host", "vector<4xf32>", "f32", "")), KILN_UNSUPPORTED,
          "cannot be passed");
    FAILS(kiln_define_function(engine, "g", "f32", abort), KILN_SYNTAX_ERROR,
          "not a function type");
    load("m", "func.func private @never_called(i32)");
}

Test(hosts, a_name_binds_to_the_host_else_a_module_else_a_library_else_libm) {
    kiln_value eight = kiln_f64(8);
    cr_assert_eq(result_of(load_f(forwarder("cbrt", "f64", "f64", "")), &eight, 1).scalar.f64, 2);
    load("mine", "func.func @cbrt(%x: f64) -> f64 { return %x : f64 }");
    cr_assert_eq(result_of(load_f(forwarder("cbrt", "f64", "f64", "")), &eight, 1).scalar.f64, 8);
    DEFINE("cbrt", NULL, halve);
    cr_assert_eq(result_of(load_f(forwarder("cbrt", "f64", "f64", "")), &eight, 1).scalar.f64, 4);

    FAILS(try_load("m", forwarder("labs", "i64", "i64", "")), KILN_LINK_ERROR, "'@labs'");
    FAILS(kiln_add_library(engine, "./absent.so"), KILN_NOT_FOUND, "absent.so");
    SUCCEEDS(kiln_add_library(engine, LIBC_SO));
    kiln_value negative = kiln_i64(-3);
    cr_assert_eq(result_of(load_f(forwarder("labs", "i64", "i64", "")), &negative, 1).scalar.i64,
                 3);
    load("mine", "func.func @labs(%x: i64) -> i64 { return %x : i64 }");
    cr_assert_eq(result_of(load_f(forwarder("labs", "i64", "i64", "")), &negative, 1).scalar.i64,
                 -3);
}

CALLBACK(give_users_value) {
    results[0] = *(const kiln_value *)user;
    return NULL;
}

CALLBACK(give_argument) {
    results[0] = arguments[0];
    return NULL;
}

CALLBACK(allocate_then_refuse_zero) {
    kiln_error *error = kiln_allocate(context, KILN_F32, SHAPE(1), &results[0]);
    if (error)
        return error;
    *(float *)results[0].data = arguments[0].scalar.f32;
    return arguments[0].scalar.f32 == 0 ? kiln_error_create("no zeros, 100%s") : NULL;
}

Test(hosts, a_callback_returns_new_memory_its_own_or_an_argument) {
    float data[] = {1, 2};
    kiln_value array = kiln_array(KILN_F32, data, SHAPE(2));
    const kiln_callback callbacks[] = {give_users_value, give_argument};
    for (size_t i = 0; i < COUNT_OF(callbacks); i++) {
        SUCCEEDS(kiln_define_callback(engine, "host", NULL, callbacks[i], &array));
        kiln_value result =
            result_of(through_host("tensor<2xf32>", "tensor<2xf32>", ""), &array, 1);
        cr_assert(holds_floats(&result, data, 2) && result.data != data);
        kiln_value_release(&result);
    }
    SUCCEEDS(kiln_define_callback(engine, "host", NULL, allocate_then_refuse_zero, NULL));
    kiln_value made = result_of(through_host("f32", "memref<1xf32>", ""), ARGUMENTS(kiln_f32(4)));
    HOLDS(&made, 4);
    kiln_value_release(&made);
}

Test(hosts, an_error_or_a_wrong_result_from_a_callback_ends_the_call_at_its_line) {
    SUCCEEDS(kiln_define_callback(engine, "host", NULL, allocate_then_refuse_zero, NULL));
    FAILS(try_call(through_host("f32", "tensor<1xf32>", ""), ARGUMENTS(kiln_f32(0))),
          KILN_HOST_ERROR, "test.mlir:3:8: error: no zeros, 100%s");
    FAILS(try_call(through_host("f32", "f32", ""), ARGUMENTS(kiln_f32(1))), KILN_BAD_ARGUMENT,
          "result 0 of '@host' must be f32, but is an array");
}

CALLBACK(call_back) {
    results[0] = (kiln_value){0};
    return kiln_call_in(context, *(kiln_function **)user, arguments, 1, results, 1);
}

CALLBACK(call_afresh) {
    results[0] = (kiln_value){0};
    return kiln_call(*(kiln_function **)user, arguments, 1, results, 1);
}

Test(hosts, a_callback_may_call_back_and_passes_on_a_trap_with_its_own_place) {
    kiln_function
        *inner = function_in(
            load("inner.mlir",
                 "func.func @g(%n: index) -> memref<?xf32> {\n"
                 "  %m = memref.alloc(%n) : memref<?xf32>\n %x = arith.constant 3.0 : f32\n"
                 "  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)\n"
                 "  return %m : memref<?xf32> }"),
            "g"),
        *callee;
    const kiln_callback callbacks[] = {call_back, call_afresh};
    for (size_t i = 0; i < COUNT_OF(callbacks); i++) {
        SUCCEEDS(kiln_define_callback(engine, "host", NULL, callbacks[i], (void *)&callee));
        kiln_function *f = through_host("index", "memref<?xf32>", "");
        callee = inner;
        FAILS(try_call(f, ARGUMENTS(kiln_index(-1))), KILN_TRAP_ALLOCATION, "inner.mlir:2:");
        kiln_value result = result_of(f, ARGUMENTS(kiln_index(2)));
        HOLDS(&result, 3, 3);
        kiln_value_release(&result);
        callee = f;
        FAILS(try_call(f, ARGUMENTS(kiln_index(2))), KILN_TRAP_STACK_OVERFLOW, "test.mlir:3:");
    }
}

CALLBACK(swallow_a_trap) {
    kiln_value unused = {0};
    kiln_error *error = kiln_call_in(context, user, arguments, 1, &unused, 1);
    results[0].scalar.i32 = (int32_t)kiln_error_code(error);
    kiln_error_free(error);
    return NULL;
}

Test(hosts, a_call_carries_on_after_a_callback_handles_a_nested_trap) {
    kiln_module *inner = load("inner", "func.func @g(%x: i32) -> i32 {\n"
                                       "  %y = arith.divsi %x, %x : i32\n"
                                       "  %z = arith.remsi %y, %x : i32\n"
                                       "  %ok = arith.cmpi sgt, %z, %x : i32\n"
                                       "  cf.assert %ok, \"no\"\n return %z : i32 }");
    SUCCEEDS(kiln_define_callback(engine, "host", NULL, swallow_a_trap, function_in(inner, "g")));
    cr_assert_eq(result_of(through_host("i32", "i32", ""), ARGUMENTS(kiln_i32(5))).scalar.i32,
                 KILN_TRAP_ASSERTION);
}
