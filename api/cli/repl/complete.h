/* What Tab offers. */
#pragma once

#include "api/cli/repl/session.h"

/* Whole words, sorted, that begin with the last `typed` bytes of the line. */
typedef struct Completions {
    Strings words;
    size_t typed;
} Completions;

/* `line` ends at the cursor. The answer is in scratch memory. */
Completions complete(Session *session, Text line);
