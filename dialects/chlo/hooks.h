/* What the rows of CHLO call on. */
#pragma once

#include "dialects/chlo/chlo.h"
#include "dialects/stablehlo/hooks.h"

/* verify.c */
Status verify_chlo_broadcast(const Op *op);
Status verify_chlo_constant_like(const Op *op);
Status verify_chlo_ragged_dot(const Op *op);
Status verify_chlo_scan(const Op *op);
Status verify_chlo_top_k(const Op *op);
