#include "passes/schedule/plan.h"

#include "dialects/arith/arith.h"
#include "dialects/kiln/kiln.h"
#include "passes/linalg/sums.h"
#include "passes/schedule/ahead.h"

enum {
    MOST_CLAMPED_ROWS = 8, /* each takes a general register for its address */
    MOST_SLIDING_ROWS = 7, /* a total and a load each, and two for the weight, fill 16 registers */
    ROWS_WORTH_PACKING = 16, /* for fewer, the copy costs more than it saves */
    ROWS_PER_TASK = 192,     /* enough to pay for packing again */
    LONGEST_RUN = 1 << 14,   /* of elements in a task that only sweeps: some microseconds of work */
    STREAMED_DEPTH = 4,      /* rows read side by side; the hardware follows only a few streams */
    MOST_UNROLLED_STEPS = 5, /* the widest common window */
    MOST_UNROLLED_OPS = 160, /* beyond this, counting steps costs nothing and compiling does */
    LONG_SEARCH = 1 << 13,   /* in which the few tiles that cannot be skipped may as well be wide */
    PAGE = 4096,             /* where the hardware's prefetcher stops */
    SMALL_TILE = 16,         /* accumulators, beside which counting the steps shows */
    FEWEST_STEPS_AT_ONCE = 16, /* of a loop that pays for a second copy of its body */
    FMA_LATENCY = 4,           /* cycles, on Intel's cores and AMD's alike */
    /* In steps of one accumulator. A product has many, so ending a run costs it more. */
    SUM_RUN = 64,
    PRODUCT_RUN = 512,
    LONGEST_PLAIN_PRODUCT = 1024, /* two runs, between which compensation would gain little */
    TRANSPOSED_RUN = 128, /* rows that are read side by side, and still stay in the second cache */
};

static int64_t count_totals(const Kernel *kernel) {
    int64_t count = 0;
    FOR_EACH_NODE (node, kernel) {
        count += node->kind == NODE_TOTAL;
    }
    return max_i64(count, 1);
}

/* The most that a tile may have. */
static int64_t vectors_along(const Kernel *kernel, const Plan *plan) {
    int64_t vectors = ceil_div_i64(estimate(kernel->extents[plan->lane_loop]), plan->lanes);
    return kernel->is_fallback || plan->group_loop ? 1 : vectors;
}

static int64_t rows_along(const Kernel *kernel, const Plan *plan) {
    int64_t rows = estimated_extent(kernel, plan->row_loops);
    return kernel->is_fallback ? min_i64(rows, has_reuse(kernel) ? FMA_LATENCY : 1) : rows;
}

static double step_cycles(int64_t rows, int64_t vectors) {
    double arithmetic = (double)(rows * vectors) / PORTS, loads = (double)(rows + vectors) / PORTS;
    double bound = arithmetic > loads ? arithmetic : loads;
    return (bound > FMA_LATENCY ? bound : FMA_LATENCY) + 0.15 * (double)rows +
           0.2 * (double)vectors;
}

static bool multiplies_row_operand(const Kernel *kernel, const Plan *plan) {
    FOR_EACH_NODE (node, kernel) {
        if ((node->code == ARITH_MULF || node->code == RT_BYTE_DOT) &&
            has_loop(node->loops, plan->lane_loop) &&
            (is_row_operand(kernel, plan, node_operand(kernel, node, 0)) ||
             is_row_operand(kernel, plan, node_operand(kernel, node, 1))))
            return true;
    }
    return false;
}

/* Where a multiply can pick a lane, one load serves a row for as many steps as there are lanes. */
static bool reads_steps_at_once(const Target *target, const Kernel *kernel, const Plan *plan) {
    return target->multiplies_by_lane && plan->lanes > 1 && plan->lanes <= MOST_UNROLLED_STEPS &&
           !kernel->is_fallback && !has_checks(kernel, PHASE_STEP) &&
           multiplies_row_operand(kernel, plan) &&
           estimate(kernel->extents[last_loop(kernel->reductions)]) >= FEWEST_STEPS_AT_ONCE;
}

/* The shape that covers the rows and columns in the fewest cycles. Beside the accumulators it needs
 * a register for each vector of shared operand, and some for the row's operand and the body. */
