/* The custom forms of affine's ops, which write maps in terms of their operands. */
#include "dialects/affine/hooks.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"

static Status add_indices(Parser *p, size_t group, OperandList operands) {
    return add_operands_of_type(p, group, operands, index_type(parser_context(p)));
}

/* `(%dims)[%symbols]`, after a map or a set. */
static Status parse_inputs(Parser *p, AffineMap map, size_t group) {
    OperandList inputs = {0};
    TRY(parse_operands(p, PARENS, &inputs));
    size_t dim_count = inputs.count;
    TRY(parse_operands(p, OPTIONAL_SQUARES, &inputs));
    if (dim_count != map.dim_count || inputs.count - dim_count != map.symbol_count)
        return parse_error(p, "the map takes %zu dimensions and %zu symbols, got %zu and %zu",
                           map.dim_count, map.symbol_count, dim_count, inputs.count - dim_count);
    return add_indices(p, group, inputs);
}

static Status parse_applied(Parser *p, AttrKind kind, const char *name, size_t group) {
    Location location = parser_location(p);
    const Attr *attr;
    TRY(parse_attr(p, NULL, &attr));
    if (attr->kind != kind)
        return error_at(parser_context(p), STATUS_SYNTAX, location, "expected an %s, found %s",
                        kind == ATTR_AFFINE_MAP ? "affine map" : "integer set", attr_text(attr));
    add_attr(p, name, attr);
    return parse_inputs(p, attr->map, group);
}

static void print_applied(Printer *p, const Attr *attr, Values inputs) {
    print(p, " %a(%V)", attr, values_slice(inputs, 0, attr->map.dim_count));
    if (attr->map.symbol_count)
        print(p, "[%V]", values_from(inputs, attr->map.dim_count));
}

Status affine_parse_apply(Parser *p, OpState *state UNUSED) {
    TRY(parse_applied(p, ATTR_AFFINE_MAP, "map", 0));
    add_result(p, index_type(parser_context(p)));
    return parse_attr_dict(p);
}

void affine_print_apply(Printer *p, const Op *op) {
    print_applied(p, op_attr(op, "map"), op->operands);
    print_attr_dict(p, op, "map");
}

/* `%memref[subscripts]`. The subscripts' operands go to `group`. */
static Status parse_element(Parser *p, Operand *memref, size_t group) {
    AffineMap map;
    OperandList inputs = {0};
    TRY(parse_operand(p, memref));
    TRY(parse_affine_operands(p, SQUARES, &map, &inputs));
    add_attr(p, "map", map_attr(parser_context(p), map));
    return add_indices(p, group, inputs);
}

static void print_element(Printer *p, AffineAccess access) {
    print(p, " %v", access.memref);
    print_affine_operands(p, SQUARES, access.map, access.inputs);
}

Status affine_parse_access(Parser *p, OpState *state) {
    OpCode code = state->info->code;
    bool is_store = code == AFFINE_STORE || code == AFFINE_VECTOR_STORE;
    Operand stored, memref;
    if (is_store) {
        TRY(parse_operand(p, &stored));
        TRY(expect(p, ","));
    }
    TRY(parse_element(p, &memref, is_store ? AFFINE_WRITE_AT : AFFINE_READ_AT));
    TRY(parse_attr_dict(p));
    const Type *type;
    TRY(parse_colon_type(p, &type));
    TRY(add_operand(p, is_store ? AFFINE_WRITE_TO : AFFINE_READ_FROM, memref, type));
    const Type *item = element_of(type);
    if (code == AFFINE_VECTOR_LOAD || code == AFFINE_VECTOR_STORE) {
        TRY(expect(p, ","));
        TRY(parse_type(p, &item));
    }
    if (is_store)
        return add_operand(p, AFFINE_WRITE_VALUE, stored, item);
    add_result(p, item);
    return STATUS_OK;
}

void affine_print_access(Printer *p, const Op *op) {
    AffineAccess access = affine_access_of(op);
    if (access.stored)
        print(p, " %v,", access.stored);
    print_element(p, access);
    print_attr_dict(p, op, "map");
    print(p, " : %y", access.memref);
    if (op_is(op, AFFINE_VECTOR_LOAD) || op_is(op, AFFINE_VECTOR_STORE))
        print(p, ", %y", access.stored ? access.stored : result_of(op));
}

