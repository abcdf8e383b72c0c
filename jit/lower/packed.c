/* A vector of elements that do not fill their bytes is packed in memory, as upstream packs it: each
 * row is one little-endian integer, with its first element in the lowest bits. */
#include "jit/lower/frame.h"

typedef struct PackedRows {
    size_t count, length, stride;
    LLVMTypeRef lanes, bits, bytes; /* a row as a vector, as an integer, and as whole bytes */
} PackedRows;

static PackedRows packed_rows(Lowering *l, const Type *type) {
    size_t length = rank_of(type) ? (size_t)size_of_dim(type, rank_of(type) - 1) : 1;
    size_t count = (size_t)element_count(type) / length;
    unsigned bits = (unsigned)length * type->element->width;
    return (PackedRows){count,
                        length,
                        storage_size(type) / count,
                        LLVMVectorType(lower_type(l, type->element), (unsigned)length),
                        LLVMIntTypeInContext(l->llvm, bits),
                        LLVMIntTypeInContext(l->llvm, (bits + 7) / 8 * 8)};
}

/* `count` lanes of `a` and then `b`, from `first` on. */
static LLVMValueRef take_lanes(Lowering *l, LLVMValueRef a, LLVMValueRef b, size_t first,
                               size_t count) {
    LLVMValueRef *picks = NEW_ARRAY(l->arena, LLVMValueRef, count);
    for (size_t i = 0; i < count; i++)
        picks[i] = const_i32(l, (int32_t)(first + i));
    return LLVMBuildShuffleVector(l->builder, a, b, LLVMConstVector(picks, (unsigned)count), "");
}

/* `count` rows, which is a power of two. Those past the last are zeros. */
static LLVMValueRef load_rows(Lowering *l, const PackedRows *rows, LLVMValueRef address,
                              size_t first, size_t count) {
    if (count > 1) {
        LLVMValueRef low = load_rows(l, rows, address, first, count / 2);
        LLVMValueRef high = load_rows(l, rows, address, first + count / 2, count / 2);
        return take_lanes(l, low, high, 0, count * rows->length);
    }
    if (first >= rows->count)
        return LLVMConstNull(rows->lanes);
    LLVMValueRef row = load_word(l, rows->bytes, address, first * rows->stride);
    LLVMSetAlignment(row, 1);
    row = LLVMBuildTruncOrBitCast(l->builder, row, rows->bits, "");
    return LLVMBuildBitCast(l->builder, row, rows->lanes, "");
}

LLVMValueRef load_packed(Lowering *l, const Type *type, LLVMValueRef address) {
    PackedRows rows = packed_rows(l, type);
    LLVMValueRef all = load_rows(l, &rows, address, 0, next_power_of_two(rows.count));
    return take_lanes(l, all, all, 0, rows.count * rows.length);
}

void store_packed(Lowering *l, const Type *type, LLVMValueRef value, LLVMValueRef address) {
    PackedRows rows = packed_rows(l, type);
    for (size_t i = 0; i < rows.count; i++) {
        LLVMValueRef row = take_lanes(l, value, value, i * rows.length, rows.length);
        row = LLVMBuildBitCast(l->builder, row, rows.bits, "");
        row = LLVMBuildZExtOrBitCast(l->builder, row, rows.bytes, "");
        LLVMSetAlignment(LLVMBuildStore(l->builder, row, byte_offset(l, address, i * rows.stride)),
                         1);
    }
}
