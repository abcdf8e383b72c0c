/* The disk cache: a folder with a file for each artifact, which any number of processes may share.
 *
 * An entry is written under another name and renamed, so no reader sees part of one, and nothing
 * is locked. It ends in a checksum of itself and its key. Its time is that of its last use. */
#pragma once

#include "engine/fingerprint.h"
#include "jit/runtime/error.h"
#include "jit/runtime/memory.h"

typedef struct Cache {
    const Heap *heap;
    char *folder; /* absolute; NULL if there is no cache */
    int64_t limit;
    _Atomic int64_t room; /* that may be filled before the folder is measured again */
} Cache;

/* What was stored under `key`, for allocation_release; NULL if that cannot be had whole. */
MUST_USE Allocation *cache_fetch(const Cache *cache, Fingerprint key);
/* Stores the pieces end to end, unless they pass the limit, and evicts the least recently used. */
MUST_USE kiln_error *cache_store(Cache *cache, Fingerprint key, const Text *pieces, size_t count);
