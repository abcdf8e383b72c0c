#include "dialects/bufferization/bufferization.h"

#include "dialects/bufferization/interfaces.h"
#include "dialects/core/text/syntax.h"
#include "dialects/memref/shared.h"
#include "dialects/tensor/hooks.h"

static Status verify_alloc_tensor(const Op *op) {
    Values sizes = operands(op, ALLOC_TENSOR_SIZES);
    if (!operand(op, ALLOC_TENSOR_COPY))
        return verify_dynamic_sizes(op, result_type(op), sizes);
    return sizes.count ? op_error(op, "takes no sizes beside a tensor to copy") : STATUS_OK;
}

static Status verify_clone(const Op *op) {
    if (source_type(op) != result_type(op) && !memrefs_compatible(source_type(op), result_type(op)))
        return op_error(op, "cannot clone %s as %s", type_text(source_type(op)),
                        type_text(result_type(op)));
    return STATUS_OK;
}

static Status verify_dealloc(const Op *op) {
    if (operands(op, DEALLOC_MEMREFS).count != operands(op, DEALLOC_CONDITIONS).count)
        return op_error(op, "needs a condition for each memref");
    if (operands(op, DEALLOC_RETAINED).count != op->results.count)
        return op_error(op, "needs a result for each memref that it retains");
    return STATUS_OK;
}

static Status verify_materialize(const Op *op) {
    const Type *dest = type_of(operand(op, MATERIALIZE_DEST));
    if (!types_equal(types_of(op->results), is_tensor(dest) ? TYPES(dest) : NO_TYPES))
        return op_error(op, "needs a result of its destination's type if that is a tensor, "
                            "and else none");
    if (is_memref(dest) != (op_attr(op, "writable") != NULL))
        return op_error(op, "must say 'writable' if and only if its destination is a memref");
    if (is_tensor(dest) && op_attr(op, "restrict"))
        return op_error(op, "may say 'restrict' only of a memref");
    if (source_type(op)->is_unranked != dest->is_unranked)
        return op_error(op, "needs a source and a destination of one rank");
    TRY(verify_same_element(op, source_type(op), dest));
    return verify_same_shape(op, source_type(op), dest);
}

static Status verify_bridge(const Op *op) {
    const Type *from = source_type(op), *to = result_type(op);
    if (from->is_unranked != to->is_unranked || !ints_equal(from->shape, to->shape))
        return op_error(op, "must keep the shape, got %s and %s", type_text(from), type_text(to));
    return verify_same_element(op, from, to);
}

/* The text gives no types for the results: each is an i1. */
static Status parse_dealloc(Parser *parser, UNUSED OpState *state) {
    const Type *flag = bool_type(parser_context(parser));
    OperandList buffers = {0}, conditions = {0}, retained = {0};
    TypeList types = {0}, retained_types = {0};
    if (consume(parser, "(")) {
        TRY(parse_typed_operands(parser, &buffers, &types));
        TRY(expect(parser, ")"));
        TRY(expect(parser, "if"));
        TRY(parse_operands(parser, PARENS, &conditions));
    }
    if (consume(parser, "retain")) {
        TRY(expect(parser, "("));
        TRY(parse_typed_operands(parser, &retained, &retained_types));
        TRY(expect(parser, ")"));
    }
    for (size_t i = 0; i < retained.count; i++)
        add_result(parser, flag);
    TRY(add_operands(parser, DEALLOC_MEMREFS, buffers, TYPES_OF(types)));
    TRY(add_operands_of_type(parser, DEALLOC_CONDITIONS, conditions, flag));
    TRY(add_operands(parser, DEALLOC_RETAINED, retained, TYPES_OF(retained_types)));
    return parse_attr_dict(parser);
}

static void print_dealloc(Printer *printer, const Op *op) {
    Values buffers = operands(op, DEALLOC_MEMREFS), retained = operands(op, DEALLOC_RETAINED);
    if (buffers.count)
        print(printer, " (%V : %Y) if (%V)", buffers, buffers, operands(op, DEALLOC_CONDITIONS));
    if (retained.count)
        print(printer, " retain (%V : %Y)", retained, retained);
    print_attr_dict(printer, op, NULL);
}

