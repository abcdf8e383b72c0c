/* Learns from inotify when files have been saved. It follows a file's folder and not the file,
 * which an editor may replace. One thread at a time uses a notifier. */
#pragma once

#include "jit/runtime/error.h"

#include <limits.h>
#include <sys/queue.h>

/* A name in a folder. */
typedef struct Spot {
    int folder; /* a watch descriptor, or -1 */
    char name[NAME_MAX + 1];
} Spot;

typedef struct FollowedFile {
    char *path;    /* absolute */
    Spot spots[2]; /* the path's own, and where its symbolic links lead */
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
