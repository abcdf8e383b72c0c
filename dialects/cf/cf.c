#include "dialects/cf/canonicalize.h"
#include "dialects/cf/switch.h"

const Attr *switch_case_value(const Op *op, size_t i) {
    return dense_element(op_attr(op, "case_values"), i);
}

void cf_br(Builder *b, Block *target, Values arguments) {
    BUILD(b, CF_BR, .operands = arguments, .successors = &target, .successor_count = 1);
}

Values passed_by_br(const Op *op, size_t successor UNUSED) { return op->operands; }

Values passed_by_cond_br(const Op *op, size_t successor) {
    return operands(op, COND_BR_IF_TRUE + successor);
}

Values passed_by_switch(const Op *op, size_t successor) {
    if (successor == 0)
        return operands(op, SWITCH_DEFAULT);
    Values passed = operands(op, SWITCH_CASES);
    if (!passed.count)
        return NO_VALUES;
    Ints counts = op_ints(op, "case_operand_segments");
    size_t first = 0;
    for (size_t i = 0; i + 1 < successor; i++)
        first += (size_t)counts.items[i];
    return values_slice(passed, first, (size_t)counts.items[successor - 1]);
}

Status verify_cond_br(const Op *op) {
    size_t count = op_ints(op, "branch_weights").count;
    if (count != 0 && count != 2)
        return op_error(op, "needs a weight for each of its 2 successors, got %zu", count);
    return STATUS_OK;
}

Status verify_switch(const Op *op) {
    size_t case_count = op->successor_count - 1;
    const Attr *values = op_attr(op, "case_values");
    const Type *flag = type_of(operand(op, SWITCH_FLAG));
    if (values && element_of(values->type) != flag)
        return op_error(op, "needs case values of its flag's type, %s", type_text(flag));
    if ((values ? (size_t)element_count(values->type) : 0) != case_count)
        return op_error(op, "needs a value for each of its %zu cases", case_count);
    Ints counts = op_ints(op, "case_operand_segments");
    bool is_sound = counts.count == case_count;
    int64_t total = 0;
    for (size_t i = 0; i < counts.count; i++) {
        is_sound &= counts.items[i] >= 0;
        total += counts.items[i];
    }
    if (!is_sound || (size_t)total != operands(op, SWITCH_CASES).count)
        return op_error(op, "needs 'case_operand_segments' to share its operands among its cases");
    return STATUS_OK;
}

Status parse_switch_target(Parser *p, size_t group, IntList *counts) {
    Block *target;
    OperandList passed = {0};
    TypeList types = {0};
    TRY(parse_successor_and_operands(p, &target, &passed, &types));
    add_successor(p, target);
    if (counts)
        PUSH(parser_context(p)->scratch, counts, (int64_t)passed.count);
    return add_operands(p, group, passed, TYPES_OF(types));
}

Status parse_switch_cases(Parser *p, const Type *flag, bool has_cases) {
    Context *context = parser_context(p);
    AttrList values = {0};
    IntList counts = {0};
    for (; has_cases; has_cases = consume(p, ",")) {
        int64_t value;
        TRY(parse_integer(p, &value));
        PUSH(context->scratch, &values, int_attr(flag, value));
        TRY(expect(p, ":"));
        TRY(parse_switch_target(p, SWITCH_CASES, &counts));
    }
    if (values.count)
        add_attr(p, "case_values",
                 dense_attr_of(vector_type(INTS((int64_t)values.count), flag), ATTRS_OF(values)));
    add_attr(p, "case_operand_segments", dense_array_attr(int_type(context, 32), INTS_OF(counts)));
    TRY(expect(p, "]"));
    return parse_attr_dict(p);
}

Status parse_switch_flag(Parser *p, const Type **type) {
    Operand flag;
    TRY(parse_operand(p, &flag));
    TRY(parse_colon_type(p, type));
    if (!is_integer(*type))
        return parse_error(p, "a switch needs an integer flag, got %s", type_text(*type));
    TRY(add_operand(p, SWITCH_FLAG, flag, *type));
    return expect(p, ",");
}

