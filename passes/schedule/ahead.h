/* Lets a kernel have work on its weights done ahead, by the load function. */
#pragma once

#include "passes/schedule/kernel.h"

/* Whether the load's elements are known at load time. Its offset and extents may depend on the
 * loops around the kernel, if their bounds are constants and their turns read little twice. */
bool is_known_constant(const Kernel *kernel, const Node *load);

/* Code in the load function that runs once for each turn of those loops. */
typedef struct Ahead {
    Builder b;
    Kernel kernel; /* the loops as they are in that turn, and the load as its only node */
    Access to;     /* where that turn's memory starts, for that code */
    Access result; /* and for the call */
    TaskScope tasks;
    Sweep turns;
    Op *guard;
} Ahead;

/* For a known load. Sets aside `count` elements of its type for each turn, and opens the code that
 * fills them. False, with only `result` set, if that code is there already: `layout` tells apart
 * the forms that one load may be given. */
bool ahead_begin(Builder *b, const Kernel *kernel, const Node *load, int64_t count, Ints layout,
                 Ahead *out);
void ahead_end(Ahead *ahead);

/* `layout` with the base and offset of `start`. */
static inline Access placed_at(Access layout, Access start) {
    layout.base = start.base;
    layout.offset = start.offset;
    return layout;
}

/* The most that one of a known load's extents can be. */
int64_t extent_bound(Mixed extent);
