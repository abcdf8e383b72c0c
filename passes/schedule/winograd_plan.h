/* Decides whether a kernel is a convolution that Winograd's method makes faster, and in what
 * squares and blocks. */
#pragma once

#include "passes/schedule/kernel.h"
#include "passes/schedule/transforms.h"

/* The loops of the kernels that compute it. The first three count squares. */
enum { BATCH, DOWN, ACROSS, PLACES, LANES = PLACES, POINT, DEPTH };

typedef struct Winograd {
    Builder *b;
    const Target *target;
    const Kernel *kernel;
    const Node *total, *image, *weights;
    size_t places[PLACES], taps[PLACES], channel, feature; /* the kernel's loops, or NO_LOOP */
    int64_t side, points;                                  /* of a square: results, and inputs */
    int64_t block[PLACES], squares, width;                 /* the last is of features */
    int64_t channels, features, lanes;
    Transforms transforms;
} Winograd;

static inline Mixed extent_of(const Winograd *w, size_t place) {
    return w->places[place] == NO_LOOP ? mixed_int(1) : w->kernel->extents[w->places[place]];
}

static inline Mixed stride_of(const Node *node, size_t loop) {
    return loop == NO_LOOP ? mixed_int(0) : node->access->strides[loop];
}

static inline int64_t step_of(const Winograd *w, size_t place) {
    return place == BATCH ? 1 : w->side;
}

static inline int64_t size_of(const Winograd *w) { return (int64_t)storage_size(w->total->type); }

/* Fills in the rest of `w` from its first three fields. */
bool plan_winograd(Winograd *w);