static Status parse_switch(Parser *p, OpState *state UNUSED) {
    const Type *type;
    TRY(parse_switch_flag(p, &type));
    TRY(expect(p, "["));
    TRY(expect(p, "default"));
    TRY(expect(p, ":"));
    TRY(parse_switch_target(p, SWITCH_DEFAULT, NULL));
    return parse_switch_cases(p, type, consume(p, ","));
}

void print_switch_cases(Printer *p, const Op *op, size_t first) {
    for (size_t i = first; i < op->successor_count; i++) {
        print_newline(p);
        if (i == 0)
            print(p, "  default: ");
        else
            print(p, "  %d: ", (int64_t)attr_int(switch_case_value(op, i - 1)));
        print_successor_and_operands(p, op->successors[i], passed_by_switch(op, i));
        if (i + 1 < op->successor_count)
            print(p, ",");
    }
    print_newline(p);
    print(p, "]");
    print_attr_dict(p, op, "case_values case_operand_segments");
}

static void print_switch(Printer *p, const Op *op) {
    Value *flag = operand(op, SWITCH_FLAG);
    print(p, " %v : %y, [", flag, flag);
    print_switch_cases(p, op, 0);
}

static const OpDef ops[] = {
    [ROW(CF_ASSERT)] =
        {
            .name = "cf.assert",
            .summary = "Traps with a message unless a condition holds.",
            .traits = OP_ASSERTS,
            .operands = "arg: i1",
            .attributes = "msg: string",
            .syntax = "$arg `,` $msg attr-dict",
        },
    [ROW(CF_BR)] =
        {
            .name = "cf.br",
            .summary = "Jumps to a block.",
            .traits = OP_NO_EFFECTS | OP_TERMINATOR,
            .operands = "passed: any...",
            .successors = "dest",
            .syntax = "$dest (`(` $passed^ `:` type($passed) `)`)? attr-dict",
            .successor_operands = passed_by_br,
        },
    [ROW(CF_COND_BR)] =
        {
            .name = "cf.cond_br",
            .summary = "Jumps to one of two blocks.",
            .traits = OP_NO_EFFECTS | OP_TERMINATOR,
            .operands = "condition: i1, if_true: any..., if_false: any...",
            .attributes = "branch_weights: i32-array?",
            .successors = "trueDest, falseDest",
            .syntax = "$condition (`weights` `(` $branch_weights^ `)`)? `,` "
                      "$trueDest (`(` $if_true^ `:` type($if_true) `)`)? `,` "
                      "$falseDest (`(` $if_false^ `:` type($if_false) `)`)? attr-dict",
            .verify = verify_cond_br,
            .successor_operands = passed_by_cond_br,
        },
    [ROW(CF_SWITCH)] =
        {
            .name = "cf.switch",
            .summary = "Jumps to the block whose case equals an integer.",
            .traits = OP_NO_EFFECTS | OP_TERMINATOR,
            .operands = "flag: integer, defaultOperands: any..., caseOperands: any...",
            .attributes = "case_values: int-elements?, case_operand_segments: i32-array",
            .successors = "defaultDestination, caseDestinations...",
            .parse = parse_switch,
            .print = print_switch,
            .verify = verify_switch,
            .successor_operands = passed_by_switch,
        },
};

static const Pattern patterns[] = {
    PATTERN(CF_ASSERT, remove_true_assertion),
    PATTERN(CF_BR, simplify_branches),
    PATTERN(CF_COND_BR, simplify_branches),
    PATTERN(CF_SWITCH, simplify_branches),
};

const Dialect cf_dialect = {
    .name = "cf",
    .ops = ops,
    .op_count = COUNT_OF(ops),
    .canonicalizations = PATTERNS(patterns),
};
