/* The conversion driver: applies patterns to the ops that a target does not admit. */
#pragma once

#include "dialects/core/edit/rewriter.h"
#include "passes/generic/retype.h"

typedef enum Legality {
    LEGALITY_UNKNOWN,
    LEGALITY_LEGAL,
    LEGALITY_ILLEGAL,
    LEGALITY_RETYPED, /* legal once the driver has converted its types */
} Legality;

typedef struct Conversion {
    Patterns patterns; /* which find the conversion in rw->driver */
    Status (*judge)(void *data, Op *op, Legality *out);
    void *data;
    TypeMap *types;
    bool is_partial; /* ops of unknown legality may remain, and so may bridges */
} Conversion;

/* `root` is verified, and so is what comes out. Any failure but a lack of memory undoes all. */
MUST_USE Status apply_conversion(Op *root, Conversion *conversion);
