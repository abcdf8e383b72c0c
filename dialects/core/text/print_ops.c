/* Writes ops and regions, and the aliases and resources around a module. */
#include "dialects/core/text/reader.h"
#include "dialects/core/text/writer.h"

static void print_op(Printer *printer, const Op *op);

static bool is_left_out(const Op *op) {
    const Op *owner = parent_of(op);
    if (op->next || !op->code || !owner || op->code != owner->info->def->implicit_terminator ||
        op->operands.count || op->attributes.count)
        return false;
    for (size_t i = 0; i < op->region_count; i++)
        if (body_of(op, i) && body_of(op, i)->first)
            return false;
    return true;
}

static void print_label(Printer *printer, const Block *block) {
    print_newline(printer);
    print_block_name(printer, block);
    if (block->arguments.count) {
        put(printer, "(");
        print_arguments(printer, arguments_of(block));
        put(printer, ")");
    }
    put(printer, ":");
}

static void print_blocks(Printer *printer, const Region *region, bool labels_entry,
                         bool is_generic) {
    size_t taken = printer->taken_list.count;
    bool branches = region->first != region->last;
    printer->branching_depth += branches;
    put(printer, "{");
    FOR_EACH_BLOCK (block, region) {
        if (block != region->first ||
            (labels_entry && (block->arguments.count || (!block->first && is_generic))))
            print_label(printer, block);
        printer->indent += 2;
        FOR_EACH_OP (op, block)
            if (is_generic || !is_left_out(op)) {
                print_newline(printer);
                print_op(printer, op);
            }
        printer->indent -= 2;
    }
    print_newline(printer);
    put(printer, "}");
    printer->branching_depth -= branches;
    if (!printer->branching_depth) /* else a name may have gone to a value further on */
        release_names(printer, taken);
}

void print_region(Printer *printer, const Region *region, EntryLabel label) {
    print_blocks(printer, region, label == WITH_ENTRY_LABEL, false);
}

static bool is_property(const Op *op, const char *name) {
    const Parts *parts = &op->info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].name == name)
            return true;
    return false;
}

static void print_dictionary(Printer *printer, const Op *op, bool of_properties) {
    const char *opening = of_properties ? " <{" : " {";
    size_t printed = 0;
    for (size_t i = 0; i < op->attributes.count; i++)
        if (is_property(op, op->attributes.items[i].name) == of_properties) {
            put(printer, printed++ ? ", " : opening);
            print_named_attr(printer, op->attributes.items[i]);
        }
    if (of_properties && op->segments) {
        print(printer, "%s" SEGMENT_SIZES " = array<i32", printed++ ? ", " : opening);
        for (size_t i = 0; i < op->info->parts[PART_OPERAND].count; i++)
            print(printer, i ? ", %d" : ": %d", (int64_t)op->segments[i]);
        put(printer, ">");
    }
    if (printed)
        put(printer, of_properties ? "}>" : "}");
}

static void print_generic_form(Printer *printer, const Op *op) {
    print_string(printer, text_of(op_name(op)));
    print(printer, "(%V)", op->operands);
    for (size_t i = 0; i < op->successor_count; i++)
        print(printer, "%s%b%s", i ? ", " : "[", op->successors[i],
              i + 1 == op->successor_count ? "]" : "");
    if (op->properties)
        print(printer, " <%a>", op->properties);
    print_dictionary(printer, op, true);
    for (size_t i = 0; i < op->region_count; i++) {
        put(printer, i ? ", " : " (");
        print_blocks(printer, &op->regions[i], true, true);
        put(printer, i + 1 == op->region_count ? ")" : "");
    }
    print_dictionary(printer, op, false);
    put(printer, " : ");
    print_function_type(printer, types_of(op->operands), types_of(op->results));
}

static const char *short_name(const Printer *printer, const Op *op) {
    const char *name = op_name(op), *dialect = printer->default_dialect;
    if (!dialect || strcmp(op->info->dialect->name, dialect) != 0)
        return name;
    const char *rest = name + strlen(dialect) + 1;
    return strchr(rest, '.') ? name : rest;
}

static void print_op(Printer *printer, const Op *op) {
    const OpDef *def = op->info->def;
    bool is_generic = printer->options.is_generic ||
                      !(def->print || (def->syntax && !syntax_error(op->info))) ||
                      (def->needs_generic_form && def->needs_generic_form(op));
    print_result_names(printer, op);
    if (!is_generic)
        put(printer, short_name(printer, op));
    const char *outer_dialect = printer->default_dialect;
    size_t taken = printer->taken_list.count;
    uint32_t number = printer->next_number, argument = printer->next_argument;
    printer->default_dialect = is_generic ? NULL : def->default_dialect;
    (is_generic ? print_generic_form : def->print ? def->print : print_by_syntax)(printer, op);
    printer->default_dialect = outer_dialect;
    if (op->region_count && !printer->branching_depth && has_trait(op, OP_ISOLATED)) {
        printer->next_number = number;
        printer->next_argument = argument;
    }
    if (op->region_count && !printer->branching_depth)
        release_names(printer, taken);
    if (printer->options.has_locations && op->location.stated)
        print(printer, " %a", op->location.stated);
}

static void print_resources(Printer *printer) {
    const Map *resources = &printer->context->resources;
    size_t printed = 0;
    for (size_t i = 0; i < printer->resources.count; i++) {
        Text key = printer->resources.items[i]->text;
        const Text *blob = map_get(resources, key.data);
        if (!blob)
            continue;
        const uint32_t *stated = map_get(resources, blob);
        uint32_t alignment = stated ? *stated : 16;
        put(printer,
            printed++ ? ",\n      " : "\n{-#\n  dialect_resources: {\n    builtin: {\n      ");
        print_keyword_or_string(printer, key);
        put(printer, ": \"0x");
        print_hex(printer, (Text){(const char *)&alignment, sizeof alignment});
        print_hex(printer, *blob);
        put(printer, "\"");
    }
    if (printed)
        put(printer, "\n    }\n  }\n#-}\n");
}

/* They are known only once the op is printed, but go before it. */
static void insert_aliases(Printer *printer, size_t position) {
    Buffer *out = printer->out, aliases = {.arena = printer->context->scratch};
    printer->out = &aliases;
    for (size_t i = 0; i < printer->aliased.count; i++) {
        print(printer, "%s = ", map_get(&printer->noted, printer->aliased.items[i]));
        print_map_or_set(printer, printer->aliased.items[i]);
        put(printer, "\n");
    }
    printer->out = out;
    if (!aliases.length)
        return;
    size_t moved = out->length - position;
    buffer_extend(out, aliases.length);
    memmove(out->data + position + aliases.length, out->data + position, moved);
    memcpy(out->data + position, aliases.data, aliases.length);
}

void print_ir(Buffer *out, const Op *op, PrintOptions options) {
    Printer printer = printer_for(context_of(op), out);
    printer.options = options;
    printer.default_dialect = "builtin";
    printer.uses_aliases = has_trait(op, OP_SYMBOL_TABLE);
    size_t start = out->length;
    print_op(&printer, op);
    put(&printer, "\n");
    insert_aliases(&printer, start);
    if (printer.uses_aliases)
        print_resources(&printer);
}
