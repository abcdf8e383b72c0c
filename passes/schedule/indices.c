#include "passes/schedule/indices.h"

#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"

enum {
    LEAST_THREADED_CYCLES = 20000, /* a few times what it takes to wake a thread */
    LIKELY_EXTENT = 512,           /* large enough to get a plan that scales */
    DEEPEST_ESTIMATE = 4,          /* ops looked through, as many as a tile's length has */
    MOST_USES_SEARCHED = 64,       /* for an op to use again */
};

static int64_t estimate_within(Mixed index, int depth) {
    const Op *op = index.value && depth < DEEPEST_ESTIMATE ? index.value->op : NULL;
    if (!op_is(op, ARITH_MINSI) && !op_is(op, ARITH_MULI))
        return is_static(index) ? index.constant : DYNAMIC;
    int64_t lhs = estimate_within(mixed_of(operand(op, BINARY_LHS)), depth + 1);
    int64_t rhs = estimate_within(mixed_of(operand(op, BINARY_RHS)), depth + 1);
    if (op_is(op, ARITH_MULI))
        return static_mul(lhs, rhs);
    return lhs == DYNAMIC || rhs == DYNAMIC ? max_i64(lhs, rhs) : min_i64(lhs, rhs);
}

int64_t estimate(Mixed index) {
    int64_t bound = estimate_within(index, 0);
    return bound == DYNAMIC ? LIKELY_EXTENT : bound;
}

static bool precedes_cursor(const Builder *b, const Op *op) {
    const Op *at = b->before;
    for (const Block *block = b->block; block != op->block; block = at->block)
        if (!(at = owner_of(block)) || !at->block)
            return false;
    return !at || is_before(op, at);
}

Op *earlier_user(const Builder *b, const Value *value, OpCode code, UserTest is_wanted,
                 const void *data) {
    const Use *use = value ? value->first_use : NULL;
    for (size_t i = 0; use && i < MOST_USES_SEARCHED; i++, use = use->next)
        if (op_is(use->user, code) && use->user->block && is_wanted(use->user, data) &&
            precedes_cursor(b, use->user))
            return use->user;
    return NULL;
}

static bool has_operands(const Op *op, const void *data) {
    const Mixed *pair = data;
    return mixed_equal(mixed_of(operand(op, BINARY_LHS)), pair[0]) &&
           mixed_equal(mixed_of(operand(op, BINARY_RHS)), pair[1]);
}

static const Op *earlier_binary(const Builder *b, OpCode code, Mixed lhs, Mixed rhs) {
    return earlier_user(b, lhs.value ? lhs.value : rhs.value, code, has_operands,
                        (Mixed[]){lhs, rhs});
}

static Mixed binary(Builder *b, OpCode code, Mixed lhs, Mixed rhs) {
    const Op *earlier = earlier_binary(b, code, lhs, rhs);
    return mixed_of(earlier ? result_of(earlier)
                            : arith_binary(b, code, mixed_value(b, lhs), mixed_value(b, rhs)));
}

/* A sum or a product, with no op where one side changes nothing. */
static Mixed combine(Builder *b, OpCode code, Mixed lhs, Mixed rhs) {
    int64_t identity = code == ARITH_MULI;
    if (mixed_is(lhs, identity) || mixed_is(rhs, identity))
        return mixed_is(lhs, identity) ? rhs : lhs;
    const Op *earlier = earlier_binary(b, code, lhs, rhs);
    if (earlier)
        return mixed_of(result_of(earlier));
    return (code == ARITH_MULI ? mixed_mul : mixed_add)(b, lhs, rhs);
}

Mixed mixed_sub(Builder *b, Mixed lhs, Mixed rhs) { return binary(b, ARITH_SUBI, lhs, rhs); }

Mixed mixed_min(Builder *b, Mixed lhs, Mixed rhs) { return binary(b, ARITH_MINSI, lhs, rhs); }

Mixed mixed_max(Builder *b, Mixed lhs, Mixed rhs) { return binary(b, ARITH_MAXSI, lhs, rhs); }

/* A dynamic divisor of 0 comes only with an empty loop, but the division may have been hoisted. */
static Mixed divisor(Builder *b, Mixed value) { return mixed_max(b, value, mixed_int(1)); }

Mixed mixed_div(Builder *b, Mixed lhs, Mixed rhs) {
    if (mixed_is(lhs, 0) || mixed_is(rhs, 1))
        return lhs;
    return binary(b, ARITH_DIVUI, lhs, divisor(b, rhs));
}

Mixed mixed_rem(Builder *b, Mixed lhs, Mixed rhs) {
    if (mixed_is(lhs, 0) || mixed_is(rhs, 1))
        return mixed_int(0);
    return binary(b, ARITH_REMUI, lhs, divisor(b, rhs));
}

Mixed mixed_if_less(Builder *b, Mixed lhs, Mixed rhs, Mixed then, Mixed otherwise) {
    Value *is_less = arith_cmpi(b, CMPI_SLT, mixed_value(b, lhs), mixed_value(b, rhs));
    return mixed_of(arith_select(b, is_less, mixed_value(b, then), mixed_value(b, otherwise)));
}

Mixed mixed_ceil_div(Builder *b, Mixed lhs, int64_t rhs) {
    return mixed_div(b, mixed_add(b, lhs, mixed_int(rhs - 1)), mixed_int(rhs));
}

