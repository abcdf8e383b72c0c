/* Register pressure. LLVM's optimizing back end is quadratic in the values that are live at once.
 * Code is wide if it has so many that nearly all must be on the stack anyway. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Both count what is nested, and what is used from outside. */
bool is_wide_op(const Op *op);
bool is_wide_block(const Block *block);
