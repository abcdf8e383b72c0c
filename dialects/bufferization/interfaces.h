/* What the rows in bufferization.c tell the general passes. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"

extern const Bufferizable alloc_tensor_on_buffers, materialize_on_buffers, to_buffer_on_buffers,
    to_tensor_on_buffers;

unsigned usage_by_to_tensor(const Use *use);
