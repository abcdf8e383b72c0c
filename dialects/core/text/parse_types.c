/* Reads types. */
#include "dialects/core/text/reader.h"

/* i32, si32 or ui32. */
static bool is_integer_name(Text name, Signedness *signedness, int64_t *width) {
    *signedness = name.data[0] == 's' ? SIGNED : name.data[0] == 'u' ? UNSIGNED : SIGNLESS;
    size_t i = *signedness != SIGNLESS;
    if (name.length < i + 2 || name.data[i] != 'i')
        return false;
    for (*width = 0, i++; i < name.length; i++) {
        if (name.data[i] < '0' || name.data[i] > '9')
            return false;
        *width = min_i64(*width * 10 + (name.data[i] - '0'), INT32_MAX);
    }
    return true;
}

static bool next_is_other_float(const Parser *parser) {
    return next_is(parser, "tf32") || next_is(parser, "f80") || next_is(parser, "f128");
}

static Status refuse_type(Parser *parser, Location location, const char *rule, const Type *type) {
    return error_at(parser->context, STATUS_INVALID, location, "%s, not '%s'", rule,
                    type_text(type));
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n'))
        at++;
    return at;
}

Status parse_dimension(Parser *parser, int64_t *size) {
    const char *at = parser->lexer.token.text.data, *end = parser->lexer.end;
    if (next_kind(parser) != TOKEN_INTEGER) {
        *size = DYNAMIC;
        at++;
    } else {
        for (*size = 0; at < end && *at >= '0' && *at <= '9'; at++)
            if (__builtin_mul_overflow(*size, 10, size) ||
                __builtin_add_overflow(*size, *at - '0', size))
                return parse_error(parser, "this size does not fit in 64 bits");
    }
    at = skip_spaces(at, end);
    bool has_x = at < end && *at == 'x';
    skip_to(parser, at + has_x);
    return has_x ? STATUS_OK : parse_expected(parser, "'x' and an element type");
}

/* `4x?xf32`, into `key`. */
static Status parse_shape(Parser *parser, Type *key, int64_t sizes[MAX_RANK]) {
    key->shape.items = sizes;
    key->is_unranked = key->kind != TYPE_VECTOR && next_is(parser, "*");
    if (key->is_unranked)
        TRY(parse_dimension(parser, sizes));
    while (!key->is_unranked && (next_kind(parser) == TOKEN_INTEGER || next_is(parser, "?"))) {
        if (key->shape.count == MAX_RANK)
            return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                            "the rank is more than %d, which is kiln's limit", MAX_RANK);
        TRY(parse_dimension(parser, &sizes[key->shape.count++]));
    }
    if (key->kind == TYPE_VECTOR && next_is(parser, "["))
        return parse_unsupported(parser, "scalable vectors are not supported; use a fixed size, "
                                         "such as vector<4xf32> for vector<[4]xf32>");
    return parse_type(parser, &key->element);
}

/* No product of a shape's static sizes, in bytes, overflows. */
static Status check_size(Parser *parser, Location location, const Type *key) {
    int64_t bytes = max_i64((int64_t)storage_size(key->element), 1);
    for (size_t i = 0; i < key->shape.count; i++)
        if (__builtin_mul_overflow(bytes, max_i64(key->shape.items[i], 1), &bytes))
            return error_at(
                parser->context, STATUS_LIMIT, location,
                "this type's size in bytes does not fit in 64 bits, which is kiln's limit");
    return STATUS_OK;
}

static bool is_number_type(const Type *type) { return is_int_or_index(type) || is_float(type); }

static bool is_array_element(const Type *type) {
    return is_number_type(type) || is_complex(type) || is_vector(type) || is_pointer(type) ||
           type->kind == TYPE_OPAQUE;
}

