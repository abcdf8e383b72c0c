/* Writes types and attributes. */
#include "dialects/core/text/reader.h"
#include "dialects/core/text/records.h"
#include "dialects/core/text/writer.h"

static void print_size(Printer *printer, int64_t size) {
    print(printer, size == DYNAMIC ? "?" : "%d", size);
}

static void print_element(Printer *printer, const Attr *attr);

static void print_shaped(Printer *printer, const char *opening, const Type *type) {
    put(printer, opening);
    if (type->is_unranked)
        put(printer, "*x");
    for (size_t i = 0; i < rank_of(type); i++) {
        print_size(printer, size_of_dim(type, i));
        buffer_putc(printer->out, 'x');
    }
    print_type(printer, type->element);
    const Attr *const extras[] = {type->layout, type->memory_space, type->encoding};
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (extras[i] && put_separator(printer, 1))
            print_element(printer, extras[i]);
    buffer_putc(printer->out, '>');
}

void print_type(Printer *printer, const Type *type) {
    static const char *const integers[] = {[SIGNLESS] = "i", [SIGNED] = "si", [UNSIGNED] = "ui"};
    switch (type->kind) {
    case TYPE_NONE:
        return put(printer, "none");
    case TYPE_INDEX:
        return put(printer, "index");
    case TYPE_INTEGER:
        put(printer, integers[type->signedness]);
        return put_integer(printer, type->width);
    case TYPE_FLOAT:
        return put(printer, element_name(type->float_kind));
    case TYPE_COMPLEX:
        return print_shaped(printer, "complex<", type);
    case TYPE_VECTOR:
        return print_shaped(printer, "vector<", type);
    case TYPE_TENSOR:
        return print_shaped(printer, "tensor<", type);
    case TYPE_MEMREF:
        return print_shaped(printer, "memref<", type);
    case TYPE_FUNCTION:
        return print_function_type(printer, type->inputs, type->results);
    case TYPE_TUPLE:
        return print(printer, "tuple<%T>", type->inputs);
    case TYPE_OPAQUE:
    case TYPE_POINTER:
    case TYPE_AGGREGATE:
        return print(printer, "!%s", type->spelling);
    }
}

void print_string(Printer *printer, Text text) {
    buffer_putc(printer->out, '"');
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '\\')
            put(printer, "\\\\");
        else if (c >= ' ' && c <= '~' && c != '"')
            buffer_putc(printer->out, c);
        else
            buffer_printf(printer->out, "\\%02X", (unsigned char)c);
    }
    buffer_putc(printer->out, '"');
}

void print_keyword_or_string(Printer *printer, Text text) {
    if (is_bare_name(text))
        buffer_append(printer->out, text);
    else
        print_string(printer, text);
}

void print_symbol_name(Printer *printer, Text name) {
    buffer_putc(printer->out, '@');
    print_keyword_or_string(printer, name);
}

void print_enum(Printer *printer, const EnumDef *def, uint32_t value) {
    const char *keyword = enum_keyword(def, value);
    if (keyword)
        return put(printer, keyword);
    const char *separator = "";
    for (const struct EnumCase *it = def->cases; it->keyword; it++)
        if (it->value && (value & it->value) == it->value) {
            print(printer, "%s%s", separator, it->keyword);
            separator = ",";
            value &= ~it->value;
        }
}

static void print_enum_attr(Printer *printer, const EnumDef *def, uint32_t value) {
    const char *name = strchr(def->mnemonic, '.') + 1;
    put(printer, "#");
    buffer_append(printer->out, (Text){def->mnemonic, (size_t)(name - 1 - def->mnemonic)});
    print(printer, def->is_bare ? "<%s " : ".%s<", name);
    print_enum(printer, def, value);
    put(printer, ">");
}

void print_named_attr(Printer *printer, NamedAttr entry) {
    print_keyword_or_string(printer, text_of(entry.name));
    if (entry.value->kind != ATTR_UNIT)
        print(printer, " = %a", entry.value);
}

