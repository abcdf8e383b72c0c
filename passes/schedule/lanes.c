/* Picks the loop along the vector lanes, by the cycles that each choice would take at one point. */
#include "dialects/arith/arith.h"
#include "passes/schedule/plan.h"
#include "passes/schedule/rewrites.h"

enum {
    TRANSPOSING_CYCLES = 6, /* for each vector: a load, and a shuffle in each of four rounds */
    HORIZONTAL_CYCLES = 8,  /* to combine the lanes of a vector */
    SEARCH_CYCLES = 400,    /* in the tiles that one search cannot skip */
    SHORTEST_SKIPPED = 256, /* in a shorter search, most vectors hold a new best */
    LARGEST_GROUP = 8,      /* a longer loop fills most of a vector by itself */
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
        if (!has_loop(node->loops, loop) || is_check(node))
            continue;
        if (!is_lane_type(node->type) ||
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
        if (has_loop(node->loops, loop) && !is_check(node) && node->kind != NODE_INDEX &&
            (node->kind != NODE_OP || is_float(node->type)))
            widest = max_i64(widest, (int64_t)storage_size(node->type));
    }
    int64_t lanes = target->vector_bytes / widest;
    while (lanes / 2 >= estimate(kernel->extents[loop]) && lanes > 1)
        lanes /= 2;
    return lanes;
}

int64_t run_of_lanes(const Plan *plan, const Access *access, int64_t group) {
    int64_t most = MAX_SPREAD * group, step = access->strides[plan->lane_loop].constant;
    int64_t within = group > 1 ? group_stride(plan, access).constant : 0;
    if (!step || step < -most || step > most || within < 0 || within > most)
        return 0;
    return (plan->lanes - 1) * max_i64(step, -step) + (group - 1) * within + 1;
}

bool has_dense_groups(const Plan *plan, const Access *access) {
    return mixed_is(access->strides[plan->lane_loop], plan->group) &&
           mixed_is(group_stride(plan, access), 1);
}

/* Whether narrow.c is likely to make one instruction of four steps. */
static bool takes_fours(const Kernel *kernel, const Plan *plan) {
    return (plan->target->has_byte_dot || plan->target->has_mixed_dot) &&
           !has_loop(kernel->reductions, plan->lane_loop) && sums_byte_products(kernel) &&
           kernel->extents[last_loop(kernel->reductions)].constant % 4 == 0;
}

/* For one register of elements. */
static double access_cycles(const Kernel *kernel, const Node *node, const Plan *plan) {
    int64_t lanes = plan->lanes, group = node->loops & plan->group_loop ? plan->group : 1;
    Mixed stride = node->access->strides[plan->lane_loop];
    double scattered = (double)lanes * (is_static(stride) ? 1.5 : 0.5); /* it may yet be 1 */
    const Node *further = further_offset(kernel, node);
    if (further && further->loops & lane_loops(plan))
        return scattered;
    if (has_dense_groups(plan, node->access) || mixed_is(stride, 0))
        return 1;
    bool is_packed = has_reuse(kernel) || takes_fours(kernel, plan);
    if (mixed_is(stride, 1) || lanes == 1 || (is_packed && is_known_constant(kernel, node)))
        return (double)group;
    if (node->kind == NODE_STORE && mixed_is(stride, (int64_t)node->operand_count))
        return 3;
    if (node->kind == NODE_STORE)
        return has_reuse(kernel) ? 2 * TRANSPOSING_CYCLES : scattered;
    if (run_of_lanes(plan, node->access, group))
        return (double)run_of_lanes(plan, node->access, group) / (double)(lanes * group) + 0.6;
    if (plan->group_loop)
        return scattered;
    LoopSet along = kernel->reductions ? kernel->reductions : parallel_loops(kernel);
    size_t other = contiguous_loop(node, along);
    int64_t run = other == NO_LOOP    ? 1
                  : has_reuse(kernel) ? contiguous_run(kernel, node, along)
                                      : max_i64(estimate(kernel->extents[other]), 1);
    double left_over = (double)(run % lanes) / (double)run;
    return left_over * scattered + (1 - left_over) * TRANSPOSING_CYCLES;
}

