/* Learns from inotify when files have been saved. An editor may replace a file, and a deployment
 * any folder or link on the way to it, so all of those are watched. One thread at a time uses a
 * notifier. */
#pragma once

#include "jit/runtime/error.h"

#include <limits.h>
#include <sys/queue.h>

enum { MAX_MARKS = 128 };

/* The watch descriptors of all that a path leads through. */
typedef struct Trail {
    int folder, file;        /* where it ends; each is -1 if it is missing */
    char name[NAME_MAX + 1]; /* of the file in that folder */
    int marks[MAX_MARKS];    /* those two, and each folder and link before them */
    size_t count;
} Trail;

typedef struct FollowedFile {
    char *path; /* absolute */
    Trail trail;
    bool has_changed, is_being_written;
    TAILQ_ENTRY(FollowedFile) link;
} FollowedFile;

typedef struct Notifier {
    int events; /* -1 until a file is followed */
    TAILQ_HEAD(, FollowedFile) files;
} Notifier;

void notifier_start(Notifier *notifier);
/* `file` has its path, and counts as changed. Sets errno on failure. */
MUST_USE bool follow_file(Notifier *notifier, FollowedFile *file);
void forget_file(Notifier *notifier, FollowedFile *file);

/* Marks the files that have changed. Never waits. */
void read_events(Notifier *notifier);
/* Unmarks and returns a changed file that its writer has closed, or NULL. Files take turns. */
FollowedFile *take_saved_file(Notifier *notifier);
/* How long to wait for `events` before take_saved_file is worth calling anyway, as poll takes it.
 */
int patience_ms(const Notifier *notifier);
