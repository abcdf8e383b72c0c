/* What a reload does to the mutable globals of the version before: which it keeps, which it carries
 * into another type, and which it drops. */
#pragma once

#include "engine/version.h"

/* Lists the changes in the draft's description, warns of losses, and lets the host refuse. */
MUST_USE kiln_error *review_draft(Version *draft, const kiln_load_options *options);

/* These need the engine's lock. `old` is the current version, or NULL. */

/* Whether contents are to be copied out of `old`, so that no call may be running. */
bool moves_state(const Version *new, const Version *old);
/* Fails if `old` came after the review, and has state that the host has not agreed to lose. */
MUST_USE kiln_error *check_reviewed(const Version *new, const Version *old);
/* Has the host and the new code fill in the globals. `new` is linked, and calls are paused. */
MUST_USE kiln_error *carry_state(Version *new, const Version *old);
