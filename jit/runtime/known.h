/* Memory that a call may use and does not own: arguments, globals and supplied results. Compiled
 * code reports those that a view might come from, where it cannot prove the view right. */
#pragma once

#include "jit/runtime/array.h"

typedef struct KnownBuffers {
    struct KnownBuffer *items;
    size_t count, capacity;
} KnownBuffers;

/* Forgets what the entry point that is returning has reported. */
void forget_buffers(kiln_context *context);
