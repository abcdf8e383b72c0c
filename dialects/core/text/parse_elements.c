/* Reads arrays of constants: dense and sparse elements, dense arrays and resource blobs. Elements
 * go straight from the text to the memory that they stay in. Machines are little-endian, as hex is.
 */
#include "dialects/core/text/reader.h"

/* Where the elements of one type are being written. */
typedef struct Elements {
    const Type *scalar; /* each part's, if they are complex */
    bool is_complex;
    size_t scalar_size, size;
    char *next;
} Elements;

static Elements elements_of(const Type *element) {
    const Type *scalar = is_complex(element) ? element->element : element;
    return (Elements){scalar, is_complex(element), storage_size(scalar), storage_size(element),
                      NULL};
}

static Status parse_scalar(Parser *parser, Elements *elements) {
    Number number;
    Uint128 bits;
    TRY(parse_number(parser, &number));
    TRY(number_bits(parser, number, elements->scalar, &bits));
    memcpy(elements->next, &bits, elements->scalar_size);
    elements->next += elements->scalar_size;
    return STATUS_OK;
}

static Status parse_element(Parser *parser, Elements *elements) {
    if (!elements->is_complex)
        return parse_scalar(parser, elements);
    TRY(expect(parser, "("));
    TRY(parse_scalar(parser, elements));
    TRY(expect(parser, ","));
    TRY(parse_scalar(parser, elements));
    return expect(parser, ")");
}

static Status parse_nested(Parser *parser, Elements *elements, const Type *type, size_t dim) {
    if (dim == rank_of(type))
        return parse_element(parser, elements);
    Location location = parser_location(parser);
    int64_t wanted = size_of_dim(type, dim), count = 0;
    TRY(expect(parser, "["));
    for (; count < wanted && !next_is(parser, "]"); count++) {
        if (count)
            TRY(expect(parser, ","));
        TRY(parse_nested(parser, elements, type, dim + 1));
    }
    if (count < wanted || next_is(parser, ",") || (!wanted && !next_is(parser, "]")))
        return error_at(parser->context, STATUS_INVALID, location,
                        "this list has too %s items: dimension %zu of '%s' has %" PRId64,
                        count < wanted ? "few" : "many", dim, type_text(type), wanted);
    return expect(parser, "]");
}

/* The digits of the next token, which is a string such as "0x0102". */
static Status hex_digits(Parser *parser, Text *out) {
    Text text = parser->lexer.token.text;
    if (next_kind(parser) != TOKEN_STRING || text.length < 4 || text.length % 2 ||
        memcmp(text.data, "\"0x", 3) != 0)
        return parse_error(parser, "expected \"0x\" and an even number of hexadecimal digits");
    *out = (Text){text.data + 3, text.length - 4};
    return STATUS_OK;
}

static Status decode_hex(Parser *parser, const char *digits, size_t size, char *out) {
    unsigned valid = IS_HEX;
    for (size_t i = 0; i < size; i++) {
        unsigned high = hex_values[(unsigned char)digits[2 * i]];
        unsigned low = hex_values[(unsigned char)digits[2 * i + 1]];
        valid &= high & low;
        out[i] = (char)(high << 4 | (low & 15));
    }
    return valid ? STATUS_OK
                 : parse_error(parser, "this string has a digit that is not hexadecimal");
}

/* As MLIR stores them, a scalar takes whole bytes, and those of i1 may be packed into bits. In
 * memory each takes a power of two. */
Status unpack_elements(const Type *type, Text stored, Location location, Text *out) {
    Elements elements = elements_of(type->element);
    uint32_t width = elements.scalar->width;
    size_t count = (size_t)element_count(type), parts = elements.is_complex ? 2 : 1;
    size_t each = (width + 7) / 8;
    bool is_packed = is_bool(type->element) && stored.length == (count + 7) / 8;
    if (!is_packed && stored.length == each * parts)
        count = min_i64((int64_t)count, 1);
    else if (!is_packed && stored.length != count * each * parts)
        return error_at(type->context, STATUS_SYNTAX, location,
                        "this string has %zu bytes, but '%s' takes %zu", stored.length,
                        type_text(type), count * each * parts);
    *out = (Text){stored.data, count * elements.size};
    if (width == 8 * elements.scalar_size)
        return STATUS_OK;
    char *data = arena_allocate_raw(type->context->arena, out->length);
    for (size_t i = 0; i < count * parts; i++) {
        Uint128 bits = 0;
        if (is_packed)
            bits = (unsigned char)stored.data[i / 8] >> i % 8;
        else
            memcpy(&bits, stored.data + i * each, each);
        bits = truncate_bits(bits, width);
        memcpy(data + i * elements.scalar_size, &bits, elements.scalar_size);
    }
    out->data = data;
    return STATUS_OK;
}