/* clang-format off */
static const OpDef ops[] = {
    [ROW(BUFFERIZATION_ALLOC_TENSOR)] = {
        .name = "bufferization.alloc_tensor",
        .summary = "Makes a tensor that is unspecified, or a copy of another.",
        .traits = OP_ALLOCATES | OP_MAY_TRAP,
        .operands = "sizes: index..., copy: same(result)?, size_hint: index?",
        .results = "result: ranked-tensor", .attributes = "memory_space: any?",
        .syntax = "`(` $sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? "
                  "attr-dict `:` type($result)",
        .verify = verify_alloc_tensor,
        .bufferize = &alloc_tensor_on_buffers, .check_shapes = check_new_tensor,
    },
    [ROW(BUFFERIZATION_CLONE)] = {
        .name = "bufferization.clone", .summary = "Copies a buffer into a new one.",
        .traits = OP_ALLOCATES | OP_READS | OP_MAY_TRAP, .operands = "source: memref",
        .results = "dest: memref", .syntax = CAST_SYNTAX, .verify = verify_clone,
        .check_shapes = check_cast,
    },
    [ROW(BUFFERIZATION_DEALLOC)] = {
        .name = "bufferization.dealloc",
        .summary = "Frees buffers whose conditions hold, but for those that it retains.",
        .operands = "memrefs: memref..., conditions: i1..., retained: memref...",
        .results = "owned: i1...", .parse = parse_dealloc, .print = print_dealloc,
        .verify = verify_dealloc,
    },
    [ROW(BUFFERIZATION_DEALLOC_TENSOR)] = {
        .name = "bufferization.dealloc_tensor",
        .summary = "Does nothing: a tensor is freed after its last use.",
        .traits = OP_NO_EFFECTS, .operands = "tensor: tensor",
        .syntax = "$tensor attr-dict `:` type($tensor)",
        .bufferize = BUFFERIZABLE(.prepare = op_erase),
    },
    [ROW(BUFFERIZATION_MATERIALIZE_IN_DESTINATION)] = {
        .name = "bufferization.materialize_in_destination",
        .summary = "Puts a tensor in a buffer, or in the buffer of another tensor.",
        .traits = OP_WRITES | OP_MAY_TRAP, .operands = "source: tensor, dest: tensor|memref",
        .results = "result: tensor?", .attributes = "restrict: unit?, writable: unit?",
        .syntax = "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest "
                  "attr-dict `:` functional-type(operands, results)",
        .verify = verify_materialize,
        .bufferize = &materialize_on_buffers, .check_shapes = check_copy,
    },
    [ROW(BUFFERIZATION_TO_BUFFER)] = {
        .name = "bufferization.to_buffer", .summary = "Gives a buffer that holds a tensor.",
        .traits = OP_ALLOCATES | OP_MAY_TRAP, .operands = "tensor: tensor",
        .results = "buffer: memref", .attributes = "read_only: unit?",
        .syntax = "$tensor (`read_only` $read_only^)? attr-dict "
                  "`:` type($tensor) `to` type($buffer)",
        .verify = verify_bridge,
        .view = VIEW_OF_KIND(VIEW_OTHER), .bufferize = &to_buffer_on_buffers,
    },
    [ROW(BUFFERIZATION_TO_TENSOR)] = {
        .name = "bufferization.to_tensor", .summary = "Gives what a buffer holds as a tensor.",
        .traits = OP_READS, .operands = "buffer: memref", .results = "result: tensor",
        .attributes = "restrict: unit?, writable: unit?",
        .syntax = "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict "
                  "`:` type($buffer) `to` type($result)",
        .verify = verify_bridge,
        .memory = MEMORY_ACCESS(.usage_of = usage_by_to_tensor), .view = VIEW_OF_KIND(VIEW_OTHER),
        .bufferize = &to_tensor_on_buffers,
    },
};
/* clang-format on */

const Dialect bufferization_dialect = {
    .name = "bufferization",
    .ops = ops,
    .op_count = COUNT_OF(ops),
};
