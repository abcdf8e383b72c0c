#include "tests/support/host.h"

HOST_SUITE(call);

static const char doubling[] = "func.func @f(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {\n"
                               "  %y = arith.addf %x, %x : tensor<?x?xf32>\n"
                               "  return %y : tensor<?x?xf32> }";

static kiln_function *identity(const char *type) {
    return load_f(formatted("func.func @f(%%x: %s) -> %s { return %%x : %s }", type, type, type));
}

static kiln_value strided(kiln_value array, int64_t outer, int64_t inner) {
    array.strides[0] = outer;
    array.strides[1] = inner;
    return array;
}

Test(call, each_element_type_comes_back_as_it_went) {
    static const char *const names[] = {
        NULL,   "i1",    "i8",  "i16",  "i32", "i64", "ui8",          "ui16",        "ui32",
        "ui64", "index", "f16", "bf16", "f32", "f64", "complex<f32>", "complex<f64>"};
    _Alignas(16) uint8_t bytes[32] = {1, 0};
    for (kiln_element element = KILN_I1; element <= KILN_COMPLEX_F64; element++) {
        const char *t = names[element];
        size_t size = kiln_element_size(element);
        for (size_t i = 0; element != KILN_I1 && i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(0x81 + i);
        kiln_function *f =
            load_f(formatted("func.func @f(%%x: %s, %%y: tensor<2x%s>) -> (tensor<2x%s>, %s) {\n"
                             "  return %%y, %%x : tensor<2x%s>, %s }",
                             t, t, t, t, t, t));
        kiln_value results[2] = {0};
        SUCCEEDS(kiln_call(
            f, ARGUMENTS(kiln_scalar(element, bytes), kiln_array(element, bytes, SHAPE(2))),
            results, 2));
        cr_assert(results[0].element == element && results[1].element == element, "%s", t);
        cr_assert_arr_eq(results[0].data, bytes, 2 * size, "%s", t);
        cr_assert_arr_eq(&results[1].scalar, bytes, size, "%s", t);
        kiln_value_release(&results[0]);
    }
}

Test(call, a_signless_integer_takes_either_sign_and_a_signed_one_does_not) {
    kiln_value large = kiln_scalar(KILN_U8, &(uint8_t){200});
    cr_assert_eq(result_of(identity("i8"), &large, 1).scalar.i8, -56);
    FAILS(try_call(identity("si8"), &large, 1), KILN_BAD_ARGUMENT,
          "must be si8, but is a scalar ui8");
    cr_assert_eq(result_of(identity("index"), ARGUMENTS(kiln_i64(-3))).scalar.i64, -3);
}

Test(call, arguments_past_the_registers_keep_their_order) {
    char text[2048], *end = stpcpy(text, "func.func @f(%first: i1");
    kiln_value arguments[41] = {kiln_i1(true)}, results[2] = {0};
    for (int i = 0; i < 20; i++) {
        end = stpcpy(end, formatted(", %%n%d: i16, %%x%d: f32", i, i));
        arguments[1 + 2 * i] = kiln_i16((int16_t)-i);
        arguments[2 + 2 * i] = kiln_f32((float)i);
    }
    stpcpy(end, ") -> (i16, f32) { return %n17, %x19 : i16, f32 }");
    SUCCEEDS(kiln_call(load_f(text), arguments, 41, results, 2));
    cr_assert(results[0].scalar.i16 == -17 && results[1].scalar.f32 == 19);
}

Test(call, a_tensor_takes_any_strides) {
    float data[] = {1, 2, 3, 4, 5, 6};
    for (int level = 0; level <= 2; level += 2) {
        SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, level));
        kiln_function *f = load_f(doubling);
        kiln_value results[] = {
            result_of(f, ARGUMENTS(strided(kiln_array(KILN_F32, data, SHAPE(3, 2)), 1, 3))),
            result_of(f, ARGUMENTS(strided(kiln_array(KILN_F32, data + 5, SHAPE(2, 2)), -3, -2))),
            result_of(f, ARGUMENTS(strided(kiln_const_array(KILN_F32, data, SHAPE(2, 2)), 0, 1))),
            result_of(f, ARGUMENTS(kiln_array(KILN_F32, NULL, SHAPE(0, 7)))),
        };
        HOLDS(&results[0], 2, 8, 4, 10, 6, 12);
        HOLDS(&results[1], 12, 8, 6, 2);
        HOLDS(&results[2], 2, 4, 2, 4);
        cr_assert(results[3].sizes[0] == 0 && results[3].sizes[1] == 7);
        for (size_t i = 0; i < COUNT_OF(results); i++)
            kiln_value_release(&results[i]);
    }
}

