/* The circular functions and their inverses. */
#include "jit/lower/scalar/approximate/functions.h"

/* |x| = quarters pi/2 + r */
typedef struct Angle {
    LLVMValueRef quarters;
    Real sine, cosine; /* of r */
    Mask is_odd;
} Angle;

/* With more pieces there are more roundings, so those are made up for. */
static Real reduce_without_fma(Lanes *m, Real a, Real n) {
    const double *pieces = m->coefficients->short_half_pi.items;
    Real first = times_plus(m, n, -pieces[0], a);
    Precise second = exact_sum(m, first, times(m, n, -pieces[1]));
    Precise third = exact_sum(m, second.high, times(m, n, -pieces[2]));
    return sum(m, third.high, times_plus(m, n, -pieces[3], sum(m, second.low, third.low)));
}

/* A greater angle needs more digits of pi than are at hand. */
static double greatest_angle(const Lanes *m) {
    return m->is_f64 ? 0x1p22 : m->has_fma ? 0x1p15 : 0x1p11;
}

static Angle reduce_angle(Lanes *m, Real x) {
    const Coefficients *c = m->coefficients;
    Real a = at_most(m, magnitude(m, x), greatest_angle(m));
    Whole n = nearest_whole(m, a, M_2_PI, 0);
    Real r = m->has_fma ? reduce(m, a, n.value, c->half_pi) : reduce_without_fma(m, a, n.value),
         square = product(m, r, r);
    Angle angle = {.quarters = n.bits, .sine = odd_series(m, c->sin, r)};
    angle.cosine = multiply_add(m, polynomial(m, c->cos, square), square, number(m, 1));
    angle.is_odd =
        compare_to(m->l, LLVMIntNE, LLVMBuildAnd(m->b, n.bits, int_like(m->l, n.bits, 1), ""), 0);
    return angle;
}

/* Negates `x` where the highest of `bits` is set. */
static Real flip_sign(Lanes *m, Real x, LLVMValueRef bits) {
    LLVMValueRef sign = LLVMBuildAnd(m->b, bits, bits_of(m->l, number(m, -0.0)), "");
    return from_bits(m, LLVMBuildXor(m->b, bits_of(m->l, x), sign, ""));
}

/* Moves that bit to where the sign is. */
static LLVMValueRef as_sign(Lanes *m, LLVMValueRef bits, int position) {
    return LLVMBuildShl(m->b, bits, int_like(m->l, bits, (m->is_f64 ? 63 : 31) - position), "");
}

/* libm takes the lanes whose angles are too great, if there are any. */
static Real unless_huge(Lanes *m, Real x, Real result, const char *name) {
    Mask is_huge =
        LLVMBuildFreeze(m->b, is(m, magnitude(m, x), LLVMRealOGT, greatest_angle(m)), "");
    return mended_where(m, is_huge, result, call_libm_lane, ARGS(x), name);
}

Real inline_sin(Lanes *m, Real x) {
    Angle angle = reduce_angle(m, x);
    LLVMValueRef sign = as_sign(m, angle.quarters, 1);
    sign = LLVMBuildXor(m->b, sign, bits_of(m->l, x), "");
    return unless_huge(m, x, flip_sign(m, where(m, angle.is_odd, angle.cosine, angle.sine), sign),
                       "sin");
}

Real inline_cos(Lanes *m, Real x) {
    Angle angle = reduce_angle(m, x);
    LLVMValueRef sign =
        as_sign(m, LLVMBuildAdd(m->b, angle.quarters, int_like(m->l, angle.quarters, 1), ""), 1);
    return unless_huge(m, x, flip_sign(m, where(m, angle.is_odd, angle.sine, angle.cosine), sign),
                       "cos");
}

Real inline_tan(Lanes *m, Real x) {
    Angle angle = reduce_angle(m, x);
    Real rise = where(m, angle.is_odd, negated(m, angle.cosine), angle.sine);
    Real slope = quotient(m, rise, where(m, angle.is_odd, angle.sine, angle.cosine));
    return unless_huge(m, x, flip_sign(m, slope, bits_of(m->l, x)), "tan");
}

/* The angle of the point (run, rise), where neither is negative nor are both zero or infinite. */
static Real first_quadrant(Lanes *m, Real rise, Real run) {
    const double *half_pi = m->coefficients->half_pi.items;
    Mask is_steep = LLVMBuildFCmp(m->b, LLVMRealOGT, rise, run, "");
    Real lesser = where(m, is_steep, run, rise);
    Real angle =
        odd_series(m, m->coefficients->atan, quotient(m, lesser, where(m, is_steep, rise, run)));
    return where(m, is_steep, difference(m, number(m, half_pi[0]), plus(m, angle, -half_pi[1])),
                 angle);
}

/* The angle from the other end of the axis, where `run` has its sign bit set. */
static Real mirrored(Lanes *m, Real angle, Real run) {
    Mask is_behind = compare_to(m->l, LLVMIntSLT, bits_of(m->l, run), 0);
    return where(m, is_behind, difference(m, number(m, M_PI), angle), angle);
}

Real inline_atan(Lanes *m, Real x) {
    return with_sign_of(m, first_quadrant(m, magnitude(m, x), number(m, 1)), x);
}

Real inline_atan2(Lanes *m, Real x, Real y) {
    Real rise = magnitude(m, x), run = magnitude(m, y);
    Mask is_diagonal = LLVMBuildFCmp(m->b, LLVMRealOEQ, rise, run, "");
    Real angle = first_quadrant(m, one_where(m, is_diagonal, rise), run);
    Real diagonal = where(m, is(m, rise, LLVMRealOEQ, 0), rise, number(m, M_PI_4));
    angle = where(m, is_diagonal, diagonal, angle);
    return with_sign_of(m, mirrored(m, angle, y), x);
}

/* sqrt(1 - x^2) */
static Real other_side(Lanes *m, Real x) {
    Real a = at_most(m, magnitude(m, x), 2);
    Precise square = exact_product(m, a, a);
    return square_root(m, difference(m, difference(m, number(m, 1), square.high), square.low));
}

Real inline_asin(Lanes *m, Real x) {
    Real run = other_side(m, x);
    return with_sign_of(m, first_quadrant(m, magnitude(m, x), run), x);
}

Real inline_acos(Lanes *m, Real x) {
    Real rise = other_side(m, x);
    return mirrored(m, first_quadrant(m, rise, magnitude(m, x)), x);
}
