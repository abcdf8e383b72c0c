/* The parts depend on the extents alone, so the result does not depend on the number of threads. */
#include "dialects/arith/arith.h"
#include "dialects/vector/vector.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/rewrites.h"

enum {
    POINTS_PER_PART = 1 << 15, /* some microseconds of work, which pays for a task */
    /* More results than these make enough tasks by themselves, under each kind of plan. */
    MOST_SCALAR_RESULTS = 3,
    MOST_PACKED_RESULTS = 2047,
    MOST_VECTOR_RESULTS = 4096,
    LEAST_DEPTH = 256, /* of a part, so that combining the parts costs little */
    FEWEST_PARTS = 4,  /* fewer do not pay for compiling a second kernel */
    MOST_PARTS = 64,   /* enough for any likely number of threads */
};

/* The kernel that stores each total, from its identity, at `parts`. */
static Kernel kernel_of_parts(Builder *b, const Kernel *kernel, const Access *parts) {
    Kernel part = copy_kernel(kernel);
    part.residence = IN_MEMORY;
    for (size_t i = 0; i < kernel->nodes.count; i++) {
        const Node *node = &kernel->nodes.items[i];
        if (writes_memory(node) || (is_check(node) && node->checked_in == PHASE_FINISH))
            cancel_node(&part.nodes.items[i]);
        if (node->kind != NODE_TOTAL)
            continue;
        Value *identity =
            arith_constant(b, combining_identity(combiner_of(kernel, node), node->type));
        Node total = *node;
        if (!repeats_initial(kernel, node))
            total.operands[TOTAL_INITIAL] = add_outer(&part, identity);
        total.access = (Access *)&parts[i];
        size_t number = add_node(&part, total);
        add_node(&part, (Node){NODE_STORE, node->type, 1, {number}, .access = total.access});
    }
    analyse_kernel(&part);
    return part;
}

/* The kernel with each term read from `parts`, along `loop` alone. */
static Kernel kernel_of_whole(const Kernel *kernel, size_t loop, Mixed count, const Access *parts) {
    Kernel whole = *kernel;
    memset(&whole.nodes, 0, sizeof whole.nodes);
    size_t *numbers = NEW_ARRAY(kernel->context->scratch, size_t, kernel->nodes.count);
    for (size_t i = 0; i < kernel->nodes.count; i++) {
        Node node = kernel->nodes.items[i];
        for (size_t o = 0; o < node.operand_count; o++)
            node.operands[o] = numbers[node.operands[o]];
        if (is_check(&node) && node.checked_in == PHASE_STEP)
            cancel_node(&node);
        if (node.kind == NODE_TOTAL) {
            size_t term =
                add_node(&whole, (Node){NODE_LOAD, node.type, .access = (Access *)&parts[i]});
            node.operands[TOTAL_NEXT] =
                add_op(&whole, node_operand(&whole, &node, TOTAL_NEXT)->code, node.type,
                       node.operands[TOTAL_PARTIAL], term);
        }
        numbers[i] = add_node(&whole, node);
    }
    FOR_EACH_LOOP (other, kernel->reductions) {
        whole.extents[other] = mixed_int(1);
    }
    whole.extents[loop] = count;
    analyse_kernel(&whole);
    return whole;
}

/* How much of the outermost reduction loop goes in one part; 0 if splitting would not pay. */
static int64_t part_length(const Kernel *kernel, const Plan *plan, size_t loop) {
    int64_t results = estimated_extent(kernel, parallel_loops(kernel));
    int64_t inner = estimated_extent(kernel, kernel->reductions & ~only_loop(loop));
    bool is_across = has_loop(kernel->reductions, plan->lane_loop);
    if (!is_associative(kernel) || !are_static(kernel, parallel_loops(kernel)) ||
        results > (is_across               ? MOST_SCALAR_RESULTS
                   : plan->streams_weights ? tile_width(plan)
                   : plan->packs           ? MOST_PACKED_RESULTS
                                           : MOST_VECTOR_RESULTS))
        return 0;
    int64_t length = ceil_div_i64(max_i64(POINTS_PER_PART / results, LEAST_DEPTH), inner);
    if (!are_static(kernel, kernel->reductions))
        return is_across ? length : 0;
    int64_t extent = kernel->extents[loop].constant;
    length = max_i64(length, extent / MOST_PARTS);
    return extent >= FEWEST_PARTS * length ? length : 0;
}

bool split_reduction(Builder *b, const Target *target, Kernel *kernel, const Plan *plan) {
    size_t loop = kernel->reductions ? (size_t)__builtin_ctz(kernel->reductions) : NO_LOOP;
    int64_t length = loop == NO_LOOP ? 0 : part_length(kernel, plan, loop);
    if (!length)
        return false;
    Mixed results = iterations_of(b, kernel, parallel_loops(kernel));
    Mixed count = mixed_ceil_div(b, kernel->extents[loop], length);
    Access *parts = NEW_ARRAY(b->context->scratch, Access, kernel->nodes.count);
    FOR_EACH_NODE (node, kernel) {
        if (node->kind != NODE_TOTAL)
            continue;
        Access *access = &parts[node_number(kernel, node)];
        FOR_EACH_LOOP (other, parallel_loops(kernel)) {
            access->strides[other] =
                iterations_of(b, kernel, parallel_loops(kernel) & ~(2 * only_loop(other) - 1));
        }
        access->base = scratch_row(b, node->type, mixed_mul(b, count, results));
    }
    Kernel part = kernel_of_parts(b, kernel, parts);
    Mixed points = mixed_mul(
        b,
        iterations_of(b, kernel, (parallel_loops(kernel) | kernel->reductions) & ~only_loop(loop)),
        mixed_int(length * plan->cycles));
    TaskScope tasks = tasks_begin(b, count, mixed_ceil_div(b, points, plan->lanes), true);
    Sweep sweep = sweep_begin(b, tasks.first, tasks.end, 1, NO_VALUES);
    Mixed start = mixed_mul(b, sweep.index, mixed_int(length));
    narrow_loop(b, &part, loop, start, block_length(b, kernel->extents[loop], start, length));
    FOR_EACH_NODE (node, &part) {
        if (writes_memory(node))
            node->access->offset = mixed_mul(b, sweep.index, results);
    }
    build_kernel(b, target, &part, false);
    sweep_end(b, sweep, NO_VALUES);
    tasks_end(b, tasks);
    for (size_t i = 0; i < kernel->nodes.count; i++)
        parts[i].strides[loop] = results;
    *kernel = kernel_of_whole(kernel, loop, count, parts);
    return true;
}
