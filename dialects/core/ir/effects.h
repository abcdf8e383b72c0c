/* What running an op may do, judged from traits alone. */
#pragma once

#include "dialects/core/ir/ir.h"

typedef enum Effect {
    EFFECT_READ = 1 << 0,
    EFFECT_WRITE = 1 << 1,
    EFFECT_ALLOCATE = 1 << 2,
    EFFECT_TRAP = 1 << 3,
    EFFECT_OTHER = 1 << 4, /* calls, prints, frees, asserts, or is unknown */
} Effect;

/* A set of Effect, with those of the ops within it. */
unsigned effects_of(const Op *op);
/* Whether it can be erased: its results are unused and it changes nothing. */
bool is_dead(const Op *op);
/* The memref that `value` is a view of, through any number of OP_VIEW ops. */
Value *underlying_buffer(Value *value);
