/* Counted blocks of memory that may outlive their engine, and the cache that keeps large ones warm.
 */
#pragma once

#include "dialects/core/support/heap.h"

#include <stdatomic.h>

enum { CACHE_LINE = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* A heap held by value: all zeros is the C library's. */
static inline Heap heap_copy(const Heap *heap) { return heap ? *heap : (Heap){0}; }
static inline const Heap *heap_in(const Heap *copy) { return copy->allocate ? copy : NULL; }
static inline void release_to(Heap copy, void *block) { heap_release(heap_in(&copy), block); }

/* Each returns NULL when there is no memory. */
MUST_USE char *heap_string(const Heap *heap, Text text);
/* Zeroed, and sharing no cache line with anything else. */
MUST_USE void *heap_isolated(const Heap *heap, size_t size);

typedef struct Spares Spares;

typedef struct Allocation {
    atomic_size_t references;
    char *data;
    size_t bytes;
    Heap heap;   /* that this struct came from */
    void *block; /* another block of that heap, which holds the data; or NULL */
    void (*release)(void *user);
    void *user;
    Spares *home; /* where it goes when it is freed; or NULL */
    size_t size_class;
    atomic_bool is_constant; /* it holds a constant global, of which a view has been returned */
    struct Allocation *next_spare;
} Allocation;

/* Keeps at most `limit` bytes. */
MUST_USE Spares *spares_create(const Heap *heap, size_t limit);
void spares_empty(Spares *spares);
/* It lingers, keeping nothing, until the last of its allocations is released. */
void spares_close(Spares *spares);

/* Each returns one reference, or NULL. The data is aligned to a cache line at least. */
MUST_USE Allocation *allocate_from(const Heap *heap, size_t bytes, size_t alignment);
/* In huge pages, if it is large and the heap is the C library's. */
MUST_USE Allocation *allocate_huge(const Heap *heap, size_t bytes);
MUST_USE Allocation *allocate_reusable(Spares *spares, size_t bytes, size_t alignment);
/* Counts references to memory from elsewhere. Set `block` or `release` to free it with them. */
MUST_USE Allocation *allocation_around(const Heap *heap, void *data, size_t bytes);

/* Both accept NULL. */
Allocation *allocation_retain(Allocation *allocation);
void allocation_release(Allocation *allocation);
