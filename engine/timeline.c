#include "engine/timeline.h"

bool timeline_holds(const Timeline *timeline, const void *value) {
    const Revision *moment = timeline->latest;
    while (moment && moment->value != value)
        moment = moment->earlier;
    return moment != NULL;
}

bool timeline_reserve(Timeline *timeline, const Heap *heap) {
    if (!timeline->reserved)
        timeline->reserved = heap_zeroed(heap, 1, sizeof(Revision));
    return timeline->reserved != NULL;
}

static void free_moments(const Heap *heap, Revision *moment) {
    for (Revision *earlier; moment; moment = earlier) {
        earlier = moment->earlier;
        heap_release(heap, moment);
    }
}

void timeline_set(Timeline *timeline, const Heap *heap, void *value, uint64_t since,
                  uint64_t oldest) {
    Revision *moment = timeline->reserved;
    timeline->reserved = NULL;
    *moment = (Revision){since, value, timeline->latest};
    timeline->latest = moment;
    while (moment && moment->since > oldest)
        moment = moment->earlier;
    if (moment) {
        free_moments(heap, moment->earlier);
        moment->earlier = NULL;
    }
}

void timeline_free(Timeline *timeline, const Heap *heap) {
    free_moments(heap, timeline->latest);
    heap_release(heap, timeline->reserved);
}
