/* Loads and stores, and memory in the frame. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

#include <llvm-c/Target.h>

enum { MAX_SCALAR_ALIGNMENT = 8 };

size_t element_size(const Type *type) {
    if (type->is_unranked)
        return sizeof(UnrankedDescriptor) + descriptor_size(MAX_RANK);
    return is_memref(type) ? descriptor_size(rank_of(type)) : storage_size(type);
}

unsigned alignment_of(const Type *type) {
    if (is_aggregate(type))
        return (unsigned)min_i64(type->alignment, MAX_SCALAR_ALIGNMENT);
    size_t size = element_size(is_vector(type) || is_complex(type) ? type->element : type);
    return size < MAX_SCALAR_ALIGNMENT ? (unsigned)size : MAX_SCALAR_ALIGNMENT;
}

LLVMValueRef byte_offset(Lowering *l, LLVMValueRef address, size_t bytes) {
    LLVMValueRef offset = const_i64(l, (int64_t)bytes);
    return bytes ? LLVMBuildInBoundsGEP2(l->builder, l->i8, address, &offset, 1, "") : address;
}

LLVMValueRef load_word(Lowering *l, LLVMTypeRef type, LLVMValueRef address, size_t offset) {
    return LLVMBuildLoad2(l->builder, type, byte_offset(l, address, offset), "");
}

void store_word(Lowering *l, LLVMValueRef value, LLVMValueRef address, size_t offset) {
    LLVMBuildStore(l->builder, value, byte_offset(l, address, offset));
}

LLVMTypeRef stored_type(Lowering *l, const Type *element) {
    return is_integer(element) || is_emulated_float(element)
               ? LLVMIntTypeInContext(l->llvm, 8 * (unsigned)storage_size(element))
               : lower_type(l, element);
}

LLVMValueRef to_stored(Lowering *l, const Type *element, LLVMValueRef value) {
    LLVMTypeRef type = shaped_like(LLVMTypeOf(value), stored_type(l, element));
    if (type == LLVMTypeOf(value))
        return value;
    bool extends_sign = element->signedness == SIGNED && element->width > 8;
    return LLVMBuildIntCast2(l->builder, value, type, extends_sign, "");
}

/* A host's byte is true unless it is 0, as it is in C and NumPy. */
LLVMValueRef from_stored(Lowering *l, const Type *element, LLVMValueRef stored) {
    if (is_bool(element))
        return LLVMBuildIsNotNull(l->builder, stored, "");
    LLVMTypeRef type = shaped_like(LLVMTypeOf(stored), lower_type(l, element));
    return type == LLVMTypeOf(stored) ? stored : LLVMBuildTrunc(l->builder, stored, type, "");
}

/* The rows of a vector, whose length is rounded up in memory. A last row needs no rounding. */
typedef struct VectorRows {
    size_t count, length, stored_length;
} VectorRows;

static VectorRows rows_of(const Type *vector) {
    size_t lanes = (size_t)element_count(vector);
    size_t length = rank_of(vector) ? (size_t)size_of_dim(vector, rank_of(vector) - 1) : 1;
    size_t count = lanes / length;
    size_t stored = storage_size(vector) / storage_size(vector->element) / count;
    return (VectorRows){count, length, count > 1 ? stored : length};
}

/* The same rows at another length, filled out with zeros. */
static LLVMValueRef resize_rows(Lowering *l, LLVMValueRef vector, size_t count, size_t from,
                                size_t to) {
    if (from == to)
        return vector;
    LLVMValueRef *picks = NEW_ARRAY(l->arena, LLVMValueRef, count * to);
    for (size_t i = 0; i < count * to; i++)
        picks[i] = const_i32(l, (int32_t)(i % to < from ? i / to * from + i % to : count * from));
    return LLVMBuildShuffleVector(l->builder, vector, LLVMConstNull(LLVMTypeOf(vector)),
                                  LLVMConstVector(picks, (unsigned)(count * to)), "");
}

