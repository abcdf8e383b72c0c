#include "dialects/core/numbers.h"

#include <math.h>

Uint128 truncate_bits(Uint128 bits, uint32_t width) {
    return width >= 128 ? bits : bits & (((Uint128)1 << width) - 1);
}

Int128 sign_extend(Uint128 bits, uint32_t width) {
    return width ? (Int128)(bits << (128 - width)) >> (128 - width) : 0;
}

typedef struct Format {
    int exponent_bits, fraction_bits;
} Format;

static const Format formats[] = {
    [FLOAT_F16] = {5, 10}, [FLOAT_BF16] = {8, 7}, [FLOAT_F32] = {8, 23}, [FLOAT_F64] = {11, 52}};

typedef union Double {
    double value;
    uint64_t bits;
} Double;

static uint64_t low_bits(int count) { return ((uint64_t)1 << count) - 1; }

double float_from_bits(FloatKind kind, uint64_t bits) {
    if (kind == FLOAT_F64)
        return (Double){.bits = bits}.value;
    Format format = formats[kind];
    uint64_t fraction = bits & low_bits(format.fraction_bits);
    uint64_t exponent = (bits >> format.fraction_bits) & low_bits(format.exponent_bits);
    uint64_t sign = (bits >> (format.fraction_bits + format.exponent_bits)) & 1;
    if (exponent == low_bits(format.exponent_bits)) {
        uint64_t payload = fraction << (52 - format.fraction_bits);
        return (Double){.bits = sign << 63 | low_bits(11) << 52 | payload}.value;
    }
    int bias = (int)low_bits(format.exponent_bits - 1);
    uint64_t significand = exponent ? fraction | (uint64_t)1 << format.fraction_bits : 2 * fraction;
    double magnitude = ldexp((double)significand, (int)exponent - bias - format.fraction_bits);
    return sign ? -magnitude : magnitude;
}

static uint64_t shift_to_nearest_even(uint64_t bits, int shift) {
    if (shift > 54)
        return 0;
    uint64_t odd = (bits >> shift) & 1;
    return (bits + low_bits(shift - 1) + odd) >> shift;
}

/* Works on bits, so that the host's rounding mode and flush-to-zero setting have no say. */
uint64_t float_to_bits(FloatKind kind, double value) {
    uint64_t bits = (Double){.value = value}.bits;
    if (kind == FLOAT_F64)
        return bits;
    Format format = formats[kind];
    int dropped = 52 - format.fraction_bits;
    uint64_t sign = (bits >> 63) << (format.fraction_bits + format.exponent_bits);
    uint64_t infinity = low_bits(format.exponent_bits) << format.fraction_bits;
    uint64_t fraction = bits & low_bits(52);
    if (isnan(value))
        return sign | infinity | (uint64_t)1 << (format.fraction_bits - 1) | fraction >> dropped;
    int exponent = (int)((bits >> 52) & low_bits(11)) - 1023;
    exponent += (int)low_bits(format.exponent_bits - 1);
    uint64_t magnitude =
        exponent > 0 ? shift_to_nearest_even((uint64_t)exponent << 52 | fraction, dropped)
                     : shift_to_nearest_even((uint64_t)1 << 52 | fraction, dropped + 1 - exponent);
    return sign | (magnitude < infinity ? magnitude : infinity);
}
