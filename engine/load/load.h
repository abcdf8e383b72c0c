/* The steps of a load: text or an exported module to a draft (compile.h, open.h), and a draft to a
 * module (commit.h). */
#pragma once

#include "engine/version.h"

typedef struct Source {
    const char *name;
    Text text;
    const kiln_load_options *options;
    /* A verified module to copy in place of reading `text`, which its locations still refer to. */
    const Op *built;
    Text built_text;    /* stands for it in the cache's key */
    bool keeps_handles; /* the load fails if it would break a handle that the host has */
    Allocation *holder; /* NULL, or memory that holds `text`, and that a draft may keep */
} Source;

MUST_USE kiln_error *prepare_source(kiln_engine *engine, const Source *source, Version **out);
/* `out` may be NULL. */
MUST_USE kiln_error *load_source(kiln_engine *engine, const Source *source, kiln_module **out);
/* Of `hosts`, only the callbacks count. */
MUST_USE kiln_error *revert_module(kiln_module *module, const kiln_load_options *hosts);
MUST_USE kiln_error *check_text_length(const kiln_engine *engine, const Source *source);

void warn_host(const kiln_load_options *options, Warning warning);
/* False if the code was compiled for a C function where there is none now, or the reverse. An
 * exported module cannot be compiled again, so that is left for its commit to judge. */
bool find_providers(Version *draft);
