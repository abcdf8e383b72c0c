/* What each value of the IR has become, and its parts. */
#include "jit/lower/frame.h"

enum { MAX_PARTS = 4 + 2 * MAX_RANK, POINTER_PARTS = 2 };

LLVMValueRef lowered(Lowering *l, const Value *value) {
    LLVMValueRef known = map_get(&l->frame->values, value);
    /* A kernel does not capture constants. */
    return known ? known : lower_constant(l, constant_of(value), type_of(value));
}

LLVMValueRef lowered_operand(Lowering *l, const Op *op, size_t position) {
    return lowered(l, op->operands.items[position]);
}

void define(Lowering *l, const Value *value, LLVMValueRef as) {
    map_put(&l->frame->values, value, as);
}

Status define_result(Lowering *l, const Op *op, LLVMValueRef as) {
    define(l, result_of(op), as);
    return STATUS_OK;
}

const Memref *lowered_memref(Lowering *l, const Value *value) {
    return map_get(&l->frame->values, value);
}

static size_t room_for(const Type *type) { return type->is_unranked ? MAX_RANK : rank_of(type); }

size_t held_rank(const Memref *memref) {
    bool is_known = memref->rank && LLVMIsAConstantInt(memref->rank);
    size_t rank = is_known ? LLVMConstIntGetZExtValue(memref->rank) : MAX_RANK;
    return rank < MAX_RANK ? rank : MAX_RANK; /* a greater one has trapped */
}

static LLVMValueRef if_static(Lowering *l, int64_t value) {
    return value == DYNAMIC ? NULL : const_i64(l, value);
}

/* A layout that is not strided counts as one whose offset and strides are all 0. */
static Strides static_layout(const Type *type) {
    Strides strides;
    return strides_of(type, &strides) ? strides : (Strides){0};
}

Memref *new_memref(Lowering *l, const Type *type) {
    Memref *memref = NEW(l->arena, Memref);
    memref->type = type;
    memref->sizes = NEW_ARRAY(l->arena, LLVMValueRef, 2 * room_for(type) + 1);
    memref->strides = memref->sizes + room_for(type);
    if (type->is_unranked)
        return memref;
    Strides layout = static_layout(type);
    memref->rank = const_i64(l, (int64_t)rank_of(type));
    memref->offset = if_static(l, layout.offset);
    for (size_t d = 0; d < rank_of(type); d++) {
        memref->sizes[d] = if_static(l, size_of_dim(type, d));
        memref->strides[d] = if_static(l, layout.items[d]);
    }
    return memref;
}

void set_row_major_strides(Lowering *l, Memref *memref) {
    size_t rank = rank_of(memref->type);
    for (size_t d = rank; d-- > 0;)
        if (!memref->strides[d])
            memref->strides[d] = d + 1 == rank
                                     ? const_i64(l, 1)
                                     : index_mul(l, memref->strides[d + 1], memref->sizes[d + 1]);
}

/* Points `fields` at the scalars that the type leaves open, and counts them. The strides of an
 * identity layout follow from its sizes. */
static size_t open_fields(Memref *memref, LLVMValueRef **fields) {
    const Type *type = memref->type;
    bool is_open = type->is_unranked;
    Strides layout = is_open || !type->layout ? (Strides){0} : static_layout(type);
    size_t count = 0;
    fields[count++] = &memref->owner;
    fields[count++] = &memref->data;
    if (is_open)
        fields[count++] = &memref->rank;
    if (is_open || layout.offset == DYNAMIC)
        fields[count++] = &memref->offset;
    for (size_t d = 0; d < room_for(type); d++) {
        if (is_open || size_of_dim(type, d) == DYNAMIC)
            fields[count++] = &memref->sizes[d];
        if (is_open || layout.items[d] == DYNAMIC)
            fields[count++] = &memref->strides[d];
    }
    return count;
}

size_t part_count(const Type *type) {
    if (!is_memref(type))
        return 1;
    LLVMValueRef dims[MAX_RANK], *fields[MAX_PARTS];
    return open_fields(&(Memref){.type = type, .sizes = dims, .strides = dims}, fields);
}

void push_part_types(Lowering *l, PartTypes *list, Types types) {
    for (size_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        for (size_t part = 0, count = part_count(type); part < count; part++)
            PUSH(l->arena, list,
                 !is_memref(type)       ? lower_type(l, type)
                 : part < POINTER_PARTS ? l->ptr
                                        : l->i64);
    }
}

void push_memref_parts(Lowering *l, PartList *list, const Memref *memref) {
    Memref copy = *memref;
    LLVMValueRef *fields[MAX_PARTS];
    for (size_t i = 0, count = open_fields(&copy, fields); i < count; i++)
        PUSH(l->arena, list, *fields[i]);
}

void push_parts(Lowering *l, PartList *list, Values values) {
    for (size_t i = 0; i < values.count; i++) {
        if (is_memref(type_of(values.items[i])))
            push_memref_parts(l, list, lowered_memref(l, values.items[i]));
        else
            PUSH(l->arena, list, lowered(l, values.items[i]));
    }
}

LLVMValueRef *parts_of(Lowering *l, Values values) {
    PartList parts = {0};
    push_parts(l, &parts, values);
    return parts.items;
}

Memref *memref_from_parts(Lowering *l, const Type *type, const LLVMValueRef *parts) {
    Memref *memref = new_memref(l, type);
    LLVMValueRef *fields[MAX_PARTS];
    for (size_t i = 0, count = open_fields(memref, fields); i < count; i++)
        *fields[i] = parts[i];
    set_row_major_strides(l, memref);
    return memref;
}

void define_parts(Lowering *l, Values values, const LLVMValueRef *parts) {
    for (size_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        if (is_memref(type_of(value)))
            map_put(&l->frame->values, value, memref_from_parts(l, type_of(value), parts));
        else
            define(l, value, *parts);
        parts += part_count(type_of(value));
    }
}

/* What the value's type says overrides `as`, which may be of another type. */
void define_memref(Lowering *l, const Value *value, const Memref *as) {
    const Type *type = type_of(value);
    Memref *memref = new_memref(l, type);
    memref->owner = as->owner;
    memref->data = as->data;
    memref->rank = memref->rank ? memref->rank : as->rank;
    memref->offset = memref->offset ? memref->offset : as->offset;
    for (size_t d = 0; d < room_for(type); d++) {
        bool is_given = d < room_for(as->type);
        if (!memref->sizes[d])
            memref->sizes[d] = is_given ? as->sizes[d] : const_i64(l, 0);
        if (!memref->strides[d])
            memref->strides[d] = is_given ? as->strides[d] : const_i64(l, 0);
    }
    map_put(&l->frame->values, value, memref);
}

void define_zero(Lowering *l, const Value *value) {
    PartTypes types = {0};
    push_part_types(l, &types, TYPES(type_of(value)));
    LLVMValueRef parts[MAX_PARTS];
    for (size_t i = 0; i < types.count; i++)
        parts[i] = LLVMConstNull(types.items[i]);
    define_parts(l, VALUES((Value *)value), parts);
}

void define_select(Lowering *l, const Value *value, LLVMValueRef condition, const Value *a,
                   const Value *b) {
    LLVMValueRef *parts = parts_of(l, VALUES((Value *)a, (Value *)b));
    for (size_t i = 0, count = part_count(type_of(value)); i < count; i++)
        if (parts[i] != parts[count + i])
            parts[i] = LLVMBuildSelect(l->builder, condition, parts[i], parts[count + i], "");
    define_parts(l, VALUES((Value *)value), parts);
}
