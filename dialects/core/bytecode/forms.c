/* Reads a type or an attribute by the description in its StoredForm. */
#include "dialects/core/bytecode/decoder.h"
#include "dialects/core/ir/records.h"

enum { MAX_FORM_FIELDS = 10 };

static void spell_attr(const Attr *attr, char kind, Buffer *out) {
    if (kind == 'a' || attr->kind != ATTR_OPAQUE)
        return print_type_or_attr(out, NULL, attr);
    Text text = attr->text;
    size_t start = strcspn(text.data, kind == 'n' ? "." : "<") + (kind != 'O');
    size_t end = text.length - (kind == 'o');
    if (start < end)
        buffer_append(out, (Text){text.data + start, end - start});
}

static void spell_field(Decoder *d, char kind, Buffer *out) {
    if (kind == 't') {
        print_type_or_attr(out, read_type(d), NULL);
    } else if (kind == 's') {
        print_type_or_attr(out, NULL, read_string_attr(d));
    } else if (strchr("idx", kind)) {
        int64_t value = read_signed(d);
        if (kind != 'i' && value == DYNAMIC)
            buffer_putc(out, '?');
        else
            buffer_printf(out, "%" PRId64, value);
        buffer_puts(out, kind == 'x' ? "x" : "");
    } else {
        spell_attr(read_attr(d), kind, out);
    }
}

static void read_fields(Decoder *d, const char *fields, Buffer texts[MAX_FORM_FIELDS]) {
    for (Buffer *text = texts; *fields; fields++, text++) {
        *text = (Buffer){.arena = d->scratch};
        if (*fields == '?') {
            const Attr *attr = read_optional_attr(d);
            fields++;
            if (attr)
                spell_attr(attr, *fields, text);
            continue;
        }
        bool is_list = *fields == '*';
        fields += is_list;
        for (size_t i = 0, count = is_list ? read_count(d) : 1; i < count && !d->status; i++) {
            buffer_puts(text, i && *fields != 'x' ? ", " : "");
            spell_field(d, *fields, text);
        }
    }
}

void spell_fields(Decoder *d, const char *spelling, const char *fields, Buffer *out) {
    Buffer texts[MAX_FORM_FIELDS] = {0};
    read_fields(d, fields, texts);
    bool is_in_group = false;
    for (const char *at = spelling; *at; at++) {
        if (*at == '$') {
            const Buffer *text = &texts[*++at - '0'];
            buffer_append(out, (Text){text->data, text->length});
        } else if (*at != '`') {
            buffer_putc(out, *at);
        } else if (!is_in_group && !texts[strchr(at, '$')[1] - '0'].length) {
            at = strchr(at + 1, '`');
        } else {
            is_in_group = !is_in_group;
        }
    }
}

static const Attr *read_field(Decoder *d, FieldKind kind) {
    switch (kind) {
    case FIELD_INTEGER:
        return i64_attr(d->context, read_signed(d));
    case FIELD_INTEGERS:
        return i64_array_attr(d->context, read_integers(d));
    case FIELD_BOOL:
        return bool_attr(d->context, read_byte(d));
    case FIELD_FLOAT:
        return read_number(d, float_type(d->context, FLOAT_F64));
    case FIELD_TYPE:
        return read_type_attr(d);
    default:
        return read_attr(d);
    }
}

const Attr *read_by_mnemonic(Decoder *d, const char *mnemonic) {
    Registry registry = d->context->registry;
    const RecordDef *record = find_record(registry, text_of(mnemonic));
    if (record) {
        const Attr *values[MAX_FIELDS];
        for (size_t i = 0; i < field_count(record); i++)
            values[i] = read_field(d, record->fields[i].kind);
        return record_attr(d->context, record, (Attrs){values, field_count(record)});
    }
    const EnumDef *def = find_enum_by_mnemonic(registry, text_of(mnemonic));
    uint64_t value = read_unsigned(d);
    if (!def || value > UINT32_MAX || !enum_keyword(def, (uint32_t)value))
        malformed(d, "#%s has no case %" PRIu64, mnemonic, value);
    return d->status ? unit_attr(d->context) : enum_attr(d->context, def, (uint32_t)value);
}
