/* Makes and reads the values that commands pass to functions. A scalar counts as rank 0. */
#pragma once

#include "dialects/core/ir/elements.h"
#include "jit/runtime/error.h"

#include <stdio.h>

#define bad_value(...) make_error(NULL, KILN_BAD_ARGUMENT, __VA_ARGS__)

/* Either half of a complex element; any other is its own part. */
kiln_element part_of(kiln_element element);

/* Dense and uninitialised. The caller releases it, as it does the next two. */
MUST_USE kiln_error *new_array(kiln_element element, int rank, const int64_t *sizes,
                               kiln_value *out);
MUST_USE kiln_error *copy_value(const kiln_value *value, kiln_value *out);
/* Another hold on the same memory. */
kiln_value share_value(const kiln_value *value);
void release_values(kiln_value *values, size_t count);

int64_t count_elements(const kiln_value *value);
bool is_dense_value(const kiln_value *value);
/* By its position in row-major order. */
const char *element_at(const kiln_value *value, int64_t position);
void copy_elements(const kiln_value *value, void *dense);

/* One number in memory; a complex element is two of its parts. */
Int128 load_integer(kiln_element element, const char *at);
enum { INTEGER_TEXT_ROOM = 41 };
/* In decimal, somewhere in `text`. */
const char *integer_text(char text[INTEGER_TEXT_ROOM], kiln_element element, const char *at);
double load_number(kiln_element element, const char *at);
void store_integer(kiln_element element, char *at, Int128 number);
void store_float(kiln_element element, char *at, double number);
