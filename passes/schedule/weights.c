/* Packs the weights of a product during the load, and not in each call. */
#include "passes/schedule/ahead.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/pack.h"
#include "passes/schedule/rewrites.h"

/* Panels as wide as a tile, each with the whole reduction. Returns the number of elements. */
static int64_t lay_out(const Kernel *kernel, const Plan *plan, LoopSet loops, Access *packed) {
    int64_t size = packed->panel_width = tile_width(plan);
    int64_t panels = ceil_div_i64(extent_bound(kernel->extents[plan->lane_loop]), size);
    packed->strides[plan->lane_loop] = mixed_int(1);
    loops &= ~only_loop(plan->lane_loop);
    for (size_t loop = kernel->loop_count + 1; loop-- > 0;) {
        if (has_loop(loops, loop)) {
            packed->strides[loop] = mixed_int(size);
            size *= extent_bound(kernel->extents[loop]);
        }
        if (loop == (size_t)__builtin_ctz(kernel->reductions)) {
            packed->panel_stride = mixed_int(size);
            size *= panels;
        }
    }
    return size;
}

static void build_copy(Ahead *ahead, const Plan *user, Access to) {
    Node *load = ahead->kernel.nodes.items;
    count_in_words(&ahead->b, load);
    Kernel copy = packing_kernel(&ahead->b, &ahead->kernel, user, load, load->loops, &to);
    Plan plan = plan_packing(&copy, user);
    plan.prefetches_streams = false;
    build_planned(&ahead->b, &copy, &plan, false);
}

static void pack_at_load(Builder *b, const Kernel *kernel, const Plan *plan, Node *load) {
    Access packed = {0};
    int64_t count = lay_out(kernel, plan, load->loops, &packed);
    IntList layout = {0};
    FOR_EACH_LOOP (loop, load->loops) {
        PUSH(b->context->scratch, &layout, packed.strides[loop].constant);
    }
    PUSH(b->context->scratch, &layout, packed.panel_stride.constant);
    PUSH(b->context->scratch, &layout, packed.panel_width);
    Ahead ahead;
    if (ahead_begin(b, kernel, load, count, (Ints){layout.items, layout.count}, &ahead)) {
        build_copy(&ahead, plan, placed_at(packed, ahead.to));
        ahead_end(&ahead);
    }
    *load->access = placed_at(packed, ahead.result);
}

void pack_constants(Builder *b, const Kernel *kernel, const Plan *plan) {
    FOR_EACH_NODE (node, kernel) {
        if ((plan->packs || plan->streams_weights) && is_packable(kernel, plan, node) &&
            is_known_constant(kernel, node))
            pack_at_load(b, kernel, plan, node);
    }
}
