/* Older forms of the vector ops. */
#include "dialects/vector/vector.h"

#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/upgrade/forms.h"

static Status parse_attrs_and_type(Parser *parser, const Type **type) {
    TRY(parse_attr_dict(parser));
    return parse_colon_type(parser, type);
}

/* `%x : vector<4xf32>` */
Status parse_older_splat(Parser *parser, UNUSED OpState *state) {
    Operand scalar;
    const Type *type;
    TRY(parse_operand(parser, &scalar));
    TRY(parse_attrs_and_type(parser, &type));
    add_result(parser, type);
    return add_operand(parser, 0, scalar, element_of(type));
}

typedef struct ParsedPosition {
    OperandList values;
    IntList statics;
} ParsedPosition;

/* A number could have a type: `0 : i32`. */
static Status parse_coordinate(Parser *parser, void *data) {
    ParsedPosition *position = data;
    Arena *scratch = parser_context(parser)->scratch;
    int64_t number = DYNAMIC;
    Operand value;
    const Type *ignored;
    if (next_kind(parser) == TOKEN_VALUE) {
        TRY(parse_operand(parser, &value));
        PUSH(scratch, &position->values, value);
    } else {
        TRY(parse_integer(parser, &number));
    }
    PUSH(scratch, &position->statics, number);
    return consume(parser, ":") ? parse_type(parser, &ignored) : STATUS_OK;
}

static Status parse_position(Parser *parser, size_t group, size_t *count) {
    Context *context = parser_context(parser);
    ParsedPosition position = {0};
    TRY(parse_list(parser, SQUARES, parse_coordinate, &position));
    *count = position.statics.count;
    add_attr(parser, "static_position", i64_array_attr(context, INTS_OF(position.statics)));
    return add_operands_of_type(parser, group, position.values, index_type(context));
}

/* With no `from`: the one type is the source's. */
Status parse_older_extract(Parser *parser, UNUSED OpState *state) {
    Operand source;
    const Type *type;
    size_t count;
    TRY(parse_operand(parser, &source));
    TRY(parse_position(parser, VEXTRACT_POSITION, &count));
    TRY(parse_attrs_and_type(parser, &type));
    if (!is_vector(type) || next_is(parser, "from"))
        return parse_expected(parser, "'from' and a vector type");
    add_result(parser, count < rank_of(type) ? with_shape(type, (Ints){type->shape.items + count,
                                                                       rank_of(type) - count})
                                             : type->element);
    return add_operand(parser, VEXTRACT_SOURCE, source, type);
}

Status parse_older_insert(Parser *parser, UNUSED OpState *state) {
    OperandList both = {0};
    const Type *value, *dest;
    size_t count;
    TRY(parse_operands(parser, BARE, &both));
    TRY(parse_position(parser, VINSERT_POSITION, &count));
    TRY(parse_attrs_and_type(parser, &value));
    TRY(expect(parser, "into"));
    TRY(parse_type(parser, &dest));
    add_result(parser, dest);
    return add_operands(parser, VINSERT_VALUE, both, TYPES(value, dest));
}

/* `%v[%i : i32] : vector<4xf32>`, of which the vector is the operand group `group`. */
static Status parse_element_access(Parser *parser, size_t group, const Type **type) {
    Operand vector;
    OperandList index = {0};
    TypeList index_types = {0};
    TRY(parse_operand(parser, &vector));
    TRY(expect(parser, "["));
    TRY(parse_typed_operands(parser, &index, &index_types));
    TRY(expect(parser, "]"));
    TRY(parse_attrs_and_type(parser, type));
    TRY(add_operand(parser, group, vector, *type));
    return add_operands(parser, group + 1, index, TYPES_OF(index_types));
}

Status parse_extractelement(Parser *parser, UNUSED OpState *state) {
    const Type *type;
    TRY(parse_element_access(parser, VEXTRACT_SOURCE, &type));
    add_result(parser, element_of(type));
    return STATUS_OK;
}

