#include "dialects/core/ir/dominance.h"
#include "tests/support/context.h"

#include <stdlib.h>

enum { BLOCKS = 9 };

static const char *random_graph(Context *context, unsigned *seed) {
    Buffer text = {.arena = context->arena};
    buffer_puts(&text, "func.func @f(%c: i1) {\n");
    for (int i = 0; i < BLOCKS; i++) {
        int a = 1 + rand_r(seed) % (BLOCKS - 1), b = 1 + rand_r(seed) % (BLOCKS - 1);
        if (i)
            buffer_printf(&text, "^b%d:", i);
        buffer_printf(&text, "cf.cond_br %%c, ^b%d, ^b%d\n", a, rand_r(seed) % 3 ? b : a);
    }
    buffer_puts(&text, "}");
    return buffer_text(&text).data;
}

static void mark_reachable(Map *reached, const Block *from, const Block *avoided) {
    if (from == avoided || map_get(reached, from))
        return;
    map_put(reached, from, from);
    for (size_t i = 0; i < from->last->successor_count; i++)
        mark_reachable(reached, from->last->successors[i], avoided);
}

IR_TEST(dominance, a_block_dominates_what_cannot_be_reached_without_it) {
    for (unsigned trial = 0, seed = 1; trial < 300; trial++) {
        const Region *region = first_op_of(context, random_graph(context, &seed))->regions;
        Dominance dominance = {0};
        FOR_EACH_BLOCK (a, region) {
            Map reached = {.arena = context->scratch};
            mark_reachable(&reached, region->first, a);
            FOR_EACH_BLOCK (b, region)
                if (block_dominates(&dominance, a, b) != !map_get(&reached, b))
                    cr_assert_fail("%s", context->source.data);
        }
    }
}
