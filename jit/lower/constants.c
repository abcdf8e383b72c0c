/* Types and constants. */
#include "jit/lower/frame.h"

static LLVMTypeRef lower_float_type(Lowering *l, const Type *type) {
    if (is_emulated_float(type))
        return LLVMIntTypeInContext(l->llvm, type->width);
    return type->width == 16 ? LLVMHalfTypeInContext(l->llvm) : type->width == 32 ? l->f32 : l->f64;
}

static LLVMTypeRef lower_aggregate_type(Lowering *l, const Type *type) {
    if (type->element)
        return LLVMArrayType2(lower_type(l, type->element), (uint64_t)type->shape.items[0]);
    PartTypes members = {0};
    push_part_types(l, &members, type->inputs);
    return LLVMStructTypeInContext(l->llvm, members.items, (unsigned)members.count,
                                   type->is_packed);
}

LLVMTypeRef lower_type(Lowering *l, const Type *type) {
    switch (type->kind) {
    case TYPE_INDEX:
        return l->i64;
    case TYPE_INTEGER:
        return LLVMIntTypeInContext(l->llvm, type->width);
    case TYPE_FLOAT:
        return lower_float_type(l, type);
    case TYPE_COMPLEX: {
        LLVMTypeRef part = lower_type(l, type->element);
        return LLVMStructTypeInContext(l->llvm, (LLVMTypeRef[]){part, part}, 2, false);
    }
    case TYPE_VECTOR:
        return LLVMVectorType(lower_type(l, type->element), (unsigned)element_count(type));
    case TYPE_AGGREGATE:
        return lower_aggregate_type(l, type);
    default:
        assert(type->kind == TYPE_FUNCTION || is_pointer(type));
        return l->ptr;
    }
}

static bool is_vector_type(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

LLVMTypeRef shaped_like(LLVMTypeRef like, LLVMTypeRef element) {
    return is_vector_type(like) ? LLVMVectorType(element, LLVMGetVectorSize(like)) : element;
}

LLVMValueRef const_i32(Lowering *l, int32_t value) {
    return LLVMConstInt(l->i32, (uint32_t)value, false);
}

LLVMValueRef const_i64(Lowering *l, int64_t value) {
    return LLVMConstInt(l->i64, (uint64_t)value, false);
}

LLVMValueRef const_int(Lowering *l, LLVMTypeRef type, Int128 value) {
    if (is_vector_type(type))
        return emit_splat(l, const_int(l, LLVMGetElementType(type), value),
                          LLVMGetVectorSize(type));
    uint64_t sign = value < 0 ? UINT64_MAX : 0; /* products are up to twice as wide as any value */
    uint64_t words[] = {(uint64_t)value, (uint64_t)((Uint128)value >> 64), sign, sign};
    return LLVMConstIntOfArbitraryPrecision(type, COUNT_OF(words), words);
}

LLVMValueRef const_float(Lowering *l UNUSED, LLVMTypeRef type, double value) {
    return LLVMConstReal(type, value);
}

LLVMValueRef emit_splat(Lowering *l, LLVMValueRef scalar, size_t lanes) {
    if (LLVMIsConstant(scalar)) {
        LLVMValueRef *items = NEW_ARRAY(l->arena, LLVMValueRef, lanes);
        for (size_t i = 0; i < lanes; i++)
            items[i] = scalar;
        return LLVMConstVector(items, (unsigned)lanes);
    }
    LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), (unsigned)lanes));
    LLVMValueRef first = LLVMBuildInsertElement(l->builder, poison, scalar, const_i64(l, 0), "");
    LLVMValueRef zeros = LLVMConstNull(LLVMVectorType(l->i32, (unsigned)lanes));
    return LLVMBuildShuffleVector(l->builder, first, poison, zeros, "");
}

static LLVMValueRef scalar_with_bits(Lowering *l, const Type *type, Uint128 bits) {
    LLVMValueRef integer = const_int(l, LLVMIntTypeInContext(l->llvm, type->width), (Int128)bits);
    return LLVMConstBitCast(integer, lower_type(l, type));
}

static LLVMValueRef dense_vector(Lowering *l, Text data, const Type *type) {
    size_t size = storage_size(type->element), lanes = (size_t)element_count(type);
    size_t given = data.length / size < lanes ? 1 : lanes;
    LLVMValueRef *items = NEW_ARRAY(l->arena, LLVMValueRef, given);
    for (size_t i = 0; i < given; i++) {
        Uint128 bits = 0;
        memcpy(&bits, data.data + i * size, size);
        items[i] = scalar_with_bits(l, type->element, bits);
    }
    return given == 1 ? emit_splat(l, items[0], lanes) : LLVMConstVector(items, (unsigned)lanes);
}

LLVMValueRef lower_constant(Lowering *l, const Attr *attr, const Type *type) {
    if (attr->kind == ATTR_DENSE)
        return dense_vector(l, attr->data, type);
    if (attr->kind == ATTR_ARRAY) {
        LLVMValueRef parts[] = {lower_constant(l, attr->items.items[0], type->element),
                                lower_constant(l, attr->items.items[1], type->element)};
        return LLVMConstStructInContext(l->llvm, parts, 2, false);
    }
    LLVMValueRef scalar = scalar_with_bits(l, element_of(type), attr->bits);
    return is_vector(type) ? emit_splat(l, scalar, (size_t)element_count(type)) : scalar;
}

bool is_constant(LLVMValueRef value, int64_t wanted) {
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
           LLVMConstIntGetZExtValue(value) == (uint64_t)wanted;
}

LLVMValueRef index_add(Lowering *l, LLVMValueRef a, LLVMValueRef b) {
    if (is_constant(a, 0))
        return b;
    return is_constant(b, 0) ? a : LLVMBuildNSWAdd(l->builder, a, b, "");
}

LLVMValueRef index_mul(Lowering *l, LLVMValueRef a, LLVMValueRef b) {
    if (is_constant(a, 0) || is_constant(b, 1))
        return a;
    return is_constant(b, 0) || is_constant(a, 1) ? b : LLVMBuildNSWMul(l->builder, a, b, "");
}
