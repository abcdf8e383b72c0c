/* The function that the engine runs once, during the load, to fill in constants that are computed.
 * It takes nothing, returns nothing, calls no import and touches no mutable global. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/core/ir/symbols.h"

/* Its name, unless it shares a module with a symbol of that name. */
#define LOAD_FUNCTION "kiln.load"
/* On that function: a rough count of the operations that it takes, apart from copying. */
#define ON_LOAD "kiln.on_load"
/* On a global that it fills in, and nothing else writes. Until there are buffers, the other
 * functions read that as the dense_resource of the global's name. */
#define COMPUTED "kiln.computed"

static inline bool runs_at_load(const Op *op) {
    const Op *function = has_trait(op, OP_FUNCTION) ? op : ancestor_with(op, OP_FUNCTION);
    return function && op_attr(function, ON_LOAD);
}

/* At the end of the module's load function, which is made if need be. */
Builder builder_at_load(Symbols *symbols, Op *module, Location location, double work);
/* A new computed constant of a memref type. The cursor is in the load function. */
Op *add_computed_global(Builder *b, Symbols *symbols, const char *stem, const Type *type);

/* Moves the load function of a lowered module to a module of its own, with copies of what it
 * refers to, and makes the computed globals constant. NULL if there is none. */
Op *split_off_load_function(Op *module, int64_t *work);
