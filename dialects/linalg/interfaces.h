/* What the rows in ops.c tell the general passes. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"

extern const MemoryAccess structured_memory, yielded_memory;
extern const Bufferizable structured_on_buffers;
