/* A vector held as pieces: short 1-D vectors that fit a few registers. Each row is one piece, or
 * several if it is long, so the cost of compiling stays in step with the number of elements. */
#pragma once

#include "dialects/arith/arith.h"
#include "dialects/memref/slice.h"
#include "dialects/vector/lanes.h"
#include "passes/pass.h"

enum { MAX_PIECE_LANES = 128 };

/* A vector of rank 0 has one piece of one lane. A scalar is its own piece. */
typedef struct Pieces {
    const Type *type;
    Value **items; /* in row-major order */
    size_t count;
} Pieces;

typedef struct Splitter {
    Builder *b; /* before the op that is being lowered */
    Arena *arena;
    Map known;   /* a value to its Pieces */
    Map buffers; /* a large vector to the buffer that it lives in */
    OpList placeholders;
} Splitter;

/* pieces.c */

static inline int64_t row_length(const Type *type) {
    return rank_of(type) ? size_of_dim(type, rank_of(type) - 1) : 1;
}
static inline size_t pieces_per_row(const Type *type) {
    return (size_t)ceil_div_i64(row_length(type), MAX_PIECE_LANES);
}
/* Whether it is anything but its own one piece. */
static inline bool needs_splitting(const Type *type) {
    return is_vector(type) && (rank_of(type) != 1 || row_length(type) > MAX_PIECE_LANES);
}

/* The lane of the whole at which a piece starts, and the piece in which a lane lies. */
int64_t piece_start(const Type *type, size_t piece);
size_t piece_at(const Type *type, int64_t lane);
const Type *piece_type(const Type *type, size_t piece);
/* The coordinates of a piece's first lane. */
void piece_position(const Type *type, size_t piece, int64_t position[MAX_RANK]);

/* Whose items are yet to be filled in. */
Pieces new_pieces(Splitter *s, const Type *type);
Pieces pieces_of(Splitter *s, Value *value);
/* A stand-in for a vector that is held as `parts`: its pieces, or its buffer. */
Value *placeholder_for(Splitter *s, const Type *type, Values parts);
/* A stand-in from which pieces_of gets the pieces back at no cost. */
Value *join(Splitter *s, Pieces pieces);
/* Builds the vectors whose stand-ins are still used, and erases the stand-ins. */
void finish_placeholders(Splitter *s);
/* Several 1-D vectors end to end. */
Value *concatenate(Builder *b, Values rows);

/* Allocated once, at the start of the enclosing stack scope. */
Value *stack_array(Builder *b, const Type *memref);
/* A flat one, with room for the lanes of `type`. */
Value *stack_buffer(Builder *b, const Type *type);
/* One that holds the pieces. */
Value *spill(Builder *b, Pieces pieces);
void store_pieces(Builder *b, Pieces pieces, Value *buffer, Value *offset);
Pieces load_pieces(Splitter *s, const Type *type, Value *buffer, Value *offset);

/* moves.c */

/* Where a vector's points lie among the lanes of `shape`, which has its dimensions `order`. Along
 * any other they stay the same. */
Strides unpermuted_lanes(Ints shape, Ints order);

/* Lane i of the result is lane picks[i] among those of `sources`, laid end to end. */
Pieces move_lanes(Splitter *s, const Pieces *sources, size_t count, Ints picks, const Type *type);
/* The result has each point of its shape from the lane that `layout` gives. */
Pieces view_lanes(Splitter *s, Pieces source, const Strides *layout, const Type *type);
/* The lanes from `first` on, in the shape of `type`. */
Pieces take_lanes(Splitter *s, Pieces source, int64_t first, const Type *type);
Pieces transpose_pieces(Splitter *s, Pieces source, Ints permutation);

/* Each of the rest returns what replaces the op's results, or gives it in `out`. */

Values lower_lane_move(Splitter *s, const Op *op);

/* accesses.c */
Status lower_access(Splitter *s, Op *op, Value **out);

/* products.c */
Status lower_contract(Splitter *s, const Op *op, Value **out);
Value *lower_outerproduct(Splitter *s, const Op *op);
/* `acc` combined with lhs * rhs. */
Value *multiply_into(Builder *b, CombiningKind kind, Value *lhs, Value *rhs, Value *acc);

/* reductions.c */
Value *lower_reduction(Splitter *s, const Op *op); /* of one dimension or several */
Values lower_scan(Splitter *s, const Op *op);
DimSet reduced_dims(const Op *op);
Value *combine(Builder *b, CombiningKind kind, Value *lhs, Value *rhs);
/* All the lanes, in order where that matters, starting with `acc` unless it is NULL. */
Value *reduce_pieces(Builder *b, CombiningKind kind, Pieces source, Value *acc, uint32_t fastmath);
