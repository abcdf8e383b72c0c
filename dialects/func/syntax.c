#include "dialects/func/syntax.h"

#include "dialects/core/ir/symbols.h"

/* A function's inputs or results. */
typedef struct Side {
    TypeList types;
    AttrList attributes; /* a dictionary for each */
    bool has_attributes;
    ArgumentList arguments;
    bool *is_variadic; /* NULL if it cannot be */
} Side;

static void push_entry(Context *context, Side *side, const Type *type, const Attr *attributes) {
    PUSH(context->scratch, &side->types, type);
    PUSH(context->scratch, &side->attributes,
         attributes ? attributes : dictionary_attr(context, (NamedAttrs){0}));
    side->has_attributes |= attributes != NULL;
}

static Status parse_unnamed(Parser *parser, void *side) {
    Context *context = parser_context(parser);
    const Type *type;
    NamedAttrList entries = {0};
    TRY(parse_type(parser, &type));
    TRY(parse_named_attrs(parser, &entries));
    push_entry(context, side, type,
               entries.count ? dictionary_attr(context, NAMED_OF(entries)) : NULL);
    return skip_location(parser);
}

static Status parse_input(Parser *parser, void *data) {
    Side *side = data;
    if (side->is_variadic && (*side->is_variadic = consume(parser, "...")))
        return next_is(parser, ")") ? STATUS_OK : parse_expected(parser, "')'");
    if (next_is(parser, "..."))
        return parse_error(parser, "a function cannot take a variable number of arguments");
    if (side->types.count ? !side->arguments.count : next_kind(parser) != TOKEN_VALUE)
        return parse_unnamed(parser, side);
    TRY(parse_argument(parser, NULL, &side->arguments));
    Argument last = side->arguments.items[side->arguments.count - 1];
    push_entry(parser_context(parser), side, last.type, last.attributes);
    return STATUS_OK;
}

static Status parse_results(Parser *parser, Side *side) {
    const Type *type;
    if (!consume(parser, "->"))
        return STATUS_OK;
    if (next_is(parser, "("))
        return parse_list(parser, PARENS, parse_unnamed, side);
    TRY(parse_type(parser, &type));
    push_entry(parser_context(parser), side, type, NULL);
    return STATUS_OK;
}

static const Type *finish_signature(Parser *parser, const Side *inputs, const Side *results) {
    Context *context = parser_context(parser);
    if (inputs->has_attributes)
        add_attr(parser, "arg_attrs", array_attr(context, ATTRS_OF(inputs->attributes)));
    if (results->has_attributes)
        add_attr(parser, "res_attrs", array_attr(context, ATTRS_OF(results->attributes)));
    return function_type(context, TYPES_OF(inputs->types), TYPES_OF(results->types));
}

Status parse_call_signature(Parser *parser, const Type **out) {
    Side inputs = {0}, results = {0};
    TRY(parse_list(parser, PARENS, parse_unnamed, &inputs));
    TRY(parse_results(parser, &results));
    *out = finish_signature(parser, &inputs, &results);
    return STATUS_OK;
}

Status parse_signature_and_body(Parser *parser, OpState *state, bool *is_variadic) {
    Context *context = parser_context(parser);
    const Attr *name;
    Side inputs = {.is_variadic = is_variadic}, results = {0};
    TRY(parse_symbol_name(parser, &name));
    TRY(parse_list(parser, PARENS, parse_input, &inputs));
    TRY(parse_results(parser, &results));
    TRY(parse_attr_dict_with_keyword(parser));
    add_attr(parser, "sym_name", name);
    add_attr(parser, "function_type", type_attr(finish_signature(parser, &inputs, &results)));
    if (!next_is(parser, "{"))
        return STATUS_OK;
    Region *body = region_at(parser, 0);
    TRY(parse_region(parser, body, &inputs.arguments));
    if (!body->first)
        return error_at(context, STATUS_INVALID, state->location,
                        "'%s' has an empty body; is a 'return' missing?", state->info->name);
    return STATUS_OK;
}

Status parse_function(Parser *parser, OpState *state) {
    const Attr *visibility = NULL;
    TRY(parse_visibility(parser, &visibility));
    TRY(parse_signature_and_body(parser, state, NULL));
    if (visibility)
        add_attr(parser, "sym_visibility", visibility);
    return STATUS_OK;
}

static void print_side(Printer *printer, Types types, const Attr *attributes, const Block *entry) {
    print(printer, "(");
    for (size_t i = 0; i < types.count; i++) {
        print(printer, i ? ", " : "");
        if (entry)
            print(printer, "%v: ", argument(entry, i));
        print(printer, "%t", types.items[i]);
        if (attributes)
            print_named_attrs(printer, attributes->items.items[i]->entries);
    }
}

void print_signature_and_body(Printer *printer, const Op *op, const char *elided) {
    const Attr *result_attrs = op_attr(op, "res_attrs");
    const Type *type = signature_of(op);
    print_symbol_name(printer, symbol_name(op));
    print_side(printer, type->inputs, op_attr(op, "arg_attrs"), body_of(op, 0));
    print(printer, "%s)", !type->is_variadic ? "" : type->inputs.count ? ", ..." : "...");
    if (result_attrs && type->results.count) {
        print(printer, " -> ");
        print_side(printer, type->results, result_attrs, NULL);
        print(printer, ")");
    } else {
        print_arrow_types(printer, type->results);
    }
    print_attr_dict_with_keyword(printer, op, elided);
    if (is_declaration(op))
        return;
    print(printer, " ");
    print_region(printer, &op->regions[0], WITHOUT_ENTRY_LABEL);
}

void print_function(Printer *printer, const Op *op) {
    const Attr *visibility = op_attr(op, "sym_visibility");
    print(printer, visibility ? " %s " : " ", visibility ? visibility->text.data : NULL);
    print_signature_and_body(printer, op,
                             "sym_name sym_visibility function_type arg_attrs res_attrs");
}

static Status verify_dictionaries(const Op *op, const char *name, size_t wanted) {
    const Attr *list = op_attr(op, name);
    if (list && list->items.count != wanted)
        return op_error(op, "needs %zu dictionaries in '%s', but has %zu", wanted, name,
                        list->items.count);
    for (size_t i = 0; list && i < wanted; i++) {
        NamedAttrs entries = list->items.items[i]->entries;
        for (size_t j = 0; j < entries.count; j++)
            if (!strchr(entries.items[j].name, '.'))
                return op_error(op,
                                "attribute '%s' of an argument or result needs a dialect's prefix",
                                entries.items[j].name);
    }
    return STATUS_OK;
}

Status verify_signature_attributes(const Op *op) {
    TRY(verify_dictionaries(op, "arg_attrs", signature_of(op)->inputs.count));
    return verify_dictionaries(op, "res_attrs", signature_of(op)->results.count);
}
