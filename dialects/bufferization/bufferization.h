/* The bufferization dialect: bridges between tensors and buffers. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/ids.h"

extern const Dialect bufferization_dialect;

enum {
    BUFFERIZATION_ALLOC_TENSOR = FIRST_CODE(DIALECT_BUFFERIZATION),
    BUFFERIZATION_CLONE,
    BUFFERIZATION_DEALLOC,
    BUFFERIZATION_DEALLOC_TENSOR,
    BUFFERIZATION_MATERIALIZE_IN_DESTINATION,
    BUFFERIZATION_TO_BUFFER,
    BUFFERIZATION_TO_TENSOR,
};

/* Operand groups. */
enum { ALLOC_TENSOR_SIZES, ALLOC_TENSOR_COPY, ALLOC_TENSOR_SIZE_HINT };
enum { MATERIALIZE_SOURCE, MATERIALIZE_DEST };
enum { DEALLOC_MEMREFS, DEALLOC_CONDITIONS, DEALLOC_RETAINED };

/* A boolean in a function's `arg_attrs`: whether it may update that tensor in place. */
#define WRITABLE_ARGUMENT "bufferization.writable"

/* Whether it is a new tensor that nothing has written. */
static inline bool is_unwritten(const Value *tensor) {
    const Op *allocation = defined_by(tensor, BUFFERIZATION_ALLOC_TENSOR);
    return allocation ? !operand(allocation, ALLOC_TENSOR_COPY) : defined_as_empty(tensor) != NULL;
}
