/* What only a terminal gets: colour, and signs of progress. */
#pragma once

#include "dialects/core/support/base.h"
#include "dialects/core/support/clock.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"
#define ERASE_LINE "\r\033[K"

bool has_colour(FILE *stream);
/* In that style, if the stream has colour. */
PRINTF_LIKE(3, 4) void paint(FILE *stream, const char *style, const char *format, ...);
/* Of standard output; 80 unless it is a terminal. */
int terminal_width(void);

/* Counts the seconds of slow work on standard error, and leaves no trace. Starts as {0}. */
typedef struct Progress {
    const char *activity; /* NULL while there is no thread */
    pthread_t thread;
    sem_t is_done;
} Progress;

void begin_progress(Progress *progress, const char *activity);
void end_progress(Progress *progress);
