/* What each op does with the arrays that it takes: the only place that knows them all. */
#pragma once

#include "dialects/linalg/linalg.h"
#include "dialects/tensor/tensor.h"

typedef LIST(Use *) UseList;

static inline bool any_tensor(Values values) {
    for (size_t i = 0; i < values.count; i++)
        if (is_tensor(type_of(values.items[i])))
            return true;
    return false;
}

/* How an op runs its regions. */
typedef enum Control {
    CONTROL_OTHER,  /* any number of times, perhaps at once; or it has none */
    CONTROL_CHOICE, /* one of them at most, once */
    CONTROL_FOR,
    CONTROL_WHILE,
} Control;

Control control_of(const Op *op);

/* The arguments of a for's body that its last operands start, one for each result. */
Values carried_by(const Op *loop);
static inline Use *loop_start(const Op *loop, size_t slot) {
    return &loop->uses[loop->operands.count - loop->results.count + slot];
}

/* The block arguments and results that an operand becomes by way of control flow or a select. They
 * always have one type. */
typedef struct Targets {
    Value *items[3];
    size_t count;
} Targets;

Targets targets_of(const Use *use);
/* The same, but none if they are all unused. */
Targets used_targets_of(const Use *use);

/* The array whose memory `result` shows, whole or in part; or NULL. */
Value *viewed_by(const Value *result);
/* The use of the tensor that `result` is an update of; or NULL. */
Use *updated_use(const Value *result);

/* The same, or else the start of a loop that carries `tensor` and cannot change its shape. */
Use *earlier_version(const Value *tensor);

typedef enum Access {
    ACCESS_SHAPE,     /* takes no more than its sizes */
    ACCESS_READ,      /* or passes it on */
    ACCESS_UPDATE,    /* a result is this tensor, with some elements changed */
    ACCESS_OVERWRITE, /* likewise, with all of them changed and none read */
} Access;

/* For a tensor operand. What a call does depends on its callee, so here it reads. */
Access access_of(const Use *use);
/* Whether the op would write to this tensor's buffer if it could: a loop owns what it carries. */
bool wants_to_write(const Use *use);
/* For a memref operand of anything but a call of a defined function. */
bool may_write_memory(const Use *use);
/* Whether `input` and `output` are operands of a loop nest that visits each element of both once,
 * and at the same time. */
bool runs_in_lockstep(const Use *input, const Use *output);
/* Whether bufferization has a rule for an op that takes or makes tensors. */
bool has_model(const Op *op);

/* Whether a tensor's contents are unspecified. */
bool is_undefined(const Value *tensor);
/* Whether it is unspecified, a fill or a splat, so that making it again beats copying it. */
bool is_cheap(const Value *tensor);
/* Makes a cheap tensor again, from a tensor.empty of its own. */
Value *remake(Builder *b, Value *tensor);
