/* The worklist holds each op that an edit may have given a new chance. Constants are gathered, one
 * of each, at the start of the isolated op around them. */
#include "passes/generic/greedy.h"

#include "dialects/core/ir/effects.h"
#include "passes/generic/attempts.h"
#include "passes/generic/trace.h"

typedef struct Greedy {
    Observer observer;
    Arena *scratch;
    Op *root;
    Attempts attempts;
    OpList worklist;
    Map is_listed;
    HashSet constants;
    Map is_gathered;
} Greedy;

static void enqueue(Greedy *greedy, Op *op) {
    if (op && op != greedy->root && map_add(&greedy->is_listed, op))
        PUSH(greedy->scratch, &greedy->worklist, op);
}

/* So that they come off the list in the order of the text. */
static size_t enqueue_within(Greedy *greedy, const Op *root) {
    OpList ops = collect_ops(root, 0);
    for (size_t i = ops.count; i-- > 0;)
        enqueue(greedy, ops.items[i]);
    return ops.count;
}

static void on_inserted(Observer *self, Op *op) {
    enqueue((Greedy *)self, op);
    enqueue_within((Greedy *)self, op);
}

static void on_changed(Observer *self, Op *op) {
    if (has_trait(op, OP_TERMINATOR))
        enqueue((Greedy *)self, parent_of(op));
    enqueue((Greedy *)self, op);
}

/* A value with no user left may be dead, and one with a single user may fuse into it. */
static void on_released(Observer *self, Value *value) {
    const Use *second = value->first_use ? value->first_use->next : NULL;
    if (second && second->next)
        return;
    FOR_EACH_USE (use, value) {
        enqueue((Greedy *)self, use->user);
    }
    enqueue((Greedy *)self, value->op ? value->op : owner_of(value->block));
}

static void on_erasing(Observer *self, Op *op) {
    if (op->block->first == op && op->next == op->block->last)
        enqueue((Greedy *)self, parent_of(op));
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *value = op->operands.items[i];
        enqueue((Greedy *)self, value->op);
        on_released(self, value);
    }
}

typedef struct Constant {
    const Block *home;
    const Attr *value;
    const OpInfo *info;
    const Type *type;
    Op *op;
} Constant;

static bool same_constant(const void *item, const void *key) {
    return memcmp(item, key, offsetof(Constant, op)) == 0;
}

static void gather_constant(Greedy *greedy, Op *op) {
    Op *top = op;
    while (parent_of(top) != greedy->root && !has_trait(parent_of(top), OP_ISOLATED))
        top = parent_of(top);
    Block *home = top->block->parent->first;
    Constant key = {home, op_attr(op, "value"), op->info, type_of(result_of(op)), op};
    uint64_t hash = hash_bytes(0, &key, offsetof(Constant, op));
    Constant *known = set_find(&greedy->constants, hash, same_constant, &key);
    if (!known) {
        set_add(&greedy->constants, hash, COPY_ARRAY(greedy->scratch, Constant, &key, 1));
    } else if (known->op != op && known->op->block == home) {
        op_replace(op, known->op->results);
        return;
    } else {
        known->op = op;
    }
    bool is_in_place =
        op->block == home && (!op->previous || map_get(&greedy->is_gathered, op->previous));
    if (map_add(&greedy->is_gathered, op) && !is_in_place)
        op_move_before(op, home->first);
}

static Status visit(Greedy *greedy, Op *op) {
    trace_visit(op);
    if (is_dead(op)) {
        op_erase(op);
        return STATUS_OK;
    }
    if (has_trait(op, OP_CONSTANT)) {
        gather_constant(greedy, op);
        return STATUS_OK;
    }
    Value *folded = build_fold(build_before(&greedy->attempts.rw, op), op);
    if (folded)
        op_replace(op, VALUES(folded));
    else if (try_patterns(&greedy->attempts, op) == MATCH_REWROTE)
        enqueue(greedy, op);
    return context_of(op)->diagnostics.error.status;
}

Status apply_greedily(Pass *pass, Op *root, Patterns patterns, void *driver) {
    Greedy greedy = {
        .observer = {on_inserted, on_changed, on_erasing, on_released},
        .scratch = pass->scratch,
        .root = root,
        .is_listed.arena = pass->scratch,
        .constants.arena = pass->scratch,
        .is_gathered.arena = pass->scratch,
    };
    greedy.attempts = begin_attempts(root, enqueue_within(&greedy, root), patterns, driver);
    Observer *outer = pass->context->observer;
    pass->context->observer = &greedy.observer;
    Status status = STATUS_OK;
    while (status == STATUS_OK && greedy.worklist.count) {
        Op *op = greedy.worklist.items[--greedy.worklist.count];
        map_put(&greedy.is_listed, op, NULL);
        if (op->block && op_contains(root, op))
            status = visit(&greedy, op);
    }
    pass->context->observer = outer;
    return status;
}