Test(call, rank_zero_the_highest_rank_and_unranked_work) {
    float data[] = {1, 2};
    const kiln_value arrays[] = {
        kiln_array(KILN_F32, data, 0, NULL),
        kiln_array(KILN_F32, data, SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2))};
    const char *const types[][2] = {{"tensor<f32>", "tensor<1x1x1x1x1x1x1x1x1x1x1x?xf32>"},
                                    {"tensor<*xf32>", "tensor<*xf32>"},
                                    {"memref<*xf32>", "memref<*xf32>"}};
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++) {
        kiln_value result = result_of(identity(types[i / 2][i % 2]), &arrays[i % 2], 1);
        cr_assert(result.rank == arrays[i % 2].rank && holds_floats(&result, data, 1 + i % 2));
        kiln_value_release(&result);
    }
}

Test(call, a_wrong_argument_is_named_with_what_was_wanted_and_what_came) {
    float data[8] = {0};
    kiln_function *f = load_f("func.func @f(%n: f32, %m: memref<?x2xf32>) -> f32 {\n"
                              "  linalg.fill ins(%n : f32) outs(%m : memref<?x2xf32>)\n"
                              "  return %n : f32 }");
    const struct {
        kiln_value value;
        const char *words;
    } cases[] = {
        {kiln_f32(1), "argument 1 of '@f' must be memref<?x2xf32>, but is a scalar f32"},
        {{0}, "an empty value"},
        {kiln_array(KILN_F64, data, SHAPE(1, 2)), "an array of f64"},
        {kiln_array(KILN_F32, data, SHAPE(2)), "sizes [2]"},
        {kiln_array(KILN_F32, data, SHAPE(2, 3)), "sizes [2, 3]"},
        {kiln_array(KILN_F32, data, 13, (int64_t[13]){0}), "rank 13"},
        {kiln_array(KILN_F32, data, SHAPE(-1, 2)), "negative or too large"},
        {kiln_array(KILN_F32, data, SHAPE(INT64_MAX, 2)), "negative or too large"},
        {kiln_array(KILN_F32, NULL, SHAPE(1, 2)), "data is NULL"},
        {kiln_array(KILN_F32, (char *)data + 1, SHAPE(1, 2)), "not aligned"},
        {strided(kiln_array(KILN_F32, data, SHAPE(2, 2)), 4, 1), "strides [4, 1]"},
        {kiln_const_array(KILN_F32, data, SHAPE(2, 2)), "read-only"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        FAILS(try_call(f, ARGUMENTS(kiln_f32(1), cases[i].value)), KILN_BAD_ARGUMENT,
              cases[i].words);
    cr_assert_eq(data[0], 0);
    FAILS(try_call(f, NULL, 0), KILN_BAD_ARGUMENT, "takes 2 arguments, but the call has 0");
    FAILS(kiln_call(f, ARGUMENTS(kiln_f32(1), kiln_f32(1)), NULL, 0), KILN_BAD_ARGUMENT,
          "gives 1 result");
    FAILS(try_call(identity("vector<4xf32>"), ARGUMENTS(kiln_f32(1))), KILN_UNSUPPORTED,
          "vector<4xf32>");
}

Test(call, a_memref_is_used_in_place_with_the_strides_that_its_type_admits) {
    float data[6] = {0};
    kiln_function *f = load_f("!m = memref<2x?xf32, strided<[?, 2], offset: 7>>\n"
                              "func.func @f(%n: f32, %m: !m) -> !m {\n"
                              "  linalg.fill ins(%n : f32) outs(%m : !m)\n return %m : !m }");
    kiln_value array = strided(kiln_array(KILN_F32, data + 3, SHAPE(2, 2)), -3, 2);
    kiln_value view = result_of(f, ARGUMENTS(kiln_f32(9), array));
    cr_assert_arr_eq(data, ((float[]){9, 0, 9, 9, 0, 9}), sizeof data);
    cr_assert(view.data == array.data && view.strides[0] == -3 && !view.owner);
    FAILS(try_call(f, ARGUMENTS(kiln_f32(9), strided(array, -3, 1))), KILN_BAD_ARGUMENT, "strides");
}

static kiln_function *first_set_to_nine(const char *attributes) {
    return load_f(
        formatted("func.func @f(%%x: tensor<?xf32> %s) -> tensor<?xf32> {\n"
                  "  %%at = arith.constant 0 : index\n %%nine = arith.constant 9.0 : f32\n"
                  "  %%y = tensor.insert %%nine into %%x[%%at] : tensor<?xf32>\n"
                  "  return %%y : tensor<?xf32> }",
                  attributes));
}

Test(call, a_tensor_is_written_only_if_it_is_marked_writable) {
    float data[] = {1, 2};
    kiln_value array = kiln_array(KILN_F32, data, SHAPE(2));
    kiln_value copy = result_of(first_set_to_nine(""), &array, 1);
    HOLDS(&copy, 9, 2);
    HOLDS(&array, 1, 2);
    kiln_value_release(&copy);

    kiln_function *in_place = first_set_to_nine("{bufferization.writable = true}");
    cr_assert(result_of(in_place, &array, 1).data == data && data[0] == 9);
    FAILS(try_call(in_place, ARGUMENTS(kiln_const_array(KILN_F32, data, SHAPE(2)))),
          KILN_BAD_ARGUMENT, "read-only");
}

Test(call, a_tensor_keeps_its_value_when_a_memref_over_it_is_written) {
    float data[] = {1};
    kiln_function *f = load_f("func.func @f(%t: tensor<f32>, %m: memref<f32>) -> f32 {\n"
                              "  %nine = arith.constant 9.0 : f32\n"
                              "  memref.store %nine, %m[] : memref<f32>\n"
                              "  %x = tensor.extract %t[] : tensor<f32>\n return %x : f32 }");
    kiln_value array = kiln_array(KILN_F32, data, 0, NULL);
    cr_assert(result_of(f, ARGUMENTS(array, array)).scalar.f32 == 1 && data[0] == 9);
}

Test(call, tensor_results_alias_nothing_and_outlive_the_engine) {
    float data[] = {1, 2};
    kiln_function *f = load_f("!t = tensor<2xf32>\n"
                              "func.func @f(%x: !t) -> (!t, !t, !t, !t) {\n"
                              "  %y = arith.addf %x, %x : !t\n"
                              "  %k = arith.constant dense<[5.0, 6.0]> : !t\n"
                              "  return %x, %y, %y, %k : !t, !t, !t, !t }");
    kiln_value results[4] = {0};
    SUCCEEDS(kiln_call(f, ARGUMENTS(kiln_array(KILN_F32, data, SHAPE(2))), results, 4));
    restart_engine(NULL);
    cr_assert(results[0].data != data && results[1].data != results[2].data);
    HOLDS(&results[2], 2, 4);
    HOLDS(&results[3], 5, 6);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        cr_assert_eq(results[i].flags, 0);
        kiln_value_release(&results[i]);
        cr_assert_eq(results[i].kind, KILN_EMPTY);
        kiln_value_release(&results[i]);
    }
}

Test(call, a_view_of_an_earlier_result_keeps_it_alive) {
    kiln_value made =
        result_of(load_f(doubling), ARGUMENTS(kiln_array(KILN_F32, &(float){4}, SHAPE(1, 1))));
    kiln_value view = result_of(identity("memref<?x?xf32>"), &made, 1);
    cr_assert(view.data == made.data && view.owner);
    kiln_value_release(&made);
    HOLDS(&view, 8);
    kiln_value_release(&view);
}

Test(call, a_supplied_result_is_computed_into_with_no_allocation_or_copy) {
    float data[] = {1, 2, 3, 4}, into[4];
    kiln_context *context;
    SUCCEEDS(kiln_context_create(engine, &context));
    kiln_value output = kiln_output(KILN_F32, into, SHAPE(2, 2));
    for (int level = 0; level <= 2; level += 2) {
        SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, level));
        memset(into, 0, sizeof into);
        SUCCEEDS(kiln_call_in(context, load_f(doubling),
                              ARGUMENTS(kiln_array(KILN_F32, data, SHAPE(2, 2))), &output, 1));
        HOLDS(&output, 2, 4, 6, 8);
        cr_assert_eq(kiln_context_statistic(context, KILN_ALLOCATIONS), 0);
        cr_assert_eq(kiln_context_statistic(context, KILN_BYTES_COPIED), 0);
    }
}