static Status parse_hex_elements(Parser *parser, const Type *type, Text *out) {
    Text digits = {0};
    TRY(hex_digits(parser, &digits));
    char *stored = arena_allocate_raw(parser->context->arena, digits.length / 2);
    TRY(decode_hex(parser, digits.data, digits.length / 2, stored));
    TRY(unpack_elements(type, (Text){stored, digits.length / 2}, parser_location(parser), out));
    take_token(parser);
    return STATUS_OK;
}

/* Older parsers took pairs within pairs for a flat list of real numbers. */
static Status parse_pairs(Parser *parser, Elements *elements, const char *end) {
    if (!next_is(parser, "("))
        return elements->next < end ? parse_scalar(parser, elements)
                                    : parse_error(parser, "there are too many elements");
    TRY(nest(parser));
    take_token(parser);
    TRY(parse_pairs(parser, elements, end));
    TRY(expect(parser, ","));
    TRY(parse_pairs(parser, elements, end));
    parser->depth--;
    return expect(parser, ")");
}

/* A string, one element, or lists of them, which end by `limit`. */
static Status parse_literal(Parser *parser, const Type *type, const char *limit, Text *out) {
    if (next_kind(parser) == TOKEN_STRING)
        return parse_hex_elements(parser, type, out);
    Elements elements = elements_of(type->element);
    int64_t count = element_count(type), room = limit - parser->lexer.token.text.data;
    *out = text_of("");
    if (next_is(parser, ">") && count == 0)
        return STATUS_OK;
    bool is_paired = next_is(parser, "(") && !elements.is_complex;
    bool is_list = is_paired || next_is(parser, "[");
    size_t size = (size_t)(is_list ? min_i64(count, room) : 1) * elements.size;
    char *data = elements.next = arena_allocate_raw(parser->context->arena, size);
    *out = (Text){data, count ? size : 0};
    if (!is_paired)
        return is_list ? parse_nested(parser, &elements, type, 0)
                       : parse_element(parser, &elements);
    TRY(parse_pairs(parser, &elements, data + size));
    return elements.next == data + size ? STATUS_OK
                                        : parse_error(parser, "there are too few elements");
}

Status check_elements_type(const Type *type, Location location) {
    const Type *element = element_of(type);
    if (!is_ranked(type) || !has_static_shape(type) ||
        !(is_int_or_index(element) || is_float(element) || is_complex(element)))
        return error_at(type->context, STATUS_INVALID, location,
                        "elements need a type of static shape that holds numbers, not '%s'",
                        type_text(type));
    return STATUS_OK;
}

static Status parse_elements_type(Parser *parser, const Type **type) {
    Location location = parser_location(parser);
    if (!*type)
        TRY(parse_colon_type(parser, type));
    return check_elements_type(*type, location);
}

/* The type follows the elements but is needed to read them. This reads it, leaves the parser after
 * the `<`, and gives the place to go on from. */
static Status look_ahead_for_type(Parser *parser, const Type **type, Lexer *after) {
    take_token(parser);
    TRY(expect(parser, "<"));
    Lexer start = parser->lexer;
    while (!next_is(parser, ">")) {
        if (next_kind(parser) == TOKEN_END || next_kind(parser) == TOKEN_ERROR ||
            next_is(parser, ":"))
            return parse_expected(parser, "'>'");
        take_token(parser);
    }
    take_token(parser);
    TRY(parse_elements_type(parser, type));
    *after = parser->lexer;
    parser->lexer = start;
    return STATUS_OK;
}

Status parse_dense(Parser *parser, const Type *type, const Attr **out) {
    Lexer after;
    Text data = {0};
    TRY(look_ahead_for_type(parser, &type, &after));
    TRY(parse_literal(parser, type, after.cursor, &data));
    TRY(expect(parser, ">"));
    parser->lexer = after;
    *out = dense_attr(type, data);
    return STATUS_OK;
}