/* `, yes` or `, no`, as a boolean attribute. */
static Status parse_choice(Parser *p, const char *name, const char *yes, const char *no) {
    TRY(expect(p, ","));
    bool is_yes = consume(p, yes);
    if (!is_yes && !consume(p, no))
        return parse_error(p, "expected '%s' or '%s'", yes, no);
    add_attr(p, name, bool_attr(parser_context(p), is_yes));
    return STATUS_OK;
}

Status affine_parse_prefetch(Parser *p, OpState *state UNUSED) {
    Operand memref;
    const Attr *locality;
    const Type *type;
    TRY(parse_element(p, &memref, AFFINE_READ_AT));
    TRY(parse_choice(p, "isWrite", "write", "read"));
    TRY(expect(p, ","));
    TRY(expect(p, "locality"));
    TRY(expect(p, "<"));
    TRY(parse_attr(p, int_type(parser_context(p), 32), &locality));
    add_attr(p, "localityHint", locality);
    TRY(expect(p, ">"));
    TRY(parse_choice(p, "isDataCache", "data", "instr"));
    TRY(parse_attr_dict(p));
    TRY(parse_colon_type(p, &type));
    return add_operand(p, AFFINE_READ_FROM, memref, type);
}

void affine_print_prefetch(Printer *p, const Op *op) {
    AffineAccess access = affine_access_of(op);
    print_element(p, access);
    print(p, ", %s, locality<%d>, %s", op_int(op, "isWrite", 0) ? "write" : "read",
          op_int(op, "localityHint", 0), op_int(op, "isDataCache", 0) ? "data" : "instr");
    print_attr_dict(p, op, "map isWrite localityHint isDataCache");
    print(p, " : %y", access.memref);
}

Status affine_parse_linearize(Parser *p, OpState *state UNUSED) {
    OperandList digits = {0}, sizes = {0};
    const Attr *basis;
    const Type *type;
    if (consume(p, "disjoint"))
        add_attr(p, "disjoint", unit_attr(parser_context(p)));
    TRY(parse_operands(p, SQUARES, &digits));
    TRY(expect(p, "by"));
    TRY(parse_mixed_list(p, PARENS, &sizes, &basis));
    add_attr(p, "static_basis", basis);
    TRY(parse_attr_dict(p));
    TRY(parse_colon_type(p, &type));
    add_result(p, type);
    TRY(add_indices(p, BASIS_INDICES, digits));
    return add_indices(p, BASIS_SIZES, sizes);
}

/* The generic form spells an absent `disjoint` as false. */
void affine_print_linearize(Printer *p, const Op *op) {
    const Attr *disjoint = op_attr(op, "disjoint");
    if (disjoint && disjoint != bool_attr(context_of(op), false))
        print(p, " disjoint");
    print(p, " [%V] by ", operands(op, BASIS_INDICES));
    print_mixed_list(p, PARENS, operands(op, BASIS_SIZES), op_ints(op, "static_basis"));
    print_attr_dict(p, op, "disjoint static_basis");
    print(p, " : index");
}

/* Indexed by AFFINE_FOR_LOWER and AFFINE_FOR_UPPER. */
static const struct Side {
    const char *introducer, *extremum, *for_map, *parallel_map, *parallel_groups;
} sides[] = {
    {"=", "max", "lowerBoundMap", "lowerBoundsMap", "lowerBoundsGroups"},
    {"to", "min", "upperBoundMap", "upperBoundsMap", "upperBoundsGroups"},
};

static const Attr *lone_expr_map(const AffineExpr *expr) {
    AffineMap map = {.symbol_count = expr->kind == AFFINE_SYMBOL, .count = 1, .results = &expr};
    return map_attr(expr->context, map);
}

