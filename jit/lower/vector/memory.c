/* 1-D loads and stores of every kind. Lanes run along the last dimension of the memref: they are
 * one access where its stride is 1, and one for each lane where it is not. */
#include "jit/lower/vector/memory.h"

#include "dialects/memref/memref.h"
#include "jit/fences.h"

#include <llvm/Config/llvm-config.h>

typedef struct VectorAccess {
    const Op *op;
    const IndexedAccess *parts;
    const Memref *memref;
    const Type *element;
    unsigned lanes, alignment;
    LLVMValueRef *indices;
    LLVMTypeRef type;  /* of the vector in memory */
    LLVMValueRef mask; /* NULL if it is all true */
    LLVMValueRef data; /* of `type`: what is stored, or passed through */
} VectorAccess;

static bool is_store(const VectorAccess *a) { return a->parts->stored != NULL; }

static void set_pointer_alignment(Lowering *l, LLVMValueRef call, const VectorAccess *a,
                                  unsigned bytes) {
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMAddCallSiteAttribute(call, is_store(a) ? 2 : 1,
                             LLVMCreateEnumAttribute(l->llvm, kind, bytes));
}

static LLVMValueRef full_mask(Lowering *l, const VectorAccess *a) {
    return a->mask ? a->mask : LLVMConstAllOnes(LLVMVectorType(l->i1, a->lanes));
}

static LLVMValueRef emit_masked(Lowering *l, const VectorAccess *a, const char *intrinsic,
                                LLVMValueRef address, unsigned alignment) {
    LLVMValueRef items[4];
    size_t count = 0;
    if (is_store(a)) /* LLVM must not see which lanes are idle */
        items[count++] = a->mask ? build_fence(l->builder, a->data) : a->data;
    items[count++] = address;
    if (LLVM_VERSION_MAJOR < 22)
        items[count++] = const_i32(l, (int32_t)alignment);
    items[count++] = full_mask(l, a);
    if (!is_store(a))
        items[count++] = a->data;
    LLVMValueRef call =
        call_intrinsic(l, intrinsic, OVERLOADS(a->type, LLVMTypeOf(address)), (Args){items, count});
    if (LLVM_VERSION_MAJOR >= 22)
        set_pointer_alignment(l, call, a, alignment);
    return note_access(l, call, a->parts->base);
}

/* An aligned instruction would fault where the promise is broken. */
static LLVMValueRef first_address(Lowering *l, const VectorAccess *a) {
    LLVMValueRef address = element_address(l, a->memref, a->indices);
    if (a->alignment > alignment_of(a->element)) {
        LLVMValueRef excess =
            LLVMBuildAnd(l->builder, LLVMBuildPtrToInt(l->builder, address, l->i64, ""),
                         const_i64(l, a->alignment - 1), "");
        trap_unless(l, LLVMBuildIsNull(l->builder, excess, ""), TRAP_MISALIGNED,
                    "the address is not aligned to {} bytes", ARGS(const_i64(l, a->alignment)));
    }
    return address;
}

static LLVMValueRef emit_whole(Lowering *l, const VectorAccess *a, LLVMValueRef address) {
    LLVMValueRef access = is_store(a) ? LLVMBuildStore(l->builder, a->data, address)
                                      : LLVMBuildLoad2(l->builder, a->type, address, "");
    LLVMSetAlignment(access, a->alignment);
    if (op_int(a->op, "nontemporal", 0)) {
        LLVMMetadataRef one = LLVMValueAsMetadata(const_i32(l, 1));
        LLVMSetMetadata(access,
                        LLVMGetMDKindIDInContext(l->llvm, "nontemporal", strlen("nontemporal")),
                        LLVMMetadataAsValue(l->llvm, LLVMMDNodeInContext2(l->llvm, &one, 1)));
    }
    return note_access(l, access, a->parts->base);
}

