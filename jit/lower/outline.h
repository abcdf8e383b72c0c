/* LLVM's time grows faster than a function's length, so a long function is compiled in pieces. */
#pragma once

#include "dialects/core/ir.h"

typedef bool (*KernelTest)(const Op *op);

/* Wraps runs of the ops in each long block in pieces, which are to run as kernels. Such an op
 * counts as one, as does any for which `is_kernel` holds. */
void outline_long_blocks(Op *function, KernelTest is_kernel);
bool is_piece(const Op *op);
