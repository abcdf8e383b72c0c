/* The ops of the llvm dialect that have no twin, and ptr.from_ptr. A raw access has no alias tag,
 * so LLVM takes it to reach the memory of any memref. */
#include "dialects/llvm/llvm.h"

#include "dialects/arith/arith.h"
#include "dialects/ptr/ptr.h"
#include "jit/lower/raw.h"

#include <llvm/Config/llvm-config.h>

static LLVMAtomicOrdering ordering_of(const Op *op, const char *name) {
    return (LLVMAtomicOrdering)op_int(op, name, LLVMAtomicOrderingNotAtomic);
}

/* An access that is not atomic never relies on more alignment than that of a scalar, so that it
 * gives the right answer where the promise is broken. */
static LLVMValueRef finish_access(const Op *op, LLVMValueRef access, const Type *type) {
    LLVMAtomicOrdering ordering = ordering_of(op, "ordering");
    int64_t alignment = ordering ? (int64_t)storage_size(type) : alignment_of(type);
    int64_t stated = op_int(op, "alignment", 0);
    LLVMSetAlignment(access, (unsigned)(stated ? min_i64(stated, alignment) : alignment));
    LLVMSetVolatile(access, op_attr(op, "volatile_") != NULL);
    LLVMSetOrdering(access, ordering);
    return access;
}

static LLVMValueRef emit_getelementptr(Lowering *l, const Op *op, const LLVMValueRef *in) {
    Ints statics = op_ints(op, "rawConstantIndices");
    LLVMValueRef *indices = NEW_ARRAY(l->arena, LLVMValueRef, statics.count + 1);
    for (size_t i = 0, next = 1; i < statics.count; i++)
        indices[i] = statics.items[i] == DYNAMIC_INDEX ? in[next++]
                                                       : const_i32(l, (int32_t)statics.items[i]);
    return LLVMBuildGEP2(l->builder, lower_type(l, op_attr(op, "elem_type")->type), in[0], indices,
                         (unsigned)statics.count, "");
}

static LLVMValueRef extract_member(Lowering *l, LLVMValueRef whole, Ints path) {
    for (size_t i = 0; i < path.count; i++)
        whole = LLVMBuildExtractValue(l->builder, whole, (unsigned)path.items[i], "");
    return whole;
}

static LLVMValueRef insert_member(Lowering *l, LLVMValueRef whole, Ints path, LLVMValueRef member) {
    if (path.count > 1)
        member = insert_member(l, extract_member(l, whole, (Ints){path.items, 1}),
                               (Ints){path.items + 1, path.count - 1}, member);
    return LLVMBuildInsertValue(l->builder, whole, member, (unsigned)path.items[0], "");
}

static LLVMValueRef emit_shuffle(Lowering *l, const Op *op, const LLVMValueRef *in) {
    Ints mask = op_ints(op, "mask");
    LLVMValueRef *picks = NEW_ARRAY(l->arena, LLVMValueRef, mask.count);
    for (size_t i = 0; i < mask.count; i++) /* -1 stands for any lane */
        picks[i] = const_i32(l, (int32_t)max_i64(mask.items[i], 0));
    return LLVMBuildShuffleVector(l->builder, in[0], in[1],
                                  LLVMConstVector(picks, (unsigned)mask.count), "");
}

/* Until LLVM 22 a masked access takes its alignment after its address, and it always takes the
 * values of the idle lanes. An alignment of 1 costs nothing on a CPU that has masks. */
static void push_masked_arguments(Lowering *l, const Op *op, Args in, PartList *out) {
    bool is_read = op->results.count > 0;
    for (size_t i = 0; i < in.count; i++) {
        PUSH(l->arena, out, in.items[i]);
        if (LLVM_VERSION_MAJOR < 22 && i == !is_read)
            PUSH(l->arena, out, const_i32(l, 1));
    }
    if (is_read && !operand(op, 2))
        PUSH(l->arena, out, LLVMConstNull(lower_type(l, type_of(result_of(op)))));
}

static LLVMValueRef emit_intrinsic(Lowering *l, const Op *op, Args in) {
    const Meaning *meaning = meaning_of(op);
    PartTypes overloads = {0};
    for (const char *it = meaning->overloads; *it; it++)
        PUSH(l->arena, &overloads,
             *it == 'r' ? lower_type(l, type_of(result_of(op))) : LLVMTypeOf(in.items[*it - '0']));
    PartList args = {0};
    if (strstr(op->info->def->attributes ? op->info->def->attributes : "", "alignment"))
        push_masked_arguments(l, op, in, &args);
    else
        push_parts(l, &args, op->operands);
    for (const char *name = meaning->immediates; *name; name += *name == ' ') {
        Text word = {name, strcspn(name, " ")};
        const Attr *value = op_attr(op, arena_string(l->arena, word));
        PUSH(l->arena, &args, lower_constant(l, value, value->type));
        name += word.length;
    }
    LLVMValueRef call = call_intrinsic(
        l, meaning->intrinsic, (Overloads){overloads.items, overloads.count}, ARGS_OF(args));
    if (op_int(op, "fastmathFlags", 0) & FASTMATH_REASSOC && LLVMCanValueUseFastMathFlags(call))
        LLVMSetFastMathFlags(call, LLVMFastMathAllowReassoc);
    return call;
}

