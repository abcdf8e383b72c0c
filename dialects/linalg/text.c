/* The custom forms of the structured ops. */
#include "dialects/core/text/printer.h"
#include "dialects/linalg/form.h"

typedef struct OperandTypes {
    TypeList inputs, outputs;
} OperandTypes;

static Status parse_group(Parser *parser, const char *keyword, size_t group, TypeList *types) {
    if (!consume(parser, keyword))
        return STATUS_OK;
    OperandList values = {0};
    TRY(expect(parser, "("));
    TRY(parse_typed_operands(parser, &values, types));
    TRY(expect(parser, ")"));
    return add_operands(parser, group, values, TYPES_OF(*types));
}

static Status parse_ins_outs(Parser *parser, OperandTypes *out) {
    *out = (OperandTypes){0};
    if (consume(parser, "<")) {
        TRY(parse_attr_dict(parser));
        TRY(expect(parser, ">"));
    }
    TRY(parse_attr_dict(parser));
    TRY(parse_group(parser, "ins", STRUCTURED_INPUTS, &out->inputs));
    return parse_group(parser, "outs", STRUCTURED_OUTPUTS, &out->outputs);
}

static void print_ins_outs(Printer *printer, const Op *op) {
    for (size_t group = STRUCTURED_INPUTS; group <= STRUCTURED_OUTPUTS; group++) {
        Values values = operands(op, group);
        if (values.count)
            print(printer, group == STRUCTURED_INPUTS ? " ins(%V : %Y)" : " outs(%V : %Y)", values,
                  values);
    }
}

static Status parse_results(Parser *parser) {
    TypeList types = {0};
    TRY(parse_arrow_types(parser, &types));
    add_results(parser, TYPES_OF(types));
    return STATUS_OK;
}

static Status parse_implied_body(Parser *parser, const OpState *state, const OperandTypes *types) {
    OpState known = {
        .info = state->info, .location = state->location, .attributes = added_attrs(parser)};
    return build_implied_body(&known, TYPES_OF(types->inputs), TYPES_OF(types->outputs),
                              region_at(parser, 0));
}

/* The custom form has strings where the attribute has enums. */
static Status read_iterator_names(Parser *parser, Location location) {
    Context *context = parser_context(parser);
    const Attr *names = added_attr(parser, "iterator_types");
    if (!attr_is(names, ATTR_ARRAY))
        return STATUS_OK;
    AttrList iterators = {0};
    for (size_t i = 0; i < names->items.count; i++) {
        const Attr *item = names->items.items[i];
        uint32_t value = ITERATOR_REDUCTION; /* which the older "window" was a kind of */
        if (item->kind == ATTR_STRING && !text_is(item->text, "window") &&
            !enum_value(&iterator_enum, item->text, &value))
            return error_at(context, STATUS_SYNTAX, location,
                            "an iterator type is \"parallel\" or \"reduction\", not %s",
                            attr_text(item));
        PUSH(context->scratch, &iterators,
             item->kind == ATTR_STRING ? enum_attr(context, &iterator_enum, value) : item);
    }
    add_attr(parser, "iterator_types", array_attr(context, ATTRS_OF(iterators)));
    return STATUS_OK;
}

Status parse_generic(Parser *parser, UNUSED OpState *state) {
    Location location = parser_location(parser);
    const Attr *traits;
    TRY(parse_attr(parser, NULL, &traits));
    if (traits->kind != ATTR_DICTIONARY)
        return error_at(parser_context(parser), STATUS_SYNTAX, location,
                        "expected a dictionary with indexing_maps and iterator_types");
    for (size_t i = 0; i < traits->entries.count; i++)
        add_attr(parser, traits->entries.items[i].name, traits->entries.items[i].value);
    TRY(read_iterator_names(parser, location));

    OperandTypes types;
    TRY(parse_ins_outs(parser, &types));
    if (consume(parser, "attrs")) {
        TRY(expect(parser, "="));
        TRY(parse_attr_dict(parser));
    }
    TRY(parse_region(parser, region_at(parser, 0), NULL));
    return parse_results(parser);
}

static const Attr *iterator_names(const Attr *iterators) {
    const Attr *names[MAX_LOOPS];
    for (size_t i = 0; i < iterators->items.count; i++) {
        const char *name = enum_keyword(&iterator_enum, (uint32_t)iterators->items.items[i]->bits);
        names[i] = string_attr(iterators->context, text_of(name));
    }
    return array_attr(iterators->context, (Attrs){names, iterators->items.count});
}

void print_generic(Printer *printer, const Op *op) {
    NamedAttrList own = {0}, others = {0};
    for (size_t i = 0; i < op->attributes.count; i++) {
        NamedAttr entry = op->attributes.items[i];
        if (strcmp(entry.name, "iterator_types") == 0)
            entry.value = iterator_names(entry.value);
        NamedAttrList *list = has_part(op->info, entry.name) ? &own : &others;
        PUSH(context_of(op)->scratch, list, entry);
    }
    print_named_attrs(printer, NAMED_OF(own));
    print_ins_outs(printer, op);
    if (others.count)
        print(printer, " attrs =");
    print_named_attrs(printer, NAMED_OF(others));
    print(printer, " ");
    print_region(printer, &op->regions[0], WITH_ENTRY_LABEL);
    print_arrow_types(printer, types_of(op->results));
}

