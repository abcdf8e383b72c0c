/* The custom forms of scf's ops, whose headers name their regions' arguments. */
#include "dialects/core/text/printer.h"
#include "dialects/scf/hooks.h"
#include "dialects/scf/regions.h"

static Status parse_results(Parser *p) {
    TypeList types = {0};
    TRY(parse_arrow_types(p, &types));
    add_results(p, TYPES_OF(types));
    return STATUS_OK;
}

Status parse_carried(Parser *p, const char *keyword, size_t group, ArgumentList *arguments) {
    if (!consume(p, keyword))
        return STATUS_OK;
    size_t first = arguments->count;
    OperandList initial = {0};
    TypeList types = {0};
    TRY(parse_assignments(p, arguments, &initial));
    TRY(parse_arrow_types(p, &types));
    TRY(type_arguments(p, arguments, first, TYPES_OF(types)));
    add_results(p, TYPES_OF(types));
    return add_operands(p, group, initial, TYPES_OF(types));
}

void print_carried(Printer *p, const char *keyword, Values arguments, Values initial) {
    if (!initial.count)
        return;
    print(p, " %s", keyword);
    print_assignments(p, arguments, initial);
    print(p, " -> (%Y)", initial);
}

Status parse_sole_region(Parser *p, const ArgumentList *arguments) {
    TRY(parse_region(p, region_at(p, 0), arguments));
    return parse_attr_dict(p);
}

void print_sole_region(Printer *p, const Op *op, const char *elided) {
    print(p, " ");
    print_region(p, &op->regions[0], WITHOUT_ENTRY_LABEL);
    print_attr_dict(p, op, elided);
}

Status parse_branches(Parser *p) {
    TRY(parse_results(p));
    TRY(parse_region(p, region_at(p, IF_THEN), NULL));
    if (consume(p, "else"))
        TRY(parse_region(p, region_at(p, IF_ELSE), NULL));
    return parse_attr_dict(p);
}

void print_branches(Printer *p, const Op *op, const char *elided) {
    if (op->results.count)
        print(p, " -> (%Y)", op->results);
    print(p, " ");
    print_region(p, &op->regions[IF_THEN], WITHOUT_ENTRY_LABEL);
    if (body_of(op, IF_ELSE)) {
        print(p, " else ");
        print_region(p, &op->regions[IF_ELSE], WITHOUT_ENTRY_LABEL);
    }
    print_attr_dict(p, op, elided);
}

Status scf_parse_execute_region(Parser *p, OpState *state UNUSED) {
    TRY(parse_results(p));
    if (consume(p, "no_inline"))
        add_attr(p, "no_inline", unit_attr(parser_context(p)));
    return parse_sole_region(p, NULL);
}

void scf_print_execute_region(Printer *p, const Op *op) {
    print_arrow_types(p, types_of(op->results));
    if (op_attr(op, "no_inline"))
        print(p, " no_inline");
    print_sole_region(p, op, "no_inline");
}

Status scf_parse_for(Parser *p, OpState *state UNUSED) {
    static const char *const introducers[] = {"=", "to", "step"};
    const Type *type = index_type(parser_context(p));
    if (consume(p, "unsigned"))
        add_attr(p, "unsignedCmp", unit_attr(parser_context(p)));
    ArgumentList arguments = {0};
    TRY(parse_argument(p, type, &arguments));
    Operand bounds[COUNT_OF(introducers)];
    for (size_t group = FOR_LOWER; group <= FOR_STEP; group++) {
        TRY(expect(p, introducers[group]));
        TRY(parse_operand(p, &bounds[group]));
    }
    TRY(parse_carried(p, "iter_args", FOR_INITS, &arguments));
    if (consume(p, ":"))
        TRY(parse_type(p, &type));
    arguments.items[0].type = type;
    for (size_t group = FOR_LOWER; group <= FOR_STEP; group++)
        TRY(add_operand(p, group, bounds[group], type));
    return parse_sole_region(p, &arguments);
}

