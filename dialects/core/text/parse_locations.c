/* Reads loc(...). kiln keeps a location's text, and one file, line and column in it: the first,
 * which in a call stack is the innermost, unless that is in an installed Python package and another
 * is not. */
#include "dialects/core/text/reader.h"

static Status parse_inner(Parser *parser, void *data);

static bool is_in_package(const Attr *file) {
    return strstr(file->text.data, "/site-packages/") || strstr(file->text.data, "/dist-packages/");
}

void note_place(Stated *stated, const Attr *file, const int64_t *line_and_column) {
    if (stated->file && (!is_in_package(stated->file) || is_in_package(file)))
        return;
    stated->file = file;
    memcpy(stated->line_and_column, line_and_column, sizeof stated->line_and_column);
}

void add_location(Stated *stated, const Attr *location) {
    if (stated->text.length <= MAX_LOCATION_TEXT)
        buffer_append(&stated->text, location->text);
    if (location->items.count)
        note_place(stated, location->items.items[0], location->ints.items);
}

const Attr *location_attr(Context *context, Stated stated) {
    if (stated.text.length > MAX_LOCATION_TEXT) {
        stated.text.length = 0;
        if (stated.file && stated.file->text.length < MAX_LOCATION_TEXT) {
            print_type_or_attr(&stated.text, NULL, stated.file);
            buffer_printf(&stated.text, ":%" PRId64 ":%" PRId64, stated.line_and_column[0],
                          stated.line_and_column[1]);
        } else {
            buffer_puts(&stated.text, "unknown");
        }
    }
    return attr_get(&(Attr){.context = context,
                            .kind = ATTR_LOCATION,
                            .text = buffer_text(&stated.text),
                            .items = {&stated.file, stated.file != NULL},
                            .ints = {stated.line_and_column, stated.file ? 2 : 0}});
}

static void copy_token(Parser *parser, Stated *stated) {
    buffer_append(&stated->text, parser->lexer.token.text);
    take_token(parser);
}

static Status copy_expected(Parser *parser, Stated *stated, const char *spelling) {
    buffer_puts(&stated->text, spelling);
    return expect(parser, spelling);
}

static Status copy_number(Parser *parser, Stated *stated, int64_t *out) {
    Location location = parser_location(parser);
    TRY(parse_integer(parser, out));
    if (*out < 0 || *out > UINT32_MAX)
        return error_at(parser->context, STATUS_SYNTAX, location, "expected a line or a column");
    buffer_printf(&stated->text, "%" PRId64, *out);
    return STATUS_OK;
}

/* `:line`, `:line:column`, and perhaps `to line:column` or `to :column`. */
static Status parse_position(Parser *parser, Stated *stated, Text file) {
    int64_t place[2] = {0}, end;
    for (size_t i = 0; i < 2 && next_is(parser, ":"); i++) {
        copy_token(parser, stated);
        TRY(copy_number(parser, stated, &place[i]));
    }
    note_place(stated, string_attr(parser->context, unquote(parser, file)), place);
    if (!consume(parser, "to"))
        return STATUS_OK;
    buffer_puts(&stated->text, " to ");
    if (!next_is(parser, ":"))
        TRY(copy_number(parser, stated, &end));
    TRY(copy_expected(parser, stated, ":"));
    return copy_number(parser, stated, &end);
}

static Status parse_file_or_name(Parser *parser, Stated *stated) {
    Text name = parser->lexer.token.text;
    copy_token(parser, stated);
    if (next_is(parser, ":"))
        return parse_position(parser, stated, name);
    if (!next_is(parser, "("))
        return STATUS_OK;
    copy_token(parser, stated);
    TRY(parse_inner(parser, stated));
    return copy_expected(parser, stated, ")");
}

static Status parse_callsite(Parser *parser, Stated *stated) {
    copy_token(parser, stated);
    TRY(copy_expected(parser, stated, "("));
    TRY(parse_inner(parser, stated));
    TRY(expect(parser, "at"));
    buffer_puts(&stated->text, " at ");
    TRY(parse_inner(parser, stated));
    return copy_expected(parser, stated, ")");
}

