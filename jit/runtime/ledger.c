#include "jit/runtime/ledger.h"

void ledger_start(Ledger *ledger, const Heap *heap) {
    ledger->heap = heap;
    ledger->slots = ledger->first_slots;
    ledger->capacity = FIRST_LEDGER_CAPACITY;
    pthread_mutex_init(&ledger->lock, NULL);
}

static void release_slots(Ledger *ledger, Holding *slots) {
    if (slots != ledger->first_slots)
        heap_release(ledger->heap, slots);
}

void ledger_finish(Ledger *ledger) {
    ledger_clear(ledger);
    release_slots(ledger, ledger->slots);
}

static size_t home_of(const Ledger *ledger, const void *owner) {
    return ((uintptr_t)owner * 0x9e3779b97f4a7c15U >> 32) & (ledger->capacity - 1);
}

/* The owner's slot, or the empty one where it would go. */
static Holding *slot_for(const Ledger *ledger, const void *owner) {
    size_t i = home_of(ledger, owner);
    while (ledger->slots[i].allocation && ledger->slots[i].owner != owner)
        i = (i + 1) & (ledger->capacity - 1);
    return &ledger->slots[i];
}

Holding *ledger_find(const Ledger *ledger, const void *owner) {
    Holding *slot = slot_for(ledger, owner);
    return slot->allocation ? slot : NULL;
}

static bool grow(Ledger *ledger) {
    Holding *old = ledger->slots;
    size_t capacity = ledger->capacity;
    Holding *slots = heap_zeroed(ledger->heap, 2 * capacity, sizeof *slots);
    if (!slots)
        return false;
    ledger->slots = slots;
    ledger->capacity = 2 * capacity;
    for (size_t i = 0; i < capacity; i++)
        if (old[i].allocation)
            *slot_for(ledger, old[i].owner) = old[i];
    release_slots(ledger, old);
    return true;
}

static void count_bytes(Ledger *ledger, int64_t change) {
    atomic_store_explicit(&ledger->bytes, ledger->bytes + change, memory_order_relaxed);
    ledger->peak_bytes = max_i64(ledger->peak_bytes, ledger->bytes);
}

Holding *ledger_add(Ledger *ledger, Allocation *allocation) {
    if (2 * ledger->count >= ledger->capacity && !grow(ledger))
        return NULL;
    Holding *slot = slot_for(ledger, allocation->data);
    *slot = (Holding){allocation->data, allocation, 1, true};
    ledger->count++;
    count_bytes(ledger, (int64_t)allocation->bytes);
    return slot;
}

/* Closes the gap, so that no later holding is cut off from its home. */
static void vacate(Ledger *ledger, size_t gap) {
    size_t mask = ledger->capacity - 1;
    for (size_t i = (gap + 1) & mask; ledger->slots[i].allocation; i = (i + 1) & mask) {
        size_t home = home_of(ledger, ledger->slots[i].owner);
        if (((i - home) & mask) >= ((i - gap) & mask)) {
            ledger->slots[gap] = ledger->slots[i];
            gap = i;
        }
    }
    ledger->slots[gap] = (Holding){0};
}

void ledger_drop(Ledger *ledger, Holding *holding) {
    if (--holding->references > 0)
        return;
    count_bytes(ledger, -(int64_t)holding->allocation->bytes);
    allocation_release(holding->allocation);
    ledger->count--;
    vacate(ledger, (size_t)(holding - ledger->slots));
}

void ledger_clear(Ledger *ledger) {
    for (Holding *slot = ledger->slots; ledger->count; slot++) {
        ledger->count -= slot->allocation != NULL;
        allocation_release(slot->allocation);
        *slot = (Holding){0};
    }
    atomic_store_explicit(&ledger->bytes, 0, memory_order_relaxed);
}
