#include "engine/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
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
            Allocation *larger = allocate_from(heap, room, CACHE_LINE);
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

kiln_error *read_whole_file(const Heap *heap, const char *path, size_t limit, Allocation **out) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return system_error(heap, "open", path);
    Allocation *contents = NULL;
    kiln_error *error = read_all(heap, file, path, limit, &contents);
    close(file);
    if (error)
        allocation_release(contents);
    else
        *out = contents;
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
