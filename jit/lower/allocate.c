/* New memory: from the heap, the frame, the thread's scratch stack, or the caller. */
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/llvm/llvm.h"
#include "dialects/memref/memref.h"
#include "jit/abi.h"
#include "jit/lower/raw.h"

enum { DEFAULT_ALIGNMENT = 64, SMALL_ALIGNMENT = 16 };

static const char no_memory[] = "cannot allocate {} bytes";

void open_scope(Lowering *l, Scope *scope, bool is_iteration) {
    LLVMBasicBlockRef block = LLVMGetInsertBlock(l->builder);
    *scope = (Scope){.outer = l->frame->scope,
                     .block = block,
                     .before_start = LLVMGetLastInstruction(block),
                     .is_iteration = is_iteration};
    l->frame->scope = scope;
}

void close_scope(Lowering *l, Scope *scope) {
    if (scope->mark && !scope->is_outlived)
        call_runtime(l, "rt_scratch_restore", l->void_type, ARGS(scope->mark));
    l->frame->scope = scope->outer;
}

static void mark_start(Lowering *l, Scope *scope) {
    LLVMBuilderRef builder = l->builder;
    l->builder = l->unit->aside;
    LLVMPositionBuilder(l->builder, scope->block,
                        scope->before_start ? LLVMGetNextInstruction(scope->before_start)
                                            : LLVMGetFirstInstruction(scope->block));
    LLVMSetCurrentDebugLocation2(l->builder, NULL);
    scope->mark = call_runtime(l, "rt_scratch_mark", l->ptr, NO_ARGS);
    l->builder = builder;
}

/* An iteration can end the memory only if no other memory of its own outlives it, so every scope
 * out to the first that is no iteration is ready to. */
static void prepare_scopes(Lowering *l, bool outlives_iteration) {
    for (Scope *scope = l->frame->scope; scope; scope = scope->outer) {
        scope->is_outlived |= scope->is_iteration && outlives_iteration;
        if (!scope->mark && !scope->is_outlived)
            mark_start(l, scope);
        if (!scope->is_iteration)
            break;
    }
}

static bool gives_memref(const Op *op) {
    for (size_t i = 0; i < op->results.count; i++)
        if (is_memref(type_of(op->results.items[i])))
            return true;
    return false;
}

/* Whether the buffer may be reached other than through its own name and those of its views. */
static bool escapes(Value *buffer) {
    UseList uses = uses_through_views(buffer);
    for (size_t i = 0; i < uses.count; i++) {
        const Op *user = uses.items[i]->user;
        if (has_trait(user, OP_TERMINATOR | OP_LOOP) || gives_memref(user) ||
            usage_of(uses.items[i]) & (USE_STORE | USE_ADDRESS))
            return true;
    }
    return false;
}

static bool may_repeat(Lowering *l, const Op *op) {
    for (; op != l->frame->routine->op && op->code != MEMREF_ALLOCA_SCOPE; op = parent_of(op))
        if (has_trait(op, OP_LOOP) || op->block->previous)
            return true;
    return false;
}

/* Of two numbers that are not negative. The largest i64 stands for an overflow. */
static LLVMValueRef saturating(Lowering *l, bool multiplies, LLVMValueRef a, LLVMValueRef b) {
    if (LLVMIsAConstantInt(a) && LLVMIsAConstantInt(b)) {
        int64_t result = (multiplies ? static_mul : static_add)(LLVMConstIntGetSExtValue(a),
                                                                LLVMConstIntGetSExtValue(b));
        return const_i64(l, result == DYNAMIC ? INT64_MAX : result);
    }
    const char *name = multiplies ? "llvm.smul.with.overflow" : "llvm.sadd.with.overflow";
    LLVMValueRef pair = call_intrinsic(l, name, OVERLOADS(l->i64), ARGS(a, b));
    LLVMValueRef result = LLVMBuildExtractValue(l->builder, pair, 0, "");
    return LLVMBuildSelect(l->builder, LLVMBuildExtractValue(l->builder, pair, 1, ""),
                           const_i64(l, INT64_MAX), result, "");
}

static void require_not_negative(Lowering *l, LLVMValueRef number, const char *message) {
    trap_unless(l, LLVMBuildICmp(l->builder, LLVMIntSGE, number, const_i64(l, 0), ""),
                TRAP_ALLOCATION, message, ARGS(number));
}

/* Enough elements for the last one to be there, whatever the order of the strides. */
static LLVMValueRef strided_extent(Lowering *l, const Memref *memref) {
    require_not_negative(l, memref->offset, "cannot allocate with the negative offset {}");
    LLVMValueRef extent = saturating(l, false, memref->offset, const_i64(l, 1));
    for (size_t d = 0; d < rank_of(memref->type); d++) {
        require_not_negative(l, memref->strides[d], "cannot allocate with the negative stride {}");
        extent =
            saturating(l, false, extent, saturating(l, true, memref->sizes[d], memref->strides[d]));
    }
    return extent;
}

