#include "dialects/core/support/heap.h"

#include <stdalign.h>
#include <stdlib.h>

void *heap_allocate(const Heap *heap, size_t size, size_t alignment) {
    if (size > PTRDIFF_MAX)
        return NULL;
    size = size ? size : 1;
    alignment = alignment > alignof(max_align_t) ? alignment : alignof(max_align_t);
    if (heap)
        return heap->allocate(heap->user, size, alignment);
    void *block;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

void *heap_zeroed(const Heap *heap, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    void *block = heap_allocate(heap, bytes, alignof(max_align_t));
    return block ? memset(block, 0, bytes) : NULL;
}

void heap_release(const Heap *heap, void *block) {
    if (!heap)
        free(block);
    else if (block)
        heap->release(heap->user, block);
}
