/* Picks the loop along the vector lanes, by the cycles that each choice would take at one point. */
#include "dialects/arith/arith.h"
#include "passes/schedule/plan.h"
#include "passes/schedule/rewrites.h"

enum {
    TRANSPOSING_CYCLES = 6, /* for each vector */
    HORIZONTAL_CYCLES = 8,  /* to combine the lanes of a vector */
    SEARCH_CYCLES = 400,    /* in the tiles that one search cannot skip */
    SHORTEST_SKIPPED = 256,
};

static bool is_lane_type(const Type *type) {
    return (is_int_or_index(type) || is_float(type)) && type->width <= 64;
}

/* Each total picks among values, as an argmax does, so most steps of a long search change none. */
static bool is_search(const Kernel *kernel, size_t loop) {
    FOR_EACH_NODE (node, kernel) {
        OpCode code =
            node->kind == NODE_TOTAL ? node_operand(kernel, node, TOTAL_NEXT)->code : ARITH_SELECT;
        CombiningKind kind = COMBINE_ADD;
        if (code != ARITH_SELECT && (!combining_kind_for(code, &kind) || kind == COMBINE_ADD ||
                                     kind == COMBINE_MUL || kind == COMBINE_XOR))
            return false;
        if (node->kind == NODE_OP && node->uses_partial &&
            op_info(kernel->context, node->code)->def->traits & OP_MAY_TRAP)
            return false;
    }
    return loop == last_loop(kernel->reductions) &&
           estimate(kernel->extents[loop]) >= SHORTEST_SKIPPED;
}

static bool can_vectorize(const Kernel *kernel, size_t loop) {
    if (has_loop(kernel->reductions, loop) && !is_associative(kernel) && !is_search(kernel, loop))
        return false;
    FOR_EACH_NODE (node, kernel) {

        if (!has_loop(node->loops, loop))
            continue;
        if (!node->type || !is_lane_type(node->type) ||
            (node->kind == NODE_OP &&
             !(op_info(kernel->context, node->code)->def->traits & OP_ELEMENTWISE)))
            return false;
        for (size_t i = 0; i < node->operand_count; i++)
            if (!is_lane_type(node_operand(kernel, node, i)->type))
                return false;
    }
    return true;
}

static int64_t lanes_along(const Target *target, const Kernel *kernel, size_t loop) {
    int64_t widest = 1;
    FOR_EACH_NODE (node, kernel) {
        if (has_loop(node->loops, loop) && (node->kind != NODE_OP || is_float(node->type)) &&
            node->kind != NODE_INDEX)
            widest = max_i64(widest, (int64_t)storage_size(node->type));
    }
    int64_t lanes = target->vector_bytes / widest;
    while (lanes / 2 >= estimate(kernel->extents[loop]) && lanes > 1)
        lanes /= 2;
    return lanes;
}

static double access_cycles(const Kernel *kernel, const Node *node, size_t loop, int64_t lanes) {
    Mixed stride = node->access->strides[loop];
    double scattered = (double)lanes * 1.5;
    const Node *further = further_offset(kernel, node);
    if (further && has_loop(further->loops, loop))
        return scattered;
    if (mixed_is(stride, 1) || lanes == 1 || (has_reuse(kernel) && is_known_constant(kernel, node)))
        return 1;
    if (node->kind == NODE_STORE && has_reuse(kernel))
        return 2 * TRANSPOSING_CYCLES;
    if (node->kind == NODE_STORE)
        return !kernel->reductions && interleaved_loop(kernel, node, loop) != NO_LOOP ? 3
                                                                                      : scattered;
    if (is_static(stride) && stride.constant > 0 && stride.constant <= MAX_SPREAD)
        return (double)stride.constant + 0.5;
    LoopSet along = kernel->reductions ? kernel->reductions : parallel_loops(kernel);
    size_t other = contiguous_loop(node, along);
    int64_t run = other == NO_LOOP    ? 1
                  : has_reuse(kernel) ? contiguous_run(kernel, node, along)
                                      : max_i64(estimate(kernel->extents[other]), 1);
    double left_over = (double)(run % lanes) / (double)run;
    return left_over * scattered + (1 - left_over) * TRANSPOSING_CYCLES;
}

/* For one point of the whole nest. */
static double cycles_along(const Kernel *kernel, size_t loop, int64_t lanes) {
    bool is_across = has_loop(kernel->reductions, loop);
    double depth = (double)estimated_extent(kernel, kernel->reductions);
    double rows = is_across ? 1 : (double)estimated_extent(kernel, shared_rows(kernel, loop));
    double cycles = 0.25 + (double)cycles_in(kernel, PHASE_STEP) / (2 * PORTS) +
                    (double)cycles_in(kernel, PHASE_FINISH) / PORTS / depth;
    if (is_across && !is_associative(kernel))
        cycles += 1 + SEARCH_CYCLES * (double)lanes / depth; /* the tiles that it cannot skip */
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_TOTAL && is_across)
            cycles +=
                HORIZONTAL_CYCLES * (double)min_i64(lanes, estimate(kernel->extents[loop])) / depth;
        else if (touches_memory(node) && node->kind != NODE_TOTAL && has_loop(node->loops, loop))
            cycles += access_cycles(kernel, node, loop, lanes) /
                      (is_step_load(kernel, node) ? rows : depth) / (is_across ? 2 : 1);
    }
    int64_t extent = estimate(kernel->extents[loop]);
    if (rows > 1 && extent <= lanes)
        cycles *= 1.2; /* a load for each multiply */
    return cycles * (double)ceil_div_i64(extent, lanes) / (double)extent;
}

void choose_lanes(const Target *target, const Kernel *kernel, Plan *plan) {
    plan->lane_loop = last_loop(parallel_loops(kernel));
    plan->lanes = 1;
    double best = cycles_along(kernel, plan->lane_loop, 1);
    for (size_t loop = 0; loop < kernel->loop_count; loop++) {
        int64_t lanes = can_vectorize(kernel, loop) ? lanes_along(target, kernel, loop) : 1;
        double cycles = cycles_along(kernel, loop, lanes);
        if (lanes > 1 && cycles <= best) {
            best = cycles;
            plan->lane_loop = loop;
            plan->lanes = lanes;
        }
    }
    plan->cycles = (int64_t)(best * (double)plan->lanes + 0.5);
    plan->cycles = max_i64(plan->cycles, 1);
}