static void choose_reusing_tile(const Target *target, const Kernel *kernel, Plan *plan) {
    int64_t rows = rows_along(kernel, plan), columns = vectors_along(kernel, plan);
    int64_t spare = cycles_in(kernel, PHASE_STEP) > 2 ? 2 : 1;
    int64_t totals = count_totals(kernel), shared = 0;
    FOR_EACH_NODE (node, kernel) {
        shared += is_last_such(kernel, plan, node, is_packable);
    }
    shared = min_i64(max_i64(shared, 1), totals);
    plan->reads_steps_at_once = reads_steps_at_once(target, kernel, plan);
    double best = 0;
    plan->rows = plan->vectors = 1;
    for (int64_t vectors = 1; vectors <= min_i64(columns, 8); vectors++)
        for (int64_t r = 1; r <= min_i64(rows, MOST_CLAMPED_ROWS); r++) {
            int64_t others = plan->reads_steps_at_once ? r + spare - 1 : spare;
            if (r * vectors * totals + vectors * shared + others > target->vector_registers)
                break;
            int64_t full = columns / vectors, rest = columns % vectors;
            double cycles = (double)ceil_div_i64(rows, r) *
                            ((double)full * step_cycles(r, vectors * totals) +
                             (rest ? step_cycles(r, rest * totals) : 0)) *
                            (rest ? 1.02 : 1);
            if (best == 0 || cycles < best) {
                best = cycles;
                plan->rows = r;
                plan->vectors = vectors;
            }
        }
}

/* Enough independent chains to hide the latency of the reduction's op. */
static void choose_chains(const Target *target, const Kernel *kernel, Plan *plan, int64_t vectors) {
    int64_t chains = min_i64(PORTS * FMA_LATENCY, target->vector_registers / 2);
    chains = max_i64(
        chains / plan->group / count_totals(kernel) / (1 + cycles_in(kernel, PHASE_STEP) / 8), 1);
    plan->vectors = min_i64(min_i64(chains, vectors), vectors_along(kernel, plan));
    plan->rows = min_i64(chains / plan->vectors, rows_along(kernel, plan));
}

/* Whether one row of a tile loads what the next did some steps before, as in a convolution. */
static bool slides(const Kernel *kernel, const Plan *plan) {
    size_t row = last_loop(plan->row_loops), step = last_loop(kernel->reductions);
    int64_t steps = kernel->extents[step].constant;
    FOR_EACH_NODE (node, kernel) {
        if (plan->row_loops && steps > 1 && steps <= MOST_UNROLLED_STEPS &&
            is_step_load(kernel, node) && has_loop(node->loops, row) &&
            mixed_equal(node->access->strides[row], node->access->strides[step]))
            return true;
    }
    return false;
}

/* Such rows share their loads, so the tile is tall. They must divide their loop, since rows that
 * may overshoot are clamped, and share nothing. */
static void choose_sliding_tile(const Target *target, const Kernel *kernel, Plan *plan) {
    int64_t count = kernel->extents[last_loop(plan->row_loops)].constant, rows = MOST_SLIDING_ROWS;
    while (count % rows)
        rows--;
    if (count <= 0 || rows < FMA_LATENCY || count_totals(kernel) > 1 || kernel->is_fallback)
        return;
    plan->rows = rows;
    plan->vectors = min_i64(target->vector_registers / (2 * MOST_SLIDING_ROWS + 2),
                            vectors_along(kernel, plan));
}

static bool is_spread(const Node *node, size_t loop) {
    Mixed stride = node->access->strides[loop];
    return !is_static(stride) || stride.constant < 0 || stride.constant > MAX_SPREAD;
}

/* A loop among `among` along which a load that is spread out along the lanes is contiguous. */
static size_t transposing_loop(const Kernel *kernel, const Plan *plan, LoopSet among) {
    FOR_EACH_NODE (node, kernel) {
        if (node->kind != NODE_LOAD || is_lookup(node) || !is_spread(node, plan->lane_loop))
            continue;
        size_t loop = contiguous_loop(node, among & ~only_loop(plan->lane_loop));
        if (loop != NO_LOOP && estimate(kernel->extents[loop]) >= min_i64(plan->lanes, MAX_ROWS))
            return loop;
    }
    return NO_LOOP;
}

