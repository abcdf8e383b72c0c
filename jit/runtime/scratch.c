#include "jit/runtime/scratch.h"

#include "jit/runtime/buffers.h"

enum { SMALLEST_CHUNK = 16 << 10 };

/* Sits in the first cache line of its own allocation. */
struct ScratchChunk {
    Allocation *allocation;
    ScratchChunk *previous, *next;
    int64_t start; /* how much was in use when it became current */
    int64_t capacity;
};

static void release_chunks(Scratch *scratch, ScratchChunk **link) {
    for (ScratchChunk *chunk = *link, *next; chunk; chunk = next) {
        next = chunk->next;
        scratch->capacity -= chunk->capacity;
        allocation_release(chunk->allocation);
    }
    *link = NULL;
}

static bool move_to_next_chunk(kiln_context *context, int64_t bytes) {
    Scratch *scratch = &context->scratch;
    ScratchChunk **link = scratch->current ? &scratch->current->next : &scratch->first;
    if (!*link || (*link)->capacity < bytes) {
        release_chunks(scratch, link);
        int64_t capacity = max_i64(max_i64(bytes, SMALLEST_CHUNK), scratch->capacity / 2);
        Allocation *allocation =
            allocate_reusable(context->runtime->spares, (size_t)capacity + CACHE_LINE, CACHE_LINE);
        if (!allocation)
            return false;
        *link = (ScratchChunk *)allocation->data;
        **link = (ScratchChunk){allocation, scratch->current, .capacity = capacity};
        scratch->capacity += capacity;
    }
    scratch->current = *link;
    scratch->current->start = scratch->in_use;
    return true;
}

void *scratch_take(kiln_context *context, const Site *site, size_t bytes) {
    Scratch *scratch = &context->scratch;
    int64_t size = (int64_t)((bytes + CACHE_LINE - 1) & -(size_t)CACHE_LINE);
    ScratchChunk *chunk = scratch->current;
    bool fits = chunk && size <= chunk->capacity - (scratch->in_use - chunk->start);
    if (size < 0 || (!fits && !move_to_next_chunk(context, size))) {
        fail_to_allocate(context, site, (int64_t)bytes);
        return NULL;
    }
    chunk = scratch->current;
    char *taken = (char *)chunk + CACHE_LINE + (scratch->in_use - chunk->start);
    scratch->in_use += size;
    return taken;
}

void *rt_scratch(kiln_context *context, const Site *site, int64_t bytes) {
    if (check_memory_limit(context, site, bytes))
        return NULL;
    void *taken = scratch_take(context, site, (size_t)bytes);
    int64_t held = context->call->ledger.bytes + context->scratch.in_use;
    context->scratch_peak = max_i64(context->scratch_peak, held);
    return taken;
}

void *rt_scratch_mark(kiln_context *context) { return (void *)(intptr_t)context->scratch.in_use; }

void rt_scratch_restore(kiln_context *context, void *mark) {
    Scratch *scratch = &context->scratch;
    scratch->in_use = min_i64((intptr_t)mark, scratch->in_use);
    while (scratch->current && scratch->current->previous &&
           scratch->current->start >= scratch->in_use)
        scratch->current = scratch->current->previous;
}

void scratch_trim(Scratch *scratch, int64_t bytes) {
    if (scratch->capacity > bytes)
        release_chunks(scratch, &scratch->first);
    scratch->current = scratch->first;
    scratch->in_use = 0;
}
