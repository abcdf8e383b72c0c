#include "passes/schedule/prefetch.h"

#include "passes/analysis/hoisting.h"
#include "passes/schedule/interior.h"

enum {
    STREAM_LEAD = 2048,        /* bytes: what one core reads while it waits once for memory */
    FEWEST_STREAMED = 1 << 14, /* elements; fewer stay in cache */
    SHORTEST_SPREAD = 1024,    /* elements of a row; shorter ones share pages as they are */
    MOST_PREFETCHES = 4,       /* each takes the slot of a load */
};

static void add_prefetch(Builder *b, Kernel *kernel, const Node *like, Mixed ahead) {
    size_t count = 0;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_PREFETCH &&
            (node->access->base == like->access->base || ++count == MOST_PREFETCHES))
            return;
    }
    Access access = *like->access;
    access.offset = mixed_add(b, access.offset, ahead);
    add_node(kernel, (Node){NODE_PREFETCH, like->type, .access = &access});
}

static bool is_contiguous_along(const Node *node, size_t loop) {
    return ((node->kind == NODE_LOAD && !is_lookup(node)) || node->kind == NODE_STORE) &&
           !node->access->panel_width && mixed_is(node->access->strides[loop], 1);
}

static int64_t work_in(const Kernel *kernel) {
    return cycles_in(kernel, kernel->reductions ? PHASE_STEP : PHASE_FINISH) *
           estimated_extent(kernel, parallel_loops(kernel) | kernel->reductions);
}

static bool have_same_loops(const Kernel *a, const Kernel *c) {
    bool are_alike = a->loop_count == c->loop_count && a->loop_count > 0;
    for (size_t loop = 0; are_alike && loop < a->loop_count; loop++)
        are_alike = same_index(a->extents[loop], c->extents[loop]);
    return are_alike;
}

/* The next tile starts where this one's outermost loop ends. */
static void prefetch_tile_after(Kernel *busy, const Kernel *kernel, const Node *node) {
    const Access *access = node->access;
    for (size_t loop = 0; loop <= kernel->loop_count; loop++) {
        Value *part = (loop < kernel->loop_count ? access->strides[loop] : access->offset).value;
        if (part && !hoist_before(VALUES(part), busy->op, is_speculatable_scalar))
            return;
    }
    Builder b = builder_before(busy->op);
    add_prefetch(&b, busy, node, mixed_mul(&b, access->strides[0], busy->extents[0]));
}

void prefetch_next_tile(const Op *tiles, Kernel *kernels, size_t count) {
    Kernel *busy = kernels, *end = kernels + count;
    for (Kernel *kernel = kernels; kernel < end; kernel++) {
        if (has_reuse(kernel))
            return;
        busy = work_in(kernel) > work_in(busy) ? kernel : busy;
    }
    for (Kernel *kernel = kernels; kernel < end; kernel++) {
        kernel->residence = IN_CACHE;
        for (size_t i = have_same_loops(kernel, busy) ? kernel->nodes.count : 0; i-- > 0;) {
            Node node = kernel->nodes.items[i];
            if (!is_contiguous_along(&node, kernel->loop_count - 1) || !has_loop(node.loops, 0) ||
                is_static(node.access->offset) || is_defined_within(node.access->base, tiles))
                continue;
            prefetch_tile_after(busy, kernel, &node);
        }
    }
    analyse_kernel(busy);
}

/* Further along a long run, or else at the same place some tiles of rows later. */
static Mixed lead_of(Builder *b, const Kernel *kernel, const Plan *plan, const Node *node) {
    int64_t size = (int64_t)storage_size(node->type), block = plan->blocks.sizes[plan->lane_loop];
    int64_t extent = max_i64(estimate(kernel->extents[plan->lane_loop]), 1);
    int64_t run = block ? min_i64(block, extent) : extent, lead = STREAM_LEAD / size;
    bool is_across = has_loop(kernel->reductions, plan->lane_loop);
    size_t next = last_loop(
        node->loops & (kernel->reductions && !is_across ? kernel->reductions : plan->row_loops));
    if (next == NO_LOOP || run > 2 * lead)
        return mixed_int(lead);
    int64_t at_once =
        has_loop(plan->row_loops, next) ? plan->rows : max_i64(plan->blocks.sizes[next], 1);
    return mixed_mul(b, node->access->strides[next],
                     mixed_int(round_up(ceil_div_i64(lead, run), at_once)));
}

void prefetch_streams(Builder *b, Kernel *kernel, const Plan *plan) {
    LoopSet all = parallel_loops(kernel) | kernel->reductions;
    for (size_t i = kernel->nodes.count; plan->prefetches_streams && !plan->packs && i-- > 0;) {
        Node node = kernel->nodes.items[i];
        bool is_large =
            node.loops == all || (node.loops & kernel->reductions &&
                                  estimated_extent(kernel, node.loops) >= FEWEST_STREAMED);
        if (is_large && is_contiguous_along(&node, plan->lane_loop))
            add_prefetch(b, kernel, &node, lead_of(b, kernel, plan, &node));
    }
    analyse_kernel(kernel);
}

void spread_rows(Builder *b, Kernel *kernel, Plan *plan) {
    size_t row = last_loop(plan->row_loops), part = kernel->loop_count;
    if (!plan->target->follows_streams || !plan->prefetches_streams || plan->rows == 1 ||
        !has_loop(kernel->reductions, plan->lane_loop) || plan->row_loops != only_loop(row) ||
        estimate(kernel->extents[plan->lane_loop]) < SHORTEST_SPREAD || part == MAX_KERNEL_LOOPS ||
        !is_static(kernel->extents[row]) || kernel->extents[row].constant % plan->rows ||
        has_reuse(kernel) || has_borders(kernel) || has_checks(kernel, ANY_PHASE))
        return;
    kernel->extents[row].constant /= plan->rows;
    kernel->extents[kernel->loop_count++] = mixed_int(plan->rows);
    FOR_EACH_NODE (node, kernel) {
        if (node->access)
            node->access->strides[part] =
                mixed_mul(b, node->access->strides[row], kernel->extents[row]);
    }
    plan->row_loops = only_loop(part);
    PUSH(b->context->scratch, &plan->notes, "rows far apart");
    analyse_kernel(kernel);
}
