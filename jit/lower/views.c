/* The memref ops that describe their source's memory anew. */
#include "dialects/memref/memref.h"
#include "jit/lower/frame.h"

static LLVMValueRef lower_mixed(Lowering *l, Mixed index) {
    return index.value ? lowered(l, index.value) : const_i64(l, index.constant);
}

static void take_subview(Lowering *l, const Op *op, const Memref *source, Memref *view) {
    Slice slice = slice_of(op);
    DimSet dropped = dropped_dims(op);
    view->offset = source->offset;
    for (size_t d = 0, kept = 0; d < slice.sizes.count; d++) {
        LLVMValueRef start = lower_mixed(l, slice.offsets.items[d]);
        view->offset = index_add(l, view->offset, index_mul(l, start, source->strides[d]));
        if (has_dim(dropped, d))
            continue;
        view->sizes[kept] = lower_mixed(l, slice.sizes.items[d]);
        view->strides[kept++] =
            index_mul(l, lower_mixed(l, slice.strides.items[d]), source->strides[d]);
    }
}

static void reinterpret(Lowering *l, const Op *op, Memref *view) {
    Slice slice = slice_of(op);
    view->offset = lower_mixed(l, slice.offsets.items[0]);
    for (size_t d = 0; d < slice.sizes.count; d++) {
        view->sizes[d] = lower_mixed(l, slice.sizes.items[d]);
        view->strides[d] = lower_mixed(l, slice.strides.items[d]);
    }
}

static void expand(Lowering *l, const Op *op, const Memref *source, Memref *view) {
    Reassociation groups = reassociation_of(op);
    MixedList sizes = expanded_sizes(op);
    for (size_t d = 0; d < sizes.count; d++)
        view->sizes[d] = lower_mixed(l, sizes.items[d]);
    for (size_t g = 0; g < groups.count; g++) {
        size_t last = groups.starts[g + 1] - 1;
        view->strides[last] = source->strides[g];
        for (size_t d = last; d > groups.starts[g]; d--)
            view->strides[d - 1] = index_mul(l, view->strides[d], view->sizes[d]);
    }
    set_row_major_strides(l, view);
}

/* A group's stride is that of its innermost dimension whose size is not 1. */
static void collapse(Lowering *l, const Op *op, const Memref *source, Memref *view) {
    Reassociation groups = reassociation_of(op);
    for (size_t g = 0; g < groups.count; g++) {
        LLVMValueRef size = source->sizes[groups.starts[g]];
        LLVMValueRef stride = source->strides[groups.starts[g]];
        for (size_t d = groups.starts[g] + 1; d < groups.starts[g + 1]; d++) {
            LLVMValueRef is_unit =
                LLVMBuildICmp(l->builder, LLVMIntEQ, source->sizes[d], const_i64(l, 1), "");
            size = index_mul(l, size, source->sizes[d]);
            stride = LLVMBuildSelect(l->builder, is_unit, stride, source->strides[d], "");
        }
        view->sizes[g] = size;
        view->strides[g] = stride;
    }
}

static void transpose(const Op *op, const Memref *source, Memref *view) {
    AffineMap order = op_attr(op, "permutation")->map;
    for (size_t d = 0; d < order.count; d++) {
        view->sizes[d] = source->sizes[order.results[d]->value];
        view->strides[d] = source->strides[order.results[d]->value];
    }
}

static void view_bytes(Lowering *l, const Op *op, const Memref *source, Memref *view) {
    LLVMValueRef shift = index_add(l, source->offset, lowered(l, operand(op, VIEW_BYTE_SHIFT)));
    const LLVMValueRef *sizes = parts_of(l, operands(op, VIEW_SIZES));
    view->data = advance(l, source->data, source->type->element, shift);
    for (size_t d = 0; d < rank_of(view->type); d++)
        if (!view->sizes[d])
            view->sizes[d] = *sizes++;
    set_row_major_strides(l, view);
}

/* Past the rank, sizes are 1. */
static void reshape(Lowering *l, const Op *op, const Memref *source, Memref *view) {
    const Memref *shape = lowered_memref(l, operand(op, RESHAPE_SHAPE));
    view->data = advance(l, source->data, source->type->element, source->offset);
    view->offset = const_i64(l, 0);
    if (view->type->is_unranked) {
        view->rank = shape->sizes[0];
        trap_unless(l,
                    LLVMBuildICmp(l->builder, LLVMIntULE, view->rank, const_i64(l, MAX_RANK), ""),
                    TRAP_SHAPE_MISMATCH, "the rank {} is past the limit of {}",
                    ARGS(view->rank, const_i64(l, MAX_RANK)));
    }
    LLVMValueRef stride = const_i64(l, 1), spare = NULL;
    if (view->type->is_unranked) {
        spare = temporary_slot(l, shape->type->element);
        store_value(l, shape->type->element, const_int(l, lower_type(l, shape->type->element), 1),
                    spare);
    }
    for (size_t d = view->type->is_unranked ? MAX_RANK : rank_of(view->type); d-- > 0;) {
        LLVMValueRef at = const_i64(l, (int64_t)d), address = element_address(l, shape, &at);
        if (spare)
            address = LLVMBuildSelect(l->builder,
                                      LLVMBuildICmp(l->builder, LLVMIntSLT, at, view->rank, ""),
                                      address, spare, "");
        LLVMValueRef size = load_value(l, shape->type->element, address);
        view->sizes[d] = LLVMBuildIntCast2(l->builder, size, l->i64, false, "");
        view->strides[d] = stride;
        stride = index_mul(l, stride, view->sizes[d]);
    }
}

Status lower_view(Lowering *l, const Op *op) {
    const Memref *source = lowered_memref(l, op->operands.items[0]);
    Memref *view = new_memref(l, type_of(result_of(op)));
    if (!has_strides(source->type) && op->code != MEMREF_REINTERPRET_CAST)
        return cannot_lower(l, "needs a source whose layout is strided");
    view->owner = source->owner;
    view->data = source->data;
    view->offset = source->offset;
    switch (op->code) {
    case MEMREF_SUBVIEW:
        take_subview(l, op, source, view);
        break;
    case MEMREF_REINTERPRET_CAST:
        reinterpret(l, op, view);
        break;
    case MEMREF_EXPAND_SHAPE:
        expand(l, op, source, view);
        break;
    case MEMREF_COLLAPSE_SHAPE:
        collapse(l, op, source, view);
        break;
    case MEMREF_TRANSPOSE:
        transpose(op, source, view);
        break;
    case MEMREF_VIEW:
        view_bytes(l, op, source, view);
        break;
    case MEMREF_RESHAPE:
        reshape(l, op, source, view);
        break;
    default:
        return cannot_lower(l, "has no lowering to machine code");
    }
    define_memref(l, result_of(op), view);
    return STATUS_OK;
}
