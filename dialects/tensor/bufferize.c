/* What tensor's ops become on buffers. */
#include "dialects/arith/arith.h"
#include "dialects/memref/copies.h"
#include "dialects/tensor/hooks.h"

/* Makers. */

Value *bufferize_empty(Bufferizer *z) {
    const Type *type = dense_memref(type_of(result_of(z->op)));
    return temporary_buffer(z->b, type, z->op->operands);
}

Value *bufferize_from_elements(Bufferizer *z) {
    const Type *type = dense_memref(type_of(result_of(z->op)));
    Value *buffer = temporary_buffer(z->b, type, NO_VALUES), *indices[MAX_RANK];
    for (size_t i = 0; i < z->op->operands.count; i++) {
        int64_t rest = (int64_t)i;
        for (size_t d = rank_of(type); d-- > 0; rest /= size_of_dim(type, d))
            indices[d] = arith_index(z->b, rest % size_of_dim(type, d));
        memref_store(z->b, z->op->operands.items[i], buffer, (Values){indices, rank_of(type)});
    }
    return buffer;
}

/* Views. */

Value *cast_to_shape_of(Bufferizer *z, Value *buffer, const Value *tensor) {
    const Type *from = type_of(buffer), *to = type_of(tensor);
    if (from->is_unranked && to->is_unranked)
        return buffer;
    bool keeps_layout = is_ranked(from) && is_ranked(to);
    return memref_cast(z->b, buffer,
                       keeps_layout ? with_shape(from, to->shape) : z->buffer_type(z, tensor));
}

Value *bufferize_cast(Bufferizer *z) {
    return cast_to_shape_of(z, operand_buffer(z, 0), result_of(z->op));
}

static Value *subview_of(Bufferizer *z, Value *buffer) {
    Slice slice = slice_of(z->op);
    return memref_subview(z->b, buffer, &slice, dropped_dims(z->op));
}

Value *bufferize_extract_slice(Bufferizer *z) { return subview_of(z, operand_buffer(z, 0)); }

Value *bufferize_expand(Bufferizer *z) {
    Reassociation groups = reassociation_of(z->op);
    MixedList sizes = expanded_sizes(z->op);
    for (size_t d = 0; d < sizes.count; d++) {
        int64_t size = size_of_dim(type_of(result_of(z->op)), d);
        sizes.items[d] = (Mixed){size == DYNAMIC ? mixed_value(z->b, sizes.items[d]) : NULL, size};
    }
    return memref_expand_shape(z->b, operand_buffer(z, 0), &groups, &sizes);
}

Value *bufferize_collapse(Bufferizer *z) {

    Reassociation groups = reassociation_of(z->op);
    Value *buffer = operand_buffer(z, 0);
    if (!can_collapse(type_of(buffer), &groups))
        buffer = z->dense(z, operand(z->op, 0));
    return memref_collapse_shape(z->b, buffer, &groups);
}

Value *bufferize_reshape(Bufferizer *z) {
    Value *buffer = z->dense(z, operand(z->op, RESHAPE_SOURCE));
    Value *shape = operand_buffer(z, RESHAPE_SHAPE);
    return BUILD_VALUE(z->b, MEMREF_RESHAPE, .operands = VALUES(buffer, shape),
                       .result_types = TYPES(dense_memref(type_of(result_of(z->op)))));
}

/* Readers and writers. */

Value *bufferize_query(Bufferizer *z) {
    OpCode code = op_is(z->op, TENSOR_DIM)    ? MEMREF_DIM
                  : op_is(z->op, TENSOR_RANK) ? MEMREF_RANK
                                              : MEMREF_LOAD;
    take_buffers(z);
    return BUILD_VALUE(z->b, code, .operands = z->op->operands,
                       .attributes = NAMED({IN_BOUNDS, op_attr(z->op, IN_BOUNDS)}));
}

Value *bufferize_insert(Bufferizer *z) {
    Value *dest = operand_buffer(z, INSERT_DEST);
    memref_store(z->b, operand(z->op, INSERT_SCALAR), dest, operands(z->op, INSERT_INDICES));
    return dest;
}

Value *bufferize_insert_slice(Bufferizer *z) {
    Value *dest = operand_buffer(z, INSERT_SLICE_DEST);
    if (z->is_done)
        return dest;

    memref_copy(z->b, operand_buffer(z, INSERT_SLICE_SOURCE), subview_of(z, dest));
    z->explain_copy(z, operand(z->op, INSERT_SLICE_SOURCE),
                    "inserts it, and it was made elsewhere");
    return dest;
}
