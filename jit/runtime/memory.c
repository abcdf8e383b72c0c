/* The C library gives a large block back to the system as soon as it is freed, so a kernel that
 * returns one would fault in every page on every call. Large blocks are therefore kept, by size. */
#include "jit/runtime/memory.h"

#include "dialects/kiln/kiln.h"

#include <sched.h>
#include <sys/mman.h>

enum {
    SMALLEST_KEPT_LOG2 = 14,
    CLASSES_PER_DOUBLING = 4,
    CLASS_COUNT = (64 - SMALLEST_KEPT_LOG2) * CLASSES_PER_DOUBLING,
    HEADER = 2 * CACHE_LINE,
    LOCK_ATTEMPTS = 1000,
};

static_assert(sizeof(Allocation) <= HEADER, "the header must fit before the data");

struct Spares {
    atomic_size_t references; /* the engine's, and one for each block that belongs here */
    atomic_size_t limit, blocks_made;
    atomic_bool is_locked;
    Heap heap;
    size_t bytes, next_victim;
    Allocation *kept[CLASS_COUNT];
};

char *heap_string(const Heap *heap, Text text) {
    char *copy = heap_allocate(heap, text.length + 1, 1);
    if (!copy)
        return NULL;
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return copy;
}

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & -unit; }

void *heap_isolated(const Heap *heap, size_t size) {
    size = round_up(size, CACHE_LINE);
    void *block = heap_allocate(heap, size, CACHE_LINE);
    return block ? memset(block, 0, size) : NULL;
}

static size_t class_bytes(size_t size_class) {
    size_t step = (size_t)1 << (size_class / CLASSES_PER_DOUBLING + SMALLEST_KEPT_LOG2 - 2);
    return step * (CLASSES_PER_DOUBLING + 1 + size_class % CLASSES_PER_DOUBLING);
}

static size_t class_of(size_t bytes) {
    size_t log2 = 63 - (size_t)__builtin_clzll(bytes - 1);
    size_t step = ((bytes - 1) >> (log2 - 2)) % CLASSES_PER_DOUBLING;
    return (log2 - SMALLEST_KEPT_LOG2) * CLASSES_PER_DOUBLING + step;
}

/* Gives up rather than wait: the holder may be descheduled, or left behind by a fork. */
static bool try_lock(Spares *spares) {
    for (int i = 0; i < LOCK_ATTEMPTS; i++)
        if (!atomic_exchange_explicit(&spares->is_locked, true, memory_order_acquire))
            return true;
    return false;
}

static void unlock(Spares *spares) {
    atomic_store_explicit(&spares->is_locked, false, memory_order_release);
}

static Allocation *pop(Spares *spares, size_t size_class) {
    Allocation *spare = spares->kept[size_class];
    if (spare) {
        spares->kept[size_class] = spare->next_spare;
        spares->bytes -= class_bytes(size_class);
    }
    return spare;
}

/* Takes out blocks of one size after another, until at most `bytes` are left. */
static Allocation *evict_down_to(Spares *spares, size_t bytes) {
    Allocation *evicted = NULL;
    while (spares->bytes > bytes) {
        Allocation *victim = pop(spares, spares->next_victim++ % CLASS_COUNT);
        if (victim) {
            victim->next_spare = evicted;
            evicted = victim;
        }
    }
    return evicted;
}

static void spares_release(Spares *spares) {
    if (--spares->references == 0)
        release_to(spares->heap, spares);
}

static void destroy(Allocation *allocation) {
    Spares *home = allocation->home;
    if (allocation->release)
        allocation->release(allocation->user);
    if (allocation->block)
        release_to(allocation->heap, allocation->block);
    release_to(allocation->heap, allocation);
    if (home)
        spares_release(home);
}

static void destroy_all(Allocation *list) {
    for (Allocation *next; list; list = next) {
        next = list->next_spare;
        destroy(list);
    }
}

Spares *spares_create(const Heap *heap, size_t limit) {
    Spares *spares = heap_isolated(heap, sizeof *spares);
    if (spares)
        *spares = (Spares){.references = 1, .limit = limit, .heap = heap_copy(heap)};
    return spares;
}

static bool try_to_empty(Spares *spares) {
    if (!try_lock(spares))
        return false;
    Allocation *evicted = evict_down_to(spares, 0);
    unlock(spares);
    destroy_all(evicted);
    return true;
}

