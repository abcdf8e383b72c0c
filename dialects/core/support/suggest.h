/* Finds the known name that a misspelt one was meant to be. */
#pragma once

#include "dialects/core/support/base.h"

/* Starts as {.wanted = name}. `best.data` stays NULL while nothing is close. */
typedef struct Suggestion {
    Text wanted, best;
    size_t distance;
} Suggestion;

void suggest(Suggestion *suggestion, Text candidate);
