#include "engine/file.h"

#include "engine/weights/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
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

kiln_error *read_open_file(const Heap *heap, int file, const char *name, size_t limit,
                           Allocation **out) {
    Allocation *contents = NULL;
    kiln_error *error = read_all(heap, file, name, limit, &contents);
    if (error)
        allocation_release(contents);
    else
        *out = contents;
    return error;
}

kiln_error *read_whole_file(const Heap *heap, const char *path, size_t limit, Allocation **out) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return system_error(heap, "read", path);
    kiln_error *error = read_open_file(heap, file, path, limit, out);
    close(file);
    return error;
}

/* The contents of a file that is large enough, as map_file gives them. NULL for any other. */
static Allocation *map_if_worthwhile(const char *path, size_t limit) {
    struct stat status;
    Allocation *mapping = NULL;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size <= limit &&
        status.st_size >= (is_read_only(&status) ? SHARED_FILE_BYTES : LARGE_FILE_BYTES))
        error_release(map_file(path, &mapping));
    return mapping;
}

kiln_error *view_whole_file(const Heap *heap, const char *path, size_t limit, Allocation **out) {
    *out = map_if_worthwhile(path, limit);
    return *out ? NULL : read_whole_file(heap, path, limit, out);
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
