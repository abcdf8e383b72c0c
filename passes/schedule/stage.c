#include "passes/schedule/nest.h"
#include "passes/schedule/overlap.h"
#include "passes/schedule/rewrites.h"

static bool is_row_operand(const Kernel *kernel, const Plan *plan, const Node *node) {
    return !has_loop(node->loops, plan->lane_loop) && node->loops & plan->row_loops &&
           node->loops & kernel->reductions && !node->uses_partial && node->kind != NODE_INDEX;
}

static bool are_in_step(const Access *a, const Access *c) {
    bool is_alike = a->base == c->base && is_static(a->offset) == is_static(c->offset);
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        is_alike &= same_index(a->strides[loop], c->strides[loop]);
    return is_alike;
}

/* The first of the loads that `node` is computed from, if they are all that varies and they differ
 * only in their offsets. Otherwise NULL. */
static const Node *leading_load(const Kernel *kernel, const Node *node) {
    Kernel needed = kernel_storing(kernel, node, &(Access){0});
    analyse_kernel(&needed);
    const Node *first = NULL;
    FOR_EACH_NODE (it, &needed) {
        if (!it->loops || it->kind == NODE_OP || it->kind == NODE_STORE)
            continue;
        if (it->kind != NODE_LOAD || is_lookup(it) ||
            (first && !are_in_step(first->access, it->access)))
            return NULL;
        first = first ? first : it;
    }
    return first;
}

/* Each step of the reduction would touch another line of a large operand, in several tiles of
 * columns. */
static bool is_far(const Target *target, const Kernel *kernel, const Plan *plan, const Node *load) {
    if (estimate(kernel->extents[plan->lane_loop]) <= 2 * tile_width(plan))
        return false;
    int64_t size = (int64_t)storage_size(load->type);
    FOR_EACH_LOOP (loop, load->loops & kernel->reductions) {
        if (estimate(load->access->strides[loop]) * size < 64)
            return false;
    }
    return estimated_extent(kernel, load->loops & kernel->reductions) * 64 > target->l1_bytes / 2;
}

/* Whether several points read each element, as a convolution's do. */
static bool has_equal_strides(const Node *load) {
    FOR_EACH_LOOP (a, load->loops) {
        FOR_EACH_LOOP (c, load->loops & (only_loop(a) - 1)) {
            if (same_index(load->access->strides[a], load->access->strides[c]))
                return true;
        }
    }
    return false;
}

/* Makes `stage` run once over the elements from the lowest to the highest, and `copy` lie alike. */
static Mixed stage_by_element(Kernel *stage, const Node *load, const int64_t reach[2],
                              Access *copy) {
    *copy = *load->access;
    copy->offset = mixed_int(load->access->offset.constant - reach[0]);
    Access row = {load->access->base, .strides = {mixed_int(1)}};
    analyse_kernel(stage);
    FOR_EACH_NODE (node, stage) {
        if (node->kind != NODE_LOAD || !node->loops)
            continue;
        row.offset = mixed_int(node->access->offset.constant - copy->offset.constant);
        *node->access = row;
    }
    row.offset = mixed_int(0);
    *stage->nodes.items[stage->nodes.count - 1].access = row;
    stage->loop_count = 1;
    return stage->extents[0] = mixed_int(reach[1] - reach[0] + 1);
}

/* Makes `stage` run over the operand's own loops, and `copy` dense in their order. */
static Mixed stage_by_point(Builder *b, Kernel *stage, LoopSet loops, Access *copy) {
    Mixed size = mixed_int(1);
    for (size_t loop = stage->loop_count; loop-- > 0;) {
        copy->strides[loop] = has_loop(loops, loop) ? size : mixed_int(0);
        stage->extents[loop] = has_loop(loops, loop) ? stage->extents[loop] : mixed_int(1);
        size = mixed_mul(b, size, stage->extents[loop]);
    }
    *stage->nodes.items[stage->nodes.count - 1].access = *copy;
    return size;
}

static void stage_operand(Builder *b, const Target *target, Kernel *kernel, const Plan *plan,
                          Node *node, bool may_use_threads) {
    const Node *load = leading_load(kernel, node);
    bool is_plain = node->kind == NODE_LOAD;
    if (!load || (is_plain && !is_far(target, kernel, plan, load)))
        return;
    int64_t reach[2];
    bool is_reread = static_reach(kernel, load->access, reach) &&
                     reach[1] - reach[0] + 1 < estimated_extent(kernel, load->loops);
    if (is_reread ? is_plain : has_equal_strides(load))
        return;
    Access copy = {0};
    Kernel stage = kernel_storing(kernel, node, &copy);
    Mixed size = is_reread ? stage_by_element(&stage, load, reach, &copy)
                           : stage_by_point(b, &stage, node->loops, &copy);
    copy.base = scratch_row(b, node->type, size);
    stage.nodes.items[stage.nodes.count - 1].access->base = copy.base;
    analyse_kernel(&stage);
    build_kernel(b, target, &stage, may_use_threads);
    *node = (Node){NODE_LOAD, node->type, .loops = node->loops,
                   .access = COPY_ARRAY(b->context->scratch, Access, &copy, 1)};
}

void stage_row_operands(Builder *b, const Target *target, Kernel *kernel, const Plan *plan,
                        bool may_use_threads) {
    if (!plan->packs || estimate(kernel->extents[plan->lane_loop]) < tile_width(plan))
        return;
    FOR_EACH_NODE (node, kernel) {
        if (is_last_such(kernel, plan, node, is_row_operand))
            stage_operand(b, target, kernel, plan, node, may_use_threads);
    }
    analyse_kernel(kernel);
}

static bool stores_along(const Kernel *kernel, size_t loop) {
    FOR_EACH_NODE (node, kernel) {
        if (writes_memory(node) && !mixed_is(node->access->strides[loop], 1))
            return false;
    }
    return true;
}

static Access dense_along(Builder *b, const Kernel *kernel, size_t lane_loop, const Type *type) {
    Access access = {0};
    Mixed size = kernel->extents[lane_loop];
    access.strides[lane_loop] = mixed_int(1);
    for (LoopSet left = parallel_loops(kernel) & ~only_loop(lane_loop); left;
         left &= ~only_loop(last_loop(left))) {
        access.strides[last_loop(left)] = size;
        size = mixed_mul(b, size, kernel->extents[last_loop(left)]);
    }
    access.base = scratch_row(b, type, size);
    return access;
}

bool stage_results(Builder *b, Kernel *kernel, const Plan *plan, Kernel *finishing) {
    if (!plan->packs || !plan->row_loops || stores_along(kernel, plan->lane_loop))
        return false;
    *finishing = copy_kernel(kernel);
    for (size_t i = 0; i < finishing->nodes.count; i++) {
        Node *node = &finishing->nodes.items[i];
        if (node->kind == NODE_STORE)
            cancel_node(&kernel->nodes.items[i]);
        if (node->kind != NODE_TOTAL)
            continue;
        *node->access = *kernel->nodes.items[i].access =
            dense_along(b, kernel, plan->lane_loop, node->type);
        *node = (Node){NODE_LOAD, node->type, .access = node->access};
        add_node(kernel, (Node){NODE_STORE, node->type, 1, {i}, .access = node->access});
    }
    FOR_EACH_LOOP (loop, kernel->reductions) {
        finishing->extents[loop] = mixed_int(1);
    }
    finishing->reductions = 0;
    finishing->longest_block = 0;
    analyse_kernel(finishing);
    analyse_kernel(kernel);
    return true;
}
