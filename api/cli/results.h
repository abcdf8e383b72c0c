/* Shows what a call returned. */
#pragma once

#include <kiln/kiln.h>
#include <stdio.h>

/* One line: a scalar as mlir-runner prints it, and an array as nested lists. */
void print_result(FILE *out, const kiln_value *value);
