#include "passes/analysis/footprints.h"

#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"

Footprint footprint_at(Builder *b, Value *base, Mixed offset) {
    Value *size = arith_index(b, (int64_t)storage_size(type_of(base)->element));
    Value *first =
        BUILD_VALUE(b, MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, .operands = VALUES(base));
    first = arith_addi(b, first, arith_muli(b, mixed_value(b, offset), size));
    return (Footprint){first, first, .length = size, .element = size};
}

void extend_footprint(Builder *b, Footprint *x, Mixed extent, Mixed stride) {
    size_t loop = x->loop_count++;
    Value *zero = arith_index(b, 0), *step = arith_muli(b, mixed_value(b, stride), x->element);
    x->extents[loop] = mixed_value(b, extent);
    Value *last = arith_subi(b, x->extents[loop], arith_index(b, 1));
    x->steps[loop] = arith_binary(b, ARITH_MAXSI, step, arith_subi(b, zero, step));
    x->reaches[loop] = arith_muli(b, x->steps[loop], last);
    x->length = arith_addi(b, x->length, x->reaches[loop]);
    x->low = arith_addi(b, x->low, arith_muli(b, arith_binary(b, ARITH_MINSI, step, zero), last));
}

Footprint footprint_of(Builder *b, Value *memref) {
    Slice layout = memref_metadata(b, memref).layout;
    Footprint x = footprint_at(b, memref, layout.offsets.items[0]);
    if (layout.sizes.count && !type_of(memref)->layout)
        extend_footprint(b, &x, mixed_mul(b, layout.sizes.items[0], layout.strides.items[0]),
                         mixed_int(1));
    for (size_t d = 0; type_of(memref)->layout && d < layout.sizes.count; d++)
        extend_footprint(b, &x, layout.sizes.items[d], layout.strides.items[d]);
    return x;
}

Value *build_disjoint(Builder *b, const Footprint *x, const Footprint *y) {
    Value *is_below = arith_cmpi(b, CMPI_ULE, arith_addi(b, x->low, x->length), y->low);
    return any_of(b, is_below, arith_cmpi(b, CMPI_ULE, arith_addi(b, y->low, y->length), x->low));
}

/* The length that is covered by the loops whose steps compare with `pitch` in that way. */
static Value *row_length(Builder *b, const Footprint *x, Value *pitch, IntPredicate is_within) {
    Value *length = x->element;
    for (size_t loop = 0; loop < x->loop_count; loop++) {
        Value *counts = arith_cmpi(b, is_within, x->steps[loop], pitch);
        length =
            arith_addi(b, length, arith_select(b, counts, x->reaches[loop], arith_index(b, 0)));
    }
    return length;
}

Value *build_interleaved(Builder *b, const Footprint *x, const Footprint *y) {
    Value *pitch = arith_index(b, 1);
    for (size_t loop = 0; loop < x->loop_count; loop++)
        pitch = arith_binary(b, ARITH_MAXSI, pitch, x->steps[loop]);
    Value *shift = arith_subi(b, arith_binary(b, ARITH_REMUI, y->low, pitch),
                              arith_binary(b, ARITH_REMUI, x->low, pitch));
    shift = arith_binary(b, ARITH_MINUI, shift, arith_addi(b, shift, pitch));
    Value *end = arith_addi(b, shift, row_length(b, y, pitch, CMPI_NE));
    Value *starts_after = arith_cmpi(b, CMPI_SLE, row_length(b, x, pitch, CMPI_NE), shift);
    return all_of(b, starts_after, arith_cmpi(b, CMPI_SLE, end, pitch));
}

Value *build_never_repeats(Builder *b, const Footprint *x) {
    Value *holds = arith_bool(b, true);
    for (size_t loop = 0; loop < x->loop_count; loop++) {
        Value *others = arith_subi(b, row_length(b, x, x->steps[loop], CMPI_SLE), x->reaches[loop]);
        Value *runs_once = arith_cmpi(b, CMPI_SLE, x->extents[loop], arith_index(b, 1));
        Value *steps_over = arith_cmpi(b, CMPI_SLE, others, x->steps[loop]);
        holds = all_of(b, holds, any_of(b, steps_over, runs_once));
    }
    return holds;
}
