/* The functions that stand on log(x) = e ln(2) + log(mantissa). The exponent e carries the special
 * cases, by being infinite or NaN. */
#include "jit/lower/scalar/approximate/functions.h"

static Real log_of_mantissa(Lanes *m, Real mantissa) {
    Real f = plus(m, mantissa, -1);
    if (!m->is_f64)
        return linear_plus_series(m, m->coefficients->log, f);
    /* 2s = f - s f, so the error of the division reaches only the smaller term. */
    Real s = quotient(m, f, plus(m, mantissa, 1)), square = product(m, s, s);
    Real minus_f = negated(m, f);
    return multiply_add(
        m, s, multiply_add(m, polynomial(m, m->coefficients->log, square), square, minus_f), f);
}

Real inline_log(Lanes *m, Real x) {
    FloatParts split = split_float(m, x);
    return times_plus(m, split.exponent, M_LN2, log_of_mantissa(m, split.mantissa));
}

Real inline_log2(Lanes *m, Real x) {
    FloatParts split = split_float(m, x);
    return times_plus(m, log_of_mantissa(m, split.mantissa), M_LOG2E, split.exponent);
}

/* The constant is in two pieces so that powers of ten come out whole. */
Real inline_log10(Lanes *m, Real x) {
    const double *unit = m->coefficients->log10_of_2.items;
    FloatParts split = split_float(m, x);
    Real low =
        times(m, at_least(m, at_most(m, split.exponent, 2 * m->bias), -2 * m->bias), unit[1]);
    low = times_plus(m, log_of_mantissa(m, split.mantissa), M_LOG10E, low);
    return times_plus(m, split.exponent, unit[0], low);
}

/* Past this, adding 1 changes no logarithm. Its square is finite. */
static const double large = 0x1p60;

/* log(u) for u = 1 + x, corrected by what that sum lost. If x is less than an ulp of 1, a sum that
 * is rounded away from 1 is too far off to correct, but x itself is the answer. */
Real inline_log1p(Lanes *m, Real x) {
    Real bounded = at_most(m, x, large), u = plus(m, bounded, 1);
    Real lost = difference(m, bounded, plus(m, u, -1));
    Real correction = quotient(m, lost, at_least(m, u, 0.5));
    Real logarithm = inline_log(m, where(m, is(m, x, LLVMRealOGT, large), x, u));
    Mask is_tiny = is(m, magnitude(m, x), LLVMRealOLT, ldexp(1, -m->fraction_bits));
    return where(m, is_tiny, x, sum(m, logarithm, correction));
}

/* log(1 + argument); or log(2a) where a is large. */
static Real area(Lanes *m, Real a, Real argument) {
    Mask is_large = is(m, a, LLVMRealOGT, large);
    Real logarithm = inline_log1p(m, where(m, is_large, a, argument));
    return where(m, is_large, plus(m, logarithm, M_LN2), logarithm);
}

Real inline_asinh(Lanes *m, Real x) {
    Real a = at_most(m, magnitude(m, x), large), square = product(m, a, a);
    Real excess = quotient(m, square, plus(m, square_root(m, plus(m, square, 1)), 1));
    return with_sign_of(m, area(m, magnitude(m, x), sum(m, a, excess)), x);
}

/* Below 1, the root is of a negative number. */
Real inline_acosh(Lanes *m, Real x) {
    Real t = plus(m, at_least(m, at_most(m, x, large), 0), -1);
    return area(m, x, sum(m, t, square_root(m, multiply_add(m, t, t, times(m, t, 2)))));
}

/* The gap is -0 at 1 when rounding down, so it is not what gives the quotient its sign. */
Real inline_atanh(Lanes *m, Real x) {
    Real a = at_most(m, magnitude(m, x), 2), gap = magnitude(m, plus(m, a, -1));
    Real twice = where(m, is(m, a, LLVMRealOGT, 1), number(m, -NAN), times(m, a, 2));
    return with_sign_of(m, times(m, inline_log1p(m, quotient(m, twice, gap)), 0.5), x);
}

static Mask is_zero_or_infinite(Lanes *m, Real a) {
    return LLVMBuildOr(m->b, is(m, a, LLVMRealOEQ, 0), is(m, a, LLVMRealOEQ, INFINITY), "");
}

/* An estimate, and one step of Newton's method. */
Real inline_cbrt(Lanes *m, Real x) {
    Mask is_own_root = is_zero_or_infinite(m, magnitude(m, x));
    Real a = one_where(m, is_own_root, magnitude(m, x));
    Real root = inline_exp2(m, times(m, inline_log2(m, a), 1.0 / 3));
    Real excess = difference(m, root, quotient(m, a, product(m, root, root)));
    return where(m, is_own_root, x, with_sign_of(m, times_plus(m, excess, -1.0 / 3, root), x));
}

