/* Puts a version's code into memory, through ORC or the loader of exported code, and gives it the
 * addresses of its globals and imports. All of this needs the engine's lock. */
#pragma once

#include "engine/version.h"

/* `previous` may be NULL. */
MUST_USE kiln_error *link_version(Version *version, const Version *previous);

/* `code` is the version's own, or its load function's. */
MUST_USE kiln_error *link_code(const Version *version, const CompiledCode *code,
                               LinkRequest *request, LinkedCode *out);
void unlink_code(kiln_engine *engine, LinkedCode linked);
