/* LLVM's time grows faster than a function's length, so a long function is compiled in pieces. */
#pragma once

#include "dialects/core/edit/builder.h"

typedef bool (*KernelTest)(const Op *op);

/* Wraps runs of the ops in each long block in pieces, which are to run as kernels. Such an op
 * counts as one, as does any for which `is_kernel` holds. Small loops that are not scheduled become
 * pieces too, among much code that is. */
void outline_long_blocks(Op *function, KernelTest is_kernel);
bool is_piece(const Op *op);

/* Moves what it can of a body of very many blocks into scf.execute_region ops in the first. */
void gather_sections(Op *function);

/* Makes a tree of short switches from each scf.index_switch of very many ops. */
void split_long_switches(Op *function);

/* An scf.execute_region of blocks that no op owns, the last of which has no terminator yet. It
 * yields `first`, then each of their values that is used elsewhere. */
Op *enclose_region(Builder *b, Region *region, Values first);