static Status parse_vector(Parser *parser, Location location, const Type **out) {
    int64_t sizes[MAX_RANK], count = 1;
    Type key = {.context = parser->context, .kind = TYPE_VECTOR};
    TRY(parse_shape(parser, &key, sizes));
    if (!is_number_type(key.element) && !is_pointer(key.element))
        return refuse_type(parser, location, "a vector holds integers, indices or floats",
                           key.element);
    for (size_t i = 0; i < key.shape.count; i++) {
        if (sizes[i] <= 0)
            return error_at(parser->context, STATUS_INVALID, location,
                            "a vector's sizes must be static and positive");
        if (sizes[i] > MAX_VECTOR_ELEMENTS || (count *= sizes[i]) > MAX_VECTOR_ELEMENTS)
            return error_at(parser->context, STATUS_LIMIT, location,
                            "this vector has more than %d elements, which is kiln's limit; use a "
                            "tensor",
                            MAX_VECTOR_ELEMENTS);
    }
    *out = vector_type(key.shape, key.element);
    return STATUS_OK;
}

static Status parse_tensor(Parser *parser, Location location, const Type **out) {
    int64_t sizes[MAX_RANK];
    Type key = {.context = parser->context, .kind = TYPE_TENSOR};
    TRY(parse_shape(parser, &key, sizes));
    if (!is_array_element(key.element) || is_pointer(key.element))
        return refuse_type(parser, location, "a tensor holds numbers or vectors", key.element);
    TRY(check_size(parser, location, &key));
    if (!key.is_unranked && consume(parser, ","))
        TRY(parse_attr(parser, NULL, &key.encoding));
    *out = type_get(&key);
    return STATUS_OK;
}

static Status parse_static_or_dynamic(Parser *parser, int64_t *out) {
    *out = DYNAMIC;
    return consume(parser, "?") ? STATUS_OK : parse_integer(parser, out);
}

static Status push_stride(Parser *parser, void *list) {
    int64_t stride;
    TRY(parse_static_or_dynamic(parser, &stride));
    PUSH(parser->scratch, (IntList *)list, stride);
    return STATUS_OK;
}

static Status parse_offset(Parser *parser, int64_t *out) {
    TRY(expect(parser, "offset"));
    TRY(expect(parser, ":"));
    return parse_static_or_dynamic(parser, out);
}

Status parse_strided(Parser *parser, const Attr **out) {
    IntList strides = {0};
    int64_t offset = 0;
    if (consume(parser, "strided")) {
        TRY(expect(parser, "<"));
        TRY(parse_list(parser, SQUARES, push_stride, &strides));
        if (consume(parser, ","))
            TRY(parse_offset(parser, &offset));
        TRY(expect(parser, ">"));
    } else {
        TRY(parse_offset(parser, &offset));
        TRY(expect(parser, ","));
        TRY(expect(parser, "strides"));
        TRY(expect(parser, ":"));
        TRY(parse_list(parser, SQUARES, push_stride, &strides));
    }
    *out = strided_attr(parser->context, offset, INTS_OF(strides));
    return STATUS_OK;
}

static Status parse_layout_or_space(Parser *parser, Type *key) {
    Location location = parser_location(parser);
    const Attr *attr;
    TRY(next_is(parser, "offset") ? parse_strided(parser, &attr) : parse_attr(parser, NULL, &attr));
    bool is_layout = attr->kind == ATTR_STRIDED || attr->kind == ATTR_AFFINE_MAP;
    if (key->memory_space || (is_layout && (key->layout || key->is_unranked)))
        return error_at(parser->context, STATUS_INVALID, location,
                        "a memref has at most one layout, if it is ranked, and then one memory "
                        "space");
    if (!is_layout) {
        key->memory_space = attr->kind == ATTR_INTEGER && attr->bits == 0 ? NULL : attr;
        return STATUS_OK;
    }
    size_t rank = attr->kind == ATTR_STRIDED ? attr->ints.count - 1 : attr->map.dim_count;
    if (rank != key->shape.count)
        return error_at(parser->context, STATUS_INVALID, location,
                        "this layout is for rank %zu, but the memref has rank %zu", rank,
                        key->shape.count);
    if (attr->kind == ATTR_STRIDED || !affine_is_identity(attr->map))
        key->layout = attr;
    return STATUS_OK;
}

