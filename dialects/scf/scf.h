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

/* A unit attribute of an scf.for that a pass made and has tuned. Its step is positive, and it is
 * neither polled for cancellation nor unrolled or vectorized again. */
#define SCHEDULED_LOOP "kiln.scheduled"

typedef struct Loop {
    Op *op;
    Value *index;
    Values carried; /* the body's arguments after the index */
} Loop;

/* `begin` moves the cursor into the body; `end` moves it past the op, and gives its results. */
Loop scf_for_begin(Builder *b, Value *lower, Value *upper, Value *step, Values initial);
Values scf_for_end(Builder *b, Loop loop, Values yielded);
Op *scf_if_begin(Builder *b, Value *condition, Types result_types);
void scf_else(Builder *b, Op *branch, Values yielded);
Values scf_if_end(Builder *b, Op *branch, Values yielded);
