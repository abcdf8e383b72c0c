/* Reads and writes whole files. */
#pragma once

#include "jit/runtime/error.h"

#include <stdio.h>

/* A file's bytes, or standard input's for "-". */
typedef struct Input {
    const char *name;
    Text text;
} Input;

/* Stops just past `limit` bytes, for the reader of the text to refuse. */
MUST_USE kiln_error *read_input(const char *path, size_t limit, Input *out);
void free_input(Input *input);

/* Replaces the file by what `write` writes, or else leaves it as it was. "-" is standard output. */
MUST_USE kiln_error *write_whole_file(const char *path, void (*write)(FILE *out, const void *data),
                                      const void *data);