static LLVMValueRef dense_bytes(Lowering *l, const Memref *memref) {
    LLVMValueRef bytes = const_i64(l, (int64_t)element_size(memref->type->element));
    for (size_t d = 0; d < rank_of(memref->type); d++)
        bytes = saturating(l, true, bytes, memref->sizes[d]);
    return bytes;
}

static LLVMValueRef bytes_for(Lowering *l, const Memref *memref) {
    const Type *type = memref->type;
    for (size_t d = 0; d < rank_of(type); d++)
        require_not_negative(l, memref->sizes[d], "cannot allocate with the negative size {}");
    if (!type->layout)
        return dense_bytes(l, memref);
    LLVMValueRef extent = has_strides(type) ? strided_extent(l, memref) : mapped_extent(l, memref);
    return saturating(l, true, extent, const_i64(l, (int64_t)element_size(type->element)));
}

/* `operands` are the dynamic sizes, then the layout's symbols. */
static Memref *shape_from(Lowering *l, const Type *type, Values operands) {
    Memref *memref = new_memref(l, type);
    const LLVMValueRef *next = parts_of(l, operands);
    for (size_t d = 0; d < rank_of(type); d++)
        if (!memref->sizes[d])
            memref->sizes[d] = *next++;
    apply_layout_symbols(l, memref, operands.count > count_dynamic(type->shape) ? next : NULL);
    memref->owner = LLVMConstNull(l->ptr);
    return memref;
}

static LLVMValueRef allocation_site(Lowering *l) {
    return site_here(l, TRAP_ALLOCATION, text_of(no_memory));
}

static void take_heap(Lowering *l, Memref *memref, LLVMValueRef bytes) {
    int64_t alignment = max_i64(op_int(l->op, "alignment", 0), DEFAULT_ALIGNMENT);
    bool is_programs = l->op->code != RT_ALLOC_RESULT && !op_attr(l->op, TEMPORARY);
    LLVMValueRef site = allocation_site(l);
    memref->owner = memref->data =
        op_attr(l->op, LOCAL)
            ? call_runtime(l, "rt_allocate_local", l->ptr, ARGS(site, bytes))
            : call_runtime(l, "rt_allocate", l->ptr,
                           ARGS(site, bytes, const_i64(l, alignment), const_i32(l, is_programs)));
    propagate_trap(l, memref->data);
}

static LLVMValueRef take_scratch(Lowering *l, LLVMValueRef bytes, int64_t alignment) {
    bool needs_slack = alignment > DEFAULT_ALIGNMENT;
    if (needs_slack)
        bytes = saturating(l, false, bytes, const_i64(l, alignment));
    LLVMValueRef data = call_runtime(l, "rt_scratch", l->ptr, ARGS(allocation_site(l), bytes));
    propagate_trap(l, data);
    if (!needs_slack)
        return data;
    LLVMValueRef negated =
        LLVMBuildNeg(l->builder, LLVMBuildPtrToInt(l->builder, data, l->i64, ""), "");
    LLVMValueRef gap = LLVMBuildAnd(l->builder, negated, const_i64(l, alignment - 1), "");
    return LLVMBuildGEP2(l->builder, l->i8, data, &gap, 1, "");
}

/* What is small and static lies in the frame, if each run of the op may have the same memory. */
static LLVMValueRef take_stack(Lowering *l, const Op *op, LLVMValueRef bytes, int64_t alignment) {
    Frame *frame = l->frame;
    int64_t size = LLVMIsAConstantInt(bytes) ? LLVMConstIntGetSExtValue(bytes) : INT64_MAX;
    bool accumulates = may_repeat(l, op) && (op->code == LLVM_ALLOCA || escapes(result_of(op)));
    int64_t room = FRAME_ALLOCA_BYTES - (int64_t)frame->alloca_bytes;
    /* A temporary may hold integers that were never written, and is not worth zeroing. */
    if (!accumulates && size >= 0 && size <= room && alignment <= DEFAULT_ALIGNMENT &&
        !op_attr(op, TEMPORARY)) {
        bool is_large = size >= DEFAULT_ALIGNMENT || op->code == RT_SCRATCH;
        alignment = max_i64(alignment, is_large ? DEFAULT_ALIGNMENT : SMALL_ALIGNMENT);
        frame->alloca_bytes += (size_t)max_i64(size, alignment);
        LLVMValueRef memory = frame_alloca(l, (size_t)size, (size_t)alignment);
        /* To LLVM an integer that was never written is `undef`, which could pass a bounds check
         * as one number and be used as another. */
        if (op->code == MEMREF_ALLOCA &&
            is_int_or_index(element_of(type_of(result_of(op))->element)))
            LLVMBuildMemSet(l->unit->aside, memory, LLVMConstNull(l->i8), bytes,
                            (unsigned)alignment);
        return memory;
    }
    prepare_scopes(l, accumulates);
    return take_scratch(l, bytes, alignment);
}

