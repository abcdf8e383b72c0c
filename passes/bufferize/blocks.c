#include "passes/bufferize/blocks.h"

#include "dialects/cf/cf.h"
#include "dialects/core/ir/dominance.h"

BlockList blocks_in_order(Region *region) {
    if (has_many_blocks(region))
        return reverse_postorder(region);
    return (BlockList){&region->first, region->first != NULL, 0};
}

static void list_ops(const Op *parent, OpList *out) {
    for (size_t r = 0; r < parent->region_count; r++) {
        BlockList blocks = blocks_in_order(&parent->regions[r]);
        for (size_t i = 0; i < blocks.count; i++) {
            FOR_EACH_OP (op, blocks.items[i]) {
                fetch_ops_after(op);
                PUSH(context_of(op)->scratch, out, op);
                if (!has_trait(op, OP_ISOLATED))
                    list_ops(op, out);
            }
        }
    }
}

OpList ops_in_order(const Op *function) {
    OpList ops = {0};
    list_ops(function, &ops);
    return ops;
}

static size_t successor_count(const Block *block) {
    return block->last ? block->last->successor_count : 0;
}

BlockList predecessors_of(Edges *edges, const Block *block) {
    Map *lists = &edges->predecessors;
    if (!map_get(lists, block)) {
        FOR_EACH_BLOCK (from, block->parent) {
            MAP_ENTRY(lists, from, BlockList);
            for (size_t s = 0; s < successor_count(from); s++) {
                BlockList *list = MAP_ENTRY(lists, from->last->successors[s], BlockList);
                PUSH(lists->arena, list, from);
            }
        }
    }
    return *(BlockList *)map_get(lists, block);
}

static void enter(LiveRange *range, const Block *home, Block *block) {
    if (block != home && map_add(&range->is_entered, block))
        PUSH(range->is_entered.arena, &range->entered, block);
}

void extend_range(Edges *edges, LiveRange *range, const Block *home, Block *block) {
    size_t next = range->entered.count;
    range->is_entered.arena = edges->predecessors.arena;
    for (enter(range, home, block); next < range->entered.count; next++) {
        BlockList earlier = predecessors_of(edges, range->entered.items[next]);
        for (size_t i = 0; i < earlier.count; i++)
            enter(range, home, earlier.items[i]);
    }
}

bool is_live_into(const LiveRange *range, const Block *block) {
    return map_get(&range->is_entered, block) != NULL;
}

bool is_live_out_of(const LiveRange *range, const Block *block) {
    for (size_t s = 0; range->entered.count && s < successor_count(block); s++)
        if (is_live_into(range, block->last->successors[s]))
            return true;
    return false;
}

static void split_edge(Op *branch, size_t successor) {
    Context *context = context_of(branch);
    Values passed = branch->info->def->successor_operands(branch, successor);
    Block *middle = block_create(context, types_of(passed));
    block_insert(middle, branch->block->parent, branch->block->next);
    Builder b = builder_at_end(context, middle, branch->location);
    cf_br(&b, branch->successors[successor], passed);
    set_successor(branch, successor, middle);
}

void split_edges(Op *function) {
    Edges edges = {.predecessors.arena = context_of(function)->scratch};
    OpList ops = ops_in_order(function);
    for (size_t i = 0; i < ops.count; i++) {
        Op *branch = ops.items[i];
        if (branch->successor_count < 2 || !branch->info->def->successor_operands)
            continue;
        for (size_t s = 0; s < branch->successor_count; s++) {
            const Block *target = branch->successors[s];
            if (predecessors_of(&edges, target).count > 1 || target->arguments.count)
                split_edge(branch, s);
        }
    }
}
