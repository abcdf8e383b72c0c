/* A lane that a mask turns off is still computed, and must raise no floating-point exception. */
#pragma once

#include "dialects/core/builder.h"

/* A unit attribute on an arith.select that is there for that reason alone. No op may be moved to
 * before it. */
#define FILLS_IDLE_LANES "kiln.fills_idle_lanes"

/* `value` where `mask` holds, and `filler` elsewhere. */
Value *fill_idle_lanes(Builder *b, Value *mask, Value *value, Value *filler);
/* Whether the op can raise one. `operand` is the type of its first operand. */
bool may_raise(OpCode code, const Type *operand);
