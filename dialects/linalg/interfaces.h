/* What the rows in ops.c tell the general passes. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "dialects/memref/checks.h"

extern const MemoryAccess structured_memory, yielded_memory;
extern const Bufferizable structured_on_buffers;

/* checks.c */
void check_structured(const ShapeCheck *s);
void check_tiling(const ShapeCheck *s);
