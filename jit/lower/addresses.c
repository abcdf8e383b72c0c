/* Where an element lies. An address is given to LLVM in the form that the machine
 * takes: a base, what an inner loop adds, and a constant displacement. */
#include "jit/lower/frame.h"

enum { DEEPEST_SPLIT = 5 };

/* An index, as the sum of three. */
typedef struct Terms {
    LLVMValueRef invariant, varying, constant;
} Terms;

LLVMValueRef advance(Lowering *l, LLVMValueRef address, const Type *type, LLVMValueRef count) {
    if (is_constant(count, 0))
        return address;
    LLVMTypeRef step = LLVMArrayType2(l->i8, element_size(type));
    return LLVMBuildGEP2(l->builder, step, address, &count, 1, "");
}

/* The loop's blocks are those between its preheader and the builder. */
static bool is_invariant(const Lowering *l, LLVMValueRef value) {
    LLVMBasicBlockRef home = LLVMIsAInstruction(value) ? LLVMGetInstructionParent(value) : NULL;
    LLVMBasicBlockRef block = LLVMGetInsertBlock(l->builder), preheader = l->frame->preheader;
    while (preheader && block != home && block != preheader)
        block = LLVMGetPreviousBasicBlock(block);
    return block == preheader;
}

/* A sum or a product, which may wrap since its terms have been regrouped. */
static LLVMValueRef combine(Lowering *l, LLVMOpcode code, LLVMValueRef a, LLVMValueRef b) {
    if (is_constant(a, 0))
        return code == LLVMAdd ? b : a;
    return is_constant(b, code == LLVMMul) ? a : LLVMBuildBinOp(l->builder, code, a, b, "");
}

/* `before` builds in the preheader. */
static Terms split_index(Lowering *l, Lowering *before, LLVMValueRef index, int depth) {
    LLVMValueRef zero = const_i64(l, 0);
    if (LLVMIsAConstantInt(index))
        return (Terms){zero, zero, index};
    Terms whole = is_invariant(l, index) ? (Terms){index, zero, zero} : (Terms){zero, index, zero};
    LLVMOpcode code = LLVMGetInstructionOpcode(index);
    bool scales = code == LLVMMul && LLVMIsAConstantInt(LLVMGetOperand(index, 1));
    if (depth == 0 || (code != LLVMAdd && !scales))
        return whole;
    LLVMValueRef rhs = LLVMGetOperand(index, 1);
    Terms a = split_index(l, before, LLVMGetOperand(index, 0), depth - 1);
    Terms b = scales ? (Terms){rhs, rhs, rhs} : split_index(l, before, rhs, depth - 1);
    LLVMValueRef constant = combine(l, code, a.constant, b.constant);
    bool is_mixed =
        whole.varying == index && (a.invariant != zero || (!scales && b.invariant != zero));
    if (constant == zero && !is_mixed)
        return whole;
    return (Terms){combine(before, code, a.invariant, b.invariant),
                   combine(l, code, a.varying, b.varying), constant};
}

static LLVMValueRef split_address(Lowering *l, const Memref *memref, LLVMValueRef position) {
    const Type *element = memref->type->element;
    Lowering before = *l;
    if (l->frame->preheader) {
        before.builder = l->unit->aside;
        LLVMPositionBuilderBefore(before.builder, LLVMGetBasicBlockTerminator(l->frame->preheader));
    }
    Terms terms = split_index(l, &before, position, DEEPEST_SPLIT);
    LLVMValueRef base = memref->data;
    if (!is_constant(terms.invariant, 0))
        base = advance(is_invariant(l, base) ? &before : l, base, element, terms.invariant);
    return advance(l, advance(l, base, element, terms.varying), element, terms.constant);
}

/* Sums from the outermost dimension in, so that what an inner loop leaves alone is one term. */
LLVMValueRef element_address(Lowering *l, const Memref *memref, const LLVMValueRef *indices) {
    const Type *type = memref->type;
    if (!has_strides(type))
        return advance(l, memref->data, type->element, mapped_position(l, memref, indices));
    LLVMValueRef position = memref->offset;
    for (size_t d = 0; d < rank_of(type); d++)
        position = index_add(l, position, index_mul(l, indices[d], memref->strides[d]));
    return l->frame->is_optimized ? split_address(l, memref, position)
                                  : advance(l, memref->data, type->element, position);
}

LLVMValueRef address_of(Lowering *l, const Value *memref, Values indices) {
    LLVMValueRef at[MAX_RANK];
    for (size_t d = 0; d < indices.count; d++)
        at[d] = lowered(l, indices.items[d]);
    return element_address(l, lowered_memref(l, memref), at);
}
