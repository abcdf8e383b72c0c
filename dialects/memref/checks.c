/* The run-time checks of the shapes of memref's ops, and of their like in other dialects. */
#include "dialects/memref/checks.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/counts.h"
#include "dialects/kiln/span.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"

static Value *either_holds(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, ARITH_ORI, lhs, rhs);
}

static Value *equals(Builder *b, Value *value, int64_t constant) {
    return arith_cmpi(b, CMPI_EQ, value, arith_index(b, constant));
}

/* No stride matters along a dimension of size 1, or where it is `excused`. */
static void require_stride(const ShapeCheck *s, const Slice *layout, size_t dim, Value *wanted,
                           Value *excused) {
    Builder *b = s->b;
    Value *stride = mixed_value(b, layout->strides.items[dim]);
    excused = either_holds(b, excused, equals(b, mixed_value(b, layout->sizes.items[dim]), 1));
    require_that(s, either_holds(b, excused, arith_cmpi(b, CMPI_EQ, stride, wanted)),
                 TRAP_SHAPE_MISMATCH, VALUES(stride, wanted),
                 "dimension %zu of the source has stride {}, but must have stride {}", dim);
}

static void check_layout(const ShapeCheck *s, Value *source, const Type *to) {
    Builder *b = s->b;
    Strides given, wanted;
    if (type_of(source)->layout == to->layout || !strides_of(type_of(source), &given) ||
        !strides_of(to, &wanted))
        return;
    Slice layout = memref_metadata(b, source).layout;
    Value *empty = has_no_elements(b, &layout.sizes), *dense = arith_index(b, 1);
    for (size_t d = rank_of(to); d-- > 0;) {
        if (wanted.items[d] != DYNAMIC)
            require_stride(s, &layout, d, arith_index(b, wanted.items[d]), empty);
        else if (!to->layout)
            require_stride(s, &layout, d, dense, empty);
        dense = arith_muli(b, dense, mixed_value(b, layout.sizes.items[d]));
    }
    if (wanted.offset == DYNAMIC)
        return;
    Value *offset = mixed_value(b, layout.offsets.items[0]);
    require_that(s, either_holds(b, empty, equals(b, offset, wanted.offset)), TRAP_SHAPE_MISMATCH,
                 VALUES(offset), "the source has offset {}, but must have offset %" PRId64,
                 wanted.offset);
}

/* `source` with the rank of `like`, and nothing else stated. */
static Value *with_rank_of(const ShapeCheck *s, Value *source, const Type *like) {
    Builder *b = s->b;
    Value *rank = rank_value(b, source);
    require_that(s, equals(b, rank, (int64_t)rank_of(like)), TRAP_SHAPE_MISMATCH, VALUES(rank),
                 "the source has rank {}, but must have rank %zu", rank_of(like));
    int64_t sizes[MAX_RANK];
    for (size_t d = 0; d < rank_of(like); d++)
        sizes[d] = DYNAMIC;
    Ints shape = {sizes, rank_of(like)};
    if (is_tensor(like))
        return tensor_cast(b, source, tensor_type(shape, type_of(source)->element));
    return memref_cast(b, source, with_dynamic_layout(with_shape(with_layout(like, NULL), shape)));
}

void check_cast(const ShapeCheck *s) {
    Value *source = s->op->operands.items[0];
    const Type *to = type_of(result_of(s->op));
    if (to->is_unranked ||
        (to->element == type_of(source)->element && is_relaxation(type_of(source), to)))
        return;
    if (type_of(source)->is_unranked)
        source = with_rank_of(s, source, to);
    for (size_t d = 0; d < rank_of(to); d++)
        if (size_of_dim(to, d) != DYNAMIC)
            require_size_of(s, "the source", source, d, mixed_int(size_of_dim(to, d)));
    if (op_is(s->op, MEMREF_CAST))
        check_layout(s, source, to);
}

