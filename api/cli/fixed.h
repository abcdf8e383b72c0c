/* The arguments on a command line, some of which are fixed when the module is compiled. */
#pragma once

#include "api/cli/cli.h"
#include "passes/load/fix.h"

typedef struct Given {
    const char *text;
    int option; /* that gave it */
} Given;

typedef LIST(Given) GivenList;

enum {
    OPTION_ARGUMENT = FIRST_OWN_OPTION,
    OPTION_FIX,
    OPTION_FIX_SIZES,
    FIRST_OPTION_AFTER_ARGUMENTS
};

#define ARGUMENT_OPTIONS                                                                           \
    TAKES_VALUE("e", 'e'), TAKES_VALUE("entry", 'e'), TAKES_VALUE("arg", OPTION_ARGUMENT),         \
        TAKES_VALUE("fix", OPTION_FIX), TAKES_VALUE("fix-sizes", OPTION_FIX_SIZES)
#define ARGUMENT_HELP                                                                              \
    "  -e, --entry NAME      the function to call; main by default\n"                              \
    "  --arg VALUE           its next argument: 3, [[1, 2], [3, 4]], a .npy file,\n"               \
    "                        FILE.safetensors:name, random, or random:64x8 for dynamic sizes\n"    \
    "  --fix VALUE           likewise, fixed at load, as weights are\n"                            \
    "  --fix-sizes VALUE     likewise, with only its sizes fixed at load\n"

/* The function that a command is about, and what it is given. */
typedef struct Invocation {
    const char *entry;
    GivenList arguments;
    Fixing *fixings; /* one for each argument, once they are made; `next` links the fixed ones */
} Invocation;

/* False unless the option is one of those above. */
bool take_argument_option(Arena *arena, int option, Invocation *invocation);
bool fixes_any(const Invocation *invocation);
/* If any argument is fixed, makes the values of all, for the types that `text` gives them. */
MUST_USE kiln_error *make_fixings(const CommandSettings *settings, const char *name, Text text,
                                  Invocation *invocation);
/* NULL if none is fixed. */
const Fixing *first_fixing(const Invocation *invocation);
void release_fixings(Invocation *invocation);
