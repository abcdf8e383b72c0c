/* Reads attributes, and the aliases and dialects' own spellings that types have too. */
#include "dialects/core/text/reader.h"
#include "dialects/core/text/records.h"

static Text after_sigil(Text name) { return (Text){name.data + 1, name.length - 1}; }

static Status use_alias(Parser *parser, const Alias *alias) {
    if (parser->depth + alias->depth > MAX_SYNTAX_DEPTH)
        return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                        "this alias nests more than %d deep, which is kiln's limit",
                        MAX_SYNTAX_DEPTH);
    if (parser->depth + alias->depth > parser->deepest)
        parser->deepest = parser->depth + alias->depth;
    parser->expansion += alias->size;
    return STATUS_OK;
}

static bool has_body(const Parser *parser) {
    return parser->lexer.cursor < parser->lexer.end && *parser->lexer.cursor == '<';
}

Status parse_alias_use(Parser *parser, const Alias **out) {
    Text name = parser->lexer.token.text;
    *out = NULL;
    if (has_body(parser) || memchr(name.data, '.', name.length))
        return STATUS_OK;
    *out = map_get(&parser->aliases, intern(parser->context, name));
    if (!*out) {
        Suggestion suggestion = {.wanted = name};
        for (size_t i = 0; i < parser->alias_names.count; i++)
            suggest(&suggestion, text_of(parser->alias_names.items[i]));
        return parse_error(parser, "the alias '%.*s' is not defined above%s", TEXT_ARG(name),
                           hint_text(parser->context, "", &suggestion));
    }
    TRY(use_alias(parser, *out));
    take_token(parser);
    return STATUS_OK;
}

const Foreign *find_foreign(const Parser *parser, Text name) {
    const char *dot = memchr(name.data, '.', name.length);
    Text dialect = {name.data, dot ? (size_t)(dot - name.data) : 0};
    for (const Foreign *it = parser->upgrader ? parser->upgrader->foreign : NULL; it && it->name;
         it++)
        if (text_is(dialect, it->name) || (dot && text_is(name, it->name)))
            return it;
    return NULL;
}

Status refuse_foreign(Parser *parser, Text name, const Foreign *foreign) {
    const char *why = text_is(name, foreign->name)
                          ? ""
                          : arena_printf(parser->scratch, ": kiln does not compile the %s dialect",
                                         foreign->name);
    return parse_unsupported(parser, "'%.*s' is not supported%s%s%s", TEXT_ARG(name), why,
                             foreign->advice ? "; " : "", foreign->advice ? foreign->advice : "");
}

/* Printed text has none of the source's aliases, so one in an opaque body is written out. */
static Status write_out_alias(Parser *parser, Buffer *out, const char **copied) {
    enum { MAX_OPAQUE_EXPANSION = 1 << 16 };
    Text name = parser->lexer.token.text;
    const Alias *alias =
        has_body(parser) ? NULL : map_get(&parser->aliases, intern(parser->context, name));
    if (!alias)
        return STATUS_OK;
    if (out->length + alias->size > MAX_OPAQUE_EXPANSION)
        return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                        "the aliases in here stand for more than %d bytes, which is kiln's limit",
                        MAX_OPAQUE_EXPANSION);
    TRY(use_alias(parser, alias));
    buffer_append(out, (Text){*copied, (size_t)(name.data - *copied)});
    print_type_or_attr(out, alias->type, alias->attr);
    *copied = name.data + name.length;
    return STATUS_OK;
}

Status parse_bracketed(Parser *parser, Text *out) {
    Buffer spelling = {.arena = parser->scratch};
    const char *copied = parser->lexer.token.text.data, *end = copied;
    size_t angles = 0, brackets = 0; /* within other brackets, `>` may be a comparison */
    do {
        Token token = parser->lexer.token;
        if (token.kind == TOKEN_END)
            return parse_expected(parser, brackets ? "a closing bracket" : "'>'");
        if (token.kind == TOKEN_HASH || token.kind == TOKEN_BANG)
            TRY(write_out_alias(parser, &spelling, &copied));
        if (next_is(parser, "(") || next_is(parser, "[") || next_is(parser, "{"))
            brackets++;
        else if ((next_is(parser, ")") || next_is(parser, "]") || next_is(parser, "}")) &&
                 !brackets--)
            return parse_expected(parser, "'>'");
        else if (!brackets)
            angles = angles + next_is(parser, "<") - next_is(parser, ">");
        end = token.text.data + token.text.length;
        take_token(parser);
    } while (angles || brackets);
    buffer_append(&spelling, (Text){copied, (size_t)(end - copied)});
    *out = buffer_text(&spelling);
    return STATUS_OK;
}