static void plan_transposes(Plan *plan, size_t loop) {
    plan->transposes = true;
    plan->row_loops = only_loop(loop);
    plan->rows = plan->lanes;
    plan->vectors = 1;
}

static LoopSet innermost_row(const Kernel *kernel, const Plan *plan) {
    LoopSet others = parallel_loops(kernel) & ~lane_loops(plan);
    return others ? only_loop(last_loop(others)) : 0;
}

/* Rows that are whole pages apart evict each other before a second tile can use the rest of a line.
 * A square of twice the size then pays for its spills, if the body is light. */
static bool reads_aliasing_rows(const Kernel *kernel, const Plan *plan) {
    FOR_EACH_NODE (node, kernel) {
        int64_t size = node->kind == NODE_LOAD ? (int64_t)storage_size(node->type) : 0;
        int64_t stride = size ? node->access->strides[plan->lane_loop].constant : 0;
        if (stride > 0 && stride % (PAGE / size) == 0 && plan->lanes * size < CACHE_LINE)
            return plan->prefetches_streams && cycles_in(kernel, PHASE_FINISH) <= FMA_LATENCY;
    }
    return false;
}

static void plan_sweep(const Kernel *kernel, Plan *plan) {
    size_t across = transposing_loop(kernel, plan, parallel_loops(kernel));
    if (across != NO_LOOP && plan->lanes > 1 && !has_checks(kernel, ANY_PHASE)) {
        plan->lanes = min_i64(plan->lanes * (reads_aliasing_rows(kernel, plan) ? 2 : 1), MAX_ROWS);
        plan_transposes(plan, across);
        plan->blocks.sizes[plan->lane_loop] = TRANSPOSED_RUN;
        return;
    }
    int64_t cycles = cycles_in(kernel, PHASE_FINISH);
    plan->row_loops = innermost_row(kernel, plan);
    plan->vectors = plan->lanes == 1 || cycles > 100 ? 1 : cycles > 8 ? 2 : 4;
    plan->vectors = min_i64(plan->vectors, vectors_along(kernel, plan));
    plan->blocks.sizes[plan->lane_loop] = round_up(LONGEST_RUN, tile_width(plan));
}

/* Such a tile reads its operands in place, and keeps its totals in registers to the end. */
static void plan_groups(const Target *target, const Kernel *kernel, Plan *plan) {
    plan->row_loops = innermost_row(kernel, plan);
    plan->blocks.sizes[plan->lane_loop] = LONGEST_RUN / 8;
    if (estimated_extent(kernel, kernel->reductions) > LARGEST_WINDOW)
        choose_chains(target, kernel, plan, 1);
}

bool is_row_operand(const Kernel *kernel, const Plan *plan, const Node *node) {
    return !has_loop(node->loops, plan->lane_loop) && node->loops & plan->row_loops &&
           node->loops & kernel->reductions && !node->uses_partial && node->kind != NODE_INDEX;
}

bool is_packable(const Kernel *kernel, const Plan *plan, const Node *node) {
    return has_loop(node->loops, plan->lane_loop) && node->loops & kernel->reductions &&
           !(node->loops & plan->row_loops) && !node->uses_partial && node->kind != NODE_INDEX &&
           node->kind != NODE_PREFETCH && node->type;
}

bool is_last_such(const Kernel *kernel, const Plan *plan, const Node *node,
                  bool (*is_such)(const Kernel *kernel, const Plan *plan, const Node *node)) {
    if (!is_such(kernel, plan, node))
        return false;
    FOR_EACH_NODE (user, kernel) {
        for (size_t i = 0; i < user->operand_count; i++)
            if (node_operand(kernel, user, i) == node && !is_such(kernel, plan, user))
                return true;
    }
    return false;
}

/* The size, up to `most`, that cuts `extent` into the fewest and most equal blocks. */
static int64_t even_block(Mixed extent, int64_t most) {
    if (!is_static(extent) || !extent.constant)
        return most;
    return ceil_div_i64(extent.constant, ceil_div_i64(extent.constant, most));
}

