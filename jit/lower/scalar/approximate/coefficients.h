/* The polynomials P behind the inline math functions, and constants in several pieces. */
#pragma once

#include "dialects/core/support/base.h"

/* A polynomial's coefficients, lowest first; or the pieces of a constant, greatest first. */
typedef struct Series {
    const double *items;
    size_t count;
} Series;

typedef struct Coefficients {
    Series exp;         /* e^r = 1 + r P(r), where |r| <= ln(2) / 2 */
    Series exp2;        /* 2^r = 1 + r P(r), where |r| <= 1/2 */
    Series expm1;       /* e^r - 1 = r + r^2 P(r) */
    Series tanh;        /* (e^2h - 1) / 2 = h + h^2 P(h), where h = r / 2 */
    Series erf;         /* log(erfc(a)) = a P(a) - a, as closely as erf(a) needs */
    Series erfc;        /* erfc(a) e^(a^2) (1 + 2a) = 1 + u P(u - 1/2), where u = a / (a + 3) */
    Series log;         /* f32: log(1 + f) = f + f^2 P(f), where -1/4 <= f < 1/2
                           f64: log(1 + f) = 2s + s^3 P(s^2), where s = f / (2 + f) */
    Series precise_log; /* f64: log(1 + f) = 2s + s^3 (2/3 + s^2 P(s^2)) */
    Series sin;         /* sin(r) = r + r^3 P(r^2), where |r| <= pi / 4 */
    Series cos;         /* cos(r) = 1 + r^2 P(r^2) */
    Series atan;        /* atan(t) = t + t^3 P(t^2), where 0 <= t <= 1 */

    Series ln2, log10_of_2; /* the first piece times any exponent is exact */
    Series half_pi;
    Series short_half_pi; /* all pieces but the last multiply exactly without a fused add */
} Coefficients;

extern const Coefficients f32_coefficients, f64_coefficients;
