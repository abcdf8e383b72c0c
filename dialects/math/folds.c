/* Folds and canonicalizations of math's ops. A fold gives the bits that the quick path does, since
 * both call libm. */
#include "dialects/math/folds.h"

#include "dialects/arith/evaluate.h"
#include "dialects/core/edit/rewriter.h"

#include <math.h>

/* Each multiplication of floats adds half an ulp, and a reciprocal as much again. */
enum { MAX_FLOAT_FACTORS = 4 };

/* Narrow floats are computed as f32. */
static double call(const LibmFunction *function, FloatKind kind, double a, double b) {
    if (function->f64)
        return kind == FLOAT_F64 ? function->f64(a) : function->f32((float)a);
    return kind == FLOAT_F64 ? function->binary_f64(a, b)
                             : function->binary_f32((float)a, (float)b);
}

static double power_by_integer(double base, Int128 exponent) {
    double magnitude = pow(fabs(base), (double)exponent);
    return exponent & 1 ? copysign(magnitude, base) : magnitude;
}

static double apply_to_floats(const Op *op, const Uint128 *in) {
    FloatKind kind = result_element(op)->float_kind;
    double a = operand_float(op, in, 0);
    if (op->code == MATH_FPOWI)
        return power_by_integer(a, sign_extend(in[1], operand_element(op, 1)->width));
    double b = float_from_bits(kind, (uint64_t)in[1]), c = float_from_bits(kind, (uint64_t)in[2]);
    switch (op->code) {
    case MATH_ABSF:
    case MATH_COPYSIGN:
        return copysign(a, op->code == MATH_ABSF ? 1 : b);
    case MATH_CLAMPF:
        return float_maximum(float_minimum(a, c), b);
    case MATH_FMA:
        return kind == FLOAT_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case MATH_RSQRT:
        return kind == FLOAT_F64 ? 1 / sqrt(a) : 1 / sqrtf((float)a);
    default:
        return call(libm_function(op->code), kind, a, b);
    }
}

static bool classify(const Op *op, const Uint128 *in) {
    const Type *type = operand_element(op, 0);
    double value = operand_float(op, in, 0);
    switch (op->code) {
    case MATH_ISFINITE:
        return isfinite(value);
    case MATH_ISINF:
        return isinf(value);
    case MATH_ISNAN:
        return isnan(value);
    default:
        return isfinite(value) && fabs(value) >= least_normal_float(type->float_kind);
    }
}

static bool integer_power(Int128 base, Int128 exponent, Uint128 *out) {
    if (exponent < 0) {
        *out = base == 1 || base == -1 ? (Uint128)(exponent & 1 ? base : 1) : 0;
        return base != 0;
    }
    *out = 1;
    for (Uint128 square = (Uint128)base; exponent; exponent >>= 1, square *= square)
        if (exponent & 1)
            *out *= square;
    return true;
}

static uint32_t count_bits(OpCode code, Uint128 bits, uint32_t width) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < width; i++) {
        bool is_set = bits >> (code == MATH_CTLZ ? width - 1 - i : i) & 1;
        if (is_set && code != MATH_CTPOP)
            return i;
        count += is_set;
    }
    return code == MATH_CTPOP ? count : width;
}

static bool evaluate(const Op *op, const Uint128 *in, Uint128 *out) {
    uint32_t width = operand_element(op, 0)->width;
    switch (op->code) {
    case MATH_IPOWI:
        return integer_power(sign_extend(in[0], width), sign_extend(in[1], width), out);
    case MATH_ABSI:
        *out = in[0] & sign_bit(width) ? -in[0] : in[0];
        break;
    case MATH_ABSF:
    case MATH_COPYSIGN:
        *out = is_byte_float(result_element(op))
                   ? result_bits(op, apply_to_floats(op, in))
                   : (in[0] & ~sign_bit(width)) | (in[1] & sign_bit(width));
        break;
    case MATH_CTLZ:
    case MATH_CTPOP:
    case MATH_CTTZ:
        *out = count_bits(op->code, in[0], width);
        break;
    default:
        *out = is_bool(result_element(op)) ? classify(op, in)
                                           : result_bits(op, apply_to_floats(op, in));
    }
    return true;
}

Fold fold_math(const Op *op) { return fold_elements(op, evaluate); }

/* The exponent, if it is a constant and a small whole number. */
static bool whole_exponent(const Op *op, int64_t *out) {
    const Attr *number = scalar_or_splat(constant_of(operand(op, BINARY_RHS)));
    if (!number)
        return false;
    double value = number->kind == ATTR_FLOAT ? attr_float(number) : (double)attr_int(number);
    if (!(fabs(value) <= INT32_MAX) || value != trunc(value))
        return false;
    *out = (int64_t)value;
    return true;
}

Fold fold_power(const Op *op) {
    int64_t exponent;
    if (!whole_exponent(op, &exponent) || exponent < 0 || exponent > 1)
        return fold_math(op);
    if (exponent == 1)
        return fold_to_value(operand(op, BINARY_LHS));
    return fold_to_bits(op, op->code == MATH_IPOWI ? 1 : result_bits(op, 1));
}

static bool can_multiply_out(const Op *op, int64_t exponent) {
    const Type *element = result_element(op);
    if (exponent == -1) /* further negative powers would overflow before the division */
        return is_float(element) && !is_tensor(type_of(result_of(op)));
    if (!is_float(element))
        return exponent >= 2;
    return exponent >= 2 && exponent <= (element->width >= 32 ? MAX_FLOAT_FACTORS : 2);
}

Match multiply_out_power(Rewriter *rw, Op *op) {
    int64_t exponent;
    if (!whole_exponent(op, &exponent) || !can_multiply_out(op, exponent))
        return no_match(rw, "the exponent is not a small whole constant");
    Builder *b = build_before(rw, op);
    Value *base = operand(op, BINARY_LHS), *power = base;
    if (exponent == -1)
        return replace_op(rw, op, arith_binary(b, ARITH_DIVF, arith_float(b, base->type, 1), base));
    OpCode multiply = op->code == MATH_IPOWI ? ARITH_MULI : ARITH_MULF;
    for (int bit = 62 - __builtin_clzll((uint64_t)exponent); bit >= 0; bit--) {
        power = arith_binary(b, multiply, power, power);
        if (exponent >> bit & 1)
            power = arith_binary(b, multiply, power, base);
    }
    return replace_op(rw, op, power);
}

Match split_sincos(Rewriter *rw, Op *op) {
    Builder *b = build_before(rw, op);
    OpState state = {.operands = op->operands, .attributes = op->attributes};
    Value *sine = build_value(b, MATH_SIN, state), *cosine = build_value(b, MATH_COS, state);
    return replace_op_with_values(rw, op, VALUES(sine, cosine));
}