/* An empty slice may lie anywhere. */
static void check_slice_dim(const ShapeCheck *s, const Slice *slice, size_t dim, Mixed whole) {
    Builder *b = s->b;
    Mixed offset = slice->offsets.items[dim], size = slice->sizes.items[dim];
    Mixed stride = slice->strides.items[dim];
    if (mixed_is(stride, 1) && !offset.value && offset.constant >= 0 &&
        ((offset.constant == 0 && mixed_equal(size, whole)) ||
         (!size.value && !whole.value &&
          (Int128)offset.constant + size.constant <= whole.constant)))
        return;
    Value *start = mixed_value(b, offset), *count = mixed_value(b, size);
    Value *limit = mixed_value(b, whole), *one = arith_index(b, 1);
    if (mixed_is(stride, 1)) {
        Value *is_short = arith_cmpi(b, CMPI_SLE, count, limit);
        Value *is_early = arith_cmpi(b, CMPI_ULE, start, arith_subi(b, limit, count));
        require_that(
            s,
            either_holds(b, equals(b, count, 0), arith_binary(b, ARITH_ANDI, is_short, is_early)),
            TRAP_OUT_OF_BOUNDS, VALUES(count, start, limit),
            "a slice of size {} at offset {} is out of bounds for dimension %zu of size {}", dim);
        return;
    }
    Span span = {.start = start,
                 .size = limit,
                 .trap = TRAP_OUT_OF_BOUNDS,
                 .location = b->location,
                 .before = b->before};
    span.message =
        arena_printf(b->context->scratch,
                     "the slice's index {} is out of bounds for dimension %zu of size {}", dim);
    guard_span(b, &span, arith_cmpi(b, CMPI_SGE, count, one));
    widen_span(b, &span, mixed_value(b, stride), arith_subi(b, count, one));
    check_span(&span);
}

void check_slice_of(const ShapeCheck *s, Value *whole) {
    Slice slice = slice_of(s->op);
    for (size_t d = 0; d < slice.sizes.count; d++) {
        require_natural(s, "size", slice.sizes.items[d]);
        if (s->checks_indices)
            check_slice_dim(s, &slice, d, mixed_size(s->b, whole, d));
    }
}

void check_slice(const ShapeCheck *s) { check_slice_of(s, operand(s->op, SUBVIEW_SOURCE)); }

void check_reinterpret_cast(const ShapeCheck *s) {
    MixedList sizes = slice_of(s->op).sizes;
    for (size_t d = 0; d < sizes.count; d++) {
        require_natural(s, "size", sizes.items[d]);
        require_result_size(s, d, sizes.items[d]);
    }
}

static Value *stated_size(const ShapeCheck *s, Value *shape, Value *dim) {
    Builder *b = s->b;
    Value *size = is_tensor(type_of(shape)) ? tensor_extract(b, shape, VALUES(dim))
                                            : memref_load(b, shape, VALUES(dim));
    if (!is_index(type_of(size)))
        size = arith_cast(b, ARITH_INDEX_CAST, size, index_type(b->context));
    require_natural(s, "size", mixed_of(size));
    return size;
}

static Value *actual_size(const ShapeCheck *s, Value *array, Value *dim) {
    return size_at(s->b, array, dim);
}

/* The product of what `size` gives for each dimension below `rank`. */
static Value *product_over(const ShapeCheck *s, Value *rank, Value *from,
                           Value *(*size)(const ShapeCheck *s, Value *from, Value *dim)) {
    Builder *b = s->b;
    Value *product = arith_index(b, 1);
    int64_t count;
    if (constant_i64(rank, &count) && count <= MAX_RANK) {
        for (int64_t d = 0; d < count; d++)
            product = saturating_product(b, product, size(s, from, arith_index(b, d)));
        return product;
    }
    Loop dim = scf_for_begin(b, arith_index(b, 0), rank, product, VALUES(product));
    product = saturating_product(b, dim.carried.items[0], size(s, from, dim.index));
    return scf_for_end(b, dim, VALUES(product)).items[0];
}

void check_reshape(const ShapeCheck *s) {
    Builder *b = s->b;
    Value *source = operand(s->op, RESHAPE_SOURCE), *shape = operand(s->op, RESHAPE_SHAPE);
    const Type *to = type_of(result_of(s->op));
    Value *rank = mixed_value(b, mixed_size(b, shape, 0));
    require_that(s, arith_cmpi(b, CMPI_SLE, rank, arith_index(b, MAX_RANK)), TRAP_SHAPE_MISMATCH,
                 VALUES(rank), "the new rank is {}, and the limit is %d", MAX_RANK);
    Value *wanted = product_over(s, rank, shape, stated_size);
    Value *given = product_over(s, rank_value(b, source), source, actual_size);
    require_that(s, arith_cmpi(b, CMPI_EQ, given, wanted), TRAP_SHAPE_MISMATCH,
                 VALUES(given, wanted), "cannot reshape {} elements to a shape of {}");
    for (size_t d = 0; d < rank_of(to); d++)
        if (size_of_dim(to, d) != DYNAMIC)
            require_result_size(s, d, mixed_of(stated_size(s, shape, arith_index(b, (int64_t)d))));
}

void check_expand_shape(const ShapeCheck *s) {
    Builder *b = s->b;
    Value *source = operand(s->op, RESHAPE_SOURCE);
    if (has_static_shape(type_of(source)) && s->op->operands.count == 1)
        return;
    Reassociation groups = reassociation_of(s->op);
    MixedList sizes = expanded_sizes(s->op);
    for (size_t g = 0; g < groups.count; g++) {
        Value *product = NULL;
        for (size_t d = groups.starts[g]; d < groups.starts[g + 1]; d++) {
            require_natural(s, "size", sizes.items[d]);
            require_result_size(s, d, sizes.items[d]);
            Value *size = mixed_value(b, sizes.items[d]);
            product = product ? saturating_product(b, product, size) : size;
        }
        require_size_of(s, "the source", source, g, mixed_of(product));
    }
}

