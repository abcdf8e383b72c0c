#include "engine/load/notifier.h"

#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WRITE_EVENTS = IN_MODIFY | IN_CLOSE_WRITE,
    NAME_EVENTS = IN_CREATE | IN_MOVED_TO | IN_MOVED_FROM | IN_DELETE,
    SELF_EVENTS = IN_MOVE_SELF | IN_DELETE_SELF,
    /* Nothing announces that a folder is back. */
    LOST_FILE_MS = 250,
    MAX_LINKS = 40, /* as in Linux */
};

#define FOR_EACH_FILE(file, notifier)                                                              \
    for (FollowedFile *file = TAILQ_FIRST(&(notifier)->files); file; file = TAILQ_NEXT(file, link))

void notifier_start(Notifier *notifier) {
    notifier->events = -1;
    TAILQ_INIT(&notifier->files);
}

static bool has_mark(const Trail *trail, int mark) {
    for (size_t i = 0; i < trail->count; i++)
        if (trail->marks[i] == mark)
            return true;
    return false;
}

/* Watches the first `length` bytes of the path. The last two places are kept for where it ends. */
static int add_mark(const Notifier *notifier, Trail *trail, const char *path, size_t length,
                    uint32_t events) {
    char start[PATH_MAX];
    snprintf(start, sizeof start, "%.*s", (int)length, path);
    if (trail->count >= MAX_MARKS - (events == SELF_EVENTS ? 2 : 0))
        return -1;
    int mark = inotify_add_watch(notifier->events, start, events | IN_DONT_FOLLOW | IN_MASK_ADD);
    if (mark >= 0 && !has_mark(trail, mark))
        trail->marks[trail->count++] = mark;
    return mark;
}

/* If the name from `*start` to `end` is a link, puts its target there, and moves `*start` to that.
 */
static bool expand_link(char path[PATH_MAX], size_t *start, size_t end) {
    char link[PATH_MAX], target[PATH_MAX];
    snprintf(link, sizeof link, "%.*s", (int)end, path);
    ssize_t length = readlink(link, target, sizeof target);
    size_t rest = strlen(path + end) + 1;
    if (length <= 0 || *start + (size_t)length + rest > PATH_MAX)
        return false;
    *start = target[0] == '/' ? 0 : *start;
    memmove(path + *start + length, path + end, rest);
    memcpy(path + *start, target, (size_t)length);
    return true;
}

/* Resolves a path as the kernel does. Sets errno if it finds no folder. */
static void trace(const Notifier *notifier, const char *given, Trail *trail) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", given);
    *trail = (Trail){.folder = -1, .file = -1};
    size_t start = 0, end;
    for (int links = 0;;) {
        start += strspn(path + start, "/");
        end = start + strcspn(path + start, "/");
        add_mark(notifier, trail, path, end, SELF_EVENTS);
        if (links < MAX_LINKS && expand_link(path, &start, end))
            links++;
        else if (path[end])
            start = end;
        else
            break;
    }
    snprintf(trail->name, sizeof trail->name, "%.*s", NAME_MAX, path + start);
    trail->folder = add_mark(notifier, trail, path, start, NAME_EVENTS | WRITE_EVENTS);
    if (trail->folder >= 0)
        trail->file = add_mark(notifier, trail, path, end, WRITE_EVENTS);
}

/* Stops watching what no followed file leads through. */
static void drop_marks(const Notifier *notifier, const Trail *left) {
    for (size_t i = 0; i < left->count; i++) {
        bool is_shared = false;
        FOR_EACH_FILE(file, notifier)
        is_shared = is_shared || has_mark(&file->trail, left->marks[i]);
        if (!is_shared)
            inotify_rm_watch(notifier->events, left->marks[i]);
    }
}

static bool is_lost(const FollowedFile *file) { return file->trail.file < 0; }

/* A path that now leads to another file has changed. One that leads to none waits for the next. */
static void aim(const Notifier *notifier, FollowedFile *file) {
    Trail left = file->trail;
    trace(notifier, file->path, &file->trail);
    if (file->trail.file != left.file) {
        file->has_changed = !is_lost(file);
        file->is_being_written = false;
    }
    drop_marks(notifier, &left);
}

bool follow_file(Notifier *notifier, FollowedFile *file) {
    if (notifier->events < 0 && (notifier->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
        return false;
    file->has_changed = true;
    TAILQ_INSERT_TAIL(&notifier->files, file, link);
    trace(notifier, file->path, &file->trail);
    int reason = errno;
    if (file->trail.folder >= 0 || (reason == ENOENT && lstat(file->path, &(struct stat){0}) == 0))
        return true;
    forget_file(notifier, file);
    errno = reason;
    return false;
}

void forget_file(Notifier *notifier, FollowedFile *file) {
    TAILQ_REMOVE(&notifier->files, file, link);
    drop_marks(notifier, &file->trail);
}

/* A new name for what was written elsewhere is whole at once, and no close follows it. */
static bool awaits_its_text(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 0;
}

static void note_event(const Notifier *notifier, FollowedFile *file,
                       const struct inotify_event *event) {
    const Trail *trail = &file->trail;
    bool is_named = event->len && event->wd == trail->folder && !strcmp(event->name, trail->name);
    if (event->mask & IN_Q_OVERFLOW) {
        aim(notifier, file);
        file->has_changed = !is_lost(file);
        file->is_being_written = false;
    } else if (event->mask & WRITE_EVENTS && (is_named || event->wd == trail->file)) {
        file->has_changed = !is_lost(file);
        file->is_being_written = event->mask & IN_MODIFY;
    } else if (is_named || (!event->len && has_mark(trail, event->wd))) {
        aim(notifier, file);
        if (event->mask & IN_CREATE && !is_lost(file)) {
            file->has_changed = true;
            file->is_being_written = awaits_its_text(file->path);
        }
    }
}

void read_events(Notifier *notifier) {
    alignas(struct inotify_event) char buffer[4096];
    for (ssize_t length; (length = read(notifier->events, buffer, sizeof buffer)) > 0;) {
        for (const char *next = buffer; next < buffer + length;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            next += sizeof *event + event->len;
            FOR_EACH_FILE(file, notifier)
            note_event(notifier, file, event);
        }
    }
}

FollowedFile *take_saved_file(Notifier *notifier) {
    FOR_EACH_FILE(file, notifier) {
        if (is_lost(file))
            aim(notifier, file);
        if (!file->has_changed || file->is_being_written)
            continue;
        file->has_changed = false;
        TAILQ_REMOVE(&notifier->files, file, link);
        TAILQ_INSERT_TAIL(&notifier->files, file, link);
        return file;
    }
    return NULL;
}

int patience_ms(const Notifier *notifier) {
    FOR_EACH_FILE(file, notifier)
    if (is_lost(file))
        return LOST_FILE_MS;
    return -1;
}
