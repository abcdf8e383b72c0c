/* Scalar promotion: keeps an element that an inner loop updates in place in a register instead. */
#pragma once

#include "dialects/core/ir/ir.h"

/* Whether each pass of the scf.for writes one element, and uses no other of that memref. */
bool updates_one_element(const Op *loop);
/* For each such loop within `root`. Its memrefs must lie apart. */
void promote_elements(Op *root);
