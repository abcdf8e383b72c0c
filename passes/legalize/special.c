/* The gamma and zeta functions are computed in f64, since their terms cancel. */
#include "passes/legalize/special.h"

#include <math.h>

#include "passes/legalize/formulas.h"

#define PI 3.14159265358979323846

enum {
    ASYMPTOTIC_FROM = 10, /* where Stirling's series and its kin reach the precision of f64 */
    MAX_TERMS = 40,
};

/* B(2), B(4) and so on. */
static const double bernoulli[] = {1.0 / 6,       -1.0 / 30,      1.0 / 42, -1.0 / 30,
                                   5.0 / 66,      -691.0 / 2730,  7.0 / 6,  -3617.0 / 510,
                                   43867.0 / 798, -174611.0 / 330};

static Value *in_f64(Builder *b, Value *x) {
    return convert_to(b, x, float_type(b->context, FLOAT_F64));
}
static bool is_f64(const Value *x) { return type_of(x)->width == 64; }
static Value *log_of(Builder *b, Value *x) { return apply_unary(b, MATH_LOG, x); }
static Value *size_of(Builder *b, Value *x) { return apply_unary(b, MATH_ABSF, x); }
static Value *nearest(Builder *b, Value *x) { return apply_unary(b, MATH_ROUNDEVEN, x); }
static Value *is_whole(Builder *b, Value *x) { return is_at(b, minus(b, x, nearest(b, x)), 0); }
static Value *is_pole(Builder *b, Value *x) { return both(b, is_whole(b, x), is_below(b, x, 1)); }

/* The constant term comes first. */
static Value *polynomial(Builder *b, Value *x, const double *terms, size_t count) {
    Value *sum = like(b, x, terms[count - 1]);
    for (size_t k = count - 1; k-- > 0;)
        sum = shifted(b, times(b, sum, x), terms[k]);
    return sum;
}
#define POLYNOMIAL(b, x, terms) polynomial(b, x, terms, COUNT_OF(terms))

/* The sum of B(2k) / (2k x^2k), with each term also divided by 2k - 1 if `is_integrated`. */
static Value *bernoulli_series(Builder *b, Value *x, bool is_integrated) {
    double terms[COUNT_OF(bernoulli)];
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        terms[i] = bernoulli[i] / (double)((2 * i + 2) * (is_integrated ? 2 * i + 1 : 1));
    Value *inverse = reciprocal(b, x), *square = times(b, inverse, inverse);
    return times(b, POLYNOMIAL(b, square, terms), is_integrated ? inverse : square);
}

/* log gamma(2 + t) is t times this Taylor series: 1 less Euler's constant, and then
 * (-1)^k (zeta(k) - 1) / k for k from 2. It has the precision of f64 for t within a half. */
static const double near_two[] = {
    0.42278433509846714,     0.3224670334241132,      -0.067352301053198102,
    0.020580808427784546,    -0.0073855510286739857,  0.0028905103307415234,
    -0.001192753911703261,   0.00050966952474304245,  -0.00022315475845357936,
    9.9457512781808531e-05,  -4.4926236738133142e-05, 2.0507212775670694e-05,
    -9.439488275268395e-06,  4.3748667899074873e-06,  -2.0392157538013662e-06,
    9.5514121304074194e-07,  -4.4924691987645662e-07, 2.1207184805554667e-07,
    -1.00432248239681e-07,   4.7698101693639811e-08,  -2.2711094608943164e-08,
    1.0838659214896955e-08,  -5.1834750419700466e-09, 2.4836745438024785e-09,
    -1.1921401405860912e-09, 5.7313672416788623e-10,  -2.7595228851242334e-10};

/* A small argument steps to within a half of 2, which keeps the precision at the zeros, 1 and 2. */
static Value *positive_log_gamma(Builder *b, Value *x, size_t terms) {
    Value *whole = nearest(b, x), *t = minus(b, x, whole), *is_low = is_below(b, whole, 2);
    Value *steps = arith_select(b, is_at(b, whole, 0), times(b, x, shifted(b, x, 1)), x);
    steps = arith_select(b, is_low, steps, like(b, x, 1));
    for (int k = 2; k < ASYMPTOTIC_FROM; k++)
        steps = arith_select(b, is_above(b, whole, k), times(b, steps, shifted(b, t, k)), steps);
    Value *is_small = is_below(b, x, ASYMPTOTIC_FROM);
    Value *logarithm = log_of(b, arith_select(b, is_small, steps, x));
    Value *small = plus(b, times(b, t, polynomial(b, t, near_two, terms)),
                        arith_select(b, is_low, negated(b, logarithm), logarithm));
    Value *large = times(b, shifted(b, x, -0.5), shifted(b, logarithm, -1));
    large = plus(b, large, shifted(b, bernoulli_series(b, x, true), (log(2 * PI) - 1) / 2));
    return arith_select(b, is_small, small, large);
}

