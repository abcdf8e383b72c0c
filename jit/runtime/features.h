/* Which instructions this CPU has, asked of the hardware and not of LLVM. */
#pragma once

#include "dialects/core/support/base.h"

/* `name` is a CPU's as an option gives it, or NULL. */
static inline bool names_this_cpu(const char *name) {
    return !name || strcmp(name, "native") == 0 || strcmp(name, "host") == 0;
}

/* A list of features has LLVM's names for them, each after a sign, with commas between. This takes
 * the first off the list, with its sign. */
Text take_feature(const char **list);

/* Whether cpu_lacks can tell that a CPU of this architecture has the feature. */
bool can_detect(Text feature);
/* The first of the features that this CPU is not known to have, without its sign; or no text. */
Text cpu_lacks(const char *features);
