/* The memory behind a version's globals and large constants. */
#pragma once

#include "engine/version.h"

/* Whether the host's memory suits a global whose contents are bound. `binding` may be NULL. */
MUST_USE kiln_error *check_binding(const Heap *heap, const Global *global, const Binding *binding);
/* Gives each global its storage and first contents. */
MUST_USE kiln_error *fill_globals(Version *draft, const kiln_load_options *options);
/* Shares the storage of each mutable global whose name and type are unchanged; or copies from it,
 * if it is memory that is no longer bound, or is not aligned enough. */
void inherit_globals(Version *version, const Version *previous);

static inline Extent extent_of_global(const Global *global) {
    return (Extent){(uintptr_t)global->data, (uintptr_t)global->data + (uintptr_t)global->bytes};
}

static inline bool can_share(const Global *global, const Global *old) {
    return !old->is_hosts && (uintptr_t)old->data % (uintptr_t)global->alignment == 0;
}

/* The global that all of `extent` lies in, or NULL. */
const Global *global_holding(const Version *version, Extent extent);
/* Makes `view` keep the global alive, and read-only if the global is. */
void hold_global(const Global *global, kiln_value *view);