Text todays_name(const Parser *parser, Text name) {
    const RenamedDialect *it = parser->upgrader ? parser->upgrader->renamed : NULL;
    for (; it && it->name; it++) {
        size_t length = strlen(it->name);
        if (name.length > length && name.data[length] == '.' &&
            !memcmp(name.data, it->name, length))
            return text_of(arena_printf(parser->scratch, "%s%.*s", it->today,
                                        (int)(name.length - length), name.data + length));
    }
    return name;
}

Status parse_opaque(Parser *parser, Text *out) {
    *out = after_sigil(parser->lexer.token.text);
    const Foreign *foreign = find_foreign(parser, *out);
    if (foreign && foreign->kind == FOREIGN_ATTRIBUTES && !parser->context->allows_unregistered)
        return refuse_foreign(parser, *out, foreign);
    if (next_kind(parser) == TOKEN_BANG)
        *out = todays_name(parser, *out);
    bool is_alone = !has_body(parser);
    take_token(parser);
    if (is_alone)
        return STATUS_OK;
    Buffer spelling = {.arena = parser->scratch};
    Text body;
    TRY(parse_bracketed(parser, &body));
    buffer_append(&spelling, *out);
    buffer_append(&spelling, body);
    *out = buffer_text(&spelling);
    return STATUS_OK;
}

static Status parse_enum_case(Parser *parser, const EnumDef *def, uint32_t *out) {
    Token token = parser->lexer.token;
    Text keyword = token.kind == TOKEN_STRING ? unquote(parser, token.text) : token.text;
    const OlderKeyword *older = parser->upgrader ? parser->upgrader->keywords : NULL;
    for (; older && older->keyword; older++)
        if (text_is(keyword, older->keyword) && strcmp(def->name, older->enum_name) == 0)
            keyword = text_of(older->today);
    if (enum_value(def, keyword, out)) {
        take_token(parser);
        return STATUS_OK;
    }
    Buffer wanted = {.arena = parser->scratch};
    for (const struct EnumCase *it = def->cases; it->keyword; it++)
        buffer_printf(&wanted, "%s%s", it == def->cases ? "one of " : ", ", it->keyword);
    return parse_expected(parser, buffer_text(&wanted).data);
}

Status parse_enum(Parser *parser, const EnumDef *def, const Attr **out) {
    if (next_kind(parser) == TOKEN_HASH) {
        Location location = parser_location(parser);
        TRY(parse_attr(parser, NULL, out));
        if (*out != enum_attr(parser->context, def, (uint32_t)(*out)->bits))
            return error_at(parser->context, STATUS_SYNTAX, location, "expected a %s, found '%s'",
                            def->name, attr_text(*out));
        return STATUS_OK;
    }
    bool is_enclosed = consume(parser, "<");
    uint32_t bits = 0;
    do {
        uint32_t value = 0;
        TRY(parse_enum_case(parser, def, &value));
        bits |= value;
    } while (def->is_bit_set && (consume(parser, "|") || (is_enclosed && consume(parser, ","))));
    *out = enum_attr(parser->context, def, bits);
    return is_enclosed ? expect(parser, ">") : STATUS_OK;
}

static Status parse_optional_type(Parser *parser, const Type **type) {
    return !*type && consume(parser, ":") ? parse_type(parser, type) : STATUS_OK;
}

/* Any dialect's #dialect.name<...> may also be written #dialect<name<...>>, and a bare enum is
 * written #dialect<name case>. If that is what comes next, this reads up to the end of the name. */
static const EnumDef *open_long_enum(Parser *parser) {
    Lexer start = parser->lexer;
    Text dialect = after_sigil(start.token.text);
    const EnumDef *def = NULL;
    take_token(parser);
    if (consume(parser, "<") && next_kind(parser) == TOKEN_KEYWORD) {
        const char *mnemonic = arena_printf(parser->scratch, "%.*s.%.*s", TEXT_ARG(dialect),
                                            TEXT_ARG(parser->lexer.token.text));
        def = find_enum_by_mnemonic(parser->context->registry,
                                    todays_name(parser, text_of(mnemonic)));
    }
    if (def)
        take_token(parser);
    else
        parser->lexer = start;
    return def;
}

