/* The parts of the memref dialect's text that syntax strings cannot say. */
#include "dialects/memref/hooks.h"

/* `memref<2xf32> = dense<1.0>`, `... = uninitialized`, or the type alone. */
static Status parse_global_type(Parser *parser, Slot *const *slots) {
    const Type *type;
    if (!next_is_type(parser))
        return parse_expected(parser, "a memref type");
    Location location = parser_location(parser);
    TRY(parse_type(parser, &type));
    if (!is_memref(type) || !has_static_shape(type))
        return error_at(parser_context(parser), STATUS_INVALID, location,
                        "'memref.global' needs a memref of static shape, got %s", type_text(type));
    slots[0]->attr = type_attr(type);
    if (!consume(parser, "="))
        return STATUS_OK;
    if (!consume(parser, "uninitialized"))
        return parse_attr(parser, tensor_type(type->shape, type->element), &slots[1]->attr);
    slots[1]->attr = unit_attr(parser_context(parser));
    return STATUS_OK;
}

static void print_global_type(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    const Attr *initial = slots[1]->attr;
    print(printer, "%t%s", slots[0]->attr->type, initial ? " = " : "");
    if (attr_is(initial, ATTR_UNIT))
        print(printer, "uninitialized");
    else if (initial)
        print_attr_without_type(printer, initial);
}

static Status parse_either(Parser *parser, const char *if_true, const char *if_false, Slot *slot) {
    bool is_true = consume(parser, if_true);
    slot->attr = bool_attr(parser_context(parser), is_true);
    return is_true ? STATUS_OK : expect(parser, if_false);
}

static Status parse_access(Parser *parser, Slot *const *slots) {
    return parse_either(parser, "write", "read", slots[0]);
}

static void print_access(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    print(printer, slots[0]->attr->bits ? "write" : "read");
}

static Status parse_cache(Parser *parser, Slot *const *slots) {
    return parse_either(parser, "data", "instr", slots[0]);
}

static void print_cache(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    print(printer, slots[0]->attr->bits ? "data" : "instr");
}

/* `(i, j) -> (j, i)`: a permutation, with no affine_map<> around it. */
typedef struct Permutation {
    LIST(Text) names;
    IntList picks;
} Permutation;

static Status parse_dim_name(Parser *parser, void *data) {
    Permutation *permutation = data;
    Text name;
    TRY(parse_keyword(parser, &name));
    PUSH(parser_context(parser)->scratch, &permutation->names, name);
    return permutation->names.count > MAX_RANK ? parse_error(parser, "too many dimensions")
                                               : STATUS_OK;
}

static Status parse_pick(Parser *parser, void *data) {
    Permutation *permutation = data;
    Location location = parser_location(parser);
    Text name;
    TRY(parse_keyword(parser, &name));
    for (size_t d = 0; d < permutation->names.count; d++)
        if (text_equal(name, permutation->names.items[d])) {
            PUSH(parser_context(parser)->scratch, &permutation->picks, (int64_t)d);
            return STATUS_OK;
        }
    return error_at(parser_context(parser), STATUS_SYNTAX, location, "'%.*s' is not a dimension",
                    TEXT_ARG(name));
}

static Status parse_permutation(Parser *parser, Slot *const *slots) {
    Context *context = parser_context(parser);
    Permutation permutation = {0};
    TRY(parse_list(parser, PARENS, parse_dim_name, &permutation));
    TRY(expect(parser, "->"));
    TRY(parse_list(parser, PARENS, parse_pick, &permutation));
    slots[0]->attr = map_attr(
        context, affine_pick_map(context, permutation.names.count, INTS_OF(permutation.picks)));
    return STATUS_OK;
}

static void print_permutation(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    AffineMap map = slots[0]->attr->map;
    print(printer, "(");
    for (size_t d = 0; d < map.count; d++)
        print(printer, "%sd%d", d ? ", " : "", (int64_t)d);
    print(printer, ") -> (");
    for (size_t d = 0; d < map.count; d++)
        print(printer, "%sd%d", d ? ", " : "", map.results[d]->value);
    print(printer, ")");
}

const Directive memref_directives[] = {
    {"GlobalType", parse_global_type, print_global_type},
    {"Access", parse_access, print_access},
    {"Cache", parse_cache, print_cache},
    {"Permutation", parse_permutation, print_permutation},
    {0},
};

Status parse_alloca_scope(Parser *parser, UNUSED OpState *state) {
    TypeList types = {0};
    TRY(parse_arrow_types(parser, &types));
    add_results(parser, TYPES_OF(types));
    TRY(parse_region(parser, region_at(parser, 0), NULL));
    return parse_attr_dict(parser);
}

void print_alloca_scope(Printer *printer, const Op *op) {
    print(printer, op->results.count ? " -> (%Y) " : " ", op->results);
    print_region(printer, &op->regions[0], WITHOUT_ENTRY_LABEL);
    print_attr_dict(printer, op, NULL);
}

Status parse_distinct_objects(Parser *parser, UNUSED OpState *state) {
    OperandList buffers = {0};
    TypeList types = {0};
    TRY(parse_operands(parser, BARE, &buffers));
    TRY(parse_attr_dict(parser));
    TRY(expect(parser, ":"));
    TRY(parse_types(parser, BARE, &types));
    add_results(parser, TYPES_OF(types));
    return add_operands(parser, 0, buffers, TYPES_OF(types));
}

void print_distinct_objects(Printer *printer, const Op *op) {
    print(printer, " %V", op->operands);
    print_attr_dict(printer, op, NULL);
    print(printer, " : %Y", op->operands);
}
