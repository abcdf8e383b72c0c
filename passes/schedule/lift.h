/* Reads a linalg.generic on memrefs as a Kernel. */
#pragma once

#include "passes/schedule/kernel.h"

/* Branches in the body become masks, and one nest of scf.for there becomes the reduction. False if
 * the body has other regions or effects, or if the outputs are not tiled alike; it may have built
 * unused index arithmetic.
 * A dynamic innermost stride is assumed to be 1, except in a fallback. */
bool lift_kernel(const PassOptions *options, Symbols *symbols, Op *generic, bool is_fallback,
                 Kernel *out);