void scf_print_for(Printer *p, const Op *op) {
    Values arguments = arguments_of(body_of(op, 0));
    Value *index = arguments.items[0];
    print(p, "%s %v = %v to %v step %v", op_attr(op, "unsignedCmp") ? " unsigned" : "", index,
          operand(op, FOR_LOWER), operand(op, FOR_UPPER), operand(op, FOR_STEP));
    print_carried(p, "iter_args", values_from(arguments, 1), operands(op, FOR_INITS));
    if (!is_index(type_of(index)))
        print(p, " : %y", index);
    print_sole_region(p, op, "unsignedCmp");
}

static Status parse_forall_bounds(Parser *p, const char *introducer, size_t group) {
    OperandList dynamic = {0};
    const Attr *fixed;
    TRY(expect(p, introducer));
    TRY(parse_mixed_list(p, PARENS, &dynamic, &fixed));
    add_attr(p, forall_static_names[group], fixed);
    return add_operands_of_type(p, group, dynamic, index_type(parser_context(p)));
}

static const Attr *repeated(Context *context, size_t count, int64_t value) {
    int64_t *items = NEW_ARRAY(context->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++)
        items[i] = value;
    return i64_array_attr(context, (Ints){items, count});
}

Status scf_parse_forall(Parser *p, OpState *state UNUSED) {
    Context *context = parser_context(p);
    ArgumentList arguments = {0};
    TRY(parse_arguments(p, PARENS, index_type(context), &arguments));
    if (next_is(p, "in")) {
        TRY(parse_forall_bounds(p, "in", FORALL_UPPER));
        add_attr(p, forall_static_names[FORALL_LOWER], repeated(context, arguments.count, 0));
        add_attr(p, forall_static_names[FORALL_STEP], repeated(context, arguments.count, 1));
    } else {
        TRY(parse_forall_bounds(p, "=", FORALL_LOWER));
        TRY(parse_forall_bounds(p, "to", FORALL_UPPER));
        TRY(parse_forall_bounds(p, "step", FORALL_STEP));
    }
    TRY(parse_carried(p, "shared_outs", FORALL_OUTPUTS, &arguments));
    return parse_sole_region(p, &arguments);
}

static void print_forall_bounds(Printer *p, const Op *op, const char *introducer, size_t group) {
    print(p, " %s ", introducer);
    print_mixed_list(p, PARENS, operands(op, group), op_ints(op, forall_static_names[group]));
}

void scf_print_forall(Printer *p, const Op *op) {
    Values indices = indices_of(op);
    print(p, " (%V)", indices);
    if (op_attr(op, "staticLowerBound") == repeated(context_of(op), indices.count, 0) &&
        op_attr(op, "staticStep") == repeated(context_of(op), indices.count, 1)) {
        print_forall_bounds(p, op, "in", FORALL_UPPER);
    } else {
        print_forall_bounds(p, op, "=", FORALL_LOWER);
        print_forall_bounds(p, op, "to", FORALL_UPPER);
        print_forall_bounds(p, op, "step", FORALL_STEP);
    }
    print_carried(p, "shared_outs", forall_shared(op), operands(op, FORALL_OUTPUTS));
    print_sole_region(p, op, "staticLowerBound staticUpperBound staticStep");
}

Status scf_parse_if(Parser *p, OpState *state UNUSED) {
    Operand condition;
    TRY(parse_operand(p, &condition));
    TRY(add_operand(p, 0, condition, bool_type(parser_context(p))));
    return parse_branches(p);
}

void scf_print_if(Printer *p, const Op *op) {
    print(p, " %v", operand(op, 0));
    print_branches(p, op, NULL);
}

/* Upstream wants the yields of a switch written out, so its row has no implicit terminator. */
static Status parse_case_region(Parser *p, size_t index) {
    Context *context = parser_context(p);
    Location location = parser_location(p);
    Region *region = region_at(p, index);
    TRY(parse_region(p, region, NULL));
    if (!region->first)
        block_insert(block_create(context, NO_TYPES), region, NULL);
    if (!terminator_of(region->last)) {
        Builder b = builder_at_end(context, region->last, location);
        build_op(&b, SCF_YIELD, (OpState){0});
    }
    return STATUS_OK;
}