Status parse_insertelement(Parser *parser, UNUSED OpState *state) {
    Operand scalar;
    const Type *type;
    TRY(parse_operand(parser, &scalar));
    TRY(expect(parser, ","));
    TRY(parse_element_access(parser, VINSERT_DEST, &type));
    add_result(parser, type);
    return add_operand(parser, VINSERT_VALUE, scalar, element_of(type));
}

/* `first` operands come before the position, which could be an integer of any type. */
static Status upgrade_element_access(Op *op, OpCode code, size_t first) {
    if (op->operands.count < first || op->operands.count > first + 1 || op->results.count != 1)
        return refuse_malformed(op);
    Builder b = builder_before(op);
    Values index = values_from(op->operands, first);
    if (index.count && !is_index(index.items[0]->type))
        index = BUILD(&b, ARITH_INDEX_CAST, .operands = index,
                      .result_types = TYPES(index_type(b.context)))
                    ->results;
    const Attr *position = i64_array_attr(b.context, (Ints){&(int64_t){DYNAMIC}, index.count});
    replace_by(
        op, code,
        (OpState){.operands = values_join(b.context, values_slice(op->operands, 0, first), index),
                  .attributes = NAMED({"static_position", position})});
    return STATUS_OK;
}

Status upgrade_extractelement(Op *op, UNUSED const char *detail) {
    return upgrade_element_access(op, VECTOR_EXTRACT, VEXTRACT_POSITION);
}

Status upgrade_insertelement(Op *op, UNUSED const char *detail) {
    return upgrade_element_access(op, VECTOR_INSERT, VINSERT_POSITION);
}

static bool is_vector_of_rank_0(const Value *value) {
    return is_vector(value->type) && rank_of(value->type) == 0;
}

/* The attribute had another name, and a vector of rank 0 could stand for an element. */
Status upgrade_position(Op *op, UNUSED const char *detail) {
    TRY(rename_attribute(op, "position=static_position"));
    if (!op->operands.count || op->results.count != 1)
        return STATUS_OK;
    Value *part = op_is(op, VECTOR_INSERT) ? op->operands.items[0] : result_of(op);
    if (!is_vector_of_rank_0(part))
        return STATUS_OK;
    if (op_is(op, VECTOR_INSERT)) {
        Builder b = builder_before(op);
        Op *element =
            BUILD(&b, VECTOR_EXTRACT, .operands = VALUES(part),
                  .result_types = TYPES(part->type->element),
                  .attributes = NAMED({"static_position", i64_array_attr(b.context, (Ints){0})}));
        set_operand(op, 0, result_of(element));
        return STATUS_OK;
    }
    Builder b = builder_after(op);
    Op *wrapped =
        BUILD(&b, VECTOR_BROADCAST, .operands = op->results, .result_types = TYPES(part->type));
    replace_uses_except(part, result_of(wrapped), wrapped);
    set_type(part, part->type->element);
    return STATUS_OK;
}

/* `"max", %v : vector<4xf32> into f32`, where one kind served integers and floats. */
Status parse_older_reduction(Parser *parser, UNUSED OpState *state) {
    Text name;
    OperandList both = {0};
    const Type *source, *result;
    TRY(parse_string(parser, &name));
    bool is_maximum = text_is(name, "max");
    if (!is_maximum && !text_is(name, "min"))
        return parse_expected(parser, "a kind such as <add> before this");
    TRY(expect(parser, ","));
    TRY(parse_operands(parser, BARE, &both));
    TRY(parse_attrs_and_type(parser, &source));
    TRY(expect(parser, "into"));
    TRY(parse_type(parser, &result));
    CombiningKind kind = is_float(result) ? (is_maximum ? COMBINE_MAXNUMF : COMBINE_MINNUMF)
                                          : (is_maximum ? COMBINE_MAXSI : COMBINE_MINSI);
    add_attr(parser, "kind", enum_attr(parser_context(parser), &combining_kind_enum, kind));
    add_result(parser, result);
    return add_operands(parser, 0, both, TYPES(source));
}

