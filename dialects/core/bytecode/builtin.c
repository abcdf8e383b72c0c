/* The builtin dialect's types, attributes and locations. */
#include "dialects/core/bytecode/decoder.h"

static void spell_integer_type(Decoder *d, Buffer *out) {
    static const char *const prefixes[] = {"i", "si", "ui", "?"};
    uint64_t bits = read_unsigned(d);
    buffer_printf(out, "%s%" PRIu64, prefixes[bits & 3], bits >> 2);
}

static Types read_types(Decoder *d) {
    TypeList types = {0};
    for (size_t count = read_count(d); count--;)
        PUSH(d->scratch, &types, read_type(d));
    return TYPES_OF(types);
}

const Type *read_function_type(Decoder *d) {
    Types inputs = read_types(d);
    return function_type(d->context, inputs, read_types(d));
}

/* Its sizes do not matter, since the parser refuses it. */
static void spell_scalable_vector(Decoder *d, Buffer *out) {
    read_ignored_attr(d);
    buffer_puts(out, "vector<[1]xf32>");
}

static const StoredForm types[] = {
    {.spell = spell_integer_type},
    {.spelling = "index"},
    {.read_type = read_function_type},
    {.spelling = "bf16"},
    {.spelling = "f16"},
    {.spelling = "f32"},
    {.spelling = "f64"},
    {.spelling = "f80"},
    {.spelling = "f128"},
    {"complex<$0>", .fields = "t"},
    {"memref<$0$1, $2>", .fields = "*xta"},
    {"memref<$1$2, $3, $0>", .fields = "a*xta"},
    {.spelling = "none"},
    {"tensor<$0$1>", .fields = "*xt"},
    {"tensor<$1$2, $0>", .fields = "a*xt"},
    {"tuple<$0>", .fields = "*t"},
    {"memref<*x$0>", .fields = "t"},
    {"memref<*x$1, $0>", .fields = "at"},
    {"tensor<*x$0>", .fields = "t"},
    {"vector<$0$1>", .fields = "*xt"},
    {.spell = spell_scalable_vector},
    /* MLIR 22 stores these as text, but jaxlib has a later one. */
    {.spelling = "tf32"},
    {.spelling = "f8E5M2"},
    {.spelling = "f8E4M3"},
    {.spelling = "f8E4M3FN"},
    {.spelling = "f8E5M2FNUZ"},
    {.spelling = "f8E4M3FNUZ"},
    {.spelling = "f8E4M3B11FNUZ"},
    {.spelling = "f8E3M4"},
    {.spelling = "f4E2M1FN"},
    {.spelling = "f6E2M3FN"},
    {.spelling = "f6E3M2FN"},
    {.spelling = "f8E8M0FNU"},
};

const Attr *read_array_attr(Decoder *d) {
    AttrList items = {0};
    bool is_ignored = false;
    for (size_t count = read_count(d); count--;) {
        PUSH(d->scratch, &items, read_attr(d));
        is_ignored |= items.items[items.count - 1] == d->ignored;
    }
    return is_ignored ? d->ignored : array_attr(d->context, ATTRS_OF(items));
}

static Text read_text_of_attr(Decoder *d) {
    const Attr *string = read_attr_of_kind(d, ATTR_STRING, "a string");
    return string ? string->text : text_of("");
}

const Attr *read_dictionary_attr(Decoder *d) {
    NamedAttrList entries = {0};
    for (size_t count = read_count(d); count-- && !d->status;) {
        Text name = read_text_of_attr(d);
        const Attr *value = read_attr(d);
        if (!name.length || strlen(name.data) != name.length)
            malformed(d, "an attribute's name is empty or holds a NUL");
        if (value != d->ignored)
            PUSH(d->scratch, &entries, (NamedAttr){name.data, value});
    }
    const Attr *dictionary = dictionary_attr(d->context, NAMED_OF(entries));
    const NamedAttr *sorted = dictionary->entries.items;
    for (size_t i = 1; i < entries.count; i++)
        if (sorted[i].name == sorted[i - 1].name)
            malformed(d, "the attribute '%s' is given twice", sorted[i].name);
    return dictionary;
}

const Attr *read_string_attr(Decoder *d) { return string_attr(d->context, read_string(d)); }

static const Attr *read_typed_string(Decoder *d) {
    Text text = read_string(d);
    return attr_get(&(Attr){d->context, ATTR_STRING, .text = text, .type = read_type(d)});
}

static const Attr *read_symbol(Decoder *d) { return symbol_attr(d->context, read_text_of_attr(d)); }

