/* Maps a file, and keeps what it held even if it is then truncated or written over. */
#pragma once

#include "jit/runtime/error.h"
#include "jit/runtime/memory.h"

/* The caller releases `*out`, which is read-only, and whose `bytes` is the file's length. */
MUST_USE kiln_error *map_file(const char *path, Allocation **out);
/* Whether it has a lease, without which it follows its file. See take_lease. */
bool is_leased(const Allocation *mapping);
/* As it was given. It lasts as long as the mapping. */
const char *mapped_path(const Allocation *mapping);
