#include "engine/call/contexts.h"

typedef struct CallSlot {
    kiln_context context;
    atomic_bool is_borrowed;
    bool is_kept; /* in the engine's `lent` */
    LIST_ENTRY(CallSlot) link;
} CallSlot;

kiln_context *create_call_context(kiln_engine *engine) {
    CallSlot *slot = heap_isolated(engine->heap, sizeof *slot);
    if (!slot || !call_context_start(&slot->context, &engine->runtime)) {
        heap_release(engine->heap, slot);
        return NULL;
    }
    pthread_mutex_lock(&engine->contexts_lock);
    LIST_INSERT_HEAD(&engine->contexts, slot, link);
    pthread_mutex_unlock(&engine->contexts_lock);
    return &slot->context;
}

void destroy_call_context(kiln_context *context) {
    kiln_engine *engine = engine_of(context);
    CallSlot *slot = (CallSlot *)context;
    pthread_mutex_lock(&engine->contexts_lock);
    LIST_REMOVE(slot, link);
    pthread_mutex_unlock(&engine->contexts_lock);
    call_context_finish(context);
    heap_release(engine->heap, slot);
}

void destroy_contexts(kiln_engine *engine) {
    while (!LIST_EMPTY(&engine->contexts))
        destroy_call_context(&LIST_FIRST(&engine->contexts)->context);
}

static kiln_context *lend_new(kiln_engine *engine, _Atomic(CallSlot *) *place) {
    CallSlot *slot = (CallSlot *)create_call_context(engine), *none = NULL;
    if (!slot)
        return NULL;
    slot->is_borrowed = true;
    slot->is_kept = place && atomic_compare_exchange_strong(place, &none, slot);
    return &slot->context;
}

kiln_context *borrow_context(kiln_engine *engine) {
    size_t home = (uintptr_t)pthread_self() * 0x9e3779b97f4a7c15U >> 48;
    for (size_t i = 0; i < LENT_CONTEXTS; i++) {
        _Atomic(CallSlot *) *place = &engine->lent[(home + i) % LENT_CONTEXTS];
        CallSlot *slot = *place;
        if (!slot)
            return lend_new(engine, place);
        if (!slot->is_borrowed && !atomic_exchange(&slot->is_borrowed, true))
            return &slot->context;
    }
    return lend_new(engine, NULL);
}

void return_context(kiln_context *context) {
    CallSlot *slot = (CallSlot *)context;
    /* A callback may have cancelled it, and the next borrower is another call. */
    atomic_store_explicit(&context->own.must_stop, 0, memory_order_relaxed);
    if (slot->is_kept)
        atomic_store_explicit(&slot->is_borrowed, false, memory_order_release);
    else
        destroy_call_context(context);
}

uint64_t earliest_epoch_in_use(kiln_engine *engine, uint64_t first) {
    uint64_t earliest = LATEST;
    pthread_mutex_lock(&engine->contexts_lock);
    for (CallSlot *slot = LIST_FIRST(&engine->contexts); slot; slot = LIST_NEXT(slot, link)) {
        uint64_t epoch = slot->context.own.epoch;
        if (epoch >= first && epoch < earliest)
            earliest = epoch;
    }
    pthread_mutex_unlock(&engine->contexts_lock);
    return earliest;
}