static const Attr *read_nested_symbol(Decoder *d) {
    Text root = read_text_of_attr(d);
    AttrList nested = {0};
    for (size_t count = read_count(d); count--;) {
        const Attr *name = read_attr_of_kind(d, ATTR_SYMBOL, "a symbol");
        if (name)
            PUSH(d->scratch, &nested, symbol_attr(d->context, name->text));
    }
    return attr_get(&(Attr){d->context, ATTR_SYMBOL, .text = root, .items = ATTRS_OF(nested)});
}

const Attr *read_number(Decoder *d, const Type *type) {
    if (!is_int_or_index(type) && !is_float(type)) {
        malformed(d, "a number cannot have the type '%s'", type_text(type));
        return unit_attr(d->context);
    }
    if (type->width <= 8)
        return bits_attr(type, read_byte(d));
    Uint128 bits = 0;
    size_t words = type->width <= 64 ? 1 : read_count(d);
    for (size_t i = 0; i < words && has_item(d, i, 2, "word of a number"); i++)
        bits |= (Uint128)(uint64_t)read_signed(d) << (64 * i);
    return bits_attr(type, bits);
}

const Attr *read_number_attr(Decoder *d) { return read_number(d, read_type(d)); }

static const Attr *read_resource(Decoder *d) {
    const Type *type = read_type(d);
    uint64_t index = read_unsigned(d);
    if (!has_item(d, index, d->resource_keys.count, "resource") ||
        !succeeds(d, check_elements_type(type, (Location){0})))
        return unit_attr(d->context);
    Text key = d->resource_keys.items[index];
    const Attr *attr = NULL;
    if (text_is(key, "__elided__")) /* the parser says what to do */
        succeeds(d, attr_from_text(d->context, text_of("dense_resource<__elided__>"), type, &attr));
    d->expansion.size += key.length;
    spend(d, key.length);
    return attr_get(&(Attr){d->context, ATTR_RESOURCE, .type = type, .text = key});
}

static const Attr *read_dense_array(Decoder *d) {
    const Type *type = read_type(d);
    size_t count = read_count(d), each = (type->width + 7) / 8;
    Text bytes = read_blob(d);
    if (succeeds(d, check_array_element(type, (Location){0})) && bytes.length != count * each)
        malformed(d, "an array of %zu '%s' has %zu bytes", count, type_text(type), bytes.length);
    if (d->status)
        return unit_attr(d->context);
    int64_t *items = NEW_ARRAY(d->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes.data + i * each, each);
        items[i] = array_element(type, truncate_bits(bits, type->width));
    }
    return dense_array_attr(type, (Ints){items, count});
}

/* The elements may lie at any address in the file, so they are copied to where they will stay. */
const Attr *read_dense_attr(Decoder *d) {
    const Type *type = read_type(d);
    Text stored = read_blob(d), data = {0};
    if (d->status || !succeeds(d, check_elements_type(type, (Location){0})) ||
        !succeeds(d, unpack_elements(type, stored, byte_location(d), &data)))
        return unit_attr(d->context);
    if (data.data == stored.data)
        data.data =
            memcpy(arena_allocate_raw(d->context->arena, data.length), data.data, data.length);
    return dense_attr(type, data);
}

static const Attr *refuse_dense_strings(Decoder *d) {
    refuse(d, STATUS_INVALID, "elements must be numbers, not strings");
    return unit_attr(d->context);
}

static void spell_sparse(Decoder *d, Buffer *out) {
    const Type *type = read_type(d);
    const Attr *indices = read_attr_of_kind(d, ATTR_DENSE, "dense elements");
    const Attr *values = read_attr_of_kind(d, ATTR_DENSE, "dense elements");
    if (d->status || !is_integer(indices->type->element))
        return malformed(d, "sparse elements need integers as their positions");
    if (!spend_on_elements(d, indices->type))
        return;
    Ints coordinates = attr_ints(indices);
    size_t rank = rank_of(type) ? rank_of(type) : 1;
    buffer_puts(out, "sparse<");
    for (size_t i = 0; i < coordinates.count; i++)
        buffer_printf(out, "%s%" PRId64,
                      !i         ? "[["
                      : i % rank ? ", "
                                 : "], [",
                      coordinates.items[i]);
    if (element_count(values->type)) {
        Buffer dense = {.arena = d->scratch};
        print_type_or_attr(&dense, NULL, values);
        const char *literal = strchr(buffer_text(&dense).data, '<') + 1;
        buffer_puts(out, coordinates.count ? "]], " : "[[]], ");
        buffer_append(out, (Text){literal, strcspn(literal, ">")});
    }
    buffer_puts(out, "> : ");
    print_type_or_attr(out, type, NULL);
}

