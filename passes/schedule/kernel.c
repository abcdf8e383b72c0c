#include "passes/schedule/kernel.h"

enum { SHORT_LOOP = 16 /* too short to fill a vector */ };

size_t add_node(Kernel *kernel, Node node) {
    Arena *scratch = kernel->context->scratch;
    node.access = node.access ? COPY_ARRAY(scratch, Access, node.access, 1) : NULL;
    PUSH(scratch, &kernel->nodes, node);
    return kernel->nodes.count - 1;
}

Kernel copy_kernel(const Kernel *kernel) {
    Kernel copy = *kernel;
    memset(&copy.nodes, 0, sizeof copy.nodes);
    FOR_EACH_NODE (node, kernel) {
        add_node(&copy, *node);
    }
    return copy;
}

size_t add_op(Kernel *kernel, OpCode code, const Type *type, size_t lhs, size_t rhs) {
    return add_node(kernel, (Node){NODE_OP,
                                   type,
                                   rhs == NO_NODE ? 1 : 2,
                                   {lhs, rhs},
                                   .code = code,
                                   .location = kernel->op->location});
}

size_t add_ternary(Kernel *kernel, OpCode code, size_t first, size_t second, size_t third) {
    Node node = {NODE_OP, kernel->nodes.items[third].type, 3, {first, second, third}, .code = code};
    node.location = kernel->op->location;
    return add_node(kernel, node);
}

size_t add_outer(Kernel *kernel, Value *value) {
    return add_node(kernel, (Node){NODE_OUTER, type_of(value), .value = value});
}

void drop_reductions(Kernel *kernel) {
    FOR_EACH_LOOP (loop, kernel->reductions) {
        kernel->extents[loop] = mixed_int(1);
    }
    kernel->reductions = 0;
    kernel->longest_block = 0;
}

Kernel kernel_until(const Kernel *kernel, const Node *node) {
    Kernel start = copy_kernel(kernel);
    start.nodes.count = node_number(kernel, node) + 1;
    start.reductions = 0;
    start.longest_block = 0;
    FOR_EACH_NODE (other, &start) {
        if (writes_memory(other) || other->kind == NODE_PREFETCH)
            cancel_node(other);
        other->is_staged = false;
    }
    return start;
}

Kernel kernel_storing(const Kernel *kernel, const Node *node, Access *access) {
    Kernel storing = kernel_until(kernel, node);
    add_node(&storing,
             (Node){NODE_STORE, node->type, 1, {node_number(kernel, node)}, .access = access});
    return storing;
}

bool has_checks(const Kernel *kernel, unsigned phases) {
    FOR_EACH_NODE (node, kernel) {
        if (is_check(node) && node->phases & phases)
            return true;
    }
    return false;
}

LoopSet loops_of(const Access *access) {
    LoopSet loops = 0;
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        loops |= mixed_is(access->strides[loop], 0) ? 0 : only_loop(loop);
    return loops;
}

static void mark_phases(Kernel *kernel) {
    FOR_EACH_NODE (node, kernel) {
        node->phases = 0;
    }
    for (size_t i = kernel->nodes.count; i-- > 0;) {
        Node *node = &kernel->nodes.items[i];
        if (writes_memory(node))
            node->phases = PHASE_FINISH;
        else if (is_check(node) && kernel->reductions)
            node->phases = node->checked_in;
        else if (is_check(node) || node->kind == NODE_PREFETCH)
            node->phases = kernel->reductions ? PHASE_STEP : PHASE_FINISH;
        for (size_t o = 0; node->phases && o < node->operand_count; o++) {
            unsigned of_total = o == TOTAL_INITIAL ? PHASE_START : PHASE_STEP;
            node_operand(kernel, node, o)->phases |=
                node->kind == NODE_TOTAL ? of_total : node->phases;
        }
    }
}

static void drop_unneeded(Kernel *kernel) {
    size_t *numbers = NEW_ARRAY(kernel->context->scratch, size_t, kernel->nodes.count), kept = 0;
    FOR_EACH_NODE (node, kernel) {
        if (!node->phases)
            continue;
        for (size_t o = 0; o < node->operand_count; o++)
            node->operands[o] = numbers[node->operands[o]];
        numbers[node_number(kernel, node)] = kept;
        kernel->nodes.items[kept++] = *node;
    }
    kernel->nodes.count = kept;
}

void analyse_kernel(Kernel *kernel) {
    mark_phases(kernel);
    drop_unneeded(kernel);
    FOR_EACH_NODE (node, kernel) {
        node->uses_partial = node->kind == NODE_PARTIAL;
        node->loops = node->access ? loops_of(node->access) : 0;
        if (node->kind == NODE_PARTIAL || writes_memory(node))
            node->loops = parallel_loops(kernel) | (node->uses_partial ? kernel->reductions : 0);
        for (size_t o = 0; !writes_memory(node) && o < node->operand_count; o++) {
            node->loops |= node_operand(kernel, node, o)->loops;
            node->uses_partial |= node_operand(kernel, node, o)->uses_partial;
        }
    }
}

Mixed iterations_of(Builder *b, const Kernel *kernel, LoopSet loops) {
    Mixed extent = mixed_int(1);
    FOR_EACH_LOOP (loop, loops) {
        extent = mixed_mul(b, extent, kernel->extents[loop]);
    }
    return extent;
}

bool are_static(const Kernel *kernel, LoopSet loops) {
    FOR_EACH_LOOP (loop, loops) {
        if (!is_static(kernel->extents[loop]))
            return false;
    }
    return true;
}

