/* The run-time checks of the shapes of tensor's ops, but for those that memref's have too. */
#include "dialects/arith/arith.h"
#include "dialects/tensor/hooks.h"

void check_new_tensor(const ShapeCheck *s) {
    Values sizes = operands(s->op, op_is(s->op, TENSOR_SPLAT) ? SPLAT_SIZES : 0);
    for (size_t i = 0; i < sizes.count; i++)
        require_that(s, arith_cmpi(s->b, CMPI_SGE, sizes.items[i], arith_index(s->b, 0)),
                     TRAP_ALLOCATION, VALUES(sizes.items[i]), "the size {} is negative");
}

void check_concat(const ShapeCheck *s) {
    Values inputs = s->op->operands;
    size_t joined = (size_t)op_int(s->op, "dim", 0);
    MixedList sizes = mixed_sizes(s->b, inputs.items[0]);
    for (size_t i = 1; i < inputs.count; i++) {
        const char *name = arena_printf(s->b->context->scratch, "operand #%zu", i);
        for (size_t d = 0; d < sizes.count; d++) {
            Mixed size = mixed_size(s->b, inputs.items[i], d);
            if (d == joined)
                sizes.items[d] = mixed_add(s->b, sizes.items[d], size);
            else
                require_size(s, name, d, size, sizes.items[d]);
        }
    }
    for (size_t d = 0; d < sizes.count; d++)
        require_result_size(s, d, sizes.items[d]);
}

void check_pad(const ShapeCheck *s) {
    MixedList low = pad_low(s->op), high = pad_high(s->op);
    for (size_t d = 0; d < low.count; d++) {
        require_natural(s, "padding", low.items[d]);
        require_natural(s, "padding", high.items[d]);
        Mixed added = mixed_add(s->b, low.items[d], high.items[d]);
        Mixed size = mixed_add(s->b, mixed_size(s->b, operand(s->op, PAD_SOURCE), d), added);
        require_natural(s, "overflowed padding", added);
        require_natural(s, "overflowed size", size);
        require_result_size(s, d, size);
    }
}

/* The source has a piece for each coordinate, of the destination's sizes where it is not indexed.
 */
void check_scatter(const ShapeCheck *s) {
    Value *source = operand(s->op, TENSOR_SCATTER_SOURCE);
    Value *dest = operand(s->op, TENSOR_SCATTER_DEST);
    Value *indices = operand(s->op, TENSOR_SCATTER_INDICES);
    size_t dim = 0, leading = rank_of(type_of(indices)) - 1, rank = rank_of(type_of(dest));
    for (; dim < leading; dim++)
        require_size_of(s, "the source", source, dim, mixed_size(s->b, indices, dim));
    Ints indexed = op_ints(s->op, "scatter_dims");
    bool keeps_units = rank_of(type_of(source)) == leading + rank;
    for (size_t d = 0, next = 0; d < rank; d++) {
        if (next < indexed.count && (size_t)indexed.items[next] == d) {
            next++;
            dim += keeps_units;
        } else {
            require_size_of(s, "the source", source, dim++, mixed_size(s->b, dest, d));
        }
    }
}

void check_insert_slice(const ShapeCheck *s) {
    check_slice_of(s, operand(s->op, INSERT_SLICE_DEST));
    MixedList sizes = slice_of(s->op).sizes;
    DimSet dropped = dropped_dims(s->op);
    for (size_t d = 0, kept = 0; d < sizes.count; d++)
        if (!has_dim(dropped, d))
            require_size_of(s, "the source", operand(s->op, INSERT_SLICE_SOURCE), kept++,
                            sizes.items[d]);
}
