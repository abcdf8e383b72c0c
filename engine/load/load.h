/* The steps of a load: text to IR, IR to a draft (build.h), and a draft to a module (commit.h). */
#pragma once

#include "engine/load/build.h"

typedef struct Source {
    const char *name;
    Text text;
    const kiln_load_options *options;
    /* A verified module to copy in place of reading `text`, which its locations still refer to. */
    const Op *built;
    Text built_text;    /* stands for it in the cache's key */
    bool keeps_handles; /* the load fails if it would break a handle that the host has */
} Source;

MUST_USE kiln_error *prepare_source(kiln_engine *engine, const Source *source, Version **out);
/* `out` may be NULL. */
MUST_USE kiln_error *load_source(kiln_engine *engine, const Source *source, kiln_module **out);
/* Compiles only to print. */
MUST_USE kiln_error *emit_source(kiln_engine *engine, const Source *source,
                                 const Emission *emission);
/* Of `hosts`, only the callbacks count. */
MUST_USE kiln_error *revert_module(kiln_module *module, const kiln_load_options *hosts);
MUST_USE kiln_error *check_text_length(const kiln_engine *engine, const Source *source);