/* How many lanes a constant mask takes, if they are its first; otherwise 0. */
static unsigned count_leading_lanes(const VectorAccess *a) {
    unsigned count = 0;
    for (unsigned i = 0; i < a->lanes; i++) {
        LLVMValueRef bit = LLVMIsConstant(a->mask) ? LLVMGetAggregateElement(a->mask, i) : NULL;
        if (!bit || !LLVMIsAConstantInt(bit) || (!LLVMIsNull(bit) && count++ != i))
            return 0;
    }
    return count;
}

/* `count` lanes: the first `taken` of `x`, and then those of `y` from `resume` on, or poison. */
static LLVMValueRef splice(Lowering *l, LLVMValueRef x, unsigned taken, LLVMValueRef y,
                           unsigned resume, unsigned count) {
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(x));
    LLVMValueRef *picks = NEW_ARRAY(l->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned pick = i < taken ? i : lanes + resume + i - taken;
        picks[i] = pick < 2 * lanes ? const_i32(l, (int32_t)pick) : LLVMGetPoison(l->i32);
    }
    return LLVMBuildShuffleVector(l->builder, x, y, LLVMConstVector(picks, count), "");
}

static VectorAccess part_of(const VectorAccess *a, unsigned count) {
    VectorAccess part = *a;
    part.type = LLVMVectorType(LLVMGetElementType(a->type), count);
    part.alignment = 1; /* or LLVM may read up to the next multiple */
    return part;
}

/* LLVM stores a short vector in a few pieces, where it would store masked lanes one by one. */
static LLVMValueRef store_leading(Lowering *l, const VectorAccess *a, LLVMValueRef address,
                                  unsigned count) {
    VectorAccess part = part_of(a, count);
    LLVMValueRef data = build_fence(l->builder, a->data);
    part.data = splice(l, data, count, data, 0, count);
    return emit_whole(l, &part, address);
}

/* Two loads that overlap, each of a power of two, cover any number of lanes. */
static LLVMValueRef load_leading(Lowering *l, const VectorAccess *a, LLVMValueRef address,
                                 unsigned count) {
    unsigned half = 1U << (31 - __builtin_clz(count));
    VectorAccess part = part_of(a, half);
    LLVMValueRef first = emit_whole(l, &part, address);
    LLVMValueRef last =
        emit_whole(l, &part, advance(l, address, a->element, const_i64(l, count - half)));
    LLVMValueRef both = splice(l, first, half, last, 2 * half - count, a->lanes);
    return splice(l, both, count, a->data, count, a->lanes);
}

/* Gives the value of whichever of two accesses ran. Their blocks are as yet unended. */
static LLVMValueRef merge(Lowering *l, const VectorAccess *a, LLVMValueRef values[2],
                          LLVMBasicBlockRef ends[2]) {
    LLVMBasicBlockRef after = new_block(l);
    for (size_t i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(l->builder, ends[i]);
        LLVMBuildBr(l->builder, after);
    }
    LLVMPositionBuilderAtEnd(l->builder, after);
    if (is_store(a))
        return NULL;
    LLVMValueRef value = LLVMBuildPhi(l->builder, a->type, "");
    LLVMAddIncoming(value, values, ends, 2);
    return value;
}

static LLVMValueRef emit_under_mask(Lowering *l, const VectorAccess *a, LLVMValueRef address) {
    return emit_masked(l, a, is_store(a) ? "llvm.masked.store" : "llvm.masked.load", address,
                       a->alignment);
}

/* Without an instruction for it, a masked access is a branch for each lane. Most take all lanes. */
static LLVMValueRef emit_whole_if_full(Lowering *l, const VectorAccess *a, LLVMValueRef address) {
    LLVMBasicBlockRef blocks[] = {new_block(l), new_block(l)};
    LLVMValueRef values[2];
    LLVMValueRef is_full =
        call_intrinsic(l, "llvm.vector.reduce.and", OVERLOADS(LLVMTypeOf(a->mask)), ARGS(a->mask));
    LLVMBuildCondBr(l->builder, is_full, blocks[0], blocks[1]);
    for (size_t i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(l->builder, blocks[i]);
        values[i] = (i == 0 ? emit_whole : emit_under_mask)(l, a, address);
    }
    return merge(l, a, values, blocks);
}