static Status parse_hash_attr(Parser *parser, const Type *type, const Attr **out) {
    const Alias *alias;
    TRY(parse_alias_use(parser, &alias));
    if (alias) {
        *out = alias->attr;
        return STATUS_OK;
    }
    Text name = todays_name(parser, after_sigil(parser->lexer.token.text));
    const RecordDef *record = find_record(parser->context->registry, name);
    if (record) {
        take_token(parser);
        return parse_record(parser, record, out);
    }
    const EnumDef *def = find_enum_by_mnemonic(parser->context->registry, name);
    if (def) {
        take_token(parser);
        return next_is(parser, "<") ? parse_enum(parser, def, out) : parse_expected(parser, "'<'");
    }
    def = open_long_enum(parser);
    if (def) {
        TRY(next_kind(parser) == TOKEN_HASH ? parse_expected(parser, "a keyword")
                                            : parse_enum(parser, def, out));
        return expect(parser, ">");
    }
    Attr key = {.context = parser->context, .kind = ATTR_OPAQUE};
    TRY(parse_opaque(parser, &key.text));
    if (!type)
        TRY(parse_optional_type(parser, &key.type));
    *out = attr_get(&key);
    return STATUS_OK;
}

static Status parse_number_attr(Parser *parser, const Type *type, const Attr **out) {
    Number number;
    TRY(parse_number(parser, &number));
    if (number.token.kind == TOKEN_KEYWORD)
        type = bool_type(parser->context);
    TRY(parse_optional_type(parser, &type));
    if (!type)
        type = number.token.kind == TOKEN_FLOAT ? float_type(parser->context, FLOAT_F64)
                                                : int_type(parser->context, 64);
    Uint128 bits;
    TRY(number_bits(parser, number, type, &bits));
    *out = bits_attr(type, bits);
    return STATUS_OK;
}

static Status parse_string_attr(Parser *parser, const Type *type, const Attr **out) {
    Attr key = {.context = parser->context, .kind = ATTR_STRING};
    TRY(parse_string(parser, &key.text));
    if (!type)
        TRY(parse_optional_type(parser, &key.type));
    *out = attr_get(&key);
    return STATUS_OK;
}

static Status parse_symbol_attr(Parser *parser, const Attr **out) {
    const Attr *root, *name;
    AttrList nested = {0};
    TRY(parse_symbol_name(parser, &root));
    const Lexer *lexer = &parser->lexer;
    while (next_is(parser, ":") && lexer->cursor < lexer->end && *lexer->cursor == ':') {
        lex_from(parser, lexer->cursor + 1);
        TRY(parse_symbol_name(parser, &name));
        PUSH(parser->scratch, &nested, symbol_attr(parser->context, name->text));
    }
    *out = attr_get(&(Attr){.context = parser->context,
                            .kind = ATTR_SYMBOL,
                            .text = root->text,
                            .items = ATTRS_OF(nested)});
    return STATUS_OK;
}

static Status push_attr(Parser *parser, void *list) {
    const Attr *attr;
    TRY(parse_attr(parser, NULL, &attr));
    PUSH(parser->scratch, (AttrList *)list, attr);
    return STATUS_OK;
}

static Status push_named_attr(Parser *parser, void *list) {
    Token token = parser->lexer.token;
    if (token.kind != TOKEN_KEYWORD && token.kind != TOKEN_STRING)
        return parse_expected(parser, "an attribute's name");
    Text name = token.kind == TOKEN_STRING ? unquote(parser, token.text) : token.text;
    if (!name.length || memchr(name.data, 0, name.length))
        return parse_error(parser, "an attribute's name cannot be empty or hold a NUL");
    take_token(parser);
    NamedAttr entry = {intern(parser->context, name), NULL};
    if (consume(parser, "="))
        TRY(parse_attr(parser, NULL, &entry.value));
    else
        entry.value = unit_attr(parser->context);
    PUSH(parser->scratch, (NamedAttrList *)list, entry);
    return STATUS_OK;
}

Status parse_named_attrs(Parser *parser, NamedAttrList *out) {
    if (!next_is(parser, "{"))
        return STATUS_OK;
    Location location = parser_location(parser);
    TRY(parse_list(parser, BRACES, push_named_attr, out));
    sort_named(out->items, out->count);
    for (size_t i = 1; i < out->count; i++)
        if (out->items[i].name == out->items[i - 1].name)
            return error_at(parser->context, STATUS_SYNTAX, location,
                            "the attribute '%s' is given twice", out->items[i].name);
    return STATUS_OK;
}

