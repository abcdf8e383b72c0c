/* A hash wide enough to stand for what was hashed. */
#pragma once

#include "dialects/core/support/base.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

typedef XXH128_hash_t Fingerprint;

static inline Fingerprint fingerprint_of(Text text) { return XXH3_128bits(text.data, text.length); }
static inline bool same_fingerprint(Fingerprint a, Fingerprint b) { return XXH128_isEqual(a, b); }

/* Of the pieces end to end. */
static inline Fingerprint fingerprint_of_pieces(const Text *pieces, size_t count, uint64_t seed) {
    XXH3_state_t state = {0};
    XXH3_128bits_reset_withSeed(&state, seed);
    for (size_t i = 0; i < count; i++)
        XXH3_128bits_update(&state, pieces[i].data, pieces[i].length);
    return XXH3_128bits_digest(&state);
}

/* Makes `*print` stand for what it did, followed by `text`. */
static inline void add_to_fingerprint(Fingerprint *print, Text text) {
    Fingerprint both[] = {*print, fingerprint_of(text)};
    *print = XXH3_128bits(both, sizeof both);
}

#define BYTES_OF(object) ((Text){(const char *)&(object), sizeof(object)})
