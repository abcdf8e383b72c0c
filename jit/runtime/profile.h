/* Where the time of a context's calls went, for code that was loaded with KILN_PROFILE. */
#pragma once

#include "kiln/kiln.h"

#include <stdatomic.h>

typedef struct Tally Tally;

enum { PROFILE_BUCKETS = 32 };

/* A hash table to which any thread of a call may add. Starts as {0}. */
typedef struct Profile {
    _Atomic(Tally *) buckets[PROFILE_BUCKETS];
} Profile;

/* The kernel that one thread is in, or NULL, and when its time was last counted. */
typedef struct Stopwatch {
    Tally *running;
    double since;
    double reading; /* the seconds that reading the clock takes, once measured */
} Stopwatch;

/* Counts the thread's time so far, and goes on with `next`, which may be NULL. */
void switch_kernel(kiln_context *context, Tally *next);
/* After an outermost parallel loop: divides the time since `start` among the kernels, in proportion
 * to the time that all threads spent in each. */
void share_parallel_time(kiln_context *context, double start);

/* The slowest first. */
const kiln_kernel_profile *rank_kernels(kiln_context *context);
void clear_profile(kiln_context *context);
