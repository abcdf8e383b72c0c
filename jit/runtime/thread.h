/* Threads that are good guests, and the words that they sleep on. */
#pragma once

#include "dialects/core/support/base.h"

#include <pthread.h>
#include <stdatomic.h>

/* The thread blocks every signal, and has a stack of a known size. Sets errno on failure. */
MUST_USE bool start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *data);

/* Sleeps if `*word` is still `seen`. It may wake for no reason. */
void sleep_on(atomic_uint *word, unsigned seen);
/* `word` may already have been freed. */
void wake_sleeper(atomic_uint *word);

/* A wait that spins for a short while. Starts as {0}. */
typedef struct Spin {
    unsigned turns;
    int64_t started;
} Spin;

/* Pauses once. False when it is time to sleep instead. */
bool keep_spinning(Spin *spin);
