/* Older forms of the memref, tensor and bufferization ops. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/core/ops/rules.h"
#include "dialects/linalg/linalg.h"
#include "dialects/tensor/tensor.h"
#include "dialects/upgrade/forms.h"

/* `restrict writable {...} : memref<...>`, where the tensor's type went without saying. */
static Status parse_bridge_type(Parser *parser, const Type **memref, const Type **tensor) {
    static const char *const flags[] = {"restrict", "writable", "read_only"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (consume(parser, flags[i]))
            add_attr(parser, flags[i], unit_attr(parser_context(parser)));
    TRY(parse_attr_dict(parser));
    TRY(parse_colon_type(parser, memref));
    *tensor = find_rule(&bufferization_dialect, PART_RESULT, text_of("tensor-of"))->derive(*memref);
    if (next_is(parser, "to"))
        return parse_expected(parser, "the end of the op");
    return *tensor ? STATUS_OK : parse_expected(parser, "a memref type before this");
}

Status parse_older_to_tensor(Parser *parser, UNUSED OpState *state) {
    Operand source;
    const Type *memref, *tensor;
    TRY(parse_operand(parser, &source));
    TRY(parse_bridge_type(parser, &memref, &tensor));
    add_result(parser, tensor);
    return add_operand(parser, 0, source, memref);
}

Status parse_older_to_buffer(Parser *parser, UNUSED OpState *state) {
    Operand source;
    const Type *memref, *tensor;
    TRY(parse_operand(parser, &source));
    TRY(parse_bridge_type(parser, &memref, &tensor));
    add_result(parser, memref);
    return add_operand(parser, 0, source, tensor);
}

Status parse_tensor_store(Parser *parser, UNUSED OpState *state) {
    OperandList both = {0};
    const Type *memref, *tensor;
    TRY(parse_operands(parser, BARE, &both));
    TRY(parse_bridge_type(parser, &memref, &tensor));
    return add_operands(parser, 0, both, TYPES(tensor, memref));
}

Status make_writable(Op *op, UNUSED const char *detail) {
    set_attr(op, "writable", unit_attr(context_of(op)));
    return STATUS_OK;
}

/* `%a in %b : tensor<...>`, or with a comma. */
Status parse_tensor_copy(Parser *parser, UNUSED OpState *state) {
    OperandList both = {0};
    const Type *type;
    TRY(parse_operands(parser, BARE, &both));
    if (consume(parser, "in"))
        TRY(parse_operands(parser, BARE, &both));
    TRY(parse_attr_dict(parser));
    TRY(expect(parser, ":"));
    TRY(next_is(parser, "(") ? parse_expected(parser, "a tensor type") : parse_type(parser, &type));
    add_result(parser, type);
    return add_operands(parser, 0, both, TYPES(type, type));
}

/* `[%n, 4] : tensor<?x4xf32>` */
Status parse_init_tensor(Parser *parser, OpState *state) {
    OperandList sizes = {0};
    const Attr *statics;
    const Type *type;
    TRY(parse_mixed_list(parser, SQUARES, &sizes, &statics));
    TRY(parse_attr_dict(parser));
    TRY(parse_colon_type(parser, &type));
    if (!ints_equal(statics->ints, type->shape))
        return error_at(type->context, STATUS_INVALID, state->location,
                        "'linalg.init_tensor' has sizes that differ from those of '%s'",
                        type_text(type));
    add_result(parser, type);
    return add_operands_of_type(parser, 0, sizes, index_type(type->context));
}

/* With no output_shape. The first of these ops went either way, as the ranks said. */
Status parse_older_reshape(Parser *parser, OpState *state) {
    Operand source;
    const Attr *groups;
    const Type *from, *to;
    TRY(parse_operand(parser, &source));
    TRY(parse_attr(parser, NULL, &groups));
    TRY(parse_attr_dict(parser));
    TRY(parse_colon_type(parser, &from));
    TRY(expect(parser, "into"));
    TRY(parse_type(parser, &to));
    if (rank_of(to) < rank_of(from))
        state->info =
            op_info(to->context, is_tensor(to) ? TENSOR_COLLAPSE_SHAPE : MEMREF_COLLAPSE_SHAPE);
    add_attr(parser, "reassociation", groups);
    add_result(parser, to);
    return add_operand(parser, 0, source, from);
}

/* The size of the one dynamic dimension in a group, or NULL if there is none. */
static Status build_dynamic_size(Builder *b, Op *op, size_t source_dim, Ints shape, Value **out) {
    int64_t others = 1;
    for (size_t i = 0; i < shape.count; i++)
        others *= shape.items[i] == DYNAMIC ? 1 : shape.items[i];
    *out = NULL;
    if (count_dynamic(shape) > 1)
        return op_error(op,
                        "needs an output_shape, since one dimension becomes several dynamic ones");
    if (!count_dynamic(shape))
        return STATUS_OK;
    Value *source = op->operands.items[0];
    *out = result_of(BUILD(b, is_tensor(source->type) ? TENSOR_DIM : MEMREF_DIM,
                           .operands = VALUES(source, arith_index(b, (int64_t)source_dim))));
    if (others > 1)
        *out = result_of(BUILD(b, ARITH_DIVUI, .operands = VALUES(*out, arith_index(b, others))));
    return STATUS_OK;
}

static Status infer_output_shape(Op *op) {
    const Attr *groups = op_attr(op, "reassociation");
    if (!find_part(op->info, text_of("output_shape")) || op_attr(op, "static_output_shape") ||
        !groups || op->operands.count != 1 || op->results.count != 1)
        return STATUS_OK;
    Builder b = builder_before(op);
    Ints shape = result_of(op)->type->shape;
    ValueList sizes = {0};
    for (size_t group = 0, first = 0; group < groups->items.count; group++) {
        size_t count = groups->items.items[group]->items.count;
        Value *size;
        if (!count || first + count > shape.count)
            break;
        TRY(build_dynamic_size(&b, op, group, (Ints){shape.items + first, count}, &size));
        if (size)
            PUSH(b.context->scratch, &sizes, size);
        first += count;
    }
    set_attr(op, "static_output_shape", i64_array_attr(b.context, shape));
    set_operands(op, 1, VALUES_OF(sizes));
    return STATUS_OK;
}

Status add_output_shape(Op *op, const char *detail) {
    TRY(infer_output_shape(op));
    return state_exact_layout(op, detail);
}

Status move_to_tensor_dialect(Op *op, const char *detail) {
    if (op->operands.count && op->results.count == 1 &&
        (is_tensor(op->operands.items[0]->type) || is_tensor(result_of(op)->type)))
        replace_by(op, find_op_info(context_of(op), text_of(detail))->code,
                   (OpState){.operands = op->operands, .attributes = op->attributes});
    return STATUS_OK;
}

Status add_aligned_result(Op *op, UNUSED const char *detail) {
    if (op->results.count || op->operands.count != 1)
        return STATUS_OK;
    Builder b = builder_before(op);
    BUILD(&b, op->code, .operands = op->operands, .attributes = op->attributes);
    op_erase(op);
    return STATUS_OK;
}

Status yield_to_tensor(Op *op, UNUSED const char *detail) {
    Op *last = op->region_count && body_of(op, 0) ? body_of(op, 0)->last : NULL;
    if (op_is(last, LINALG_YIELD))
        replace_by(last, TENSOR_YIELD, (OpState){.operands = last->operands});
    return STATUS_OK;
}
