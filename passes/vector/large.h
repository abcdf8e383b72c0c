/* A vector that is too large for registers lives in a flat buffer of its own, and the ops on it are
 * loops over scalars, which LLVM vectorizes. So its size adds nothing to the time to compile. */
#pragma once

#include "dialects/scf/scf.h"
#include "passes/vector/pieces.h"

enum { MAX_REGISTER_LANES = 1024, MAX_REGISTER_PIECES = 128 };

static inline bool is_large(const Type *type) {
    return is_vector(type) && (lane_count(type) > MAX_REGISTER_LANES ||
                               piece_at(type, lane_count(type)) > MAX_REGISTER_PIECES);
}

/* A loop for each dimension of a shape. */
typedef struct ShapeLoops {
    size_t depth;
    Loop loops[MAX_RANK];
} ShapeLoops;

ShapeLoops nest_begin(Builder *b, Ints shape);
void nest_end(Builder *b, const ShapeLoops *nest);
/* The lane that `layout` gives for the iteration. */
Value *nest_lane(Builder *b, const ShapeLoops *nest, const Strides *layout);
Value *load_lane(Builder *b, const ShapeLoops *nest, Value *buffer, const Strides *layout);
void store_lane(Builder *b, const ShapeLoops *nest, Value *item, Value *buffer,
                const Strides *layout);

/* A buffer that holds the scalar or vector, and must not be written. */
Value *buffer_holding(Splitter *s, Value *value);
/* A new buffer with a copy of it. */
Value *copy_to_buffer(Splitter *s, Value *value);
/* The value of that type that is in `buffer`, which is not written again. */
Value *value_in_buffer(Splitter *s, const Type *type, Value *buffer);

/* Rewrites the constants and the private functions that would need a large vector whole. */
void keep_large_values_in_memory(Op *module);

/* Both return false, and do nothing, for an op that they have no loops for. */
bool lower_large(Splitter *s, Op *op);
bool lower_large_access(Splitter *s, Op *op);

/* For a vector.extract or vector.insert of any size and position. */
Value *lower_through_buffer(Splitter *s, const Op *op);