/* Cuts `loops` into pieces of at most `depth` points, in order, and returns their size. */
static int64_t cut_loops(const Kernel *kernel, LoopSet loops, int64_t depth, Cuts *cuts) {
    int64_t inner = 1;
    cuts->depth = depth;
    for (LoopSet left = loops; left; left &= ~only_loop(last_loop(left))) {
        size_t loop = last_loop(left);
        if (depth > 1 && !are_static(kernel, kernel->reductions & ~left)) {
            cuts->sizes[loop] = DYNAMIC;
            continue;
        }
        Mixed extent = kernel->extents[loop];
        cuts->sizes[loop] = even_block(extent, max_i64(depth / inner, 1));
        inner *= cuts->sizes[loop];
        if (is_static(extent) && extent.constant != cuts->sizes[loop])
            depth = 1;
    }
    return inner;
}

Point cut_sizes(Builder *b, const Kernel *kernel, const Plan *plan, const Cuts *cuts) {
    Point sizes = {0};
    Mixed steps = mixed_int(1);
    for (LoopSet left = kernel->reductions; left;) {
        bool is_lanes = has_loop(left, plan->lane_loop);
        size_t loop = is_lanes ? plan->lane_loop : last_loop(left);
        left &= ~only_loop(loop);
        Mixed size = cuts->sizes[loop] == DYNAMIC
                         ? mixed_max(b, mixed_div(b, mixed_int(cuts->depth), steps), mixed_int(1))
                         : mixed_int(cuts->sizes[loop]);
        Mixed length = longest_piece(b, kernel->extents[loop], size);
        steps =
            mixed_mul(b, steps, is_lanes ? mixed_ceil_div(b, length, tile_width(plan)) : length);
        sizes.at[loop] = size;
    }
    return sizes;
}

static bool is_tiled_product(const Kernel *kernel, const Plan *plan) {
    return has_reuse(kernel) && !has_loop(kernel->reductions, plan->lane_loop);
}

static bool has_long_sum(const Kernel *kernel, const Plan *plan) {
    bool has_sum = false;
    FOR_EACH_NODE (node, kernel) {
        has_sum |= is_sum(kernel, node);
    }
    int64_t steps = estimated_extent(kernel, kernel->reductions);
    steps /= has_loop(kernel->reductions, plan->lane_loop) ? tile_width(plan) : 1;
    return has_sum &&
           (!are_static(kernel, kernel->reductions) ||
            steps > (is_tiled_product(kernel, plan) ? LONGEST_PLAIN_PRODUCT : LONGEST_PLAIN_SUM));
}

static int64_t run_length(const Kernel *kernel, const Plan *plan) {
    return is_tiled_product(kernel, plan) ? PRODUCT_RUN : SUM_RUN;
}

static int64_t block_reductions(const Kernel *kernel, Plan *plan, int64_t depth) {
    depth = kernel->longest_block ? min_i64(depth, kernel->longest_block) : depth;
    depth = has_long_sum(kernel, plan) ? min_i64(depth, run_length(kernel, plan)) : depth;
    return cut_loops(kernel, kernel->reductions, depth, &plan->blocks);
}

/* A block is no longer than a run, so only a reduction that has no blocks is cut here. */
static void plan_runs(const Kernel *kernel, Plan *plan) {
    plan->compensates = has_long_sum(kernel, plan);
    if (!plan->compensates || has_reduction_blocks(kernel, plan))
        return;
    int64_t steps = run_length(kernel, plan), width = tile_width(plan);
    if (has_loop(kernel->reductions, plan->lane_loop)) {
        Mixed extent = kernel->extents[plan->lane_loop];
        int64_t size = round_up(even_block(extent, steps * width), width);
        plan->runs.sizes[plan->lane_loop] = size;
        if (is_static(extent))
            steps = extent.constant <= size ? steps * width / size : 1;
    }
    cut_loops(kernel, kernel->reductions & ~only_loop(plan->lane_loop), steps, &plan->runs);
}

bool has_reduction_blocks(const Kernel *kernel, const Plan *plan) {
    FOR_EACH_LOOP (loop, kernel->reductions) {
        if (plan->blocks.sizes[loop])
            return true;
    }
    return false;
}

