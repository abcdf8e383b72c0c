/* What is known of a function's integers at the place that a walk over it has reached.
 *
 * The walk calls learn_op on each op, definitions before uses, and opens a scope of the prover for
 * each block. What is assumed holds until its scope closes. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/kiln/span.h"
#include "passes/analysis/prover.h"

typedef struct Ranges {
    Prover prover;
    Map known; /* by integer value */
    Map sizes; /* by memref */
    int depth;
} Ranges;

Ranges new_ranges(Context *context);

void learn_op(Ranges *ranges, Op *op);
/* For the scope of a loop's body. A NULL `lower` is 0 and a NULL `step` is 1. */
void learn_index(Ranges *ranges, Value *index, Value *lower, Value *upper, Value *step);
/* A size of a ranked memref, which is available wherever the memref is. */
Value *size_value(Ranges *ranges, Value *memref, size_t dim);

/* A form that equals `value` but for a multiple of 2 to its width. */
Linear wrapped_form(Ranges *ranges, Value *value);
/* A form that equals `value`, read as signed. */
Linear exact_form(Ranges *ranges, Value *value);
/* What the last few ops that compute `value` say of it, without a walk. */
Interval bounds_of(Value *value);
/* The same for a - b; false unless that is a constant of 32 bits. */
bool constant_difference(Value *a, Value *b, int64_t *out);

/* In conditions.c. `condition` is an i1. */

void assume_condition(Ranges *ranges, Value *condition, bool truth);
bool prove_condition(Ranges *ranges, Value *condition, bool truth);
/* A form that is not negative wherever `condition` is `truth`; it may say nothing. */
Linear implied_by(Ranges *ranges, Value *condition, bool truth);
