/* The parts of the verifier. */
#pragma once

#include "dialects/core/verify/verifier.h"

/* The op by itself: its parts against its row, and the shapes of an OP_ELEMENTWISE. */
MUST_USE Status verify_row(const Op *op);
/* The symbols defined and used within `root`. */
MUST_USE Status verify_symbols(const Op *root);

static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }
