/* Finds chains, and sizes their tiles. */
#include "passes/schedule/chain.h"

#include "dialects/core/effects.h"
#include "passes/schedule/plan.h"

enum { FEWEST_TASKS = 8, FEWEST_REUSING_ROWS = 48, FEWEST_VECTORS = 4 };

Map find_users(const Surroundings *around) {
    Map users = {.arena = around->temporaries->arena};
    for (size_t i = 0; i < around->count; i++)
        FOR_EACH_NODE (node, &around->kernels[i]) {
            Value *root = touches_memory(node) ? underlying_buffer(node->access->base) : NULL;
            if (!root || !map_get(around->temporaries, root))
                continue;
            Range *range = map_get(&users, root);
            if (!range)
                map_put(&users, root, range = COPY_ARRAY(users.arena, Range, &((Range){i, 0}), 1));
            range->count = i + 1 - range->first;
        }
    return users;
}

/* Pairs the shared loops off with those of the next kernel through two nodes that conflict, and
 * keeps as many as stay parallel and agree with what other nodes have said. */
static void link_loops(Chain *chain, size_t earlier, const Node *a, const Node *b, bool is_first) {
    const Kernel *next = &chain->kernels[chain->count];
    size_t *own = chain->loops[chain->count].to, kept = 0;
    LoopMap pairs;
    if (match_loops(&chain->kernels[earlier], a, next, b, &pairs))
        for (; kept < chain->shared_count; kept++) {
            size_t loop = pairs.to[chain->loops[earlier].to[kept]];
            if (!has_loop(parallel_loops(next), loop) || (!is_first && own[kept] != loop))
                break;
            own[kept] = loop;
        }
    chain->shared_count = kept;
}

static bool extend(Chain *chain) {
    bool is_linked = false;
    for (size_t i = 0; i < chain->count; i++)
        FOR_EACH_NODE (a, &chain->kernels[i]) {
            FOR_EACH_NODE (b, &chain->kernels[chain->count]) {
                if (!nodes_conflict(a, b))
                    continue;
                link_loops(chain, i, a, b, !is_linked);
                is_linked = true;
            }
        }
    chain->has_reuse |= has_reuse(&chain->kernels[chain->count++]);
    return is_linked && chain->shared_count;
}

static bool is_listed(const ValueList *list, const Value *value) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == value)
            return true;
    return false;
}

static void find_privates(Chain *chain, const Map *users, size_t first) {
    chain->privates = (ValueList){0};
    for (size_t i = 0; i < chain->count; i++)
        FOR_EACH_NODE (node, &chain->kernels[i]) {
            Value *root = writes_memory(node) ? underlying_buffer(node->access->base) : NULL;
            const Range *range = root ? map_get(users, root) : NULL;
            if (range && range->first == first + i && range->count > 1 &&
                i + range->count <= chain->count && !is_listed(&chain->privates, root))
                PUSH(users->arena, &chain->privates, root);
        }
}

static LoopSet shared_loops(const Chain *chain, size_t kernel) {
    LoopSet loops = 0;
    for (size_t i = 0; i < chain->shared_count; i++)
        loops |= only_loop(chain->loops[kernel].to[i]);
    return loops;
}

/* What one index of the last shared loop costs. */
typedef struct Footprint {
    int64_t bytes;         /* private buffers take turns, so only the largest counts */
    int64_t private_bytes; /* of that one */
    int64_t reused_bytes;  /* read by reductions, and the same for every index */
    int64_t reusing_rows;  /* that one index gives such a reduction */
    int64_t least_tile;    /* that keeps vectors full */
} Footprint;

