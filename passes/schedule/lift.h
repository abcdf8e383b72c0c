/* Reads a linalg.generic on memrefs as a Kernel. */
#pragma once

#include "passes/schedule/kernel.h"

/* `layouts` remembers the sizes and strides of the buffers seen so far in one block, so that equal
 * ones are the same values. False if the op has a map that is not linear, a body with effects or
 * regions, or outputs that are not tiled alike; it may have built unused index arithmetic. */
bool lift_kernel(const PassOptions *options, Symbols *symbols, Map *layouts, Op *generic,
                 Kernel *out);
