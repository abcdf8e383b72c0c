/* Splits a parallel loop among threads.
 *
 * Each thread has a lane: the same share of the tasks every time, so that a repeated loop finds its
 * data in the same core's cache. It takes half of what is left of its lane at a time, from the
 * front, and then helps the others from the back of theirs. */
#include "jit/runtime/pool.h"

#include <fenv.h>
#include <stdalign.h>

enum {
    CYCLES_WORTH_A_THREAD = 12 * 1000,
    CYCLES_WORTH_A_SLICE = 4 * 1000,
    CYCLES_BETWEEN_POLLS = 50 * 1000 * 1000,
    MOST_SLICES_IN_A_LANE = 32,
};

/* The slices in [front, back) are unclaimed. */
typedef struct SliceRange {
    alignas(8) uint32_t front;
    uint32_t back;
} SliceRange;

typedef struct Lane {
    alignas(CACHE_LINE) _Atomic SliceRange left;
    /* Room for one thread to report its failure. */
    kiln_error *error;
    int64_t failed_at;
} Lane;

typedef struct SharedLoop {
    Job job;
    TaskRange body;
    const void *captures;
    int64_t count, cost;
    Call *call;
    femode_t float_mode;
    Tally *kernel; /* that the loop is part of, in a profile */
    size_t width, slices;
    Lane *lanes;
    _Atomic int64_t first_failure; /* no task after it need run */
    _Atomic int64_t bytes_copied;
    atomic_size_t failures;
} SharedLoop;

static int run_tasks(kiln_context *context, TaskRange body, const void *captures, int64_t first,
                     int64_t end) {
    RT_TRY(poll_cancellation(context));
    void *mark = rt_scratch_mark(context);
    int status = body(context, captures, first, end);
    rt_scratch_restore(context, mark);
    return status;
}

static int run_range(kiln_context *context, const SharedLoop *loop, int64_t first, int64_t end) {
    int64_t step = max_i64(CYCLES_BETWEEN_POLLS / loop->cost, 1);
    while (first < end) {
        int64_t stop = end - first > step ? first + step : end;
        RT_TRY(run_tasks(context, loop->body, loop->captures, first, stop));
        first = stop;
    }
    return 0;
}

static bool claim(Lane *lane, bool from_front, SliceRange *out) {
    SliceRange left = lane->left, rest;
    do {
        if (left.front == left.back)
            return false;
        uint32_t half = (left.back - left.front + 1) / 2;
        uint32_t cut = from_front ? left.front + half : left.back - half;
        *out = from_front ? (SliceRange){left.front, cut} : (SliceRange){cut, left.back};
        rest = from_front ? (SliceRange){cut, left.back} : (SliceRange){left.front, cut};
    } while (!atomic_compare_exchange_weak(&lane->left, &left, rest));
    return true;
}

static int64_t first_task_of(const SharedLoop *loop, uint32_t slice) {
    return (int64_t)((Int128)loop->count * slice / (Int128)loop->slices);
}

static void record_failure(SharedLoop *loop, kiln_context *context, int64_t task) {
    Lane *report = &loop->lanes[loop->failures++];
    report->error = take_error(context);
    report->failed_at = task;
    for (int64_t first = loop->first_failure; task < first;)
        if (atomic_compare_exchange_weak(&loop->first_failure, &first, task))
            return;
}

static void run_lanes(SharedLoop *loop, kiln_context *context, size_t own) {
    for (size_t i = 0; i < loop->width; i++) {
        for (SliceRange span; claim(&loop->lanes[(own + i) % loop->width], i == 0, &span);) {
            int64_t first = first_task_of(loop, span.front);
            if (first < loop->first_failure &&
                run_range(context, loop, first, first_task_of(loop, span.back))) {
                record_failure(loop, context, first);
                return;
            }
        }
    }
}

static void help(Job *job, kiln_context *context, size_t seat) {
    SharedLoop *loop = (SharedLoop *)job;
    context->call = loop->call;
    context->header.must_stop = &loop->call->must_stop;
    context->depth = context->open_loops = 1;
    context->header.bytes_copied = 0;
    fesetmode(&loop->float_mode);
    if (loop->kernel)
        switch_kernel(context, loop->kernel);
    run_lanes(loop, context, 1 + (seat - 1) % (loop->width - 1));
    if (context->stopwatch.running)
        switch_kernel(context, NULL);
    if (context->header.bytes_copied)
        loop->bytes_copied += context->header.bytes_copied;
    scratch_trim(&context->scratch, KEPT_SCRATCH_BYTES);
}

/* Keeps the error of the earliest range that failed. */
static int report_failure(kiln_context *context, const SharedLoop *loop) {
    for (size_t i = 0; i < loop->failures; i++) {
        const Lane *report = &loop->lanes[i];
        if (report->failed_at == loop->first_failure)
            fail_call_with(context, NULL, report->error);
        else
            error_release(report->error);
    }
    return loop->failures ? STATUS_TRAPPED : 0;
}

static int share_out(kiln_context *context, SharedLoop *loop, int64_t cycles) {
    loop->lanes = scratch_take(context, NULL, loop->width * sizeof(Lane));
    if (!loop->lanes)
        return STATUS_TRAPPED;
    int64_t width = (int64_t)loop->width;
    int64_t slices = min_i64(cycles / CYCLES_WORTH_A_SLICE, width * MOST_SLICES_IN_A_LANE);
    loop->slices = (size_t)min_i64(slices, loop->count);
    for (size_t i = 0; i < loop->width; i++)
        atomic_init(&loop->lanes[i].left,
                    ((SliceRange){(uint32_t)(loop->slices * i / loop->width),
                                  (uint32_t)(loop->slices * (i + 1) / loop->width)}));
    fegetmode(&loop->float_mode);

    loop->kernel = context->stopwatch.running;
    if (loop->kernel)
        switch_kernel(context, loop->kernel);
    double start = context->stopwatch.since;

    if (!offer_job(context->runtime, &loop->job, loop->width - 1))
        return run_range(context, loop, 0, loop->count);
    context->open_loops++;
    run_lanes(loop, context, 0);
    if (loop->kernel)
        switch_kernel(context, NULL); /* waiting for the others is no kernel's own time */
    finish_job(&loop->job);
    context->open_loops--;
    if (loop->kernel && !context->open_loops)
        share_parallel_time(context, start);
    if (loop->kernel)
        switch_kernel(context, loop->kernel);
    context->header.bytes_copied += loop->bytes_copied;
    return report_failure(context, loop);
}

int rt_parallel(kiln_context *context, TaskRange body, const void *captures, int64_t count,
                int64_t cost) {
    cost = max_i64(cost, 1);
    int64_t cycles;
    if (__builtin_mul_overflow(count, cost, &cycles))
        cycles = INT64_MAX;
    if (count > 0 && cycles < CYCLES_WORTH_A_THREAD)
        return run_tasks(context, body, captures, 0, count);
    SharedLoop loop = {
        .job.help = help, .body = body, .captures = captures, .count = count, .cost = cost};
    int64_t limit = context->call->thread_limit, threads = context->runtime->threads;
    threads = limit ? min_i64(threads, limit) : threads;
    int64_t width = min_i64(min_i64(threads, count), cycles / CYCLES_WORTH_A_THREAD);
    if (width < 2)
        return run_range(context, &loop, 0, count);

    loop.width = (size_t)width;
    loop.call = context->call;
    atomic_init(&loop.first_failure, INT64_MAX);
    void *mark = rt_scratch_mark(context);
    int status = share_out(context, &loop, cycles);
    rt_scratch_restore(context, mark);
    return status;
}
