#include "passes/schedule/merge.h"

#include "dialects/core/effects.h"
#include "passes/schedule/overlap.h"
#include "passes/schedule/plan.h"

enum {
    LOOK_BACK = 8,
    MOST_NODES = 128,
    DEAREST_EPILOGUE = 16, /* which is compiled once for each register of a tile */
};

/* How the loops of `guest`, which are all parallel, pair off with the parallel loops of `host`. */
static bool pair_loops(const Kernel *host, const Kernel *guest, LoopMap *map) {
    FOR_EACH_NODE (a, host) {
        FOR_EACH_NODE (b, guest) {
            if (nodes_conflict(a, b) && a->loops == parallel_loops(host) &&
                b->loops == parallel_loops(guest) && match_loops(host, a, guest, b, map))
                return true;
        }
    }
    return false;
}

static bool meet_only_in_step(const Kernel *first, const Kernel *second) {
    FOR_EACH_NODE (a, first) {
        FOR_EACH_NODE (b, second) {
            if (nodes_conflict(a, b) && !in_step(a, b))
                return false;
        }
    }
    return true;
}

static const Node *store_in_step(const Kernel *kernel, const Node *other) {
    const Node *found = NULL;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_STORE && in_step(node, other))
            found = node;
    }
    return found;
}

/* Both are over the loops of `shape`. */
static Kernel concatenate(const Kernel *shape, const Kernel *first, const Kernel *second) {
    Kernel joined = *shape;
    memset(&joined.nodes, 0, sizeof joined.nodes);
    joined.op = second->op;
    FOR_EACH_NODE (node, first) {
        size_t number = add_node(&joined, *node);
        if (node->kind == NODE_STORE && store_in_step(second, node))
            cancel_node(&joined.nodes.items[number]);
    }
    size_t *numbers = NEW_ARRAY(joined.context->scratch, size_t, second->nodes.count);
    FOR_EACH_NODE (node, second) {
        const Node *store = node->kind == NODE_LOAD ? store_in_step(first, node) : NULL;
        Node moved = *node;
        for (size_t i = 0; i < node->operand_count; i++)
            moved.operands[i] = numbers[node->operands[i]];
        numbers[node_number(second, node)] = store ? store->operands[0] : add_node(&joined, moved);
    }
    analyse_kernel(&joined);
    return joined;
}

static bool try_merge(const Kernel *first, Kernel *second) {
    bool is_prologue = second->reductions != 0;
    const Kernel *host = is_prologue ? second : first, *guest = is_prologue ? first : second;
    LoopMap map;
    if (guest->reductions || first->has_checks || second->has_checks ||
        first->nodes.count + second->nodes.count > MOST_NODES || !pair_loops(host, guest, &map))
        return false;
    if (has_reuse(host) && cycles_in(guest, PHASE_FINISH) > DEAREST_EPILOGUE)
        return false;
    Kernel aligned = copy_kernel(guest);
    reorder_loops(&aligned, map.to, host->loop_count);
    const Kernel *before = is_prologue ? &aligned : host, *after = is_prologue ? host : &aligned;
    if (!meet_only_in_step(before, after))
        return false;
    *second = concatenate(host, before, after);
    return true;
}

static bool can_move_to_end(const KernelList *list, size_t at) {
    for (size_t i = at + 1; i < list->count; i++)
        if (kernels_conflict(&list->items[at], &list->items[i]))
            return false;
    return true;
}

void append_merged(KernelList *list, Kernel kernel) {
    for (size_t end = list->count; end > 0 && list->count - end < LOOK_BACK; end--) {
        size_t at = end - 1;
        if (!can_move_to_end(list, at) || !try_merge(&list->items[at], &kernel))
            continue;
        memmove(&list->items[at], &list->items[at + 1], (--list->count - at) * sizeof kernel);
    }
    PUSH(kernel.context->scratch, list, kernel);
}

/* Lets partial results rest where the final ones go, rather than in a buffer kept just for them. */
static void move_home(Kernel *kernel, Node *total) {
    FOR_EACH_NODE (store, kernel) {
        bool is_free = store->kind == NODE_STORE && store->type == total->type;
        FOR_EACH_NODE (other, kernel) {
            is_free &= other == store || other == total || !nodes_conflict(store, other);
        }
        if (is_free) {
            *total->access = *store->access;
            return;
        }
    }
}

void drop_unread_stores(KernelList *list, const Map *temporaries) {
    Map is_read = {.arena = temporaries->arena};
    for (Kernel *kernel = list->items; kernel < list->items + list->count; kernel++)
        FOR_EACH_NODE (node, kernel) {
            if (node->kind == NODE_LOAD)
                map_put(&is_read, underlying_buffer(node->access->base), node);
        }
    for (Kernel *kernel = list->items; kernel < list->items + list->count; kernel++) {
        for (size_t i = kernel->nodes.count; i-- > 0;) {
            Node *node = &kernel->nodes.items[i];
            Value *root = writes_memory(node) ? underlying_buffer(node->access->base) : NULL;
            if (!root || !map_get(temporaries, root) || map_get(&is_read, root))
                continue;
            if (node->kind == NODE_STORE)
                cancel_node(node);
            else
                move_home(kernel, node);
        }
        analyse_kernel(kernel);
    }
}