int64_t estimated_extent(const Kernel *kernel, LoopSet loops) {
    const int64_t vast = (int64_t)1 << 48;
    int64_t extent = 1;
    FOR_EACH_LOOP (loop, loops) {
        extent = static_mul(extent, max_i64(estimate(kernel->extents[loop]), 1));
        extent = extent == DYNAMIC ? vast : min_i64(extent, vast);
    }
    return extent;
}

void delinearize(Builder *b, const Kernel *kernel, LoopSet loops, Mixed position, Point *point) {
    while (loops) {
        size_t loop = last_loop(loops);
        loops &= ~only_loop(loop);
        point->at[loop] = loops ? mixed_rem(b, position, kernel->extents[loop]) : position;
        position = loops ? mixed_div(b, position, kernel->extents[loop]) : position;
    }
}

static void reorder(Mixed *items, const size_t *from, size_t count, int64_t filler) {
    Point old;
    memcpy(old.at, items, sizeof old.at);
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        items[loop] =
            loop < count && from[loop] != NO_LOOP ? old.at[from[loop]] : mixed_int(filler);
}

void reorder_loops(Kernel *kernel, const size_t *from, size_t count) {
    LoopSet reductions = 0;
    for (size_t loop = 0; loop < count; loop++)
        reductions |= has_loop(kernel->reductions, from[loop]) ? only_loop(loop) : 0;
    kernel->reductions = reductions;
    kernel->loop_count = count;
    reorder(kernel->extents, from, count, 1);
    FOR_EACH_NODE (node, kernel) {
        if (node->access)
            reorder(node->access->strides, from, count, 0);
    }
    analyse_kernel(kernel);
}

static const Access *first_store(const Kernel *kernel) {
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_STORE)
            return node->access;
    }
    return NULL;
}

/* Dynamic strides count as the largest, and keep their order. */
static uint64_t stride_rank(const Access *store, size_t loop) {
    if (!store || !is_static(store->strides[loop]))
        return UINT64_MAX;
    int64_t stride = store->strides[loop].constant;
    return stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
}

void normalize_loops(Kernel *kernel) {
    const Access *store = first_store(kernel);
    size_t from[MAX_KERNEL_LOOPS], count = 0;
    FOR_EACH_LOOP (loop, parallel_loops(kernel)) {
        if (mixed_is(kernel->extents[loop], 1))
            continue;
        size_t at = count++;
        for (; at > 0 && stride_rank(store, from[at - 1]) < stride_rank(store, loop); at--)
            from[at] = from[at - 1];
        from[at] = loop;
    }
    size_t parallel_count = count;
    FOR_EACH_LOOP (loop, kernel->reductions) {
        bool is_all_there_is = loop == last_loop(kernel->reductions) && count == parallel_count;
        if (!mixed_is(kernel->extents[loop], 1) || is_all_there_is)
            from[count++] = loop;
    }
    reorder_loops(kernel, from, count);
}

/* A test that moves by one along `outer`, and not along `inner`, can count in their joint index. */
static bool can_rescale(const Kernel *kernel, const Node *node, size_t outer, size_t inner) {
    const Mixed *strides = node->access->strides;
    return node->kind == NODE_INDEX && is_bool(node->type) && mixed_is(strides[inner], 0) &&
           (mixed_is(strides[outer], 1) || mixed_is(strides[outer], -1)) &&
           estimate(kernel->extents[inner]) < SHORT_LOOP;
}

static void rescale(Builder *b, Access *test, size_t outer, size_t inner, Mixed extent) {
    Mixed sign = test->strides[outer];
    for (size_t loop = 0; loop < MAX_KERNEL_LOOPS; loop++)
        test->strides[loop] = mixed_mul(b, test->strides[loop], extent);
    test->strides[inner] = sign;
    test->offset = mixed_mul(b, test->offset, extent);
    if (mixed_is(sign, -1))
        test->offset = mixed_add(b, test->offset, mixed_add(b, extent, sign));
}

static bool run_as_one(const Kernel *kernel, size_t outer, size_t inner) {
    if (has_loop(kernel->reductions, outer) != has_loop(kernel->reductions, inner))
        return false;
    FOR_EACH_NODE (node, kernel) {
        const Mixed *strides = node->access ? node->access->strides : NULL;
        if (strides && !is_product(strides[outer], strides[inner], kernel->extents[inner]) &&
            !can_rescale(kernel, node, outer, inner))
            return false;
    }
    return true;
}

void merge_loops(Builder *b, Kernel *kernel, LoopSet loops) {
    FOR_EACH_LOOP (loop, loops & loops >> 1) {
        if (!run_as_one(kernel, loop, loop + 1))
            continue;
        FOR_EACH_NODE (node, kernel) {
            if (node->access && can_rescale(kernel, node, loop, loop + 1))
                rescale(b, node->access, loop, loop + 1, kernel->extents[loop + 1]);
        }
        kernel->extents[loop + 1] = mixed_mul(b, kernel->extents[loop], kernel->extents[loop + 1]);
        kernel->extents[loop] = mixed_int(1);
    }
}

void simplify_loops(Builder *b, Kernel *kernel) {
    normalize_loops(kernel);
    merge_loops(b, kernel, only_loop(kernel->loop_count) - 1);
    normalize_loops(kernel);
}

void narrow_loop(Builder *b, Kernel *kernel, size_t loop, Mixed start, Mixed extent) {
    kernel->extents[loop] = extent;
    FOR_EACH_NODE (node, kernel) {
        Access *access = node->access;
        if (access && access->panel_width && mixed_is(access->strides[loop], 1))
            access->offset = mixed_advance(b, access->offset,
                                           mixed_div(b, start, mixed_int(access->panel_width)),
                                           access->panel_stride);
        else if (access)
            access->offset = mixed_advance(b, access->offset, start, access->strides[loop]);
    }
}