static Precise precise_product(Lanes *m, Precise a, Real b) {
    Precise result = exact_product(m, a.high, b);
    return (Precise){result.high, multiply_add(m, a.low, b, result.low)};
}

/* Of an f64, to about 64 bits. */
static Precise precise_log(Lanes *m, Real x) {
    const double *ln2 = m->coefficients->ln2.items, two_thirds_low = 0x1p-53 / 3;
    FloatParts split = split_float(m, x);
    Real f = plus(m, split.mantissa, -1);
    Precise divisor = exact_sum(m, number(m, 2), f);
    Real s = quotient(m, f, divisor.high);
    Precise back = precise_product(m, divisor, s);
    /* What s lacks, times the slope of 2 atanh(s): the remainder over the mantissa, nearly. */
    Real remainder = difference(m, difference(m, f, back.high), back.low);
    Real low = quotient(m, remainder, plus(m, s, 1));

    Precise square = exact_product(m, s, s), cube = precise_product(m, square, s);
    Real tail = polynomial(m, m->coefficients->precise_log, square.high);
    Precise factor = exact_sum(m, number(m, 2.0 / 3),
                               multiply_add(m, tail, square.high, number(m, two_thirds_low)));
    Precise term = precise_product(m, cube, factor.high);
    low = sum(m, low, multiply_add(m, cube.high, factor.low, term.low));

    Real whole = times(m, split.exponent, ln2[0]);
    Precise linear = exact_sum(m, whole, times(m, s, 2)),
            total = exact_sum(m, linear.high, term.high);
    low = times_plus(m, split.exponent, ln2[1], low);
    return (Precise){total.high, sum(m, sum(m, low, linear.low), total.low)};
}

/* a^y, where `a` is not negative. The precision that the exponent needs comes from f64. */
static Real power_of_f32(Lanes *m, Real a, Real y) {
    Lanes wide = lanes_of(m->l, shaped_like(m->type, m->l->f64));
    Real exponent = inline_log2(&wide, LLVMBuildFPExt(m->b, a, wide.type, ""));
    exponent = product(&wide, exponent, LLVMBuildFPExt(m->b, y, wide.type, ""));
    return LLVMBuildFPTrunc(m->b, inline_exp2(&wide, exponent), m->type, "");
}

/* The same. Sums in twice the precision take no infinity, so the limits are set apart. */
static Real power_of_f64(Lanes *m, Real a, Real y) {
    LLVMBuilderRef b = m->b;
    Mask is_limit = LLVMBuildOr(b, is_zero_or_infinite(m, a),
                                is(m, magnitude(m, y), LLVMRealOEQ, INFINITY), "");
    is_limit = LLVMBuildAnd(b, is_limit, LLVMBuildFCmp(b, LLVMRealORD, a, y, ""), "");
    Mask vanishes = LLVMBuildXor(b, is(m, a, LLVMRealOGT, 1), is(m, y, LLVMRealOGT, 0), "");
    /* Any greater y takes any base but 1 to zero or infinity. */
    y = at_least(m, at_most(m, y, 0x1p70), -0x1p70);
    return where(m, is_limit, where(m, vanishes, number(m, 0), number(m, INFINITY)),
                 precise_exp(m, precise_product(m, precise_log(m, one_where(m, is_limit, a)), y)));
}

static Mask is_whole(Lanes *m, Real x) {
    double unit = ldexp(1, m->fraction_bits);
    Real a = at_most(m, magnitude(m, x), unit);
    return LLVMBuildFCmp(m->b, LLVMRealOEQ, plus(m, plus(m, a, unit), -unit), a, "");
}

/* x^0 and 1^y are both computed as 1^1, so that no infinity or NaN meets a zero. */
Real inline_pow(Lanes *m, Real x, Real y) {
    LLVMBuilderRef b = m->b;
    Mask is_fraction = LLVMBuildNot(b, is_whole(m, y), "");
    Mask is_positive = LLVMBuildOr(b, is_fraction, is_whole(m, times(m, y, 0.5)), "");
    Mask has_no_root =
        LLVMBuildAnd(b, is(m, x, LLVMRealOLT, 0), is(m, x, LLVMRealOGT, -INFINITY), "");
    Real a = one_where(m, is(m, y, LLVMRealOEQ, 0), magnitude(m, x));
    y = one_where(m, is(m, a, LLVMRealOEQ, 1), y);
    a = where(m, LLVMBuildAnd(b, has_no_root, is_fraction, ""), number(m, -NAN), a);
    Real power = (m->is_f64 ? power_of_f64 : power_of_f32)(m, a, y);
    return where(m, is_positive, power, with_sign_of(m, power, x));
}
