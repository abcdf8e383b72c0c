/* memref.atomic_rmw and memref.generic_atomic_rmw. */
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "jit/lower/frame.h"

#define ORDERING LLVMAtomicOrderingAcquireRelease

enum { MAX_ATOMIC_BYTES = 8, NO_INSTRUCTION = -1 };

/* In the order of the attribute's values. */
static const struct Update {
    OpCode code; /* 0 assigns */
    int instruction;
} updates[] = {
    {ARITH_ADDF, NO_INSTRUCTION},        {ARITH_ADDI, LLVMAtomicRMWBinOpAdd},
    {ARITH_ANDI, LLVMAtomicRMWBinOpAnd}, {0, LLVMAtomicRMWBinOpXchg},
    {ARITH_MAXIMUMF, NO_INSTRUCTION},    {ARITH_MAXNUMF, NO_INSTRUCTION},
    {ARITH_MAXSI, NO_INSTRUCTION},       {ARITH_MAXUI, NO_INSTRUCTION},
    {ARITH_MINIMUMF, NO_INSTRUCTION},    {ARITH_MINNUMF, NO_INSTRUCTION},
    {ARITH_MINSI, NO_INSTRUCTION},       {ARITH_MINUI, NO_INSTRUCTION},
    {ARITH_MULF, NO_INSTRUCTION},        {ARITH_MULI, NO_INSTRUCTION},
    {ARITH_ORI, LLVMAtomicRMWBinOpOr},   {ARITH_XORI, LLVMAtomicRMWBinOpXor},
};

static const struct Update *update_of(const Op *op) { return &updates[op_int(op, "kind", 0)]; }

static Status compute(Lowering *l, const Op *op, LLVMValueRef old, LLVMValueRef *out) {
    if (op->code == MEMREF_GENERIC_ATOMIC_RMW) {
        const Block *body = body_of(op, 0);
        define(l, argument(body, 0), old);
        TRY(lower_block(l, body));
        *out = lowered_operand(l, body->last, 0);
        return STATUS_OK;
    }
    *out = lowered(l, operand(op, STORE_VALUE));
    if (update_of(op)->code)
        *out = emit_arith(l, update_of(op)->code, type_of(result_of(op)), old, *out, 0);
    return STATUS_OK;
}

/* Computes from the bits that were there, until they are still there. */
static Status retry_until_stored(Lowering *l, const Op *op, LLVMValueRef address) {
    LLVMBuilderRef ir = l->builder;
    const Type *type = type_of(result_of(op));
    const Type *word = int_type(l->unit->context, 8 * (uint32_t)storage_size(type));
    LLVMValueRef first = load_value(l, word, address);
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    Join attempt = new_join(l, TYPES(word));
    jump(l, attempt, &first);
    enter_block(l, attempt.block);

    LLVMValueRef seen = attempt.phis.items[0], updated;
    LLVMValueRef old = from_stored(l, type, LLVMBuildBitCast(ir, seen, stored_type(l, type), ""));
    TRY(compute(l, op, old, &updated));
    updated = LLVMBuildBitCast(ir, to_stored(l, type, updated), LLVMTypeOf(seen), "");
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(ir, address, seen, updated, ORDERING,
                                                  LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef found = LLVMBuildExtractValue(ir, outcome, 0, "");
    LLVMBasicBlockRef done = new_block(l);
    add_edge(l, attempt, &found);
    LLVMBuildCondBr(ir, LLVMBuildExtractValue(ir, outcome, 1, ""), done, attempt.block);
    enter_block(l, done);
    return define_result(l, op, old);
}

Status lower_atomic(Lowering *l, const Op *op) {
    const Type *type = type_of(result_of(op));
    if (!(is_int_or_index(type) || is_float(type)) || storage_size(type) > MAX_ATOMIC_BYTES)
        return cannot_lower(l, "needs an integer or a float of at most %d bytes", MAX_ATOMIC_BYTES);
    if (op->code == MEMREF_GENERIC_ATOMIC_RMW)
        return retry_until_stored(
            l, op, address_of(l, operand(op, LOAD_MEMREF), operands(op, LOAD_INDICES)));

    LLVMValueRef address = address_of(l, operand(op, STORE_MEMREF), operands(op, STORE_INDICES));
    int instruction = update_of(op)->instruction;
    if (instruction == NO_INSTRUCTION || is_float(type) || type->width != 8 * storage_size(type))
        return retry_until_stored(l, op, address);
    return define_result(l, op,
                         LLVMBuildAtomicRMW(l->builder, (LLVMAtomicRMWBinOp)instruction, address,
                                            lowered(l, operand(op, STORE_VALUE)), ORDERING, false));
}
