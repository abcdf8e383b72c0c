/* Reads and writes whole files. */
#pragma once

#include "engine/file.h"

/* A file's bytes, or standard input's for "-". */
typedef struct Input {
    const char *name;
    Text text;
    Allocation *holder; /* of the text; NULL if that is borrowed */
} Input;

/* Refuses more than `limit` bytes. */
MUST_USE kiln_error *read_input(const char *path, size_t limit, Input *out);
void free_input(Input *input);

/* As replace_file, but "-" is standard output. */
MUST_USE kiln_error *write_whole_file(const char *path, FileWriter write, const void *data);
