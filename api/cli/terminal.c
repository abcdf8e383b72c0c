#include "api/cli/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, TICK_NANOSECONDS = 100000000, QUIET_TICKS = 4 };

static bool takes_escapes(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool has_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && takes_escapes(stream);
}

void paint(FILE *stream, const char *style, const char *format, ...) {
    bool is_painted = has_colour(stream);
    (void)fputs(is_painted ? style : "", stream);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stream, format, arguments);
    va_end(arguments);
    (void)fputs(is_painted ? PLAIN : "", stream);
}

int terminal_width(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static bool ends_within_a_tick(Progress *progress) {
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    limit.tv_sec += (limit.tv_nsec + TICK_NANOSECONDS) / 1000000000;
    limit.tv_nsec = (limit.tv_nsec + TICK_NANOSECONDS) % 1000000000;
    return sem_clockwait(&progress->is_done, CLOCK_MONOTONIC, &limit) == 0;
}

static void *show_progress(void *data) {
    Progress *progress = data;
    double start = seconds_now();
    int ticks = 0;
    while (!ends_within_a_tick(progress))
        if (++ticks > QUIET_TICKS)
            (void)fprintf(stderr, ERASE_LINE "%s... %.1f s\r", progress->activity,
                          seconds_now() - start);
    if (ticks > QUIET_TICKS)
        (void)fputs(ERASE_LINE, stderr);
    return NULL;
}

void begin_progress(Progress *progress, const char *activity) {
    if (!takes_escapes(stderr) || sem_init(&progress->is_done, 0, 0) != 0)
        return;
    progress->activity = activity;
    if (pthread_create(&progress->thread, NULL, show_progress, progress) != 0)
        progress->activity = NULL;
}

void end_progress(Progress *progress) {
    if (!progress->activity)
        return;
    sem_post(&progress->is_done);
    pthread_join(progress->thread, NULL);
    sem_destroy(&progress->is_done);
    progress->activity = NULL;
}
