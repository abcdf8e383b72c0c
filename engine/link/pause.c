/* Any call may reach a module, through an import or a callback, so all of the engine's calls pause.
 * A pause that a long call outlasts is given up, so that it does not hold back the short ones. The
 * next try comes once that call has ended, and is twice as patient. */
#include "engine/link/pause.h"

#include "engine/call/contexts.h"
#include "engine/link/lookup.h"
#include "engine/link/state.h"

#include <time.h>

enum { NAP_US = 50, FIRST_PATIENCE_US = 1000, LIMIT_S = 5 };

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void nap(int64_t us) { nanosleep(&(struct timespec){0, us * 1000}, NULL); }

/* False if a call that began before `epoch` is still running at the deadline. */
static bool await_calls(kiln_engine *engine, uint64_t epoch, int64_t deadline) {
    while (earliest_epoch_in_use(engine, 1) < epoch) {
        if (now_us() >= deadline)
            return false;
        nap(NAP_US);
    }
    return true;
}

/* A direct call through a pin would go on updating the old globals. */
static bool is_pinned(const Version *current) {
    const Version *version = LIST_FIRST(&current->engine->retired);
    while (version && !(version->module == current->module && version->pins))
        version = LIST_NEXT(version, link);
    return current->pins || version;
}

/* A draft that moves state, or NULL. One whose module is pinned comes first. */
static const Version *find_mover(Version *const *drafts, size_t count, bool *has_pin) {
    const Version *mover = NULL;
    *has_pin = false;
    for (size_t i = 0; i < count && !*has_pin; i++) {
        const Version *old = current_named(drafts[i]->engine, text_of(drafts[i]->info.name));
        if (moves_state(drafts[i], old)) {
            mover = drafts[i];
            *has_pin = is_pinned(old);
        }
    }
    return mover;
}

static bool try_to_pause(kiln_engine *engine, int64_t patience) {
    pause_calls(&engine->runtime);
    bool is_quiet = await_calls(engine, LATEST, now_us() + patience);
    if (!is_quiet)
        resume_calls(&engine->runtime);
    return is_quiet;
}

kiln_error *pause_if_needed(kiln_engine *engine, Version *const *drafts, size_t count) {
    int64_t deadline = now_us() + (int64_t)LIMIT_S * 1000000, patience = FIRST_PATIENCE_US;
    bool has_pin;
    for (const Version *mover; (mover = find_mover(drafts, count, &has_pin));) {
        if (now_us() >= deadline)
            return make_error_at(engine->heap, KILN_BUSY, (Place){.file = mover->info.name},
                                 "cannot carry the state over: after %d s, %s", LIMIT_S,
                                 has_pin ? "the module is still pinned"
                                         : "a call is still running");
        if (!has_pin && try_to_pause(engine, patience))
            return NULL;
        patience *= has_pin ? 1 : 2;
        uint64_t epoch = ++engine->runtime.epoch;
        pthread_mutex_unlock(&engine->lock);
        nap(FIRST_PATIENCE_US);
        await_calls(engine, epoch, deadline);
        pthread_mutex_lock(&engine->lock);
    }
    return NULL;
}
