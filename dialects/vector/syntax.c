/* The custom forms that a syntax string cannot express. */
#include "dialects/vector/hooks.h"

/* `{attributes} : type, type` */
static Status parse_two_types(Parser *parser, const Type **first, const Type **second) {
    TRY(parse_attr_dict(parser));
    TRY(parse_colon_type(parser, first));
    TRY(expect(parser, ","));
    return parse_type(parser, second);
}

/* The custom form spells iterator types as strings. */
static Status read_iterator_names(Parser *parser) {
    Context *context = parser_context(parser);
    const Attr *names = added_attr(parser, "iterator_types");
    if (!attr_is(names, ATTR_ARRAY))
        return parse_expected(parser, "an array of iterator_types before the operands");
    AttrList iterators = {0};
    for (size_t i = 0; i < names->items.count; i++) {
        const Attr *item = names->items.items[i];
        uint32_t value;
        if (attr_is(item, ATTR_STRING) && enum_value(&vector_iterator_enum, item->text, &value))
            item = enum_attr(context, &vector_iterator_enum, value);
        PUSH(context->scratch, &iterators, item);
    }
    add_attr(parser, "iterator_types", array_attr(context, ATTRS_OF(iterators)));
    return STATUS_OK;
}

Status parse_vector_contract(Parser *parser, UNUSED OpState *state) {
    const Attr *traits;
    TRY(parse_attr(parser, NULL, &traits));
    if (!attr_is(traits, ATTR_DICTIONARY))
        return parse_expected(parser, "a dictionary before the operands");
    for (size_t i = 0; i < traits->entries.count; i++)
        add_attr(parser, traits->entries.items[i].name, traits->entries.items[i].value);
    TRY(read_iterator_names(parser));
    OperandList names = {0};
    TRY(parse_operands(parser, BARE, &names));
    if (names.count != 3)
        return parse_error(parser, "expected 3 operands, found %zu", names.count);
    const Type *types[3];
    TRY(parse_two_types(parser, &types[VPRODUCT_LHS], &types[VPRODUCT_RHS]));
    TRY(expect(parser, "into"));
    TRY(parse_type(parser, &types[VPRODUCT_ACC]));
    for (size_t group = 0; group < names.count; group++)
        TRY(add_operand(parser, group, names.items[group], types[group]));
    add_result(parser, types[VPRODUCT_ACC]);
    return STATUS_OK;
}

void print_vector_contract(Printer *printer, const Op *op) {
    print(printer, " {indexing_maps = %a, iterator_types = [", op_attr(op, "indexing_maps"));
    Attrs iterators = op_attr(op, "iterator_types")->items;
    for (size_t i = 0; i < iterators.count; i++)
        print(printer, "%s\"%s\"", i ? ", " : "",
              enum_keyword(&vector_iterator_enum, (uint32_t)iterators.items[i]->bits));
    print(printer, "], kind = #vector.kind<%s>} %V",
          enum_keyword(&combining_kind_enum, combining_kind_of(op)), op->operands);
    print_attr_dict(printer, op, "indexing_maps iterator_types kind");
    print(printer, " : %Y into %y", values_slice(op->operands, 0, 2), result_of(op));
}

Status parse_vector_mask(Parser *parser, UNUSED OpState *state) {
    OperandList names = {0};
    TRY(parse_operands(parser, BARE, &names));
    Region *region = region_at(parser, 0);
    TRY(parse_region(parser, region, NULL));
    /* The implicit terminator yields the results of the masked op. */
    Op *yield = region->first ? region->first->last : NULL;
    if (op_is(yield, VECTOR_YIELD) && yield->previous && yield->operands.count == 0)
        set_operands(yield, 0, yield->previous->results);
    const Type *mask;
    TypeList types = {0};
    TRY(parse_attr_dict(parser));
    TRY(parse_colon_type(parser, &mask));
    TRY(parse_arrow_types(parser, &types));
    if (names.count < 1 || names.count > (types.count ? 2 : 1))
        return parse_error(parser,
                           "expected a mask, and at most a value to pass through to a result");
    TRY(add_operand(parser, VMASK_MASK, names.items[0], mask));
    if (names.count == 2)
        TRY(add_operand(parser, VMASK_PASS_THRU, names.items[1], types.items[0]));
    add_results(parser, TYPES_OF(types));
    return STATUS_OK;
}

