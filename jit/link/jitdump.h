/* Writes perf's jitdump file, which holds each function's machine code for `perf annotate`. */
#pragma once

#include "jit/runtime/error.h"

MUST_USE kiln_error *dump_function(const Heap *heap, const char *name, const void *code,
                                   size_t size);
