/* Prints what a call returned, for programs to read. */
#pragma once

#include "api/cli/values/values.h"

/* One line: a scalar as mlir-runner prints it, and an array as nested lists. */
void print_result(FILE *out, const kiln_value *value);
/* With the fewest digits that read back as the same float. */
void print_shortest(FILE *out, kiln_element element, double number);
