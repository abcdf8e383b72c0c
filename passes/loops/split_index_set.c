#include "passes/loops/split_index_set.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/ir/effects.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "passes/analysis/induction.h"
#include "passes/loops/survey.h"

static bool is_fixed_load(const Op *op, const Op *loop, const Value *memref) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (is_defined_within(op->operands.items[i], loop))
            return false;
    return is_memref_load(op) && accessed_memref(op) == memref;
}

/* The index in `dim` of the fixed loads of what `store` writes. NULL unless they agree, all other
 * accesses of that memref are where the store is in `dim`, and the loop writes nothing else. */
static Value *find_pivot(const Op *loop, const Op *store, size_t dim) {
    Value *memref = accessed_memref(store), *pivot = NULL;
    for (const Op *op = store->block->first; op->next; op = op->next) {
        if (!is_access(op) || accessed_memref(op) != memref) {
            if (op->region_count || (effects_of(op) && !is_memref_load(op)))
                return NULL;
            continue;
        }
        Value *index = accessed_indices(op).items[dim];
        if (index == accessed_indices(store).items[dim])
            continue;
        if (!is_fixed_load(op, loop, memref) || (pivot && pivot != index))
            return NULL;
        pivot = index;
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

/* The iteration `trips` after the first stands alone. If there is none, any other may. */
static void split_after(Builder *b, Op *loop, const Value *memref, Value *trips) {
    Value *lower = loop_bounds(loop).lower, *upper = loop_bounds(loop).upper;
    Value *middle = arith_binary(b, ARITH_MINSI, arith_addi(b, lower, trips), upper);
    middle = arith_binary(b, ARITH_MAXSI, middle, lower);
    build_side(b, loop, memref, lower, middle);
    Op *is_met = scf_if_begin(b, arith_cmpi(b, CMPI_SLT, middle, upper), NO_TYPES);
    build_block_copy(b, body_of(loop, 0), VALUES(middle), &(Map){.arena = b->context->scratch});
    build_side(b, loop, memref, arith_addi(b, middle, arith_index(b, 1)), upper);
    scf_if_end(b, is_met, NO_VALUES);
    op_erase(loop);
}

void split_index_set(Op *loop) {
    const Op *store = counts_by_one(loop) ? body_of(loop, 0)->first : NULL;
    while (store && !is_memref_store(store))
        store = store->next;
    Value *memref = store ? accessed_memref(store) : NULL;
    if (!memref || type_of(memref)->layout || is_defined_within(memref, loop))
        return;
    Inductions inductions = inductions_of(counted_for(loop));
    for (size_t dim = 0; dim < rank_of(type_of(memref)); dim++) {
        Value *index = accessed_indices(store).items[dim];
        Value *pivot = follows_index(&inductions, index) ? find_pivot(loop, store, dim) : NULL;
        if (pivot) {
            Builder b = builder_before(loop);
            Value *first = build_initial(&b, &inductions, induction_of(&inductions, index));
            split_after(&b, loop, memref, arith_subi(&b, pivot, first));
            return;
        }
    }
}
