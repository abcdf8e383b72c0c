/* What an IMPORT_PREFIX symbol points at. */
#pragma once

#include "jit/abi.h"

/* The start of the engine's record of a declaration. `call` is as rt_call_import. */
typedef struct Callee {
    int (*call)(kiln_context *context, const Site *site, const struct Callee *callee, void **slots);
} Callee;
