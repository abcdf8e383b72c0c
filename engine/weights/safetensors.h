/* Reads the safetensors format. */
#pragma once

#include "jit/runtime/error.h"

/* The array lies within the file's bytes, and need not be aligned. If kiln has no array of its
 * kind, its element is KILN_OTHER and its rank 0. The name is borrowed. */
typedef kiln_error *(*TensorTaker)(void *user, Text name, const kiln_value *array);

/* Hands each tensor to `take`, until that or the file gives an error. */
MUST_USE kiln_error *read_safetensors(const char *path, Text bytes, TensorTaker take, void *user);
