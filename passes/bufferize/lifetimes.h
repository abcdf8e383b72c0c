/* Where each counted reference of a function begins, and where it is last needed.
 *
 * A value holds a reference if it is a temporary, a tensor that a call returned, or a block
 * argument or result that one of those may flow to. A view holds none, and keeps its root alive. */
#pragma once

#include "dialects/core/interfaces/bufferizable.h"
#include "passes/analysis/program.h"
#include "passes/bufferize/blocks.h"

/* What a root needs of one block of its own region. */
typedef struct Stay {
    Block *block;
    Op *last;            /* of the block's own ops, the last that uses it or holds a use of it */
    const Use *handover; /* by which `last` passes a reference on, if it does... */
    bool is_needed;      /* ...and whether it also uses the buffer in some other way */
} Stay;

typedef struct Lifetime {
    Value *root;
    LIST(Stay) stays;
    bool travels; /* something other than a view may come to share its memory */
} Lifetime;

typedef struct Lifetimes {
    LIST(Lifetime *) all; /* in the order of their definitions */
    Map of;               /* by root and by view */
    UseList handovers;    /* uses that give a reference to a counted value or to the caller */
} Lifetimes;

Lifetimes lifetimes_of(Op *function, Symbols *symbols);
/* Whether something other than a view may come to share an array's memory by this use. */
bool may_pass_on(const Use *use);
