/* Runs passes on a verified module, under the context's guard. */
#pragma once

#include "dialects/core/support/suggest.h"
#include "passes/pass.h"

typedef enum Goal {
    GOAL_BUFFERIZED, /* no tensors, but linalg and loops as written, and no run-time checks */
    GOAL_LOWERED,    /* what jit/ takes */
} Goal;

MUST_USE Status run_pipeline(Op *module, const PassOptions *options, Goal goal);
MUST_USE Status run_pass(Op *module, const PassOptions *options, const PassDef *def);

/* All passes, kiln's and then the hosts', by number or by name; NULL where there is none. */
const PassDef *pass_at(Registry registry, size_t index);
const PassDef *find_pass(Registry registry, Text name);

/* For names with commas between: the first that is no pass's, if any, with the nearest that is. */
bool find_unknown_pass(Registry registry, const char *names, Suggestion *out);
MUST_USE Status check_pass_names(Context *context, const char *names);
