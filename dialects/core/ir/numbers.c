#include "dialects/core/ir/numbers.h"

#include <math.h>

Uint128 truncate_bits(Uint128 bits, uint32_t width) {
    return width >= 128 ? bits : bits & (((Uint128)1 << width) - 1);
}

Int128 sign_extend(Uint128 bits, uint32_t width) {
    return width ? (Int128)(bits << (128 - width)) >> (128 - width) : 0;
}

typedef kiln_element_info Format;

typedef union Double {
    double value;
    uint64_t bits;
} Double;

static uint64_t low_bits(int count) { return ((uint64_t)1 << count) - 1; }

static uint64_t magnitude_mask(const Format *format) {
    return low_bits(format->exponent_bits + format->fraction_bits);
}

uint64_t float_sign(FloatKind kind) {
    return is_power_of_two_format(kind) ? 0 : magnitude_mask(element_info(kind)) + 1;
}

uint64_t greatest_finite_bits(FloatKind kind) {
    const Format *format = element_info(kind);
    if (format->specials == KILN_IEEE)
        return magnitude_mask(format) - ((uint64_t)1 << format->fraction_bits);
    return magnitude_mask(format) - (format->specials == KILN_NAN_IS_ONES);
}

uint64_t overflow_bits(FloatKind kind) {
    return greatest_finite_bits(kind) + (element_info(kind)->specials != KILN_ALL_FINITE);
}

uint64_t nan_bits(FloatKind kind) {
    uint64_t quiet =
        element_info(kind)->specials == KILN_IEEE ? (uint64_t)1 << (fraction_bits(kind) - 1) : 0;
    return greatest_finite_bits(kind) + 1 + quiet;
}

double greatest_float(FloatKind kind) {
    return element_info(kind)->specials == KILN_IEEE
               ? INFINITY
               : float_from_bits(kind, greatest_finite_bits(kind));
}

double least_float(FloatKind kind) {
    return is_power_of_two_format(kind) ? float_from_bits(kind, 0) : -greatest_float(kind);
}

double least_normal_float(FloatKind kind) {
    return ldexp(1, !is_power_of_two_format(kind) - element_info(kind)->bias);
}

static bool is_same_float(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

bool float_holds(FloatKind to, FloatKind from) {
    if (element_info(to)->bits >= 32)
        return true;
    for (uint64_t bits = 0; bits <= low_bits((int)element_info(from)->bits); bits++) {
        double value = float_from_bits(from, bits);
        if (!is_same_float(value, float_from_bits(to, float_to_bits(to, value))))
            return false;
    }
    return true;
}

static double magnitude_from_bits(FloatKind kind, uint64_t magnitude) {
    const Format *format = element_info(kind);
    uint64_t fraction = magnitude & low_bits(format->fraction_bits);
    if (magnitude > greatest_finite_bits(kind)) {
        uint64_t payload = fraction << (52 - format->fraction_bits);
        return format->specials == KILN_IEEE ? (Double){.bits = low_bits(11) << 52 | payload}.value
                                             : NAN;
    }
    int exponent = (int)(magnitude >> format->fraction_bits);
    uint64_t significand = exponent || is_power_of_two_format(kind)
                               ? fraction | (uint64_t)1 << format->fraction_bits
                               : 2 * fraction;
    return ldexp((double)significand, exponent - format->bias - format->fraction_bits);
}

double float_from_bits(FloatKind kind, uint64_t bits) {
    if (kind == FLOAT_F64)
        return (Double){.bits = bits}.value;
    const Format *format = element_info(kind);
    uint64_t magnitude = bits & magnitude_mask(format), sign = bits & float_sign(kind);
    if (format->specials == KILN_NAN_IS_SIGN && sign && !magnitude)
        return -NAN;
    return copysign(magnitude_from_bits(kind, magnitude), sign ? -1 : 1);
}

static uint64_t shift_to_nearest_even(uint64_t bits, int shift) {
    if (shift > 54)
        return 0;
    uint64_t odd = (bits >> shift) & 1;
    return (bits + low_bits(shift - 1) + odd) >> shift;
}

/* Rounds as if the exponent had no upper limit. It works on bits, so that the host's rounding mode
 * and flush-to-zero setting have no say. */
static uint64_t round_magnitude(const Format *format, uint64_t bits) {
    int exponent = (int)((bits >> 52) & low_bits(11)) - 1023 + format->bias;
    int dropped = 52 - format->fraction_bits;
    uint64_t significand = (uint64_t)1 << 52 | (bits & low_bits(52));
    if (exponent <= 0)
        return shift_to_nearest_even(significand, dropped + 1 - exponent);
    return ((uint64_t)(exponent - 1) << format->fraction_bits) +
           shift_to_nearest_even(significand, dropped);
}

uint64_t float_to_bits(FloatKind kind, double value) {
    uint64_t bits = (Double){.value = value}.bits;
    if (kind == FLOAT_F64)
        return bits;
    const Format *format = element_info(kind);
    uint64_t sign = signbit(value) ? float_sign(kind) : 0;
    if (is_power_of_two_format(kind) && !(value > 0))
        return nan_bits(kind);
    uint64_t payload = format->bits > 8 ? (bits & low_bits(52)) >> (52 - format->fraction_bits) : 0;
    uint64_t magnitude = round_magnitude(format, bits);
    if (isnan(value))
        magnitude = nan_bits(kind) | payload;
    else if (magnitude > greatest_finite_bits(kind))
        magnitude = overflow_bits(kind);
    bool is_unsigned =
        format->specials == KILN_NAN_IS_SIGN && !(magnitude & magnitude_mask(format));
    return is_unsigned ? magnitude : magnitude ^ sign;
}