/* For one point of the whole nest. */
static double cycles_along(const Kernel *kernel, const Plan *plan) {
    size_t loop = plan->lane_loop;
    int64_t lanes = plan->lanes;
    bool is_across = has_loop(kernel->reductions, loop);
    double depth = (double)estimated_extent(kernel, kernel->reductions);
    double rows = is_across || plan->group_loop
                      ? 1
                      : (double)estimated_extent(kernel, shared_rows(kernel, loop));
    double step = takes_fours(kernel, plan)
                      ? 0.25 / PORTS
                      : 0.25 + (double)cycles_in(kernel, PHASE_STEP) / (2 * PORTS);
    double cycles = step + (double)cycles_in(kernel, PHASE_FINISH) / PORTS / depth;
    if (is_across && !is_associative(kernel))
        cycles += 1 + SEARCH_CYCLES * (double)lanes / depth; /* the tiles that it cannot skip */
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_TOTAL && is_across)
            cycles +=
                HORIZONTAL_CYCLES * (double)min_i64(lanes, estimate(kernel->extents[loop])) / depth;
        else if (touches_memory(node) && node->kind != NODE_TOTAL && has_loop(node->loops, loop))
            cycles += access_cycles(kernel, node, plan) /
                      (is_step_load(kernel, node) ? rows : depth) /
                      (is_across && !kernel->is_fallback ? 2 : 1);
    }
    int64_t extent = estimate(kernel->extents[loop]);
    if (rows > 1 && extent <= lanes)
        cycles *= 1.2;                                 /* a load for each multiply */
    int64_t per_register = plan->group & -plan->group; /* of what a vector of groups fills */
    return cycles * (double)ceil_div_i64(extent, lanes) / (double)(extent * per_register);
}

/* Makes groups of the last parallel loop, if that is short and each store runs through it and the
 * loop before as one. The groups of a vector fill a whole number of registers. */
static bool group_lanes(const Target *target, const Kernel *kernel, Plan *plan) {
    size_t last = last_loop(parallel_loops(kernel));
    plan->group = kernel->extents[last].constant;
    if (plan->group < 2 || plan->group > LARGEST_GROUP || last != plan->lane_loop + 1 ||
        has_reuse(kernel) || !can_vectorize(kernel, last))
        return false;
    plan->group_loop = only_loop(last);
    plan->lanes = lanes_along(target, kernel, plan->lane_loop) / (plan->group & -plan->group);
    /* LLVM 22 never finishes legalizing some shuffles that spread 64 bytes into groups. */
    plan->lanes = min_i64(plan->lanes, 32);
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_STORE && !has_dense_groups(plan, node->access))
            return false;
    }
    return plan->lanes > 1;
}

static void keep_cheaper(const Kernel *kernel, Plan *best, const Plan *other) {
    if (cycles_along(kernel, other) <= cycles_along(kernel, best))
        *best = *other;
}

void choose_lanes(const Target *target, const Kernel *kernel, Plan *plan) {
    plan->lane_loop = last_loop(parallel_loops(kernel));
    plan->lanes = 1;
    Plan scalar = *plan;
    for (size_t loop = 0; loop < kernel->loop_count; loop++) {
        Plan other = scalar;
        other.lane_loop = loop;
        other.lanes = can_vectorize(kernel, loop) ? lanes_along(target, kernel, loop) : 1;
        if (other.lanes == 1)
            continue;
        keep_cheaper(kernel, plan, &other);
        if (group_lanes(target, kernel, &other))
            keep_cheaper(kernel, plan, &other);
    }
    double cycles = cycles_along(kernel, plan) * (double)(plan->lanes * plan->group);
    plan->cycles = max_i64((int64_t)(cycles + 0.5), 1);
}
