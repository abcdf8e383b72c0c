/* A pointer that remembers its past, so that a call can see it as it was when the call began.
 * Readers take no lock. The engine's lock guards every change. */
#pragma once

#include "dialects/core/support/heap.h"

#include <stdatomic.h>

typedef struct Revision {
    uint64_t since; /* an epoch */
    void *value;
    struct Revision *earlier;
} Revision;

/* Starts as {0}, which reads as NULL. */
typedef struct Timeline {
    _Atomic(Revision *) latest;
    Revision *reserved;
} Timeline;

#define LATEST UINT64_MAX

static inline void *timeline_at(const Timeline *timeline, uint64_t epoch) {
    const Revision *moment = timeline->latest;
    while (moment && moment->since > epoch)
        moment = moment->earlier;
    return moment ? moment->value : NULL;
}

/* Whether it remembers having had that value. */
bool timeline_holds(const Timeline *timeline, const void *value);
/* Makes sure that the next timeline_set needs no memory. */
MUST_USE bool timeline_reserve(Timeline *timeline, const Heap *heap);
/* Also forgets what came before `oldest`, the earliest epoch that any reader may still ask for. */
void timeline_set(Timeline *timeline, const Heap *heap, void *value, uint64_t since,
                  uint64_t oldest);
void timeline_free(Timeline *timeline, const Heap *heap);
