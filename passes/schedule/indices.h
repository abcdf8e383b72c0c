/* Arithmetic and loops on indices that may be static. None of the indices is negative, strides and
 * offsets apart. */
#pragma once

#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/slice.h"
#include "dialects/scf/scf.h"

static inline bool is_static(Mixed index) { return !index.value; }
/* For cost models, which take what is dynamic to be fairly large, unless it has a bound. */
int64_t estimate(Mixed index);
static inline int64_t round_up(int64_t size, int64_t unit) {
    return ceil_div_i64(size, unit) * unit;
}

/* A recent user of `value` whose results can be used at the cursor, or NULL. The accesses of a tile
 * share most of their arithmetic, and every later pass pays for each op that is built again. */
typedef bool (*UserTest)(const Op *user, const void *data);
Op *earlier_user(const Builder *b, const Value *value, OpCode code, UserTest is_wanted,
                 const void *data);

Mixed mixed_sub(Builder *b, Mixed lhs, Mixed rhs);
Mixed mixed_min(Builder *b, Mixed lhs, Mixed rhs);
Mixed mixed_max(Builder *b, Mixed lhs, Mixed rhs);
Mixed mixed_div(Builder *b, Mixed lhs, Mixed rhs);
Mixed mixed_rem(Builder *b, Mixed lhs, Mixed rhs);
Mixed mixed_if_less(Builder *b, Mixed lhs, Mixed rhs, Mixed then, Mixed otherwise);
Mixed mixed_ceil_div(Builder *b, Mixed lhs, int64_t rhs);
/* base + index * stride */
Mixed mixed_advance(Builder *b, Mixed base, Mixed index, Mixed stride);
/* The length of the block of `size` at `start`; static if the blocks divide `extent` evenly. */
Mixed block_length(Builder *b, Mixed extent, Mixed start, int64_t size);
/* For blocks whose `size` may be dynamic, or 0 for all at once. */
Mixed piece_length(Builder *b, Mixed extent, Mixed start, Mixed size);
Mixed longest_piece(Builder *b, Mixed extent, Mixed size);

/* Both look through products, and say false when in doubt. */
bool same_index(Mixed a, Mixed b);
bool is_product(Mixed product, Mixed a, Mixed b);

/* A SCHEDULED_LOOP, or nothing where that would run exactly once. */
typedef struct Sweep {
    Loop loop;
    Mixed index;
    Values carried;
} Sweep;

Sweep sweep_begin(Builder *b, Mixed first, Mixed end, int64_t step, Values initial);
/* The same, with a positive step that may be dynamic. */
Sweep sweep_by(Builder *b, Mixed first, Mixed end, Mixed step, Values initial);
Values sweep_end(Builder *b, Sweep sweep, Values yielded);

/* A range of tasks: on the thread pool if that may pay, else all of them in a scope of their own.
 * Scratch memory taken within it ends with it. */
typedef struct TaskScope {
    Op *op;
    Mixed first, end;
} TaskScope;

TaskScope tasks_begin(Builder *b, Mixed count, Mixed cycles_each, bool may_use_threads);
void tasks_end(Builder *b, TaskScope scope);
Value *scratch_row(Builder *b, const Type *element, Mixed length);
