/* What a running call has at hand. */
#pragma once

#include "jit/runtime/array.h"
#include "jit/runtime/error.h"
#include "jit/runtime/known.h"
#include "jit/runtime/ledger.h"
#include "jit/runtime/local_heap.h"
#include "jit/runtime/profile.h"
#include "jit/runtime/scratch.h"

#include <locale.h>
#include <pthread.h>

/* What all of an engine's calls share. */
typedef struct Runtime {
    const Heap *heap;
    Spares *spares;
    int threads;
    _Atomic(struct Pool *) pool; /* made when first needed */
    _Atomic uint64_t epoch;      /* from 1; it grows whenever the engine's modules change */
    kiln_print_callback print;   /* NULL for stdout */
    void *print_user;
    locale_t c_locale;
    _Atomic pthread_t pauser; /* the thread that has paused calls, or 0 */
    pthread_mutex_t gate;     /* which that thread holds */
} Runtime;

/* What the threads of one call share. */
typedef struct Call {
    _Atomic uint64_t epoch; /* in which it sees the modules; 0 between calls */
    atomic_int must_stop;
    int64_t thread_limit, memory_limit, stack_limit; /* 0 for none */
    Heap allocator;                                  /* all zeros for the runtime's spares */
    Ledger ledger;
    KnownBuffers known; /* under the ledger's lock */
    LocalHeap local;    /* likewise */
    Profile profile;
} Call;

/* The tensor arguments that a result may be a view of. Each is lent to one result at most. */
typedef struct Loans {
    Extent *items;
    size_t count;
} Loans;

struct kiln_context {
    ContextHeader header;
    Runtime *runtime;
    Call *call;        /* `own`, or on a worker the one that it is helping */
    size_t depth;      /* of the calls that are running in it */
    size_t open_loops; /* parallel loops in which other threads may be at work */
    bool has_reported; /* a buffer, in this call */
    Scratch scratch;
    Loans loans;
    struct Delivery *deliveries; /* by the entry point that is returning */
    int64_t scratch_peak; /* the most that the call held when this thread took scratch memory */
    kiln_error *error, *spare_error;
    Stopwatch stopwatch;
    Call own;
};

/* False when there is no memory. `runtime` and `context` start zeroed, and can be finished anyway.
 */
MUST_USE bool runtime_start(Runtime *runtime, const Heap *heap, int threads, size_t spare_bytes);
void runtime_finish(Runtime *runtime);
MUST_USE bool call_context_start(kiln_context *context, Runtime *runtime);
void call_context_finish(kiln_context *context);

/* Until they resume, calls that begin on other threads wait. Running calls go on. */
void pause_calls(Runtime *runtime);
/* Does nothing unless this thread has paused them. */
void resume_calls(Runtime *runtime);
static inline bool is_pauser(const Runtime *runtime) {
    pthread_t pauser = runtime->pauser;
    return pauser && pthread_equal(pauser, pthread_self());
}

/* Records why the call ends, and returns STATUS_TRAPPED. `site` may be NULL. */
PRINTF_LIKE(4, 5)
int fail_call(kiln_context *context, kiln_code code, const Site *site, const char *format, ...);
/* Likewise, taking `error`, which is placed at `site` unless it has a line of its own. */
int fail_call_with(kiln_context *context, const Site *site, kiln_error *error);
/* Hands over what was recorded. */
MUST_USE kiln_error *take_error(kiln_context *context);
/* Returns 0, or else fails the call as cancelled. */
int poll_cancellation(kiln_context *context);

/* The lowest address that a call from here may use, given a budget in bytes or 0. */
const char *find_stack_limit(int64_t budget);

#define RT_TRY(call)                                                                               \
    do {                                                                                           \
        int status_ = (call);                                                                      \
        if (status_)                                                                               \
            return status_;                                                                        \
    } while (0)
