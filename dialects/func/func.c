#include "dialects/func/func.h"

#include "dialects/core/edit/rewriter.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/core/verify/verifier.h"
#include "dialects/func/syntax.h"

static Status verify_function(const Op *op) {
    if (is_declaration(op) && is_public(op))
        return op_error(op, "has no body, so it must be private: write 'func.func private'");
    return verify_signature_attributes(op);
}

static Status verify_is_function(const Op *op, const Op *definition) {
    if (op_is(definition, FUNC_FUNC))
        return STATUS_OK;
    return op_error(op, "needs a function, but names a '%s'", op_name(definition));
}

static Status verify_call_against(const Op *op, Values arguments, const Type *type) {
    TRY(verify_types_match(op, "argument", types_of(arguments), "the callee", type->inputs));
    return verify_types_match(op, "result", types_of(op->results), "the callee", type->results);
}

static Status verify_call(const Op *op, const Op *callee) {
    TRY(verify_is_function(op, callee));
    if (verify_call_against(op, op->operands, signature_of(callee)) == STATUS_OK)
        return STATUS_OK;
    return note_at(context_of(op), callee->location, "the callee is here");
}

static Status verify_call_indirect(const Op *op) {
    return verify_call_against(op, operands(op, CALL_INDIRECT_OPERANDS),
                               type_of(operand(op, CALL_INDIRECT_CALLEE)));
}

static Status verify_constant(const Op *op, const Op *function) {
    TRY(verify_is_function(op, function));
    return verify_types_match(op, "result", types_of(op->results), "the function",
                              TYPES(signature_of(function)));
}

static Status parse_call_indirect(Parser *parser, UNUSED OpState *state) {
    Operand callee;
    OperandList arguments = {0};
    const Type *type;
    TRY(parse_operand(parser, &callee));
    TRY(parse_operands(parser, PARENS, &arguments));
    TRY(parse_attr_dict(parser));
    TRY(expect(parser, ":"));
    TRY(parse_function_type(parser, &type));
    add_results(parser, type->results);
    TRY(add_operand(parser, CALL_INDIRECT_CALLEE, callee, type));
    return add_operands(parser, CALL_INDIRECT_OPERANDS, arguments, type->inputs);
}

static Match call_directly(Rewriter *rw, Op *op) {
    const Op *constant = defined_by(operand(op, CALL_INDIRECT_CALLEE), FUNC_CONSTANT);
    if (!constant)
        return no_match(rw, "the callee is not a constant");
    Op *call =
        BUILD(build_before(rw, op), FUNC_CALL, .operands = operands(op, CALL_INDIRECT_OPERANDS),
              .result_types = types_of(op->results),
              .attributes = NAMED({"callee", op_attr(constant, "value")}));
    op_replace(op, call->results);
    return MATCH_REWROTE;
}

#define CALL_ATTRIBUTES "arg_attrs: dictionary-list?, res_attrs: dictionary-list?"

static const OpDef ops[] = {
    [ROW(FUNC_CALL)] =
        {
            .name = "func.call",
            .summary = "Calls a function by name.",
            .traits = OP_CALL,
            .operands = "operands: any...",
            .results = "results: any...",
            .attributes = "callee: symbol, " CALL_ATTRIBUTES ", no_inline: unit?",
            .syntax =
                "$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
            .verify_symbol_use = verify_call,
            .cost = COST_UNBOUNDED,
        },
    [ROW(FUNC_CALL_INDIRECT)] =
        {
            .name = "func.call_indirect",
            .summary = "Calls a function value.",
            .traits = OP_INDIRECT_CALL,
            .operands = "callee: function, operands: any...",
            .results = "results: any...",
            .attributes = CALL_ATTRIBUTES,
            .syntax = "$callee `(` $operands `)` attr-dict `:` type($callee)",
            .parse = parse_call_indirect,
            .verify = verify_call_indirect,
            .cost = COST_UNBOUNDED,
        },
    [ROW(FUNC_CONSTANT)] =
        {
            .name = "func.constant",
            .summary = "A function as a value.",
            .traits = OP_NO_EFFECTS | OP_TAKES_ADDRESS,
            .results = "result: function",
            .attributes = "value: symbol",
            .syntax = "attr-dict $value `:` type($result)",
            .verify_symbol_use = verify_constant,
        },
    [ROW(FUNC_FUNC)] =
        {
            .name = "func.func",
            .summary = "Defines a function, or declares one that is defined elsewhere.",
            .traits = OP_FUNCTION | OP_SYMBOL | OP_ISOLATED | OP_STACK_SCOPE,
            .attributes = "sym_name: symbol-name, function_type: function-type, "
                          "sym_visibility: string?, " CALL_ATTRIBUTES ", no_inline: unit?",
            .regions = "body",
            .default_dialect = "func",
            .parse = parse_function,
            .print = print_function,
            .verify = verify_function,
        },
    [ROW(FUNC_RETURN)] =
        {
            .name = "func.return",
            .summary = "Leaves a function with its results.",
            .traits = OP_NO_EFFECTS | OP_TERMINATOR | OP_RETURN,
            .operands = "operands: any...",
            .parents = "func.func",
            .syntax = "attr-dict ($operands^ `:` type($operands))?",
        },
};

static const Pattern canonicalizations[] = {PATTERN(FUNC_CALL_INDIRECT, call_directly)};

const Dialect func_dialect = {
    .name = "func",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(canonicalizations),
};

Op *func_func(Builder *b, Text name, const Type *type, bool is_private) {
    const Attr *visibility = is_private ? string_attr(b->context, text_of("private")) : NULL;
    return BUILD(b, FUNC_FUNC,
                 .attributes =
                     NAMED({"sym_name", string_attr(b->context, name)},
                           {"function_type", type_attr(type)}, {"sym_visibility", visibility}));
}

Op *func_call(Builder *b, const Op *function, Values arguments) {
    return BUILD(b, FUNC_CALL, .operands = arguments,
                 .result_types = signature_of(function)->results,
                 .attributes = NAMED({"callee", symbol_attr(b->context, symbol_name(function))}));
}

Op *func_return(Builder *b, Values values) { return BUILD(b, FUNC_RETURN, .operands = values); }
