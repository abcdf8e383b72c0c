/* Rewrites each op that makes, views, reads or updates a tensor as one on buffers, in place: the
 * analysis has made that safe. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/builtin/builtin.h"
#include "dialects/core/effects.h"
#include "dialects/core/text/printer.h"
#include "dialects/vector/vector.h"
#include "passes/bufferize/converter.h"

static void set_buffer(Converter *c, Value *tensor, Value *buffer) {
    buffer->name = buffer->name ? buffer->name : tensor->name;
    map_put(&c->buffers, tensor, buffer);
}

static void explain_copy(Converter *c, const Value *tensor, const char *reason) {
    if (c->program->pass->options->copy_report)
        explain(c->program->pass, c->plan, c->op, "%s: %s %s", value_text(c->plan, tensor),
                op_text(c->plan, c->op), reason);
}

Value *fit(Converter *c, const Value *tensor, const Type *type) {
    Value *buffer = buffer_of(c, tensor);
    Value *fitted = buffer_as(&c->builder, buffer, type, false, true);
    if (!fitted) {
        c->status = op_unsupported(c->op, "cannot make a buffer of type %s", type_text(type));
        return buffer;
    }
    if (underlying_buffer(fitted) != underlying_buffer(buffer))
        explain_copy(c, tensor, "needs it in another layout");
    return fitted;
}

static Value *dense_buffer_at(Converter *c, size_t index) {
    Value *tensor = c->op->operands.items[index], *buffer = buffer_of(c, tensor);
    if (is_ranked(type_of(buffer)))
        return fit(c, tensor, with_layout(type_of(buffer), NULL));
    if (!map_get(&c->layouts.is_strided, tensor))
        return buffer;
    explain_copy(c, tensor, "needs it in another layout");
    return copy_of(&c->builder, buffer, true);
}

/* Makers. */

static Value *convert_constant(Converter *c) {
    Value *buffer = memref_get_global(&c->builder, global_for(c->program, &c->globals, c->op));
    if (!is_huge_splat(c->op))
        return buffer;
    Slice layout = {.offsets.count = 1,
                    .sizes = mixed_list(type_of(result_of(c->op))->shape, NO_VALUES)};
    layout.strides.count = layout.sizes.count;
    return memref_reinterpret_cast(&c->builder, buffer, &layout);
}

static Value *convert_empty(Converter *c) {
    const Type *type = dense_buffer_type(type_of(result_of(c->op)));
    return temporary_buffer(&c->builder, type, c->op->operands);
}

static Value *convert_copy(Converter *c) { return copy_of(&c->builder, buffer_at(c, 0), true); }

static Value *convert_from_elements(Converter *c) {
    const Type *type = dense_buffer_type(type_of(result_of(c->op)));
    Value *buffer = temporary_buffer(&c->builder, type, NO_VALUES), *indices[MAX_RANK];
    for (size_t i = 0; i < c->op->operands.count; i++) {
        int64_t rest = (int64_t)i;
        for (size_t d = rank_of(type); d-- > 0; rest /= size_of_dim(type, d))
            indices[d] = arith_index(&c->builder, rest % size_of_dim(type, d));
        memref_store(&c->builder, c->op->operands.items[i], buffer,
                     (Values){indices, rank_of(type)});
    }
    return buffer;
}

static Value *convert_to_tensor(Converter *c) {
    Value *buffer = operand(c->op, 0);
    if (map_get(&c->plan->snapshots, c->op))
        return copy_of(&c->builder, buffer, true);
    return in_memory_space(&c->builder, buffer, NULL);
}

/* Views. */

static Value *cast_to_shape_of(Converter *c, Value *buffer, const Value *tensor) {
    const Type *from = type_of(buffer), *to = type_of(tensor);
    if (from->is_unranked && to->is_unranked)
        return buffer;
    bool keeps_layout = is_ranked(from) && is_ranked(to);
    return memref_cast(&c->builder, buffer,
                       keeps_layout ? with_shape(from, to->shape)
                                    : buffer_type_of(&c->layouts, tensor));
}

static Value *convert_cast(Converter *c) {
    return cast_to_shape_of(c, buffer_at(c, 0), result_of(c->op));
}

