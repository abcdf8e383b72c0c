/* Packs buffers of static size into one allocation, by their sizes and lifetimes. */
#pragma once

#include "dialects/core/edit/builder.h"

/* An allocation, and the steps in which it is in use: from `birth` up to but not at `death`. */
typedef struct Tenant {
    Op *alloc;
    int64_t bytes;
    size_t birth, death;
    struct Container *host;
    int64_t offset;
} Tenant;

typedef LIST(Tenant *) Tenants;

/* Replaces the temporaries in `tenants`, which are in the order of their births, by parts of an
 * arena that is allocated in `home`. The results among them lend their memory until they are born.
 */
void pack_into_arena(Block *home, Tenants tenants);