static Status parse_memref(Parser *parser, Location location, const Type **out) {
    int64_t sizes[MAX_RANK];
    Type key = {.context = parser->context, .kind = TYPE_MEMREF};
    TRY(parse_shape(parser, &key, sizes));
    if (!is_array_element(key.element) && !is_memref(key.element))
        return refuse_type(parser, location, "a memref holds numbers, vectors or memrefs",
                           key.element);
    TRY(check_size(parser, location, &key));
    while (consume(parser, ","))
        TRY(parse_layout_or_space(parser, &key));
    *out = type_get(&key);
    return STATUS_OK;
}

static Status parse_complex(Parser *parser, Location location, const Type **out) {
    const Type *part;
    TRY(parse_type(parser, &part));
    if (!is_integer(part) && !is_float(part))
        return refuse_type(parser, location, "a complex number holds integers or floats", part);
    *out = complex_type(part);
    return STATUS_OK;
}

static Status parse_tuple(Parser *parser, UNUSED Location location, const Type **out) {
    TypeList members = {0};
    TRY(parse_types(parser, BARE, &members));
    *out = type_get(
        &(Type){.context = parser->context, .kind = TYPE_TUPLE, .inputs = TYPES_OF(members)});
    return STATUS_OK;
}

/* Each reads what is between the angle brackets. */
static const struct Compound {
    const char *keyword;
    Status (*parse)(Parser *parser, Location location, const Type **out);
} compounds[] = {
    {"tensor", parse_tensor},   {"memref", parse_memref}, {"vector", parse_vector},
    {"complex", parse_complex}, {"tuple", parse_tuple},
};

static const struct Compound *next_compound(const Parser *parser) {
    for (size_t i = 0; i < COUNT_OF(compounds); i++)
        if (next_is(parser, compounds[i].keyword))
            return &compounds[i];
    return NULL;
}

/* NULL if the next token is not a whole type that kiln has. */
static const Type *next_scalar(const Parser *parser) {
    Signedness signedness;
    int64_t width;
    if (is_integer_name(parser->lexer.token.text, &signedness, &width))
        return width > 0 && width <= MAX_INTEGER_WIDTH
                   ? int_type_with_sign(parser->context, (uint32_t)width, signedness)
                   : NULL;
    if (next_is(parser, "index"))
        return index_type(parser->context);
    FOR_EACH_ELEMENT (element)
        if (element_info(element)->family == KILN_FLOAT && next_is(parser, element_name(element)))
            return float_type(parser->context, element);
    return next_is(parser, "none") ? none_type(parser->context) : NULL;
}

bool next_is_type(const Parser *parser) {
    Signedness signedness;
    int64_t width;
    if (next_kind(parser) != TOKEN_KEYWORD)
        return next_kind(parser) == TOKEN_BANG || next_is(parser, "(");
    return is_integer_name(parser->lexer.token.text, &signedness, &width) ||
           next_compound(parser) || next_scalar(parser) || next_is_other_float(parser);
}

static Status refuse_keyword(Parser *parser) {
    Text name = parser->lexer.token.text;
    if (next_is_other_float(parser))
        return parse_unsupported(parser, "the type '%.*s' is not supported; use f32 or f64",
                                 TEXT_ARG(name));
    if (next_is_type(parser))
        return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                        "'%.*s' is past kiln's limit: an integer has 1 to %d bits", TEXT_ARG(name),
                        MAX_INTEGER_WIDTH);
    Suggestion suggestion = {.wanted = name};
    suggest(&suggestion, text_of("index"));
    for (size_t i = 0; i < COUNT_OF(compounds); i++)
        suggest(&suggestion, text_of(compounds[i].keyword));
    FOR_EACH_ELEMENT (element)
        if (element_info(element)->family == KILN_FLOAT && element_info(element)->bits <= 8)
            suggest(&suggestion, text_of(element_name(element)));
    if (!suggestion.best.data)
        return parse_expected(parser, "a type");
    return parse_error(parser, "unknown type '%.*s'%s", TEXT_ARG(name),
                       hint_text(parser->context, "", &suggestion));
}

/* The dialect that reads the next type itself, or NULL. `name` is the type's, without the prefix.
 */
