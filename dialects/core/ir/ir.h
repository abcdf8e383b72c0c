/* Ops, values, blocks and regions, and how to read them. edit.h changes them. */
#pragma once

#include "dialects/core/ops/op_info.h"

typedef struct Use {
    Op *user;
    struct Use *next, **link;
} Use;

struct Value {
    const Type *type;
    Op *op;       /* that defines it; NULL for a block's argument */
    Block *block; /* whose argument it is */
    Use *first_use;
    const char *name; /* as the user spelt it, without the `%`; or NULL */
    uint32_t index;   /* among the results or arguments */
};

typedef LIST(Value *) ValueList;
typedef LIST(Op *) OpList;
typedef LIST(Block *) BlockList;

#define VALUES(...)                                                                                \
    ((Values){(Value *const[]){__VA_ARGS__}, COUNT_OF(((Value *const[]){__VA_ARGS__}))})
#define VALUES_OF(list) ((Values){(list).items, (list).count})
#define NO_VALUES ((Values){0})

struct Region {
    Op *parent;
    Block *first, *last;
};

struct Block {
    Region *parent;
    Block *previous, *next;
    Op *first, *last;
    ValueList arguments;
    size_t search;    /* the last of its context's that reached it */
    bool is_numbered; /* the `order` of its ops is up to date */
};

struct Op {
    const OpInfo *info; /* what a walk reads comes first, to share a cache line */
    OpCode code;
    uint32_t region_count;
    Op *next, *previous;
    Block *block; /* NULL while it is detached, and once it is erased */
    Values operands, results;
    uint64_t order; /* rises through a block, with gaps for ops to come */
    Location location;
    const char *made_by;    /* the pass that built it; NULL if it was read */
    Use *uses;              /* one for each operand */
    uint32_t *segments;     /* the length of each operand group, if info->has_segments */
    NamedAttrs attributes;  /* sorted by name; those in the row are upstream's properties */
    const Attr *properties; /* the <{...}> of an unregistered op */
    Region *regions;
    Block **successors;
    uint32_t successor_count;
    bool is_erased; /* its memory stays valid as long as the context */
    bool was_undone, was_erased_by_pattern;
    const char *erased_by; /* that pattern, or else the pass; NULL if there was neither */
};

/* Ops mostly lie in the order of their block, so this fetches those that a walk will soon reach. A
 * large module is not in the cache, and following `next` alone waits for memory at every op. */
static inline void fetch_ops_after(const Op *op) {
    enum { LINE = 64, LEAD = 64 * LINE, LINES_PER_OP = 8 };
    for (size_t i = 0; i < LINES_PER_OP; i++)
        __builtin_prefetch((const void *)((uintptr_t)op + LEAD + i * LINE));
}

