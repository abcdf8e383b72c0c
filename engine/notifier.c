#include "engine/notifier.h"

#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_EVENTS = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO,
    FOLDER_IS_GONE = IN_IGNORED | IN_MOVE_SELF,
    /* Nothing announces that a folder is back. */
    LOST_FOLDER_MS = 250,
};

#define FOR_EACH_FILE(file, notifier)                                                              \
    for (FollowedFile *file = TAILQ_FIRST(&(notifier)->files); file; file = TAILQ_NEXT(file, link))

void notifier_start(Notifier *notifier) {
    notifier->events = -1;
    TAILQ_INIT(&notifier->files);
}

static void move_spot(Notifier *notifier, Spot *spot, int folder) {
    int left = spot->folder;
    spot->folder = folder;
    bool is_shared = false;
    FOR_EACH_FILE(file, notifier)
    is_shared |= file->spots[0].folder == left || file->spots[1].folder == left;
    if (left >= 0 && !is_shared)
        inotify_rm_watch(notifier->events, left);
}

static void aim_spot(Notifier *notifier, Spot *spot, const char *path) {
    char folder[PATH_MAX];
    const char *name = strrchr(path, '/') + 1;
    snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
    snprintf(spot->name, sizeof spot->name, "%s", name);
    move_spot(notifier, spot,
              inotify_add_watch(notifier->events, folder, FILE_EVENTS | IN_MOVE_SELF | IN_ONLYDIR));
}

static bool is_lost(const FollowedFile *file) { return file->spots[0].folder < 0; }

static void aim(Notifier *notifier, FollowedFile *file) {
    char target[PATH_MAX];
    if (realpath(file->path, target))
        aim_spot(notifier, &file->spots[1], target);
    aim_spot(notifier, &file->spots[0], file->path);
}

bool follow_file(Notifier *notifier, FollowedFile *file) {
    if (notifier->events < 0 && (notifier->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
        return false;
    file->spots[0].folder = file->spots[1].folder = -1;
    file->has_changed = true;
    TAILQ_INSERT_TAIL(&notifier->files, file, link);
    aim(notifier, file);
    if (!is_lost(file))
        return true;
    int reason = errno;
    forget_file(notifier, file);
    errno = reason;
    return false;
}

void forget_file(Notifier *notifier, FollowedFile *file) {
    for (size_t i = 0; i < COUNT_OF(file->spots); i++)
        move_spot(notifier, &file->spots[i], -1);
    TAILQ_REMOVE(&notifier->files, file, link);
}

/* Unlike a new file, a new link is whole at once. */
static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && (S_ISLNK(status.st_mode) || status.st_nlink > 1);
}

static void note_event(Notifier *notifier, FollowedFile *file, Spot *spot,
                       const struct inotify_event *event) {
    bool is_here = event->wd == spot->folder;
    if (event->mask & IN_Q_OVERFLOW) {
        file->has_changed = true;
        file->is_being_written = false;
    } else if (is_here && event->mask & FOLDER_IS_GONE) {
        move_spot(notifier, spot, -1);
    } else if (is_here && event->len && strcmp(event->name, spot->name) == 0) {
        file->has_changed = true;
        file->is_being_written =
            event->mask & IN_MODIFY || (event->mask & IN_CREATE && !is_link(file->path));
    }
}

void read_events(Notifier *notifier) {
    alignas(struct inotify_event) char buffer[4096];
    for (ssize_t length; (length = read(notifier->events, buffer, sizeof buffer)) > 0;) {
        for (const char *next = buffer; next < buffer + length;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            next += sizeof *event + event->len;
            FOR_EACH_FILE(file, notifier)
            for (size_t i = 0; i < COUNT_OF(file->spots); i++)
                note_event(notifier, file, &file->spots[i], event);
        }
    }
}

FollowedFile *take_saved_file(Notifier *notifier) {
    FOR_EACH_FILE(file, notifier) {
        if (!is_lost(file) && (!file->has_changed || file->is_being_written))
            continue;
        aim(notifier, file);
        if (is_lost(file))
            continue;
        file->has_changed = file->is_being_written = false;
        TAILQ_REMOVE(&notifier->files, file, link);
        TAILQ_INSERT_TAIL(&notifier->files, file, link);
        return file;
    }
    return NULL;
}

int patience_ms(const Notifier *notifier) {
    FOR_EACH_FILE(file, notifier)
    if (is_lost(file))
        return LOST_FOLDER_MS;
    return -1;
}