static LLVMValueRef finish_access(Lowering *l, LLVMValueRef access, const Type *type,
                                  const Value *memref) {
    LLVMSetAlignment(access, alignment_of(type));
    return memref ? note_access(l, access, memref) : access;
}

LLVMValueRef load_from(Lowering *l, const Type *type, LLVMValueRef address, const Value *memref) {
    if (is_packed_vector(type))
        return load_packed(l, type, address);
    if (is_complex(type)) {
        LLVMValueRef value = LLVMGetPoison(lower_type(l, type));
        for (unsigned i = 0; i < 2; i++) {
            LLVMValueRef at = byte_offset(l, address, i * storage_size(type->element));
            LLVMValueRef part = load_from(l, type->element, at, memref);
            value = LLVMBuildInsertValue(l->builder, value, part, i, "");
        }
        return value;
    }
    VectorRows rows = is_vector(type) ? rows_of(type) : (VectorRows){0};
    LLVMTypeRef stored = stored_type(l, element_of(type));
    if (is_vector(type))
        stored = LLVMVectorType(stored, (unsigned)(rows.count * rows.stored_length));
    LLVMValueRef value =
        finish_access(l, LLVMBuildLoad2(l->builder, stored, address, ""), type, memref);
    value = resize_rows(l, value, rows.count, rows.stored_length, rows.length);
    return from_stored(l, element_of(type), value);
}

void store_to(Lowering *l, const Type *type, LLVMValueRef value, LLVMValueRef address,
              const Value *memref) {
    if (is_packed_vector(type))
        return store_packed(l, type, value, address);
    if (is_complex(type)) {
        for (unsigned i = 0; i < 2; i++)
            store_to(l, type->element, LLVMBuildExtractValue(l->builder, value, i, ""),
                     byte_offset(l, address, i * storage_size(type->element)), memref);
        return;
    }
    VectorRows rows = is_vector(type) ? rows_of(type) : (VectorRows){0};
    value = to_stored(l, element_of(type), value);
    value = resize_rows(l, value, rows.count, rows.length, rows.stored_length);
    finish_access(l, LLVMBuildStore(l->builder, value, address), type, memref);
}

LLVMValueRef load_value(Lowering *l, const Type *type, LLVMValueRef address) {
    return load_from(l, type, address, NULL);
}

void store_value(Lowering *l, const Type *type, LLVMValueRef value, LLVMValueRef address) {
    store_to(l, type, value, address, NULL);
}

LLVMValueRef frame_alloca(Lowering *l, size_t bytes, size_t alignment) {
    LLVMBuilderRef aside = l->unit->aside;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(l->frame->function);
    LLVMPositionBuilder(aside, entry, LLVMGetFirstInstruction(entry));
    LLVMSetCurrentDebugLocation2(aside, NULL);
    LLVMValueRef memory = LLVMBuildArrayAlloca(aside, l->i8, const_i64(l, (int64_t)bytes), "");
    LLVMSetAlignment(memory, (unsigned)alignment);
    return memory;
}

LLVMValueRef temporary_bytes(Lowering *l, size_t bytes, size_t alignment) {
    Frame *frame = l->frame;
    if (!frame->area)
        frame->area = frame_alloca(l, 0, alignment);
    if (alignment > LLVMGetAlignment(frame->area))
        LLVMSetAlignment(frame->area, (unsigned)alignment);
    size_t start = (frame->area_used + alignment - 1) / alignment * alignment;
    frame->area_used = start + bytes;
    if (frame->area_used > frame->area_size) {
        frame->area_size = frame->area_used;
        LLVMSetOperand(frame->area, 0, const_i64(l, (int64_t)frame->area_size));
    }
    return byte_offset(l, frame->area, start);
}

LLVMValueRef stack_temporary(Lowering *l, LLVMTypeRef type) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(l->module);
    return temporary_bytes(l, LLVMABISizeOfType(layout, type),
                           LLVMABIAlignmentOfType(layout, type));
}
