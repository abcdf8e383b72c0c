/* NumPy's .npy format, versions 1 to 3. */
#pragma once

#include "api/cli/values/values.h"

/* Reads a file's bytes as a dense row-major array in this machine's byte order, which the caller
 * releases. `name` is for messages. A file does not say which type of ml_dtypes it holds, so its
 * bytes are taken as `wanted`, which may be KILN_OTHER. */
MUST_USE kiln_error *read_npy(const char *name, Text bytes, kiln_element wanted, kiln_value *out);

/* A scalar is written as an array of rank 0, and bf16, which NumPy lacks, as float32. */
void write_npy(FILE *out, const kiln_value *value);

static inline bool is_numpy_element(kiln_element element) { return element_info(element)->format; }
