/* Prints a value for a person. */
#pragma once

#include "api/cli/values/values.h"

/* An array as numpy.array2string(array, separator=", ") gives it. No newline follows. */
void print_pretty(FILE *out, const kiln_value *value);
