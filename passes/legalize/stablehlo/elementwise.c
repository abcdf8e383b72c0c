/* The ops that work element by element. Where StableHLO leaves a result open it is XLA's, and none
 * of them traps. */
#include <math.h>

#include "passes/legalize/formulas.h"
#include "passes/legalize/special.h"
#include "passes/legalize/stablehlo/lowering.h"

static Value *constant(const Element *e, double value) { return number(e->b, e->type, value); }
static Value *equals(const Element *e, Value *x, Int128 value) {
    return arith_cmpi(e->b, CMPI_EQ, x, arith_int(e->b, type_of(x), value));
}
static Int128 sign_bit(uint32_t width) { return (Int128)((Uint128)1 << (width - 1)); }

static Value *itself(const Element *e) { return e->x; }
static Value *add(const Element *e) { return add_numbers(e->b, e->x, e->y); }
static Value *multiply(const Element *e) { return multiply_numbers(e->b, e->x, e->y); }
static Value *square(const Element *e) { return multiply_numbers(e->b, e->x, e->x); }
static Value *negate(const Element *e) { return arith_subi(e->b, constant(e, 0), e->x); }
static Value *invert(const Element *e) {
    return arith_binary(e->b, ARITH_XORI, e->x, constant(e, -1));
}
static Value *select_one(const Element *e) { return arith_select(e->b, e->x, e->y, e->z); }
static Value *real(const Element *e) { return real_part(e->b, e->x); }
static Value *imaginary(const Element *e) { return imaginary_part(e->b, e->x); }
static Value *pair(const Element *e) { return make_complex(e->b, e->x, e->y); }

/* Integers. */

/* Dividing by 1 in place of -1 gives the least value its right quotient and remainder. */
static Value *safe_divisor(const Element *e) {
    Value *is_unsafe = equals(e, e->y, 0);
    if (!is_unsigned(e->type)) {
        Value *is_least = equals(e, e->x, sign_bit(e->type->width));
        is_unsafe = either(e->b, is_unsafe, both(e->b, is_least, equals(e, e->y, -1)));
    }
    return arith_select(e->b, is_unsafe, constant(e, 1), e->y);
}

static Value *divide(const Element *e) {
    OpCode code = is_unsigned(e->type) ? ARITH_DIVUI : ARITH_DIVSI;
    Value *quotient = arith_binary(e->b, code, e->x, safe_divisor(e));
    Value *is_zero = equals(e, e->y, 0);
    return arith_select(e->b, is_zero, constant(e, -1), quotient);
}

static Value *take_remainder(const Element *e) {
    if (is_complex(e->type))
        return NULL;
    OpCode code = is_unsigned(e->type) ? ARITH_REMUI : ARITH_REMSI;
    Value *rest = arith_binary(e->b, code, e->x, safe_divisor(e));
    return arith_select(e->b, equals(e, e->y, 0), e->x, rest);
}

/* math.ipowi reads its exponent as signed, and traps on a negative power of zero. */
static Value *integer_power(const Element *e) {
    Builder *b = e->b;
    Value *one = constant(e, 1);
    if (is_unsigned(e->type)) {
        Value *half = arith_binary(b, ARITH_SHRUI, e->y, one);
        Value *even = arith_binary(b, MATH_IPOWI, square(e), half);
        return arith_muli(b, even, arith_select(b, equals(e, both(b, e->y, one), 0), one, e->x));
    }
    Value *is_negative = arith_cmpi(b, CMPI_SLT, e->y, constant(e, 0));
    Value *is_pole = both(b, is_negative, equals(e, e->x, 0));
    return arith_binary(b, MATH_IPOWI, e->x, arith_select(b, is_pole, one, e->y));
}

static Value *shift_out(const Element *e, OpCode code) {
    Value *fits = arith_cmpi(e->b, CMPI_ULT, e->y, constant(e, e->type->width));
    Value *shifted = arith_binary(e->b, code, e->x, e->y);
    return arith_select(e->b, fits, shifted, constant(e, 0));
}