/* pi x, less whole half turns. */
static Value *reduced_angle(Builder *b, Value *x) {
    return scaled(b, minus(b, x, nearest(b, x)), PI);
}

Value *log_gamma(Builder *b, Value *given) {
    Value *x = in_f64(b, given), *size = size_of(b, x);
    Value *direct = positive_log_gamma(b, size, COUNT_OF(near_two) / (is_f64(given) ? 1 : 2));
    Value *sine = size_of(b, apply_unary(b, MATH_SIN, reduced_angle(b, x)));
    Value *mirror = plus(b, log_of(b, scaled(b, times(b, sine, size), 1 / PI)), direct);
    Value *result = arith_select(b, is_below(b, x, -0x1p-60), negated(b, mirror), direct);
    return convert_to(b, replaced(b, result, is_at(b, size, INFINITY), INFINITY), type_of(given));
}

Value *digamma(Builder *b, Value *given) {
    Value *x = in_f64(b, given), *is_negative = is_below(b, x, 0);
    Value *y = arith_select(b, is_negative, minus(b, like(b, x, 1), x), x);
    Value *far = shifted(b, y, ASYMPTOTIC_FROM), *sum = bernoulli_series(b, far, false);
    sum = plus(b, sum, over(b, like(b, x, 0.5), far));
    for (int k = ASYMPTOTIC_FROM; k-- > 0;)
        sum = plus(b, sum, reciprocal(b, shifted(b, y, k)));
    Value *mirror = over(b, like(b, x, PI), apply_unary(b, MATH_TAN, reduced_angle(b, x)));
    Value *result = minus(b, log_of(b, far), sum);
    result = arith_select(b, is_negative, minus(b, result, mirror), result);
    return convert_to(b, replaced(b, result, is_pole(b, x), NAN), type_of(given));
}

static Value *is_even(Builder *b, Value *x) { return is_whole(b, scaled(b, x, 0.5)); }

/* The first terms, and the Euler-Maclaurin formula for the rest. */
Value *hurwitz_zeta(Builder *b, Value *given, Value *offset) {
    Value *s = in_f64(b, given), *q = in_f64(b, offset), *power = negated(b, s);
    Value *far = shifted(b, q, ASYMPTOTIC_FROM), *inverse = reciprocal(b, far);
    Value *tail = shifted(b, over(b, far, shifted(b, s, -1)), 0.5);
    Value *factor = scaled(b, times(b, s, inverse), 0.5);
    for (size_t i = 0; i < COUNT_OF(bernoulli); i++) {
        double k = 2 * (double)i + 2;
        tail = plus(b, tail, scaled(b, factor, bernoulli[i]));
        Value *rise = times(b, shifted(b, s, k - 1), shifted(b, s, k));
        rise = scaled(b, times(b, rise, times(b, inverse, inverse)), 1 / ((k + 1) * (k + 2)));
        factor = times(b, factor, rise);
    }
    Value *last = arith_binary(b, MATH_POWF, far, power);
    Value *sum = replaced(b, times(b, last, tail), is_at(b, last, 0), 0);
    for (int k = ASYMPTOTIC_FROM; k-- > 0;)
        sum = plus(b, sum, arith_binary(b, MATH_POWF, shifted(b, q, k), power));
    sum = replaced(b, sum, is_below(b, s, 1), NAN);
    sum =
        arith_select(b, is_pole(b, q), replaced(b, like(b, s, NAN), is_even(b, s), INFINITY), sum);
    sum = replaced(b, sum, is_at(b, s, 1), INFINITY);
    return convert_to(b, sum, type_of(given));
}

Value *polygamma(Builder *b, Value *order, Value *x) {
    Value *n = in_f64(b, order), *s = shifted(b, n, 1);
    Value *factorial = apply_unary(b, MATH_EXP, positive_log_gamma(b, s, COUNT_OF(near_two)));
    Value *size = times(b, factorial, hurwitz_zeta(b, s, in_f64(b, x)));
    Value *result =
        convert_to(b, arith_select(b, is_even(b, s), size, negated(b, size)), type_of(x));
    result = arith_select(b, is_at(b, n, 0), digamma(b, x), result);
    return replaced(b, result, either(b, is_below(b, n, 0), is_false(b, is_whole(b, n))), NAN);
}

/* inverse_erf(x) / x is smooth in w = -log(1 - x^2), as Giles observed. These interpolate it at
 * Chebyshev nodes: in w - 2.5 for w up to 5, and beyond that in sqrt(w) less 3.125 or 4.125. */
static const double middle_f32[] = {
    1.50140936,      0.246640279,     -0.00417739288, -0.00125272639, 0.000218349386,
    -4.97241969e-06, -3.46398527e-06, 4.68131348e-07, 2.33359672e-08, -8.93192597e-09};
static const double tails_f32[] = {2.95832013,      1.00371869,     0.00704925036, -0.00530070311,
                                   0.0037802393,    -0.00252284058, 0.00131380784, -0.000319390136,
                                   -0.000175907404, 0.000126731632};