Status parse_named(Parser *parser, OpState *state) {
    const Attr *kind = NULL, *maps;
    if (has_part(state->info, "kind")) {
        TRY(expect(parser, "kind"));
        TRY(expect(parser, "="));
        TRY(parse_enum(parser, &elementwise_kind_enum, &kind));
    }
    if (has_part(state->info, "indexing_maps") && consume(parser, "indexing_maps")) {
        TRY(expect(parser, "="));
        TRY(parse_attr(parser, NULL, &maps));
        add_attr(parser, "indexing_maps", maps);
    }
    OperandTypes types;
    TRY(parse_ins_outs(parser, &types));
    TRY(parse_attr_dict(parser));
    TRY(parse_results(parser));
    if (kind)
        add_attr(parser, "kind", kind);
    TRY(parse_implied_body(parser, state, &types));
    if (!added_attr(parser, "indexing_maps"))
        add_attr(parser, "indexing_maps",
                 usual_maps(state->info, types.inputs.count, types.outputs.items[0]));
    return STATUS_OK;
}

void print_named(Printer *printer, const Op *op) {
    const char *elided = "linalg.memoized_indexing_maps";
    if (has_part(op->info, "indexing_maps"))
        elided = "linalg.memoized_indexing_maps indexing_maps";
    if (op->code == LINALG_ELEMENTWISE) {
        elided = "linalg.memoized_indexing_maps indexing_maps kind";
        print(printer, " kind=%a", op_attr(op, "kind"));
    }
    const Attr *maps = own_attr(op->info, op->attributes, "indexing_maps");
    const Type *output = type_of(operand(op, STRUCTURED_OUTPUTS));
    if (maps && maps != usual_maps(op->info, op->operands.count - 1, output))
        print(printer, " indexing_maps = %a", maps);
    print_attr_dict(printer, op, elided);
    print_ins_outs(printer, op);
    print_arrow_types(printer, types_of(op->results));
}

/* `{ arith.addf {attributes} }`: a body of one op. The opening brace has been read. */
static Status parse_payload(Parser *parser, OpState *out) {
    Context *context = parser_context(parser);
    Location location = parser_location(parser);
    const OpInfo *info;
    TRY(parse_op_name(parser, &info));
    if (info->has_segments || info->def->regions || info->def->successors ||
        (info->def->traits & OP_INTERNAL))
        return error_at(context, STATUS_INVALID, location, "'%s' cannot be a body by itself",
                        info->name);
    NamedAttrList attributes = {0};
    TRY(parse_named_attrs(parser, &attributes));
    *out = (OpState){.info = info, .location = location, .attributes = NAMED_OF(attributes)};
    return expect(parser, "}");
}

/* A map's payload takes the inputs; a reduction's takes the output before them. */
static Status build_payload(Parser *parser, OpState payload, const OperandTypes *types,
                            bool reduces) {
    Context *context = parser_context(parser);
    if (types->outputs.count != 1)
        return error_at(context, STATUS_INVALID, payload.location,
                        "a body of one op needs 1 output, got %zu", types->outputs.count);
    Block *body = add_body(context, region_at(parser, 0), TYPES_OF(types->inputs));
    Value *output = add_argument(body, body_type(types->outputs.items[0]));
    Values inputs = values_slice(arguments_of(body), 0, types->inputs.count);
    payload.operands = reduces ? values_join(context, VALUES(output), inputs) : inputs;
    payload.result_types = TYPES(type_of(output));
    Op *op = op_create(&payload);
    op_insert(op, body, NULL);
    Builder b = builder_at_end(context, body, payload.location);
    BUILD(&b, LINALG_YIELD, .operands = op->results);
    return STATUS_OK;
}

/* The name of the op's list of dimensions, or NULL. */
static const char *dimension_list(const OpInfo *info) {
    const Parts *attributes = &info->parts[PART_ATTRIBUTE];
    return attributes->count ? attributes->items[0].name : NULL;
}

Status parse_primitive(Parser *parser, OpState *state) {
    Context *context = parser_context(parser);
    bool is_written = form_of(state->info)->body == BODY_WRITTEN;
    OpState payload = {0};
    if (is_written && consume(parser, "{"))
        TRY(parse_payload(parser, &payload));
    OperandTypes types;
    TRY(parse_ins_outs(parser, &types));
    add_results(parser, tensor_types(context, TYPES_OF(types.outputs)));
    const char *list = dimension_list(state->info);
    if (list) {
        IntList dims = {0};
        TRY(expect(parser, list));
        TRY(expect(parser, "="));
        TRY(parse_integers(parser, SQUARES, &dims));
        add_attr(parser, list, i64_array_attr(context, INTS_OF(dims)));
    }
    TRY(parse_attr_dict(parser));

    if (!is_written)
        return parse_implied_body(parser, state, &types);
    if (payload.info)
        return build_payload(parser, payload, &types, state->info->code == LINALG_REDUCE);
    ArgumentList arguments = {0};
    TRY(parse_arguments(parser, PARENS, NULL, &arguments));
    return parse_region(parser, region_at(parser, 0), &arguments);
}

void print_primitive(Printer *printer, const Op *op) {
    const char *list = dimension_list(op->info);
    print_ins_outs(printer, op);
    if (list)
        print(printer, " %s = [%D]", list, op_ints(op, list));
    print_attr_dict(printer, op, list);
    if (form_of(op->info)->body != BODY_WRITTEN)
        return;
    print(printer, " (");
    print_arguments(printer, arguments_of(body_of(op, 0)));
    print(printer, ") ");
    print_region(printer, &op->regions[0], WITHOUT_ENTRY_LABEL);
}