static Value *shift_left(const Element *e) { return shift_out(e, ARITH_SHLI); }
static Value *shift_right(const Element *e) { return shift_out(e, ARITH_SHRUI); }
static Value *shift_sign_in(const Element *e) {
    Value *count = arith_binary(e->b, ARITH_MINUI, e->y, constant(e, e->type->width - 1));
    return arith_binary(e->b, ARITH_SHRSI, e->x, count);
}

static Value *multiply_high(const Element *e) {
    OpCode code = is_unsigned(e->type) ? ARITH_MULUI_EXTENDED : ARITH_MULSI_EXTENDED;
    return BUILD(e->b, code, .operands = VALUES(e->x, e->y))->results.items[1];
}

static Value *sign(const Element *e) {
    Builder *b = e->b;
    Value *zero = constant(e, 0), *one = constant(e, 1);
    if (is_float(e->type)) {
        Value *unit = arith_binary(b, MATH_COPYSIGN, one, e->x);
        return arith_select(b, arith_cmpf(b, CMPF_ONE, e->x, zero), unit, e->x);
    }
    if (is_unsigned(e->type))
        return arith_binary(b, ARITH_MINUI, e->x, one);
    return arith_binary(b, ARITH_MINSI, arith_binary(b, ARITH_MAXSI, e->x, constant(e, -1)), one);
}

/* Comparisons. */

static const struct {
    IntPredicate on_signed, on_unsigned;
    FloatPredicate on_float;
} predicates[] = {
    [HLO_EQ] = {CMPI_EQ, CMPI_EQ, CMPF_OEQ},   [HLO_NE] = {CMPI_NE, CMPI_NE, CMPF_UNE},
    [HLO_GE] = {CMPI_SGE, CMPI_UGE, CMPF_OGE}, [HLO_GT] = {CMPI_SGT, CMPI_UGT, CMPF_OGT},
    [HLO_LE] = {CMPI_SLE, CMPI_ULE, CMPF_OLE}, [HLO_LT] = {CMPI_SLT, CMPI_ULT, CMPF_OLT},
};

/* By the real parts, and where those are equal by the imaginary ones. */
static Value *compare_complex(Builder *b, HloDirection direction, Value *x, Value *y) {
    FloatPredicate predicate = predicates[direction].on_float;
    Value *re[] = {real_part(b, x), NULL}, *im[] = {imaginary_part(b, x), NULL};
    re[1] = real_part(b, y);
    im[1] = imaginary_part(b, y);
    Value *by_real = arith_cmpf(b, predicate, re[0], re[1]);
    Value *by_imaginary = arith_cmpf(b, predicate, im[0], im[1]);
    return arith_select(b, arith_cmpf(b, CMPF_OEQ, re[0], re[1]), by_imaginary, by_real);
}

static Value *compare(const Element *e) {
    Builder *b = e->b;
    HloDirection direction = op_int(e->op, "comparison_direction", 0);
    if (is_complex(e->type))
        return compare_complex(b, direction, e->x, e->y);
    if (!is_float(e->type))
        return arith_cmpi(b,
                          is_unsigned(e->type) ? predicates[direction].on_unsigned
                                               : predicates[direction].on_signed,
                          e->x, e->y);
    if (op_int(e->op, "compare_type", 0) != HLO_TOTALORDER)
        return arith_cmpf(b, predicates[direction].on_float, e->x, e->y);
    Value *key = total_order_key(b, e->x);
    return arith_cmpi(b, predicates[direction].on_signed, key, total_order_key(b, e->y));
}

static Value *extremum(const Element *e, HloDirection direction, Value *x, Value *y) {
    bool is_max = direction == HLO_GE;
    if (is_complex(e->type))
        return arith_select(e->b, compare_complex(e->b, direction, x, y), x, y);
    OpCode code = is_float(e->type)      ? (is_max ? ARITH_MAXIMUMF : ARITH_MINIMUMF)
                  : is_unsigned(e->type) ? (is_max ? ARITH_MAXUI : ARITH_MINUI)
                                         : (is_max ? ARITH_MAXSI : ARITH_MINSI);
    return arith_binary(e->b, code, x, y);
}

static Value *maximum(const Element *e) { return extremum(e, HLO_GE, e->x, e->y); }
static Value *minimum(const Element *e) { return extremum(e, HLO_LE, e->x, e->y); }
static Value *clamp(const Element *e) {
    return extremum(e, HLO_LE, extremum(e, HLO_GE, e->y, e->x), e->z);
}