/* [[0, 1], [2, 3]], a flat list for rank 1, or one number for every coordinate of one element. */
static Status parse_sparse_coordinates(Parser *parser, const Type *type, IntList *out) {
    if (!consume(parser, "[")) {
        int64_t all;
        TRY(parse_integer(parser, &all));
        for (size_t dim = 0; dim < rank_of(type); dim++)
            PUSH(parser->scratch, out, all);
        return STATUS_OK;
    }
    while (!consume(parser, "]")) {
        if (out->count)
            TRY(expect(parser, ","));
        size_t before = out->count;
        bool is_flat = !next_is(parser, "[");
        TRY(parse_integers(parser, is_flat ? BARE : SQUARES, out));
        if ((is_flat ? 1 : out->count - before) != rank_of(type))
            return parse_error(parser, "each position needs %zu coordinates", rank_of(type));
    }
    return STATUS_OK;
}

static Status scatter(Parser *parser, const Type *type, const char *limit, char *data) {
    Location location = parser_location(parser);
    IntList coordinates = {0};
    TRY(parse_sparse_coordinates(parser, type, &coordinates));
    TRY(expect(parser, ","));
    size_t rank = rank_of(type), size = storage_size(type->element);
    int64_t count = rank ? (int64_t)(coordinates.count / rank) : 1;
    Text values = {0};
    TRY(parse_literal(parser, tensor_type(INTS(count), type->element), limit, &values));
    for (size_t i = (size_t)count;
         i-- > 0;) { /* of a position given twice, the first value stays */
        int64_t position = 0;
        for (size_t dim = 0; dim < rank; dim++) {
            int64_t at = coordinates.items[i * rank + dim];
            if (at < 0 || at >= size_of_dim(type, dim))
                return error_at(parser->context, STATUS_INVALID, location,
                                "position %zu lies outside '%s'", i, type_text(type));
            position = position * size_of_dim(type, dim) + at;
        }
        memcpy(data + (size_t)position * size, values.data + (values.length == size ? 0 : i * size),
               size);
    }
    return STATUS_OK;
}

/* Becomes dense elements, which remember how they were written. */
Status parse_sparse(Parser *parser, const Type *type, const Attr **out) {
    enum { MAX_SPARSE_BYTES = 1 << 26 };
    Lexer after;
    TRY(look_ahead_for_type(parser, &type, &after));
    bool is_zero = next_is(parser, ">");
    Buffer spelling = {.arena = parser->scratch};
    Lexer start = parser->lexer;
    for (; !next_is(parser, ">"); take_token(parser)) {
        buffer_append(&spelling, parser->lexer.token.text);
        buffer_puts(&spelling, next_is(parser, ",") ? " " : "");
    }
    parser->lexer = start;
    int64_t count = is_zero ? min_i64(element_count(type), 1) : element_count(type);
    size_t size = (size_t)count * storage_size(type->element);
    if (size > MAX_SPARSE_BYTES)
        return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                        "these sparse elements stand for more than %d bytes, which is kiln's limit",
                        MAX_SPARSE_BYTES);
    char *data = memset(arena_allocate_raw(parser->context->arena, size), 0, size);
    if (!is_zero)
        TRY(scatter(parser, type, after.cursor, data));
    TRY(expect(parser, ">"));
    parser->lexer = after;
    Attr key = *dense_attr(type, (Text){data, size});
    key.text = is_zero ? text_of("") : buffer_text(&spelling);
    *out = attr_get(&key);
    return STATUS_OK;
}

static Status parse_key(Parser *parser, Text *out) {
    return next_kind(parser) == TOKEN_STRING ? parse_string(parser, out)
                                             : parse_keyword(parser, out);
}

/* opaque<...> is how older printers marked what they had elided. */
Status parse_dense_resource(Parser *parser, const Type *type, const Attr **out) {
    bool is_opaque = next_is(parser, "opaque");
    take_token(parser);
    TRY(expect(parser, "<"));
    if (is_opaque || next_is(parser, "__elided__"))
        return parse_unsupported(parser, "this constant's elements were elided when the file was "
                                         "printed; print it again without "
                                         "--mlir-elide-elementsattrs-if-larger");
    Attr key = {.context = parser->context, .kind = ATTR_RESOURCE, .type = type};
    TRY(parse_key(parser, &key.text));
    TRY(expect(parser, ">"));
    TRY(parse_elements_type(parser, &key.type));
    *out = attr_get(&key);
    return STATUS_OK;
}

