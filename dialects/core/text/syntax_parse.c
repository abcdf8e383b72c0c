/* Reads an op as its syntax string says: first into a slot for each part, then into the op. */
#include "dialects/core/ops/rules.h"
#include "dialects/core/text/reader.h"
#include "dialects/core/text/syntax_tree.h"

typedef struct Reading {
    Parser *parser;
    const OpInfo *info;
    const Syntax *syntax;
    Slot *slots;
} Reading;

static Status reading_error(const Reading *r, const char *message) {
    return error_at(r->parser->context, STATUS_INVALID, r->parser->draft->state.location, "'%s' %s",
                    r->info->name, message);
}

Status parse_attr_of_part(Parser *parser, const Part *part, const Attr **out) {
    Context *context = parser->context;
    switch (form_of(context, part)) {
    case FORM_ENUM:
        return parse_enum(parser, part->enum_def, out);
    case FORM_NUMBER:
        return parse_attr(parser, fixed_type_of(context, part), out);
    case FORM_ARRAY:
        if (next_is(parser, "["))
            return parse_bare_dense_array(parser, fixed_type_of(context, part), out);
        return parse_attr(parser, NULL, out);
    case FORM_SYMBOL_NAME:
        return parse_symbol_name(parser, out);
    case FORM_STRING:
        return parse_attr(parser, none_type(context), out);
    default:
        return parse_attr(parser, NULL, out);
    }
}

static bool next_starts_attr(const Reading *r, const SyntaxElement *element) {
    const Parser *parser = r->parser;
    const EnumDef *def = element->part->enum_def;
    uint32_t value;
    AttrForm form = form_of(parser->context, element->part);
    if (form == FORM_STRING || form == FORM_SYMBOL_NAME)
        return next_kind(parser) == (form == FORM_STRING ? TOKEN_STRING : TOKEN_SYMBOL);
    if (!def)
        return next_is_attr(parser) ||
               (next_is_type(parser) &&
                part_admits_attr(element->part, type_attr(index_type(parser->context))));
    return next_kind(parser) == TOKEN_HASH || (def->mnemonic && next_is(parser, "<")) ||
           enum_value(def, parser->lexer.token.text, &value);
}

static bool next_starts(const Reading *r, const SyntaxElement *element) {
    const Parser *parser = r->parser;
    if (element->kind == ELEMENT_LITERAL)
        return next_is(parser, element->text);
    if (element->kind == ELEMENT_TYPES || element->kind == ELEMENT_FUNCTION_TYPE)
        return next_is_type(parser);
    if (element->kind != ELEMENT_PART)
        return true;
    switch (element->part_kind) {
    case PART_ATTRIBUTE:
        return next_starts_attr(r, element);
    case PART_REGION:
        return next_is(parser, "{");
    case PART_SUCCESSOR:
        return next_kind(parser) == TOKEN_BLOCK;
    default:
        return next_kind(parser) == TOKEN_VALUE;
    }
}

static Arity arity_of(const SyntaxElement *element) {
    return element->part ? element->part->arity : ARITY_ANY;
}

static Status parse_one(Reading *r, const SyntaxElement *element, size_t index) {
    Parser *parser = r->parser;
    Slot *slot = &r->slots[element->slot];
    if (element->kind == ELEMENT_TYPES) {
        const Type *type;
        TRY(parse_type(parser, &type));
        PUSH(parser->scratch, &slot->types, type);
    } else if (element->part_kind == PART_OPERAND) {
        Operand operand;
        TRY(parse_operand(parser, &operand));
        PUSH(parser->scratch, &slot->operands, operand);
    } else if (element->part_kind == PART_SUCCESSOR) {
        Block *block;
        TRY(parse_successor(parser, &block));
        PUSH(parser->scratch, &slot->successors, block);
    } else if (element->part_kind == PART_REGION) {
        index += element->part ? element->part->position : 0;
        return parse_region(parser, region_at(parser, index), NULL);
    } else {
        return parse_attr_of_part(parser, element->part, &slot->attr);
    }
    return STATUS_OK;
}

