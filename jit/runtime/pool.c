#include "jit/runtime/pool.h"

#include "jit/runtime/quotas.h"
#include "jit/runtime/thread.h"

#include <stdalign.h>
#include <unistd.h>

/* What a worker's `offer` holds when it is not a job. */
#define IDLE ((Job *)0)
#define BUSY ((Job *)1)
#define DISMISSED ((Job *)2)

/* In a job's `finished`, above the count. */
enum { CALLER_SLEEPS = 1 << 16 };

typedef struct Worker {
    alignas(CACHE_LINE) _Atomic(Job *) offer;
    atomic_uint is_asleep;
    bool has_context, has_thread;
    Pool *pool;
    size_t seat;
    pthread_t thread;
    alignas(CACHE_LINE) kiln_context context;
} Worker;

struct Pool {
    Runtime *runtime;
    pid_t process;   /* that the threads belong to */
    Pool *inherited; /* from the parent of a fork */
    size_t count;
    Worker workers[];
};

int usable_threads(int wanted) {
    return (int)min_i64(wanted ? wanted : usable_cores(), MAX_THREADS);
}

static Job *await_offer(Worker *worker) {
    for (Spin spin = {0};;) {
        Job *job = atomic_load_explicit(&worker->offer, memory_order_relaxed);
        if (job == DISMISSED)
            return NULL;
        if (job != IDLE && atomic_compare_exchange_strong(&worker->offer, &job, BUSY))
            return job;
        if (keep_spinning(&spin))
            continue;
        worker->is_asleep = true;
        if (worker->offer == IDLE)
            sleep_on(&worker->is_asleep, true);
        worker->is_asleep = false;
        spin = (Spin){0};
    }
}

static void *work(void *data);

/* A worker that cannot start never takes an offer, and the others do its share. */
static void start_worker(Worker *worker) {
    worker->has_context = call_context_start(&worker->context, worker->pool->runtime);
    worker->has_thread =
        worker->has_context && start_thread(&worker->thread, "kiln-worker", work, worker);
}

static void *work(void *data) {
    Worker *worker = data;
    size_t unstarted = worker->seat == 1 ? worker->pool->count - 1 : 0;
    worker->context.header.stack_limit = find_stack_limit(0);
    for (Job *job; (job = await_offer(worker));) {
        for (; unstarted > 0; unstarted--)
            start_worker(&worker[unstarted]);
        job->help(job, &worker->context, worker->seat);
        worker->offer = IDLE;
        atomic_uint *finished = &job->finished;
        if (atomic_fetch_add(finished, 1) & CALLER_SLEEPS)
            wake_sleeper(finished);
    }
    return NULL;
}

static void rouse(Worker *worker) {
    if (worker->is_asleep && atomic_exchange(&worker->is_asleep, false))
        wake_sleeper(&worker->is_asleep);
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    for (size_t i = 0; i < pool->count; i++) {
        Worker *worker = &pool->workers[i];
        if (worker->has_thread && pool->process == getpid()) {
            worker->offer = DISMISSED;
            rouse(worker);
            pthread_join(worker->thread, NULL);
        }
        if (worker->has_context && worker->offer != BUSY)
            call_context_finish(&worker->context);
    }
    pool_destroy(pool->inherited);
    heap_release(pool->runtime->heap, pool);
}

Pool *pool_of(Runtime *runtime) {
    Pool *current = runtime->pool;
    pid_t process = getpid();
    if (current && current->process == process)
        return current;
    size_t count = (size_t)runtime->threads - 1;
    Pool *pool = heap_isolated(runtime->heap, sizeof *pool + count * sizeof(Worker));
    if (!pool)
        return NULL;
    *pool = (Pool){runtime, process, current, count};
    for (size_t i = 0; i < count; i++) {
        pool->workers[i].pool = pool;
        pool->workers[i].seat = i + 1;
    }
    if (!atomic_compare_exchange_strong(&runtime->pool, &current, pool)) {
        heap_release(runtime->heap, pool);
        return current;
    }
    if (count > 0)
        start_worker(&pool->workers[0]);
    return pool;
}

bool offer_job(Runtime *runtime, Job *job, size_t count) {
    Pool *pool = job->pool = pool_of(runtime);
    size_t offers = 0;
    for (size_t i = 0; pool && i < pool->count && offers < count; i++) {
        Worker *worker = &pool->workers[i];
        Job *idle = IDLE;
        if (worker->offer != IDLE || !atomic_compare_exchange_strong(&worker->offer, &idle, job))
            continue;
        job->offered[i / 64] |= (uint64_t)1 << i % 64;
        offers++;
        rouse(worker);
    }
    return offers > 0;
}

void finish_job(Job *job) {
    unsigned taken = 0;
    for (size_t i = 0; i < job->pool->count; i++) {
        Job *untaken = job;
        if (job->offered[i / 64] >> i % 64 & 1)
            taken += !atomic_compare_exchange_strong(&job->pool->workers[i].offer, &untaken, IDLE);
    }
    for (Spin spin = {0}; job->finished != taken && keep_spinning(&spin);)
        continue;
    unsigned seen = atomic_fetch_or(&job->finished, CALLER_SLEEPS) | CALLER_SLEEPS;
    for (; seen != (taken | CALLER_SLEEPS); seen = job->finished)
        sleep_on(&job->finished, seen);
}
