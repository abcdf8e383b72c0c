/* Runs passes on a verified module, under the context's guard. */
#pragma once

#include "passes/pass.h"

typedef enum Goal {
    GOAL_BUFFERIZED, /* no tensors, but linalg and loops as written, and no run-time checks */
    GOAL_LOWERED,    /* what jit/ takes */
} Goal;

MUST_USE Status run_pipeline(Op *module, const PassOptions *options, Goal goal);
MUST_USE Status run_pass(Op *module, const PassOptions *options, const PassDef *def);

/* All passes, by number or by name; NULL where there is none. */
const PassDef *pass_at(size_t index);
const PassDef *find_pass(Text name);
