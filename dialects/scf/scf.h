/* The scf dialect: structured loops and conditionals. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

extern const Dialect scf_dialect;

enum {
    SCF_CONDITION = FIRST_CODE(DIALECT_SCF),
    SCF_EXECUTE_REGION,
    SCF_FOR,
    SCF_FORALL,
    SCF_FORALL_IN_PARALLEL,
    SCF_IF,
    SCF_INDEX_SWITCH,
    SCF_PARALLEL,
    SCF_REDUCE,
    SCF_REDUCE_RETURN,
    SCF_WHILE,
    SCF_YIELD,
};

/* Operand groups. A for's body takes the index, then the carried values; it compares its bounds as
 * signed unless it has the unit attribute `unsignedCmp`. */
enum { FOR_LOWER, FOR_UPPER, FOR_STEP, FOR_INITS };
enum { PARALLEL_LOWER, PARALLEL_UPPER, PARALLEL_STEP, PARALLEL_INITS };
/* A forall's body takes the indices, then the shared outputs. */
enum { FORALL_LOWER, FORALL_UPPER, FORALL_STEP, FORALL_OUTPUTS };
enum { CONDITION_HOLDS, CONDITION_FORWARDED };

/* Regions. The else region is empty where there is none. An index_switch has its default first,
 * then a region for each of op_ints(op, "cases"). */
enum { IF_THEN, IF_ELSE };
enum { WHILE_BEFORE, WHILE_AFTER };
enum { INDEX_SWITCH_DEFAULT, INDEX_SWITCH_FIRST_CASE };

/* A unit attribute of an scf.for that a pass made and has tuned. Its step is positive, and it is
 * neither polled for cancellation nor unrolled or vectorized again. */
#define SCHEDULED_LOOP "kiln.scheduled"
/* A unit attribute of an scf.for whose carried values are better left out of one vector. */
#define SCALAR_CARRIES "kiln.scalar_carries"
/* A unit attribute of an scf.for that does little of the work, so that it is not worth unrolling.
 */
#define RARE_LOOP "kiln.rare"

/* A unit attribute of an scf.for that stands for a reduction loop of a structured op. Its float
 * sums may be reordered as that op's may, and its upper bound is not negative. */
#define REDUCTION_LOOP "kiln.reduction"

/* A unit attribute of an scf.forall whose iterations are tiles that fit in a cache. */
#define TILE_LOOP "kiln.tiles"

typedef struct Loop {
    Op *op;
    Value *index;
    Values carried; /* the body's arguments after the index */
} Loop;

/* For an scf.for. */
Loop loop_of(Op *op);
/* The scf.for whose index `value` is, or NULL. */
Op *loop_indexed_by(const Value *value);
/* How often an scf.for runs; false unless its bounds are constants and its step is positive. */
bool constant_trip_count(const Op *op, uint64_t *out);

/* The operands of the terminator of a region's first block. */
static inline Values yielded_by(const Op *op, size_t region) {
    return body_of(op, region)->last->operands;
}

/* The bounds of an scf.parallel or scf.forall, one of each for each index. */
typedef struct Space {
    Values lower, upper, step;
} Space;

/* Builds the constants that a forall keeps in its attributes. */
Space space_of(Builder *b, const Op *op);
/* Of an scf.parallel or scf.forall. */
Values indices_of(const Op *op);
/* The body's arguments that stand for a forall's outputs. */
Values forall_shared(const Op *forall);
/* The block of a forall's terminator, which holds its tensor.parallel_insert_slice ops. */
static inline Block *forall_inserts(const Op *forall) {
    return body_of(body_of(forall, 0)->last, 0);
}

/* `begin` moves the cursor into the body; `end` moves it past the op, and gives its results. */
Loop scf_for_begin(Builder *b, Value *lower, Value *upper, Value *step, Values initial);
Values scf_for_end(Builder *b, Loop loop, Values yielded);
Op *scf_if_begin(Builder *b, Value *condition, Types result_types);
void scf_else(Builder *b, Op *branch, Values yielded);
Values scf_if_end(Builder *b, Op *branch, Values yielded);
/* Builds an scf.parallel with no reductions, whose indices are indices_of() it. */
Op *scf_parallel_begin(Builder *b, Space space);
void scf_parallel_end(Builder *b, Op *parallel);
/* Builds an scf.forall whose indices count from 0 to `counts`. The cursor is before its terminator.
 */
Op *scf_forall_begin(Builder *b, Values counts, Values outputs);