typedef struct Shared {
    int64_t bytes;    /* at one point, of the loads that all rows share */
    bool wants_panel; /* one of them is not contiguous, or is converted before use */
    bool is_dense;    /* each is one run of memory */
    bool is_far;      /* one of them moves to another page at each step */
} Shared;

static Shared shared_operands(const Kernel *kernel, const Plan *plan) {
    Shared shared = {.is_dense = true};
    int64_t widest = 1;
    FOR_EACH_NODE (node, kernel) {
        if (!is_packable(kernel, plan, node))
            continue;
        widest = max_i64(widest, (int64_t)storage_size(node->type));
        shared.bytes += node->kind == NODE_LOAD;
        shared.is_far |= node->kind == NODE_LOAD &&
                         estimate(node->access->strides[last_loop(kernel->reductions)]) >=
                             PAGE / (int64_t)storage_size(node->type);
        shared.is_dense &=
            node->kind == NODE_LOAD &&
            contiguous_run(kernel, node, node->loops) >=
                estimated_extent(kernel, kernel->reductions | only_loop(plan->lane_loop));
        shared.wants_panel |=
            node->kind != NODE_LOAD || !mixed_is(node->access->strides[plan->lane_loop], 1);
    }
    shared.bytes *= widest;
    return shared;
}

/* A row's operand stays in the first cache while it meets each panel of a block, and the block
 * stays in the second while it meets each row. Few rows stay in the second themselves, so a block
 * can be one panel, which makes more tasks. */
static void plan_panels(const Target *target, const Kernel *kernel, Plan *plan, int64_t bytes) {
    int64_t width = tile_width(plan), rows = estimated_extent(kernel, plan->row_loops);
    int64_t depth = min_i64(target->l2_bytes / 4 / (width * bytes), 1024);
    depth = block_reductions(kernel, plan,
                             plan->row_loops ? depth : target->l1_bytes / 8 / (width * bytes));
    int64_t panels = target->l2_bytes / 2 / (depth * width * bytes);
    bool rows_stay =
        is_static(kernel->extents[plan->lane_loop]) && rows * depth * bytes <= target->l2_bytes / 2;
    if (!plan->row_loops || (rows_stay && depth * width * bytes > target->l1_bytes))
        panels = 1;
    plan->packs = true;
    plan->prefetches_panels = max_i64(panels, 1) * depth * width * bytes > target->l1_bytes;
    plan->blocks.sizes[plan->lane_loop] =
        round_up(even_block(kernel->extents[plan->lane_loop], max_i64(panels, 1) * width), width);
    plan->tiles_per_task = ROWS_PER_TASK / plan->rows;
}

/* Reads a large operand in place, in runs long enough for the hardware to see. */
static void plan_streams(const Kernel *kernel, Plan *plan) {
    int64_t columns = estimate(kernel->extents[plan->lane_loop]);
    if (columns <= 2 * tile_width(plan))
        return;
    int64_t depth = STREAMED_DEPTH * plan->rows; /* twice that where each pause moves two values */
    block_reductions(kernel, plan, has_long_sum(kernel, plan) ? 2 * depth : depth);
    plan->blocks.sizes[plan->lane_loop] =
        round_up(kernel->residence == IN_MEMORY ? 4096 : min_i64(max_i64(columns / 4, 512), 2048),
                 tile_width(plan));
    plan->tiles_per_task = 0;
}

static bool is_in_memory(const Target *target, const Kernel *kernel, LoopSet loops, int64_t bytes) {
    if (kernel->residence != BY_SIZE)
        return kernel->residence == IN_MEMORY;
    return estimated_extent(kernel, loops) > target->l2_bytes / 4 / max_i64(bytes, 1);
}

/* The lanes run along a reduction. In a product, the rows are the short side, so that the long side
 * is read once. */
