/* A cursor that builds ops. Each dialect's header adds helpers for its own. */
#pragma once

#include "dialects/core/edit/edit.h"

struct Builder {
    Context *context;
    Block *block;
    Op *before; /* NULL: the end of the block */
    Location location;
};

/* The first two take the op's location. */
Builder builder_before(Op *op);
Builder builder_after(Op *op);
Builder builder_at_start(Context *context, Block *block, Location location);
Builder builder_at_end(Context *context, Block *block, Location location);

/* Builds at the cursor. `state.info` and `state.location` are filled in, as are the number of
 * regions and, if no result type is given, those that the row derives or fixes. */
Op *build_op(Builder *b, OpCode code, OpState state);
/* The same for an op with one result, which is folded at once if it can be. */
Value *build_value(Builder *b, OpCode code, OpState state);

/* BUILD(b, MEMREF_STORE, .operands = VALUES(item, buffer, index)) */
#define BUILD(b, code, ...) build_op(b, code, (OpState){__VA_ARGS__})
#define BUILD_VALUE(b, code, ...) build_value(b, code, (OpState){__VA_ARGS__})

Op *build_clone(Builder *b, const Op *op, Map *mapping);
/* Copies all but the terminator, with `arguments` for the block's own, and returns what the
 * terminator's operands have become, in scratch memory. */
Values build_block_copy(Builder *b, const Block *block, Values arguments, Map *mapping);

/* The value that `op` folds to, with any constant built at the cursor; NULL if there is none. */
Value *build_fold(Builder *b, const Op *op);

/* Sets the types of the results that are always there; false if the row leaves one open. */
bool infer_result_types(OpState *state);
