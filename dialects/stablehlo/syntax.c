/* The parts of StableHLO's custom forms that a syntax string cannot say. */
#include "dialects/stablehlo/hooks.h"

static void push_type(Parser *parser, Slot *slot, const Type *type) {
    PUSH(parser_context(parser)->scratch, &slot->types, type);
}

/* Most ops write their types in a short form where they can, and else as a function type. */

static const Type *signature(const Type *first, const Type *others, size_t count,
                             const Type *result) {
    TypeList inputs = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(result->context->scratch, &inputs, i ? others : first);
    return function_type(result->context, TYPES_OF(inputs), TYPES(result));
}

static bool has_signature(const Op *op, const Type *first, const Type *others) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (op->operands.items[i]->type != (i ? others : first))
            return false;
    return true;
}

static void print_signature(Printer *printer, const Op *op) {
    print_function_type(printer, types_of(op->operands), types_of(op->results));
}

/* `slots` are those of all operands' types and of all results' types. */
static Status give_types(Parser *parser, Slot *const *slots, const Type *function) {
    for (size_t i = 0; i < function->inputs.count; i++)
        push_type(parser, slots[0], function->inputs.items[i]);
    for (size_t i = 0; i < function->results.count; i++)
        push_type(parser, slots[1], function->results.items[i]);
    return STATUS_OK;
}

/* The short form is the one type of all operands and the result. */
static Status parse_same_type(Parser *parser, Slot *const *slots) {
    const Type *type;
    TRY(parse_type(parser, &type));
    if (type->kind != TYPE_FUNCTION)
        type = signature(type, type, slots[0]->operands.count, type);
    return give_types(parser, slots, type);
}

static void print_same_type(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    const Type *type = result_of(op)->type;
    if (has_signature(op, type, type))
        print(printer, "%t", type);
    else
        print_signature(printer, op);
}

static const Type *real_parts(const Type *type) {
    const Type *element = element_of(type);
    return is_complex(element) ? with_element(type, element->element) : type;
}

/* The short form is the result's type. */
static Status parse_complex_type(Parser *parser, Slot *const *slots) {
    const Type *type;
    TRY(parse_type(parser, &type));
    if (type->kind != TYPE_FUNCTION)
        type = signature(real_parts(type), real_parts(type), 2, type);
    return give_types(parser, slots, type);
}

static void print_complex_type(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    const Type *type = result_of(op)->type;
    if (has_signature(op, real_parts(type), real_parts(type)))
        print(printer, "%t", type);
    else
        print_signature(printer, op);
}

/* The short form is the predicate's type and the result's. */
static Status parse_select_type(Parser *parser, Slot *const *slots) {
    const Type *type, *result;
    TRY(parse_type(parser, &type));
    if (type->kind == TYPE_FUNCTION)
        return give_types(parser, slots, type);
    TRY(expect(parser, ","));
    TRY(parse_type(parser, &result));
    return give_types(parser, slots, signature(type, result, 3, result));
}

static void print_select_type(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    const Type *pred = operand(op, HLO_SELECT_PRED)->type, *type = result_of(op)->type;
    if (has_signature(op, pred, type))
        print(printer, "%t, %t", pred, type);
    else
        print_signature(printer, op);
}

static Status parse_tuple_type(Parser *parser, Slot *const *slots) {
    const Type *type;
    if (!next_is(parser, "tuple") && next_kind(parser) != TOKEN_BANG)
        return parse_expected(parser, "a tuple type");
    TRY(parse_type(parser, &type));
    return give_types(parser, slots, function_type(type->context, type->inputs, TYPES(type)));
}

static void print_tuple_type(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    print(printer, "%y", result_of(op));
}

/* `%a, %b : type, type` for operands and results alike, or `()`. */
static Status parse_pairwise(Parser *parser, Slot *const *slots) {
    if (consume(parser, "("))
        return expect(parser, ")");
    TRY(parse_typed_operands(parser, &slots[0]->operands, &slots[1]->types));
    for (size_t i = 0; i < slots[1]->types.count; i++)
        push_type(parser, slots[2], slots[1]->types.items[i]);
    return STATUS_OK;
}

