/* Cooper, Harvey and Kennedy's iteration finds each block's immediate dominator. Numbering the tree
 * then answers a query in constant time. */
#include "dialects/core/ir/dominance.h"

typedef struct DominatorNode {
    size_t position; /* in reverse postorder */
    struct DominatorNode *dominator;
    LIST(struct DominatorNode *) predecessors;
    size_t first, size; /* its subtree, in a preorder numbering of the tree */
    size_t numbered;    /* how much of the subtree has been given out */
} DominatorNode;

typedef struct Visit {
    Block *block;
    size_t successors_left;
} Visit;

static size_t successor_count(const Block *block) {
    return block->last ? block->last->successor_count : 0;
}

BlockList reverse_postorder(const Region *region) {
    BlockList order = {0};
    if (!region->first)
        return order;
    Arena *scratch = context_of(region->parent)->scratch;
    size_t search = ++context_of(region->parent)->searches;
    LIST(Visit) path = {0};
    for (Block *next = region->first; next || path.count;) {
        if (next && next->parent == region && next->search != search) {
            next->search = search;
            PUSH(scratch, &path, (Visit){next, successor_count(next)});
        }
        Visit *top = &path.items[path.count - 1];
        next = top->successors_left ? top->block->last->successors[--top->successors_left] : NULL;
        if (!next)
            PUSH(scratch, &order, path.items[--path.count].block);
    }
    for (size_t i = 0, j = order.count - 1; i < j; i++, j--) {
        Block *block = order.items[i];
        order.items[i] = order.items[j];
        order.items[j] = block;
    }
    return order;
}

static DominatorNode *common_dominator(DominatorNode *a, DominatorNode *b) {
    while (a != b) {
        if (a->position > b->position)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static void find_dominators(DominatorNode *nodes, size_t count) {
    nodes->dominator = nodes;
    for (bool changed = true; changed;) {
        changed = false;
        for (DominatorNode *node = nodes + 1; node < nodes + count; node++) {
            DominatorNode *found = NULL;
            for (size_t i = node->predecessors.count; i-- > 0;) {
                DominatorNode *predecessor = node->predecessors.items[i];
                if (predecessor->dominator)
                    found = found ? common_dominator(found, predecessor) : predecessor;
            }
            changed |= found != node->dominator;
            node->dominator = found;
        }
    }
}

static void number_tree(DominatorNode *nodes, size_t count) {
    for (size_t i = count; --i > 0;)
        nodes[i].dominator->size += nodes[i].size;
    for (DominatorNode *node = nodes + 1; node < nodes + count; node++) {
        node->first = node->dominator->first + 1 + node->dominator->numbered;
        node->dominator->numbered += node->size;
    }
}

static void analyse(Dominance *dominance, const Region *region) {
    Arena *scratch = context_of(region->parent)->scratch;
    BlockList order = reverse_postorder(region);
    DominatorNode *nodes = NEW_ARRAY(scratch, DominatorNode, order.count);
    dominance->nodes.arena = scratch;
    for (size_t i = 0; i < order.count; i++) {
        nodes[i] = (DominatorNode){.position = i, .size = 1};
        map_put(&dominance->nodes, order.items[i], &nodes[i]);
    }
    for (size_t i = 0; i < order.count; i++)
        for (size_t s = 0; s < successor_count(order.items[i]); s++) {
            Block *successor = order.items[i]->last->successors[s];
            if (successor->parent == region)
                PUSH(scratch,
                     &((DominatorNode *)map_get(&dominance->nodes, successor))->predecessors,
                     &nodes[i]);
        }
    find_dominators(nodes, order.count);
    number_tree(nodes, order.count);
}

bool block_dominates(Dominance *dominance, const Block *a, const Block *b) {
    if (a == b || a == a->parent->first)
        return true;
    if (!map_get(&dominance->nodes, a->parent->first))
        analyse(dominance, a->parent);
    const DominatorNode *above = map_get(&dominance->nodes, a),
                        *below = map_get(&dominance->nodes, b);
    return !below || (above && below->first - above->first < above->size);
}

bool value_dominates(Dominance *dominance, const Value *value, const Op *user) {
    const Block *home = block_of(value);
    if (!home || !home->parent)
        return false;
    while (user && user->block && user->block->parent != home->parent)
        user = parent_of(user);
    if (!user || !user->block)
        return false;
    if (user->block != home)
        return block_dominates(dominance, home, user->block);
    return !value->op || is_before(value->op, user);
}
