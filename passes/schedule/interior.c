#include "passes/schedule/interior.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/loop.h"

enum {
    SMALL_SHARE = 4,    /* borders run slowly, so each may be only a quarter of the whole */
    FEWEST_VECTORS = 6, /* along the lanes, of which the borders take one at each end */
    DEEPEST_GUESS = 8,
    LARGEST_STRIDE = 1 << 20, /* so that nothing here overflows */
};

/* The value of an index in the middle of the loops around it. */
static double typical(Mixed index, int depth) {
    if (is_static(index) || constant_i64(index.value, &index.constant))
        return (double)index.constant;
    if (depth == DEEPEST_GUESS)
        return (double)estimate(index);
    const Op *op = index.value->op ? index.value->op : owner_of(index.value->block);
    if (!index.value->op && is_counted_loop(op)) {
        Builder b = builder_before(owner_of(index.value->block));
        Values upper = space_of(&b, op).upper;
        size_t dim = index.value->index < upper.count ? index.value->index : 0;
        return typical(mixed_of(upper.items[dim]), depth + 1) / 2;
    }
    if (!index.value->op || op->operands.count != 2 || DIALECT_OF(op->code) != DIALECT_ARITH)
        return (double)estimate(index);
    double lhs = typical(mixed_of(operand(op, BINARY_LHS)), depth + 1);
    double rhs = typical(mixed_of(operand(op, BINARY_RHS)), depth + 1);
    return op_is(op, ARITH_ADDI)    ? lhs + rhs
           : op_is(op, ARITH_SUBI)  ? lhs - rhs
           : op_is(op, ARITH_MULI)  ? lhs * rhs
           : op_is(op, ARITH_MINSI) ? (lhs < rhs ? lhs : rhs)
           : op_is(op, ARITH_MAXSI) ? (lhs > rhs ? lhs : rhs)
                                    : (double)estimate(index);
}

static Usually guess_answer(const Kernel *kernel, const Plan *plan, const Node *test) {
    double reach[2] = {typical(test->access->offset, 0), typical(test->access->offset, 0)};
    FOR_EACH_LOOP (loop, test->loops) {
        int64_t stride = test->access->strides[loop].constant;
        if (stride < -LARGEST_STRIDE || stride > LARGEST_STRIDE)
            return VARIES;
        reach[stride > 0] += (double)stride * (typical(kernel->extents[loop], 0) - 1);
    }
    bool is_short = estimate(kernel->extents[plan->lane_loop]) < FEWEST_VECTORS * plan->lanes;
    if (test->loops & plan->group_loop || (is_short && has_loop(test->loops, plan->lane_loop)))
        return VARIES;
    double few = (reach[1] - reach[0] + 1) / SMALL_SHARE;
    return -reach[0] <= few ? USUALLY_TRUE : reach[1] + 1 <= few ? USUALLY_FALSE : VARIES;
}

/* A search must run in order, and a product's tile is too much slower at one vector wide. */
void mark_borders(Kernel *kernel, const Plan *plan) {
    bool splits = !kernel->is_fallback && !plan->skips && !has_reuse(kernel);
    FOR_EACH_NODE (node, kernel) {
        if (node->kind == NODE_INDEX && is_bool(node->type))
            node->usually = splits ? guess_answer(kernel, plan, node) : VARIES;
    }
}

bool has_borders(const Kernel *kernel) {
    FOR_EACH_NODE (node, kernel) {
        if (node->usually)
            return true;
    }
    return false;
}

Kernel interior_kernel(Builder *b, const Kernel *kernel) {
    Kernel interior = copy_kernel(kernel);
    FOR_EACH_NODE (node, &interior) {
        if (node->usually)
            *node = (Node){NODE_OUTER, node->type,
                           .value = arith_bool(b, node->usually == USUALLY_TRUE)};
    }
    analyse_kernel(&interior);
    return interior;
}

/* The least that a test's sum is in column 0 of the tile. It is negated if it is usually negative,
 * and far below zero if it is so large that the sum might wrap. */
static Mixed least_sum(Builder *b, const Kernel *kernel, const Plan *plan, const Node *test,
                       const Point *origin, const Point *rows, int64_t row_count) {
    const Mixed vast = mixed_int((int64_t)1 << 61), lowest = mixed_int(-vast.constant);
    int64_t sign = test->usually == USUALLY_TRUE ? 1 : -1;
    Mixed sum =
        mixed_advance(b, mixed_int(sign < 0 ? -1 : 0), test->access->offset, mixed_int(sign));
    sum = mixed_if_less(b, sum, vast, mixed_max(b, sum, lowest), lowest);
    bool is_across = has_loop(kernel->reductions, plan->lane_loop);
    FOR_EACH_LOOP (loop, test->loops & ~lane_loops(plan)) {
        int64_t stride = sign * test->access->strides[loop].constant;
        bool is_row = has_loop(plan->row_loops, loop);
        Mixed index = is_row ? rows[0].at[loop] : origin->at[loop];
        for (int64_t row = 1; is_row && row < row_count; row++)
            index = (stride > 0 ? mixed_min : mixed_max)(b, index, rows[row].at[loop]);
        if (!is_across && has_loop(kernel->reductions, loop))
            index = stride > 0 ? mixed_int(0) : mixed_sub(b, kernel->extents[loop], mixed_int(1));
        sum = mixed_advance(b, sum, index, mixed_int(stride));
    }
    return sum;
}

Columns interior_columns(Builder *b, const Kernel *kernel, const Plan *plan, const Point *origin,
                         const Point *rows, int64_t row_count) {
    Mixed zero = mixed_int(0), first = zero, end = kernel->extents[plan->lane_loop];
    int64_t alignment = plan->group_loop ? 1 : plan->lanes;
    FOR_EACH_NODE (node, kernel) {
        alignment = node->access && node->access->panel_width ? tile_width(plan) : alignment;
        if (!node->usually)
            continue;
        Mixed sum = least_sum(b, kernel, plan, node, origin, rows, row_count);
        int64_t stride = node->access->strides[plan->lane_loop].constant;
        stride = node->usually == USUALLY_TRUE ? stride : -stride;
        if (stride > 0) {
            Mixed lack = mixed_max(b, mixed_sub(b, zero, sum), zero);
            first = mixed_max(b, first, mixed_ceil_div(b, lack, stride));
        } else if (stride < 0) {
            Mixed room = mixed_max(b, mixed_add(b, sum, mixed_int(1)), zero);
            end = mixed_min(b, end, mixed_ceil_div(b, room, -stride));
        } else {
            end = mixed_if_less(b, sum, zero, zero, end);
        }
    }
    first = mixed_mul(b, mixed_ceil_div(b, first, alignment), mixed_int(alignment));
    Mixed count = mixed_max(b, mixed_sub(b, end, first), zero);
    return (Columns){first, mixed_sub(b, count, mixed_rem(b, count, mixed_int(tile_width(plan))))};
}