/* Of a memref whose strides are not all stated. */
void check_collapse_shape(const ShapeCheck *s) {
    Builder *b = s->b;
    Value *source = operand(s->op, RESHAPE_SOURCE);
    Reassociation groups = reassociation_of(s->op);
    if (can_collapse(type_of(source), &groups))
        return;
    Slice layout = memref_metadata(b, source).layout;
    Value *empty = has_no_elements(b, &layout.sizes);
    for (size_t g = 0; g < groups.count; g++) {
        Value *is_first = arith_bool(b, true), *next = arith_index(b, 0);
        for (size_t d = groups.starts[g + 1]; d-- > groups.starts[g];) {
            require_stride(s, &layout, d, next, either_holds(b, empty, is_first));
            Value *size = mixed_value(b, layout.sizes.items[d]), *is_unit = equals(b, size, 1);
            next = arith_select(b, is_unit, next,
                                arith_muli(b, size, mixed_value(b, layout.strides.items[d])));
            is_first = arith_binary(b, ARITH_ANDI, is_first, is_unit);
        }
    }
}

void check_byte_view(const ShapeCheck *s) {
    Builder *b = s->b;
    const Type *to = type_of(result_of(s->op));
    MixedList sizes = mixed_list(to->shape, operands(s->op, VIEW_SIZES));
    /* A memref takes three words, and two for each dimension. An unranked one takes two more. */
    size_t words = to->element->is_unranked ? 5 + 2 * MAX_RANK : 3 + 2 * rank_of(to->element);
    Value *bytes = arith_index(
        b, (int64_t)(is_memref(to->element) ? words * sizeof(int64_t) : storage_size(to->element)));
    for (size_t d = 0; d < sizes.count; d++) {
        require_natural(s, "size", sizes.items[d]);
        bytes = saturating_product(b, bytes, mixed_value(b, sizes.items[d]));
    }
    if (!s->checks_indices)
        return;
    Value *shift = operand(s->op, VIEW_BYTE_SHIFT);
    Value *length = memref_dim(b, operand(s->op, VIEW_SOURCE), 0);
    Value *is_short = arith_cmpi(b, CMPI_SLE, bytes, length);
    Value *is_early = arith_cmpi(b, CMPI_ULE, shift, arith_subi(b, length, bytes));
    require_that(s, arith_binary(b, ARITH_ANDI, is_short, is_early), TRAP_OUT_OF_BOUNDS,
                 VALUES(bytes, shift, length),
                 "a view of {} bytes at offset {} is out of bounds for a buffer of {} bytes");
}

void check_alignment(const ShapeCheck *s) {
    Builder *b = s->b;
    Value *memref = operand(s->op, 0);
    int64_t alignment = op_int(s->op, "alignment", 1);
    Value *address =
        BUILD_VALUE(b, MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, .operands = VALUES(memref));
    if (type_of(memref)->layout && strides_of(type_of(memref), &(Strides){0})) {
        Value *offset = mixed_value(b, memref_metadata(b, memref).layout.offsets.items[0]);
        Value *width = arith_index(b, (int64_t)storage_size(type_of(memref)->element));
        address = arith_addi(b, address, arith_muli(b, offset, width));
    }
    Value *excess = arith_binary(b, ARITH_ANDI, address, arith_index(b, alignment - 1));
    MixedList sizes = mixed_sizes(b, memref);
    require_that(s, either_holds(b, has_no_elements(b, &sizes), equals(b, excess, 0)),
                 TRAP_MISALIGNED, VALUES(excess),
                 "the buffer starts {} bytes past the promised alignment of %" PRId64, alignment);
}

void check_copy(const ShapeCheck *s) {
    require_same_shape(s, "the destination", s->op->operands.items[1], s->op->operands.items[0]);
}

void check_dim(const ShapeCheck *s) {
    Value *source = operand(s->op, DIM_SOURCE), *dim = operand(s->op, DIM_INDEX);
    int64_t constant;
    if (constant_i64(dim, &constant) && (uint64_t)constant < rank_of(type_of(source)))
        return;
    Value *rank = rank_value(s->b, source);
    require_that(s, arith_cmpi(s->b, CMPI_ULT, dim, rank), TRAP_OUT_OF_BOUNDS, VALUES(dim, rank),
                 "dimension {} is out of bounds for an array of rank {}");
}