static void plan_across(const Target *target, const Kernel *kernel, Plan *plan) {
    plan->row_loops = innermost_row(kernel, plan);
    plan->skips = !is_associative(kernel);
    if (plan->skips) {
        plan->vectors = estimate(kernel->extents[plan->lane_loop]) >= LONG_SEARCH ? 4 : 1;
        return;
    }
    FOR_EACH_LOOP (loop, has_reuse(kernel) ? parallel_loops(kernel) : 0) {
        if (is_shared_along(kernel, loop) &&
            estimate(kernel->extents[loop]) < estimated_extent(kernel, plan->row_loops))
            plan->row_loops = only_loop(loop);
    }
    bool is_tile_of_rows = kernel->residence == IN_CACHE && !are_static(kernel, plan->row_loops);
    if (is_tile_of_rows) {
        plan->vectors = min_i64(4, vectors_along(kernel, plan));
        return;
    }
    bool wants_rows =
        estimated_extent(kernel, plan->row_loops) >= 4 &&
        (!target->follows_streams || is_shared_along(kernel, last_loop(plan->row_loops)));
    choose_chains(target, kernel, plan, !wants_rows ? 8 : target->follows_streams ? 4 : 2);
}

/* Whether all that the rows share is known at load time. A product of integers with several rows
 * gains more from narrow.c. */
static bool shares_only_weights(const Kernel *kernel, const Plan *plan) {
    FOR_EACH_NODE (node, kernel) {
        if ((node->kind == NODE_LOAD && is_packable(kernel, plan, node) &&
             !is_known_constant(kernel, node)) ||
            (node->kind == NODE_TOTAL && plan->row_loops && !is_float(node->type)))
            return false;
    }
    return true;
}

/* Few rows leave the product waiting for its weights, so a task reads whole panels from end to end.
 * With several tiles of rows, it takes as much of one at a time as stays in the second cache. */
static void plan_weights(const Target *target, const Kernel *kernel, Plan *plan, int64_t bytes) {
    if (plan->row_loops)
        choose_reusing_tile(target, kernel, plan);
    else
        choose_chains(target, kernel, plan, 8);
    if (estimated_extent(kernel, plan->row_loops) > plan->rows)
        block_reductions(kernel, plan, target->l2_bytes / 4 / (tile_width(plan) * bytes));
    plan->streams_weights = true;
    plan->prefetches_streams = false;
    plan->blocks.sizes[plan->lane_loop] = tile_width(plan);
    plan->tiles_per_task = 0;
}

static void plan_reduction(const Target *target, const Kernel *kernel, Plan *plan) {
    plan->row_loops = shared_rows(kernel, plan->lane_loop);
    bool can_pack = !has_checks(kernel, PHASE_STEP) && !kernel->is_fallback && plan->lanes > 1;
    Shared shared = shared_operands(kernel, plan);
    int64_t points = estimated_extent(kernel, kernel->reductions | only_loop(plan->lane_loop));
    bool is_large = points > target->l1_bytes / 2 / max_i64(shared.bytes, 1);
    if (can_pack && shared.bytes && is_large &&
        estimated_extent(kernel, plan->row_loops) < ROWS_WORTH_PACKING &&
        estimated_extent(kernel, kernel->reductions) > LARGEST_WINDOW &&
        shares_only_weights(kernel, plan)) {
        plan_weights(target, kernel, plan, shared.bytes);
        return;
    }
    if (plan->row_loops) {
        choose_reusing_tile(target, kernel, plan);
        bool pays = is_large && estimated_extent(kernel, plan->row_loops) >= ROWS_WORTH_PACKING;
        bool is_panel =
            mixed_is(kernel->extents[plan->lane_loop], tile_width(plan)) && shared.is_dense;
        can_pack &= shared.bytes && (shared.wants_panel || (pays && !is_panel));
    } else {
        can_pack &= shared.bytes && transposing_loop(kernel, plan, kernel->reductions) != NO_LOOP;
        plan->row_loops = can_pack ? 0 : innermost_row(kernel, plan);
        choose_chains(target, kernel, plan, can_pack ? 2 : plan->row_loops ? 4 : 8);
        if (slides(kernel, plan))
            choose_sliding_tile(target, kernel, plan);
    }
    bool is_deep = estimated_extent(kernel, kernel->reductions) >
                   (shared.is_far ? 2 * STREAMED_DEPTH : LARGEST_WINDOW);
    plan->prefetches_streams =
        (can_pack || is_deep) &&
        is_in_memory(target, kernel, kernel->reductions | only_loop(plan->lane_loop), shared.bytes);
    if (can_pack)
        plan_panels(target, kernel, plan, shared.bytes);
    else if (is_large && is_deep && !kernel->is_fallback)
        plan_streams(kernel, plan);
    else
        plan->blocks.sizes[plan->lane_loop] = round_up(LONGEST_RUN / 8, tile_width(plan));
}

