/* Bufferization: which tensors an op updates, and what it becomes once tensors are buffers. What it
 * reads is in memory.h, what it views in view.h, and what it passes on in flow.h. */
#pragma once

#include "dialects/core/interfaces/loop.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"

/* One op's conversion. The pass has already added the copies that let it work in place. */
typedef struct Bufferizer {
    Op *op;
    Builder *b;     /* before it */
    Map *buffers;   /* of tensors; one whose type has been changed where it stands is its own */
    bool is_done;   /* of an insertion: its source is already where it belongs */
    bool must_copy; /* of a view of a memref: that is written while the tensor is still in use */

    /* A tensor's buffer as a `type`, or with no gaps. Both copy it if its layout does not fit. */
    Value *(*fit)(struct Bufferizer *z, const Value *tensor, const Type *type);
    Value *(*dense)(struct Bufferizer *z, const Value *tensor);
    /* A type that admits each buffer that the tensor may turn out to have. */
    const Type *(*buffer_type)(struct Bufferizer *z, const Value *tensor);
    /* Tells a user who asked why a tensor is copied. `reason` follows the op's name. */
    void (*explain_copy)(struct Bufferizer *z, const Value *tensor, const char *reason);
} Bufferizer;

/* An op with neither `replace` nor `adapt` is rewritten to others before bufferization. */
typedef struct Bufferizable {
    uint8_t destination; /* by IN_GROUP: each result is that operand, with some elements changed */
    /* Whether it changes all of a destination's elements, and reads none. */
    bool (*overwrites)(const Use *destination);
    bool inserts_slice; /* of its first operand, in its second */
    bool is_empty; /* it takes the dynamic sizes of its result, whose elements are unspecified */

    /* Rewrites it, keeping its meaning, before the analysis. */
    void (*prepare)(Op *op);
    /* Builds what stands for its result, if it has one. The op is then erased. */
    Value *(*replace)(Bufferizer *z);
    /* In place of that, for an op that can take buffers as well as tensors. */
    void (*adapt)(Bufferizer *z);
    /* Runs once all else in the function has been converted. */
    void (*finish)(Op *op);
} Bufferizable;

#define BUFFERIZABLE(...) (&(const Bufferizable){__VA_ARGS__})

/* The use of the tensor that `result` is an update of, and that tensor; or NULL. */
Use *updated_use(const Value *result);
Value *updated_tensor(const Value *result);
bool is_updated(const Use *use);

static inline bool inserts_slice(const Op *op) {
    return op->info->def->bufferize && op->info->def->bufferize->inserts_slice;
}

/* The op that makes `tensor`, if that is an empty one; else NULL. */
static inline Op *defined_as_empty(const Value *tensor) {
    const Bufferizable *row = tensor->op ? tensor->op->info->def->bufferize : NULL;
    return row && row->is_empty ? tensor->op : NULL;
}

/* Whether it is a loop whose iterations all write to the tensors that its body takes. */
static inline bool shares_outputs(const Op *op) {
    return is_parallel_loop(op) && op->info->def->bufferize;
}

/* For the hooks. NULL for an operand that is no tensor. */
static inline Value *operand_buffer(const Bufferizer *z, size_t index) {
    return map_get(z->buffers, z->op->operands.items[index]);
}

void set_buffer(Bufferizer *z, Value *tensor, Value *buffer);
/* Has the op take each tensor's buffer in its place. */
void take_buffers(Bufferizer *z);
/* The usual `adapt`: does that, and drops the results, which are its destinations' buffers. */
void work_in_place(Bufferizer *z);
/* Replaces an op by one like it that has no results. */
void drop_all_results(Op *op);
