/* Files and their paths. */
#pragma once

#include "jit/runtime/error.h"
#include "jit/runtime/memory.h"

/* Also reads a pipe. The caller releases `*out`, whose `bytes` is the length. */
MUST_USE kiln_error *read_whole_file(const Heap *heap, const char *path, size_t limit,
                                     Allocation **out);
/* So that it means the same after a chdir. Links are not followed. `*out` is for heap_release. */
MUST_USE kiln_error *absolute_path(const Heap *heap, const char *path, char **out);