static void print_pairwise(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    if (op->operands.count)
        print_typed_operands(printer, op->operands);
    else
        print(printer, "()");
}

/* `[start:limit, start:limit:stride]` */
static Status parse_range(Parser *parser, void *data) {
    IntList *lists = data;
    int64_t numbers[3] = {0, 0, 1};
    TRY(parse_integer(parser, &numbers[0]));
    TRY(expect(parser, ":"));
    TRY(parse_integer(parser, &numbers[1]));
    if (consume(parser, ":"))
        TRY(parse_integer(parser, &numbers[2]));
    for (size_t i = 0; i < 3; i++)
        PUSH(parser_context(parser)->scratch, &lists[i], numbers[i]);
    return STATUS_OK;
}

static Status parse_ranges(Parser *parser, Slot *const *slots) {
    IntList lists[3] = {0};
    TRY(parse_list(parser, SQUARES, parse_range, lists));
    for (size_t i = 0; i < 3; i++)
        slots[i]->attr = i64_array_attr(parser_context(parser), INTS_OF(lists[i]));
    return STATUS_OK;
}

static void print_ranges(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    Ints starts = slots[0]->attr->ints, limits = slots[1]->attr->ints;
    print(printer, "[");
    for (size_t i = 0; i < starts.count; i++) {
        int64_t stride = slots[2]->attr->ints.items[i];
        print(printer, "%s%d:%d", i ? ", " : "", starts.items[i], limits.items[i]);
        if (stride != 1)
            print(printer, ":%d", stride);
    }
    print(printer, "]");
}

/* `e5m10` */
static Status parse_format(Parser *parser, Slot *const *slots) {
    Location location = parser_location(parser);
    Text text;
    TRY(parse_keyword(parser, &text));
    size_t at = 0;
    for (size_t i = 0; i < 2 && at < text.length && text.data[at] == "em"[i]; i++) {
        int64_t bits = 0;
        size_t first = ++at;
        for (; at < text.length && text.data[at] >= '0' && text.data[at] <= '9'; at++)
            bits = min_i64(bits * 10 + (text.data[at] - '0'), (int64_t)INT32_MAX + 1);
        if (at > first && bits <= INT32_MAX)
            slots[i]->attr = int_attr(int_type(parser_context(parser), 32), bits);
    }
    if (at == text.length && slots[0]->attr && slots[1]->attr)
        return STATUS_OK;
    return error_at(parser_context(parser), STATUS_SYNTAX, location,
                    "expected a format such as 'e5m10', found '%.*s'", TEXT_ARG(text));
}

static void print_format(Printer *printer, const Op *op, UNUSED Slot *const *slots) {
    print(printer, "e%dm%d", op_int(op, "exponent_bits", 0), op_int(op, "mantissa_bits", 0));
}

/* `keyword = [0] x [1]` */
static Status parse_dim_pairs(Parser *parser, const char *keyword, const Attr **out) {
    TRY(expect(parser, keyword));
    for (size_t i = 0; i < 2; i++) {
        IntList dims = {0};
        TRY(expect(parser, i ? "x" : "="));
        TRY(parse_integers(parser, SQUARES, &dims));
        out[i] = i64_array_attr(parser_context(parser), INTS_OF(dims));
    }
    return STATUS_OK;
}

static Status parse_dot_dims(Parser *parser, Slot *const *slots) {
    const Attr *none = i64_array_attr(parser_context(parser), (Ints){0});
    const Attr *fields[] = {none, none, none, none};
    if (next_is(parser, "batching_dims")) {
        TRY(parse_dim_pairs(parser, "batching_dims", fields));
        TRY(expect(parser, ","));
    }
    TRY(parse_dim_pairs(parser, "contracting_dims", fields + 2));
    slots[0]->attr =
        record_attr(parser_context(parser), &hlo_dot_record, (Attrs){fields, COUNT_OF(fields)});
    return STATUS_OK;
}