void print_vector_mask(Printer *printer, const Op *op) {
    print(printer, " %V ", op->operands);
    print_region(printer, &op->regions[0], WITHOUT_ENTRY_LABEL);
    print_attr_dict(printer, op, NULL);
    print(printer, " : %y", operand(op, VMASK_MASK));
    print_arrow_types(printer, types_of(op->results));
}

/* For a result whose type the text does not spell. */
static Status add_inferred_result(Parser *parser, const Type *type) {
    if (lane_count(type) > MAX_VECTOR_ELEMENTS)
        return error_at(type->context, STATUS_LIMIT, parser_location(parser),
                        "the result %s has more than %d elements", type_text(type),
                        MAX_VECTOR_ELEMENTS);
    add_result(parser, type);
    return STATUS_OK;
}

Status parse_vector_outerproduct(Parser *parser, UNUSED OpState *state) {
    OperandList names = {0};
    const Type *types[3];
    TRY(parse_operands(parser, BARE, &names));
    if (names.count != 2 && names.count != 3)
        return parse_error(parser, "expected 2 or 3 operands, found %zu", names.count);
    TRY(parse_two_types(parser, &types[VPRODUCT_LHS], &types[VPRODUCT_RHS]));
    const Type *product = outerproduct_type(types[VPRODUCT_LHS], types[VPRODUCT_RHS]);
    /* Without one, the verifier says what is wrong with the factors. */
    types[VPRODUCT_ACC] = product ? product : types[VPRODUCT_LHS];
    for (size_t group = 0; group < names.count; group++)
        TRY(add_operand(parser, group, names.items[group], types[group]));
    return add_inferred_result(parser, types[VPRODUCT_ACC]);
}

void print_vector_outerproduct(Printer *printer, const Op *op) {
    print(printer, " %V", op->operands);
    print_attr_dict(printer, op, NULL);
    print(printer, " : %Y", values_slice(op->operands, 0, 2));
}

Status parse_vector_shuffle(Parser *parser, UNUSED OpState *state) {
    Operand first, second;
    IntList mask = {0};
    const Type *first_type, *second_type;
    TRY(parse_operand(parser, &first));
    TRY(expect(parser, ","));
    TRY(parse_operand(parser, &second));
    TRY(parse_integers(parser, SQUARES, &mask));
    TRY(parse_two_types(parser, &first_type, &second_type));
    TRY(add_operand(parser, 0, first, first_type));
    TRY(add_operand(parser, 1, second, second_type));
    add_attr(parser, "mask", i64_array_attr(parser_context(parser), INTS_OF(mask)));
    const Type *type = shuffle_type(first_type, mask.count);
    return add_inferred_result(parser, type ? type : first_type);
}

void print_vector_shuffle(Printer *printer, const Op *op) {
    print(printer, " %V [%D]", op->operands, op_ints(op, "mask"));
    print_attr_dict(printer, op, "mask");
    print(printer, " : %Y", op->operands);
}

/* `%a, %b {attributes} : vector<...>` */
static Status parse_operands_and_vector(Parser *parser, OperandList *names, const Type **type) {
    TRY(parse_operands(parser, BARE, names));
    TRY(parse_attr_dict(parser));
    Location location = parser_location(parser);
    TRY(parse_colon_type(parser, type));
    if (!is_vector(*type))
        return error_at(parser_context(parser), STATUS_SYNTAX, location,
                        "expected a vector type, found %s", type_text(*type));
    return STATUS_OK;
}

Status parse_vector_to_elements(Parser *parser, UNUSED OpState *state) {
    OperandList names = {0};
    const Type *type;
    TRY(parse_operands_and_vector(parser, &names, &type));
    for (int64_t i = 0; i < lane_count(type); i++)
        add_result(parser, type->element);
    return add_operands(parser, 0, names, TYPES(type));
}

Status parse_vector_from_elements(Parser *parser, UNUSED OpState *state) {
    OperandList names = {0};
    const Type *type;
    TRY(parse_operands_and_vector(parser, &names, &type));
    add_result(parser, type);
    return add_operands_of_type(parser, 0, names, type->element);
}

typedef struct TransferText {
    Operand base, mask;
    OperandList indices;
    bool has_mask;
    const Type *base_type, *vector;
} TransferText;

