/* How much work a loop holds, and whether threads may share it. */
#pragma once

#include "dialects/arith/counts.h"
#include "dialects/core/ir/symbols.h"

/* Roughly the cycles of one run of `op`'s body, and at least 1. The cursor is before `op`. */
Value *build_body_cost(Builder *b, const Op *op);

/* What the order of a module's ops can be seen through: prints, and calls that leave it. */
typedef struct Ordering {
    Symbols symbols;
    Map ordered_functions;
} Ordering;

Ordering analyse_ordering(Op *module);
/* Whether something within `op` prints, or calls a function that prints or is not in the module. */
bool must_keep_order(Ordering *ordering, const Op *op);
