#include "passes/schedule/overlap.h"

#include "dialects/core/effects.h"
#include "dialects/core/symbols.h"
#include "dialects/memref/memref.h"

static bool is_fresh(const Value *root) {
    return root->op && has_trait(root->op, OP_ALLOCATES) && !op_is(root->op, MEMREF_REALLOC);
}

static bool is_parameter(const Value *root) {
    const Op *owner = owner_of(root->block);
    return owner && has_trait(owner, OP_FUNCTION) && root->block == body_of(owner, 0);
}

static bool was_tensor(const Value *root) {
    return is_parameter(root) && argument_attr(owner_of(root->block), root->index, WAS_TENSOR);
}

static bool is_named(const Value *root) {
    return is_parameter(root) || defined_by(root, MEMREF_GET_GLOBAL);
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
    if (is_fresh(a))
        return is_fresh(b) || is_named(b) || precedes(b, a);
    if (defined_by(a, MEMREF_GET_GLOBAL) && defined_by(b, MEMREF_GET_GLOBAL))
        return op_attr(a->op, "name") != op_attr(b->op, "name");
    return was_tensor(a) && is_named(b);
}

bool may_overlap(Value *a, Value *b) {
    a = underlying_buffer(a);
    b = underlying_buffer(b);
    return a == b || (!excludes(a, b) && !excludes(b, a));
}

bool nodes_conflict(const Node *a, const Node *b) {
    return (writes_memory(a) || writes_memory(b)) && touches_memory(a) && touches_memory(b) &&
           may_overlap(a->access->base, b->access->base);
}

static bool start_together(const Node *a, const Node *b) {
    return a->access->base == b->access->base && !is_lookup(a) && !is_lookup(b) &&
           same_index(a->access->offset, b->access->offset);
}

bool in_step(const Node *a, const Node *b) {
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        if (!same_index(a->access->strides[loop], b->access->strides[loop]))
            return false;
    return start_together(a, b);
}

bool static_reach(const Kernel *kernel, const Access *access, int64_t reach[2]) {
    reach[0] = reach[1] = access->offset.constant;
    FOR_EACH_LOOP (loop, loops_of(access)) {
        int64_t last = static_add(kernel->extents[loop].constant, -1);
        int64_t span = static_mul(last, access->strides[loop].constant);
        reach[span > 0] = static_add(reach[span > 0], span);
    }
    return reach[0] != DYNAMIC && reach[1] != DYNAMIC;
}

static bool lie_apart(const Kernel *kernel, const Access *a, const Access *b) {
    int64_t x[2], y[2];
    return static_reach(kernel, a, x) && static_reach(kernel, b, y) && (x[1] < y[0] || y[1] < x[0]);
}

bool is_self_consistent(const Kernel *kernel) {
    FOR_EACH_NODE (store, kernel) {
        if (store->kind != NODE_STORE)
            continue;
        FOR_EACH_NODE (load, kernel) {
            if (load->kind != NODE_LOAD || load->access->base != store->access->base)
                continue;
            bool is_update = in_step(load, store) && !(load->phases & PHASE_STEP);
            if (!is_update && !lie_apart(kernel, load->access, store->access))
                return false;
        }
    }
    return true;
}
