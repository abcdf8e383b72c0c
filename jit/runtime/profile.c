/* Each thread is in one kernel at a time, so an outer loop's time leaves out that of its parts. */
#include "dialects/core/support/clock.h"
#include "jit/runtime/context.h"

#include <math.h>

/* Its lines and strings follow, since it may outlive the code. */
struct Tally {
    kiln_kernel_profile shown;
    Tally *next; /* in its bucket */
    uint64_t key;
    _Atomic int64_t runs, flops, iterations;
    _Atomic int64_t thread_nanoseconds; /* in the parallel loop that is running */
};

#define FOR_EACH_TALLY(tally, context)                                                             \
    for (size_t bucket = 0; bucket < PROFILE_BUCKETS; bucket++)                                    \
        for (Tally *tally = (context)->call->profile.buckets[bucket]; tally; tally = tally->next)

static Tally *new_tally(const Heap *heap, const KernelSite *site) {
    size_t line_bytes = site->line_count * sizeof *site->lines;
    Tally *tally = heap_zeroed(
        heap, 1, sizeof *tally + line_bytes + strlen(site->op) + strlen(site->file) + 2);
    if (!tally)
        return NULL;
    char *op = mempcpy(tally + 1, site->lines, line_bytes), *file = stpcpy(op, site->op) + 1;
    stpcpy(file, site->file);
    tally->key = site->key;
    tally->shown = (kiln_kernel_profile){.op = op,
                                         .file = file,
                                         .line = site->line,
                                         .line_count = site->line_count,
                                         .lines = (const uint32_t *)(tally + 1)};
    return tally;
}

/* NULL when there is no memory. */
static Tally *tally_for(kiln_context *context, const KernelSite *site) {
    _Atomic(Tally *) *bucket = &context->call->profile.buckets[site->key % PROFILE_BUCKETS];
    for (;;) {
        Tally *first = *bucket;
        for (Tally *tally = first; tally; tally = tally->next)
            if (tally->key == site->key)
                return tally;
        Tally *tally = new_tally(context->runtime->heap, site);
        if (!tally)
            return NULL;
        tally->next = first;
        if (atomic_compare_exchange_strong(bucket, &first, tally))
            return tally;
        heap_release(context->runtime->heap, tally);
    }
}

static double time_a_reading(void) {
    enum { TRIALS = 16 };
    double least = 1;
    for (int i = 0; i < TRIALS; i++) {
        double start = seconds_now();
        least = fmin(least, seconds_now() - start);
    }
    return fmax(least, 1e-9);
}

static void count_time(kiln_context *context) {
    Stopwatch *watch = &context->stopwatch;
    Tally *running = watch->running;
    double seconds = fmax(seconds_now() - watch->since - watch->reading, 1e-9);
    if (!watch->reading)
        watch->reading = time_a_reading();
    if (running && context->open_loops)
        running->thread_nanoseconds += (int64_t)(seconds * 1e9);
    else if (running)
        running->shown.seconds += seconds;
}

/* The clock is read again, so that the counting itself is left out. */
static void resume(kiln_context *context, Tally *tally) {
    context->stopwatch.running = tally;
    context->stopwatch.since = seconds_now();
}

void switch_kernel(kiln_context *context, Tally *next) {
    count_time(context);
    resume(context, next);
}

Tally *rt_enter_kernel(kiln_context *context, const KernelSite *site, int64_t flops,
                       int64_t iterations) {
    count_time(context);
    Tally *outer = context->stopwatch.running, *tally = tally_for(context, site);
    if (tally) {
        tally->runs++;
        tally->flops += flops;
        tally->iterations += iterations;
    }
    resume(context, tally ? tally : outer);
    return outer;
}

void rt_leave_kernel(kiln_context *context, Tally *outer) { switch_kernel(context, outer); }

void share_parallel_time(kiln_context *context, double start) {
    double elapsed = seconds_now() - start;
    int64_t total = 0;
    FOR_EACH_TALLY(tally, context) { total += tally->thread_nanoseconds; }
    FOR_EACH_TALLY(tally, context) {
        if (tally->thread_nanoseconds)
            tally->shown.seconds +=
                elapsed * (double)atomic_exchange(&tally->thread_nanoseconds, 0) / (double)total;
    }
}

const kiln_kernel_profile *rank_kernels(kiln_context *context) {
    double total = 0;
    const kiln_kernel_profile *first = NULL;
    FOR_EACH_TALLY(tally, context) {
        /* Some is left where a module with no profile called this one from a parallel loop. */
        tally->shown.seconds += 1e-9 * (double)atomic_exchange(&tally->thread_nanoseconds, 0);
        total += tally->shown.seconds;
    }
    FOR_EACH_TALLY(tally, context) {
        kiln_kernel_profile *shown = &tally->shown;
        shown->share = total > 0 ? shown->seconds / total : 0;
        shown->runs = tally->runs;
        shown->flops = tally->flops;
        shown->iterations = tally->iterations;
        const kiln_kernel_profile **link = &first;
        while (*link && (*link)->seconds > shown->seconds)
            link = &((kiln_kernel_profile *)*link)->next;
        shown->next = *link;
        *link = shown;
    }
    return first;
}

void clear_profile(kiln_context *context) {
    for (size_t bucket = 0; bucket < PROFILE_BUCKETS; bucket++)
        for (Tally *tally = atomic_exchange(&context->own.profile.buckets[bucket], NULL), *next;
             tally; tally = next) {
            next = tally->next;
            heap_release(context->runtime->heap, tally);
        }
}
