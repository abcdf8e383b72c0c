/* The state of the conversion from tensors to buffers. */
#pragma once

#include "passes/bufferize/layouts.h"

typedef struct Converter {
    Program *program;
    BufferPlan *plan;
    Layouts layouts;
    Map buffers; /* of tensors; one whose type has been changed where it stands is its own */
    Map globals;
    Map owned; /* the loop arguments that were tensors */
    Op *op;    /* in hand */
    Builder builder;
    Status status;
} Converter;

static inline Value *buffer_of(const Converter *c, const Value *tensor) {
    return map_get(&c->buffers, tensor);
}

static inline Value *buffer_at(const Converter *c, size_t index) {
    return buffer_of(c, c->op->operands.items[index]);
}

/* convert_ops.c */

/* The buffer of `tensor` as a `type`, by a copy if its layout does not fit. */
Value *fit(Converter *c, const Value *tensor, const Type *type);
/* Converts the op in hand and returns true, if it is one that makes, views, reads or updates. */
bool convert_data_op(Converter *c);
