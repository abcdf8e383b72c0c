/* Numbers and nested lists of them, as Python writes them: 3, [[1, 2], [3, 4]], 1+2j, nan, true. */
#pragma once

#include "api/cli/values/values.h"

/* A dense array, of rank 0 for a lone number. With no `wanted` type its elements are i1, i64, f64
 * or complex<f64>: the first that holds them all. */
MUST_USE kiln_error *read_literal(Text text, const kiln_type *wanted, kiln_value *out);

/* Whether the type's integers take either sign. */
bool is_signless(const kiln_type *type);