static Status parse_for_bound(Parser *p, size_t side) {
    Context *context = parser_context(p);
    const char *name = sides[side].for_map;
    TRY(expect(p, sides[side].introducer));
    bool has_extremum = consume(p, sides[side].extremum);
    if (next_kind(p) == TOKEN_VALUE) {
        Operand bound;
        TRY(parse_operand(p, &bound));
        add_attr(p, name, lone_expr_map(affine_symbol(context, 0)));
        return add_operand(p, side, bound, index_type(context));
    }
    if (next_kind(p) == TOKEN_INTEGER || next_is(p, "-")) {
        int64_t bound;
        TRY(parse_integer(p, &bound));
        add_attr(p, name, lone_expr_map(affine_constant(context, bound)));
        return STATUS_OK;
    }
    Location location = parser_location(p);
    TRY(parse_applied(p, ATTR_AFFINE_MAP, name, side));
    if (added_attr(p, name)->map.count > 1 && !has_extremum)
        return error_at(context, STATUS_SYNTAX, location,
                        "a bound with several results needs '%s' before it", sides[side].extremum);
    return STATUS_OK;
}

static void print_for_bound(Printer *p, const Op *op, size_t side) {
    const Attr *bound = op_attr(op, sides[side].for_map);
    Values inputs = operands(op, side);
    const AffineExpr *first = bound->map.results[0];
    print(p, " %s", sides[side].introducer);
    if (bound->map.count > 1)
        print(p, " %s", sides[side].extremum);
    if (first->kind == AFFINE_CONSTANT && bound == lone_expr_map(first))
        print(p, " %d", first->value);
    else if (first->kind == AFFINE_SYMBOL && inputs.count == 1 && bound == lone_expr_map(first))
        print(p, " %V", inputs);
    else
        print_applied(p, bound, inputs);
}

Status affine_parse_for(Parser *p, OpState *state UNUSED) {
    ArgumentList arguments = {0};
    TRY(parse_argument(p, index_type(parser_context(p)), &arguments));
    TRY(parse_for_bound(p, AFFINE_FOR_LOWER));
    TRY(parse_for_bound(p, AFFINE_FOR_UPPER));
    int64_t step = 1;
    if (consume(p, "step"))
        TRY(parse_integer(p, &step));
    add_attr(p, "step", index_attr(parser_context(p), step));
    TRY(parse_carried(p, "iter_args", AFFINE_FOR_INITS, &arguments));
    return parse_sole_region(p, &arguments);
}

void affine_print_for(Printer *p, const Op *op) {
    Values arguments = arguments_of(body_of(op, 0));
    print(p, " %v", arguments.items[0]);
    print_for_bound(p, op, AFFINE_FOR_LOWER);
    print_for_bound(p, op, AFFINE_FOR_UPPER);
    if (op_int(op, "step", 1) != 1)
        print(p, " step %d", op_int(op, "step", 1));
    print_carried(p, "iter_args", values_from(arguments, 1), operands(op, AFFINE_FOR_INITS));
    print_sole_region(p, op, "lowerBoundMap upperBoundMap step");
}

Status affine_parse_if(Parser *p, OpState *state UNUSED) {
    TRY(parse_applied(p, ATTR_INTEGER_SET, "condition", 0));
    return parse_branches(p);
}

void affine_print_if(Printer *p, const Op *op) {
    print_applied(p, op_attr(op, "condition"), op->operands);
    print_branches(p, op, "condition");
}

/* One side of an affine.parallel's bounds, as it is read. */
typedef struct BoundList {
    const char *extremum;
    OperandList dims, symbols;
    LIST(const AffineExpr *) results;
    AttrList groups;
} BoundList;

static Status parse_bound_expr(Parser *p, void *data) {
    BoundList *list = data;
    const AffineExpr *expr;
    TRY(parse_affine_expr_of_operands(p, &list->dims, &list->symbols, &expr));
    PUSH(parser_context(p)->scratch, &list->results, expr);
    return STATUS_OK;
}

static Status parse_bound_group(Parser *p, void *data) {
    Context *context = parser_context(p);
    BoundList *list = data;
    size_t first = list->results.count;
    TRY(consume(p, list->extremum) ? parse_list(p, PARENS, parse_bound_expr, list)
                                   : parse_bound_expr(p, list));
    PUSH(context->scratch, &list->groups,
         int_attr(int_type(context, 32), (Int128)(list->results.count - first)));
    return STATUS_OK;
}

