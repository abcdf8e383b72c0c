/* Integers of any width and floats of any kind, held as their bits. */
#pragma once

#include "dialects/core/types.h"

Uint128 truncate_bits(Uint128 bits, uint32_t width);
Int128 sign_extend(Uint128 bits, uint32_t width);

/* Exact. */
double float_from_bits(FloatKind kind, uint64_t bits);
/* Rounds once, to nearest even. */
uint64_t float_to_bits(FloatKind kind, double value);