LLVMValueRef emit_raw_alloca(Lowering *l, const Op *op) {
    const Type *element = op_attr(op, "elem_type")->type;
    LLVMValueRef count =
        LLVMBuildIntCast2(l->builder, lowered_operand(l, op, 0), l->i64, false, "");
    require_not_negative(l, count, "cannot allocate with the negative size {}");
    LLVMValueRef bytes = saturating(l, true, count, const_i64(l, (int64_t)storage_size(element)));
    return take_stack(l, op, bytes,
                      max_i64(op_int(op, "alignment", 0), (int64_t)natural_alignment(element)));
}

/* The slot holds the caller's buffer and its sizes, or NULL for its data. */
static void take_result(Lowering *l, const Op *op, Memref *memref, LLVMValueRef bytes) {
    const Frame *frame = l->frame;
    size_t position = (size_t)op_int(op, "position", 0);
    Types results = frame->results ? signature_of(frame->routine->op)->results : NO_TYPES;
    if (position >= results.count || !is_memref(results.items[position]) ||
        results.items[position]->is_unranked) {
        take_heap(l, memref, bytes);
        return;
    }
    PartList parts = {0};
    load_slot(l, with_layout(results.items[position], NULL), frame->results[position], &parts);
    Memref *supplied =
        memref_from_parts(l, with_layout(results.items[position], NULL), parts.items);
    LLVMValueRef fits = LLVMBuildIsNotNull(l->builder, supplied->data, "");
    LLVMValueRef same = LLVMBuildICmp(l->builder, LLVMIntEQ, dense_bytes(l, supplied), bytes, "");
    if (!is_constant(same, 1))
        fits = LLVMBuildSelect(l->builder, fits, same, LLVMConstNull(l->i1), "");

    Join done = new_join(l, TYPES(memref_type((Ints){0}, memref->type->element)));
    LLVMBasicBlockRef fresh = new_block(l);
    add_edge(l, done, (LLVMValueRef[]){memref->owner, supplied->data});
    LLVMBuildCondBr(l->builder, fits, done.block, fresh);
    enter_block(l, fresh);
    take_heap(l, memref, bytes);
    jump(l, done, (LLVMValueRef[]){memref->owner, memref->data});
    enter_block(l, done.block);
    memref->owner = done.phis.items[0];
    memref->data = done.phis.items[1];
}

Status lower_allocation(Lowering *l, const Op *op) {
    Memref *memref = shape_from(l, type_of(result_of(op)), op->operands);
    LLVMValueRef bytes = bytes_for(l, memref);
    if (op->code == MEMREF_ALLOC)
        take_heap(l, memref, bytes);
    else if (op->code == RT_ALLOC_RESULT)
        take_result(l, op, memref, bytes);
    else
        memref->data = take_stack(l, op, bytes, op_int(op, "alignment", 0));
    define_memref(l, result_of(op), memref);
    return STATUS_OK;
}

/* LLVM is told that it overlaps no other buffer, so a fence keeps its accesses after those of the
 * buffers that were there before. The fence is no instruction. */
Status lower_place(Lowering *l, const Op *op) {
    const Memref *host = lowered_memref(l, operand(op, 0));
    Memref *memref = shape_from(l, type_of(result_of(op)), NO_VALUES);
    LLVMValueRef offset = const_i64(l, op_int(op, "offset", 0));
    memref->owner = host->owner;
    memref->data = LLVMBuildGEP2(l->builder, l->i8, host->data, &offset, 1, "");
    if (l->frame->is_optimized)
        LLVMBuildFence(l->builder, LLVMAtomicOrderingAcquireRelease, true, "");
    define_memref(l, result_of(op), memref);
    return STATUS_OK;
}

Status lower_realloc(Lowering *l, const Op *op) {
    const Memref *old = lowered_memref(l, operand(op, REALLOC_SOURCE));
    Memref *memref = shape_from(l, type_of(result_of(op)), operands(op, REALLOC_SIZE));
    LLVMValueRef bytes = bytes_for(l, memref);
    take_heap(l, memref, bytes);
    LLVMValueRef kept =
        call_intrinsic(l, "llvm.smin", OVERLOADS(l->i64), ARGS(bytes, dense_bytes(l, old)));
    LLVMBuildMemCpy(l->builder, memref->data, 1, old->data, 1, kept);
    free_memref(l, old);
    define_memref(l, result_of(op), memref);
    return STATUS_OK;
}

void free_memref(Lowering *l, const Memref *memref) {
    LLVMValueRef site =
        site_here(l, TRAP_BAD_FREE,
                  text_of("frees a buffer that is already freed, or that the call does not own"));
    propagate_trap(l, call_runtime(l, "rt_free", l->i32, ARGS(site, memref->owner)));
}
