/* The worker threads of an engine.
 *
 * A caller offers a job to idle workers and then works on it too. When the work runs out it
 * withdraws the offers that were not taken, so it waits only for workers that are running. That is
 * also why loops can nest, and several callers can share the pool, without a lock. */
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

/* `wanted`, or for 0 the cores that this thread may run on; at most MAX_THREADS. */
int usable_threads(int wanted);

/* To at most `count` workers. Returns false if there was none; otherwise call finish_job. */
bool offer_job(Runtime *runtime, Job *job, size_t count);
void finish_job(Job *job);

void pool_destroy(Pool *pool);
