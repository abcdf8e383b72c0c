/* What a load fixes of a function's arguments. */
#pragma once

#include "dialects/core/ir/symbols.h"

typedef struct Fixing {
    Text function;
    size_t index;   /* in the signature that the outside would otherwise see */
    bool has_value; /* else only the sizes are fixed */
    /* A scalar goes into the code. Of an array, passes see only the element and the sizes. */
    kiln_value value;
    Text resource; /* the name under which the array's contents are bound */
    /* If not NULL, the file of weights that has it. It then names no function: it fixes each
     * argument of a public function that is named `resource`, and the others count what is left. */
    const char *file;
    const struct Fixing *next;
} Fixing;

/* On the global that holds a fixed memref, which the host is not told of. */
#define UNLISTED "kiln.unlisted"

/* The function with a body that a host means by `name`, in `module` or one within it; or NULL. */
Op *find_entry(Symbols *symbols, Op *module, Text name);
