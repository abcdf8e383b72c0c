/* The scf dialect: structured loops and conditionals. */
#pragma once

#include "dialects/core/interfaces/loop.h"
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
enum { INDEX_SWITCH_DEFAULT, INDEX_SWITCH_FIRST_CASE };

/* A unit attribute of an scf.for that a pass made and has tuned. Its step is positive, and it is
 * neither polled for cancellation nor unrolled or vectorized again. */
#define SCHEDULED_LOOP "kiln.scheduled"
/* A unit attribute of an scf.for whose carried values are better left out of one vector. */
#define SCALAR_CARRIES "kiln.scalar_carries"
/* A unit attribute of an scf.for that is not worth unrolling or vectorizing: it seldom runs, or has
 * been widened, or cannot be. */
#define SETTLED_LOOP "kiln.settled"

/* A unit attribute of an scf.for that stands for a reduction loop of a structured op. Its float
 * sums may be reordered as that op's may, and its upper bound is not negative. */
#define REDUCTION_LOOP "kiln.reduction"

/* A unit attribute of an scf.for on tensors, each of whose iterations updates other elements. */
#define DISJOINT_UPDATES "kiln.disjoint_updates"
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
