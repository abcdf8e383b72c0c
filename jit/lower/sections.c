/* A waist is a block that control must pass, with no way back to those before it. The blocks from
 * one waist up to another have one way in and one way out, so they can be one op. */
#include "dialects/cf/cf.h"
#include "dialects/core/ir/dominance.h"
#include "dialects/scf/scf.h"
#include "jit/lower/outline.h"

enum { FEWEST_BLOCKS = 400, SECTION_BLOCKS = 100 };

/* For each block in reverse postorder, how many more edges pass over it than over the one before.
 */
static int64_t *count_passing_edges(Arena *arena, BlockList order) {
    int64_t *change = NEW_ARRAY(arena, int64_t, order.count + 1);
    Map places = {.arena = arena};
    for (size_t i = 0; i < order.count; i++)
        map_put(&places, order.items[i], &change[i]);
    for (int64_t *from = change; from < change + order.count; from++) {
        const Op *last = order.items[from - change]->last;
        from[1] += !last->successor_count; /* a return passes over all the rest */
        for (size_t s = 0; s < last->successor_count; s++) {
            int64_t *to = map_get(&places, last->successors[s]);
            (to > from ? from : to)[1]++;
            (to > from ? to : from + 1)[0]--;
        }
    }
    return change;
}

/* `entry` ends in a branch to the first of the blocks, and afterwards in one to `next`. */
static void wrap_section(Block *entry, Block *const *blocks, size_t count, Block *next) {
    Op *branch = entry->last;
    Context *context = context_of(branch);
    Region *region = &(Region){0};
    Block *start = block_create(context, NO_TYPES);
    Block *end = block_create(context, types_of(arguments_of(next)));
    Builder b = builder_at_end(context, entry, branch->location);
    block_insert(start, region, NULL);
    op_insert(branch, start, NULL);
    for (size_t i = 0; i < count; i++) {
        block_insert(blocks[i], region, NULL);
        for (size_t s = 0; s < blocks[i]->last->successor_count; s++)
            if (blocks[i]->last->successors[s] == next)
                set_successor(blocks[i]->last, s, end);
        FOR_EACH_OP (op, blocks[i])
            if (has_trait(op, OP_CONSTANT))
                op_insert(op, entry, NULL);
    }
    block_insert(end, region, NULL);
    Op *section = enclose_region(&b, region, arguments_of(end));
    cf_br(&b, next, values_slice(section->results, 0, end->arguments.count));
}

void gather_sections(Op *function) {
    Block *entry = body_of(function, 0);
    BlockList order = reverse_postorder(function->regions);
    size_t count = 0;
    FOR_EACH_BLOCK (block, function->regions)
        count++;
    if (count < FEWEST_BLOCKS || count != order.count)
        return;
    order.items[0] = split_block(entry->last);
    Builder b = builder_at_end(context_of(function), entry, function->location);
    cf_br(&b, order.items[0], NO_VALUES);
    const int64_t *change = count_passing_edges(b.context->scratch, order);
    int64_t passing = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        passing += change[i];
        if (passing || i - first < SECTION_BLOCKS)
            continue;
        wrap_section(entry, order.items + first, i - first, order.items[i]);
        first = i;
    }
}
