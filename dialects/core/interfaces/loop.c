#include "dialects/core/interfaces/loop.h"

#include "dialects/core/ir/numbers.h"

Values indices_of(const Op *loop) {
    Values arguments = arguments_of(body_of(loop, 0));
    size_t carried = loop->info->def->loop->reduces ? 0 : loop->results.count;
    return values_slice(arguments, 0, arguments.count - carried);
}

LoopBounds loop_bounds(const Op *loop) {
    const LoopLike *row = loop->info->def->loop;
    Space space = row->space(NULL, loop);
    return (LoopBounds){space.lower.items[0], space.upper.items[0], space.step.items[0],
                        row->is_unsigned && row->is_unsigned(loop)};
}

static bool constant_bound(const Value *bound, bool is_unsigned, Int128 *out) {
    int64_t value;
    if (type_of(bound)->width > 64 || !constant_i64(bound, &value))
        return false;
    *out = is_unsigned ? (Int128)truncate_bits((Uint128)value, type_of(bound)->width) : value;
    return true;
}

bool constant_trip_count(const Op *loop, uint64_t *out) {
    LoopBounds bounds = loop_bounds(loop);
    Int128 lower, upper, step;
    if (!constant_bound(bounds.lower, bounds.is_unsigned, &lower) ||
        !constant_bound(bounds.upper, bounds.is_unsigned, &upper) ||
        !constant_bound(bounds.step, bounds.is_unsigned, &step) || step <= 0)
        return false;
    *out = upper <= lower ? 0 : (uint64_t)((upper - lower + step - 1) / step);
    return true;
}

OpList sequential_loops(const Op *root) {
    OpList loops = {0};
    WALK (op, root)
        if (is_sequential_loop(op))
            PUSH(context_of(root)->scratch, &loops, op);
    return loops;
}