static Value *is_plus_infinity(const Element *e) {
    return arith_cmpf(e->b, CMPF_OEQ, e->x, constant(e, INFINITY));
}
static Value *is_minus_infinity(const Element *e) {
    return arith_cmpf(e->b, CMPF_OEQ, e->x, constant(e, -INFINITY));
}

/* Floats. */

static Value *logistic(const Element *e) {
    Builder *b = e->b;
    bool is_real = is_float(e->type);
    Value *power = apply_unary(b, is_real ? MATH_EXP : COMPLEX_EXP, negated(b, e->x));
    return reciprocal(b, shifted(b, power, 1));
}

static Value *of_one(const Element *e, Value *(*function)(Builder *b, Value *x)) {
    return is_float(e->type) ? function(e->b, e->x) : NULL;
}
static Value *of_two(const Element *e, Value *(*function)(Builder *b, Value *x, Value *y)) {
    return is_float(e->type) ? function(e->b, e->x, e->y) : NULL;
}
static Value *lower_bessel(const Element *e) { return of_one(e, bessel_i1e); }
static Value *lower_digamma(const Element *e) { return of_one(e, digamma); }
static Value *lower_erf_inv(const Element *e) { return of_one(e, inverse_erf); }
static Value *lower_lgamma(const Element *e) { return of_one(e, log_gamma); }
static Value *lower_next_after(const Element *e) { return of_two(e, next_after); }
static Value *lower_polygamma(const Element *e) { return of_two(e, polygamma); }
static Value *lower_zeta(const Element *e) { return of_two(e, hurwitz_zeta); }

/* Rounds the bits of a float to nearest even, so that the lowest `dropped` are zero. */
static Value *round_off(Builder *b, Value *bits, uint32_t dropped) {
    const Type *type = type_of(bits);
    Int128 unit = (Int128)1 << dropped;
    Value *kept = arith_binary(b, ARITH_SHRUI, bits, arith_int(b, type, dropped));
    Value *is_odd = both(b, kept, arith_int(b, type, 1));
    Value *bias = arith_addi(b, is_odd, arith_int(b, type, unit / 2 - 1));
    Value *sum = arith_addi(b, bits, bias);
    return both(b, sum, arith_int(b, type, -unit));
}

/* What the narrower exponent cannot hold becomes an infinity, or a zero. */
static Value *limit_exponent(Builder *b, Value *x, int64_t exponent_bits) {
    const Type *type = type_of(x);
    int most = (1 << (exponent_bits - 1)) - 1;
    Value *size = apply_unary(b, MATH_ABSF, x);
    Value *is_huge = arith_cmpf(b, CMPF_OGE, size, number(b, type, ldexp(1, most + 1)));
    Value *is_tiny = arith_cmpf(b, CMPF_OLT, size, number(b, type, ldexp(1, 1 - most)));
    size = arith_select(b, is_huge, number(b, type, INFINITY), size);
    return arith_binary(b, MATH_COPYSIGN, arith_select(b, is_tiny, number(b, type, 0), size), x);
}

static Value *reduce_precision(const Element *e) {
    Builder *b = e->b;
    int64_t exponent = op_int(e->op, "exponent_bits", 0), kept = op_int(e->op, "mantissa_bits", 0);
    int64_t had = fraction_bits(e->type->float_kind);
    const Type *type = e->type->width < 16 ? at_least_f32(e->type) : e->type;
    Value *x = convert_to(b, e->x, type), *result = x;
    if (kept < had) {
        uint32_t dropped = fraction_bits(type->float_kind) - (uint32_t)kept;
        result = from_bits(b, round_off(b, to_bits(b, x), dropped), type);
    }
    if (exponent < e->type->width - 1 - had)
        result = limit_exponent(b, result, exponent);
    Value *nan = kept ? x : number(b, type, INFINITY); /* A NaN needs a bit of the mantissa. */
    return arith_select(b, arith_cmpf(b, CMPF_UNO, x, x), nan, result);
}

/* Complex functions that the complex dialect lacks. */