static void print_strided(Printer *printer, Ints numbers) {
    put(printer, "strided<[");
    for (size_t i = 1; i < numbers.count && put_separator(printer, i - 1); i++)
        print_size(printer, numbers.items[i]);
    put(printer, "]");
    if (numbers.items[0]) {
        put(printer, ", offset: ");
        print_size(printer, numbers.items[0]);
    }
    put(printer, ">");
}

static void print_aliased(Printer *printer, const Attr *attr) {
    if (!printer->uses_aliases)
        return print_map_or_set(printer, attr);
    const char *alias = map_get(&printer->noted, attr);
    if (!alias) {
        Arena *scratch = printer->context->scratch;
        bool is_set = attr->kind == ATTR_INTEGER_SET;
        size_t number = printer->alias_counts[is_set]++;
        alias = arena_printf(scratch, "#%s%.0zu", is_set ? "set" : "map", number);
        map_put(&printer->noted, attr, alias);
        PUSH(scratch, &printer->aliased, attr);
    }
    put(printer, alias);
}

static void print_resource(Printer *printer, const Attr *attr) {
    put(printer, "dense_resource<");
    print_keyword_or_string(printer, attr->text);
    put(printer, ">");
    if (map_get(&printer->noted, attr->text.data))
        return;
    map_put(&printer->noted, attr->text.data, attr->text.data);
    PUSH(printer->context->scratch, &printer->resources, attr);
}

static void print_symbol(Printer *printer, const Attr *attr) {
    print_symbol_name(printer, attr->text);
    for (size_t i = 0; i < attr->items.count; i++)
        print(printer, "::%a", attr->items.items[i]);
}

void print_attr_without_type(Printer *printer, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_UNIT:
        return put(printer, "unit");
    case ATTR_INTEGER:
    case ATTR_FLOAT:
        return print_number(printer, attr->type, attr->bits);
    case ATTR_STRING:
        return print_string(printer, attr->text);
    case ATTR_SYMBOL:
        return print_symbol(printer, attr);
    case ATTR_TYPE:
        return print_type(printer, attr->type);
    case ATTR_ARRAY:
        put(printer, "[");
        for (size_t i = 0; i < attr->items.count && put_separator(printer, i); i++)
            print_element(printer, attr->items.items[i]);
        return put(printer, "]");
    case ATTR_DICTIONARY:
        put(printer, "{");
        for (size_t i = 0; i < attr->entries.count && put_separator(printer, i); i++)
            print_named_attr(printer, attr->entries.items[i]);
        return put(printer, "}");
    case ATTR_DENSE_ARRAY:
        print(printer, attr->ints.count ? "array<%t: " : "array<%t", attr->type);
        print_array_elements(printer, attr);
        return put(printer, ">");
    case ATTR_DENSE:
        return print_dense_elements(printer, attr);
    case ATTR_RESOURCE:
        return print_resource(printer, attr);
    case ATTR_AFFINE_MAP:
    case ATTR_INTEGER_SET:
        return print_aliased(printer, attr);
    case ATTR_STRIDED:
        return print_strided(printer, attr->ints);
    case ATTR_ENUM:
        return print_enum_attr(printer, attr->enum_def, (uint32_t)attr->bits);
    case ATTR_RECORD:
        print(printer, "#%s", attr->text.data);
        return print_record(printer, attr);
    case ATTR_LOCATION:
        return print(printer, "loc(%s)", attr->text.data);
    case ATTR_OPAQUE:
        return print(printer, "#%s", attr->text.data);
    }
}

void print_attr(Printer *printer, const Attr *attr) {
    print_attr_without_type(printer, attr);
    bool is_flag = attr->kind == ATTR_INTEGER && is_bool(attr->type) && !attr->type->signedness;
    if (attr->type && attr->kind != ATTR_TYPE && attr->kind != ATTR_DENSE_ARRAY &&
        attr->kind != ATTR_ENUM && !is_flag)
        print(printer, " : %t", attr->type);
}

/* Within a list or a type, an i64 goes without saying. */
static void print_element(Printer *printer, const Attr *attr) {
    if (attr->kind == ATTR_INTEGER && attr->type == int_type(printer->context, 64))
        print_attr_without_type(printer, attr);
    else
        print_attr(printer, attr);
}
