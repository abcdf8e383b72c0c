/* Staging moves operands and results through scratch memory that lies as the tiles want it. What is
 * small and static is staged whole. Anything else is staged by nest.c, a piece at a time. */
#include "passes/schedule/nest.h"
#include "passes/schedule/overlap.h"
#include "passes/schedule/rewrites.h"

enum {
    LARGEST_STAGED_WHOLE = 1 << 21, /* elements */
    DEAREST_SCALAR_FINISH = 12,     /* cycles, which a store and a second pass cost too */
};

static bool are_in_step(const Access *a, const Access *c) {
    return a->base == c->base && is_static(a->offset) == is_static(c->offset) && move_alike(a, c);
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

static bool is_read_again(const Kernel *kernel, const Node *load, int64_t reach[2]) {
    return static_reach(kernel, load->access, reach) &&
           reach[1] - reach[0] + 1 < estimated_extent(kernel, load->loops);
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

static void replace_by_load(Builder *b, Node *node, const Access *copy) {
    *node = (Node){NODE_LOAD, node->type, .loops = node->loops,
                   .access = COPY_ARRAY(b->context->scratch, Access, copy, 1)};
}

/* False if the operand is too large. */
static bool stage_whole(Builder *b, const Target *target, Kernel *kernel, Node *node,
                        bool may_use_threads) {
    const Node *load = leading_load(kernel, node);
    int64_t reach[2], count = estimated_extent(kernel, node->loops);
    bool is_reread = is_read_again(kernel, load, reach);
    if (!are_static(kernel, node->loops) || (!is_reread && has_equal_strides(load)) ||
        (is_reread ? reach[1] - reach[0] + 1 : count) > LARGEST_STAGED_WHOLE)
        return false;
    Access copy = {0};
    Kernel stage = kernel_storing(kernel, node, &copy);
    Mixed size = is_reread ? stage_by_element(&stage, load, reach, &copy)
                           : stage_by_point(b, &stage, node->loops, &copy);
    copy.base = scratch_row(b, node->type, size);
    stage.nodes.items[stage.nodes.count - 1].access->base = copy.base;
    analyse_kernel(&stage);
    build_kernel(b, target, &stage, may_use_threads);
    replace_by_load(b, node, &copy);
    return true;
}

static bool wants_staging(const Target *target, const Kernel *kernel, const Plan *plan,
                          const Node *node) {
    if (!plan->packs || estimate(kernel->extents[plan->lane_loop]) < tile_width(plan) ||
        !is_last_such(kernel, plan, node, is_row_operand))
        return false;
    const Node *load = leading_load(kernel, node);
    int64_t reach[2];
    return load && (node->kind != NODE_LOAD ||
                    (is_far(target, kernel, plan, load) && !is_read_again(kernel, load, reach) &&
                     !has_equal_strides(load)));
}

void stage_row_operands(Builder *b, const Target *target, Kernel *kernel, const Plan *plan,
                        bool may_use_threads) {
    FOR_EACH_NODE (node, kernel) {
        node->is_staged = wants_staging(target, kernel, plan, node) &&
                          !stage_whole(b, target, kernel, node, may_use_threads);
    }
    analyse_kernel(kernel);
}

/* Makes `access` dense over `rows`, with the loops `inner` within each. Returns its size. */
static Mixed lay_out_rows(Builder *b, const Kernel *kernel, Rows rows, LoopSet inner,
                          Access *access) {
    Mixed size = mixed_int(1), row_size = iterations_of(b, kernel, inner);
    for (LoopSet left = inner | rows.loops; left;) {
        size_t loop = last_loop(left & inner ? left & inner : left);
        left &= ~only_loop(loop);
        access->strides[loop] = size;
        size = mixed_mul(b, size, kernel->extents[loop]);
    }
    access->offset = mixed_sub(b, mixed_int(0), mixed_mul(b, rows.first, row_size));
    return mixed_mul(b, mixed_sub(b, rows.end, rows.first), row_size);
}

/* It takes a stretch of the last row loop at a time. */
void build_for_rows(Builder *b, const Target *target, const Kernel *kernel, Rows rows) {
    size_t last = last_loop(rows.loops);
    LoopSet others = rows.loops & ~only_loop(last);
    Mixed length = kernel->extents[last], one = mixed_int(1);
    Mixed end = mixed_div(b, mixed_add(b, rows.end, mixed_sub(b, length, one)), length);
    Sweep lines = sweep_begin(b, others ? mixed_div(b, rows.first, length) : mixed_int(0),
                              others ? end : one, 1, NO_VALUES);
    Kernel line = copy_kernel(kernel);
    Point point = {0};
    delinearize(b, kernel, others, lines.index, &point);
    FOR_EACH_LOOP (loop, others) {
        narrow_loop(b, &line, loop, point.at[loop], one);
    }
    Mixed start = mixed_mul(b, lines.index, length);
    Mixed from = mixed_max(b, mixed_sub(b, rows.first, start), mixed_int(0));
    Mixed to = mixed_min(b, mixed_sub(b, rows.end, start), length);
    narrow_loop(b, &line, last, from, mixed_sub(b, to, from));
    line.residence = IN_CACHE;
    build_kernel(b, target, &line, false);
    sweep_end(b, lines, NO_VALUES);
}

void stage_strip(Builder *b, const Target *target, Kernel *block, Rows rows) {
    FOR_EACH_NODE (node, block) {
        if (!node->is_staged)
            continue;
        Access copy = {0};
        LoopSet steps = node->loops & block->reductions;
        Mixed size = lay_out_rows(b, block, rows, steps, &copy);
        copy.base = scratch_row(b, node->type, size);
        Kernel stage = kernel_storing(block, node, &copy);
        FOR_EACH_LOOP (loop, parallel_loops(&stage) & ~steps & ~rows.loops) {
            stage.extents[loop] = mixed_int(1);
        }
        analyse_kernel(&stage);
        build_for_rows(b, target, &stage, rows);
        replace_by_load(b, node, &copy);
    }
    analyse_kernel(block);
}

void move_totals(Builder *b, Kernel *kernel, const Plan *plan, Rows rows, bool keeps_excess) {
    LoopSet columns = only_loop(plan->lane_loop) & ~kernel->reductions;
    FOR_EACH_NODE (node, kernel) {
        if (node->kind != NODE_TOTAL)
            continue;
        Access *home = node->access;
        *home = (Access){0};
        Mixed size = lay_out_rows(b, kernel, rows, columns, home);
        home->to_excess = keeps_excess && is_sum(kernel, node) ? size : mixed_int(0);
        home->base = scratch_row(b, node->type, mixed_add(b, size, home->to_excess));
    }
}

static bool stores_along(const Kernel *kernel, size_t loop) {
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_STORE && !mixed_is(node->access->strides[loop], 1))
            return false;
    }
    return true;
}