static void drop_needless_cuts(const Kernel *kernel, int64_t *sizes) {
    for (size_t loop = 0; loop < kernel->loop_count; loop++)
        if (is_static(kernel->extents[loop]) && sizes[loop] >= kernel->extents[loop].constant)
            sizes[loop] = 0;
}

static void finish_plan(const Kernel *kernel, Plan *plan) {
    Mixed columns = kernel->extents[plan->lane_loop];
    plan->tail = is_static(columns) ? columns.constant % tile_width(plan) : DYNAMIC;
    drop_needless_cuts(kernel, plan->blocks.sizes);
    plan_runs(kernel, plan);
    drop_needless_cuts(kernel, plan->runs.sizes);
    plan->tail_vectors = plan->packs && plan->vectors > 2 ? 2 : 1;
    size_t inner = last_loop(kernel->reductions);
    if (inner == NO_LOOP || inner == plan->lane_loop || kernel->is_fallback)
        return;
    int64_t steps =
        plan->blocks.sizes[inner] ? plan->blocks.sizes[inner] : estimate(kernel->extents[inner]);
    if (plan->reads_steps_at_once)
        plan->unroll = plan->lanes;
    else if (steps > 0 && steps <= MOST_UNROLLED_STEPS &&
             steps * plan->rows * plan->vectors * cycles_in(kernel, PHASE_STEP) <=
                 MOST_UNROLLED_OPS)
        plan->unroll = steps;
    else if (plan->packs && plan->row_loops && plan->rows * plan->vectors <= SMALL_TILE)
        plan->unroll = steps % 4 ? 2 : 4;
}

/* Whether it reads short pieces of many rows. */
static bool jumps_about(const Kernel *kernel, const Plan *plan) {
    bool reads_rows_at_once = plan->rows > 1 && has_loop(kernel->reductions, plan->lane_loop);
    return reads_rows_at_once || plan->transposes || plan->packs || is_tiled_product(kernel, plan);
}

Plan plan_kernel(const Target *target, const Kernel *kernel) {
    Plan plan = {.group = 1,
                 .rows = 1,
                 .vectors = 1,
                 .tiles_per_task = 1,
                 .unroll = 1,
                 .has_fma = target->has_fma,
                 .target = target};
    choose_lanes(target, kernel, &plan);
    plan.prefetches_streams =
        plan.lanes > 1 && is_in_memory(target, kernel, parallel_loops(kernel) | kernel->reductions,
                                       target->vector_bytes / plan.lanes);
    if (plan.group_loop)
        plan_groups(target, kernel, &plan);
    else if (!kernel->reductions)
        plan_sweep(kernel, &plan);
    else if (has_loop(kernel->reductions, plan.lane_loop))
        plan_across(target, kernel, &plan);
    else
        plan_reduction(target, kernel, &plan);
    plan.prefetches_streams &= !target->follows_streams || jumps_about(kernel, &plan);
    finish_plan(kernel, &plan);
    return plan;
}

Plan plan_packing(const Kernel *packing, const Plan *user) {
    Plan plan = {packing->loop_count - 1,
                 user->lanes,
                 user->vectors,
                 .group = 1,
                 .tail = user->tail,
                 .tail_vectors = 1,
                 .prefetches_streams = user->prefetches_streams,
                 .rows = 1,
                 .unroll = 1,
                 .cycles = 1};
    size_t across = transposing_loop(packing, &plan, parallel_loops(packing));
    if (across != NO_LOOP && plan.lanes <= MAX_ROWS) {
        plan_transposes(&plan, across);
        plan.tail = plan.tail == DYNAMIC ? DYNAMIC : plan.tail % plan.lanes;
    } else {
        plan.row_loops = innermost_row(packing, &plan);
    }
    return plan;
}
