/* The buffers that a call holds, by the `owner` in their descriptors. A table, and not a header
 * before the data, so that a stale owner is found out without reading freed memory. */
#pragma once

#include "jit/runtime/memory.h"

#include <pthread.h>

typedef struct Holding {
    const void *owner;
    Allocation *allocation; /* one reference, however many the program counts */
    int64_t references;
    bool can_be_freed; /* by memref.dealloc */
} Holding;

enum { FIRST_LEDGER_CAPACITY = 16 };

typedef struct Ledger {
    const Heap *heap;
    Holding *slots;
    size_t count, capacity;
    _Atomic int64_t bytes; /* read without the lock */
    int64_t peak_bytes, allocations;
    pthread_mutex_t lock; /* needed only while several threads work on the call */
    Holding first_slots[FIRST_LEDGER_CAPACITY];
} Ledger;

void ledger_start(Ledger *ledger, const Heap *heap);
void ledger_finish(Ledger *ledger);

/* NULL if absent. A holding moves when another is added or removed. */
Holding *ledger_find(const Ledger *ledger, const void *owner);
/* Takes the reference, unless it returns NULL for lack of memory. The owner is the data. */
Holding *ledger_add(Ledger *ledger, Allocation *allocation);
/* Drops one of the program's references. */
void ledger_drop(Ledger *ledger, Holding *holding);
void ledger_clear(Ledger *ledger);