/* Where the lanes run along a reduction, what finishes each total would be scalar code. */
static bool has_dear_finish(const Kernel *kernel, const Plan *plan) {
    int64_t vectors = ceil_div_i64(estimated_extent(kernel, kernel->reductions), plan->lanes);
    return estimated_extent(kernel, plan->row_loops) >= 2 * plan->lanes &&
           !has_checks(kernel, ANY_PHASE) &&
           cycles_in(kernel, PHASE_FINISH) > DEAREST_SCALAR_FINISH + vectors;
}

bool needs_finishing(const Kernel *kernel, const Plan *plan) {
    if (has_loop(kernel->reductions, plan->lane_loop))
        return has_dear_finish(kernel, plan);
    return plan->packs && plan->row_loops && !stores_along(kernel, plan->lane_loop);
}

Kernel split_off_finish(Kernel *kernel) {
    Kernel finishing = copy_kernel(kernel);
    for (size_t i = 0; i < finishing.nodes.count; i++) {
        Node *node = &finishing.nodes.items[i];
        if (node->kind == NODE_STORE)
            cancel_node(&kernel->nodes.items[i]);
        if (node->kind != NODE_TOTAL)
            continue;
        *node = (Node){NODE_LOAD, node->type, .access = node->access};
        add_node(kernel, (Node){NODE_STORE, node->type, 1, {i}, .access = node->access});
    }
    drop_reductions(&finishing);
    analyse_kernel(&finishing);
    analyse_kernel(kernel);
    return finishing;
}

bool stage_results(Builder *b, Kernel *kernel, const Plan *plan, Kernel *finishing) {
    LoopSet loops = parallel_loops(kernel), others = loops & ~only_loop(plan->lane_loop);
    if (!needs_finishing(kernel, plan) || !are_static(kernel, loops) ||
        estimated_extent(kernel, loops) > LARGEST_STAGED_WHOLE)
        return false;
    move_totals(b, kernel, plan, (Rows){others, mixed_int(0), iterations_of(b, kernel, others)},
                false);
    *finishing = split_off_finish(kernel);
    return true;
}
