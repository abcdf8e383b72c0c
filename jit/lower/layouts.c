/* Layouts that are affine maps. One that is not strided takes the indices to those of a dense
 * row-major array, each of whose dimensions spans the values that its result can have. */
#include "jit/lower/frame.h"

typedef struct OffsetRange {
    LLVMValueRef low, high;
} OffsetRange;

bool has_strides(const Type *memref) {
    Strides strides;
    return !attr_is(memref->layout, ATTR_AFFINE_MAP) || strides_of(memref, &strides);
}

static LLVMValueRef pick(Lowering *l, LLVMIntPredicate order, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildSelect(l->builder, LLVMBuildICmp(l->builder, order, a, b, ""), a, b, "");
}

/* A divisor that is not positive has no meaning, and counts as 1. */
static LLVMValueRef apply(Lowering *l, AffineKind kind, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef ir = l->builder;
    if (kind == AFFINE_ADD)
        return LLVMBuildAdd(ir, a, b, "");
    if (kind == AFFINE_MUL)
        return LLVMBuildMul(ir, a, b, "");
    b = pick(l, LLVMIntSGT, b, const_i64(l, 1));
    LLVMValueRef rest = LLVMBuildSRem(ir, a, b, "");
    LLVMIntPredicate side = kind == AFFINE_CEILDIV ? LLVMIntSGT : LLVMIntSLT;
    LLVMValueRef is_off = LLVMBuildICmp(ir, side, rest, const_i64(l, 0), "");
    if (kind == AFFINE_MOD)
        return LLVMBuildSelect(ir, is_off, LLVMBuildAdd(ir, rest, b, ""), rest, "");
    LLVMValueRef fix = LLVMBuildIntCast2(ir, is_off, l->i64, kind == AFFINE_FLOORDIV, "");
    return LLVMBuildAdd(ir, LLVMBuildSDiv(ir, a, b, ""), fix, "");
}

static LLVMValueRef evaluate(Lowering *l, const AffineExpr *expr, const LLVMValueRef *dims,
                             const LLVMValueRef *symbols) {
    if (expr->kind == AFFINE_CONSTANT)
        return const_i64(l, expr->value);
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL)
        return (expr->kind == AFFINE_DIM ? dims : symbols)[expr->value];
    LLVMValueRef lhs = evaluate(l, expr->lhs, dims, symbols);
    return apply(l, expr->kind, lhs, evaluate(l, expr->rhs, dims, symbols));
}

static OffsetRange interval_of(Lowering *l, const AffineExpr *expr, const Memref *memref) {
    LLVMValueRef zero = const_i64(l, 0), minus_one = const_i64(l, -1);
    if (expr->kind == AFFINE_CONSTANT)
        return (OffsetRange){const_i64(l, expr->value), const_i64(l, expr->value)};
    if (expr->kind == AFFINE_DIM)
        return (OffsetRange){zero, index_add(l, memref->sizes[expr->value], minus_one)};
    OffsetRange a = interval_of(l, expr->lhs, memref), b = interval_of(l, expr->rhs, memref);
    if (expr->kind == AFFINE_MOD)
        return (OffsetRange){zero, pick(l, LLVMIntSGT, index_add(l, b.high, minus_one), zero)};
    /* One side of a product or quotient is a constant, so the ends come from the ends. */
    LLVMValueRef one = apply(l, expr->kind, a.low, b.low);
    LLVMValueRef other = apply(l, expr->kind, a.high, b.high);
    return (OffsetRange){pick(l, LLVMIntSLT, one, other), pick(l, LLVMIntSGT, one, other)};
}

/* With NULL for the indices, the last position. */
LLVMValueRef mapped_position(Lowering *l, const Memref *memref, const LLVMValueRef *indices) {
    AffineMap map = memref->type->layout->map;
    LLVMValueRef position = const_i64(l, 0);
    for (size_t r = 0; r < map.count; r++) {
        OffsetRange span = interval_of(l, map.results[r], memref);
        LLVMValueRef low = pick(l, LLVMIntSLT, span.low, const_i64(l, 0));
        LLVMValueRef length =
            apply(l, AFFINE_ADD, LLVMBuildSub(l->builder, span.high, low, ""), const_i64(l, 1));
        LLVMValueRef at = indices ? evaluate(l, map.results[r], indices, NULL) : span.high;
        position = apply(l, AFFINE_ADD, apply(l, AFFINE_MUL, position, length),
                         LLVMBuildSub(l->builder, at, low, ""));
    }
    return position;
}

LLVMValueRef mapped_extent(Lowering *l, const Memref *memref) {
    return apply(l, AFFINE_ADD, mapped_position(l, memref, NULL), const_i64(l, 1));
}

static void apply_map_symbols(Lowering *l, Memref *memref, const LLVMValueRef *symbols) {
    AffineMap map = memref->type->layout->map;
    if (map.count != 1) {
        memref->offset = memref->offset ? memref->offset : const_i64(l, 0);
        return;
    }
    LLVMValueRef at[MAX_RANK];
    for (size_t d = 0; d < map.dim_count; d++)
        at[d] = const_i64(l, 0);
    memref->offset = evaluate(l, map.results[0], at, symbols);
    for (size_t d = 0; d < map.dim_count; d++) {
        at[d] = const_i64(l, 1);
        LLVMValueRef next = evaluate(l, map.results[0], at, symbols);
        memref->strides[d] = LLVMBuildSub(l->builder, next, memref->offset, "");
        at[d] = const_i64(l, 0);
    }
}

void apply_layout_symbols(Lowering *l, Memref *memref, const LLVMValueRef *symbols) {
    const Attr *layout = memref->type->layout;
    if (attr_is(layout, ATTR_AFFINE_MAP) && has_strides(memref->type)) {
        apply_map_symbols(l, memref, symbols);
    } else if (attr_is(layout, ATTR_STRIDED)) {
        if (!memref->offset)
            memref->offset = symbols ? *symbols++ : const_i64(l, 0);
        for (size_t d = 0; symbols && d < rank_of(memref->type); d++)
            if (!memref->strides[d])
                memref->strides[d] = *symbols++;
    }
    set_row_major_strides(l, memref);
}
