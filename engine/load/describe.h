/* Writes down a lowered module's functions and globals, so that they outlive its IR. */
#pragma once

#include "dialects/core/text/printer.h"
#include "engine/load/host_types.h"
#include "engine/version.h"

/* What the text said of a function or global, before any pass changed it. */
typedef struct Written {
    const Type *type;
    const char **argument_names; /* of a function with a body; NULL for one that has no name */
    Convention convention;
    bool has_c_types; /* see Import */
} Written;

/* `at_load` is the module of the load function, or NULL. `written` takes an op, or else its
 * interned name, to a Written. Runs under the context's guard, which must be the guard of the
 * version's arena too. */
MUST_USE Status describe_module(Version *draft, const Op *module, const Op *at_load,
                                const Map *written);