static const double middle_f64[] = {
    1.501409351110792,       0.246640276744167,       -0.0041773177243836241,
    -0.0012527079078110321,  0.00021825026434406123,  -4.9960795988502062e-06,
    -3.416619596565087e-06,  4.7872521852390001e-07,  1.3416803755242823e-08,
    -1.0861168938287872e-08, 9.0730364954055823e-10,  1.1960698817209524e-10,
    -3.1102786722264753e-11, 9.1156603816719433e-13,  5.3563431663930547e-13,
    -7.6126691301384961e-14, -2.8811110175240593e-15, 1.8967293541435922e-15,
    -1.3661917890666732e-16, -2.6828646429085144e-17, 4.9093939218883453e-18,
    1.7009080893935911e-19,  -6.8907472637826656e-20};
static const double tails_f64[] = {
    3.9659885168902895,      1.0097698540466093,      0.00096194770670746316,
    -0.00072500475113760102, 0.00025840062621954252,  -8.4997306366202318e-05,
    3.4054558162214374e-05,  -1.8203998170036763e-05, 1.06434949258494e-05,
    -5.5501471649348974e-06, 2.2718762397834078e-06,  -5.9769177793989152e-07,
    -4.4327249456901854e-09, 1.0353217721941401e-07,  -6.0403513719842926e-08,
    1.8206317745882003e-08,  -1.1792891782641055e-09, -1.7630848402104808e-09,
    9.9481933236017665e-10,  -2.7159866684834001e-10, 7.6739599873630383e-12,
    3.3371346374430935e-11,  -1.2004862396999748e-11, -1.8778140795049221e-12,
    1.0835020157330305e-12,  7.4798026108414766e-13,  -2.5478148309408805e-13,
    -1.3613782047811322e-13, 5.1764000147383291e-14,  9.749932429313335e-15,
    -4.6029777716760116e-15, -2.4536479299842764e-16, 1.5278951949437467e-16};

Value *inverse_erf(Builder *b, Value *x) {
    Value *w = negated(b, log_of(b, times(b, minus(b, like(b, x, 1), x), shifted(b, x, 1))));
    Value *t = shifted(b, w, -2.5);
    Value *u = shifted(b, apply_unary(b, MATH_SQRT, w), is_f64(x) ? -4.125 : -3.125);
    Value *middle = is_f64(x) ? POLYNOMIAL(b, t, middle_f64) : POLYNOMIAL(b, t, middle_f32);
    Value *tails = is_f64(x) ? POLYNOMIAL(b, u, tails_f64) : POLYNOMIAL(b, u, tails_f32);
    Value *ratio = arith_select(b, is_below(b, w, 5), middle, tails);
    return times(b, x, replaced(b, ratio, is_at(b, w, INFINITY), INFINITY));
}

/* The power series, and from `limit` on the asymptotic one. */
Value *bessel_i1e(Builder *b, Value *x) {
    double limit = is_f64(x) ? 20 : 9, rising[MAX_TERMS] = {0.5}, falling[MAX_TERMS] = {1};
    size_t count = is_f64(x) ? 36 : 17;
    for (size_t i = 1; i < count; i++) {
        double k = (double)i;
        rising[i] = rising[i - 1] * 16 / (k * (k + 1));
        falling[i] = falling[i - 1] * ((2 * k - 1) * (2 * k - 1) - 4) / (8 * k);
    }
    Value *size = size_of(b, x), *eighth = scaled(b, size, 0.125);
    Value *small = times(b, polynomial(b, times(b, eighth, eighth), rising, count), size);
    small = times(b, small, apply_unary(b, MATH_EXP, negated(b, size)));
    Value *large = scaled(b, polynomial(b, reciprocal(b, size), falling, count), 1 / sqrt(2 * PI));
    large = over(b, large, apply_unary(b, MATH_SQRT, size));
    Value *result = arith_select(b, is_below(b, size, limit), small, large);
    return arith_binary(b, MATH_COPYSIGN, result, x);
}

Value *next_after(Builder *b, Value *x, Value *toward) {
    const Type *type = type_of(x);
    Value *from = convert_to(b, x, at_least_f32(type)), *to = convert_to(b, toward, type_of(from));
    Value *bits = to_bits(b, x), *is_down = is_less(b, to, from);
    Value *grows = is_same(b, is_down, is_below(b, from, 0));
    Value *sign = arith_int(b, type_of(bits), (Int128)((Uint128)1 << (type->width - 1)));
    Value *least = shifted(b, arith_select(b, is_down, sign, like(b, bits, 0)), 1);
    Value *next = plus(b, bits, replaced(b, like(b, bits, -1), grows, 1));
    Value *result = from_bits(b, arith_select(b, is_at(b, from, 0), least, next), type);
    result = arith_select(b, arith_cmpf(b, CMPF_UEQ, from, to), toward, result);
    return arith_select(b, arith_cmpf(b, CMPF_UNO, from, from), x, result);
}