static Value *times_i(Builder *b, Value *z) {
    Value *re = real_part(b, z);
    return make_complex(b, apply_unary(b, ARITH_NEGF, imaginary_part(b, z)), re);
}
static Value *over_i(Builder *b, Value *z) { return apply_unary(b, COMPLEX_NEG, times_i(b, z)); }
static Value *in_f64(const Element *e) {
    return convert_to(e->b, e->x, complex_type(float_type(e->b->context, FLOAT_F64)));
}

static Value *complex_cbrt(const Element *e) {
    Value *z = in_f64(e);
    return arith_binary(e->b, COMPLEX_POW, z, number(e->b, type_of(z), 1.0 / 3));
}
static Value *complex_cosh(const Element *e) {
    return apply_unary(e->b, COMPLEX_COS, times_i(e->b, e->x));
}
static Value *complex_sinh(const Element *e) {
    return over_i(e->b, apply_unary(e->b, COMPLEX_SIN, times_i(e->b, e->x)));
}

/* The inverse functions are Kahan's, from "Branch Cuts for Complex Elementary Functions". They
 * start from the square roots of 1 + z and of 1 - z or z - 1. */
typedef struct Roots {
    Value *re[2], *im[2]; /* of the difference, then of the sum */
} Roots;

static Roots roots_of(Builder *b, Value *z, bool is_one_minus) {
    Value *re = real_part(b, z), *im = imaginary_part(b, z), *one = number(b, type_of(re), 1);
    Value *sides[2] = {make_complex(b, arith_binary(b, ARITH_SUBF, re, one), im)};
    sides[0] = is_one_minus ? apply_unary(b, COMPLEX_NEG, sides[0]) : sides[0];
    sides[1] = make_complex(b, add_numbers(b, re, one), im);
    Roots roots;
    for (size_t i = 0; i < 2; i++) {
        Value *root = apply_unary(b, COMPLEX_SQRT, sides[i]);
        roots.re[i] = real_part(b, root);
        roots.im[i] = imaginary_part(b, root);
    }
    return roots;
}

/* p * q plus or minus r * s. */
static Value *cross(Builder *b, Value *p, Value *q, OpCode code, Value *r, Value *s) {
    Value *first = multiply_numbers(b, p, q);
    return arith_binary(b, code, first, multiply_numbers(b, r, s));
}

static Value *twice_angle(Builder *b, Value *y, Value *x) {
    Value *angle = arith_binary(b, MATH_ATAN2, y, x);
    return add_numbers(b, angle, angle);
}

static Value *arc_sine(Builder *b, Value *z) {
    Roots r = roots_of(b, z, true);
    Value *run = cross(b, r.re[0], r.re[1], ARITH_SUBF, r.im[0], r.im[1]);
    Value *re = arith_binary(b, MATH_ATAN2, real_part(b, z), run);
    Value *rise = cross(b, r.re[0], r.im[1], ARITH_SUBF, r.im[0], r.re[1]);
    return make_complex(b, re, apply_unary(b, MATH_ASINH, rise));
}

static Value *complex_asin(const Element *e) { return arc_sine(e->b, in_f64(e)); }
static Value *complex_asinh(const Element *e) {
    return over_i(e->b, arc_sine(e->b, times_i(e->b, in_f64(e))));
}

static Value *complex_acos(const Element *e) {
    Roots r = roots_of(e->b, in_f64(e), true);
    Value *re = twice_angle(e->b, r.re[0], r.re[1]);
    Value *rise = cross(e->b, r.re[1], r.im[0], ARITH_SUBF, r.im[1], r.re[0]);
    return make_complex(e->b, re, apply_unary(e->b, MATH_ASINH, rise));
}

static Value *complex_acosh(const Element *e) {
    Roots r = roots_of(e->b, in_f64(e), false);
    Value *im = twice_angle(e->b, r.im[0], r.re[1]);
    Value *rise = cross(e->b, r.re[0], r.re[1], ARITH_ADDF, r.im[0], r.im[1]);
    return make_complex(e->b, apply_unary(e->b, MATH_ASINH, rise), im);
}

