/* Every way to change the IR. Each edit is reported to the context's observer. */
#pragma once

#include "dialects/core/ir/ir.h"

typedef struct Groups {
    const Values *items;
    size_t count;
} Groups;

/* .groups = GROUPS(VALUES(source), offsets, NO_VALUES) */
#define GROUPS(...)                                                                                \
    ((Groups){(const Values[]){__VA_ARGS__}, COUNT_OF(((const Values[]){__VA_ARGS__}))})

/* An op in the making. Spans are copied. */
struct OpState {
    const OpInfo *info;
    Location location;
    Values operands;
    Groups groups; /* the operands by group, in place of `operands`; a must if info->has_segments */
    Types result_types;
    NamedAttrs attributes; /* one whose value is NULL is left out */
    const Attr *properties;
    size_t region_count;
    Region *regions; /* NULL, or `region_count` regions whose blocks the op takes over */
    Block *const *successors;
    size_t successor_count;
};

/* A detached op. */
Op *op_create(const OpState *state);
/* The state that would make an op like `op`, with empty regions. */
OpState state_of(const Op *op);

/* Inserts a detached op, or moves an attached one. A NULL `before` means the end of the block. */
void op_insert(Op *op, Block *block, Op *before);
void op_move_before(Op *op, Op *anchor);
/* Erases it and all that it holds. Any op that still uses one of its results must follow. */
void op_erase(Op *op);
/* Gives the uses of its results to `replacements`, and erases it. */
void op_replace(Op *op, Values replacements);

void set_operand(Op *op, size_t index, Value *value);
/* Replaces a whole group, whose length may change. */
void set_operands(Op *op, size_t group, Values values);
/* A NULL value removes it. */
void set_attr(Op *op, const char *name, const Attr *value);
void set_successor(Op *op, size_t index, Block *block);
void set_type(Value *value, const Type *type);

void replace_uses(Value *old, Value *replacement);
void replace_uses_except(Value *old, Value *replacement, const Op *user);

/* A detached block. */
Block *block_create(Context *context, Types argument_types);
/* Inserts or moves. A NULL `before` means the end of the region. */
void block_insert(Block *block, Region *region, Block *before);
/* Creates a block at the end of the region, which must belong to an op. */
Block *add_block(Region *region, Types argument_types);
void block_erase(Block *block);
Value *add_argument(Block *block, const Type *type);
/* It must be unused. */
void erase_argument(Block *block, size_t index);
/* Moves `first` and the ops after it to a new block, which follows theirs. */
Block *split_block(Op *first);
/* Moves all of `block`'s ops, its terminator too, before `anchor`, with `arguments` in place of the
 * block's own, and leaves the block empty. */
void inline_block(Block *block, Values arguments, Op *anchor);
/* Moves all blocks to the end of `to`. */
void move_blocks(Region *from, Region *to);

/* `mapping` takes values and blocks to their copies; what it lacks stands for itself. */
Value *mapped(const Map *mapping, Value *value);
void map_values(Map *mapping, Values from, Values to);
/* A detached deep copy. Adds all that it defines to `mapping`. */
Op *op_clone(const Op *op, Map *mapping);
/* Appends copies of the blocks to `to`. */
void clone_region(const Region *from, Region *to, Map *mapping);
