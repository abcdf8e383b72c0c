/* What ops do with tensors, as the in-place analysis sees it. It is worked out from their rows. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/linalg/linalg.h"
#include "dialects/tensor/tensor.h"

/* The use of what `tensor` is an update of, or the start of a loop that carries it and cannot
 * change its shape; or NULL. */
Use *earlier_version(const Value *tensor);

typedef enum TensorAccess {
    ACCESS_SHAPE,     /* takes no more than its sizes */
    ACCESS_READ,      /* or passes it on */
    ACCESS_UPDATE,    /* a result is this tensor, with some elements changed */
    ACCESS_OVERWRITE, /* likewise, with all of them changed and none read */
} TensorAccess;

/* For a tensor operand. What a call does depends on its callee, so here it reads. */
TensorAccess access_of(const Use *use);
/* Whether the op would write to this tensor's buffer if it could: a loop owns what it carries. */
bool wants_to_write(const Use *use);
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
