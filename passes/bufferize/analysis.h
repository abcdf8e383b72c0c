/* The state of the in-place analysis of one function. */
#pragma once

#include "passes/bufferize/aliases.h"
#include "passes/bufferize/bufferize.h"

typedef LIST(Storage *) StorageList;

typedef struct Analysis {
    Aliases aliases;
    Program *program;
    BufferPlan *plan;
    Function *function;
    Storage *constants;
    Map joins;     /* by the value that they define */
    Map is_header; /* the blocks that a branch comes back to */
    StorageList loans, open_loans;
    Map restricted; /* a memref to the StorageList of its `restrict` loans */
} Analysis;

static inline Tensor *tensor_at(Analysis *analysis, const Use *use) {
    return tensor_of(&analysis->aliases, used_value(use));
}

static inline bool takes_tensor(const Use *use) { return is_tensor(type_of(used_value(use))); }

/* claims.c */

/* Makes the operand a tensor whose `window` may be written, by a copy if it must, and returns it.
 * If `lent` is NULL the buffer is wanted outright. Otherwise it may be one that someone else still
 * has a claim on, and then its storages are added to `lent`. */
Tensor *claim(Analysis *analysis, Use *use, const Window *window, Storages *lent);
/* What stands in the way of a claim, if anything. */
Conflict conflict_of(Analysis *analysis, const Use *use, const Window *window);
/* Records that a claimed tensor's buffer goes on under another name. */
void give_away(const Tensor *tensor);
/* Makes the operand a copy, for a reason that completes "copy of %x: ...". */
Tensor *copy_operand(Analysis *analysis, Use *use, const char *reason);

/* `value` has the very buffer of `earlier`. */
void hold_same(Analysis *analysis, Value *value, const Tensor *earlier);
/* `value` has a buffer of its own, or else one of `others`. */
void hold_any(Analysis *analysis, Value *value, const Storages *others);

/* A join is a value that is one of several tensors, according to the path taken. */
void arrive_at_join(Analysis *analysis, const Use *use, Value *target);
/* Windows born at `inner` or later are not visible where `target` is defined. */
void finish_join(Analysis *analysis, Value *target, Time inner);

/* calls.c */
void summarize_reentered(Program *program);
void enter_function(Analysis *analysis);
void analyse_return(Analysis *analysis, Op *op);
void leave_function(Analysis *analysis);
void analyse_call(Analysis *analysis, Op *op);

/* loans.c */
void analyse_to_tensor(Analysis *analysis, Op *op);
/* Has each loan copied whose tensors would see what `op` does to memory. */
void protect_loans(Analysis *analysis, const Op *op);
/* For a storage whose tensors outlive the function. */
void end_loan(Analysis *analysis, const Storage *storage);
/* For a memref.alloca_scope, whose results outlive what it allocates. */
void end_stack_loans(Analysis *analysis, const Op *scope);
