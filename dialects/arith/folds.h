/* The hooks of arith's rows. */
#pragma once

#include "dialects/arith/arith.h"

Fold fold_integer_binary(const Op *op);
Fold fold_float_binary(const Op *op);
Fold fold_negf(const Op *op);
Fold fold_cmpi(const Op *op);
Fold fold_cmpf(const Op *op);
Fold fold_select(const Op *op);
Fold fold_number_cast(const Op *op);

/* For another dialect's op that means what one of arith's does. */
Fold fold_integers_as(const Op *op, OpCode code);
Fold fold_comparison_as(const Op *op, IntPredicate predicate);

Match reassociate_constants(Rewriter *rw, Op *op);
Match gather_subtracted_constants(Rewriter *rw, Op *op);
Match compare_with_constant_last(Rewriter *rw, Op *op);
Match invert_comparison(Rewriter *rw, Op *op);
Match simplify_select(Rewriter *rw, Op *op);
Match shorten_cast_chain(Rewriter *rw, Op *op);
Match simplify_extended(Rewriter *rw, Op *op);
