/* The addresses of a module's functions, which C may keep and call from any thread.
 *
 * An address is that of a thunk, which asks the engine for a context and for the version to run. A
 * thunk must outlast the version that brought it. So a version that takes a new address is linked
 * twice, and the first copy, of which only the thunks ever run, stays as long as the module. */
#pragma once

#include "engine/version.h"
#include "jit/runtime/c_calls.h"

/* Its key is that of the Pointee in each version. */
typedef struct PointerTarget {
    Named key;
    PointerHooks hooks;
    kiln_module *module;
    void *thunk;       /* NULL until it is linked */
    LinkedCode keeper; /* which holds this thunk and perhaps others; or empty */
} PointerTarget;

/* Gives each of the version's pointees its target. False when there is no memory. Needs the lock.
 */
MUST_USE bool acquire_targets(Version *version);
void free_targets(kiln_module *module);

/* The first failure of a call through a pointer that was part of no other call; or NULL. */
static inline kiln_error *take_pointer_error(kiln_engine *engine) {
    return engine->pointer_error ? atomic_exchange(&engine->pointer_error, NULL) : NULL;
}
