/* Writes perf's jitdump file, which holds each function's machine code for `perf annotate`. */
#pragma once

#include "jit/link/lines.h"
#include "jit/runtime/error.h"

typedef struct ProfiledFunction {
    const char *module_name, *symbol;
    const char *section; /* where the code that holds it begins */
    size_t offset, bytes;
    LineRows lines; /* of that whole section, in the file that the module is named for */
} ProfiledFunction;

MUST_USE kiln_error *dump_function(const Heap *heap, const char *name,
                                   const ProfiledFunction *function);