static void add_node_footprint(const Chain *chain, size_t i, const Node *node, ValueList *seen,
                               Footprint *sum) {
    const Kernel *kernel = &chain->kernels[i];
    LoopSet within = ~shared_loops(chain, i);
    size_t tiled = chain->loops[i].to[chain->shared_count - 1];
    Value *root = underlying_buffer(node->access->base);
    int64_t bytes =
        estimated_extent(kernel, node->loops & within) * (int64_t)storage_size(node->type);
    if (!has_loop(node->loops, tiled)) {
        if (has_reuse(kernel) && node->loops & kernel->reductions) {
            sum->reused_bytes += bytes;
            sum->reusing_rows =
                estimated_extent(kernel, parallel_loops(kernel) & within & ~node->loops);
        }
        return;
    }
    if (mixed_is(node->access->strides[tiled], 1) &&
        node->loops == (parallel_loops(kernel) | kernel->reductions) && node->loops & within)
        sum->least_tile = FEWEST_VECTORS * 64 / (int64_t)storage_size(node->type);
    if (is_listed(&chain->privates, root)) {
        sum->private_bytes = max_i64(sum->private_bytes, bytes);
    } else if (!is_listed(seen, root)) {
        PUSH(kernel->context->scratch, seen, root);
        sum->bytes += bytes;
    }
}

static Footprint footprint_of(const Chain *chain) {
    Footprint sum = {.least_tile = 1};
    ValueList seen = {0};
    for (size_t i = 0; i < chain->count; i++)
        FOR_EACH_NODE (node, &chain->kernels[i]) {
            if (touches_memory(node))
                add_node_footprint(chain, i, node, &seen, &sum);
        }
    sum.bytes = max_i64(sum.bytes + sum.private_bytes, 1);
    return sum;
}

/* A divisor of the extent nearby, if there is one, keeps the tile's size static. */
static int64_t even_tile(Mixed extent, int64_t tile) {
    for (int64_t size = tile; is_static(extent) && 2 * size > tile; size--)
        if (extent.constant % size == 0)
            return size;
    return tile;
}

static bool choose_tile(const Surroundings *around, Chain *chain) {
    const Target *target = around->target;
    int64_t budget = chain->has_reuse ? target->l2_bytes * 5 / 8 : target->l1_bytes / 2;
    size_t available = chain->shared_count;
    Footprint footprint;
    chain->shared_count = 0;
    do {
        chain->shared_count++;
        footprint = footprint_of(chain);
    } while (footprint.bytes > budget && chain->shared_count < available);
    Mixed extent = chain->kernels->extents[chain->shared_count - 1];
    int64_t indices = estimated_extent(chain->kernels, shared_loops(chain, 0));
    if (indices <= target->l1_bytes / footprint.bytes ||
        footprint.bytes > target->l2_bytes / footprint.least_tile)
        return false;
    int64_t tile = min_i64(budget / footprint.bytes, estimate(extent));
    if (chain->has_reuse)
        tile = min_i64(tile, indices / FEWEST_TASKS);
    chain->is_flexible = !chain->has_reuse && footprint.least_tile == 1;
    chain->tile = even_tile(extent, max_i64(tile, footprint.least_tile));
    if (around->may_use_threads && indices / chain->tile < FEWEST_TASKS / 2 &&
        indices > target->l2_bytes / 4 / footprint.bytes)
        return false;
    return !footprint.reused_bytes ||
           (chain->tile * footprint.reusing_rows >= FEWEST_REUSING_ROWS &&
            footprint.reused_bytes <= 2 * chain->tile * footprint.private_bytes);
}

Chain find_chain(const Surroundings *around, const Map *users, size_t first) {
    Chain chain = {&around->kernels[first], 1, .has_reuse = has_reuse(&around->kernels[first])};
    Chain best = chain;
    FOR_EACH_LOOP (loop, parallel_loops(chain.kernels)) {
        chain.loops[0].to[chain.shared_count++] = loop;
    }
    while (first + chain.count < around->count && chain.count < LONGEST_CHAIN && extend(&chain)) {
        if (chain.has_reuse && !around->is_outermost)
            break;
        Chain sized = chain;
        find_privates(&sized, users, first);
        if (choose_tile(around, &sized))
            best = sized;
    }
    return best;
}
