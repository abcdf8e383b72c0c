/* Versioning: a faster version of an op runs where a condition holds, and the op itself elsewhere.
 */
#pragma once

#include "dialects/core/edit/builder.h"

/* The cursor is before `op`. What is built between the two is the faster version. The branch is
 * NULL where the condition is NULL or known to hold, and `op` is then erased. */
Op *fast_path_begin(Builder *b, const Op *op, Value *condition);
void fast_path_end(Builder *b, Op *branch, Op *op, Values results);

bool is_true(const Value *condition);
