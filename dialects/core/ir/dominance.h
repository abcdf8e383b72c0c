/* Dominance between blocks, and between definitions and uses. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Analyses each region on first use, in scratch memory, and holds while its blocks and branches
 * stay as they are. Starts as {0}. */
typedef struct Dominance {
    Map nodes;
} Dominance;

/* The blocks that the entry reaches, each after its dominators, in scratch memory. */
BlockList reverse_postorder(const Region *region);

/* For two blocks of one region. Every block dominates itself, and any that is unreachable. */
bool block_dominates(Dominance *dominance, const Block *a, const Block *b);
/* Whether `user` may take `value` as an operand. */
bool value_dominates(Dominance *dominance, const Value *value, const Op *user);