static const Dialect *next_type_reader(const Parser *parser, Text *name) {
    Text token = parser->lexer.token.text;
    const char *dot = memchr(token.data, '.', token.length);
    if (!dot)
        return NULL;
    *name = (Text){dot + 1, (size_t)(token.data + token.length - dot - 1)};
    Text prefix = {token.data + 1, (size_t)(dot - token.data - 1)};
    const Dialect *owner = find_dialect(parser->context->registry, prefix);
    return owner && owner->parse_type ? owner : NULL;
}

static Status parse_named_type(Parser *parser, const Type **out) {
    const Alias *alias;
    TRY(parse_alias_use(parser, &alias));
    if (alias) {
        *out = alias->type;
        return STATUS_OK;
    }
    Location location = parser_location(parser);
    Text name, spelling;
    const Dialect *reader = next_type_reader(parser, &name);
    if (reader) {
        take_token(parser);
        TRY(nest(parser));
        TRY(reader->parse_type(parser, name, out));
        parser->depth--;
        return STATUS_OK;
    }
    TRY(parse_opaque(parser, &spelling));
    *out = opaque_type(parser->context, spelling);
    const Dialect *owner = find_dialect(parser->context->registry, opaque_dialect(*out));
    const Type *machine;
    return owner && owner->machine_type ? owner->machine_type(*out, location, &machine) : STATUS_OK;
}

Status parse_type(Parser *parser, const Type **out) {
    *out = NULL;
    if (next_kind(parser) == TOKEN_BANG)
        return parse_named_type(parser, out);
    if (next_is(parser, "("))
        return parse_function_type(parser, out);
    if (next_kind(parser) != TOKEN_KEYWORD)
        return parse_expected(parser, "a type");
    if ((*out = next_scalar(parser))) {
        take_token(parser);
        return STATUS_OK;
    }
    const struct Compound *compound = next_compound(parser);
    if (!compound)
        return refuse_keyword(parser);
    Location location = parser_location(parser);
    take_token(parser);
    TRY(expect(parser, "<"));
    TRY(nest(parser));
    TRY(compound->parse(parser, location, out));
    parser->depth--;
    return expect(parser, ">");
}

static Status push_type(Parser *parser, void *list) {
    const Type *type;
    TRY(parse_type(parser, &type));
    PUSH(parser->scratch, (TypeList *)list, type);
    return STATUS_OK;
}

Status parse_types(Parser *parser, Delimiter delimiter, TypeList *out) {
    if (delimiter == BARE && !next_is_type(parser))
        return STATUS_OK;
    return parse_list(parser, delimiter, push_type, out);
}

Status parse_colon_type(Parser *parser, const Type **out) {
    TRY(expect(parser, ":"));
    return parse_type(parser, out);
}

Status parse_arrow_types(Parser *parser, TypeList *out) {
    if (!consume(parser, "->"))
        return STATUS_OK;
    return next_is(parser, "(") ? parse_types(parser, PARENS, out) : push_type(parser, out);
}

Status parse_function_type(Parser *parser, const Type **out) {
    if (next_kind(parser) == TOKEN_BANG) {
        Location location = parser_location(parser);
        TRY(parse_named_type(parser, out));
        return (*out)->kind == TYPE_FUNCTION
                   ? STATUS_OK
                   : refuse_type(parser, location, "expected a function type", *out);
    }
    const Type *few_inputs[4], *few_results[2];
    TypeList inputs = {few_inputs, 0, COUNT_OF(few_inputs)};
    TypeList results = {few_results, 0, COUNT_OF(few_results)};
    TRY(nest(parser));
    TRY(parse_types(parser, PARENS, &inputs));
    if (!next_is(parser, "->"))
        return parse_expected(parser, "'->'");
    TRY(parse_arrow_types(parser, &results));
    parser->depth--;
    *out = function_type(parser->context, TYPES_OF(inputs), TYPES_OF(results));
    return STATUS_OK;
}

Status type_from_text(Context *context, Text text, const Type **out) {
    Parser parser = parser_for(context, text);
    TRY(parse_type(&parser, out));
    return next_kind(&parser) == TOKEN_END ? STATUS_OK : parse_expected(&parser, "nothing more");
}
