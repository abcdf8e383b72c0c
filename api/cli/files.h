/* Reads and writes whole files. */
#pragma once

#include "engine/file.h"

/* A file's bytes, or standard input's for "-". */
typedef struct Input {
    const char *name;
    Text text;
    Allocation *mapping; /* that holds the text, if the file is large; or NULL */
} Input;

/* Stops just past `limit` bytes, for the reader of the text to refuse. */
MUST_USE kiln_error *read_input(const char *path, size_t limit, Input *out);
void free_input(Input *input);

/* As replace_file, but "-" is standard output. */
MUST_USE kiln_error *write_whole_file(const char *path, FileWriter write, const void *data);