/* With no `-> type`. */
Status parse_older_interleave(Parser *parser, UNUSED OpState *state) {
    OperandList both = {0};
    const Type *type;
    TRY(parse_operands(parser, BARE, &both));
    TRY(parse_attrs_and_type(parser, &type));
    if (!is_vector(type) || next_is(parser, "->") || element_count(type) > MAX_VECTOR_ELEMENTS / 2)
        return parse_expected(parser, "'->' and a vector type");
    int64_t sizes[MAX_RANK] = {1};
    size_t rank = rank_of(type) ? rank_of(type) : 1;
    for (size_t i = 0; i < rank_of(type); i++)
        sizes[i] = size_of_dim(type, i);
    sizes[rank - 1] *= 2;
    add_result(parser, with_shape(type, (Ints){sizes, rank}));
    return add_operands(parser, 0, both, TYPES(type, type));
}

/* `in_bounds` was optional, and before that there was its opposite, `masked`. */
Status upgrade_transfer(Op *op, UNUSED const char *detail) {
    const Attr *masked = op_attr(op, "masked"), *map = op_attr(op, "permutation_map");
    if (!map || (op_attr(op, "in_bounds") && !masked))
        return STATUS_OK;
    Context *context = context_of(op);
    AttrList flags = {0};
    for (size_t i = 0; i < map->map.count; i++) {
        bool is_in_bounds = masked && i < masked->items.count && !masked->items.items[i]->bits;
        PUSH(context->scratch, &flags, bool_attr(context, is_in_bounds));
    }
    set_attr(op, "in_bounds", array_attr(context, ATTRS_OF(flags)));
    set_attr(op, "masked", NULL);
    return STATUS_OK;
}

Status add_accumulator(Op *op, UNUSED const char *detail) {
    const Type *type = result_of(op)->type, *element = element_of(type);
    CombiningKind kind = combining_kind_of(op);
    if (is_tensor(type) || is_memref(type) || !(is_int_or_index(element) || is_float(element)) ||
        !combining_op(kind, element))
        return refuse_malformed(op);
    Builder b = builder_before(op);
    Value *identity = arith_constant(&b, splat_attr(type, combining_identity(kind, element)));
    replace_by(op, op->code,
               (OpState){.operands = VALUES(op->operands.items[0], identity),
                         .attributes = op->attributes});
    return STATUS_OK;
}

/* `%a, %b {...} : (type, type) -> type`, or `%a {...} : type -> type`. */
Status parse_matrix_op(Parser *parser, UNUSED OpState *state) {
    OperandList all = {0};
    TypeList types = {0}, results = {0};
    TRY(parse_operands(parser, BARE, &all));
    TRY(parse_attr_dict(parser));
    TRY(expect(parser, ":"));
    TRY(parse_types(parser, next_is(parser, "(") ? PARENS : BARE, &types));
    TRY(parse_arrow_types(parser, &results));
    add_results(parser, TYPES_OF(results));
    return add_operands(parser, 0, all, TYPES_OF(types));
}

/* The matrix ops took flat vectors in column-major order. This gives the transpose's type, or NULL.
 */
static const Type *matrix_type(const Op *op, const Value *flat, const char *rows,
                               const char *columns) {
    const Attr *sizes[] = {op_attr(op, columns), op_attr(op, rows)};
    int64_t shape[2];
    for (size_t i = 0; i < 2; i++)
        shape[i] = attr_is(sizes[i], ATTR_INTEGER) ? (int64_t)attr_int(sizes[i]) : 0;
    bool fits = is_vector(flat->type) && shape[0] > 0 &&
                static_mul(shape[0], shape[1]) == element_count(flat->type);
    return fits ? with_shape(flat->type, (Ints){shape, 2}) : NULL;
}

