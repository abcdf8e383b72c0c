/* Builds counts of iterations and elements that cannot overflow. */
#pragma once

#include "dialects/core/edit/builder.h"

/* The iterations from `lower` to `upper`, which are indices. `step` must be positive. */
Value *build_trip_count(Builder *b, Value *lower, Value *upper, Value *step);
/* Of two counts that are not negative. It stops growing far short of an overflow. */
Value *saturating_product(Builder *b, Value *lhs, Value *rhs);
