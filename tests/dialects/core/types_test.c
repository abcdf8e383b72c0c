#include "tests/support/context.h"

#include <math.h>

#define TYPE(text) type_from(context, text)

IR_TEST(types, equal_types_are_one_pointer) {
    const Type *f32 = float_type(context, FLOAT_F32);
    cr_assert_eq(TYPE("tensor<2x?xf32>"), tensor_type(INTS(2, DYNAMIC), f32));
    cr_assert_eq(TYPE("memref<2xf32, affine_map<(i) -> (i)>, 0>"), memref_type(INTS(2), f32));
    cr_assert_neq(TYPE("tensor<f32>"), TYPE("tensor<*xf32>"));
    cr_assert_neq(TYPE("(f32) -> ()"), TYPE("() -> f32"));
    cr_assert_neq(TYPE("f16"), TYPE("bf16"));
    cr_assert_neq(TYPE("i64"), TYPE("index"));
}

IR_TEST(types, sizes_that_overflow_are_dynamic) {
    const Type *i8 = int_type(context, 8);
    cr_assert_eq(element_count(tensor_type(INTS(1LL << 31, 1LL << 31), i8)), 1LL << 62);
    cr_assert_eq(element_count(tensor_type(INTS(1LL << 32, 1LL << 31), i8)), DYNAMIC);
    cr_assert_eq(element_count(TYPE("tensor<*xi8>")), DYNAMIC);
    cr_assert_eq(static_add(INT64_MAX, 1), DYNAMIC);
    cr_assert_eq(static_add(DYNAMIC, 1), DYNAMIC);
    cr_assert_eq(static_mul(DYNAMIC, 0), DYNAMIC);
}

IR_TEST(types, storage_rounds_up_to_a_power_of_two) {
    cr_assert_eq(storage_size(TYPE("i1")), 1);
    cr_assert_eq(storage_size(TYPE("i17")), 4);
    cr_assert_eq(storage_size(TYPE("complex<f64>")), 16);
    cr_assert_eq(storage_size(TYPE("vector<3x5xf16>")), 3 * 8 * 2);
    cr_assert_eq(storage_size(TYPE("tuple<i1>")), 0);
}

static bool has_layout(const Type *type, int64_t offset, Ints strides) {
    Strides found;
    return strides_of(type, &found) && found.offset == offset &&
           ints_equal((Ints){found.items, rank_of(type)}, strides);
}

IR_TEST(types, strides_come_from_any_linear_layout) {
    cr_assert(has_layout(TYPE("memref<2x?x4xf32>"), 0, INTS(DYNAMIC, 4, 1)));
    cr_assert(has_layout(TYPE("memref<2x3xf32, strided<[1, -2], offset: 9>>"), 9, INTS(1, -2)));
    cr_assert(has_layout(TYPE("memref<2x3xf32, affine_map<(i, j)[s] -> ((i + 1) * 5 + j * s)>>"), 5,
                         INTS(5, DYNAMIC)));
    cr_assert_not(strides_of(TYPE("memref<8xf32, affine_map<(i) -> (i mod 2)>>"), &(Strides){0}));
}

IR_TEST(attributes, equal_attributes_are_one_pointer) {
    cr_assert_eq(attr_from(context, "{b = 1, a}"), attr_from(context, "{a, b = 1 : i64}"));
    cr_assert_eq(attr_from(context, "dense<[7, 7]> : tensor<2xi8>"),
                 attr_from(context, "dense<\"0x07\"> : tensor<2xi8>"));
    cr_assert_eq(attr_from(context, "255 : i8"), int_attr(TYPE("i8"), -1));
    cr_assert_neq(attr_from(context, "0.0"), attr_from(context, "-0.0"));
    cr_assert_neq(attr_from(context, "\"a\""), attr_from(context, "@a"));
}

IR_TEST(attributes, integers_extend_by_their_signedness) {
    cr_assert(attr_int(attr_from(context, "255 : i8")) == -1);
    cr_assert(attr_int(attr_from(context, "255 : ui8")) == 255);
    cr_assert(attr_int(int_attr(TYPE("i128"), -((Int128)1 << 100))) == -((Int128)1 << 100));
    cr_assert(ints_equal(attr_ints(attr_from(context, "dense<-2> : vector<2xi3>")), INTS(-2, -2)));
}

Test(numbers, each_short_float_survives_a_double_and_ties_go_to_even) {
    for (FloatKind kind = FLOAT_F16; kind <= FLOAT_BF16; kind++)
        for (uint64_t bits = 0; bits < 0xffff; bits++) {
            double value = float_from_bits(kind, bits), next = float_from_bits(kind, bits + 1);
            if (!isfinite(value) || !isfinite(next))
                continue;
            double tie = (value + next) / 2;
            if (float_to_bits(kind, value) != bits || float_to_bits(kind, tie) != bits + bits % 2 ||
                float_to_bits(kind, nextafter(tie, value)) != bits ||
                float_to_bits(kind, nextafter(tie, next)) != bits + 1)
                cr_assert_fail("kind %d, bits %" PRIx64, kind, bits);
        }
    cr_assert_eq(float_to_bits(FLOAT_F16, 65520), 0x7c00);
    cr_assert_eq(float_to_bits(FLOAT_F16, -1e-300), 0x8000);
    cr_assert(isnan(float_from_bits(FLOAT_BF16, float_to_bits(FLOAT_BF16, NAN))));
}