static Value *area_tangent(Builder *b, Value *z) {
    Value *above = apply_unary(b, COMPLEX_LOG1P, z);
    Value *below = apply_unary(b, COMPLEX_LOG1P, apply_unary(b, COMPLEX_NEG, z));
    Value *twice = arith_binary(b, COMPLEX_SUB, above, below);
    Value *half = number(b, type_of(z)->element, 0.5);
    Value *re = multiply_numbers(b, real_part(b, twice), half);
    return make_complex(b, re, multiply_numbers(b, imaginary_part(b, twice), half));
}

static Value *complex_atanh(const Element *e) { return area_tangent(e->b, in_f64(e)); }
static Value *complex_atan(const Element *e) {
    return over_i(e->b, area_tangent(e->b, times_i(e->b, in_f64(e))));
}

/* Ops that are elementwise but for their shapes. */

static Value *lower_convert(Legalizer *l, const Op *op, Values in) {
    return convert_array(l->b, in.items[0], operand_element(op, 0), result_element(op));
}

static Value *lower_select(Legalizer *l, const Op *op, Values in) {
    int64_t condition;
    if (constant_i64(in.items[HLO_SELECT_PRED], &condition))
        return in.items[condition ? HLO_SELECT_ON_TRUE : HLO_SELECT_ON_FALSE];
    return lower_elementwise(l, STABLEHLO_SELECT, op, in);
}

static Value *lower_map(Legalizer *l, const Op *op, Values in) {
    return map_elements(l->b, in, result_element(op), region_kernel(l, op, 0));
}

#define INTEGER(scalar) .on_signed = (scalar), .on_unsigned = (scalar)
#define FLOAT(scalar) .on_float = (scalar), .needs_f32 = true

