#include "dialects/arith/evaluate.h"

#include <math.h>

/* Each folded element is a uniqued attribute, and a larger constant is as cheap to compute. */
enum { MAX_FOLDED_ELEMENTS = 256, MAX_OPERANDS = 3 };

static bool is_number(const Attr *attr) {
    return attr_is(attr, ATTR_INTEGER) || attr_is(attr, ATTR_FLOAT);
}

bool constant_bits(const Value *value, Uint128 *out) {
    const Attr *number = scalar_or_splat(constant_of(value));
    if (!is_number(number))
        return false;
    *out = number->bits;
    return true;
}

bool is_int_constant(const Value *value, Int128 wanted) {
    Uint128 bits;
    return constant_bits(value, &bits) &&
           bits == truncate_bits((Uint128)wanted, element_of(type_of(value))->width);
}

bool is_float_constant(const Value *value, double wanted) {
    const Attr *number = scalar_or_splat(constant_of(value));
    return attr_is(number, ATTR_FLOAT) && attr_float(number) == wanted &&
           !signbit(attr_float(number)) == !signbit(wanted);
}

Fold fold_to_bits(const Op *op, Uint128 bits) {
    const Type *type = type_of(result_of(op)), *element = element_of(type);
    if (is_memref(type) || (is_shaped(type) && !has_static_shape(type)))
        return no_fold();
    const Attr *number = bits_attr(element, truncate_bits(bits, element->width));
    return fold_to_constant(splat_attr(type, number));
}

static bool evaluate_at(const Op *op, Evaluate evaluate, size_t position, Uint128 *out) {
    Uint128 in[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < op->operands.count; i++) {
        const Attr *constant = constant_of(op->operands.items[i]);
        const Attr *number = scalar_or_splat(constant);
        if (!number)
            number = dense_element(constant, position);
        if (!is_number(number))
            return false;
        in[i] = number->bits;
    }
    return evaluate(op, in, out);
}

Fold fold_elements(const Op *op, Evaluate evaluate) {
    const Type *type = type_of(result_of(op)), *element = element_of(type);
    bool is_uniform = true;
    for (size_t i = 0; i < op->operands.count; i++) {
        const Attr *constant = constant_of(op->operands.items[i]);
        if (!is_number(constant) && !attr_is(constant, ATTR_DENSE))
            return no_fold();
        is_uniform &= is_number(constant) || is_splat(constant);
    }
    int64_t count = is_shaped(type) ? element_count(type) : 1;
    Uint128 bits;
    if (count <= 0 || is_memref(type))
        return no_fold();
    if (is_uniform)
        return evaluate_at(op, evaluate, 0, &bits) ? fold_to_bits(op, bits) : no_fold();
    if (count > MAX_FOLDED_ELEMENTS)
        return no_fold();

    AttrList elements = {0};
    for (int64_t i = 0; i < count; i++) {
        if (!evaluate_at(op, evaluate, (size_t)i, &bits))
            return no_fold();
        PUSH(type->context->scratch, &elements,
             bits_attr(element, truncate_bits(bits, element->width)));
    }
    return fold_to_constant(dense_attr_of(type, ATTRS_OF(elements)));
}

static bool divide_signed(OpCode code, uint32_t width, Uint128 lhs, Uint128 rhs, Uint128 *out) {
    Int128 a = sign_extend(lhs, width), b = sign_extend(rhs, width);
    if (b == -1 && code == ARITH_REMSI) {
        *out = 0;
        return true;
    }
    if (b == 0 || (b == -1 && lhs == sign_bit(width)))
        return false;
    Int128 quotient = a / b, remainder = a % b;
    bool is_negative = (a < 0) != (b < 0);
    if (remainder && code == ARITH_CEILDIVSI && !is_negative)
        quotient++;
    if (remainder && code == ARITH_FLOORDIVSI && is_negative)
        quotient--;
    *out = (Uint128)(code == ARITH_REMSI ? remainder : quotient);
    return true;
}

static bool divide_unsigned(OpCode code, Uint128 lhs, Uint128 rhs, Uint128 *out) {
    if (rhs == 0)
        return false;
    *out = code == ARITH_REMUI ? lhs % rhs : lhs / rhs + (code == ARITH_CEILDIVUI && lhs % rhs);
    return true;
}

static bool shift(OpCode code, uint32_t width, Uint128 lhs, Uint128 rhs, Uint128 *out) {
    if (rhs >= width)
        return false;
    if (code == ARITH_SHRSI)
        *out = (Uint128)(sign_extend(lhs, width) >> rhs);
    else
        *out = code == ARITH_SHLI ? lhs << rhs : lhs >> rhs;
    return true;
}

static Uint128 evaluate_total(OpCode code, uint32_t width, Uint128 lhs, Uint128 rhs) {
    switch (code) {
    case ARITH_ADDI:
        return lhs + rhs;
    case ARITH_SUBI:
        return lhs - rhs;
    case ARITH_MULI:
        return lhs * rhs;
    case ARITH_ANDI:
        return lhs & rhs;
    case ARITH_ORI:
        return lhs | rhs;
    case ARITH_XORI:
        return lhs ^ rhs;
    case ARITH_MAXSI:
        return compare_integers(CMPI_SGT, width, lhs, rhs) ? lhs : rhs;
    case ARITH_MINSI:
        return compare_integers(CMPI_SLT, width, lhs, rhs) ? lhs : rhs;
    case ARITH_MAXUI:
        return lhs > rhs ? lhs : rhs;
    default:
        assert(code == ARITH_MINUI);
        return lhs < rhs ? lhs : rhs;
    }
}

bool evaluate_integers(OpCode code, uint32_t width, Uint128 lhs, Uint128 rhs, Uint128 *out) {
    switch (code) {
    case ARITH_DIVSI:
    case ARITH_CEILDIVSI:
    case ARITH_FLOORDIVSI:
    case ARITH_REMSI:
        return divide_signed(code, width, lhs, rhs, out);
    case ARITH_DIVUI:
    case ARITH_CEILDIVUI:
    case ARITH_REMUI:
        return divide_unsigned(code, lhs, rhs, out);
    case ARITH_SHLI:
    case ARITH_SHRSI:
    case ARITH_SHRUI:
        return shift(code, width, lhs, rhs, out);
    default:
        *out = evaluate_total(code, width, lhs, rhs);
        return true;
    }
}

bool compare_integers(IntPredicate predicate, uint32_t width, Uint128 lhs, Uint128 rhs) {
    if (predicate >= CMPI_SLT && predicate <= CMPI_SGE) {
        lhs ^= sign_bit(width);
        rhs ^= sign_bit(width);
    }
    switch (predicate) {
    case CMPI_EQ:
        return lhs == rhs;
    case CMPI_NE:
        return lhs != rhs;
    case CMPI_SLT:
    case CMPI_ULT:
        return lhs < rhs;
    case CMPI_SLE:
    case CMPI_ULE:
        return lhs <= rhs;
    case CMPI_SGT:
    case CMPI_UGT:
        return lhs > rhs;
    default:
        return lhs >= rhs;
    }
}

double float_maximum(double a, double b) {
    if (isnan(a) || isnan(b))
        return isnan(a) ? a : b;
    return a > b || (a == b && signbit(b)) ? a : b;
}

double float_minimum(double a, double b) { return -float_maximum(-a, -b); }
