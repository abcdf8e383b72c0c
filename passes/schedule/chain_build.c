/* Builds chains tile by tile, with their private buffers shrunk to a tile in scratch memory. */
#include "dialects/core/effects.h"
#include "passes/schedule/chain.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/prefetch.h"

enum { LONGEST_FITTED_TILE = 64 };

/* A private buffer, as the kernel that first writes it sees it. */
typedef struct Shrunk {
    Value *root;
    const Kernel *kernel;
    const Node *node;
    Access access;
} Shrunk;

typedef struct Tiling {
    Builder *b;
    const Chain *chain;
    Mixed tile;
    LIST(Shrunk) shrunk;
} Tiling;

static const Shrunk *shrunk_of(const Tiling *tiling, const Node *node) {
    for (size_t i = 0; touches_memory(node) && i < tiling->shrunk.count; i++)
        if (tiling->shrunk.items[i].root == underlying_buffer(node->access->base))
            return &tiling->shrunk.items[i];
    return NULL;
}

static Access shrunk_access(const Shrunk *shrunk, const Kernel *kernel, const Node *node) {
    Access access = {.base = shrunk->access.base};
    LoopMap pairs;
    UNUSED bool is_matched = match_loops(shrunk->kernel, shrunk->node, kernel, node, &pairs);
    assert(is_matched);
    FOR_EACH_LOOP (loop, loops_of(&shrunk->access)) {
        access.strides[pairs.to[loop]] = shrunk->access.strides[loop];
    }
    return access;
}

static bool is_touched_after(const Tiling *tiling, size_t kernel, const Value *scratch) {
    for (size_t i = kernel + 1; i < tiling->chain->count; i++)
        FOR_EACH_NODE (node, &tiling->chain->kernels[i]) {
            const Shrunk *shrunk = shrunk_of(tiling, node);
            if (shrunk && shrunk->access.base == scratch)
                return true;
        }
    return false;
}

/* Whether all that the kernel does with `access`'s memory is to read it just there. */
static bool only_reads_at(const Tiling *tiling, const Kernel *kernel, Access access) {
    FOR_EACH_NODE (node, kernel) {
        const Shrunk *shrunk = shrunk_of(tiling, node);
        if (!shrunk || shrunk->access.base != access.base)
            continue;
        Access used = shrunk_access(shrunk, kernel, node);
        if (writes_memory(node) || !in_step(&(Node){.access = &used}, &(Node){.access = &access}))
            return false;
    }
    return true;
}

/* Memory that an elementwise kernel reads for the last time, just where it would write `access`. */
static Value *reusable_memory(const Tiling *tiling, size_t i, const Node *store, Access access) {
    const Kernel *kernel = &tiling->chain->kernels[i];
    FOR_EACH_NODE (node, kernel) {
        const Shrunk *shrunk = kernel->reductions ? NULL : shrunk_of(tiling, node);
        access.base = shrunk ? shrunk->access.base : NULL;
        if (shrunk && node->type == store->type && only_reads_at(tiling, kernel, access) &&
            !is_touched_after(tiling, i, access.base))
            return access.base;
    }
    return NULL;
}

static void shrink(Tiling *tiling, size_t i, const Node *store) {
    const Chain *chain = tiling->chain;
    const Kernel *kernel = &chain->kernels[i];
    Shrunk shrunk = {underlying_buffer(store->access->base), kernel, store, {0}};
    Point extents;
    memcpy(extents.at, kernel->extents, sizeof extents.at);
    for (size_t shared = 0; shared < chain->shared_count; shared++)
        extents.at[chain->loops[i].to[shared]] =
            shared + 1 == chain->shared_count ? tiling->tile : mixed_int(1);
    Mixed size = mixed_int(1);
    for (size_t loop = kernel->loop_count; loop-- > 0;) {
        if (!has_loop(loops_of(store->access), loop) || mixed_is(extents.at[loop], 1))
            continue;
        shrunk.access.strides[loop] = size;
        size = mixed_mul(tiling->b, size, extents.at[loop]);
    }
    Value *reused = reusable_memory(tiling, i, store, shrunk.access);
    const Type *element = type_of(store->access->base)->element;
    shrunk.access.base = reused ? reused : scratch_row(tiling->b, element, size);
    PUSH(tiling->b->context->scratch, &tiling->shrunk, shrunk);
}

static void shrink_privates(Tiling *tiling) {
    const Chain *chain = tiling->chain;
    for (size_t i = 0; i < chain->count; i++)
        FOR_EACH_NODE (node, &chain->kernels[i]) {
            for (size_t p = 0; writes_memory(node) && p < chain->privates.count; p++)
                if (chain->privates.items[p] == underlying_buffer(node->access->base) &&
                    !shrunk_of(tiling, node))
                    shrink(tiling, i, node);
        }
}

static Kernel kernel_in_tile(const Tiling *tiling, size_t i, const Point *start, Mixed length) {
    const Chain *chain = tiling->chain;
    const Kernel *whole = &chain->kernels[i];
    Kernel kernel = copy_kernel(whole);
    for (size_t shared = 0; shared < chain->shared_count; shared++)
        narrow_loop(tiling->b, &kernel, chain->loops[i].to[shared], start->at[shared],
                    shared + 1 == chain->shared_count ? length : mixed_int(1));
    FOR_EACH_NODE (node, whole) {
        const Shrunk *shrunk = shrunk_of(tiling, node);
        if (shrunk)
            *kernel.nodes.items[node_number(whole, node)].access =
                shrunk_access(shrunk, whole, node);
    }
    kernel.residence = chain->has_reuse ? BY_SIZE : IN_CACHE;
    normalize_loops(&kernel);
    return kernel;
}

