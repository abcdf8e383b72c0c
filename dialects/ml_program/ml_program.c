#include "dialects/ml_program/ml_program.h"

#include "dialects/core/ir/symbols.h"
#include "dialects/core/ops/rules.h"
#include "dialects/core/text/syntax.h"

/* `private mutable @name(value) : type {attributes}` */
static Status parse_global(Parser *parser, UNUSED OpState *state) {
    Context *context = parser_context(parser);
    const Attr *name, *value = NULL;
    const Type *type;
    Text visibility;
    if (!next_is(parser, "public") && !next_is(parser, "private") && !next_is(parser, "nested"))
        return parse_expected(parser, "'public', 'private' or 'nested'");
    TRY(parse_keyword(parser, &visibility));
    add_attr(parser, "sym_visibility", string_attr(context, visibility));
    add_attr(parser, "is_mutable", consume(parser, "mutable") ? unit_attr(context) : NULL);
    TRY(parse_symbol_name(parser, &name));
    if (consume(parser, "(")) {
        TRY(parse_attr(parser, NULL, &value));
        TRY(expect(parser, ")"));
    }
    TRY(parse_colon_type(parser, &type));
    add_attr(parser, "sym_name", name);
    add_attr(parser, "value", value);
    add_attr(parser, "type", type_attr(type));
    return parse_attr_dict(parser);
}

static void print_global(Printer *printer, const Op *op) {
    const Attr *visibility = op_attr(op, "sym_visibility");
    print(printer, " %s %s", visibility ? visibility->text.data : "public",
          op_attr(op, "is_mutable") ? "mutable " : "");
    print_symbol_name(printer, symbol_name(op));
    if (op_attr(op, "value"))
        print(printer, "(%a)", op_attr(op, "value"));
    print(printer, " : %t", op_attr(op, "type")->type);
    print_attr_dict(printer, op, "sym_name sym_visibility is_mutable value type");
}

static Status verify_global(const Op *op) {
    if (!op_attr(op, "is_mutable") && !op_attr(op, "value"))
        return op_error(op, "needs a value, since it is not mutable");
    return STATUS_OK;
}

static Status verify_global_use(const Op *op, const Op *global) {
    if (!op_is(global, ML_PROGRAM_GLOBAL))
        return op_error(op, "needs an ml_program.global, but @%.*s is a '%s'",
                        TEXT_ARG(symbol_name(global)), op_name(global));
    bool is_store = op_is(op, ML_PROGRAM_GLOBAL_STORE), is_mutable = op_attr(global, "is_mutable");
    if (is_store ? !is_mutable : is_mutable && op_is(op, ML_PROGRAM_GLOBAL_LOAD_CONST))
        return op_error(op, "needs a global that is %smutable", is_store ? "" : "not ");
    const Type *wanted = op_attr(global, "type")->type;
    const Type *given = type_of(is_store ? operand(op, 0) : result_of(op));
    if (wanted != given)
        return op_error(op, "needs the global's type %s, got %s", type_text(wanted),
                        type_text(given));
    return STATUS_OK;
}

#define GLOBAL_USE .attributes = "global: nested-symbol", .verify_symbol_use = verify_global_use
#define GLOBAL_LOAD                                                                                \
    GLOBAL_USE, .results = "result: any", .syntax = "$global `:` type($result) attr-dict"

/* clang-format off */
static const OpDef ops[] = {
    [ROW(ML_PROGRAM_GLOBAL)] = {
        .name = "ml_program.global", .summary = "Defines a value that lives as long as the module.",
        .traits = OP_SYMBOL,
        .attributes = "sym_name: symbol-name, type: type, is_mutable: unit?, value: any?, "
                      "sym_visibility: string?",
        .parse = parse_global, .print = print_global, .verify = verify_global,
    },
    [ROW(ML_PROGRAM_GLOBAL_LOAD)] = {
        .name = "ml_program.global_load", .summary = "Gives what a global holds now.", GLOBAL_LOAD,
    },
    [ROW(ML_PROGRAM_GLOBAL_LOAD_CONST)] = {
        .name = "ml_program.global_load_const", .summary = "Gives what an immutable global holds.",
        .traits = OP_NO_EFFECTS, GLOBAL_LOAD,
    },
    [ROW(ML_PROGRAM_GLOBAL_STORE)] = {
        .name = "ml_program.global_store", .summary = "Replaces what a mutable global holds.",
        GLOBAL_USE, .operands = "value: any",
        .syntax = "$global `=` $value `:` type($value) attr-dict",
    },
};
/* clang-format on */

const Dialect ml_program_dialect = {
    .name = "ml_program",
    .ops = ops,
    .op_count = COUNT_OF(ops),
};