static Value *convert_retyping(Converter *c) {
    Value *buffer = buffer_at(c, 0);
    const Type *type = with_element(type_of(buffer), type_of(result_of(c->op))->element);
    return BUILD_VALUE(&c->builder, BUILTIN_UNREALIZED_CONVERSION_CAST, .operands = VALUES(buffer),
                       .result_types = TYPES(type));
}

static Value *subview_of(Converter *c, Value *buffer) {
    Slice slice = slice_of(c->op);
    return memref_subview(&c->builder, buffer, &slice, dropped_dims(c->op));
}

static Value *convert_extract_slice(Converter *c) { return subview_of(c, buffer_at(c, 0)); }

static Value *convert_expand(Converter *c) {
    Reassociation groups = reassociation_of(c->op);
    MixedList sizes = expanded_sizes(c->op);
    for (size_t d = 0; d < sizes.count; d++) {
        int64_t size = size_of_dim(type_of(result_of(c->op)), d);
        sizes.items[d] =
            (Mixed){size == DYNAMIC ? mixed_value(&c->builder, sizes.items[d]) : NULL, size};
    }
    return memref_expand_shape(&c->builder, buffer_at(c, 0), &groups, &sizes);
}

static Value *convert_collapse(Converter *c) {
    const Value *same = map_get(&c->plan->same_as, result_of(c->op));
    if (same)
        return buffer_of(c, same);
    Reassociation groups = reassociation_of(c->op);
    Value *buffer = buffer_at(c, 0);
    if (!can_collapse(type_of(buffer), &groups))
        buffer = dense_buffer_at(c, 0);
    return memref_collapse_shape(&c->builder, buffer, &groups);
}

static Value *convert_reshape(Converter *c) {
    Value *buffer = dense_buffer_at(c, RESHAPE_SOURCE);
    Value *shape = buffer_at(c, RESHAPE_SHAPE);
    return BUILD_VALUE(&c->builder, MEMREF_RESHAPE, .operands = VALUES(buffer, shape),
                       .result_types = TYPES(dense_buffer_type(type_of(result_of(c->op)))));
}

/* Readers and writers. */

static void use_buffers(Converter *c) {
    for (size_t i = 0; i < c->op->operands.count; i++)
        if (buffer_at(c, i))
            set_operand(c->op, i, buffer_at(c, i));
}

static Value *convert_query(Converter *c) {
    OpCode code = op_is(c->op, TENSOR_DIM)    ? MEMREF_DIM
                  : op_is(c->op, TENSOR_RANK) ? MEMREF_RANK
                                              : MEMREF_LOAD;
    use_buffers(c);
    return BUILD_VALUE(&c->builder, code, .operands = c->op->operands,
                       .attributes = NAMED({IN_BOUNDS, op_attr(c->op, IN_BOUNDS)}));
}

static Value *convert_insert(Converter *c) {
    Value *dest = buffer_at(c, INSERT_DEST);
    memref_store(&c->builder, operand(c->op, INSERT_SCALAR), dest, operands(c->op, INSERT_INDICES));
    return dest;
}

static Value *convert_insert_slice(Converter *c) {
    Value *dest = buffer_at(c, INSERT_SLICE_DEST);
    if (map_get(&c->plan->is_done, c->op))
        return dest;
    if (op_is(c->op, TENSOR_PARALLEL_INSERT_SLICE))
        c->builder = (Builder){c->builder.context, parent_of(c->op)->block, parent_of(c->op),
                               c->op->location};
    memref_copy(&c->builder, buffer_at(c, INSERT_SLICE_SOURCE), subview_of(c, dest));
    explain_copy(c, operand(c->op, INSERT_SLICE_SOURCE), "inserts it, and it was made elsewhere");
    return dest;
}

static Value *convert_materialize(Converter *c) {
    Value *source = buffer_at(c, MATERIALIZE_SOURCE);
    if (map_get(&c->plan->is_done, c->op))
        return cast_to_shape_of(c, source, result_of(c->op));
    Value *dest =
        c->op->results.count ? buffer_at(c, MATERIALIZE_DEST) : operand(c->op, MATERIALIZE_DEST);
    if (source != dest) {
        memref_copy(&c->builder, source, dest);
        explain_copy(c, operand(c->op, MATERIALIZE_SOURCE), "stores it, and it was made elsewhere");
    }
    return dest;
}

