/* What the public entries ask of their arguments. */
#pragma once

#include "engine/options.h"

/* Returns an error from the enclosing entry unless `condition` holds. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return make_error(NULL, KILN_BAD_ARGUMENT, "%s needs %s", __func__, #condition);       \
    } while (0)

/* NULL stands for the default. */
MUST_USE kiln_error *heap_of_allocator(const kiln_allocator *allocator, Heap *out);

static inline const kiln_load_options *or_default(const kiln_load_options *options) {
    return options ? options : &default_load_options;
}
