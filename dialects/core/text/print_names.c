/* Names values as they first appear. The user's own name stays while no other in scope has it. */
#include "dialects/core/text/writer.h"

#include <stdio.h>

typedef struct Name {
    const char *text; /* NULL for a number */
    uint32_t number;
} Name;

static bool claim(Printer *printer, const char *name) {
    if (map_get(&printer->taken, name))
        return false;
    map_put(&printer->taken, name, name);
    PUSH(printer->context->scratch, &printer->taken_list, name);
    return true;
}

void release_names(Printer *printer, size_t count) {
    while (printer->taken_list.count > count)
        map_put(&printer->taken, printer->taken_list.items[--printer->taken_list.count], NULL);
}

static const char *numbered(Printer *printer, const char *stem, int64_t number) {
    char text[32];
    int length = snprintf(text, sizeof text, "%s%" PRId64, stem, number);
    return intern(printer->context, (Text){text, (size_t)length});
}

/* Interned; or NULL. */
static const char *preferred_name(Printer *printer, const Value *value) {
    if (value->name && (value->name[0] < '0' || value->name[0] > '9'))
        return intern(printer->context, text_of(value->name));
    const Attr *constant = constant_of(value);
    if (attr_is(constant, ATTR_INTEGER) && is_index(value->type))
        return numbered(printer, "c", (int64_t)attr_int(constant));
    return NULL;
}

/* An op's results share the name of the first. */
static const Name *name_of(Printer *printer, const Value *value) {
    const Value *first = value->op ? result_of(value->op) : value;
    Name *name = map_get(&printer->names, first);
    if (name)
        return name;
    name = NEW(printer->context->scratch, Name);
    map_put(&printer->names, first, name);
    name->text = preferred_name(printer, first);
    if (name->text && claim(printer, name->text))
        return name;
    if (value->op)
        *name = (Name){NULL, printer->next_number++};
    else
        do
            name->text = numbered(printer, "arg", printer->next_argument++);
        while (!claim(printer, name->text));
    return name;
}

void share_names(Printer *printer, Values named, Values arguments) {
    for (size_t i = 0; i < named.count; i++)
        map_put(&printer->names, arguments.items[i], name_of(printer, named.items[i]));
}

static void print_name(Printer *printer, const Value *value) {
    const Name *name = name_of(printer, value);
    buffer_putc(printer->out, '%');
    if (name->text)
        put(printer, name->text);
    else
        put_integer(printer, name->number);
}

void print_value(Printer *printer, const Value *value) {
    if (!value)
        return put(printer, "<<NULL>>");
    print_name(printer, value);
    if (value->op && value->op->results.count > 1)
        print(printer, "#%d", (int64_t)value->index);
}

void print_result_names(Printer *printer, const Op *op) {
    if (!op->results.count)
        return;
    print_name(printer, result_of(op));
    print(printer, op->results.count > 1 ? ":%d = " : " = ", (int64_t)op->results.count);
}

static void name_blocks(Printer *printer, const Region *region) {
    uint32_t number = 0;
    FOR_EACH_BLOCK (block, region)
        map_put(&printer->names, block,
                COPY_ARRAY(printer->context->scratch, Name, &((Name){NULL, number++}), 1));
}

void print_block_name(Printer *printer, const Block *block) {
    if (block->parent && !map_get(&printer->names, block))
        name_blocks(printer, block->parent);
    const Name *name = map_get(&printer->names, block);
    print(printer, name ? "^bb%d" : "^detached", (int64_t)(name ? name->number : 0));
}
