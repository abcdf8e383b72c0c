#include "api/cli/files.h"

#include <unistd.h>

kiln_error *read_input(const char *path, size_t limit, Input *out) {
    bool is_stdin = strcmp(path, "-") == 0;
    *out = (Input){.name = is_stdin ? "<stdin>" : path};
    CHECK(is_stdin ? read_open_file(NULL, STDIN_FILENO, out->name, limit, &out->holder)
                   : view_whole_file(NULL, path, limit, &out->holder));
    out->text = (Text){out->holder->data, out->holder->bytes};
    return NULL;
}

void free_input(Input *input) {
    allocation_release(input->holder);
    *input = (Input){.name = input->name};
}

kiln_error *write_whole_file(const char *path, FileWriter write, const void *data) {
    if (strcmp(path, "-") != 0)
        return replace_file(NULL, path, write, data);
    write(stdout, data);
    return NULL;
}
