#include "passes/loops/split.h"

#include "dialects/arith/arith.h"
#include "dialects/core/effects.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/loops/survey.h"

static Value *last_index(const Op *access) {
    Values indices = accessed_indices(access);
    return indices.count ? indices.items[indices.count - 1] : NULL;
}

static bool is_fixed_load(const Op *op, const Op *loop, const Value *memref) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_defined_within(op->operands.items[i], loop))
            return false;
    return op_is(op, MEMREF_LOAD) && accessed_memref(op) == memref;
}

/* The one memref that the loop writes, if it does nothing else but load and compute. */
static Value *only_written(const Op *loop) {
    Value *written = NULL;
    for (const Op *op = body_of(loop, 0)->first; op->next; op = op->next) {
        if (op->region_count || (!is_access(op) && effects_of(op)))
            return NULL;
        if (!op_is(op, MEMREF_STORE))
            continue;
        if (written && written != accessed_memref(op))
            return NULL;
        written = accessed_memref(op);
    }
    return written;
}

/* The last index of all the fixed loads of `memref`, where that of any other is the loop's. */
static Value *find_pivot(const Op *loop, const Value *memref) {
    Value *pivot = NULL;
    FOR_EACH_OP (op, body_of(loop, 0)) {
        if (!is_access(op) || accessed_memref(op) != memref ||
            last_index(op) == argument(body_of(loop, 0), 0))
            continue;
        if (!is_fixed_load(op, loop, memref) || (pivot && pivot != last_index(op)))
            return NULL;
        pivot = last_index(op);
    }
    return pivot;
}

static void build_side(Builder *b, const Op *loop, const Value *memref, Value *from, Value *to) {
    Op *entered = scf_if_begin(b, arith_cmpi(b, CMPI_SLT, from, to), NO_TYPES);
    Op *side = build_clone(b, loop, &(Map){.arena = b->context->scratch});
    set_operand(side, FOR_LOWER, from);
    set_operand(side, FOR_UPPER, to);
    FOR_EACH_OP (op, body_of(side, 0))
        if (is_fixed_load(op, side, memref))
            op_move_before(op, side);
    scf_if_end(b, entered, NO_VALUES);
}

void split_at_pivot(Op *loop) {
    Value *memref = counts_by_one(loop) ? only_written(loop) : NULL;
    Value *pivot = memref && !type_of(memref)->layout && !is_defined_within(memref, loop)
                       ? find_pivot(loop, memref)
                       : NULL;
    if (!pivot)
        return;
    Builder b = builder_before(loop);
    Value *lower = operand(loop, FOR_LOWER), *upper = operand(loop, FOR_UPPER);
    Value *middle =
        arith_binary(&b, ARITH_MAXSI, arith_binary(&b, ARITH_MINSI, pivot, upper), lower);
    build_side(&b, loop, memref, lower, middle);

    Op *is_met = scf_if_begin(&b, arith_cmpi(&b, CMPI_SLT, middle, upper), NO_TYPES);
    build_block_copy(&b, body_of(loop, 0), VALUES(middle), &(Map){.arena = b.context->scratch});
    build_side(&b, loop, memref, arith_addi(&b, middle, arith_index(&b, 1)), upper);
    scf_if_end(&b, is_met, NO_VALUES);
    op_erase(loop);
}
