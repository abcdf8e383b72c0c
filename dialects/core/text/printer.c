/* The phrases that ops are printed with. */
#include "dialects/core/text/writer.h"

Printer printer_for(Context *context, Buffer *out) {
    Map empty = {.arena = context->scratch};
    return (Printer){
        .context = context, .out = out, .noted = empty, .names = empty, .taken = empty};
}

void put(Printer *printer, const char *string) { buffer_puts(printer->out, string); }

void put_integer(Printer *printer, int64_t value) {
    print_number(printer, &(Type){.kind = TYPE_INDEX, .width = 64}, (uint64_t)value);
}

bool put_separator(Printer *printer, size_t index) {
    if (index)
        put(printer, ", ");
    return !printer->limit || printer->out->length <= printer->limit;
}

static void print_values(Printer *printer, Values values) {
    for (size_t i = 0; i < values.count && put_separator(printer, i); i++)
        print_value(printer, values.items[i]);
}

static void print_types_of(Printer *printer, Values values) {
    for (size_t i = 0; i < values.count && put_separator(printer, i); i++)
        print_type(printer, values.items[i]->type);
}

static void print_types(Printer *printer, Types types) {
    for (size_t i = 0; i < types.count && put_separator(printer, i); i++)
        print_type(printer, types.items[i]);
}

static void print_ints(Printer *printer, Ints ints) {
    for (size_t i = 0; i < ints.count && put_separator(printer, i); i++)
        put_integer(printer, ints.items[i]);
}

void print(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        buffer_append(printer->out, (Text){format, (size_t)(mark - format)});
        if (mark[1] == 'v')
            print_value(printer, va_arg(arguments, const Value *));
        else if (mark[1] == 'V')
            print_values(printer, va_arg(arguments, Values));
        else if (mark[1] == 't')
            print_type(printer, va_arg(arguments, const Type *));
        else if (mark[1] == 'T')
            print_types(printer, va_arg(arguments, Types));
        else if (mark[1] == 'y')
            print_type(printer, va_arg(arguments, const Value *)->type);
        else if (mark[1] == 'Y')
            print_types_of(printer, va_arg(arguments, Values));
        else if (mark[1] == 'a')
            print_attr(printer, va_arg(arguments, const Attr *));
        else if (mark[1] == 's')
            put(printer, va_arg(arguments, const char *));
        else if (mark[1] == 'd')
            put_integer(printer, va_arg(arguments, int64_t));
        else if (mark[1] == 'D')
            print_ints(printer, va_arg(arguments, Ints));
        else if (mark[1] == 'b')
            print_block_name(printer, va_arg(arguments, const Block *));
        else
            buffer_putc(printer->out, mark[1]);
    }
    put(printer, format);
    va_end(arguments);
}

void print_newline(Printer *printer) {
    char *line = buffer_extend(printer->out, 1 + printer->indent);
    *line = '\n';
    memset(line + 1, ' ', printer->indent);
}

static void print_result_types(Printer *printer, Types types) {
    bool is_bare = types.count == 1 && types.items[0]->kind != TYPE_FUNCTION;
    print(printer, is_bare ? " -> %T" : " -> (%T)", types);
}

void print_arrow_types(Printer *printer, Types types) {
    if (types.count)
        print_result_types(printer, types);
}

void print_function_type(Printer *printer, Types inputs, Types results) {
    print(printer, "(%T)", inputs);
    print_result_types(printer, results);
}

static bool lists_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; at && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool is_default(const Op *op, NamedAttr entry) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].name == entry.name)
            return default_attr(op->info, &parts->items[i]) == entry.value;
    return false;
}

static void print_remaining_attrs(Printer *printer, const Op *op, const char *elided,
                                  const char *opening) {
    size_t printed = 0;
    for (size_t i = 0; i < op->attributes.count; i++) {
        NamedAttr entry = op->attributes.items[i];
        if (lists_word(elided, entry.name) || is_default(op, entry))
            continue;
        put(printer, printed++ ? ", " : opening);
        print_named_attr(printer, entry);
    }
    if (printed)
        put(printer, "}");
}