static Status parse_parallel_bounds(Parser *p, size_t side) {
    Context *context = parser_context(p);
    BoundList list = {.extremum = sides[side].extremum};
    TRY(expect(p, sides[side].introducer));
    TRY(parse_list(p, PARENS, parse_bound_group, &list));
    AffineMap map = {list.dims.count, list.symbols.count, list.results.count, list.results.items};
    const Type *groups = tensor_type(INTS((int64_t)list.groups.count), int_type(context, 32));
    add_attr(p, sides[side].parallel_map, map_attr(context, map));
    add_attr(p, sides[side].parallel_groups, dense_attr_of(groups, ATTRS_OF(list.groups)));
    TRY(add_indices(p, 0, list.dims));
    return add_indices(p, 0, list.symbols);
}

static size_t input_count(AffineMap map) { return map.dim_count + map.symbol_count; }

AffineBounds affine_parallel_bounds(const Op *op, size_t side) {
    AffineMap map = op_attr(op, sides[side].parallel_map)->map;
    size_t first = side == AFFINE_FOR_LOWER ? 0 : op->operands.count - input_count(map);
    return (AffineBounds){map, attr_ints(op_attr(op, sides[side].parallel_groups)),
                          values_slice(op->operands, first, input_count(map))};
}

static void print_parallel_bounds(Printer *p, const Op *op, size_t side) {
    AffineBounds bounds = affine_parallel_bounds(op, side);
    AffineMap group = bounds.map;
    print(p, " %s (", sides[side].introducer);
    for (size_t i = 0; i < bounds.groups.count; i++) {
        group.count = (size_t)bounds.groups.items[i];
        print(p, "%s%s", i ? ", " : "", group.count > 1 ? sides[side].extremum : "");
        print_affine_operands(p, group.count > 1 ? PARENS : BARE, group, bounds.inputs);
        group.results += group.count;
    }
    print(p, ")");
}

static Status parse_reduction(Parser *p, void *data) {
    const Attr *kind;
    TRY(parse_enum(p, &atomic_kind_enum, &kind));
    PUSH(parser_context(p)->scratch, (AttrList *)data, kind);
    return STATUS_OK;
}

Status affine_parse_parallel(Parser *p, OpState *state UNUSED) {
    Context *context = parser_context(p);
    ArgumentList arguments = {0};
    TRY(parse_arguments(p, PARENS, index_type(context), &arguments));
    TRY(parse_parallel_bounds(p, AFFINE_FOR_LOWER));
    TRY(parse_parallel_bounds(p, AFFINE_FOR_UPPER));
    IntList given = {0};
    bool has_steps = consume(p, "step");
    if (has_steps)
        TRY(parse_integers(p, PARENS, &given));
    AttrList steps = {0}, reductions = {0};
    for (size_t i = 0; i < (has_steps ? given.count : arguments.count); i++)
        PUSH(context->scratch, &steps, i64_attr(context, has_steps ? given.items[i] : 1));
    add_attr(p, "steps", array_attr(context, ATTRS_OF(steps)));
    if (consume(p, "reduce"))
        TRY(parse_list(p, PARENS, parse_reduction, &reductions));
    add_attr(p, "reductions", array_attr(context, ATTRS_OF(reductions)));
    TypeList types = {0};
    TRY(parse_arrow_types(p, &types));
    add_results(p, TYPES_OF(types));
    return parse_sole_region(p, &arguments);
}

void affine_print_parallel(Printer *p, const Op *op) {
    print(p, " (%V)", arguments_of(body_of(op, 0)));
    print_parallel_bounds(p, op, AFFINE_FOR_LOWER);
    print_parallel_bounds(p, op, AFFINE_FOR_UPPER);
    Ints steps = attr_ints(op_attr(op, "steps")), kinds = attr_ints(op_attr(op, "reductions"));
    bool has_steps = false;
    for (size_t i = 0; i < steps.count; i++)
        has_steps |= steps.items[i] != 1;
    if (has_steps)
        print(p, " step (%D)", steps);
    for (size_t i = 0; i < kinds.count; i++)
        print(p, "%s\"%s\"", i ? ", " : " reduce (",
              enum_keyword(&atomic_kind_enum, (uint32_t)kinds.items[i]));
    if (kinds.count)
        print(p, ") -> (%Y)", op->results);
    print_sole_region(
        p, op,
        "reductions steps lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups");
}
