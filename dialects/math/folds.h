/* The hooks of math's rows. */
#pragma once

#include "dialects/math/math.h"

Fold fold_math(const Op *op);
Fold fold_power(const Op *op);

Match multiply_out_power(Rewriter *rw, Op *op);
Match split_sincos(Rewriter *rw, Op *op);
