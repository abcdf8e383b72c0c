/* Calls a function with kiln_values. */
#pragma once

#include "engine/call/check.h"

MUST_USE kiln_error *call_function(kiln_context *context, const kiln_function *handle,
                                   const Operands *operands);

/* The values have been checked, and the context is in a call. A scalar of a type that no kiln_value
 * holds is at `data`, and so is the room for such a result. With `site`, another module is calling,
 * whose buffers the function may free. */
int call_export(kiln_context *context, const Site *site, const Export *function,
                const Operands *operands);

/* The function as the running call sees it, or NULL. */
const Export *visible_export(const kiln_context *context, const kiln_module *module,
                             const Named *name);

static inline void release_value(kiln_value *value) {
    allocation_release(value->owner);
    *value = (kiln_value){0};
}
