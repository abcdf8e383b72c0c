/* The C header that goes with an exported object. */
#pragma once

#include "dialects/core/support/buffer.h"
#include "engine/version.h"

/* The object's two symbols are its prefix and then one of these. */
#define BYTES_SUFFIX "_kiln_bytes"
#define LENGTH_SUFFIX "_kiln_length"

/* The identifier that begins each name in the header of the object `name`. */
const char *c_prefix_for(Arena *arena, Text name);
Text c_header_for(Arena *arena, Text name, const Version *draft);
