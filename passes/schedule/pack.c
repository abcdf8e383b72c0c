#include "passes/schedule/pack.h"

static Access reserve(Builder *b, const Kernel *kernel, const Plan *plan, const Node *node) {
    int64_t width = tile_width(plan);
    Access access = {.panel_width = width, .panel_stride = mixed_int(width)};
    access.strides[plan->lane_loop] = mixed_int(1);
    Point sizes = cut_sizes(b, kernel, plan, &plan->blocks);
    for (LoopSet left = node->loops & kernel->reductions; left;) {
        size_t loop = last_loop(left);
        left &= ~only_loop(loop);
        access.strides[loop] = access.panel_stride;
        access.panel_stride = mixed_mul(b, access.panel_stride,
                                        longest_piece(b, kernel->extents[loop], sizes.at[loop]));
    }
    Mixed columns = longest_piece(b, kernel->extents[plan->lane_loop],
                                  mixed_int(plan->blocks.sizes[plan->lane_loop]));
    Mixed count = mixed_ceil_div(b, columns, width);
    access.base = scratch_row(b, node->type, mixed_mul(b, count, access.panel_stride));
    return access;
}

static bool needs_panel(const Kernel *kernel, const Plan *plan, const Node *node) {
    bool is_packed = node->access && node->access->panel_width;
    return !is_packed && is_last_such(kernel, plan, node, is_packable);
}

Panels reserve_panels(Builder *b, const Kernel *kernel, const Plan *plan) {
    Panels panels = {0};
    FOR_EACH_NODE (node, kernel) {
        if (needs_panel(kernel, plan, node))
            PUSH(b->context->scratch, &panels, reserve(b, kernel, plan, node));
    }
    return panels;
}

Kernel packing_kernel(Builder *b, const Kernel *block, const Plan *plan, const Node *packed,
                      LoopSet loops, Access *panel) {
    Kernel packing = kernel_storing(block, packed, panel);
    size_t from[MAX_KERNEL_LOOPS], count = 0;
    FOR_EACH_LOOP (loop, packed->loops & loops & ~only_loop(plan->lane_loop)) {
        from[count++] = loop;
    }
    from[count++] = plan->lane_loop;
    reorder_loops(&packing, from, count);
    merge_loops(b, &packing, only_loop(count - 1) - 1);
    return packing;
}

/* The nodes are found anew, since splitting off the finish may have renumbered them. */
Kernel *use_panels(Builder *b, Kernel *block, const Plan *plan, const Panels *panels) {
    LIST(Node *) packed = {0};
    FOR_EACH_NODE (node, block) {
        if (needs_panel(block, plan, node))
            PUSH(b->context->scratch, &packed, node);
    }
    Kernel *packings = NEW_ARRAY(b->context->scratch, Kernel, packed.count);
    for (size_t i = 0; i < packed.count; i++)
        packings[i] =
            packing_kernel(b, block, plan, packed.items[i], block->reductions, &panels->items[i]);
    for (size_t i = 0; i < packed.count; i++)
        *packed.items[i] = (Node){NODE_LOAD, packed.items[i]->type, .access = &panels->items[i]};
    analyse_kernel(block);
    return packings;
}