static bool consume_comma_before(Reading *r, const SyntaxElement *element) {
    Lexer comma = r->parser->lexer;
    if (consume(r->parser, ",") && next_starts(r, element))
        return true;
    r->parser->lexer = comma;
    return false;
}

/* `is_required` once its group has been entered. */
static Status parse_part(Reading *r, const SyntaxElement *element, bool is_required) {
    if (arity_of(element) != ARITY_ONE && !next_starts(r, element) &&
        !(is_required && arity_of(element) == ARITY_OPTIONAL))
        return STATUS_OK;
    size_t index = 0;
    do
        TRY(parse_one(r, element, index++));
    while (arity_of(element) == ARITY_ANY && consume_comma_before(r, element));
    return STATUS_OK;
}

static void push_types(Reading *r, const SyntaxElement *element, Types types) {
    for (size_t i = 0; i < types.count; i++)
        PUSH(r->parser->scratch, &r->slots[element->slot].types, types.items[i]);
}

static Status parse_custom(Reading *r, const SyntaxElement *element) {
    Slot *arguments[MAX_DIRECTIVE_ARGUMENTS];
    size_t count = 0;
    for (const SyntaxElement *it = element->children; it; it = it->next) {
        Slot *slot = arguments[count++] = &r->slots[it->slot];
        if (it->part_kind == PART_REGION)
            slot->region = region_at(r->parser, it->part ? it->part->position : 0);
    }
    return element->directive->parse(r->parser, arguments);
}

static Status parse_sequence(Reading *r, const SyntaxElement *first, const SyntaxElement *anchor);

static bool is_unit_anchor(const Reading *r, const SyntaxElement *element) {
    return element->kind == ELEMENT_PART && element->part_kind == PART_ATTRIBUTE &&
           form_of(r->parser->context, element->part) == FORM_UNIT;
}

/* A directive is absent if it takes no token. */
static Status parse_group(Reading *r, const SyntaxElement *group) {
    Parser *parser = r->parser;
    const SyntaxElement *first = group->children;
    while (first->next && (first->kind == ELEMENT_SPACE || is_unit_anchor(r, first)))
        first = first->next;
    if (first->kind != ELEMENT_CUSTOM)
        return next_starts(r, first) ? parse_sequence(r, group->children, group->anchor)
                                     : parse_sequence(r, group->otherwise, NULL);
    const char *start = parser->lexer.cursor;
    Status status = parse_custom(r, first);
    if (parser->lexer.cursor != start)
        return status == STATUS_OK ? parse_sequence(r, first->next, group->anchor) : status;
    clear_error(parser->context);
    return parse_sequence(r, group->otherwise, NULL);
}

static Status parse_clauses(Reading *r, const SyntaxElement *clauses) {
    uint64_t seen = 0, bit = 1;
    for (const SyntaxElement *clause = clauses->children; clause;) {
        if (!next_starts(r, clause->children)) {
            clause = clause->next;
            bit <<= 1;
            continue;
        }
        if (seen & bit)
            return parse_error(r->parser, "'%s' is given twice", clause->children->text);
        TRY(parse_sequence(r, clause->children, clause->anchor));
        seen |= bit;
        clause = clauses->children;
        bit = 1;
    }
    return STATUS_OK;
}

static Status parse_element(Reading *r, const SyntaxElement *element, bool is_anchor) {
    Parser *parser = r->parser;
    const Type *type;
    switch (element->kind) {
    case ELEMENT_LITERAL:
        return expect(parser, element->text);
    case ELEMENT_SPACE:
        return STATUS_OK;
    case ELEMENT_PART:
    case ELEMENT_TYPES:
        if (!is_anchor || !is_unit_anchor(r, element))
            return parse_part(r, element, is_anchor);
        r->slots[element->slot].attr = unit_attr(parser->context);
        return STATUS_OK;
    case ELEMENT_FUNCTION_TYPE:
        TRY(parse_function_type(parser, &type));
        push_types(r, element->children, type->inputs);
        push_types(r, element->children->next, type->results);
        return STATUS_OK;
    case ELEMENT_ATTR_DICT:
        return element->text ? parse_attr_dict_with_keyword(parser) : parse_attr_dict(parser);
    case ELEMENT_GROUP:
        return parse_group(r, element);
    case ELEMENT_CLAUSES:
        return parse_clauses(r, element);
    case ELEMENT_CUSTOM:
        return parse_custom(r, element);
    }
    return STATUS_INTERNAL;
}