Test(call, a_supplied_result_may_be_strided_or_overlap_an_argument) {
    float data[] = {1, 2, 3, 4, 0};
    kiln_function *f = load_f(doubling);
    kiln_value input = kiln_array(KILN_F32, data, SHAPE(2, 2));
    kiln_value transposed = strided(kiln_output(KILN_F32, data, SHAPE(2, 2)), 1, 2);
    SUCCEEDS(kiln_call(f, &input, 1, &transposed, 1));
    HOLDS(&input, 2, 6, 4, 8);
    kiln_value shifted = kiln_output(KILN_F32, data + 1, SHAPE(2, 2));
    SUCCEEDS(kiln_call(f, &input, 1, &shifted, 1));
    HOLDS(&shifted, 4, 12, 8, 16);
}

Test(call, two_arguments_can_be_swapped_through_supplied_results) {
    float a = 1, b = 2;
    kiln_function *f =
        load_f("!m = memref<f32>\n"
               "func.func @f(%a: !m, %b: !m) -> (!m, !m) { return %b, %a : !m, !m }");
    SUCCEEDS(kiln_call(
        f, ARGUMENTS(kiln_array(KILN_F32, &a, 0, NULL), kiln_array(KILN_F32, &b, 0, NULL)),
        ARGUMENTS(kiln_output(KILN_F32, &a, 0, NULL), kiln_output(KILN_F32, &b, 0, NULL))));
    cr_assert(a == 2 && b == 1);
}

