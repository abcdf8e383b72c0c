/* Prints what a call returned, for programs to read. */
#pragma once

#include "api/cli/values/values.h"

/* One line: a scalar as mlir-runner prints it, and an array as nested lists. */
void print_result(FILE *out, const kiln_value *value);
enum { FLOAT_TEXT_ROOM = 32 };
/* Writes the fewest digits that read back as the same float, and returns `text`. */
const char *shortest_text(char text[FLOAT_TEXT_ROOM], kiln_element element, double number);
/* The fewest significant digits that tell a finite float from every other of its kind. */
int shortest_digits(kiln_element element, double number);
