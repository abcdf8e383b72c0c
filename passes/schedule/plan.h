/* Decides how to run a kernel, from its strides, its ops and the CPU's sizes.
 *
 * The unit of work is a register tile: `rows` by `vectors` vectors of `lanes` elements. The lanes
 * run along one loop; if that is a reduction, they are combined at the end. The rows run along
 * others. */
#pragma once

#include "passes/schedule/traits.h"

enum { MAX_ROWS = 16, CACHE_LINE = 64, PORTS = 2 /* for arithmetic, and as many for loads */ };

/* How loops are cut into pieces. */
typedef struct Cuts {
    /* 0 for all at once. DYNAMIC for a reduction around one of dynamic extent: its pieces are then
     * as large as keeps the reduction within `depth` steps. */
    int64_t sizes[MAX_KERNEL_LOOPS];
    int64_t depth;
} Cuts;

typedef struct Plan {
    size_t lane_loop;
    int64_t lanes, vectors;

    int64_t tail;         /* the lane loop's extent modulo the tile's width, or DYNAMIC */
    int64_t tail_vectors; /* the widest tile that a dynamic tail uses: 1 or 2 */

    /* A short loop within the lane loop, such as three colours, may run along the lanes as well. A
     * value that depends on it has a group of elements for each lane. */
    LoopSet group_loop;
    int64_t group;

    LoopSet row_loops; /* counted as one */
    int64_t rows;
    int64_t tiles_per_task; /* along the rows; 0 for all */
    bool transposes;        /* loads that are contiguous along the rows, a square at a time */

    Cuts blocks; /* of the lane loop and the reductions */
    /* A long sum is made in runs. Each starts from zero, and is added to the total with
     * compensation. A run ends with its block, or sooner where `runs` cuts the reductions as
     * `blocks` does. */
    bool compensates;
    Cuts runs;
    bool packs;           /* for each block, what all rows share, into panels as wide as a tile */
    bool streams_weights; /* from panels that the load packs, and converts them in registers */
    bool prefetches_panels;
    bool prefetches_streams;  /* or where it packs, what the panels are filled from */
    bool skips;               /* tiles along a reduction in which no step would change the totals */
    int64_t unroll;           /* of the innermost reduction loop, where it divides the extent */
    bool reads_steps_at_once; /* each row loads its operands of the unrolled steps as a vector */
    int64_t cycles;           /* a rough cost of one vector at one point */
    bool has_fma;
    const Target *target;     /* NULL in a plan for packing */
    LIST(const char *) notes; /* for the report */
} Plan;

static inline int64_t tile_width(const Plan *plan) { return plan->lanes * plan->vectors; }

static inline LoopSet lane_loops(const Plan *plan) {
    return only_loop(plan->lane_loop) | plan->group_loop;
}
/* 0 where there are no groups. */
static inline Mixed group_stride(const Plan *plan, const Access *access) {
    return plan->group_loop ? access->strides[last_loop(plan->group_loop)] : mixed_int(0);
}

/* The kernel's loops are simplified, and at least one is parallel. */
Plan plan_kernel(const Target *target, const Kernel *kernel);
/* lanes.c: the first step of that, which sets `lane_loop`, `lanes`, the group and `cycles`. */
void choose_lanes(const Target *target, const Kernel *kernel, Plan *plan);
/* How many elements lie from the lowest that a vector of such groups touches to the highest, if
 * they are few enough to load as one run and shuffle. Otherwise 0. */
int64_t run_of_lanes(const Plan *plan, const Access *access, int64_t group);
bool has_dense_groups(const Plan *plan, const Access *access);
/* For a kernel that fills a panel for the plan `user`. Its last loop is the lane loop. */
Plan plan_packing(const Kernel *packing, const Plan *user);

bool has_reduction_blocks(const Kernel *kernel, const Plan *plan);
/* The size of each loop's pieces, with those that are DYNAMIC worked out. */
Point cut_sizes(Builder *b, const Kernel *kernel, const Plan *plan, const Cuts *cuts);

/* Whether it differs from row to row and from step to step, and is the same along the lanes. */
bool is_row_operand(const Kernel *kernel, const Plan *plan, const Node *node);
/* Whether the node can be computed ahead into a panel. */
bool is_packable(const Kernel *kernel, const Plan *plan, const Node *node);
/* Whether `is_such` holds for the node, and not for some node that uses it. */
bool is_last_such(const Kernel *kernel, const Plan *plan, const Node *node,
                  bool (*is_such)(const Kernel *kernel, const Plan *plan, const Node *node));
