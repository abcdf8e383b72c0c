/* The hooks of complex's rows. */
#pragma once

#include "dialects/complex/complex.h"

Fold fold_complex(const Op *op);
Fold fold_create(const Op *op);
Fold fold_part(const Op *op);
Fold fold_sign_flip(const Op *op);
Fold fold_complex_bitcast(const Op *op);
