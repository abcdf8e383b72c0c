/* A hash wide enough to stand for what was hashed. */
#pragma once

#include "dialects/core/support/base.h"

#include <xxhash.h>

typedef XXH128_hash_t Fingerprint;

static inline Fingerprint fingerprint_of(Text text) { return XXH3_128bits(text.data, text.length); }
static inline bool same_fingerprint(Fingerprint a, Fingerprint b) { return XXH128_isEqual(a, b); }

/* Makes `*print` stand for what it did, followed by `text`. */
static inline void add_to_fingerprint(Fingerprint *print, Text text) {
    Fingerprint both[] = {*print, fingerprint_of(text)};
    *print = XXH3_128bits(both, sizeof both);
}

#define BYTES_OF(object) ((Text){(const char *)&(object), sizeof(object)})