static Value *unflatten(Builder *b, Value *flat, const Type *type) {
    return result_of(
        BUILD(b, VECTOR_SHAPE_CAST, .operands = VALUES(flat), .result_types = TYPES(type)));
}

/* The vector's rank could exceed the memref's: by sizes of 1, or where it was one element. */
Status upgrade_load_or_store(Op *op, UNUSED const char *detail) {
    size_t is_store = op_is(op, VECTOR_STORE);
    if (op->operands.count <= is_store || op->results.count == is_store || op->results.count > 1)
        return STATUS_OK;
    Value *vector = is_store ? op->operands.items[0] : result_of(op);
    const Type *base = op->operands.items[is_store]->type, *type = vector->type;
    if (!is_memref(base) || !is_vector(type) || rank_of(type) <= rank_of(base))
        return STATUS_OK;
    if (base->element == type) {
        replace_by(op, is_store ? MEMREF_STORE : MEMREF_LOAD,
                   (OpState){.operands = op->operands, .attributes = op->attributes});
        return STATUS_OK;
    }
    size_t extra = rank_of(type) - rank_of(base);
    const Type *moved = with_shape(type, (Ints){type->shape.items + extra, rank_of(base)});
    if (element_count(moved) != element_count(type))
        return STATUS_OK;
    Builder b = is_store ? builder_before(op) : builder_after(op);
    Value *cast = unflatten(&b, vector, is_store ? moved : type);
    if (is_store) {
        set_operand(op, 0, cast);
    } else {
        replace_uses_except(vector, cast, cast->op);
        set_type(vector, moved);
    }
    return STATUS_OK;
}

Status upgrade_flat_transpose(Op *op, UNUSED const char *detail) {
    const Type *type =
        op->operands.count == 1 ? matrix_type(op, op->operands.items[0], "rows", "columns") : NULL;
    if (!type || op->results.count != 1)
        return refuse_malformed(op);
    Builder b = builder_before(op);
    Op *transpose = BUILD(
        &b, VECTOR_TRANSPOSE, .operands = VALUES(unflatten(&b, op->operands.items[0], type)),
        .result_types = TYPES(with_shape(type, INTS(size_of_dim(type, 1), size_of_dim(type, 0)))),
        .attributes = NAMED({"permutation", i64_array_attr(b.context, INTS(1, 0))}));
    replace_by(op, VECTOR_SHAPE_CAST, (OpState){.operands = transpose->results});
    return STATUS_OK;
}

Status upgrade_matrix_multiply(Op *op, UNUSED const char *detail) {
    static const char attributes[] =
        "{indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,"
        "                  affine_map<(m, n, k) -> (n, m)>],"
        " iterator_types = [#vector.iterator_type<parallel>, #vector.iterator_type<parallel>,"
        "                   #vector.iterator_type<reduction>]}";
    if (op->operands.count != 2 || op->results.count != 1)
        return refuse_malformed(op);
    Value *lhs = op->operands.items[0], *rhs = op->operands.items[1];
    const Type *lhs_type = matrix_type(op, lhs, "lhs_rows", "lhs_columns");
    const Type *rhs_type = matrix_type(op, rhs, "lhs_columns", "rhs_columns");
    const Type *type = matrix_type(op, result_of(op), "lhs_rows", "rhs_columns");
    if (!lhs_type || !rhs_type || !type)
        return refuse_malformed(op);
    Builder b = builder_before(op);
    const Attr *dictionary;
    TRY(attr_from_text(b.context, text_of(attributes), NULL, &dictionary));
    Value *zero = arith_constant(&b, splat_attr(type, bits_attr(type->element, 0)));
    lhs = unflatten(&b, lhs, lhs_type);
    rhs = unflatten(&b, rhs, rhs_type);
    Op *product = BUILD(&b, VECTOR_CONTRACT, .operands = VALUES(lhs, rhs, zero),
                        .attributes = dictionary->entries);
    replace_by(op, VECTOR_SHAPE_CAST, (OpState){.operands = product->results});
    return STATUS_OK;
}
