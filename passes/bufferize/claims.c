/* The ways in which a tensor comes by a buffer: claimed from an operand, copied, or joined. */
#include "dialects/bufferization/bufferization.h"
#include "passes/bufferize/analysis.h"

/* Someone who is no holder knows this memory, so it cannot take a new name. */
static bool is_pinned(const Storage *storage) { return storage->loan || storage->is_shared; }

Conflict conflict_of(Analysis *analysis, const Use *use, const Window *window) {
    const Storages *storages = &tensor_at(analysis, use)->storages;
    bool reads = reads_contents(analysis->program, use), is_lent = false;
    for (size_t i = 0; i < storages->count; i++) {
        Conflict conflict =
            find_conflict(&analysis->aliases, storages->items[i], use, window, reads);
        if (conflict.obstacle)
            return conflict;
        is_lent |= conflict.is_lent || is_pinned(storages->items[i]);
    }
    return (Conflict){.is_lent = is_lent};
}

Tensor *copy_operand(Analysis *analysis, Use *use, const char *reason) {
    Value *old = used_value(use), *own;
    Builder b = builder_for(use->user);
    if (is_ranked(type_of(old)) && !reads_contents(analysis->program, use)) {
        own = tensor_empty_like(&b, old);
    } else if (is_cheap(old)) {
        own = remake(&b, old);
    } else {
        own = BUILD_VALUE(&b, BUFFERIZATION_ALLOC_TENSOR, .result_types = TYPES(type_of(old)),
                          .groups = GROUPS(NO_VALUES, VALUES(old), NO_VALUES));
        explain(analysis->plan, use->user, old, "%s", reason);
    }
    set_operand(use->user, use_index(use), own);
    return hold_new(&analysis->aliases, own, NULL);
}

static const char *need_text(const Op *op) {
    if (has_trait(op, OP_CALL))
        return "passes it to a function that writes to it";
    if (has_trait(op, OP_RETURN))
        return "must return a buffer of its own";
    if (has_trait(op, OP_TERMINATOR) || control_of(op) != CONTROL_OTHER)
        return "gives it to a loop, which may write to it";
    return "writes to it";
}

static const char *reason_for(Analysis *analysis, const Use *write, Conflict conflict) {
    Arena *arena = analysis->aliases.arena;
    if (!analysis->plan->report)
        return NULL;
    const char *obstacle = "its buffer may have another owner";
    if (conflict.obstacle == OBSTACLE_READ_ONLY)
        obstacle = conflict.read_only;
    else if (conflict.obstacle == OBSTACLE_LOOP)
        obstacle = "it comes from outside the loop, whose next iteration reads it again";
    else if (conflict.obstacle == OBSTACLE_READ)
        obstacle =
            arena_printf(arena, "%s reads %s %s", op_text(analysis->plan, conflict.read->user),
                         value_text(analysis->plan, used_value(conflict.read)),
                         conflict.read->user == write->user ? "too" : "later");
    return arena_printf(arena, "%s %s, but %s", op_text(analysis->plan, write->user),
                        need_text(write->user), obstacle);
}

Tensor *claim(Analysis *analysis, Use *use, const Window *window, Storages *lent) {
    Tensor *tensor = tensor_at(analysis, use);
    Conflict conflict = conflict_of(analysis, use, window ? window : tensor->window);
    if (conflict.obstacle || (conflict.is_lent && !lent))
        return copy_operand(analysis, use, reason_for(analysis, use, conflict));
    if (conflict.is_lent)
        add_storages(lent, &tensor->storages);
    Time end = span_of(&analysis->aliases, use->user).end;
    for (size_t i = 0; i < tensor->storages.count; i++) {
        Storage *storage = tensor->storages.items[i];
        storage->is_written = true;
        storage->last_read = end > storage->last_read ? end : storage->last_read;
        if (!reads_contents(analysis->program, use))
            storage->overwriter = use->user;
    }
    return tensor;
}

void give_away(const Tensor *tensor) {
    for (size_t i = 0; i < tensor->storages.count; i++)
        tensor->storages.items[i]->is_moved = true;
}

void hold_same(Analysis *analysis, Value *value, const Tensor *earlier) {
    hold(&analysis->aliases, value, earlier->window, &earlier->storages);
    if (type_of(earlier->value) == type_of(value))
        map_put(&analysis->plan->same_as, value, earlier->value);
}

void hold_any(Analysis *analysis, Value *value, const Storages *others) {
    Aliases *aliases = &analysis->aliases;
    Storages storages = *others;
    add_storage(&storages, new_storage(aliases, NULL));
    hold(aliases, value, new_window(aliases, value, NULL), &storages);
}

typedef struct TensorJoin {
    const Tensor *first;
    bool windows_differ;
    Storages kept;        /* those that the join shares with others */
    StorageList absorbed; /* those that nothing else reads on the path that brings them */
} TensorJoin;

void arrive_at_join(Analysis *analysis, const Use *use, Value *target) {
    Aliases *aliases = &analysis->aliases;
    const Tensor *tensor = tensor_at(analysis, use);
    TensorJoin *join = MAP_ENTRY(&analysis->joins, target, TensorJoin);
    join->first = join->first ? join->first : tensor;
    join->windows_differ |= tensor->window != join->first->window;
    for (size_t i = 0; i < tensor->storages.count; i++) {
        Storage *storage = tensor->storages.items[i];
        Conflict conflict = find_conflict(aliases, storage, use, tensor->window, true);
        if (conflict.obstacle || conflict.is_lent || is_pinned(storage) || storage->parameter)
            add_storage(&join->kept, storage);
        else
            PUSH(aliases->arena, &join->absorbed, storage);
    }
}

void finish_join(Analysis *analysis, Value *target, Time inner) {
    const TensorJoin *join = map_get(&analysis->joins, target);
    if (!join) {
        hold_new(&analysis->aliases, target, NULL);
    } else if (!join->windows_differ && join->first->window->born < inner) {
        Tensor origin = *join->first;
        origin.value = origin.window->value;
        hold_same(analysis, target, &origin);
    } else {
        for (size_t i = 0; i < join->absorbed.count; i++)
            join->absorbed.items[i]->is_moved = true;
        hold_any(analysis, target, &join->kept);
    }
}
