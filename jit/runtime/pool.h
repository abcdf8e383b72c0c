/* The worker threads of an engine.
 *
 * A caller offers a job to idle workers and then works on it too. When the work runs out it
 * withdraws the offers that were not taken, so it waits only for workers that are running. That is
 * also why loops can nest, and several callers can share the pool, without a lock.
 *
 * A thread inherits its cores, niceness and scheduling policy, and may not be allowed to take back
 * a better one. So callers start no threads: the first worker starts with the engine, and it starts
 * the others when it first has work. */
#pragma once

#include "jit/runtime/context.h"

enum { MAX_THREADS = 256 };

typedef struct Pool Pool;

typedef struct Job {
    /* `seat` is from 1, and the same for one worker from job to job. */
    void (*help)(struct Job *job, kiln_context *context, size_t seat);
    Pool *pool;
    uint64_t offered[MAX_THREADS / 64];
    atomic_uint finished;
} Job;

/* `wanted`, or for 0 the usable cores; at most MAX_THREADS. */
int usable_threads(int wanted);

/* Makes the runtime's pool, unless this process has one. NULL when there is no memory. */
Pool *pool_of(Runtime *runtime);

/* To at most `count` workers. Returns false if there was none; otherwise call finish_job. */
bool offer_job(Runtime *runtime, Job *job, size_t count);
void finish_job(Job *job);

void pool_destroy(Pool *pool);
