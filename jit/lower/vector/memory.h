/* The vector ops that touch memory. */
#pragma once

#include "dialects/vector/vector.h"
#include "jit/lower/lower.h"

Status lower_vector_access(Lowering *l, const Op *op, const IndexedAccess *access);
Status lower_vector_type_cast(Lowering *l, const Op *op);