static Status parse_sequence(Reading *r, const SyntaxElement *first, const SyntaxElement *anchor) {
    for (const SyntaxElement *element = first; element; element = element->next)
        TRY(parse_element(r, element, element == anchor));
    return STATUS_OK;
}

static Slot *slot_for(const Reading *r, const Part *part) {
    return &r->slots[slot_of(r->syntax, part)];
}

/* Deals out what `operands` and type(operands), or type(results), have read. */
static Status deal_to_groups(Reading *r, PartKind kind) {
    const Parts *parts = &r->info->parts[kind];
    size_t all_slot = slot_of_all(r->syntax, r->info, kind), dealt = 0, typed = 0;
    const Slot *all = &r->slots[all_slot];
    bool has_types = r->syntax->has_types[all_slot];
    if (!has_types && !r->syntax->is_placed[all_slot])
        return STATUS_OK;
    size_t total = kind == PART_RESULT ? all->types.count : all->operands.count;
    for (size_t group = 0; group < parts->count; group++) {
        Slot *slot = slot_for(r, &parts->items[group]);
        size_t share = group_range(parts, NULL, total, group).count;
        for (size_t i = 0; i < share && dealt < all->operands.count; i++)
            PUSH(r->parser->scratch, &slot->operands, all->operands.items[dealt++]);
        share = kind == PART_RESULT ? share : slot->operands.count;
        for (size_t i = 0; has_types && i < share; i++, typed++)
            if (typed < all->types.count)
                PUSH(r->parser->scratch, &slot->types, all->types.items[typed]);
    }
    if (dealt != all->operands.count)
        return reading_error(r, "has too many operands");
    if (typed != all->types.count)
        return reading_error(r, arena_printf(r->parser->scratch, "needs %zu %s types, but has %zu",
                                             typed, kind == PART_RESULT ? "result" : "operand",
                                             all->types.count));
    return STATUS_OK;
}

/* Whether the text leaves the part's types to the row, and they are still to be found. */
static bool lacks_types(const Reading *r, const Part *part) {
    const Slot *slot = slot_for(r, part);
    if (part->kind == PART_ATTRIBUTE || slot->types.count ||
        r->syntax->has_types[slot_of(r->syntax, part)])
        return false;
    return part->kind == PART_OPERAND ? slot->operands.count > 0
                                      : part->arity == ARITY_ONE || part->source;
}

static Types known_types(const Reading *r, const Part *part, const Type **storage) {
    if (part->kind != PART_ATTRIBUTE)
        return TYPES_OF(slot_for(r, part)->types);
    *storage = type_in_attr(added_attr(r->parser, part->name));
    return (Types){storage, *storage != NULL};
}

/* `rule` is NULL to take the types as they are. */
static Status give_types(Reading *r, const Part *part, Types from, const Rule *rule) {
    Slot *slot = slot_for(r, part);
    size_t count = part->kind == PART_OPERAND ? slot->operands.count
                   : part->arity == ARITY_ANY ? from.count
                                              : 1;
    for (size_t i = 0; i < count; i++) {
        const Type *source = from.items[from.count == count ? i : 0];
        const Type *type = rule ? rule->derive(source) : source;
        if (!type)
            return reading_error(r,
                                 arena_printf(r->parser->scratch, "cannot have '%s' of type '%s'",
                                              part->source->name, type_text(source)));
        PUSH(r->parser->scratch, &slot->types, type);
    }
    return STATUS_OK;
}