Status scf_parse_index_switch(Parser *p, OpState *state UNUSED) {
    Context *context = parser_context(p);
    Operand argument;
    TRY(parse_operand(p, &argument));
    TRY(add_operand(p, 0, argument, index_type(context)));
    TRY(parse_attr_dict(p));
    TypeList types = {0};
    if (consume(p, "->"))
        TRY(parse_types(p, BARE, &types));
    add_results(p, TYPES_OF(types));
    IntList cases = {0};
    while (consume(p, "case")) {
        int64_t value;
        TRY(parse_integer(p, &value));
        TRY(parse_case_region(p, INDEX_SWITCH_FIRST_CASE + cases.count));
        PUSH(context->scratch, &cases, value);
    }
    add_attr(p, "cases", i64_array_attr(context, INTS_OF(cases)));
    TRY(expect(p, "default"));
    return parse_case_region(p, INDEX_SWITCH_DEFAULT);
}

void scf_print_index_switch(Printer *p, const Op *op) {
    print(p, " %v", operand(op, 0));
    print_attr_dict(p, op, "cases");
    if (op->results.count)
        print(p, " -> %Y", op->results);
    Ints cases = op_ints(op, "cases");
    for (size_t i = 0; i < cases.count; i++) {
        print_newline(p);
        print(p, "case %d ", cases.items[i]);
        print_region(p, &op->regions[INDEX_SWITCH_FIRST_CASE + i], WITHOUT_ENTRY_LABEL);
    }
    print_newline(p);
    print(p, "default ");
    print_region(p, &op->regions[INDEX_SWITCH_DEFAULT], WITHOUT_ENTRY_LABEL);
}

Status scf_parse_parallel(Parser *p, OpState *state UNUSED) {
    static const char *const introducers[] = {"=", "to", "step"};
    const Type *index = index_type(parser_context(p));
    ArgumentList arguments = {0};
    TRY(parse_arguments(p, PARENS, index, &arguments));
    for (size_t group = PARALLEL_LOWER; group <= PARALLEL_STEP; group++) {
        OperandList bounds = {0};
        TRY(expect(p, introducers[group]));
        TRY(parse_operands(p, PARENS, &bounds));
        TRY(add_operands_of_type(p, group, bounds, index));
    }
    OperandList initial = {0};
    TypeList types = {0};
    if (consume(p, "init"))
        TRY(parse_operands(p, PARENS, &initial));
    TRY(parse_arrow_types(p, &types));
    add_results(p, TYPES_OF(types));
    TRY(add_operands(p, PARALLEL_INITS, initial, TYPES_OF(types)));
    return parse_sole_region(p, &arguments);
}

void scf_print_parallel(Printer *p, const Op *op) {
    print(p, " (%V) = (%V) to (%V) step (%V)", indices_of(op), operands(op, PARALLEL_LOWER),
          operands(op, PARALLEL_UPPER), operands(op, PARALLEL_STEP));
    if (op->results.count)
        print(p, " init (%V)", operands(op, PARALLEL_INITS));
    print_arrow_types(p, types_of(op->results));
    print_sole_region(p, op, NULL);
}

Status scf_parse_while(Parser *p, OpState *state UNUSED) {
    ArgumentList arguments = {0};
    OperandList initial = {0};
    const Type *type;
    if (next_is(p, "("))
        TRY(parse_assignments(p, &arguments, &initial));
    TRY(expect(p, ":"));
    TRY(parse_function_type(p, &type));
    TRY(type_arguments(p, &arguments, 0, type->inputs));
    TRY(add_operands(p, 0, initial, type->inputs));
    add_results(p, type->results);
    TRY(parse_region(p, region_at(p, WHILE_BEFORE), &arguments));
    TRY(expect(p, "do"));
    TRY(parse_region(p, region_at(p, WHILE_AFTER), NULL));
    return parse_attr_dict_with_keyword(p);
}

void scf_print_while(Printer *p, const Op *op) {
    if (op->operands.count) {
        print(p, " ");
        print_assignments(p, arguments_of(body_of(op, WHILE_BEFORE)), op->operands);
    }
    print(p, " : ");
    print_function_type(p, types_of(op->operands), types_of(op->results));
    print(p, " ");
    print_region(p, &op->regions[WHILE_BEFORE], WITHOUT_ENTRY_LABEL);
    print(p, " do ");
    print_region(p, &op->regions[WHILE_AFTER], WITH_ENTRY_LABEL);
    print_attr_dict_with_keyword(p, op, NULL);
}
