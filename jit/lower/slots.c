/* Values in memory, as abi.h lays them out. */
#include "jit/abi.h"
#include "jit/lower/frame.h"

#include <llvm-c/Target.h>

size_t descriptor_size(size_t rank) { return sizeof(Descriptor) + 2 * rank * sizeof(int64_t); }

size_t slot_size(const Type *type) {
    return type->kind == TYPE_FUNCTION ? sizeof(void *) : element_size(type);
}

LLVMValueRef init_slot(Lowering *l, const Type *type, LLVMValueRef memory) {
    if (type->is_unranked)
        store_word(l, byte_offset(l, memory, sizeof(UnrankedDescriptor)), memory,
                   offsetof(UnrankedDescriptor, ranked));
    return memory;
}

LLVMValueRef temporary_slot(Lowering *l, const Type *type) {
    return init_slot(l, type, temporary_bytes(l, slot_size(type), _Alignof(max_align_t)));
}

LLVMValueRef descriptor_in(Lowering *l, const Type *type, LLVMValueRef slot) {
    return type->is_unranked ? load_word(l, l->ptr, slot, offsetof(UnrankedDescriptor, ranked))
                             : slot;
}

/* Of the sizes and strides together. */
static LLVMValueRef shape_word(Lowering *l, LLVMValueRef descriptor, LLVMValueRef position) {
    LLVMValueRef first = const_i64(l, offsetof(Descriptor, shape) / sizeof(int64_t));
    LLVMValueRef word = index_add(l, position, first);
    return LLVMBuildGEP2(l->builder, l->i64, descriptor, &word, 1, "");
}

/* Past the rank there may be no memory, so the offset is read in its place. */
static LLVMValueRef load_shape(Lowering *l, const Memref *memref, LLVMValueRef descriptor,
                               LLVMValueRef first, size_t dim) {
    LLVMValueRef at = const_i64(l, (int64_t)dim);
    LLVMValueRef exists = LLVMBuildICmp(l->builder, LLVMIntSLT, at, memref->rank, "");
    at = LLVMBuildSelect(l->builder, exists, index_add(l, first, at), const_i64(l, -1), "");
    return load_word(l, l->i64, shape_word(l, descriptor, at), 0);
}

static LLVMValueRef load_rank(Lowering *l, const Type *type, LLVMValueRef slot) {
    return type->is_unranked ? load_word(l, l->i64, slot, offsetof(UnrankedDescriptor, rank))
                             : const_i64(l, (int64_t)rank_of(type));
}

static const Memref *load_memref(Lowering *l, const Type *type, LLVMValueRef rank,
                                 LLVMValueRef descriptor) {
    Memref *memref = new_memref(l, type);
    memref->rank = rank;
    memref->owner = load_word(l, l->ptr, descriptor, offsetof(Descriptor, owner));
    memref->data = load_word(l, l->ptr, descriptor, offsetof(Descriptor, data));
    if (!memref->offset)
        memref->offset = load_word(l, l->i64, descriptor, offsetof(Descriptor, offset));
    for (size_t d = 0; d < held_rank(memref); d++) {
        if (!memref->sizes[d])
            memref->sizes[d] = load_shape(l, memref, descriptor, const_i64(l, 0), d);
        if (!memref->strides[d] && (type->is_unranked || type->layout))
            memref->strides[d] = load_shape(l, memref, descriptor, memref->rank, d);
    }
    return memref;
}

/* Where the rank is not known, the strides overwrite the sizes that lie past it. */
static void store_memref(Lowering *l, const Memref *memref, LLVMValueRef slot) {
    LLVMValueRef descriptor = descriptor_in(l, memref->type, slot);
    if (memref->type->is_unranked)
        store_word(l, memref->rank, slot, offsetof(UnrankedDescriptor, rank));
    store_word(l, memref->owner, descriptor, offsetof(Descriptor, owner));
    store_word(l, memref->data, descriptor, offsetof(Descriptor, data));
    store_word(l, memref->offset, descriptor, offsetof(Descriptor, offset));
    for (size_t d = 0; d < held_rank(memref); d++)
        store_word(l, memref->sizes[d], descriptor, offsetof(Descriptor, shape[d]));
    for (size_t d = 0; d < held_rank(memref); d++) {
        LLVMValueRef at = index_add(l, memref->rank, const_i64(l, (int64_t)d));
        store_word(l, memref->strides[d], shape_word(l, descriptor, at), 0);
    }
}

void load_slot(Lowering *l, const Type *type, LLVMValueRef slot, PartList *parts) {
    if (is_memref(type)) {
        LLVMValueRef rank = load_rank(l, type, slot);
        push_memref_parts(l, parts, load_memref(l, type, rank, descriptor_in(l, type, slot)));
    } else if (type->kind == TYPE_FUNCTION) {
        PUSH(l->arena, parts, load_word(l, l->ptr, slot, 0));
    } else {
        PUSH(l->arena, parts, load_value(l, type, slot));
    }
}

/* An element may have been copied from elsewhere or never written. So an unranked one's pointer to
 * its own descriptor is not followed, and its rank is kept within the room that it has. */
void load_element_slot(Lowering *l, const Type *type, LLVMValueRef slot, PartList *parts) {
    if (!type->is_unranked)
        return load_slot(l, type, slot, parts);
    LLVMValueRef rank = LLVMBuildFreeze(l->builder, load_rank(l, type, slot), "");
    rank = call_intrinsic(l, "llvm.umin", OVERLOADS(l->i64), ARGS(rank, const_i64(l, MAX_RANK)));
    LLVMValueRef descriptor = byte_offset(l, slot, sizeof(UnrankedDescriptor));
    push_memref_parts(l, parts, load_memref(l, type, rank, descriptor));
}

void store_slot(Lowering *l, const Type *type, LLVMValueRef slot, const LLVMValueRef *parts) {
    if (is_memref(type))
        store_memref(l, memref_from_parts(l, type, parts), slot);
    else if (type->kind == TYPE_FUNCTION)
        store_word(l, *parts, slot, 0);
    else
        store_value(l, type, *parts, slot);
}

LLVMValueRef slot_holding(Lowering *l, Value *value) {
    LLVMValueRef slot = temporary_slot(l, type_of(value));
    store_slot(l, type_of(value), slot, parts_of(l, VALUES(value)));
    return slot;
}

LLVMTypeRef record_type(Lowering *l, PartTypes fields) {
    return LLVMStructTypeInContext(l->llvm, fields.items, (unsigned)fields.count, false);
}

static size_t field_offset(Lowering *l, LLVMTypeRef record, size_t i) {
    return LLVMOffsetOfElement(LLVMGetModuleDataLayout(l->module), record, (unsigned)i);
}

LLVMValueRef *load_fields(Lowering *l, LLVMTypeRef record, LLVMValueRef address, size_t first,
                          size_t end) {
    LLVMValueRef *fields = NEW_ARRAY(l->arena, LLVMValueRef, end - first);
    for (size_t i = first; i < end; i++)
        fields[i - first] = load_word(l, LLVMStructGetTypeAtIndex(record, (unsigned)i), address,
                                      field_offset(l, record, i));
    return fields;
}

void store_fields(Lowering *l, LLVMTypeRef record, LLVMValueRef address, size_t first,
                  PartList fields) {
    for (size_t i = 0; i < fields.count; i++)
        store_word(l, fields.items[i], address, field_offset(l, record, first + i));
}
