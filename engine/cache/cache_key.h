/* All that an artifact depends on, but for what its imports are bound to. */
#pragma once

#include "engine/version.h"

/* False if the draft is not to be cached. It needs its name and `text_print`. */
bool find_cache_key(const Version *draft, const kiln_load_options *options, Registry registry,
                    Fingerprint *out);