typedef struct DenseArray {
    const Type *element;
    IntList values;
} DenseArray;

Status check_array_element(const Type *type, Location location) {
    if (!(is_integer(type) || is_float(type)) || type->width > 64)
        return error_at(type->context, STATUS_INVALID, location,
                        "an array holds integers or floats of up to 64 bits, not '%s'",
                        type_text(type));
    return STATUS_OK;
}

int64_t array_element(const Type *type, Uint128 bits) {
    bool is_signed = !is_float(type) && !is_bool(type) && type->signedness != UNSIGNED;
    return is_signed ? (int64_t)sign_extend(bits, type->width) : (int64_t)bits;
}

static Status push_array_element(Parser *parser, void *data) {
    DenseArray *array = data;
    const Type *type = array->element;
    Number number;
    Uint128 bits;
    TRY(parse_number(parser, &number));
    TRY(number_bits(parser, number, type, &bits));
    PUSH(parser->scratch, &array->values, array_element(type, bits));
    return STATUS_OK;
}

Status parse_bare_dense_array(Parser *parser, const Type *element, const Attr **out) {
    DenseArray array = {.element = element};
    TRY(parse_list(parser, SQUARES, push_array_element, &array));
    *out = dense_array_attr(element, INTS_OF(array.values));
    return STATUS_OK;
}

Status parse_dense_array(Parser *parser, const Attr **out) {
    DenseArray array = {0};
    take_token(parser);
    TRY(expect(parser, "<"));
    Location location = parser_location(parser);
    TRY(parse_type(parser, &array.element));
    TRY(check_array_element(array.element, location));
    if (consume(parser, ":"))
        TRY(parse_list(parser, BARE, push_array_element, &array));
    *out = dense_array_attr(array.element, INTS_OF(array.values));
    return expect(parser, ">");
}

void add_resource(Context *context, const char *key, Text bytes, uint32_t alignment) {
    Text *blob = COPY_ARRAY(context->arena, Text, &bytes, 1);
    map_put(&context->resources, key, blob);
    map_put(&context->resources, blob, COPY_ARRAY(context->arena, uint32_t, &alignment, 1));
}

/* key: "0x...", whose first four bytes are an alignment. What the host has bound stays. */
static Status parse_blob(Parser *parser, UNUSED void *data) {
    Context *context = parser->context;
    Text key, digits = {0};
    uint32_t alignment = 0;
    TRY(parse_key(parser, &key));
    TRY(expect(parser, ":"));
    TRY(hex_digits(parser, &digits));
    if (digits.length >= 2 * sizeof alignment)
        TRY(decode_hex(parser, digits.data, sizeof alignment, (char *)&alignment));
    if (!alignment || alignment & (alignment - 1))
        return parse_error(parser, "a blob starts with its alignment, a power of two in 4 bytes");
    const char *name = intern(context, key);
    if (!map_get(&context->resources, name)) {
        size_t size = digits.length / 2 - sizeof alignment;
        char *bytes = arena_allocate_raw(context->arena, size);
        TRY(decode_hex(parser, digits.data + 2 * sizeof alignment, size, bytes));
        add_resource(context, name, (Text){bytes, size}, alignment);
    }
    take_token(parser);
    return STATUS_OK;
}

static Status skip_resource(Parser *parser, UNUSED void *data) {
    Text text;
    TRY(parse_key(parser, &text));
    TRY(expect(parser, ":"));
    return parse_key(parser, &text);
}

static Status parse_resource_group(Parser *parser, UNUSED void *data) {
    Text owner;
    TRY(parse_key(parser, &owner));
    TRY(expect(parser, ":"));
    return parse_list(parser, BRACES, text_is(owner, "builtin") ? parse_blob : skip_resource, NULL);
}

static Status parse_metadata_section(Parser *parser, UNUSED void *data) {
    if (!consume(parser, "dialect_resources") && !consume(parser, "external_resources"))
        return parse_expected(parser, "'dialect_resources' or 'external_resources'");
    TRY(expect(parser, ":"));
    return parse_list(parser, BRACES, parse_resource_group, NULL);
}

Status parse_file_metadata(Parser *parser) {
    TRY(expect(parser, "{-#"));
    if (!next_is(parser, "#-}"))
        TRY(parse_list(parser, BARE, parse_metadata_section, NULL));
    return expect(parser, "#-}");
}