Mixed mixed_advance(Builder *b, Mixed base, Mixed index, Mixed stride) {
    if (mixed_is(index, 0) || mixed_is(stride, 0))
        return base;
    return combine(b, ARITH_ADDI, base, combine(b, ARITH_MULI, index, stride));
}

Mixed block_length(Builder *b, Mixed extent, Mixed start, int64_t size) {
    if (is_static(extent) && (extent.constant % size == 0 || extent.constant < size))
        return mixed_int(min_i64(extent.constant, size));
    return mixed_min(b, mixed_sub(b, extent, start), mixed_int(size));
}

Mixed piece_length(Builder *b, Mixed extent, Mixed start, Mixed size) {
    return is_static(size) ? block_length(b, extent, start, size.constant)
                           : mixed_min(b, mixed_sub(b, extent, start), size);
}

Mixed longest_piece(Builder *b, Mixed extent, Mixed size) {
    return mixed_is(size, 0) ? extent : mixed_min(b, extent, size);
}

static bool is_product_within(Mixed product, Mixed a, Mixed b, int depth);

static bool is_same_within(Mixed a, Mixed b, int depth) {
    if (mixed_equal(a, b))
        return true;
    const Op *times = a.value ? defined_by(a.value, ARITH_MULI) : NULL;
    return times && is_product_within(b, mixed_of(times->operands.items[0]),
                                      mixed_of(times->operands.items[1]), depth);
}

static bool is_product_within(Mixed product, Mixed a, Mixed b, int depth) {
    const Op *times = product.value ? defined_by(product.value, ARITH_MULI) : NULL;
    if (!times || depth == 0)
        return false;
    Mixed lhs = mixed_of(times->operands.items[0]), rhs = mixed_of(times->operands.items[1]);
    return (is_same_within(lhs, a, depth - 1) && is_same_within(rhs, b, depth - 1)) ||
           (is_same_within(lhs, b, depth - 1) && is_same_within(rhs, a, depth - 1));
}

bool same_index(Mixed a, Mixed b) { return is_same_within(a, b, MAX_RANK / 2); }

bool is_product(Mixed product, Mixed a, Mixed b) {
    if (mixed_is(a, 0) || mixed_is(b, 0))
        return mixed_is(product, 0);
    if (is_static(a) && is_static(b))
        return is_static(product) && product.constant == static_mul(a.constant, b.constant);
    if (mixed_is(a, 1) || mixed_is(b, 1))
        return same_index(product, mixed_is(a, 1) ? b : a);
    return is_product_within(product, a, b, MAX_RANK / 2);
}

Sweep sweep_begin(Builder *b, Mixed first, Mixed end, int64_t step, Values initial) {
    return sweep_by(b, first, end, mixed_int(step), initial);
}

Sweep sweep_by(Builder *b, Mixed first, Mixed end, Mixed step, Values initial) {
    if (is_static(first) && is_static(end) && is_static(step) && end.constant > first.constant &&
        end.constant - first.constant <= step.constant)
        return (Sweep){.index = first, .carried = initial};
    Loop loop =
        scf_for_begin(b, mixed_value(b, first), mixed_value(b, end), mixed_value(b, step), initial);
    set_attr(loop.op, SCHEDULED_LOOP, unit_attr(b->context));
    return (Sweep){loop, mixed_of(loop.index), loop.carried};
}

Values sweep_end(Builder *b, Sweep sweep, Values yielded) {
    return sweep.loop.op ? scf_for_end(b, sweep.loop, yielded) : yielded;
}

static bool is_small(Mixed count, Mixed cycles_each) {
    if (!is_static(count))
        return false;
    return count.constant < 2 || (is_static(cycles_each) &&
                                  cycles_each.constant < LEAST_THREADED_CYCLES / count.constant);
}

TaskScope tasks_begin(Builder *b, Mixed count, Mixed cycles_each, bool may_use_threads) {
    if (may_use_threads && !is_small(count, cycles_each)) {
        Tasks tasks = parallel_begin(b, mixed_value(b, count), mixed_value(b, cycles_each));
        return (TaskScope){tasks.op, mixed_of(tasks.first), mixed_of(tasks.end)};
    }
    Op *op = build_op(b, MEMREF_ALLOCA_SCOPE, (OpState){0});
    *b = builder_at_end(b->context, add_block(&op->regions[0], NO_TYPES), b->location);
    return (TaskScope){op, mixed_int(0), count};
}

static bool takes_scratch(const Block *block) {
    FOR_EACH_OP (op, block) {
        if (op_is(op, RT_SCRATCH))
            return true;
    }
    return false;
}

void tasks_end(Builder *b, TaskScope scope) {
    if (op_is(scope.op, RT_PARALLEL)) {
        parallel_end(b, (Tasks){.op = scope.op});
        return;
    }
    bool is_needed = takes_scratch(b->block);
    if (is_needed)
        build_op(b, MEMREF_ALLOCA_SCOPE_RETURN, (OpState){0});
    *b = builder_after(scope.op);
    if (!is_needed) {
        inline_block(body_of(scope.op, 0), NO_VALUES, scope.op);
        op_erase(scope.op);
    }
}

Value *scratch_row(Builder *b, const Type *element, Mixed length) {
    return scratch_buffer(b, memref_type(INTS(length.constant), element),
                          length.value ? VALUES(length.value) : NO_VALUES);
}