static LLVMValueRef emit_contiguous(Lowering *l, const VectorAccess *a) {
    LLVMValueRef address = first_address(l, a);
    if (!a->mask)
        return emit_whole(l, a, address);
    if (l->options->cpu.architecture != ARCH_AARCH64 || !l->options->opt_level)
        return emit_under_mask(l, a, address);
    unsigned count = count_leading_lanes(a);
    if (count)
        return (is_store(a) ? store_leading : load_leading)(l, a, address, count);
    return (LLVMIsConstant(a->mask) ? emit_under_mask : emit_whole_if_full)(l, a, address);
}

static LLVMValueRef emit_compressed(Lowering *l, const VectorAccess *a) {
    LLVMValueRef address = first_address(l, a), mask = full_mask(l, a);
    LLVMValueRef call = is_store(a)
                            ? call_intrinsic(l, "llvm.masked.compressstore", OVERLOADS(a->type),
                                             ARGS(a->data, address, mask))
                            : call_intrinsic(l, "llvm.masked.expandload", OVERLOADS(a->type),
                                             ARGS(address, mask, a->data));
    return note_access(l, call, a->parts->base);
}

/* NULL if the layout has no strides. */
static LLVMValueRef last_stride(Lowering *l, const Memref *memref) {
    size_t rank = rank_of(memref->type);
    Strides layout;
    if (!strides_of(memref->type, &layout))
        return NULL;
    return rank ? memref->strides[rank - 1] : const_i64(l, 1);
}

static LLVMValueRef lane_offsets(Lowering *l, const VectorAccess *a) {
    const Value *offsets = a->parts->lane_offsets;
    if (offsets)
        return LLVMBuildIntCast2(l->builder, lowered(l, offsets), LLVMVectorType(l->i64, a->lanes),
                                 type_of(offsets)->element->signedness != UNSIGNED, "");
    LLVMValueRef *steps = NEW_ARRAY(l->arena, LLVMValueRef, a->lanes);
    for (unsigned i = 0; i < a->lanes; i++)
        steps[i] = const_i64(l, i);
    return LLVMConstVector(steps, a->lanes);
}

static LLVMValueRef lane_addresses(Lowering *l, const VectorAccess *a) {
    LLVMValueRef offsets = lane_offsets(l, a), stride = last_stride(l, a->memref);
    if (stride) {
        if (stride != const_i64(l, 1))
            offsets = LLVMBuildMul(l->builder, offsets, emit_splat(l, stride, a->lanes), "");
        return advance(l, element_address(l, a->memref, a->indices), a->element, offsets);
    }
    size_t rank = rank_of(a->memref->type);
    LLVMValueRef *indices = COPY_ARRAY(l->arena, LLVMValueRef, (const void *)a->indices, rank);
    LLVMValueRef addresses = LLVMGetPoison(LLVMVectorType(l->ptr, a->lanes));
    for (unsigned i = 0; i < a->lanes; i++) {
        LLVMValueRef lane = const_i64(l, i);
        if (rank)
            indices[rank - 1] = index_add(l, a->indices[rank - 1],
                                          LLVMBuildExtractElement(l->builder, offsets, lane, ""));
        addresses = LLVMBuildInsertElement(l->builder, addresses,
                                           element_address(l, a->memref, indices), lane, "");
    }
    return addresses;
}

static LLVMValueRef emit_scattered(Lowering *l, const VectorAccess *a) {
    return emit_masked(l, a, is_store(a) ? "llvm.masked.scatter" : "llvm.masked.gather",
                       lane_addresses(l, a), alignment_of(a->element));
}

