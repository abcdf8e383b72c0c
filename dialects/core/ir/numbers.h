/* Integers of any width and floats of any kind, held as their bits. */
#pragma once

#include "dialects/core/ir/types.h"

Uint128 truncate_bits(Uint128 bits, uint32_t width);
Int128 sign_extend(Uint128 bits, uint32_t width);

/* Exact. */
double float_from_bits(FloatKind kind, uint64_t bits);
/* Rounds once, to nearest even. What the format lacks becomes what ml_dtypes makes of it: see
 * overflow_bits and nan_bits. */
uint64_t float_to_bits(FloatKind kind, double value);

/* The bits of a float that lie below its exponent. */
static inline uint32_t fraction_bits(FloatKind kind) {
    return (uint32_t)element_info(kind)->fraction_bits;
}
/* Such a format is an exponent alone. It has no sign and no zero, for which it gives NaN. */
static inline bool is_power_of_two_format(FloatKind kind) { return fraction_bits(kind) == 0; }

/* The sign bit; 0 if there is none. */
uint64_t float_sign(FloatKind kind);
uint64_t greatest_finite_bits(FloatKind kind);
/* What too great a magnitude becomes: infinity, or failing that NaN, or else the greatest number.
 */
uint64_t overflow_bits(FloatKind kind);
/* What a positive NaN becomes, which is -0 in a format that has no NaN. */
uint64_t nan_bits(FloatKind kind);

/* The ends of the range: the infinities, if there are any. */
double greatest_float(FloatKind kind);
double least_float(FloatKind kind);
double least_normal_float(FloatKind kind);
/* Whether a cast to `to`, which is the wider, keeps every value of `from`. */
bool float_holds(FloatKind to, FloatKind from);
