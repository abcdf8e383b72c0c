/* An engine's call contexts: the host's own, and those that kiln_call borrows. */
#pragma once

#include "engine/engine.h"

/* NULL when there is no memory. */
MUST_USE kiln_context *create_call_context(kiln_engine *engine);
void destroy_call_context(kiln_context *context);
void destroy_contexts(kiln_engine *engine);

/* A thread tends to get the same one each time, with no lock. NULL when there is no memory. */
MUST_USE kiln_context *borrow_context(kiln_engine *engine);
void return_context(kiln_context *context);

/* The earliest epoch from `first` on that a running call sees; LATEST if there is none. */
uint64_t earliest_epoch_in_use(kiln_engine *engine, uint64_t first);
