#include "passes/legalize/numbers.h"

#include <math.h>

#include "dialects/complex/complex.h"

const Type *signless(const Type *type) {
    const Type *element = element_of(type);
    if (element->signedness == SIGNLESS)
        return type;
    return with_element(type, int_type(type->context, element->width));
}

const Type *at_least_f32(const Type *type) {
    return is_float(type) && type->width < 32 ? float_type(type->context, FLOAT_F32) : type;
}

Value *number(Builder *b, const Type *type, double value) {
    if (is_complex(type))
        return make_complex(b, number(b, type->element, value), number(b, type->element, 0));
    return is_float(type) ? arith_float(b, type, value)
                          : arith_int(b, signless(type), (int64_t)value);
}

Value *apply_unary(Builder *b, OpCode code, Value *x) {
    return BUILD_VALUE(b, code, .operands = VALUES(x));
}

Value *real_part(Builder *b, Value *x) {
    return is_complex(type_of(x)) ? apply_unary(b, COMPLEX_RE, x) : x;
}

Value *imaginary_part(Builder *b, Value *x) {
    return is_complex(type_of(x)) ? apply_unary(b, COMPLEX_IM, x) : number(b, type_of(x), 0);
}

Value *make_complex(Builder *b, Value *real, Value *imaginary) {
    return BUILD_VALUE(b, COMPLEX_CREATE, .operands = VALUES(real, imaginary),
                       .result_types = TYPES(complex_type(type_of(real))));
}

Value *add_numbers(Builder *b, Value *x, Value *y) {
    const Type *type = type_of(x);
    if (is_int_or_index(type))
        return arith_binary(b, is_bool(type) ? ARITH_ORI : ARITH_ADDI, x, y);
    return arith_binary(b, is_float(type) ? ARITH_ADDF : COMPLEX_ADD, x, y);
}

Value *multiply_numbers(Builder *b, Value *x, Value *y) {
    const Type *type = type_of(x);
    if (is_int_or_index(type))
        return arith_binary(b, is_bool(type) ? ARITH_ANDI : ARITH_MULI, x, y);
    return arith_binary(b, is_float(type) ? ARITH_MULF : COMPLEX_MUL, x, y);
}

/* Neither of two narrow floats need hold the other's values, and f32 holds those of both. */
static Value *float_to_float(Builder *b, Value *x, const Type *to) {
    if (type_of(x) != to && to->width < 32)
        x = arith_cast(b, ARITH_EXTF, x, at_least_f32(type_of(x)));
    return arith_cast(b, type_of(x)->width < to->width ? ARITH_EXTF : ARITH_TRUNCF, x, to);
}

static Value *float_to_integer(Builder *b, Value *x, const Type *to) {
    x = float_to_float(b, x, at_least_f32(type_of(x)));
    const Type *from = type_of(x), *type = signless(to);
    bool has_sign = !is_unsigned(to);
    uint32_t digits = to->width - has_sign;
    Int128 most = (Int128)truncate_bits(~(Uint128)0, digits);
    double limit = ldexp(1, (int)digits);

    Value *result = arith_cast(b, has_sign ? ARITH_FPTOSI : ARITH_FPTOUI, x, type);
    Value *is_high = arith_cmpf(b, CMPF_OGE, x, arith_float(b, from, limit));
    result = arith_select(b, is_high, arith_int(b, type, most), result);
    if (has_sign) {
        Value *is_low = arith_cmpf(b, CMPF_OLE, x, arith_float(b, from, -limit));
        result = arith_select(b, is_low, arith_int(b, type, ~most), result);
    }
    Value *is_zero = has_sign ? arith_cmpf(b, CMPF_UNO, x, x)
                              : arith_cmpf(b, CMPF_ULE, x, arith_float(b, from, 0));
    return arith_select(b, is_zero, arith_int(b, type, 0), result);
}

Value *convert_number(Builder *b, Value *x, const Type *from, const Type *to) {
    if (signless(from) == signless(to))
        return x;
    const Type *part = is_complex(from) ? from->element : from;
    if (is_complex(to)) {
        Value *real = convert_number(b, real_part(b, x), part, to->element);
        return make_complex(b, real, convert_number(b, imaginary_part(b, x), part, to->element));
    }
    if (is_complex(from))
        return convert_number(b, real_part(b, x), part, to);
    if (is_float(from) && is_bool(to)) {
        x = float_to_float(b, x, at_least_f32(from));
        return arith_cmpf(b, CMPF_UNE, x, number(b, type_of(x), 0));
    }
    if (is_float(from))
        return is_float(to) ? float_to_float(b, x, to) : float_to_integer(b, x, to);
    if (is_bool(to))
        return arith_cmpi(b, CMPI_NE, x, number(b, from, 0));
    if (is_index(from) && is_float(to))
        return arith_cast(b, ARITH_SITOFP, convert_to(b, x, int_type(b->context, 64)), to);
    if (is_float(to))
        return arith_cast(b, is_unsigned(from) ? ARITH_UITOFP : ARITH_SITOFP, x, to);
    if (is_index(from) || is_index(to))
        return arith_cast(b, is_unsigned(from) ? ARITH_INDEX_CASTUI : ARITH_INDEX_CAST, x,
                          signless(to));
    OpCode extend = is_unsigned(from) ? ARITH_EXTUI : ARITH_EXTSI;
    return arith_cast(b, to->width < from->width ? ARITH_TRUNCI : extend, x, signless(to));
}

Value *to_index(Builder *b, Value *x, bool is_unsigned) {
    return arith_cast(b, is_unsigned ? ARITH_INDEX_CASTUI : ARITH_INDEX_CAST, x,
                      index_type(b->context));
}

Value *to_bits(Builder *b, Value *x) {
    const Type *type = type_of(x);
    if (is_complex(type))
        return arith_cast(b, COMPLEX_BITCAST, x, int_type(b->context, 2 * type->element->width));
    return arith_cast(b, ARITH_BITCAST, x, int_type(b->context, type->width));
}

Value *from_bits(Builder *b, Value *bits, const Type *type) {
    return arith_cast(b, is_complex(type) ? COMPLEX_BITCAST : ARITH_BITCAST, bits, signless(type));
}

Value *total_order_key(Builder *b, Value *x) {
    const Type *type = type_of(x);
    if (is_power_of_two_format(type->float_kind)) /* which has no sign */
        return arith_cast(b, ARITH_EXTUI, to_bits(b, x), int_type(b->context, 2 * type->width));
    Value *bits = to_bits(b, x);
    Value *signs = arith_binary(b, ARITH_SHRSI, bits, arith_int(b, type_of(bits), type->width - 1));
    Value *flips = arith_binary(b, ARITH_SHRUI, signs, arith_int(b, type_of(bits), 1));
    return arith_binary(b, ARITH_XORI, bits, flips);
}