static Status parse_transfer_base(Parser *parser, TransferText *text) {
    TRY(parse_operand(parser, &text->base));
    return parse_operands(parser, SQUARES, &text->indices);
}

static Status parse_transfer_mask(Parser *parser, TransferText *text) {
    text->has_mask = consume(parser, ",");
    return text->has_mask ? parse_operand(parser, &text->mask) : STATUS_OK;
}

/* Adds the base, the indices that follow it, the mask, and the attributes that were left out. */
static Status add_transfer_parts(Parser *parser, const TransferText *text, size_t base_group,
                                 size_t mask_group) {
    Context *context = parser_context(parser);
    const Type *base = text->base_type;
    if (!is_vector(text->vector) || !is_ranked(base) || is_vector(base))
        return error_at(context, STATUS_SYNTAX, text->base.location,
                        "expected a ranked memref or tensor and a vector, found %s and %s",
                        type_text(base), type_text(text->vector));
    const Attr *map = added_attr(parser, "permutation_map");
    map = map ? map : default_transfer_map(base, text->vector);
    if (!attr_is(map, ATTR_AFFINE_MAP) || map->map.count > rank_of(text->vector))
        return error_at(context, STATUS_SYNTAX, text->base.location,
                        "expected a permutation_map from the dimensions of %s to those of %s",
                        type_text(base), type_text(text->vector));
    add_attr(parser, "permutation_map", map);
    if (!added_attr(parser, "in_bounds")) {
        const Attr *flags[MAX_RANK];
        for (size_t i = 0; i < map->map.count; i++)
            flags[i] = bool_attr(context, false);
        add_attr(parser, "in_bounds", array_attr(context, (Attrs){flags, map->map.count}));
    }
    TRY(add_operand(parser, base_group, text->base, base));
    TRY(add_operands_of_type(parser, base_group + 1, text->indices, index_type(context)));
    if (!text->has_mask)
        return STATUS_OK;
    return add_operand(parser, mask_group, text->mask, transfer_mask_type(text->vector, map->map));
}

Status parse_vector_transfer_read(Parser *parser, UNUSED OpState *state) {
    TransferText text = {0};
    Operand padding;
    TRY(parse_transfer_base(parser, &text));
    TRY(expect(parser, ","));
    TRY(parse_operand(parser, &padding));
    TRY(parse_transfer_mask(parser, &text));
    TRY(parse_two_types(parser, &text.base_type, &text.vector));
    TRY(add_transfer_parts(parser, &text, VREAD_BASE, VREAD_MASK));
    add_result(parser, text.vector);
    return add_operand(parser, VREAD_PADDING, padding, text.base_type->element);
}

Status parse_vector_transfer_write(Parser *parser, UNUSED OpState *state) {
    TransferText text = {0};
    Operand value;
    TRY(parse_operand(parser, &value));
    TRY(expect(parser, ","));
    TRY(parse_transfer_base(parser, &text));
    TRY(parse_transfer_mask(parser, &text));
    TRY(parse_two_types(parser, &text.vector, &text.base_type));
    TRY(add_transfer_parts(parser, &text, VWRITE_BASE, VWRITE_MASK));
    if (is_tensor(text.base_type))
        add_result(parser, text.base_type);
    return add_operand(parser, VWRITE_VALUE, value, text.vector);
}

void print_vector_transfer(Printer *printer, const Op *op) {
    IndexedAccess access;
    (void)vector_access_of(op, &access);
    const Type *base = type_of(access.base);
    if (access.stored)
        print(printer, " %v, %v[%V]", access.stored, access.base, access.indices);
    else
        print(printer, " %v[%V], %v", access.base, access.indices, operand(op, VREAD_PADDING));
    if (access.mask)
        print(printer, ", %v", access.mask);
    const Attr *map = op_attr(op, "permutation_map");
    bool has_promise = false;
    for (size_t d = 0; d < map->map.count; d++)
        has_promise |= transfer_is_in_bounds(op, d);
    static const char *const elided[2][2] = {{"in_bounds", "in_bounds permutation_map"},
                                             {NULL, "permutation_map"}};
    print_attr_dict(printer, op,
                    elided[has_promise][map == default_transfer_map(base, access.vector)]);
    print(printer, " : %T",
          access.stored ? TYPES(access.vector, base) : TYPES(base, access.vector));
}
