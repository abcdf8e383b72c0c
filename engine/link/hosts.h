/* What a declaration may bind to outside the engine's modules. */
#pragma once

#include "engine/version.h"

/* `signature` is as the host wrote it, or NULL. */
MUST_USE kiln_error *define_host(kiln_engine *engine, const char *name, const char *signature,
                                 Provider provider);
MUST_USE kiln_error *add_library(kiln_engine *engine, const char *path, kiln_abi abi);
/* The same, giving dlopen's handle. */
MUST_USE kiln_error *open_library(kiln_engine *engine, const char *path, kiln_abi abi, void **out);
void destroy_hosts(kiln_engine *engine);

/* The host's function, else a library's, else kiln's own. `name` ends in NUL. */
Provider find_provider(kiln_engine *engine, Text name, Convention convention);
/* Whether code may call it as a C function, given that its types are C's scalars. */
bool can_call_directly(kiln_engine *engine, Text name, const Provider *provider);
/* Whether the import is bound, and has the types that its provider takes. */
MUST_USE kiln_error *check_provider(const Import *import);