static Status infer_part(Reading *r, const Part *part, bool *has_learnt) {
    const Type *one;
    if (!lacks_types(r, part)) {
        Types own = known_types(r, part, &one);
        if (!own.count || !part->source || !lacks_types(r, part->source) || !is_same_rule(part))
            return STATUS_OK;
        *has_learnt = true;
        return give_types(r, part->source, own, NULL);
    }
    one = fixed_type_of(r->parser->context, part);
    Types from = part->source ? known_types(r, part->source, &one) : (Types){&one, one != NULL};
    if (!from.count)
        return STATUS_OK;
    *has_learnt = true;
    return give_types(r, part, from, part->source ? part->rules.items[0] : NULL);
}

static Status infer_types(Reading *r) {
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        for (PartKind kind = PART_OPERAND; kind <= PART_RESULT; kind++)
            for (size_t i = 0; i < r->info->parts[kind].count; i++)
                TRY(infer_part(r, &r->info->parts[kind].items[i], &has_learnt));
    }
    return STATUS_OK;
}

static Status add_parts(Reading *r) {
    Parser *parser = r->parser;
    const Parts *parts = r->info->parts;
    for (size_t i = 0; i < parts[PART_ATTRIBUTE].count; i++) {
        const Part *part = &parts[PART_ATTRIBUTE].items[i];
        if (slot_for(r, part)->attr)
            add_attr(parser, part->name, slot_for(r, part)->attr);
    }
    TRY(deal_to_groups(r, PART_OPERAND));
    TRY(deal_to_groups(r, PART_RESULT));
    TRY(infer_types(r));
    for (size_t i = 0; i < parts[PART_OPERAND].count; i++) {
        const Slot *slot = slot_for(r, &parts[PART_OPERAND].items[i]);
        TRY(add_operands(parser, i, slot->operands, TYPES_OF(slot->types)));
    }
    for (size_t i = 0; i < parts[PART_RESULT].count; i++)
        add_results(parser, TYPES_OF(slot_for(r, &parts[PART_RESULT].items[i])->types));
    for (size_t i = 0; i <= parts[PART_SUCCESSOR].count; i++) {
        const Slot *slot = &r->slots[r->syntax->first_slot[PART_SUCCESSOR] + i];
        for (size_t j = 0; j < slot->successors.count; j++)
            add_successor(parser, slot->successors.items[j]);
    }
    return STATUS_OK;
}

static Status parse_with(Parser *parser, const Syntax *syntax) {
    Draft *draft = parser->draft;
    const OpInfo *info = draft->state.info;
    if (syntax->error)
        return error_at(parser->context, STATUS_INTERNAL, draft->state.location,
                        "the syntax of '%s' is faulty: %s", info->name, syntax->error);
    while (draft->slots.count < syntax->slot_count)
        PUSH(parser->scratch, &draft->slots, (Slot){0});
    for (size_t i = 0; i < syntax->slot_count; i++) {
        Slot *slot = &draft->slots.items[i];
        slot->operands.count = slot->types.count = slot->successors.count = 0;
        slot->attr = NULL;
    }
    Reading reading = {parser, info, syntax, draft->slots.items};
    TRY(parse_sequence(&reading, syntax->first, NULL));
    return add_parts(&reading);
}

Status parse_by_syntax(Parser *parser, OpState *state) {
    return parse_with(parser, syntax_of(state->info));
}

Status parse_by_older_syntax(Parser *parser, const char *text) {
    const OpInfo *info = parser->draft->state.info;
    Map *by_text = map_get(&parser->older_syntaxes, info);
    if (!by_text) {
        by_text = COPY_ARRAY(parser->scratch, Map, &(Map){.arena = parser->scratch}, 1);
        map_put(&parser->older_syntaxes, info, by_text);
    }
    if (!map_get(by_text, text))
        map_put(by_text, text, compile_syntax(info, text));
    return parse_with(parser, map_get(by_text, text));
}
