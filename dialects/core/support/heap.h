/* The source of all of kiln's memory, so that a host or a test can replace it. */
#pragma once

#include "dialects/core/support/base.h"

/* A NULL `Heap *` stands for the C library's. */
typedef struct Heap {
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *block);
    void *user;
} Heap;

/* Both return NULL when there is no memory. `alignment` is a power of two. */
MUST_USE void *heap_allocate(const Heap *heap, size_t size, size_t alignment);
MUST_USE void *heap_zeroed(const Heap *heap, size_t count, size_t size);
void heap_release(const Heap *heap, void *block);
