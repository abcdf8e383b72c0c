/* Runs a draft's load function, which fills in the constants that are computed. */
#pragma once

#include "engine/version.h"

/* The globals have their storage. Afterwards, those that only that function reads have none. */
MUST_USE kiln_error *run_load_function(Version *draft);
