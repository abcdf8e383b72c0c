/* The parts depend on the extents alone, so the result does not depend on the number of threads. */
#include "dialects/arith/arith.h"
#include "dialects/vector/vector.h"
#include "passes/schedule/nest.h"
#include "passes/schedule/rewrites.h"

enum { POINTS_PER_PART = 1 << 15, MOST_RESULTS = 3 };

/* The kernel that stores each total, from its identity, at `parts`. */
static Kernel kernel_of_parts(Builder *b, const Kernel *kernel, const Access *parts) {
    Kernel part = copy_kernel(kernel);
    for (size_t i = 0; i < kernel->nodes.count; i++) {
        const Node *node = &kernel->nodes.items[i];
        if (writes_memory(node))
            cancel_node(&part.nodes.items[i]);
        if (node->kind != NODE_TOTAL)
            continue;
        Value *identity =
            arith_constant(b, combining_identity(combiner_of(kernel, node), node->type));
        Node total = *node;
        total.operands[TOTAL_INITIAL] =
            add_node(&part, (Node){NODE_OUTER, node->type, .value = identity});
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

static bool is_worth_splitting(const Kernel *kernel, const Plan *plan) {
    bool is_dynamic = false;
    FOR_EACH_LOOP (loop, kernel->reductions) {
        is_dynamic |= !is_static(kernel->extents[loop]);
    }
    return has_loop(kernel->reductions, plan->lane_loop) && !kernel->has_checks &&
           estimated_extent(kernel, parallel_loops(kernel)) <= MOST_RESULTS &&
           (is_dynamic || estimated_extent(kernel, kernel->reductions) >= 4 * POINTS_PER_PART);
}

bool split_reduction(Builder *b, const Target *target, Kernel *kernel, const Plan *plan) {
    if (!is_worth_splitting(kernel, plan))
        return false;
    size_t loop = (size_t)__builtin_ctz(kernel->reductions);
    LoopSet inner = kernel->reductions & ~only_loop(loop);
    int64_t length = ceil_div_i64(POINTS_PER_PART, estimated_extent(kernel, inner));
    Mixed count = mixed_ceil_div(b, kernel->extents[loop], length);
    Access *parts = NEW_ARRAY(b->context->scratch, Access, kernel->nodes.count);
    FOR_EACH_NODE (node, kernel) {
        if (node->kind != NODE_TOTAL)
            continue;
        Access *access = &parts[node_number(kernel, node)];
        Mixed size = count;
        FOR_EACH_LOOP (other, parallel_loops(kernel)) {
            access->strides[other] = size;
            size = mixed_mul(b, size, kernel->extents[other]);
        }
        access->base = scratch_row(b, node->type, size);
    }
    Kernel part = kernel_of_parts(b, kernel, parts);
    Mixed points = mixed_mul(b, iterations_of(b, kernel, inner), mixed_int(length * plan->cycles));
    TaskScope tasks = tasks_begin(b, count, mixed_ceil_div(b, points, plan->lanes), true);
    Sweep sweep = sweep_begin(b, tasks.first, tasks.end, 1, NO_VALUES);
    Mixed start = mixed_mul(b, sweep.index, mixed_int(length));
    narrow_loop(b, &part, loop, start, block_length(b, kernel->extents[loop], start, length));
    FOR_EACH_NODE (node, &part) {
        if (writes_memory(node))
            node->access->offset = sweep.index;
    }
    build_kernel(b, target, &part, false);
    sweep_end(b, sweep, NO_VALUES);
    tasks_end(b, tasks);
    for (size_t i = 0; i < kernel->nodes.count; i++)
        parts[i].strides[loop] = mixed_int(1);
    *kernel = kernel_of_whole(kernel, loop, count, parts);
    return true;
}
