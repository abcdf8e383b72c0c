/* Makes a value from what a user wrote for it. */
#pragma once

#include "api/cli/values/values.h"

/* The state of a generator. Each run of a command starts from the same one. */
typedef struct Random {
    unsigned short state[3];
} Random;

#define FIRST_RANDOM ((Random){{0x330e, 0xabcd, 0x1234}})

/* `text` is a literal, the path of a .npy file, FILE.safetensors:name, `random` or `random:64x8`.
 * With no `wanted` type, the value gives its own. The caller releases `*out`. */
MUST_USE kiln_error *make_value(const char *text, const kiln_type *wanted, Random *random,
                                kiln_value *out);
MUST_USE kiln_error *read_value_file(const char *path, const kiln_type *wanted, kiln_value *out);
bool is_value_path(const char *text);
/* As a .npy file, whole or not at all. */
MUST_USE kiln_error *write_value_file(const char *path, const kiln_value *value);

/* Whether the type admits the value's rank and sizes. */
bool has_shape_of(const kiln_value *value, const kiln_type *type);
/* An error unless the function takes that many. */
MUST_USE kiln_error *check_argument_count(const kiln_function_info *function, size_t count);