static LLVMValueRef emit_memory_op(Lowering *l, const Op *op, Args args, const Type *result) {
    const LLVMValueRef *in = args.items;
    LLVMBuilderRef b = l->builder;
    switch (op->code) {
    case LLVM_ALLOCA:
        return emit_raw_alloca(l, op);
    case LLVM_LOAD:
        return finish_access(op, LLVMBuildLoad2(b, lower_type(l, result), in[0], ""), result);
    case LLVM_STORE:
        return finish_access(op, LLVMBuildStore(b, in[0], in[1]), type_of(operand(op, 0)));
    case LLVM_ATOMICRMW:
        return LLVMBuildAtomicRMW(b, (LLVMAtomicRMWBinOp)op_int(op, "bin_op", 0), in[0], in[1],
                                  ordering_of(op, "ordering"), false);
    case LLVM_CMPXCHG:
        return LLVMBuildAtomicCmpXchg(b, in[0], in[1], in[2], ordering_of(op, "success_ordering"),
                                      ordering_of(op, "failure_ordering"), false);
    case LLVM_FENCE:
        return LLVMBuildFence(b, ordering_of(op, "ordering"), false, "");
    /* An alloca that may run more than once takes scratch memory. */
    case LLVM_STACKSAVE:
        return call_runtime(l, "rt_scratch_mark", l->ptr, NO_ARGS);
    case LLVM_STACKRESTORE:
        return call_runtime(l, "rt_scratch_restore", l->void_type, args);
    default:
        return emit_intrinsic(l, op, args);
    }
}

static LLVMValueRef emit(Lowering *l, const Op *op) {
    LLVMValueRef *in = parts_of(l, op->operands);
    const Type *result = op->results.count ? type_of(result_of(op)) : NULL;
    LLVMBuilderRef b = l->builder;
    switch (op->code) {
    case LLVM_POISON:
    case LLVM_UNDEF:
    case LLVM_ZERO:
        return LLVMConstNull(lower_type(l, result));
    case LLVM_CONSTANT:
        return aggregate_constant(l, op_attr(op, "value"), result);
    case LLVM_FREEZE:
        return LLVMBuildFreeze(b, in[0], "");
    case LLVM_BITCAST:
        return LLVMBuildBitCast(b, in[0], lower_type(l, result), "");
    case LLVM_INTTOPTR:
        return LLVMBuildIntToPtr(b, in[0], lower_type(l, result), "");
    case LLVM_PTRTOINT:
        return LLVMBuildPtrToInt(b, in[0], lower_type(l, result), "");
    case LLVM_GETELEMENTPTR:
        return emit_getelementptr(l, op, in);
    case LLVM_EXTRACTVALUE:
        return extract_member(l, in[0], op_ints(op, "position"));
    case LLVM_INSERTVALUE:
        return insert_member(l, in[0], op_ints(op, "position"), in[1]);
    case LLVM_EXTRACTELEMENT:
        return LLVMBuildExtractElement(b, in[0], in[1], "");
    case LLVM_INSERTELEMENT:
        return LLVMBuildInsertElement(b, in[0], in[1], in[2], "");
    case LLVM_SHUFFLEVECTOR:
        return emit_shuffle(l, op, in);
    default:
        return emit_memory_op(l, op, (Args){in, op->operands.count}, result);
    }
}

Status lower_llvm(Lowering *l, const Op *op) {
    if (op->code == LLVM_ADDRESSOF)
        return lower_address(l, op);
    if (op->code == LLVM_CALL)
        return lower_c_call(l, op);
    LLVMValueRef value = emit(l, op);
    return op->results.count ? define_result(l, op, value) : STATUS_OK;
}

Status lower_ptr(Lowering *l, const Op *op) {
    if (op->code != PTR_FROM_PTR)
        return cannot_lower(l, "has no lowering to machine code");
    define_parts(l, op->results,
                 (LLVMValueRef[]){LLVMConstNull(l->ptr), lowered_operand(l, op, 0)});
    return STATUS_OK;
}
