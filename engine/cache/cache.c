#include "engine/cache/cache.h"

#include "engine/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".kiln"
#define UNFINISHED "-XXXXXX"

enum { KEY_DIGITS = 32, NAME_ROOM = KEY_DIGITS + sizeof(SUFFIX UNFINISHED) };

static void entry_path(const Cache *cache, Fingerprint key, const char *tail, char out[PATH_MAX]) {
    snprintf(out, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 SUFFIX "%s", cache->folder, key.high64,
             key.low64, tail);
}

/* Finished or not. Whatever else is in the folder is somebody else's. */
static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strlen(name) < NAME_ROOM &&
           strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

static bool is_intact(const Allocation *file, Fingerprint key) {
    if (file->bytes < sizeof key)
        return false;
    size_t length = file->bytes - sizeof key;
    Fingerprint sum = XXH3_128bits_withSeed(file->data, length, key.low64);
    return memcmp(&sum, file->data + length, sizeof sum) == 0;
}

/* By the fine clock: the one that file systems use gives a run of loads all the same time. */
static void mark_as_used(const char *path) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    utimensat(AT_FDCWD, path, times, 0);
}

Allocation *cache_fetch(const Cache *cache, Fingerprint key) {
    char path[PATH_MAX];
    entry_path(cache, key, "", path);
    Allocation *file = NULL;
    error_release(read_whole_file(cache->heap, path, (size_t)cache->limit, &file));
    if (file && is_intact(file, key)) {
        mark_as_used(path);
        return file;
    }
    allocation_release(file);
    return NULL;
}

typedef struct CacheEntry {
    char name[NAME_ROOM];
    int64_t bytes, used_at;
} CacheEntry;

typedef struct Census {
    DIR *folder;
    Arena arena;
    LIST(CacheEntry) entries;
    int64_t bytes;
} Census;

/* A writer keeps its unfinished entry locked, so one that is not was left by a process that died.
 */
static bool remove_if_abandoned(int folder, const char *name) {
    if (strlen(name) == KEY_DIGITS + strlen(SUFFIX))
        return false;
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_removed = flock(file, LOCK_SH | LOCK_NB) == 0 && unlinkat(folder, name, 0) == 0;
    close(file);
    return is_removed;
}

static Status take_census(void *data) {
    Census *census = data;
    struct stat status;
    for (const struct dirent *item; (item = readdir(census->folder));) {
        if (!is_entry_name(item->d_name) ||
            remove_if_abandoned(dirfd(census->folder), item->d_name) ||
            fstatat(dirfd(census->folder), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        CacheEntry entry = {.bytes = status.st_size,
                            .used_at =
                                status.st_mtim.tv_sec * 1000000 + status.st_mtim.tv_nsec / 1000};
        strcpy(entry.name, item->d_name);
        PUSH(&census->arena, &census->entries, entry);
        census->bytes += entry.bytes;
    }
    return STATUS_OK;
}

static int by_last_use(const void *a, const void *b) {
    int64_t first = ((const CacheEntry *)a)->used_at, second = ((const CacheEntry *)b)->used_at;
    return (first > second) - (first < second);
}

/* Goes a tenth under the limit, so that a full cache is not measured at every store. */
static void evict(Census *census, int64_t limit) {
    const CacheEntry *entries = census->entries.items;
    size_t count = census->entries.count;
    qsort(census->entries.items, count, sizeof *entries, by_last_use);
    for (size_t i = 0; i < count && census->bytes > (i + 1 < count ? limit / 10 * 9 : limit); i++) {
        unlinkat(dirfd(census->folder), entries[i].name, 0);
        census->bytes -= entries[i].bytes;
    }
}

/* An engine takes only a share of what is free, because it does not see what others store. */
static void keep_within_limit(Cache *cache) {
    enum { SHARES = 8 };
    Guard *guard = NULL;
    Census census = {opendir(cache->folder), .arena = {.heap = cache->heap, .guard = &guard}};
    if (!census.folder)
        return;
    if (arena_guard(&guard, take_census, &census) == STATUS_OK) {
        if (census.bytes > cache->limit)
            evict(&census, cache->limit);
        cache->room = (cache->limit - census.bytes) / SHARES;
    }
    arena_free(&census.arena);
    closedir(census.folder);
}

/* Only its owner may enter it, since what it holds is run. */
static void make_folder(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/", folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

/* Sets errno on failure. */
static bool write_entry(FILE *file, Fingerprint key, const Text *pieces, size_t count) {
    for (const Text *piece = pieces; piece < pieces + count; piece++)
        if (fwrite(piece->data, piece->length, 1, file) != 1)
            return false;
    Fingerprint sum = fingerprint_of_pieces(pieces, count, key.low64);
    return fwrite(&sum, sizeof sum, 1, file) == 1 && fflush(file) == 0;
}

kiln_error *cache_store(Cache *cache, Fingerprint key, const Text *pieces, size_t count) {
    int64_t bytes = sizeof key;
    for (size_t i = 0; i < count; i++)
        bytes += (int64_t)pieces[i].length;
    if (bytes > cache->limit)
        return NULL;
    char path[PATH_MAX], unfinished[PATH_MAX];
    entry_path(cache, key, "", path);
    entry_path(cache, key, UNFINISHED, unfinished);
    make_folder(cache->folder);
    int descriptor = mkostemp(unfinished, O_CLOEXEC);
    if (descriptor < 0)
        return system_error(cache->heap, "write to the cache", cache->folder);
    flock(descriptor, LOCK_EX | LOCK_NB);
    FILE *file = fdopen(descriptor, "w");
    /* An entry that is gone before it is renamed has been evicted by another process. */
    bool is_stored = file && write_entry(file, key, pieces, count) &&
                     (rename(unfinished, path) == 0 || errno == ENOENT);
    kiln_error *error =
        is_stored ? NULL : system_error(cache->heap, "write to the cache", cache->folder);
    (void)(file ? fclose(file) : close(descriptor));
    if (error) {
        unlink(unfinished);
        return error;
    }
    mark_as_used(path);
    if ((cache->room -= bytes) < 0)
        keep_within_limit(cache);
    return NULL;
}
