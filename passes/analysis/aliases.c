#include "passes/analysis/aliases.h"

#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/effects.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/kiln/kiln.h"

static bool is_fresh(const Value *root) { return root->op && has_trait(root->op, OP_ALLOCATES); }

const void *alias_class(const Value *memref) {
    const Value *root = underlying_buffer((Value *)memref);
    const void *outside = type_of(root)->context;
    if (root->op)
        return is_fresh(root) ? root : memory_kind(root) == MEMORY_GLOBAL ? outside : NULL;
    const Op *function = owner_of(root->block);
    if (!function || !has_trait(function, OP_FUNCTION) || root->block != body_of(function, 0))
        return NULL;
    return argument_attr(function, root->index, WAS_TENSOR) ? root : outside;
}

/* Whether `other` had its value before `fresh` was allocated. */
static bool precedes(const Value *other, const Value *fresh) {
    const Op *allocation = ancestor_in(fresh->op, block_of(other));
    return allocation && (!other->op || is_before(other->op, allocation));
}

/* The loop that carries `root` and shares it with nothing; or NULL. */
static const Op *owning_loop(const Value *root) {
    const Op *loop = root->op ? NULL : owner_of(root->block);
    return loop && op_attr(loop, OWNS_BUFFERS) ? loop : NULL;
}

static bool excludes(const Value *a, const Value *b) {
    if (owning_loop(a))
        return owning_loop(b) == owning_loop(a) || !is_defined_within(b, owning_loop(a));
    if (memory_kind(a) == MEMORY_GLOBAL && memory_kind(b) == MEMORY_GLOBAL)
        return op_attr(a->op, "name") != op_attr(b->op, "name");
    return is_fresh(a) && precedes(b, a);
}

bool may_overlap(Value *a, Value *b) {
    a = underlying_buffer(a);
    b = underlying_buffer(b);
    const void *first = alias_class(a), *second = alias_class(b);
    return a == b || !((first && second && first != second) || excludes(a, b) || excludes(b, a));
}
