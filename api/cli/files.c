#include "api/cli/files.h"

#include <stdlib.h>
#include <sys/stat.h>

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
    out->mapping = is_stdin ? NULL : map_if_worthwhile(path, limit);
    if (out->mapping) {
        out->text = (Text){out->mapping->data, out->mapping->bytes};
        return NULL;
    }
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
    if (!input->mapping)
        free((char *)input->text.data);
    allocation_release(input->mapping);
    *input = (Input){.name = input->name};
}

kiln_error *write_whole_file(const char *path, FileWriter write, const void *data) {
    if (strcmp(path, "-") != 0)
        return replace_file(NULL, path, write, data);
    write(stdout, data);
    return NULL;
}
