/* Releases each buffer that held a tensor after its last use, on every path.
 * A reference that is passed on at its last use simply moves, so straight-line code and loops that
 * swap their buffers need one release for each allocation, and no retain. */
#include "dialects/kiln/kiln.h"
#include "passes/bufferize/lifetimes.h"
#include "passes/generic/dce.h"
#include "passes/passes.h"

typedef struct Release {
    Value *root;
    Block *block;
    Op *after; /* NULL: at the start of the block */
} Release;

typedef struct Freeing {
    Arena *arena;
    Edges edges;
    Map is_moved; /* handovers that take the root's own reference */
    LIST(Release) releases;
} Freeing;

/* The root is live at some point of `block`, but not after it. */
static void end_in_block(Freeing *freeing, Value *root, Block *block, const Stay *stay) {
    if (stay && stay->handover && !stay->is_needed) {
        map_add(&freeing->is_moved, stay->handover);
        return;
    }
    Op *definer = block == block_of(root) ? root->op : NULL;
    PUSH(freeing->arena, &freeing->releases, (Release){root, block, stay ? stay->last : definer});
}

static void plan_block(Freeing *freeing, Value *root, const LiveRange *range, Block *block,
                       const Stay *stay) {
    if (!is_live_out_of(range, block)) {
        end_in_block(freeing, root, block, stay);
        return;
    }
    for (size_t s = 0; s < block->last->successor_count; s++)
        if (!is_live_into(range, block->last->successors[s]))
            PUSH(freeing->arena, &freeing->releases,
                 (Release){root, block->last->successors[s], NULL});
}

static void plan_lifetime(Freeing *freeing, const Lifetime *lifetime) {
    Block *home = block_of(lifetime->root);
    const Stay *stays = lifetime->stays.items;
    if (!has_many_blocks(home->parent)) {
        end_in_block(freeing, lifetime->root, home, stays);
        return;
    }
    LiveRange range = {0};
    Map stay_in = {.arena = freeing->arena};
    for (size_t i = 0; i < lifetime->stays.count; i++) {
        extend_range(&freeing->edges, &range, home, stays[i].block);
        map_put(&stay_in, stays[i].block, &stays[i]);
    }
    plan_block(freeing, lifetime->root, &range, home, map_get(&stay_in, home));
    for (size_t i = 0; i < range.entered.count; i++)
        plan_block(freeing, lifetime->root, &range, range.entered.items[i],
                   map_get(&stay_in, range.entered.items[i]));
}

static void build_release(const Release *release) {
    Op *after = release->after;
    /* A call's result may be a view of this buffer, so it takes its own reference first. */
    while (after && (op_is(after->next, RT_RETAIN) || op_is(after->next, RT_REPORT_BUFFER)))
        after = after->next;
    Builder b = !after                            ? builder_before(release->block->first)
                : has_trait(after, OP_TERMINATOR) ? builder_before(after)
                                                  : builder_after(after);
    BUILD(&b, RT_RELEASE, .operands = VALUES(release->root));
}

static void free_in(Pass *pass, Op *function, Symbols *symbols) {
    Lifetimes lifetimes = lifetimes_of(function, symbols);
    bool crosses_blocks = false;
    for (size_t i = 0; i < lifetimes.all.count; i++)
        crosses_blocks |= has_many_blocks(block_of(lifetimes.all.items[i]->root)->parent);
    if (crosses_blocks) {
        erase_unreachable_blocks(function);
        split_edges(function);
        lifetimes = lifetimes_of(function, symbols);
    }
    Map empty = {.arena = pass->scratch};
    Freeing freeing = {.arena = pass->scratch, .edges = {empty}, .is_moved = empty};
    for (size_t i = 0; i < lifetimes.all.count; i++)
        plan_lifetime(&freeing, lifetimes.all.items[i]);

    /* In this order, no release comes before a retain of the same buffer at the same op. */
    for (size_t i = 0; i < lifetimes.handovers.count; i++) {
        const Use *use = lifetimes.handovers.items[i];
        Builder b = builder_before(use->user);
        if (!map_get(&freeing.is_moved, use))
            BUILD(&b, RT_RETAIN, .operands = VALUES(used_value(use)));
    }
    for (size_t i = 0; i < freeing.releases.count; i++)
        build_release(&freeing.releases.items[i]);
    for (size_t i = 0; i < lifetimes.all.count; i++) {
        Value *root = lifetimes.all.items[i]->root;
        if (is_selection(root->op)) {
            Builder b = builder_after(root->op);
            BUILD(&b, RT_RETAIN, .operands = VALUES(root));
        }
    }
}

static Status free_buffers(Pass *pass, Op *module) {
    Symbols symbols = {0};
    OpList functions = ops_with(module, OP_FUNCTION);
    for (size_t i = 0; i < functions.count; i++)
        free_in(pass, functions.items[i], &symbols);
    return STATUS_OK;
}

const PassDef free_buffers_pass = {
    .name = "free-buffers",
    .summary = "Releases each buffer that held a tensor after its last use.",
    .on_module = free_buffers,
};
