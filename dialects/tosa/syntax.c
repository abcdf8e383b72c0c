/* The custom forms of TOSA that no syntax string can say. */
#include "dialects/core/ir/symbols.h"
#include "dialects/tosa/hooks.h"

/* An enum's value may be a bare keyword here: {mode = BILINEAR}. */
static Status parse_entry(Parser *parser, void *state) {
    Context *context = parser_context(parser);
    Text name;
    TRY(next_kind(parser) == TOKEN_STRING ? parse_string(parser, &name)
                                          : parse_keyword(parser, &name));
    if (!name.length || memchr(name.data, 0, name.length))
        return parse_error(parser, "an attribute's name cannot be empty or hold a NUL");
    const char *key = intern(context, name);
    if (added_attr(parser, key))
        return parse_error(parser, "the attribute '%s' is given twice", key);
    const Part *part = find_part(((OpState *)state)->info, name);
    const Attr *value = unit_attr(context);
    if (consume(parser, "="))
        TRY(part && part->enum_def ? parse_enum(parser, part->enum_def, &value)
                                   : parse_attr(parser, NULL, &value));
    add_attr(parser, key, value);
    return STATUS_OK;
}

/* It takes any number of operands, since older MLIR had attributes in the place of some. */
Status parse_tosa_op(Parser *parser, OpState *state) {
    OperandList operands = {0};
    TRY(parse_operands(parser, BARE, &operands));
    if (next_is(parser, "{"))
        TRY(parse_list(parser, BRACES, parse_entry, state));
    return parse_op_type(parser, operands);
}

/* `%condition (%a = %x) : type (types) -> types { ... } else { ... }`. Until LLVM 20 the types of
 * the results alone followed the condition. Each region names its arguments again. */
Status parse_tosa_if(Parser *parser, UNUSED OpState *state) {
    Operand condition;
    ArgumentList names = {0};
    OperandList inputs = {0};
    TypeList input_types = {0}, result_types = {0};
    const Type *type = tensor_type((Ints){0}, bool_type(parser_context(parser)));
    TRY(parse_operand(parser, &condition));
    if (next_is(parser, "("))
        TRY(parse_assignments(parser, &names, &inputs));
    if (consume(parser, ":"))
        TRY(parse_type(parser, &type));
    TRY(parse_types(parser, OPTIONAL_PARENS, &input_types));
    TRY(parse_arrow_types(parser, &result_types));
    add_results(parser, TYPES_OF(result_types));
    TRY(add_operand(parser, 0, condition, type));
    TRY(add_operands(parser, 1, inputs, TYPES_OF(input_types)));
    TRY(parse_region(parser, region_at(parser, 0), NULL));
    TRY(expect(parser, "else"));
    TRY(parse_region(parser, region_at(parser, 1), NULL));
    return parse_attr_dict(parser);
}

/* Upstream reads neither an empty yield nor a missing one, and wants a name for each input. */
bool tosa_needs_generic_form(const Op *op) {
    if (op_is(op, TOSA_YIELD))
        return !op->operands.count;
    return !op->results.count ||
           body_of(op, 0)->arguments.count + op_is(op, TOSA_COND_IF) != op->operands.count;
}

void print_tosa_if(Printer *printer, const Op *op) {
    Values inputs = operands(op, 1);
    print(printer, " %v ", operand(op, 0));
    if (inputs.count) {
        print_assignments(printer, arguments_of(body_of(op, 0)), inputs);
        print(printer, " : %y (%Y)", operand(op, 0), inputs);
    } else {
        print(printer, ": %y", operand(op, 0));
    }
    print(printer, " -> (%Y) ", op->results);
    print_region(printer, &op->regions[0], WITH_ENTRY_LABEL);
    print(printer, " else ");
    print_region(printer, &op->regions[1], WITH_ENTRY_LABEL);
    print_attr_dict(printer, op, NULL);
}

/* `(%a = %x) : (types) -> types { ... } do { ... }` */
Status parse_tosa_while(Parser *parser, UNUSED OpState *state) {
    ArgumentList arguments = {0};
    OperandList inputs = {0};
    const Type *type;
    if (next_is(parser, "("))
        TRY(parse_assignments(parser, &arguments, &inputs));
    TRY(expect(parser, ":"));
    TRY(parse_function_type(parser, &type));
    add_results(parser, type->results);
    TRY(add_operands(parser, 0, inputs, type->inputs));
    TRY(type_arguments(parser, &arguments, 0, type->inputs));
    TRY(parse_region(parser, region_at(parser, 0), &arguments));
    TRY(expect(parser, "do"));
    TRY(parse_region(parser, region_at(parser, 1), NULL));
    return parse_attr_dict_with_keyword(parser);
}

void print_tosa_while(Printer *printer, const Op *op) {
    print(printer, " ");
    print_assignments(printer, arguments_of(body_of(op, 0)), op->operands);
    print(printer, " : ");
    print_function_type(printer, types_of(op->operands), types_of(op->results));
    print(printer, " ");
    print_region(printer, &op->regions[0], WITHOUT_ENTRY_LABEL);
    print(printer, " do ");
    print_region(printer, &op->regions[1], WITH_ENTRY_LABEL);
    print_attr_dict_with_keyword(printer, op, NULL);
}

/* `@name = dense<...> : type`, or `@name : type` */
Status parse_tosa_variable(Parser *parser, UNUSED OpState *state) {
    Context *context = parser_context(parser);
    const Attr *name, *value = NULL;
    const Type *type = NULL;
    TRY(parse_symbol_name(parser, &name));
    TRY(parse_attr_dict(parser));
    TRY(consume(parser, "=") ? parse_attr(parser, NULL, &value) : parse_colon_type(parser, &type));
    type = value ? value->type : type;
    if (!type || !is_tensor(type) || type->is_unranked)
        return parse_error(parser, "a variable must be a ranked tensor");
    AttrList sizes = {0};
    for (size_t d = 0; d < rank_of(type); d++)
        PUSH(context->scratch, &sizes,
             index_attr(context, size_of_dim(type, d) == DYNAMIC ? -1 : size_of_dim(type, d)));
    const Type *list = tensor_type(INTS((int64_t)sizes.count), index_type(context));
    add_attr(parser, "sym_name", name);
    add_attr(parser, "var_shape", dense_attr_of(list, ATTRS_OF(sizes)));
    add_attr(parser, "type", type_attr(type->element));
    add_attr(parser, "initial_value", value);
    return STATUS_OK;
}

void print_tosa_variable(Printer *printer, const Op *op) {
    print(printer, " ");
    print_symbol_name(printer, symbol_name(op));
    print_attr_dict(printer, op, "sym_name var_shape type initial_value");
    if (op_attr(op, "initial_value"))
        print(printer, " = %a", op_attr(op, "initial_value"));
    else
        print(printer, " : %t", tosa_variable_type(op));
}
