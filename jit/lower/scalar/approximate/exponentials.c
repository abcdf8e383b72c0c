/* The functions that stand on e^x = 2^n e^r, where n is whole and r is small. */
#include "jit/lower/scalar/approximate/functions.h"

/* These keep x where n can be put into the exponents of two floats. The ends give 0 and infinity.
 */
static Real above_underflow(Lanes *m, Real x, double unit) {
    return at_least(m, x, -2 * m->bias * unit);
}

static Real below_overflow(Lanes *m, Real x, double unit) {
    return at_most(m, x, (m->bias + 2) * unit);
}

/* `unit` is the x that doubles the result. A native scale takes any n, NaN too, as long as what it
 * scales is positive: so it takes one step to confine r, where it takes two to confine x. Elsewhere
 * r grows past the upper end, so that an infinite x gives infinity without an overflow. */
static Real exponential(Lanes *m, Real x, double unit, Series unit_pieces, Series series) {
    Lanes reducing = *m;
    reducing.is_quiet = m->is_native;
    if (!m->is_native)
        x = above_underflow(m, x, unit);
    Real bounded = m->is_native ? x : below_overflow(m, x, unit);
    Whole n = nearest_whole(&reducing, bounded, 1 / unit, 2 * m->bias);
    Real r = reduce(&reducing, x, n.value, unit_pieces);
    if (m->is_native)
        r = native_confine(m, r, 0.5);
    return scale(m, multiply_add(m, polynomial(m, series, r), r, number(m, 1)), n);
}

Real inline_exp(Lanes *m, Real x) {
    return exponential(m, x, M_LN2, m->coefficients->ln2, m->coefficients->exp);
}

Real inline_exp2(Lanes *m, Real x) {
    return exponential(m, x, 1, (Series){&(double){1}, 1}, m->coefficients->exp2);
}

Real precise_exp(Lanes *m, Precise x) {
    const double *ln2 = m->coefficients->ln2.items;
    Real high = below_overflow(m, above_underflow(m, x.high, M_LN2), M_LN2);
    Real low = where(m, LLVMBuildFCmp(m->b, LLVMRealOEQ, high, x.high, ""), x.low, number(m, 0));
    Whole n = nearest_whole(m, high, M_LOG2E, 2 * m->bias);
    high = times_plus(m, n.value, -ln2[0], high);
    Precise r = exact_sum(m, high, times_plus(m, n.value, -ln2[1], low));
    Precise linear = exact_sum(m, number(m, 1), r.high);
    Real rest = multiply_add(m, r.low, linear.high, linear.low),
         square = product(m, r.high, r.high);
    rest = multiply_add(m, polynomial(m, m->coefficients->expm1, r.high), square, rest);
    return scale(m, sum(m, linear.high, rest), n);
}

/* (e^x - 1) / 4, which stays finite for as long as sinh and cosh do. */
static Real quarter_expm1(Lanes *m, Real x) {
    Whole n = nearest_whole(m, at_most(m, x, (m->bias + 2.25) * M_LN2), M_LOG2E, m->bias - 2);
    Real r = reduce(m, x, n.value, m->coefficients->ln2), power = power_of_two(m, n.bits);
    Real rest = linear_plus_series(m, m->coefficients->expm1, r);
    return multiply_add(m, power, rest, plus(m, power, -0.25));
}

/* x itself where that is the answer, which keeps subnormals whole and zeros signed. */
static Real unless_tiny(Lanes *m, Real x, Real result) {
    return where(m, is(m, magnitude(m, x), LLVMRealOLT, 0x1p-60), x, result);
}

Real inline_expm1(Lanes *m, Real x) {
    return unless_tiny(m, x, times(m, quarter_expm1(m, at_least(m, x, -40)), 4));
}

Real inline_sinh(Lanes *m, Real x) {
    Real quarter = quarter_expm1(m, magnitude(m, x)), finite = at_most(m, quarter, 0x1p60);
    Real result =
        times_plus(m, quarter, 2, quotient(m, finite, times_plus(m, finite, 2, number(m, 0.5))));
    return unless_tiny(m, x, with_sign_of(m, result, x));
}

Real inline_cosh(Lanes *m, Real x) {
    Real half_exp = times_plus(m, quarter_expm1(m, magnitude(m, x)), 2, number(m, 0.5));
    return sum(m, half_exp, quotient(m, number(m, 0.25), half_exp));
}

/* E / (E + 1), where E = (e^2|x| - 1) / 2. The larger n is, the less an error in r matters, so
 * ln(2) is taken in one piece. */
Real inline_tanh(Lanes *m, Real x) {
    Real a = at_most(m, magnitude(m, x), m->is_f64 ? 20 : 10);
    Whole n = nearest_whole(m, a, 2 * M_LOG2E, m->bias);
    Real h = times_plus(m, n.value, -M_LN2 / 2, a), power = power_of_two(m, n.bits);
    Real rest = linear_plus_series(m, m->coefficients->tanh, h);
    Real e = multiply_add(m, power, rest, times_plus(m, power, 0.5, number(m, -0.5)));
    return with_sign_of(m, quotient(m, e, plus(m, e, 1)), x);
}

/* 1 - e^y, where y = log(erfc|x|) is smooth enough for one polynomial to cover the whole range. */
Real inline_erf(Lanes *m, Real x) {
    Real a = at_most(m, magnitude(m, x), m->is_f64 ? 6 : 4), minus_a = negated(m, a);
    Real y = multiply_add(m, polynomial(m, m->coefficients->erf, a), a, minus_a);
    Whole n = nearest_whole(m, y, M_LOG2E, m->bias);
    Real r = times_plus(m, n.value, -M_LN2, y), power = power_of_two(m, n.bits);
    Real rest = linear_plus_series(m, m->coefficients->expm1, r);
    return with_sign_of(m, multiply_add(m, power, rest, plus(m, power, -1)), x);
}

/* e^(-a^2) (1 + p) / (1 + 2a), with the square taken exactly. */
Real inline_erfc(Lanes *m, Real x) {
    Real a = at_most(m, magnitude(m, x), m->is_f64 ? 27.4 : 10.125);
    Real u = quotient(m, a, plus(m, a, 3));
    Real p = product(m, u, polynomial(m, m->coefficients->erfc, plus(m, u, -0.5)));
    Precise y = exact_product(m, negated(m, a), a);
    Whole n = nearest_whole(m, y.high, M_LOG2E, 2 * m->bias);
    Real r = sum(m, reduce(m, y.high, n.value, m->coefficients->ln2), y.low);
    Real e = linear_plus_series(m, m->coefficients->expm1, r);
    Real both = plus(m, sum(m, multiply_add(m, p, e, p), e), 1);
    Real result = scale(m, quotient(m, both, times_plus(m, a, 2, number(m, 1))), n);
    return where(m, is(m, x, LLVMRealOLT, 0), difference(m, number(m, 2), result), result);
}
