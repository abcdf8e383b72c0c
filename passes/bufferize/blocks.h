/* Order and liveness in regions of several blocks. */
#pragma once

#include "dialects/core/edit/builder.h"

/* Those that the entry reaches, each after its dominators. The list is not for pushing to. */
BlockList blocks_in_order(Region *region);
/* The ops of a function, parents first and each after those that dominate it, in scratch memory. It
 * leaves out blocks that nothing reaches, and what isolated ops hold. */
OpList ops_in_order(const Op *function);

static inline bool has_many_blocks(const Region *region) { return region->first != region->last; }

/* Starts as {.predecessors.arena = arena}, and holds while the branches stay as they are. */
typedef struct Edges {
    Map predecessors;
} Edges;

/* One for each edge. */
BlockList predecessors_of(Edges *edges, const Block *block);

/* The blocks of its own region on whose entry a value is live. */
typedef struct LiveRange {
    BlockList entered;
    Map is_entered;
} LiveRange;

/* Adds a use in `block` of a value that is defined in `home`. The range starts as {0}. */
void extend_range(Edges *edges, LiveRange *range, const Block *home, Block *block);
bool is_live_into(const LiveRange *range, const Block *block);
bool is_live_out_of(const LiveRange *range, const Block *block);

/* Gives each edge of a branch with several successors a block of its own, where there is no other
 * place for what must happen on that edge alone. Afterwards such a branch passes nothing that is
 * used, and is the only way into its successors. */
void split_edges(Op *function);
