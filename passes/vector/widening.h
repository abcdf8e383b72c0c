/* The one way in which a scalar op becomes an op on the lanes of vectors, for the tiles of linalg
 * and for loops written by hand. A branch becomes a mask. A lane that a mask turns off is still
 * computed, so it is given operands on which nothing traps or raises a floating-point exception. */
#pragma once

#include "dialects/core/edit/builder.h"

/* A unit attribute on an arith.select that is there for that reason alone. No op may be moved to
 * before it. */
#define FILLS_IDLE_LANES "kiln.fills_idle_lanes"

/* With one lane, both give what they are given. */
const Type *type_in_lanes(const Type *scalar, int64_t lanes);
/* A scalar is broadcast, and a vector stays as it is. */
Value *in_lanes(Builder *b, Value *value, int64_t lanes);

/* Builds an elementwise op for `lanes` lanes. `state` has the scalar op's result types, and
 * operands that may be scalars. A NULL mask is all true. */
Values widen_op(Builder *b, OpCode code, OpState state, int64_t lanes, Value *mask);
/* Loads neighbours for the users of the scalar `loaded`. What the idle lanes get suits them. */
Value *widen_load(Builder *b, const Value *loaded, Value *memref, Values indices, int64_t lanes,
                  Value *mask);

/* `value` where `mask` holds, and `filler` elsewhere. */
Value *fill_idle_lanes(Builder *b, Value *mask, Value *value, Value *filler);
/* Whether the op can raise an exception. `operand` is the type of its first operand. */
bool may_raise(OpCode code, const Type *operand);
