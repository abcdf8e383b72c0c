#include "engine/file.h"

#include "engine/weights/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static kiln_error *read_all(const Heap *heap, int file, const char *path, size_t limit,
                            Allocation **contents) {
    struct stat status;
    size_t known = fstat(file, &status) == 0 ? (size_t)status.st_size : 0, length = 0, room = 0;
    for (ssize_t got = -1; got != 0; length += got > 0 ? (size_t)got : 0) {
        if (known > limit || length > limit)
            return make_error(heap, KILN_LIMIT, "'%s' is longer than the limit of %zu bytes", path,
                              limit);
        if (length == room) {
            room = (length ? 2 * length : known) + 4096;
            Allocation *larger = allocate_huge(heap, room);
            if (!larger)
                return out_of_memory();
            if (length)
                memcpy(larger->data, (*contents)->data, length);
            allocation_release(*contents);
            *contents = larger;
        }
        got = read(file, (*contents)->data + length, room - length);
        if (got < 0 && errno != EINTR)
            return system_error(heap, "read", path);
    }
    (*contents)->bytes = length;
    return NULL;
}

static void unmap(void *data) {
    Allocation *contents = data;
    munmap(contents->data, contents->bytes);
}

/* A mapping follows its file, and faults once that is cut short, as it is when another is copied
 * over it. So only a file that nobody may write is mapped. NULL if it is not. */
static Allocation *map_if_read_only(const Heap *heap, int file, size_t limit) {
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) ||
        (size_t)status.st_size > limit)
        return NULL;
    size_t bytes = (size_t)status.st_size;
    void *data = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (data == MAP_FAILED)
        return NULL;
    Allocation *contents = allocation_around(heap, data, bytes);
    if (!contents) {
        munmap(data, bytes);
        return NULL;
    }
    contents->release = unmap;
    return contents->user = contents;
}

static kiln_error *get_contents(const Heap *heap, const char *path, size_t limit, bool may_map,
                                Allocation **out) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return system_error(heap, "open", path);
    Allocation *contents = may_map ? map_if_read_only(heap, file, limit) : NULL;
    kiln_error *error = contents ? NULL : read_all(heap, file, path, limit, &contents);
    close(file);
    if (error)
        allocation_release(contents);
    else
        *out = contents;
    return error;
}

kiln_error *read_whole_file(const Heap *heap, const char *path, size_t limit, Allocation **out) {
    return get_contents(heap, path, limit, false, out);
}

Allocation *map_large_file(const char *path, size_t limit) {
    struct stat status;
    Allocation *mapping = NULL;
    if (stat(path, &status) == 0 && status.st_size >= LARGE_FILE_BYTES)
        error_release(map_file(path, &mapping));
    if (mapping && is_leased(mapping) && mapping->bytes <= limit)
        return mapping;
    allocation_release(mapping);
    return NULL;
}

kiln_error *view_whole_file(const Heap *heap, const char *path, size_t limit, Allocation **out) {
    *out = map_large_file(path, limit);
    return *out ? NULL : get_contents(heap, path, limit, true, out);
}

static bool write_and_close(FILE *file, FileWriter write, const void *data) {
    write(file, data);
    bool is_written = fflush(file) == 0 && !ferror(file);
    return fclose(file) == 0 && is_written;
}

/* The bytes go to a file beside it, which takes its name once it is whole. */
kiln_error *replace_file(const Heap *heap, const char *path, FileWriter write, const void *data) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device must stay what it is */
        FILE *file = fopen(path, "wbe");
        return file && write_and_close(file, write, data) ? NULL
                                                          : system_error(heap, "write", path);
    }
    char resolved[PATH_MAX], draft[PATH_MAX + 32];
    const char *target = realpath(path, resolved) ? resolved : path;
    (void)snprintf(draft, sizeof draft, "%s.%d.part", target, gettid());
    FILE *file = !exists || access(path, W_OK) == 0 ? fopen(draft, "wbxe") : NULL;
    if (!file)
        return system_error(heap, "write", path);
    if (exists)
        fchmod(fileno(file), old.st_mode);
    if (write_and_close(file, write, data) && rename(draft, target) == 0)
        return NULL;
    kiln_error *error = system_error(heap, "write", path);
    unlink(draft);
    return error;
}

kiln_error *absolute_path(const Heap *heap, const char *path, char **out) {
    enum { ROOM = PATH_MAX - NAME_MAX }; /* leaves enough to name a file in it */
    char here[PATH_MAX] = "", whole[ROOM];
    if (path[0] != '/' && !getcwd(here, sizeof here))
        return system_error(heap, "find", path);
    if (snprintf(whole, sizeof whole, "%s%s%s", here, *here ? "/" : "", path) >= ROOM)
        return make_error(heap, KILN_LIMIT, "a path is longer than the limit of %d bytes",
                          ROOM - 1);
    *out = heap_string(heap, text_of(whole));
    return *out ? NULL : out_of_memory();
}
