/* Takes LLVM modules to machine code. It touches no arena and no IR, so it can use threads. */
#pragma once

#include "jit/compile.h"

#include <llvm-c/Core.h>
#include <pthread.h>

/* The attribute of a function that is to be optimized, and its values. */
#define PASS_LIST "kiln-passes"
#define SHORT_LIST "short"
#define LOOP_LIST "loops" /* also vectorizes and unrolls */

typedef enum CompileStage { STAGE_VERIFY, STAGE_OPTIMIZE, STAGE_EMIT, STAGE_COUNT } CompileStage;

/* One module, in an LLVM context of its own. The rest starts as zeros. */
typedef struct CompileJob {
    LLVMModuleRef module;
    bool optimizes; /* or else it goes to the quick back end */
    size_t effort;  /* how long it may take, beside the others */
    struct CompileJob *next;
    LLVMMemoryBufferRef output;
    char error[400]; /* empty unless it failed */
    double seconds[STAGE_COUNT];
} CompileJob;

enum { MAX_HELPERS = 32, WAITING_PER_THREAD = 4 };

/* Helper threads compile jobs while the caller makes more. */
typedef struct JobQueue {
    const CodeOptions *options;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    CompileJob *waiting; /* the longest first */
    size_t length;
    bool is_closed;
    bool joins_in; /* the caller does, once it has closed the queue */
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
/* With no helpers, it runs the job before it returns. If many are waiting, it lets one go first. */
void submit_job(JobQueue *queue, CompileJob *job);
/* Leaves each job with its output or an error, and without its module. It `abandons` those that
 * have not begun, if told to. */
void close_queue(JobQueue *queue, bool abandons);
/* Right whenever no open queue has it. */
void dispose_job(CompileJob *job);
