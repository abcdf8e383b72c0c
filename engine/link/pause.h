/* Finds a moment at which no call is running, and holds new calls back while state is carried. */
#pragma once

#include "engine/version.h"

/* If one of the drafts moves state, returns with calls paused.
 * Needs the engine's lock, and lets go of it while it waits. */
MUST_USE kiln_error *pause_if_needed(kiln_engine *engine, Version *const *drafts, size_t count);
