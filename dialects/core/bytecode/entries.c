/* Reads each type and attribute on its first use, and keeps their nesting and size within limits.
 */
#include "dialects/core/bytecode/decoder.h"

/* A location that is nested this deep in others is far past what kiln keeps, and is left out. */
enum { DEEPEST_LOCATION = MAX_SYNTAX_DEPTH * 3 / 4 };

static void parse_entry(Decoder *d, StoredEntry *entry, Text text, bool is_type) {
    if (!spend(d, text.length))
        return;
    if (is_type && text_is(text, "tf32")) {
        entry->attr = string_attr(d->context, text);
        return;
    }
    Parser parser = parser_for(d->context, text);
    parser.upgrader = d->parser->upgrader;
    Status status =
        is_type ? parse_type(&parser, &entry->type) : parse_attr(&parser, NULL, &entry->attr);
    if (succeeds(d, status) && next_kind(&parser) != TOKEN_END)
        succeeds(d, parse_expected(&parser, "nothing more"));
    if (parser.deepest > d->expansion.depth + 1)
        d->expansion.depth = parser.deepest - 1;
}

/* NULL on a failure. */
static const StoredForm *read_form(Decoder *d, const StoredDialect *dialect, bool is_type) {
    const Encoding *encoding = dialect->encoding;
    StoredForms forms = !encoding ? (StoredForms){0}
                        : is_type ? encoding->types
                                  : encoding->attributes;
    uint64_t code = read_unsigned(d);
    const StoredForm *form = code < forms.count ? &forms.items[code] : NULL;
    if (!form ||
        !(form->spelling || form->spell || form->mnemonic || form->read_attr || form->read_type))
        refuse(d, STATUS_UNSUPPORTED,
               "kiln cannot read the %s of the dialect '%.*s' that bytecode numbers %" PRIu64
               "; try the module as text",
               is_type ? "type" : "attribute", TEXT_ARG(dialect->name), code);
    return d->status ? NULL : form;
}

static void decode_entry(Decoder *d, StoredEntry *entry, bool is_type) {
    if (entry->is_text)
        return parse_entry(d, entry, (Text){d->in.data, strnlen(d->in.data, d->in.length)},
                           is_type);
    const StoredForm *form = read_form(d, entry->dialect, is_type);
    Buffer text = {.arena = d->scratch};
    if (!form)
        return;
    if (form->read_type)
        entry->type = form->read_type(d);
    else if (form->read_attr)
        entry->attr = form->read_attr(d);
    else if (form->mnemonic)
        entry->attr = read_by_mnemonic(d, form->mnemonic);
    else if (form->spell)
        form->spell(d, &text);
    else
        spell_fields(d, form->spelling, form->fields ? form->fields : "", &text);
    expect_no_more(d, is_type ? "a type" : "an attribute");
    if (form->spell || form->spelling)
        parse_entry(d, entry, buffer_text(&text), is_type);
}

static void refuse_depth(Decoder *d) {
    refuse(d, STATUS_LIMIT,
           "types and attributes are nested more than %d deep, which is kiln's limit",
           MAX_SYNTAX_DEPTH);
}

/* What is kept of a location is short, however many others it was made of. */
static Expansion location_expansion(const Attr *location) {
    size_t file = location->items.count ? location->items.items[0]->text.length : 0;
    return (Expansion){1, location->text.length + file};
}

static void read_entry(Decoder *d, StoredEntry *entry, bool is_type) {
    if (entry->is_begun)
        return malformed(d, "a type or an attribute contains itself");
    if (d->depth == MAX_SYNTAX_DEPTH)
        return refuse_depth(d);
    Text rest = d->in;
    Expansion outer = d->expansion;
    entry->is_begun = true;
    d->in = entry->bytes;
    d->expansion = (Expansion){.size = entry->bytes.length};
    d->depth++;
    decode_entry(d, entry, is_type);
    d->depth--;
    entry->expansion = attr_is(entry->attr, ATTR_LOCATION)
                           ? location_expansion(entry->attr)
                           : (Expansion){d->expansion.depth + 1, d->expansion.size};
    if (entry->expansion.depth > MAX_SYNTAX_DEPTH)
        refuse_depth(d);
    d->in = rest;
    d->expansion = outer;
}

/* NULL on a failure. */
static const StoredEntry *use_entry(Decoder *d, uint64_t index, bool is_type) {
    StoredEntries entries = is_type ? d->types : d->attributes;
    if (!has_item(d, index, entries.count, is_type ? "type" : "attribute"))
        return NULL;
    StoredEntry *entry = &entries.items[index];
    if (!entry->type && !entry->attr)
        read_entry(d, entry, is_type);
    if (!d->depth)
        return d->status ? NULL : entry;
    if (entry->expansion.depth > d->expansion.depth)
        d->expansion.depth = entry->expansion.depth;
    d->expansion.size += entry->expansion.size;
    if (d->expansion.size > MAX_ALIAS_EXPANSION + d->context->source.length)
        refuse(d, STATUS_LIMIT, "the parts of a type or an attribute multiply past kiln's limit");
    return spend(d, entry->expansion.size) ? entry : NULL;
}

const Attr *attr_entry(Decoder *d, uint64_t index) {
    const StoredEntry *entry = use_entry(d, index, false);
    return entry ? entry->attr : unit_attr(d->context);
}

const Type *type_entry(Decoder *d, uint64_t index) {
    const StoredEntry *entry = use_entry(d, index, true);
    const Type *type = entry ? entry->type : NULL;
    if (entry && !type) /* the parser refuses tf32 */
        succeeds(d, type_from_text(d->context, entry->attr->text, &type));
    return d->status ? none_type(d->context) : type;
}

const Attr *read_attr(Decoder *d) { return attr_entry(d, read_unsigned(d)); }
const Type *read_type(Decoder *d) { return type_entry(d, read_unsigned(d)); }

const Attr *read_type_attr(Decoder *d) {
    const StoredEntry *entry = use_entry(d, read_unsigned(d), true);
    return !entry ? unit_attr(d->context) : entry->type ? type_attr(entry->type) : entry->attr;
}

const Attr *read_optional_attr(Decoder *d) {
    bool is_present;
    uint64_t index = read_flagged(d, &is_present);
    return is_present ? attr_entry(d, index) : NULL;
}

const Attr *read_attr_of_kind(Decoder *d, AttrKind kind, const char *what) {
    const Attr *attr = read_attr(d);
    if (attr->kind != kind && !d->status)
        malformed(d, "expected %s, found '%s'", what, attr_text(attr));
    return d->status ? NULL : attr;
}

const Attr *read_location(Decoder *d) {
    const Attr *location = NULL;
    Expansion outer = d->expansion;
    if (d->depth < DEEPEST_LOCATION)
        location = read_attr_of_kind(d, ATTR_LOCATION, "a location");
    else
        read_unsigned(d);
    d->expansion = outer;
    return location ? location
                    : attr_get(&(Attr){d->context, ATTR_LOCATION, .text = text_of("unknown")});
}

const Attr *read_ignored_attr(Decoder *d) {
    read_bytes(d, d->in.length);
    return d->ignored;
}
