/* Shares the back end's jobs among as many threads as there is memory for. */
#pragma once

#include "jit/backend.h"

#include <pthread.h>

enum { MAX_HELPERS = 32, WAITING_PER_THREAD = 4 };

/* Helper threads compile jobs while the caller makes more. */
typedef struct JobQueue {
    const CodeOptions *options;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    CompileJob *waiting; /* the longest first */
    size_t length;
    bool is_closed;
    bool joins_in; /* the caller runs jobs too, since its stack is large enough */
    pthread_t helpers[MAX_HELPERS];
    size_t wanted, started;
} JobQueue;

typedef struct Workload {
    int64_t jobs, ops, largest; /* the last is one job's ops */
} Workload;

/* In bytes; all zeros if there is enough. */
typedef struct Shortfall {
    int64_t needed, left;
} Shortfall;

/* LLVM ends the process if it runs out of memory. So this takes only as many threads as there is
 * room for, and leaves the queue unopened if there is no room for one. */
MUST_USE Shortfall open_queue(JobQueue *queue, const CodeOptions *options, Workload work);
/* With no helpers, it runs the job at once. If many are waiting, it returns once one has begun. */
void submit_job(JobQueue *queue, CompileJob *job);
/* Returns once every job has run; or if it `abandons` the rest, every job that had begun. */
void close_queue(JobQueue *queue, bool abandons);