/* The op or block in hand may be erased or moved; its successor may not. */
#define FOR_EACH_OP(op, block)                                                                     \
    for (Op *op = (block)->first, *op##_next; op && (op##_next = op->next, true); op = op##_next)
#define FOR_EACH_BLOCK(block, region)                                                              \
    for (Block *block = (region)->first, *block##_next;                                            \
         block && (block##_next = block->next, true); block = block##_next)
#define FOR_EACH_USE(use, value)                                                                   \
    for (Use *use = (value)->first_use, *use##_next; use && (use##_next = use->next, true);        \
         use = use##_next)

static inline Context *context_of(const Op *op) { return op->info->context; }
static inline const char *op_name(const Op *op) { return op->info->name; }
static inline bool op_is(const Op *op, OpCode code) { return op && op->code == code; }
/* Whether it has any of `traits`. */
static inline bool has_trait(const Op *op, uint32_t traits) {
    return (op->info->def->traits & traits) != 0;
}

/* "the pattern 'name'" and the like, for an erased op, in scratch memory. */
const char *eraser_of(const Op *op);

/* By group, as the row lists them. `operand` is NULL for an empty group. */
Values operands(const Op *op, size_t group);
Value *operand(const Op *op, size_t group);
Range operand_range(const Op *op, size_t group);
Values results(const Op *op, size_t group);
static inline Value *result_of(const Op *op) { return op->results.items[0]; }

/* NULL if absent. */
const Attr *op_attr(const Op *op, const char *name);
/* An integer's or enum's value. */
int64_t op_int(const Op *op, const char *name, int64_t if_absent);
Ints op_ints(const Op *op, const char *name);

/* The first block of a region; NULL if it is empty. */
static inline Block *body_of(const Op *op, size_t region) { return op->regions[region].first; }
static inline Values arguments_of(const Block *block) { return VALUES_OF(block->arguments); }
static inline Value *argument(const Block *block, size_t i) { return block->arguments.items[i]; }
/* NULL if the block does not end in one. */
Op *terminator_of(const Block *block);

static inline Op *owner_of(const Block *block) {
    return block && block->parent ? block->parent->parent : NULL;
}
static inline Op *parent_of(const Op *op) { return owner_of(op->block); }
/* The nearest op above `op` with any of `traits`, or NULL. */
Op *ancestor_with(const Op *op, uint32_t traits);
/* `op` or the op above it that lies directly in `block`; NULL if there is none. */
Op *ancestor_in(const Op *op, const Block *block);
/* Whether `inner` is `outer` or lies within it. */
bool op_contains(const Op *outer, const Op *inner);
/* For two ops of one block. */
bool is_before(const Op *a, const Op *b);

static inline const Type *type_of(const Value *value) { return value->type; }
static inline Block *block_of(const Value *value) {
    return value->op ? value->op->block : value->block;
}
static inline Op *defined_by(const Value *value, OpCode code) {
    return op_is(value->op, code) ? value->op : NULL;
}
/* Whether it is defined in one of `op`'s regions, at any depth. */
bool is_defined_within(const Value *value, const Op *op);

static inline size_t use_index(const Use *use) { return (size_t)(use - use->user->uses); }
static inline Value *used_value(const Use *use) {
    return use->user->operands.items[use_index(use)];
}

/* The use by which `op` takes the `i`th operand of a group. */
static inline Use *use_in(const Op *op, size_t group, size_t i) {
    return &op->uses[operand_range(op, group).first + i];
}
static inline bool is_used(const Value *value) { return value->first_use != NULL; }
static inline bool has_one_use(const Value *value) {
    return value->first_use && !value->first_use->next;
}
bool has_used_results(const Op *op);

/* The attribute of the OP_CONSTANT that defines it, or NULL. */
const Attr *constant_of(const Value *value);
/* For a scalar integer or index constant that fits; sign-extended. */
bool constant_i64(const Value *value, int64_t *out);

static inline Values values_slice(Values values, size_t first, size_t count) {
    return (Values){count ? values.items + first : NULL, count};
}
static inline Values values_from(Values values, size_t first) {
    return values_slice(values, first, values.count - first);
}
static inline bool any_value_is(Values values, bool (*test)(const Type *type)) {
    for (size_t i = 0; i < values.count; i++)
        if (test(type_of(values.items[i])))
            return true;
    return false;
}
/* Among its operands and results. */
static inline bool has_value_that(const Op *op, bool (*test)(const Type *type)) {
    return any_value_is(op->operands, test) || any_value_is(op->results, test);
}
bool values_equal(Values a, Values b);
/* Both in scratch memory. */
Values values_join(Context *context, Values a, Values b);
Types types_of(Values values);
void push_values(Arena *arena, ValueList *list, Values values);

/* The op after `op` in a walk of all that `root` holds, parents first; NULL at the end. Start with
 * `root` itself. `walk_past` skips what is inside `op`. */
Op *walk_next(const Op *root, const Op *op);
Op *walk_past(const Op *root, const Op *op);

/* For reading. To edit while walking, use collect_ops, and skip those that are erased by then. */
#define WALK(op, root) for (Op *op = walk_next(root, root); op; op = walk_next(root, op))

/* The ops within `root` that have `code` (0: all), parents first, in scratch memory. */
OpList collect_ops(const Op *root, OpCode code);
/* The values that `op`'s regions use from outside, each once, in scratch memory. */
Values captured_values(const Op *op);
/* Its operands, and then those. */
Values inputs_of(const Op *op);
/* Whether some op within `root` passes the test. */
bool holds_op(const Op *root, bool (*test)(const Op *op));