static Status parse_container(Parser *parser, const Attr **out) {
    TRY(nest(parser));
    if (next_is(parser, "[")) {
        AttrList items = {0};
        TRY(parse_list(parser, SQUARES, push_attr, &items));
        *out = array_attr(parser->context, ATTRS_OF(items));
    } else {
        NamedAttrList entries = {0};
        TRY(parse_named_attrs(parser, &entries));
        *out = dictionary_attr(parser->context, NAMED_OF(entries));
    }
    parser->depth--;
    return STATUS_OK;
}

static Status parse_unit(Parser *parser, const Attr **out) {
    take_token(parser);
    *out = unit_attr(parser->context);
    return STATUS_OK;
}

/* distinct[0]<attr>: kiln has no use for the identity. */
static Status parse_distinct(Parser *parser, const Attr **out) {
    IntList identity = {0};
    AttrList inner = {0};
    take_token(parser);
    TRY(parse_integers(parser, SQUARES, &identity));
    TRY(parse_list(parser, ANGLES, push_attr, &inner));
    *out = inner.count ? inner.items[0] : unit_attr(parser->context);
    return STATUS_OK;
}

/* One of the two functions is set. */
static const struct Keyworded {
    const char *keyword;
    Status (*parse)(Parser *parser, const Attr **out);
    Status (*parse_typed)(Parser *parser, const Type *type, const Attr **out);
} keyworded[] = {
    {"dense", .parse_typed = parse_dense},
    {"affine_map", .parse = parse_affine_map},
    {"true", .parse_typed = parse_number_attr},
    {"false", .parse_typed = parse_number_attr},
    {"array", .parse = parse_dense_array},
    {"strided", .parse = parse_strided},
    {"loc", .parse = parse_location},
    {"unit", .parse = parse_unit},
    {"dense_resource", .parse_typed = parse_dense_resource},
    {"opaque", .parse_typed = parse_dense_resource},
    {"sparse", .parse_typed = parse_sparse},
    {"affine_set", .parse = parse_integer_set},
    {"distinct", .parse = parse_distinct},
};

static const struct Keyworded *next_keyworded(const Parser *parser) {
    for (size_t i = 0; i < COUNT_OF(keyworded); i++)
        if (next_is(parser, keyworded[i].keyword))
            return &keyworded[i];
    return NULL;
}

bool next_is_attr(const Parser *parser) {
    TokenKind kind = next_kind(parser);
    return kind == TOKEN_INTEGER || kind == TOKEN_FLOAT || kind == TOKEN_STRING ||
           kind == TOKEN_SYMBOL || kind == TOKEN_HASH || next_is(parser, "-") ||
           next_is(parser, "[") || (next_keyworded(parser) && !next_is(parser, "loc"));
}

Status parse_attr(Parser *parser, const Type *type, const Attr **out) {
    TokenKind kind = next_kind(parser);
    *out = NULL;
    if (kind == TOKEN_INTEGER || kind == TOKEN_FLOAT || next_is(parser, "-"))
        return parse_number_attr(parser, type, out);
    if (kind == TOKEN_SYMBOL)
        return parse_symbol_attr(parser, out);
    if (kind == TOKEN_STRING)
        return parse_string_attr(parser, type, out);
    if (kind == TOKEN_HASH)
        return parse_hash_attr(parser, type, out);
    if (next_is(parser, "[") || next_is(parser, "{"))
        return parse_container(parser, out);
    const struct Keyworded *form = next_keyworded(parser);
    if (form) {
        TRY(nest(parser));
        TRY(form->parse ? form->parse(parser, out) : form->parse_typed(parser, type, out));
        parser->depth--;
        return STATUS_OK;
    }
    if (!next_is_type(parser))
        return parse_expected(parser, "an attribute");
    TRY(parse_type(parser, &type));
    *out = type_attr(type);
    return STATUS_OK;
}

Status attr_from_text(Context *context, Text text, const Type *type, const Attr **out) {
    Parser parser = parser_for(context, text);
    TRY(parse_attr(&parser, type, out));
    return next_kind(&parser) == TOKEN_END ? STATUS_OK : parse_expected(&parser, "nothing more");
}

const Attr *default_attr(const OpInfo *info, const Part *part) {
    if (!part->default_text)
        return NULL;
    const Attr *attr = map_get(&info->context->op_infos, part);
    if (!attr) {
        Parser parser = parser_for(info->context, text_of(part->default_text));
        if (parse_attr_of_part(&parser, part, &attr) != STATUS_OK)
            return NULL;
        map_put(&info->context->op_infos, part, attr);
    }
    return attr;
}