static Status parse_fused(Parser *parser, Stated *stated) {
    copy_token(parser, stated);
    if (next_is(parser, "<")) {
        const Attr *metadata;
        take_token(parser);
        TRY(parse_attr(parser, NULL, &metadata));
        TRY(expect(parser, ">"));
        if (metadata->kind == ATTR_STRING) {
            buffer_putc(&stated->text, '<');
            print_type_or_attr(&stated->text, NULL, metadata);
            buffer_putc(&stated->text, '>');
        }
    }
    TRY(copy_expected(parser, stated, "["));
    for (bool is_first = true; !next_is(parser, "]"); is_first = false) {
        if (!is_first)
            TRY(copy_expected(parser, stated, ","));
        TRY(parse_inner(parser, stated));
    }
    return copy_expected(parser, stated, "]");
}

static Status parse_aliased(Parser *parser, Stated *stated) {
    Text name = parser->lexer.token.text;
    const Alias *alias = map_get(&parser->aliases, intern(parser->context, name));
    if (!alias || !attr_is(alias->attr, ATTR_LOCATION))
        return parse_error(parser, "'%.*s' is not a location defined above", TEXT_ARG(name));
    take_token(parser);
    add_location(stated, alias->attr);
    return STATUS_OK;
}

static Status parse_inner(Parser *parser, void *data) {
    Stated *stated = data;
    TRY(nest(parser));
    if (next_kind(parser) == TOKEN_STRING)
        TRY(parse_file_or_name(parser, stated));
    else if (next_kind(parser) == TOKEN_HASH)
        TRY(parse_aliased(parser, stated));
    else if (next_is(parser, "callsite"))
        TRY(parse_callsite(parser, stated));
    else if (next_is(parser, "fused"))
        TRY(parse_fused(parser, stated));
    else if (next_is(parser, "unknown"))
        copy_token(parser, stated);
    else
        return parse_expected(parser, "a location");
    parser->depth--;
    return STATUS_OK;
}

Status parse_location(Parser *parser, const Attr **out) {
    Stated stated = {.text = {.arena = parser->scratch}};
    TRY(expect(parser, "loc"));
    TRY(expect(parser, "("));
    TRY(parse_inner(parser, &stated));
    TRY(expect(parser, ")"));
    *out = location_attr(parser->context, stated);
    return STATUS_OK;
}

/* `op` is NULL where the location is dropped. An alias by itself may be defined further down. */
Status parse_trailing_location(Parser *parser, Op *op) {
    if (!next_is(parser, "loc"))
        return STATUS_OK;
    Lexer start = parser->lexer;
    take_token(parser);
    if (consume(parser, "(") && next_kind(parser) == TOKEN_HASH) {
        PUSH(parser->scratch, &parser->pending_locations,
             (PendingLocation){op, parser->lexer.token});
        take_token(parser);
        return expect(parser, ")");
    }
    parser->lexer = start;
    const Attr *stated;
    TRY(parse_location(parser, &stated));
    if (op)
        op->location.stated = stated;
    return STATUS_OK;
}

Status skip_location(Parser *parser) { return parse_trailing_location(parser, NULL); }

/* JAX gives an op in one of its own functions just a name, and gives the function the place of a
 * call. The op takes that place. */
void inherit_place(Op *op) {
    const Attr *own = op->location.stated;
    if (!own || own->items.count || own->text.data[0] != '"')
        return;
    for (const Op *outer = parent_of(op); outer; outer = parent_of(outer)) {
        const Attr *stated = outer->location.stated;
        if (!stated || !stated->items.count)
            continue;
        Attr key = *own;
        key.items = stated->items;
        key.ints = stated->ints;
        op->location.stated = attr_get(&key);
        return;
    }
}

/* A function cut out of a larger dump lacks its locations' definitions, and is none the worse. */
Status resolve_pending_locations(Parser *parser) {
    for (size_t i = 0; i < parser->pending_locations.count; i++) {
        PendingLocation pending = parser->pending_locations.items[i];
        const Alias *alias = map_get(&parser->aliases, intern(parser->context, pending.alias.text));
        if (alias && !attr_is(alias->attr, ATTR_LOCATION))
            return error_at(parser->context, STATUS_SYNTAX,
                            location_of_token(parser, pending.alias), "'%.*s' is not a location",
                            TEXT_ARG(pending.alias.text));
        if (alias && pending.op)
            pending.op->location.stated = alias->attr;
    }
    for (size_t i = 0; i < parser->pending_locations.count; i++)
        if (parser->pending_locations.items[i].op)
            inherit_place(parser->pending_locations.items[i].op);
    return STATUS_OK;
}