const Legalization elementwise_lowerings[] = {
    {STABLEHLO_ABS, .on_signed = MATH_ABSI, FLOAT(MATH_ABSF), .on_complex = COMPLEX_ABS,
     .element = itself},
    {STABLEHLO_ADD, .element = add},
    {STABLEHLO_AND, INTEGER(ARITH_ANDI)},
    {STABLEHLO_ATAN2, FLOAT(MATH_ATAN2), .on_complex = COMPLEX_ATAN2},
    {STABLEHLO_CBRT, FLOAT(MATH_CBRT), .element = complex_cbrt},
    {STABLEHLO_CEIL, FLOAT(MATH_CEIL)},
    {STABLEHLO_CLAMP, .element = clamp},
    {STABLEHLO_COMPARE, .element = compare},
    {STABLEHLO_COMPLEX, .element = pair},
    {STABLEHLO_CONVERT, .one = lower_convert},
    {STABLEHLO_COSINE, FLOAT(MATH_COS), .on_complex = COMPLEX_COS},
    {STABLEHLO_COUNT_LEADING_ZEROS, INTEGER(MATH_CTLZ)},
    {STABLEHLO_DIVIDE, .on_float = ARITH_DIVF, .on_complex = COMPLEX_DIV, .element = divide},
    {STABLEHLO_EXPONENTIAL, FLOAT(MATH_EXP), .on_complex = COMPLEX_EXP},
    {STABLEHLO_EXPONENTIAL_MINUS_ONE, FLOAT(MATH_EXPM1), .on_complex = COMPLEX_EXPM1},
    {STABLEHLO_FLOOR, FLOAT(MATH_FLOOR)},
    {STABLEHLO_IMAG, .element = imaginary},
    {STABLEHLO_IS_FINITE, FLOAT(MATH_ISFINITE)},
    {STABLEHLO_LOG, FLOAT(MATH_LOG), .on_complex = COMPLEX_LOG},
    {STABLEHLO_LOG_PLUS_ONE, FLOAT(MATH_LOG1P), .on_complex = COMPLEX_LOG1P},
    {STABLEHLO_LOGISTIC, .element = logistic, .needs_f32 = true},
    {STABLEHLO_MAP, .one = lower_map},
    {STABLEHLO_MAXIMUM, .element = maximum},
    {STABLEHLO_MINIMUM, .element = minimum},
    {STABLEHLO_MULTIPLY, .element = multiply},
    {STABLEHLO_NEGATE, .on_float = ARITH_NEGF, .on_complex = COMPLEX_NEG, .element = negate},
    {STABLEHLO_NOT, .element = invert},
    {STABLEHLO_OR, INTEGER(ARITH_ORI)},
    {STABLEHLO_POPCNT, INTEGER(MATH_CTPOP)},
    {STABLEHLO_POWER, FLOAT(MATH_POWF), .on_complex = COMPLEX_POW, .element = integer_power},
    {STABLEHLO_REAL, .element = real},
    {STABLEHLO_REDUCE_PRECISION, .element = reduce_precision},
    {STABLEHLO_REMAINDER, .on_float = ARITH_REMF, .element = take_remainder},
    {STABLEHLO_ROUND_NEAREST_AFZ, FLOAT(MATH_ROUND)},
    {STABLEHLO_ROUND_NEAREST_EVEN, FLOAT(MATH_ROUNDEVEN)},
    {STABLEHLO_RSQRT, FLOAT(MATH_RSQRT), .on_complex = COMPLEX_RSQRT},
    {STABLEHLO_SELECT, .one = lower_select, .element = select_one},
    {STABLEHLO_SHIFT_LEFT, .element = shift_left},
    {STABLEHLO_SHIFT_RIGHT_ARITHMETIC, .element = shift_sign_in},
    {STABLEHLO_SHIFT_RIGHT_LOGICAL, .element = shift_right},
    {STABLEHLO_SIGN, .on_complex = COMPLEX_SIGN, .element = sign, .needs_f32 = true},
    {STABLEHLO_SINE, FLOAT(MATH_SIN), .on_complex = COMPLEX_SIN},
    {STABLEHLO_SQRT, FLOAT(MATH_SQRT), .on_complex = COMPLEX_SQRT},
    {STABLEHLO_SUBTRACT, INTEGER(ARITH_SUBI), .on_float = ARITH_SUBF, .on_complex = COMPLEX_SUB},
    {STABLEHLO_TAN, FLOAT(MATH_TAN), .on_complex = COMPLEX_TAN},
    {STABLEHLO_TANH, FLOAT(MATH_TANH), .on_complex = COMPLEX_TANH},
    {STABLEHLO_XOR, INTEGER(ARITH_XORI)},

    {CHLO_ACOS, FLOAT(MATH_ACOS), .element = complex_acos},
    {CHLO_ACOSH, FLOAT(MATH_ACOSH), .element = complex_acosh},
    {CHLO_ASIN, FLOAT(MATH_ASIN), .element = complex_asin},
    {CHLO_ASINH, FLOAT(MATH_ASINH), .element = complex_asinh},
    {CHLO_ATAN, FLOAT(MATH_ATAN), .element = complex_atan},
    {CHLO_ATANH, FLOAT(MATH_ATANH), .element = complex_atanh},
    {CHLO_BESSEL_I1E, .element = lower_bessel, .needs_f32 = true},
    {CHLO_CONJ, .on_complex = COMPLEX_CONJ, .element = itself},
    {CHLO_COSH, FLOAT(MATH_COSH), .element = complex_cosh},
    {CHLO_DIGAMMA, .element = lower_digamma, .needs_f32 = true},
    {CHLO_ERF, FLOAT(MATH_ERF)},
    {CHLO_ERF_INV, .element = lower_erf_inv, .needs_f32 = true},
    {CHLO_ERFC, FLOAT(MATH_ERFC)},
    {CHLO_IS_INF, FLOAT(MATH_ISINF)},
    {CHLO_IS_NEG_INF, .element = is_minus_infinity, .needs_f32 = true},
    {CHLO_IS_POS_INF, .element = is_plus_infinity, .needs_f32 = true},
    {CHLO_LGAMMA, .element = lower_lgamma, .needs_f32 = true},
    {CHLO_MULHI, .element = multiply_high},
    {CHLO_NEXT_AFTER, .element = lower_next_after},
    {CHLO_POLYGAMMA, .element = lower_polygamma, .needs_f32 = true},
    {CHLO_SINH, FLOAT(MATH_SINH), .element = complex_sinh},
    {CHLO_SQUARE, .element = square},
    {CHLO_TAN, FLOAT(MATH_TAN), .on_complex = COMPLEX_TAN},
    {CHLO_ZETA, .element = lower_zeta, .needs_f32 = true},
    {0},
};
