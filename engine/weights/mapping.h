/* Maps a file, and keeps what it held even if it is then truncated or written over. */
#pragma once

#include "jit/runtime/error.h"
#include "jit/runtime/memory.h"

#include <sys/stat.h>

/* Such a file stays mapped even where no lease guards it. */
static inline bool is_read_only(const struct stat *status) {
    return !(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH));
}

/* The caller releases `*out`, which is read-only, and whose `bytes` is the file's length. */
MUST_USE kiln_error *map_file(const char *path, Allocation **out);
/* As it was given. It lasts as long as the mapping. */
const char *mapped_path(const Allocation *mapping);