/* Without a mask, an access for each lane is quicker than a gather or a scatter. */
static LLVMValueRef emit_strided(Lowering *l, const VectorAccess *a, LLVMValueRef stride) {
    if (a->mask)
        return emit_scattered(l, a);
    LLVMValueRef address = element_address(l, a->memref, a->indices);
    LLVMValueRef vector = is_store(a) ? a->data : LLVMGetPoison(a->type);
    for (unsigned i = 0; i < a->lanes; i++, address = advance(l, address, a->element, stride)) {
        LLVMValueRef lane = const_i64(l, i), access;
        if (is_store(a)) {
            access = LLVMBuildStore(l->builder,
                                    LLVMBuildExtractElement(l->builder, vector, lane, ""), address);
        } else {
            access = LLVMBuildLoad2(l->builder, LLVMGetElementType(a->type), address, "");
            vector = LLVMBuildInsertElement(l->builder, vector, access, lane, "");
        }
        LLVMSetAlignment(access, alignment_of(a->element));
        note_access(l, access, a->parts->base);
    }
    return vector;
}

/* A stride that is known only at run time is nearly always 1, unless the memref is transposed. */
static LLVMValueRef emit_either(Lowering *l, const VectorAccess *a, LLVMValueRef stride) {
    LLVMBasicBlockRef blocks[] = {new_block(l), new_block(l)};
    LLVMValueRef values[2];
    LLVMBuildCondBr(l->builder, LLVMBuildICmp(l->builder, LLVMIntEQ, stride, const_i64(l, 1), ""),
                    blocks[0], blocks[1]);
    for (size_t i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(l->builder, blocks[i]);
        values[i] = i == 0 ? emit_contiguous(l, a) : emit_strided(l, a, stride);
        blocks[i] = LLVMGetInsertBlock(l->builder);
    }
    return merge(l, a, values, blocks);
}

static LLVMValueRef emit_access(Lowering *l, const VectorAccess *a) {
    if (op_is(a->op, VECTOR_EXPANDLOAD) || op_is(a->op, VECTOR_COMPRESSSTORE))
        return emit_compressed(l, a);
    if (a->parts->lane_offsets)
        return emit_scattered(l, a);
    LLVMValueRef stride = last_stride(l, a->memref);
    if (a->lanes == 1 || stride == const_i64(l, 1))
        return emit_contiguous(l, a);
    if (!stride)
        return emit_scattered(l, a);
    if (LLVMIsConstant(stride) || defined_by(a->parts->base, MEMREF_TRANSPOSE))
        return emit_strided(l, a, stride);
    return emit_either(l, a, stride);
}

Status lower_vector_access(Lowering *l, const Op *op, const IndexedAccess *access) {
    enum { PAGE_BYTES = 4096 };
    const Type *element = access->vector->element;
    VectorAccess a = {
        .op = op,
        .parts = access,
        .memref = lowered_memref(l, access->base),
        .element = element,
        .lanes = (unsigned)element_count(access->vector),
        .alignment = (unsigned)min_i64(op_int(op, "alignment", alignment_of(element)), PAGE_BYTES),
        .indices = NEW_ARRAY(l->arena, LLVMValueRef, access->indices.count),
    };
    a.type = LLVMVectorType(stored_type(l, element), a.lanes);
    for (size_t d = 0; d < access->indices.count; d++)
        a.indices[d] = lowered(l, access->indices.items[d]);
    if (access->mask && mask_state(access->mask) != MASK_ALL_TRUE)
        a.mask = lowered(l, access->mask);
    if (access->stored)
        a.data = to_stored(l, element, lowered(l, access->stored));
    else if (access->mask)
        a.data = to_stored(l, element, lowered_operand(l, op, op->operands.count - 1));
    LLVMValueRef value = emit_access(l, &a);
    return access->stored ? STATUS_OK : define_result(l, op, from_stored(l, element, value));
}

Status lower_vector_type_cast(Lowering *l, const Op *op) {
    const Memref *source = lowered_memref(l, op->operands.items[0]);
    Memref *view = new_memref(l, type_of(result_of(op)));
    view->owner = source->owner;
    view->data = source->data;
    define_memref(l, result_of(op), view);
    return STATUS_OK;
}
