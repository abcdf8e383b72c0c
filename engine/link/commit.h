/* Replaces modules, and frees what they leave behind.
 *
 * Each commit begins an epoch. A call announces the epoch that it starts in and sees every module
 * as of then, so a retired version is free to go once no announced epoch falls within its life. */
#pragma once

#include "engine/version.h"

/* Takes the drafts. `out` may be NULL. */
MUST_USE kiln_error *commit_drafts(kiln_engine *engine, Version *const *drafts, size_t count,
                                   kiln_module **out);
/* Some may be NULL, or listed twice. */
void destroy_drafts(Version *const *drafts, size_t count);
MUST_USE kiln_error *unload_module(kiln_module *module);
MUST_USE kiln_error *release_module(kiln_module *module);
/* Returns how many retired versions are left. */
size_t collect_versions(kiln_engine *engine);
void destroy_modules(kiln_engine *engine);
