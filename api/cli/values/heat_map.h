/* Draws a matrix on standard output: in colour on a terminal, and else in characters. */
#pragma once

#include "api/cli/values/values.h"

/* Dimensions of size 1 do not count. In a large matrix, a cell shows the mean of a block. */
MUST_USE kiln_error *draw_heat_map(const kiln_value *value);
