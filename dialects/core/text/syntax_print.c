/* Writes an op as its syntax string says, with spaces where upstream puts them. */
#include "dialects/core/text/syntax_tree.h"
#include "dialects/core/text/writer.h"

typedef struct Writing {
    Printer *printer;
    const Op *op;
    const Syntax *syntax;
    bool wants_space, follows_punctuation;
} Writing;

static Values values_of(const Op *op, const SyntaxElement *element) {
    if (element->part_kind == PART_OPERAND)
        return element->part ? operands(op, element->part->position) : op->operands;
    return element->part ? results(op, element->part->position) : op->results;
}

/* Of regions or successors. */
static Range range_of(const Op *op, const SyntaxElement *element) {
    size_t total = element->part_kind == PART_REGION ? op->region_count : op->successor_count;
    if (!element->part)
        return (Range){0, total};
    return group_range(&op->info->parts[element->part_kind], NULL, total, element->part->position);
}

static bool is_present(const Op *op, const SyntaxElement *element) {
    if (element->kind != ELEMENT_PART && element->kind != ELEMENT_TYPES) {
        for (const SyntaxElement *it = element->children; it; it = it->next)
            if (!it->is_reference && is_present(op, it))
                return true;
        return false;
    }
    if (element->part_kind <= PART_RESULT)
        return values_of(op, element).count > 0;
    if (element->part_kind == PART_ATTRIBUTE) {
        const Attr *attr = op_attr(op, element->part->name);
        return attr && attr != default_attr(op->info, element->part);
    }
    Range range = range_of(op, element);
    return range.count && (element->part_kind == PART_SUCCESSOR || body_of(op, range.first));
}

static void print_literal(Writing *w, const char *text) {
    bool is_mark = !text[1];
    if (w->wants_space &&
        !(is_mark && strchr(w->follows_punctuation ? ">)}]," : "<>(){}[],", *text)))
        put(w->printer, " ");
    put(w->printer, text);
    w->wants_space = !is_mark || !strchr("<({[", *text);
    w->follows_punctuation = *text != '_' && ((*text | 32) < 'a' || (*text | 32) > 'z');
}

static void print_attr_of_part(Writing *w, const SyntaxElement *element) {
    Printer *printer = w->printer;
    const Part *part = element->part;
    const Attr *attr = op_attr(w->op, part->name);
    if (!attr && !(attr = default_attr(w->op->info, part)))
        return;
    switch (element->is_qualified ? FORM_FULL : form_of(printer->context, part)) {
    case FORM_ENUM:
        put(printer, enum_has_angles(part->enum_def) ? "<" : "");
        print_enum(printer, part->enum_def, (uint32_t)attr->bits);
        return put(printer, enum_has_angles(part->enum_def) ? ">" : "");
    case FORM_ARRAY:
        put(printer, "[");
        print_array_elements(printer, attr);
        return put(printer, "]");
    case FORM_SYMBOL_NAME:
        return print_symbol_name(printer, attr->text);
    case FORM_NUMBER:
    case FORM_STRING:
        return print_attr_without_type(printer, attr);
    case FORM_UNIT:
        return;
    case FORM_FULL:
        return print_attr(printer, attr);
    }
}

static void print_part(Writing *w, const SyntaxElement *element) {
    if (element->part_kind == PART_OPERAND)
        return print(w->printer, "%V", values_of(w->op, element));
    if (element->part_kind == PART_ATTRIBUTE)
        return print_attr_of_part(w, element);
    Range range = range_of(w->op, element);
    for (size_t i = 0; i < range.count && put_separator(w->printer, i); i++) {
        if (element->part_kind == PART_REGION)
            print_region(w->printer, &w->op->regions[range.first + i], WITH_ENTRY_LABEL);
        else
            print_block_name(w->printer, w->op->successors[range.first + i]);
    }
}

static Slot slot_in(const Op *op, const SyntaxElement *element) {
    Slot slot = {0};
    if (element->part_kind <= PART_RESULT) {
        slot.values = values_of(op, element);
        slot.types.items = (const Type **)types_of(slot.values).items;
        slot.types.count = slot.types.capacity = slot.values.count;
    } else if (element->part_kind == PART_ATTRIBUTE) {
        slot.attr = op_attr(op, element->part->name);
    } else if (range_of(op, element).count) {
        Range range = range_of(op, element);
        if (element->part_kind == PART_REGION)
            slot.region = &op->regions[range.first];
        else
            slot.successors = (BlockList){op->successors + range.first, range.count, range.count};
    }
    return slot;
}

static void print_custom(Writing *w, const SyntaxElement *element) {
    Arena *scratch = w->printer->context->scratch;
    Slot *slots[MAX_DIRECTIVE_ARGUMENTS];
    size_t count = 0;
    for (const SyntaxElement *it = element->children; it; it = it->next) {
        slots[count] = NEW(scratch, Slot);
        *slots[count++] = slot_in(w->op, it);
    }
    element->directive->print(w->printer, w->op, slots);
}

/* The space before it is taken back if it prints nothing, or a space of its own. */
static void print_variable(Writing *w, const SyntaxElement *element) {
    Buffer *out = w->printer->out;
    size_t before = out->length;
    if (w->wants_space || !w->follows_punctuation)
        put(w->printer, " ");
    size_t start = out->length;
    if (element->kind == ELEMENT_PART)
        print_part(w, element);
    else if (element->kind == ELEMENT_TYPES)
        print(w->printer, "%Y", values_of(w->op, element));
    else if (element->kind == ELEMENT_CUSTOM)
        print_custom(w, element);
    else
        print_function_type(w->printer, types_of(values_of(w->op, element->children)),
                            types_of(values_of(w->op, element->children->next)));
    if (out->length == start) {
        out->length = before;
        return;
    }
    if (start > before && out->data[start] == ' ')
        memmove(out->data + before, out->data + start, --out->length - before);
    w->wants_space = true;
    w->follows_punctuation = false;
}

static void print_sequence(Writing *w, const SyntaxElement *first) {
    for (const SyntaxElement *it = first; it; it = it->next) {
        if (it->kind == ELEMENT_LITERAL) {
            print_literal(w, it->text);
        } else if (it->kind == ELEMENT_SPACE) {
            if (*it->text == '\n')
                print_newline(w->printer);
            else
                put(w->printer, it->text);
            w->wants_space = false;
            w->follows_punctuation = true;
        } else if (it->kind == ELEMENT_ATTR_DICT) {
            (it->text ? print_attr_dict_with_keyword : print_attr_dict)(w->printer, w->op,
                                                                        w->syntax->placed_attrs);
        } else if (it->kind == ELEMENT_GROUP) {
            print_sequence(w, is_present(w->op, it->anchor) ? it->children : it->otherwise);
        } else if (it->kind == ELEMENT_CLAUSES) {
            print_sequence(w, it->children);
        } else {
            print_variable(w, it);
        }
    }
}

void print_by_syntax(Printer *printer, const Op *op) {
    Writing writing = {printer, op, syntax_of(op->info), .wants_space = true};
    print_sequence(&writing, writing.syntax->first);
}
