/* Memory that is freed all at once, and the growable list that lives in it.
 *
 * An arena never returns NULL: when its heap runs dry it unwinds to the innermost arena_guard.
 * Nothing leaks, because code under a guard owns nothing but arena memory; whatever else it needs
 * (an LLVM module, a file) is held by the guard's caller. */
#pragma once

#include "dialects/core/support/heap.h"

#include <setjmp.h>

typedef struct Guard {
    jmp_buf unwind;
} Guard;

typedef struct Chunk Chunk;

typedef struct Arena {
    const Heap *heap;
    Guard **guard; /* where the innermost guard is kept; arenas may share one */
    Chunk *chunks;
    char *next, *end;
} Arena;

/* Runs `work`, or returns STATUS_NO_MEMORY from the midst of it. No frame of a host's may lie
 * between a guard and an allocation. */
MUST_USE Status arena_guard(Guard **innermost, Status (*work)(void *data), void *data);

/* Zeroed, and aligned to 16 bytes. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
/* Not zeroed, and aligned to 64 bytes: for the contents of constants. */
void *arena_allocate_raw(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
void arena_free(Arena *arena);
/* If `data`, from arena_allocate_raw, is large enough to have a block of the heap to itself, takes
 * that block out of the arena and returns it, for heap_release. Otherwise NULL. */
void *arena_detach(Arena *arena, const void *data, size_t size);

#define NEW(arena, T) ((T *)arena_allocate(arena, 1, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_allocate(arena, count, sizeof(T)))
#define COPY_ARRAY(arena, T, items, count) ((T *)arena_copy(arena, items, count, sizeof(T)))

/* A list starts as {0}. PUSH evaluates `list` more than once. */
#define LIST(T)                                                                                    \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define PUSH(arena, list, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(list)->items) pushed_ = (__VA_ARGS__);                                        \
        if ((list)->count == (list)->capacity)                                                     \
            (list)->items = (__typeof__((list)->items))arena_grow(                                 \
                arena, (const void *)(list)->items, &(list)->capacity, sizeof pushed_);            \
        (list)->items[(list)->count++] = pushed_;                                                  \
    } while (0)

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t size);

typedef LIST(int64_t) IntList;
#define INTS_OF(list) ((Ints){(list).items, (list).count})
