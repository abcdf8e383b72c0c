/* The custom forms of reduce and while. */
#include "dialects/stablehlo/hooks.h"

/* Whether a reduce may name the op after `applies`, in place of a body. */
static bool may_be_applied(const OpInfo *info) {
    return info->dialect == &stablehlo_dialect && info->def->traits & OP_COMMUTATIVE;
}

/* `(%input init: %init), ...`, as the inputs and then the inits. */
static Status parse_reduced(Parser *parser, OperandList *out) {
    Arena *scratch = parser_context(parser)->scratch;
    OperandList inits = {0};
    do {
        Operand input, init;
        TRY(expect(parser, "("));
        TRY(parse_operand(parser, &input));
        TRY(expect(parser, "init"));
        TRY(expect(parser, ":"));
        TRY(parse_operand(parser, &init));
        TRY(expect(parser, ")"));
        PUSH(scratch, out, input);
        PUSH(scratch, &inits, init);
    } while (consume(parser, ",") || next_is(parser, "("));
    for (size_t i = 0; i < inits.count; i++)
        PUSH(scratch, out, inits.items[i]);
    return STATUS_OK;
}

/* `reducer(%a: type, %b: type) ... { }`. The block takes the first of each pair, then the seconds.
 */
static Status parse_reducer(Parser *parser) {
    ArgumentList sides[2] = {0};
    TRY(expect(parser, "reducer"));
    while (consume(parser, "("))
        for (size_t i = 0; i < 2; i++) {
            TRY(parse_argument(parser, NULL, &sides[i]));
            TRY(expect(parser, i ? ")" : ","));
        }
    for (size_t i = 0; i < sides[1].count; i++)
        PUSH(parser_context(parser)->scratch, &sides[0], sides[1].items[i]);
    return parse_region(parser, region_at(parser, 0), &sides[0]);
}

static void build_reducer(Parser *parser, Location location, OpCode code, const Type *input) {
    const Type *scalar = is_tensor(input) ? tensor_type((Ints){0}, input->element) : input;
    Block *block = block_create(scalar->context, TYPES(scalar, scalar));
    block_insert(block, region_at(parser, 0), NULL);
    Builder b = builder_at_end(scalar->context, block, location);
    Op *applied = BUILD(&b, code, .operands = arguments_of(block), .result_types = TYPES(scalar));
    BUILD(&b, STABLEHLO_RETURN, .operands = applied->results);
}

Status parse_hlo_reduce(Parser *parser, OpState *state) {
    OperandList operands = {0};
    IntList dims = {0};
    const OpInfo *applied = NULL;
    const Type *type;
    TRY(parse_reduced(parser, &operands));
    if (consume(parser, "applies")) {
        Location location = parser_location(parser);
        TRY(parse_op_name(parser, &applied));
        if (!may_be_applied(applied))
            return error_at(parser_context(parser), STATUS_INVALID, location,
                            "'%s' is not a commutative op of StableHLO, so it needs a 'reducer'",
                            applied->name);
    }
    TRY(expect(parser, "across"));
    TRY(expect(parser, "dimensions"));
    TRY(expect(parser, "="));
    TRY(parse_integers(parser, SQUARES, &dims));
    TRY(parse_attr_dict(parser));
    add_attr(parser, "dimensions", i64_array_attr(parser_context(parser), INTS_OF(dims)));
    TRY(expect(parser, ":"));
    TRY(parse_function_type(parser, &type));
    TRY(add_operands(parser, 0, operands, type->inputs));
    add_results(parser, type->results);
    if (!applied)
        return parse_reducer(parser);
    build_reducer(parser, state->location, applied->code, type->inputs.items[0]);
    return STATUS_OK;
}

/* The op that is the whole of a reduce's body, if `applies` can stand for it; else NULL. */
static const Op *applied_op(const Op *reduce) {
    const Block *body = body_of(reduce, 0);
    const Op *op = body->first;
    const Type *scalar = tensor_type((Ints){0}, reduce->operands.items[0]->type->element);
    bool is_whole = op->next == body->last && may_be_applied(op->info) && !op->attributes.count &&
                    !body->last->attributes.count &&
                    values_equal(op->operands, arguments_of(body)) &&
                    values_equal(op->results, body->last->operands);
    return is_whole && types_equal(types_of(op->operands), TYPES(scalar, scalar)) &&
                   result_of(op)->type == scalar
               ? op
               : NULL;
}

void print_hlo_reduce(Printer *printer, const Op *op) {
    size_t count = op->operands.count / 2;
    const Op *applied = applied_op(op);
    for (size_t i = 0; i < count; i++)
        print(printer, "%s(%v init: %v)", i ? ", " : "", op->operands.items[i],
              op->operands.items[count + i]);
    if (applied)
        print(printer, " applies %s", op_name(applied));
    print(printer, " across dimensions = [%D]", op_ints(op, "dimensions"));
    print_attr_dict(printer, op, "dimensions");
    print(printer, " : ");
    print_function_type(printer, types_of(op->operands), types_of(op->results));
    if (applied)
        return;
    print_newline(printer);
    print(printer, " reducer");
    for (size_t i = 0; i < count; i++) {
        const Block *body = body_of(op, 0);
        print(printer, "(");
        print_arguments(printer, VALUES(argument(body, i), argument(body, count + i)));
        print(printer, ") ");
    }
    print_region(printer, &op->regions[0], WITHOUT_ENTRY_LABEL);
}

/* One list of names serves both regions. */
Status parse_hlo_while(Parser *parser, UNUSED OpState *state) {
    ArgumentList arguments = {0};
    OperandList inits = {0};
    TypeList types = {0};
    TRY(parse_assignments(parser, &arguments, &inits));
    if (inits.count) {
        TRY(expect(parser, ":"));
        TRY(parse_types(parser, BARE, &types));
    }
    TRY(add_operands(parser, 0, inits, TYPES_OF(types)));
    TRY(type_arguments(parser, &arguments, 0, TYPES_OF(types)));
    add_results(parser, TYPES_OF(types));
    TRY(parse_attr_dict_with_keyword(parser));
    TRY(expect(parser, "cond"));
    TRY(parse_region(parser, region_at(parser, HLO_WHILE_COND), &arguments));
    TRY(expect(parser, "do"));
    return parse_region(parser, region_at(parser, HLO_WHILE_BODY), &arguments);
}

bool hlo_while_changes_types(const Op *op) {
    Types types = types_of(op->operands);
    return !types_equal(types, types_of(op->results)) ||
           !types_equal(types, types_of(arguments_of(body_of(op, HLO_WHILE_COND)))) ||
           !types_equal(types, types_of(arguments_of(body_of(op, HLO_WHILE_BODY))));
}

void print_hlo_while(Printer *printer, const Op *op) {
    Values arguments = arguments_of(body_of(op, HLO_WHILE_COND));
    print_assignments(printer, arguments, op->operands);
    if (op->operands.count)
        print(printer, " : %Y", op->operands);
    print_attr_dict_with_keyword(printer, op, NULL);
    print_newline(printer);
    print(printer, "cond ");
    print_region(printer, &op->regions[HLO_WHILE_COND], WITHOUT_ENTRY_LABEL);
    print(printer, " do ");
    share_names(printer, arguments, arguments_of(body_of(op, HLO_WHILE_BODY)));
    print_region(printer, &op->regions[HLO_WHILE_BODY], WITHOUT_ENTRY_LABEL);
}