static Value *convert_to_buffer(Converter *c) {
    const Type *type = type_of(result_of(c->op));
    Value *buffer = fit(c, operand(c->op, 0), type);
    if (!buffer_of(c, buffer))
        return buffer;
    /* A tensor that was retyped where it stands: the memref's users must not seem to use that. */
    return result_of(
        BUILD(&c->builder, MEMREF_CAST, .operands = VALUES(buffer), .result_types = TYPES(type)));
}

/* Each builds what stands for the op's one result, if it has one. */
static const struct Conversion {
    OpCode code;
    Value *(*convert)(Converter *c);
} conversions[] = {
    {ARITH_CONSTANT, convert_constant},
    {BUFFERIZATION_ALLOC_TENSOR, convert_copy},
    {BUFFERIZATION_MATERIALIZE_IN_DESTINATION, convert_materialize},
    {BUFFERIZATION_TO_BUFFER, convert_to_buffer},
    {BUFFERIZATION_TO_TENSOR, convert_to_tensor},
    {BUILTIN_UNREALIZED_CONVERSION_CAST, convert_retyping},
    {TENSOR_CAST, convert_cast},
    {TENSOR_COLLAPSE_SHAPE, convert_collapse},
    {TENSOR_DIM, convert_query},
    {TENSOR_EMPTY, convert_empty},
    {TENSOR_EXPAND_SHAPE, convert_expand},
    {TENSOR_EXTRACT, convert_query},
    {TENSOR_EXTRACT_SLICE, convert_extract_slice},
    {TENSOR_FROM_ELEMENTS, convert_from_elements},
    {TENSOR_INSERT, convert_insert},
    {TENSOR_INSERT_SLICE, convert_insert_slice},
    {TENSOR_PARALLEL_INSERT_SLICE, convert_insert_slice},
    {TENSOR_RANK, convert_query},
    {TENSOR_RESHAPE, convert_reshape},
};

static void convert_by(Converter *c, const struct Conversion *conversion) {
    Op *op = c->op;
    Value *made = conversion->convert(c);
    if (op->results.count && !is_tensor(type_of(result_of(op)))) {
        op_replace(op, VALUES(made));
        return;
    }
    if (op->results.count)
        set_buffer(c, result_of(op), made);
    op_erase(op);
}

void drop_results(Op *op) {
    OpState state = state_of(op);
    state.result_types = NO_TYPES;
    state.regions = op->regions;
    op_insert(op_create(&state), op->block, op);
    op_erase(op);
}

/* Its offsets may run past the end of a row, and count on the next row being there. */
static void convert_indexed(Converter *c) {
    Op *op = c->op;
    Value *base = buffer_at(c, VGATHER_BASE);
    bool has_gaps = rank_of(type_of(base)) > 1 && !is_contiguous(type_of(base));
    Value *dense = has_gaps ? dense_buffer_at(c, VGATHER_BASE) : base;
    set_operand(op, VGATHER_BASE, dense);
    if (op_is(op, VECTOR_GATHER))
        return;
    Builder after = builder_after(op);
    if (has_gaps)
        memref_copy(&after, dense, base);
    set_buffer(c, result_of(op), base);
    drop_results(op);
}

/* For the ops of linalg and vector, which take buffers as well as tensors. */
static void convert_in_place(Converter *c) {
    Op *op = c->op;
    bool has_updates = any_tensor(op->results);
    for (size_t i = 0; has_updates && i < op->results.count; i++)
        set_buffer(c, op->results.items[i], buffer_of(c, updated_tensor(op->results.items[i])));
    use_buffers(c);
    if (has_updates)
        drop_results(op);
}

bool convert_data_op(Converter *c) {
    Op *op = c->op;
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        if (conversions[i].code == op->code) {
            convert_by(c, &conversions[i]);
            return true;
        }
    if (op_is(op, VECTOR_GATHER) || op_is(op, VECTOR_SCATTER))
        convert_indexed(c);
    else if (is_structured(op) || DIALECT_OF(op->code) == DIALECT_VECTOR)
        convert_in_place(c);
    else
        return false;
    return true;
}