Test(call, a_result_slot_that_is_full_or_of_a_wrong_shape_is_refused) {
    float data[4] = {0}, into[7] = {[2] = 7, [6] = 7};
    kiln_function *f = load_f(doubling);
    kiln_value input = kiln_array(KILN_F32, data, SHAPE(2, 2));
    FAILS(kiln_call(f, &input, 1, ARGUMENTS(kiln_array(KILN_F32, into, SHAPE(2, 2)))),
          KILN_BAD_ARGUMENT, "neither empty nor from kiln_output");
    FAILS(
        kiln_call(f, &input, 1, ARGUMENTS(strided(kiln_output(KILN_F32, into, SHAPE(2, 2)), 0, 1))),
        KILN_BAD_ARGUMENT, "stride of 0");
    FAILS(kiln_call(f, &input, 1, ARGUMENTS(kiln_output(KILN_F32, into, SHAPE(1, 2)))),
          KILN_TRAP_SHAPE_MISMATCH, "supplied");
    FAILS(
        kiln_call(f, &input, 1, ARGUMENTS(strided(kiln_output(KILN_F32, into, SHAPE(2, 1)), 3, 1))),
        KILN_TRAP_SHAPE_MISMATCH, "supplied");
    cr_assert(into[2] == 7 && into[6] == 7);
}

Test(call, a_pinned_entry_is_a_plain_function_that_outlasts_a_reload) {
    typedef KILN_DESCRIPTOR(float, 2) Matrix;
    kiln_module *module = load("m", doubling);
    const kiln_version *version;
    kiln_context *context;
    SUCCEEDS(kiln_pin(module, &version));
    SUCCEEDS(kiln_context_create(engine, &context));
    load("m", "");
    cr_assert_eq(kiln_collect(engine), 1);

    int (*entry)(kiln_context *, Matrix *, const Matrix *) =
        (__typeof__(entry))kiln_find_function(version, "f")->entry;
    float data[] = {1, 2}, into[2];
    Matrix input = {NULL, data, 0, {1, 2}, {2, 1}}, made = {0};
    cr_assert_eq(entry(context, &made, &input), 0);
    cr_assert(made.data[1] == 4 && made.sizes[1] == 2);
    kiln_owner_release(made.owner);
    cr_assert(entry(context, &(Matrix){NULL, into, 0, {1, 2}, {2, 1}}, &input) == 0 &&
              into[1] == 4);
    cr_assert_neq(entry(context, &(Matrix){NULL, into, 0, {2, 1}, {1, 1}}, &input), 0);
    FAILS(kiln_context_error(context), KILN_TRAP_SHAPE_MISMATCH, "m:");
    kiln_unpin(version);
    cr_assert_eq(kiln_collect(engine), 0);
}
