/* Finds what a module's current version holds. */
#pragma once

#include "engine/version.h"

MUST_USE kiln_error *look_up_function(kiln_module *module, Text name, kiln_function **out);
MUST_USE kiln_error *look_up_global(kiln_module *module, Text name, kiln_value *out);
MUST_USE kiln_error *pin_version(kiln_module *module, Version **out);
void unpin_version(Version *version);
/* The current version of the module of that name, or NULL. The first needs the engine's lock. */
Version *current_named(const kiln_engine *engine, Text name);
Version *pin_named(kiln_engine *engine, Text name);
