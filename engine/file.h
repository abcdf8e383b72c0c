/* Files and their paths. */
#pragma once

#include "jit/runtime/error.h"
#include "jit/runtime/memory.h"

#include <stdio.h>

/* A file of this size is worth the thread that its mapping needs. */
enum { LARGE_FILE_BYTES = 64 << 20 };
/* So is a read-only one of this size, which processes are meant to share. */
enum { SHARED_FILE_BYTES = 1 << 20 };

/* Also reads a pipe. The caller releases `*out`, whose `bytes` is the length. */
MUST_USE kiln_error *read_whole_file(const Heap *heap, const char *path, size_t limit,
                                     Allocation **out);
/* The same for the rest of a descriptor, which stays open. Errors call it `name`. */
MUST_USE kiln_error *read_open_file(const Heap *heap, int file, const char *name, size_t limit,
                                    Allocation **out);
/* As read_whole_file, but the contents must not be written, since they may be mapped. */
MUST_USE kiln_error *view_whole_file(const Heap *heap, const char *path, size_t limit,
                                     Allocation **out);

typedef void (*FileWriter)(FILE *out, const void *data);
/* Replaces the file by what `write` writes, or else leaves it as it was. */
MUST_USE kiln_error *replace_file(const Heap *heap, const char *path, FileWriter write,
                                  const void *data);

/* So that it means the same after a chdir. Links are not followed. `*out` is for heap_release. */
MUST_USE kiln_error *absolute_path(const Heap *heap, const char *path, char **out);