void print_attr_dict(Printer *printer, const Op *op, const char *elided) {
    print_remaining_attrs(printer, op, elided, " {");
}

void print_attr_dict_with_keyword(Printer *printer, const Op *op, const char *elided) {
    print_remaining_attrs(printer, op, elided, " attributes {");
}

void print_named_attrs(Printer *printer, NamedAttrs entries) {
    if (entries.count)
        print(printer, " %a", &(Attr){.kind = ATTR_DICTIONARY, .entries = entries});
}

void print_typed_operands(Printer *printer, Values values) {
    if (values.count)
        print(printer, "%V : %Y", values, values);
}

static const char *const delimiters[][2] = {
    [BARE] = {"", ""},
    [PARENS] = {"(", ")"},
    [SQUARES] = {"[", "]"},
    [BRACES] = {"{", "}"},
    [ANGLES] = {"<", ">"},
    [OPTIONAL_PARENS] = {"(", ")"},
    [OPTIONAL_SQUARES] = {"[", "]"},
};

void print_opener(Printer *printer, Delimiter delimiter) { put(printer, delimiters[delimiter][0]); }
void print_closer(Printer *printer, Delimiter delimiter) { put(printer, delimiters[delimiter][1]); }

void print_mixed_list(Printer *printer, Delimiter delimiter, Values values, Ints statics) {
    if (!statics.count && delimiter >= OPTIONAL_PARENS)
        return;
    print_opener(printer, delimiter);
    for (size_t i = 0, used = 0; i < statics.count && put_separator(printer, i); i++) {
        if (statics.items[i] == DYNAMIC && used < values.count)
            print_value(printer, values.items[used++]);
        else
            put_integer(printer, statics.items[i]);
    }
    print_closer(printer, delimiter);
}

void print_arguments(Printer *printer, Values arguments) {
    for (size_t i = 0; i < arguments.count && put_separator(printer, i); i++)
        print(printer, "%v: %y", arguments.items[i], arguments.items[i]);
}

void print_assignments(Printer *printer, Values arguments, Values values) {
    put(printer, "(");
    for (size_t i = 0; i < values.count && put_separator(printer, i); i++)
        print(printer, "%v = %v", arguments.items[i], values.items[i]);
    put(printer, ")");
}

void print_successor_and_operands(Printer *printer, const Block *block, Values values) {
    print(printer, values.count ? "%b(%V : %Y)" : "%b", block, values, values);
}

void print_type_or_attr(Buffer *out, const Type *type, const Attr *attr) {
    Printer printer = printer_for(type ? type->context : attr->context, out);
    if (type)
        print_type(&printer, type);
    else
        print_attr(&printer, attr);
}

const char *spell_type(Arena *arena, const Type *type) {
    Buffer text = {.arena = type->context->scratch};
    print_type_or_attr(&text, type, NULL);
    return arena_string(arena, buffer_text(&text));
}

static const char *message_text(Context *context, Types types, const Attr *attr) {
    enum { MAX_MESSAGE_TEXT = 400 };
    Buffer out = {.arena = context->arena};
    Printer printer = printer_for(context, &out);
    printer.limit = MAX_MESSAGE_TEXT;
    print_types(&printer, types);
    if (attr)
        print_attr(&printer, attr);
    if (out.length > MAX_MESSAGE_TEXT) {
        out.length = MAX_MESSAGE_TEXT;
        put(&printer, "...");
    }
    return buffer_text(&out).data;
}

const char *type_text(const Type *type) { return message_text(type->context, TYPES(type), NULL); }
const char *types_text(Context *context, Types types) { return message_text(context, types, NULL); }
const char *attr_text(const Attr *attr) { return message_text(attr->context, NO_TYPES, attr); }
