#include "dialects/builtin/builtin.h"

#include "dialects/bufferization/bufferization.h"
#include "dialects/core/interfaces/bufferizable.h"

static Status verify_module(const Op *op) {
    if (!body_of(op, 0) || body_of(op, 0)->arguments.count)
        return op_error(op, "needs one block, with no arguments");
    for (size_t i = 0; i < op->attributes.count; i++) {
        const char *name = op->attributes.items[i].name;
        if (!strchr(name, '.') && !find_part(op->info, text_of(name)))
            return op_error(op, "attribute '%s' needs a dialect's prefix, as in 'my.%s'", name,
                            name);
    }
    return STATUS_OK;
}

static Status verify_cast(const Op *op) {
    return op->results.count ? STATUS_OK : op_error(op, "needs at least one result");
}

/* The cast whose results are exactly `values`, or NULL. */
static const Op *cast_to(Values values) {
    const Op *cast =
        values.count ? defined_by(values.items[0], BUILTIN_UNREALIZED_CONVERSION_CAST) : NULL;
    return cast && values_equal(cast->results, values) ? cast : NULL;
}

static Fold fold_cast(const Op *op) {
    const Op *inner = cast_to(op->operands);
    const Op *const chain[] = {op, inner};
    for (size_t i = 0; i < COUNT_OF(chain) && chain[i] && op->results.count == 1; i++)
        if (chain[i]->operands.count == 1 &&
            chain[i]->operands.items[0]->type == result_of(op)->type)
            return fold_to_value(chain[i]->operands.items[0]);
    return no_fold();
}

static bool is_retyping(const Op *cast) {
    if (cast->operands.count != 1 || cast->results.count != 1)
        return false;
    const Type *from = type_of(cast->operands.items[0]), *to = type_of(result_of(cast));
    return is_array(from) && from->kind == to->kind && from->is_unranked == to->is_unranked &&
           (is_memref(from) || ints_equal(from->shape, to->shape));
}

static Value *retyped_array(const Value *result) {
    return is_retyping(result->op) ? result->op->operands.items[0] : NULL;
}

/* A cast between a tensor and a memref of its shape is a bridge. */
static void make_bridge(Op *op) {
    if (op->operands.count != 1 || op->results.count != 1)
        return;
    const Type *from = type_of(op->operands.items[0]), *to = type_of(result_of(op));
    if (!is_array(from) || !is_array(to) || from->kind == to->kind ||
        from->element != to->element || from->is_unranked != to->is_unranked ||
        !ints_equal(from->shape, to->shape))
        return;
    Builder b = builder_before(op);
    OpCode code = is_tensor(to) ? BUFFERIZATION_TO_TENSOR : BUFFERIZATION_TO_BUFFER;
    op_replace(op,
               VALUES(BUILD_VALUE(&b, code, .operands = op->operands, .result_types = TYPES(to))));
}

static Value *convert_retyping(Bufferizer *z) {
    Value *buffer = operand_buffer(z, 0);
    const Type *type = with_element(type_of(buffer), type_of(result_of(z->op))->element);
    return BUILD_VALUE(z->b, BUILTIN_UNREALIZED_CONVERSION_CAST, .operands = VALUES(buffer),
                       .result_types = TYPES(type));
}

static const OpDef ops[] = {
    [ROW(BUILTIN_MODULE)] =
        {
            .name = "builtin.module",
            .summary = "Holds functions, globals and other modules.",
            .traits = OP_SYMBOL_TABLE | OP_ISOLATED | OP_SINGLE_BLOCK | OP_NO_TERMINATOR,
            .attributes = "sym_name: symbol-name?, sym_visibility: string?",
            .regions = "body",
            .default_dialect = "builtin",
            .syntax = "($sym_name^)? attr-dict-with-keyword $body",
            .verify = verify_module,
        },
    [ROW(BUILTIN_UNREALIZED_CONVERSION_CAST)] =
        {
            .name = "builtin.unrealized_conversion_cast",
            .summary = "Stands for a conversion between types that is yet to be resolved.",
            .traits = OP_NO_EFFECTS,
            .operands = "inputs: any...",
            .results = "outputs: any...",
            .syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
            .verify = verify_cast,
            .fold = fold_cast,
            .view = &(const ViewLike){.kind = VIEW_OTHER, .source = retyped_array},
            .bufferize = BUFFERIZABLE(.prepare = make_bridge, .replace = convert_retyping),
        },
};

const Dialect builtin_dialect = {.name = "builtin", .ops = ops, .op_count = COUNT_OF(ops)};

Value *unrealized_cast(Builder *b, Value *value, const Type *type) {
    return BUILD_VALUE(b, BUILTIN_UNREALIZED_CONVERSION_CAST, .operands = VALUES(value),
                       .result_types = TYPES(type));
}