static Stated start_location(Decoder *d, const char *text) {
    Stated stated = {.text = {.arena = d->scratch}};
    buffer_puts(&stated.text, text);
    return stated;
}

static const Attr *end_location(Decoder *d, Stated *stated, const char *text) {
    buffer_puts(&stated->text, text);
    return location_attr(d->context, *stated);
}

static const Attr *read_unknown(Decoder *d) {
    return location_attr(d->context, start_location(d, "unknown"));
}

static const Attr *read_call_site(Decoder *d) {
    Stated stated = start_location(d, "callsite(");
    add_location(&stated, read_location(d));
    buffer_puts(&stated.text, " at ");
    add_location(&stated, read_location(d));
    return end_location(d, &stated, ")");
}

static const Attr *read_name(Decoder *d) {
    Stated stated = start_location(d, "");
    print_type_or_attr(&stated.text, NULL, string_attr(d->context, read_text_of_attr(d)));
    const Attr *inner = read_location(d);
    if (!inner->items.count && text_is(inner->text, "unknown"))
        return end_location(d, &stated, "");
    buffer_putc(&stated.text, '(');
    add_location(&stated, inner);
    return end_location(d, &stated, ")");
}

/* The numbers are a line, a column, and perhaps the column or the line and column of the end. */
static const Attr *read_file_location(Decoder *d, bool is_range) {
    static const char *const before[][4] = {
        {0}, {":"}, {":", ":"}, {":", ":", " to :"}, {":", ":", " to ", ":"}};
    Stated stated = start_location(d, "");
    const Attr *file = string_attr(d->context, read_text_of_attr(d));
    size_t count = is_range ? read_count(d) : 2;
    int64_t numbers[4] = {0};
    print_type_or_attr(&stated.text, NULL, file);
    for (size_t i = 0; i < count && has_item(d, count - 1, 4, "number of a location"); i++) {
        numbers[i] = (uint32_t)read_unsigned(d);
        buffer_printf(&stated.text, "%s%" PRId64, before[count][i], numbers[i]);
    }
    note_place(&stated, file, numbers);
    return end_location(d, &stated, count ? "" : ":0:0");
}

static const Attr *read_file_point(Decoder *d) { return read_file_location(d, false); }
static const Attr *read_file_range(Decoder *d) { return read_file_location(d, true); }

/* Of the metadata that may follow, a string is kept. */
static const Attr *read_fused(Decoder *d) {
    AttrList parts = {0};
    for (size_t count = read_count(d); count-- && !d->status;)
        PUSH(d->scratch, &parts, read_location(d));
    const Attr *metadata = d->in.length ? read_attr(d) : NULL;
    Stated stated = start_location(d, "fused");
    if (attr_is(metadata, ATTR_STRING)) {
        buffer_putc(&stated.text, '<');
        print_type_or_attr(&stated.text, NULL, metadata);
        buffer_putc(&stated.text, '>');
    }
    buffer_putc(&stated.text, '[');
    for (size_t i = 0; i < parts.count; i++) {
        buffer_puts(&stated.text, i ? "," : "");
        add_location(&stated, parts.items[i]);
    }
    return end_location(d, &stated, "]");
}

static const StoredForm attributes[] = {
    {.read_attr = read_array_attr},
    {.read_attr = read_dictionary_attr},
    {.read_attr = read_string_attr},
    {.read_attr = read_typed_string},
    {.read_attr = read_symbol},
    {.read_attr = read_nested_symbol},
    {.read_attr = read_type_attr},
    {.spelling = "unit"},
    {.read_attr = read_number_attr},
    {.read_attr = read_number_attr},
    {.read_attr = read_call_site},
    {.read_attr = read_file_point},
    {.read_attr = read_fused},
    {.read_attr = read_fused},
    {.read_attr = read_name},
    {.read_attr = read_unknown},
    {.read_attr = read_resource},
    {.read_attr = read_dense_array},
    {.read_attr = read_dense_attr},
    {.read_attr = refuse_dense_strings},
    {.spell = spell_sparse},
    {.read_attr = read_attr}, /* distinct[0]<...>, whose identity kiln has no use for */
    {.read_attr = read_file_range},
};

const Encoding builtin_encoding = {"builtin", FORMS(types), .attributes = FORMS(attributes)};
