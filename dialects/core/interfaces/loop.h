/* Loops that count between bounds which are values. flow.h says what they carry. */
#pragma once

#include "dialects/core/interfaces/flow.h"

/* One of each for each index. */
typedef struct Space {
    Values lower, upper, step;
} Space;

/* A loop that is not parallel is a CONTROL_FOR, with one index. */
typedef struct LoopLike {
    bool is_parallel; /* its iterations may run in any order, or at once */
    bool reduces;     /* its terminator combines the results, so its body takes only indices */
    /* Only a parallel loop builds anything: the constants that it keeps in attributes. */
    Space (*space)(Builder *b, const Op *loop);
    bool (*is_unsigned)(const Op *loop); /* NULL if it always compares its bounds as signed */
} LoopLike;

/* `op` may be NULL in all three. */
static inline bool is_counted_loop(const Op *op) { return op && op->info->def->loop; }
static inline bool is_parallel_loop(const Op *op) {
    return is_counted_loop(op) && op->info->def->loop->is_parallel;
}
static inline bool is_sequential_loop(const Op *op) {
    return is_counted_loop(op) && !op->info->def->loop->is_parallel;
}

static inline Space space_of(Builder *b, const Op *loop) {
    return loop->info->def->loop->space(b, loop);
}

Values indices_of(const Op *loop);

typedef struct LoopBounds {
    Value *lower, *upper, *step;
    bool is_unsigned;
} LoopBounds;

/* For a sequential loop. */
LoopBounds loop_bounds(const Op *loop);
/* How often it runs; false unless its bounds are constants and its step is positive. */
bool constant_trip_count(const Op *loop, uint64_t *out);
/* The sequential loops within `root`, outer ones first, in scratch memory. */
OpList sequential_loops(const Op *root);
