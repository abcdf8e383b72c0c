#include "dialects/core/support/arena.h"

/* Lets ASan see the bounds of each object in a chunk. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

struct Chunk {
    Chunk *next;
    size_t size;
};

enum {
    ALIGNMENT = 16,
    CHUNK_ALIGNMENT = 64, /* and the room that a chunk's header takes */
    FIRST_CHUNK = 16 << 10,
    LARGEST_CHUNK = 1 << 20,
};

Status arena_guard(Guard **innermost, Status (*work)(void *data), void *data) {
    Guard guard, *outer = *innermost;
    *innermost = &guard;
    if (setjmp(guard.unwind)) {
        *innermost = outer;
        return STATUS_NO_MEMORY;
    }
    Status status = work(data);
    *innermost = outer;
    return status;
}

static _Noreturn void run_out(Arena *arena) {
    assert(*arena->guard && "an arena was used outside a guard");
    longjmp((*arena->guard)->unwind, 1);
}

static size_t checked_size(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        run_out(arena);
    return bytes;
}

static char *add_chunk(Arena *arena, size_t size) {
    Chunk *chunk = heap_allocate(arena->heap, CHUNK_ALIGNMENT + size, CHUNK_ALIGNMENT);
    if (!chunk)
        run_out(arena);
    *chunk = (Chunk){arena->chunks, size};
    arena->chunks = chunk;
    return (char *)chunk + CHUNK_ALIGNMENT;
}

static void *take(Arena *arena, size_t bytes) {
    size_t step = RED_ZONE + (bytes ? (bytes + ALIGNMENT - 1) & -(size_t)ALIGNMENT : ALIGNMENT);
    if (step > (uintptr_t)arena->end - (uintptr_t)arena->next) {
        size_t size = arena->chunks ? 2 * arena->chunks->size : FIRST_CHUNK;
        size = size < FIRST_CHUNK ? FIRST_CHUNK : size > LARGEST_CHUNK ? LARGEST_CHUNK : size;
        if (step > size / 2)
            return add_chunk(arena, bytes);
        arena->next = add_chunk(arena, size);
        arena->end = arena->next + size;
        ASAN_POISON_MEMORY_REGION(arena->next, size);
    }
    ASAN_UNPOISON_MEMORY_REGION(arena->next, bytes);
    arena->next += step;
    return arena->next - step;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t bytes = checked_size(arena, count, size);
    return memset(take(arena, bytes), 0, bytes);
}

void *arena_allocate_raw(Arena *arena, size_t size) {
    char *start = take(arena, checked_size(arena, 1, size) + CHUNK_ALIGNMENT - ALIGNMENT);
    return start + (-(uintptr_t)start & (CHUNK_ALIGNMENT - 1));
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    size_t bytes = checked_size(arena, count, size);
    return bytes ? memcpy(take(arena, bytes), items, bytes) : NULL;
}

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t size) {
    size_t grown = *capacity ? 2 * *capacity : 4;
    void *larger = take(arena, checked_size(arena, grown, size));
    if (*capacity)
        memcpy(larger, items, *capacity * size);
    *capacity = grown;
    return larger;
}

void arena_free(Arena *arena) {
    for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk, CHUNK_ALIGNMENT + chunk->size);
        heap_release(arena->heap, chunk);
    }
    *arena = (Arena){.heap = arena->heap, .guard = arena->guard};
}

void *arena_detach(Arena *arena, const void *data, size_t size) {
    if (size <= LARGEST_CHUNK / 2)
        return NULL;
    for (Chunk **link = &arena->chunks; *link; link = &(*link)->next) {
        Chunk *chunk = *link;
        if ((char *)chunk + CHUNK_ALIGNMENT == data && chunk->size >= size &&
            chunk->size - size <= CHUNK_ALIGNMENT) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}
