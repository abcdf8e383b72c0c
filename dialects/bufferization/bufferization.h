/* The bufferization dialect: bridges between tensors and buffers. */
#pragma once

#include "dialects/core/builder.h"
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
