/* Which values are known at load time: those that depend only on constants, fixed arguments and
 * fixed weights, through ops that cannot trap. Ask after `check-shapes`, and before `precompute`,
 * which turns what is worth keeping into constants. */
#pragma once

#include "dialects/core/ir/symbols.h"

/* Remembers its answers, in scratch memory. Starts as {0}. New ops may be asked about. */
typedef struct Knowledge {
    Symbols symbols;
    Map facts;
} Knowledge;

bool is_known_at_load(Knowledge *knowledge, const Value *value);
/* Whether it is also a tensor that is better computed once and kept than computed where it is used.
 * One that is much larger than what it is made from, and cheap to make, is not. */
bool is_worth_keeping(Knowledge *knowledge, const Value *value);

/* Without this, the host may change a resource that it binds between one call and the next. */
void promise_unchanging(Context *context, Text resource);
/* Whether a global holds the same from the end of the load on. */
bool is_unchanging_global(const Op *global);

/* A rough count of the scalar operations that the op takes. */
double work_of(Op *op);
