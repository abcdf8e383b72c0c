#include "dialects/core/text/records.h"

#include "dialects/core/text/reader.h"
#include "dialects/core/text/writer.h"

static Status parse_field_value(Parser *parser, FieldKind kind, const Attr **out) {
    Context *context = parser->context;
    const Type *type;
    Number number;
    Uint128 bits;
    switch (kind) {
    case FIELD_INTEGERS:
        return parse_bare_dense_array(parser, int_type(context, 64), out);
    case FIELD_ATTR:
        return parse_attr(parser, NULL, out);
    case FIELD_TYPE:
        *out = string_attr(context, text_of("tf32"));
        if (consume(parser, "tf32"))
            return STATUS_OK;
        TRY(parse_type(parser, &type));
        *out = type_attr(type);
        return STATUS_OK;
    default:
        type = kind == FIELD_FLOAT ? float_type(context, FLOAT_F64)
                                   : int_type(context, kind == FIELD_BOOL ? 1 : 64);
        TRY(parse_number(parser, &number));
        TRY(number_bits(parser, number, type, &bits));
        *out = bits_attr(type, bits);
        return STATUS_OK;
    }
}

static Status parse_field(Parser *parser, const RecordDef *def, const Attr **values) {
    Buffer wanted = {.arena = parser->scratch};
    for (size_t i = 0; i < field_count(def); i++) {
        if (!next_is(parser, def->fields[i].name))
            continue;
        if (values[i])
            return parse_error(parser, "the field '%s' is given twice", def->fields[i].name);
        take_token(parser);
        TRY(expect(parser, "="));
        return parse_field_value(parser, def->fields[i].kind, &values[i]);
    }
    for (size_t i = 0; i < field_count(def); i++)
        buffer_printf(&wanted, "%s%s", i ? ", " : "one of the fields ", def->fields[i].name);
    return parse_expected(parser, buffer_text(&wanted).data);
}

Status parse_fields(Parser *parser, const RecordDef *def, const Attr **out) {
    const Attr *values[MAX_FIELDS] = {0};
    for (bool has_more = true; has_more && !next_is(parser, ">"); has_more = consume(parser, ","))
        TRY(parse_field(parser, def, values));
    for (size_t i = 0; i < field_count(def); i++) {
        values[i] = values[i] ? values[i] : zero_field(parser->context, def, i);
        if (!values[i])
            return parse_error(parser, "#%s needs the field '%s'", def->mnemonic,
                               def->fields[i].name);
    }
    *out = record_attr(parser->context, def, (Attrs){values, field_count(def)});
    return STATUS_OK;
}

Status parse_record(Parser *parser, const RecordDef *def, const Attr **out) {
    TRY(expect(parser, "<"));
    TRY(nest(parser));
    TRY(def->parse ? def->parse(parser, out) : parse_fields(parser, def, out));
    parser->depth--;
    return expect(parser, ">");
}

void print_fields(Printer *printer, const Attr *record) {
    const RecordDef *def = record->record_def;
    for (size_t i = 0, printed = 0; i < record->items.count; i++) {
        const Attr *value = record->items.items[i];
        FieldKind kind = def->fields[i].kind;
        if (value == zero_field(record->context, def, i))
            continue;
        print(printer, "%s%s = ", printed++ ? ", " : "", def->fields[i].name);
        if (kind == FIELD_INTEGERS)
            print(printer, "[%D]", value->ints);
        else if (kind == FIELD_ATTR)
            print_attr(printer, value);
        else if (value->kind == ATTR_STRING)
            put(printer, value->text.data);
        else
            print_attr_without_type(printer, value);
    }
}

void print_record(Printer *printer, const Attr *record) {
    put(printer, "<");
    (record->record_def->print ? record->record_def->print : print_fields)(printer, record);
    put(printer, ">");
}
