#include "passes/loops/unroll.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/cost.h"
#include "dialects/core/ir/effects.h"
#include "dialects/scf/scf.h"
#include "passes/loops/survey.h"
#include "passes/loops/tuning.h"

bool is_short_loop(const Op *loop) {
    uint64_t trips;
    return constant_trip_count(loop, &trips) && trips <= MAX_UNROLLED_TRIPS;
}

int64_t iteration_cycles(const Op *loop) {
    int64_t cycles = 0;
    WALK (op, loop)
        cycles += max_i64(op_cost(op), 1);
    return cycles;
}

/* Builds `count` iterations in a row, and gives what the last one yields. */
static Values build_unrolled(Builder *b, const Op *loop, Value *first, int64_t count,
                             Values carried) {
    for (int64_t trip = 0; trip < count; trip++) {
        Value *index = arith_addi(b, first, arith_index(b, trip));
        carried =
            build_block_copy(b, body_of(loop, 0), values_join(b->context, VALUES(index), carried),
                             &(Map){.arena = b->context->scratch});
    }
    return carried;
}

/* Where the loop's length varies within a nest, a second loop's mispredicted exit would cost more
 * than it saves. */
void unroll_if_tight(Op *loop) {
    const Op *outer = ancestor_with(loop, OP_LOOP);
    Value *lower = operand(loop, FOR_LOWER), *upper = operand(loop, FOR_UPPER);
    if (!counts_by_one(loop) || ops_with(loop, OP_LOOP).count ||
        2 * iteration_cycles(loop) > MAX_TIGHT_CYCLES)
        return;
    if (outer && is_defined_within(upper, outer))
        set_attr(loop, BODY_COPIES, i64_attr(context_of(loop), MAX_COPIES));
    if (op_attr(loop, BODY_COPIES) || carries_in_order(loop))
        return;
    Builder b = builder_before(loop);
    upper = arith_binary(&b, ARITH_MAXSI, upper, lower);
    Value *left_over =
        arith_binary(&b, ARITH_ANDI, arith_subi(&b, upper, lower), arith_index(&b, MAX_COPIES - 1));
    Value *end = arith_subi(&b, upper, left_over);
    Loop groups = scf_for_begin(&b, lower, end, arith_index(&b, MAX_COPIES), initial_values(loop));
    Values carried = build_unrolled(&b, loop, groups.index, MAX_COPIES, groups.carried);
    set_operands(loop, FOR_INITS, scf_for_end(&b, groups, carried));
    set_operand(loop, FOR_LOWER, end);
    set_attr(groups.op, SETTLED_LOOP, unit_attr(b.context));
}

void unroll_if_short(Op *loop) {
    uint64_t trips;
    if (!counts_by_one(loop) || !is_short_loop(loop) || !constant_trip_count(loop, &trips) ||
        !is_sequential_loop(parent_of(loop)) || ops_with(loop, OP_LOOP).count ||
        effects_of(loop) & ~(EFFECT_READ | EFFECT_TRAP) ||
        trips * collect_ops(loop, 0).count > MAX_UNROLLED_OPS)
        return;
    Builder b = builder_before(loop);
    op_replace(loop, build_unrolled(&b, loop, operand(loop, FOR_LOWER), (int64_t)trips,
                                    initial_values(loop)));
}
