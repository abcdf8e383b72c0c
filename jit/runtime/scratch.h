/* A thread's stack of memory, whose chunks are kept from one call to the next. */
#pragma once

#include "jit/abi.h"

enum { KEPT_SCRATCH_BYTES = 32 << 20 };

typedef struct ScratchChunk ScratchChunk;

/* Starts as {0}. A mark is the number of bytes in use. */
typedef struct Scratch {
    ScratchChunk *first, *current;
    int64_t in_use, capacity;
} Scratch;

static inline int64_t scratch_in_use(const Scratch *scratch) { return scratch->in_use; }

/* rt_scratch for kiln's own small needs, which no limit of the host's refuses. */
void *scratch_take(kiln_context *context, const Site *site, size_t bytes);
/* Empties the stack, and frees its chunks if they hold more than `bytes`. */
void scratch_trim(Scratch *scratch, int64_t bytes);
