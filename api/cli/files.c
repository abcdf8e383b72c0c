#include "api/cli/files.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_all(FILE *file, size_t limit, Text *out) {
    struct stat status;
    size_t capacity = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size + 1 : 1;
    for (;; capacity = 2 * capacity + BUFSIZ) {
        capacity = capacity > limit ? limit + 1 : capacity;
        char *data = realloc((char *)out->data, capacity);
        if (!data)
            return false;
        out->data = data;
        out->length += fread(data + out->length, 1, capacity - out->length, file);
        if (out->length < capacity || out->length > limit)
            return !ferror(file);
    }
}

kiln_error *read_input(const char *path, size_t limit, Input *out) {
    bool is_stdin = strcmp(path, "-") == 0;
    *out = (Input){.name = is_stdin ? "<stdin>" : path};
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    kiln_error *error =
        file && read_all(file, limit, &out->text) ? NULL : system_error(NULL, "read", out->name);
    if (error)
        free_input(out);
    if (file && !is_stdin)
        (void)fclose(file);
    return error;
}

void free_input(Input *input) {
    free((char *)input->text.data);
    input->text = (Text){0};
}

static bool write_and_close(FILE *file, void (*write)(FILE *out, const void *data),
                            const void *data) {
    write(file, data);
    bool is_written = fflush(file) == 0 && !ferror(file);
    return fclose(file) == 0 && is_written;
}

/* The bytes go to a file beside it, which takes its name once it is whole. */
kiln_error *write_whole_file(const char *path, void (*write)(FILE *out, const void *data),
                             const void *data) {
    if (strcmp(path, "-") == 0) {
        write(stdout, data);
        return NULL;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device must stay what it is */
        FILE *file = fopen(path, "wb");
        return file && write_and_close(file, write, data) ? NULL
                                                          : system_error(NULL, "write", path);
    }
    char resolved[PATH_MAX], draft[PATH_MAX + 32];
    const char *target = realpath(path, resolved) ? resolved : path;
    (void)snprintf(draft, sizeof draft, "%s.%d.part", target, getpid());
    FILE *file = !exists || access(path, W_OK) == 0 ? fopen(draft, "wbx") : NULL;
    if (!file)
        return system_error(NULL, "write", path);
    if (exists)
        fchmod(fileno(file), old.st_mode);
    if (write_and_close(file, write, data) && rename(draft, target) == 0)
        return NULL;
    kiln_error *error = system_error(NULL, "write", path);
    unlink(draft);
    return error;
}
