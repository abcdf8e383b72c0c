/* A chain is a run of kernels that can go tile by tile along outer loops that they share, so that
 * what one writes is still in cache when the next reads it. */
#pragma once

#include "passes/schedule/overlap.h"

enum { LONGEST_CHAIN = 16 };

typedef struct Chain {
    const Kernel *kernels;
    size_t count;
    size_t shared_count;          /* the first kernel's outermost loops */
    LoopMap loops[LONGEST_CHAIN]; /* from those to each kernel's own */
    int64_t tile;                 /* along the last of them; the others go one at a time */
    bool has_reuse;
    bool is_flexible;   /* any tile keeps the vectors full */
    ValueList privates; /* the underlying buffers that nothing outside a tile needs */
} Chain;

typedef struct Surroundings {
    const Target *target;
    const Kernel *kernels;
    size_t count;
    const Map *temporaries; /* the underlying buffers that only these kernels touch */
    bool is_outermost;      /* not itself within a tile */
    bool may_use_threads;
} Surroundings;

/* The longest chain from kernel `first` that is worth tiling; failing that, one of a single kernel.
 */
Chain find_chain(const Surroundings *around, const Map *users, size_t first);

/* For each temporary, a Range of the kernels that touch it. */
Map find_users(const Surroundings *around);

/* chain_build.c. Builds all the kernels: at the cursor, or if there is none, each at its own op. */
void build_kernels(const Surroundings *around, Builder *cursor);
