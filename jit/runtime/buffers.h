/* The buffers of a call: made, counted, freed and handed over. */
#pragma once

#include "jit/runtime/context.h"

/* The `owner` of a result slot whose array is replaced, and not refused, if its sizes are wrong. */
#define OFFERED_OWNER ((void *)0x0ffe4ed)

/* These lock and unlock it, if other threads may be at work. */
Ledger *open_ledger(kiln_context *context);
void close_ledger(kiln_context *context);

/* Fails the call unless it may hold `bytes` more. */
int check_memory_limit(kiln_context *context, const Site *site, int64_t bytes);
int fail_to_allocate(kiln_context *context, const Site *site, int64_t bytes);

/* From the call's allocator, but not yet the call's. NULL once the call has failed. */
Allocation *allocate_buffer(kiln_context *context, const Site *site, int64_t bytes,
                            int64_t alignment);
/* Makes `*out` a dense copy of the array, in a buffer that the caller must release. */
int clone_array(kiln_context *context, const Site *site, const ArrayView *array, kiln_value *out);

/* Makes the buffer the call's, unless it already is. Takes the reference, even on failure. */
int adopt_buffer(kiln_context *context, const Site *site, Allocation *allocation);
/* Borrowed; NULL unless `owner` is one of the call's. */
Allocation *buffer_of(kiln_context *context, const void *owner);

int check_supplied_sizes(kiln_context *context, const Site *site, const ArrayView *result,
                         const ArrayView *supplied);
/* Lets what an entry point delivered stand, or takes it back. */
void settle_deliveries(kiln_context *context, bool stand);