static int64_t work_in(const Kernel *kernel) {
    return cycles_in(kernel, kernel->reductions ? PHASE_STEP : PHASE_FINISH) *
           estimated_extent(kernel, parallel_loops(kernel) | kernel->reductions);
}

/* The busiest kernel fetches what the next tile reads and writes, so that memory and arithmetic
 * overlap. */
static void prefetch_next_tile(const Tiling *tiling, Kernel *kernels) {
    const Chain *chain = tiling->chain;
    Kernel *busy = kernels;
    for (size_t i = 0; i < chain->count; i++)
        busy = work_in(&kernels[i]) > work_in(busy) ? &kernels[i] : busy;
    for (size_t i = 0; i < chain->count; i++) {
        size_t tiled = chain->loops[i].to[chain->shared_count - 1];
        FOR_EACH_NODE (node, &chain->kernels[i]) {
            if (!touches_memory(node) || shrunk_of(tiling, node) || !has_loop(node->loops, tiled))
                continue;
            Mixed ahead = mixed_mul(tiling->b, node->access->strides[tiled], tiling->tile);

            Node narrowed = kernels[i].nodes.items[node_number(&chain->kernels[i], node)];
            prefetch_for(tiling->b, busy, &kernels[i], &narrowed, ahead);
        }
    }
}

/* The chain's tile assumes sizes for what is dynamic; this is for the real ones. */
static Mixed fitted_tile(Builder *b, const Chain *chain) {
    const Kernel *leader = chain->kernels;
    LoopSet within =
        (parallel_loops(leader) | leader->reductions) & ~(only_loop(chain->shared_count) - 1);
    Mixed points = iterations_of(b, leader, within);
    if (is_static(points) || !chain->is_flexible)
        return mixed_int(chain->tile);
    Mixed tile = mixed_div(b, mixed_int(chain->tile * estimated_extent(leader, within)), points);
    return mixed_max(b, mixed_min(b, tile, mixed_int(LONGEST_FITTED_TILE)), mixed_int(1));
}

static Mixed tile_cycles(Builder *b, const Chain *chain, Mixed tile) {
    Mixed points = mixed_int(0);
    for (size_t i = 0; i < chain->count; i++) {
        const Kernel *kernel = &chain->kernels[i];
        LoopSet within = parallel_loops(kernel) | kernel->reductions;
        for (size_t shared = 0; shared < chain->shared_count; shared++)
            within &= ~only_loop(chain->loops[i].to[shared]);
        int64_t each = 2 + cycles_in(kernel, kernel->reductions ? PHASE_STEP : PHASE_FINISH);
        points = mixed_advance(b, points, iterations_of(b, kernel, within),
                               mixed_mul(b, tile, mixed_int(each)));
    }
    return mixed_ceil_div(b, points, 16);
}

/* A tile that is sized for the second cache may hold chains of its own, for the first. */
static void build_tile_contents(const Surroundings *around, const Tiling *tiling,
                                const Kernel *kernels) {
    Map temporaries = {.arena = tiling->b->context->scratch};
    Surroundings within = {around->target, kernels, tiling->chain->count,
                           &temporaries,   false,   false};
    if (tiling->chain->has_reuse) {
        build_kernels(&within, tiling->b);
        return;
    }
    for (size_t i = 0; i < within.count; i++)
        build_kernel(tiling->b, around->target, &kernels[i], false);
}

static void build_chain(const Surroundings *around, Builder *b, const Chain *chain) {
    const Kernel *leader = chain->kernels;
    size_t tiled = chain->shared_count - 1;
    LoopSet outer = only_loop(tiled) - 1;
    Mixed tile = fitted_tile(b, chain), extent = leader->extents[tiled];
    Mixed tiles = mixed_div(b, mixed_add(b, extent, mixed_sub(b, tile, mixed_int(1))), tile);
    TaskScope tasks = tasks_begin(b, mixed_mul(b, iterations_of(b, leader, outer), tiles),
                                  tile_cycles(b, chain, tile), around->may_use_threads);
    Tiling tiling = {b, chain, tile, {0}};
    shrink_privates(&tiling);
    Sweep sweep = sweep_begin(b, tasks.first, tasks.end, 1, NO_VALUES);
    Point start = {0};
    delinearize(b, leader, outer, mixed_div(b, sweep.index, tiles), &start);
    start.at[tiled] = mixed_mul(b, outer ? mixed_rem(b, sweep.index, tiles) : sweep.index, tile);
    Mixed length = mixed_is(tile, 1) ? tile
                   : is_static(tile) ? block_length(b, extent, start.at[tiled], tile.constant)
                                     : mixed_min(b, mixed_sub(b, extent, start.at[tiled]), tile);
    Kernel *kernels = NEW_ARRAY(b->context->scratch, Kernel, chain->count);
    for (size_t i = 0; i < chain->count; i++)
        kernels[i] = kernel_in_tile(&tiling, i, &start, length);
    if (!chain->has_reuse && around->is_outermost)
        prefetch_next_tile(&tiling, kernels);
    build_tile_contents(around, &tiling, kernels);
    sweep_end(b, sweep, NO_VALUES);
    tasks_end(b, tasks);
}

void build_kernels(const Surroundings *around, Builder *cursor) {
    Map users = find_users(around);
    for (size_t first = 0; first < around->count;) {
        Chain chain = find_chain(around, &users, first);
        first += chain.count;
        Builder own = builder_before(around->kernels[first - 1].op), *b = cursor ? cursor : &own;
        if (chain.count == 1)
            build_kernel(b, around->target, chain.kernels, around->may_use_threads);
        else
            build_chain(around, b, &chain);
    }
}