void spares_empty(Spares *spares) {
    for (int i = 0; i < LOCK_ATTEMPTS && !try_to_empty(spares); i++)
        sched_yield();
}

void spares_close(Spares *spares) {
    if (!spares)
        return;
    spares->limit = 0;
    spares_empty(spares);
    spares_release(spares);
}

static bool keep(Spares *spares, Allocation *allocation) {
    if (!try_lock(spares))
        return false;
    size_t bytes = class_bytes(allocation->size_class), limit = spares->limit;
    Allocation *evicted = NULL;
    if (bytes <= limit) {
        evicted = evict_down_to(spares, limit - bytes);
        allocation->next_spare = spares->kept[allocation->size_class];
        spares->kept[allocation->size_class] = allocation;
        spares->bytes += bytes;
    }
    unlock(spares);
    destroy_all(evicted);
    return bytes <= limit;
}

static Allocation *start_allocation(void *block, const Heap *heap, void *data, size_t bytes) {
    Allocation *allocation = block;
    *allocation = (Allocation){.references = 1, .data = data, .bytes = bytes};
    allocation->heap = heap_copy(heap);
    return allocation;
}

Allocation *allocate_from(const Heap *heap, size_t bytes, size_t alignment) {
    alignment = alignment > CACHE_LINE ? alignment : CACHE_LINE;
    if (bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
        return NULL;
    char *block = heap_allocate(heap, sizeof(Allocation) + alignment + bytes, 1);
    if (!block)
        return NULL;
    char *first = block + sizeof(Allocation);
    return start_allocation(block, heap, first + (-(uintptr_t)first & (alignment - 1)), bytes);
}

Allocation *allocate_huge(const Heap *heap, size_t bytes) {
    size_t huge = heap ? 0 : bytes & -(size_t)HUGE_PAGE;
    Allocation *allocation = allocate_from(heap, bytes, huge ? HUGE_PAGE : CACHE_LINE);
    if (allocation && huge)
        madvise(allocation->data, huge, MADV_HUGEPAGE);
    return allocation;
}

static Allocation *make_reusable(Spares *spares, size_t size_class) {
    const Heap *heap = heap_in(&spares->heap);
    size_t size = HEADER + PAGE + class_bytes(size_class);
    size_t huge = heap ? 0 : (size + HUGE_PAGE / 2) & -(size_t)HUGE_PAGE;
    char *block = heap_allocate(heap, size > huge ? size : huge, huge ? HUGE_PAGE : CACHE_LINE);
    if (!block)
        return NULL;
    if (huge)
        madvise(block, huge, MADV_HUGEPAGE);
    char *first = block + HEADER;
    size_t skipped = (++spares->blocks_made * STAGGER - (uintptr_t)first) % PAGE;
    Allocation *allocation = start_allocation(block, heap, first + skipped, 0);
    allocation->home = spares;
    allocation->size_class = size_class;
    spares->references++;
    return allocation;
}

Allocation *allocate_reusable(Spares *spares, size_t bytes, size_t alignment) {
    if (bytes <= 1 << SMALLEST_KEPT_LOG2 || bytes > PTRDIFF_MAX / 2 || alignment > CACHE_LINE)
        return allocate_from(heap_in(&spares->heap), bytes, alignment);
    size_t size_class = class_of(bytes);
    Allocation *allocation = NULL;
    if (try_lock(spares)) {
        allocation = pop(spares, size_class);
        unlock(spares);
    }
    if (!allocation && !(allocation = make_reusable(spares, size_class)))
        return NULL;
    atomic_store_explicit(&allocation->references, 1, memory_order_relaxed);
    allocation->bytes = bytes;
    return allocation;
}

Allocation *allocation_around(const Heap *heap, void *data, size_t bytes) {
    void *block = heap_allocate(heap, sizeof(Allocation), 1);
    return block ? start_allocation(block, heap, data, bytes) : NULL;
}

Allocation *allocation_retain(Allocation *allocation) {
    if (allocation)
        allocation->references++;
    return allocation;
}

/* The sole holder races with nobody, and is spared an atomic write. */
static bool drop_reference(Allocation *allocation) {
    return atomic_load_explicit(&allocation->references, memory_order_acquire) == 1 ||
           atomic_fetch_sub(&allocation->references, 1) == 1;
}

void allocation_release(Allocation *allocation) {
    if (!allocation || !drop_reference(allocation))
        return;
    if (!allocation->home || !keep(allocation->home, allocation))
        destroy(allocation);
}