static void print_dot_dims(Printer *printer, DotDims dims) {
    if (dims.lhs_batching_dimensions.count)
        print(printer, "batching_dims = [%D] x [%D], ", dims.lhs_batching_dimensions,
              dims.rhs_batching_dimensions);
    print(printer, "contracting_dims = [%D] x [%D]", dims.lhs_contracting_dimensions,
          dims.rhs_contracting_dimensions);
}

static Status push_precision(Parser *parser, void *list) {
    const Attr *precision;
    TRY(parse_enum(parser, &hlo_precision, &precision));
    PUSH(parser_context(parser)->scratch, (AttrList *)list, precision);
    return STATUS_OK;
}

/* `[HIGH, HIGH]` */
static Status parse_precisions(Parser *parser, Slot *const *slots) {
    AttrList items = {0};
    TRY(parse_list(parser, SQUARES, push_precision, &items));
    slots[0]->attr = array_attr(parser_context(parser), ATTRS_OF(items));
    return STATUS_OK;
}

static void print_precisions(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    Attrs items = slots[0]->attr->items;
    print(printer, "[");
    for (size_t i = 0; i < items.count; i++)
        print(printer, "%s%s", i ? ", " : "", hlo_precisions[items.items[i]->bits].keyword);
    print(printer, "]");
}

/* The dimensions, then perhaps `, precision = [...]`, and then perhaps `, algorithm = <...>`. */
static Status parse_product(Parser *parser, Slot *const *slots) {
    TRY(parse_dot_dims(parser, slots));
    bool has_more = consume(parser, ",");
    if (has_more && !next_is(parser, "algorithm")) {
        TRY(expect(parser, "precision"));
        TRY(expect(parser, "="));
        TRY(parse_precisions(parser, slots + 1));
        has_more = consume(parser, ",");
    }
    if (!has_more)
        return STATUS_OK;
    TRY(expect(parser, "algorithm"));
    TRY(expect(parser, "="));
    return parse_record(parser, &hlo_algorithm_record, &slots[2]->attr);
}

static void print_product(Printer *printer, const Op *op, Slot *const *slots) {
    print_dot_dims(printer, hlo_dot_dims(op));
    if (slots[1]->attr) {
        print(printer, ", precision = ");
        print_precisions(printer, op, slots + 1);
    }
    if (slots[2]->attr) {
        print(printer, ", algorithm = ");
        print_record(printer, slots[2]->attr);
    }
}

static Status parse_conv_dims_slot(Parser *parser, Slot *const *slots) {
    return parse_conv_dims(parser, &slots[0]->attr);
}

static void print_conv_dims_slot(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    print_conv_dims(printer, slots[0]->attr);
}

const Directive hlo_directives[] = {
    {"SameType", parse_same_type, print_same_type},
    {"ComplexType", parse_complex_type, print_complex_type},
    {"SelectType", parse_select_type, print_select_type},
    {"TupleType", parse_tuple_type, print_tuple_type},
    {"Pairwise", parse_pairwise, print_pairwise},
    {"Ranges", parse_ranges, print_ranges},
    {"Format", parse_format, print_format},
    {"Precisions", parse_precisions, print_precisions},
    {"Product", parse_product, print_product},
    {"ConvDims", parse_conv_dims_slot, print_conv_dims_slot},
    {"Window", parse_window, print_window},
    {0},
};

/* Upstream also takes the generic form here, with the op's name unquoted. */
Status parse_hlo_constant(Parser *parser, OpState *state) {
    if (!consume(parser, "("))
        return parse_by_syntax(parser, state);
    const Type *type;
    TRY(expect(parser, ")"));
    bool has_properties = consume(parser, "<");
    TRY(parse_attr_dict(parser));
    if (has_properties)
        TRY(expect(parser, ">"));
    TRY(parse_attr_dict(parser));
    TRY(expect(parser, ":"));
    TRY(parse_function_type(parser, &type));
    add_results(parser, type->results);
    return STATUS_OK;
}
