#include "jit/queue.h"

#include "jit/runtime/context.h"
#include "jit/runtime/quotas.h"
#include "jit/runtime/thread.h"

/* The longest goes first, so that the threads end together. NULL once there will be no more, or if
 * there is none now and `waits` is false. */
static CompileJob *take_job(JobQueue *queue, bool waits) {
    pthread_mutex_lock(&queue->lock);
    while (waits && !queue->waiting && !queue->is_closed)
        pthread_cond_wait(&queue->changed, &queue->lock);
    CompileJob *job = queue->waiting;
    if (job) {
        queue->waiting = job->next;
        queue->length--;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static bool run_next(JobQueue *queue, bool waits) {
    CompileJob *job = take_job(queue, waits);
    if (job)
        run_job(job, queue->options);
    return job != NULL;
}

static void *help(void *queue) {
    while (run_next(queue, true)) {
    }
    return NULL;
}

/* Some of LLVM's analyses recurse along a chain of values. */
static bool has_stack_for_llvm(void) {
    enum { WANTED = 4 << 20 };
    return (uintptr_t)__builtin_frame_address(0) >= (uintptr_t)find_stack_limit(0) + WANTED;
}

/* What LLVM is taken to need, in bytes, with a wide margin. */
enum {
    BYTES_TO_START = 6 << 20,   /* for a thread's code generator and passes */
    BYTES_TO_COMPILE = 3 << 10, /* for each op of the module in hand */
    BYTES_TO_WAIT = 512,        /* for each op of one in the queue */
    BYTES_TO_LINK = 256,        /* for each op of them all */
    HELPER_STACK = 8 << 20,
    HELPER_HEAP = 128 << 20, /* of addresses, which the C library reserves for a thread */
};

static int64_t bytes_needed(Workload work, int64_t threads) {
    int64_t held = min_i64(work.ops, (WAITING_PER_THREAD + 1) * threads * work.largest);
    return threads * (BYTES_TO_START + work.largest * BYTES_TO_COMPILE) + held * BYTES_TO_WAIT +
           work.ops * BYTES_TO_LINK;
}

Shortfall open_queue(JobQueue *queue, const CodeOptions *options, Workload work) {
    *queue = (JobQueue){.options = options,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER,
                        .joins_in = has_stack_for_llvm()};
    int64_t threads = max_i64(min_i64(min_i64(options->threads, work.jobs), MAX_HELPERS), 1);
    MemoryRoom room = memory_room("", bytes_needed(work, threads));
    for (;; threads--) {
        int64_t helpers = threads - queue->joins_in;
        int64_t bytes = bytes_needed(work, threads) + helpers * HELPER_STACK;
        int64_t addresses = bytes + helpers * HELPER_HEAP;
        queue->wanted = (size_t)helpers;
        if (bytes <= room.bytes && addresses <= room.addresses)
            return (Shortfall){0};
        if (threads == 1)
            return bytes > room.bytes ? (Shortfall){bytes, room.bytes}
                                      : (Shortfall){addresses, room.addresses};
    }
}

/* If a thread cannot be started, the others do its share. */
void submit_job(JobQueue *queue, CompileJob *job) {
    pthread_mutex_lock(&queue->lock);
    CompileJob **place = &queue->waiting;
    while (*place && (*place)->effort >= job->effort)
        place = &(*place)->next;
    job->next = *place;
    *place = job;
    size_t most = WAITING_PER_THREAD * (queue->started + 1);
    bool is_full = ++queue->length > most;
    pthread_cond_broadcast(&queue->changed);
    while (!queue->joins_in && queue->length > most)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    if (queue->started < queue->wanted)
        queue->started +=
            start_thread(&queue->helpers[queue->started], "kiln-compiler", help, queue);
    if (!queue->started || (is_full && queue->joins_in))
        run_next(queue, false);
}

void close_queue(JobQueue *queue, bool abandons) {
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    if (abandons)
        queue->waiting = NULL;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    while (queue->joins_in && run_next(queue, false)) {
    }
    while (queue->started)
        pthread_join(queue->helpers[--queue->started], NULL);
}
