/* Compiles a syntax string to a tree, and checks it against its row. */
#include "dialects/core/ops/rules.h"
#include "dialects/core/text/reader.h"
#include "dialects/core/text/syntax_tree.h"

typedef struct Compiler {
    const OpInfo *info;
    Arena *arena;
    Syntax *syntax;
    const char *at;
    const SyntaxElement *anchor;
} Compiler;

static void complain(Compiler *c, const char *problem, const char *about) {
    if (!c->syntax->error)
        c->syntax->error = arena_printf(c->arena, "%s '%s'", problem, about);
    c->at = "";
}

static bool take(Compiler *c, const char *mark) {
    c->at += strspn(c->at, " \n");
    size_t length = strlen(mark);
    if (strncmp(c->at, mark, length) != 0)
        return false;
    c->at += length;
    return true;
}

static void need(Compiler *c, const char *mark) {
    if (!take(c, mark))
        complain(c, arena_printf(c->arena, "expected '%s' at", mark), c->at);
}

static const char *take_until(Compiler *c, const char *stops) {
    Text text = {c->at, strcspn(c->at, stops)};
    c->at += text.length;
    return arena_string(c->arena, text);
}

static SyntaxElement *new_element(Compiler *c, ElementKind kind) {
    SyntaxElement *element = NEW(c->arena, SyntaxElement);
    element->kind = kind;
    return element;
}

/* $name, or `operands` and its like. */
static SyntaxElement *compile_part(Compiler *c, ElementKind kind) {
    static const char *const plurals[PART_KIND_COUNT] = {"operands", "results", "attributes",
                                                         "regions", "successors"};
    SyntaxElement *element = new_element(c, kind);
    for (PartKind all = 0; all < PART_KIND_COUNT; all++)
        if (all != PART_ATTRIBUTE && take(c, plurals[all])) {
            element->part_kind = all;
            element->slot = slot_of_all(c->syntax, c->info, all);
            return element;
        }
    need(c, "$");
    const char *name = take_until(c, " \n`^(),|$");
    element->part = find_part(c->info, text_of(name));
    if (!element->part) {
        complain(c, "the row has no part", name);
        return element;
    }
    element->part_kind = element->part->kind;
    element->slot = slot_of(c->syntax, element->part);
    return element;
}

static SyntaxElement *compile_types(Compiler *c, bool is_reference) {
    SyntaxElement *element = compile_part(c, ELEMENT_TYPES);
    if (element->part_kind > PART_RESULT)
        complain(c, "only operands and results have types, before", c->at);
    c->syntax->has_types[element->slot] |= !is_reference;
    return element;
}

static SyntaxElement *compile_variable(Compiler *c, bool is_reference) {
    SyntaxElement *element;
    if (take(c, "qualified(")) {
        element = compile_variable(c, is_reference);
        element->is_qualified = true;
    } else if (take(c, "ref(")) {
        element = compile_variable(c, true);
        element->is_reference = true;
    } else if (take(c, "type(")) {
        element = compile_types(c, is_reference);
    } else {
        element = compile_part(c, ELEMENT_PART);
        if (element->part_kind == PART_RESULT)
            complain(c, "a result can only appear in type(...), before", c->at);
        c->syntax->is_placed[element->slot] |= !is_reference;
        return element;
    }
    need(c, ")");
    return element;
}

static const Directive *find_directive(const Directive *directives, const char *name) {
    for (; directives && directives->name; directives++)
        if (strcmp(directives->name, name) == 0)
            return directives;
    return NULL;
}

static SyntaxElement *compile_custom(Compiler *c) {
    SyntaxElement *element = new_element(c, ELEMENT_CUSTOM), **link = &element->children;
    const char *name = take_until(c, ">");
    element->directive = find_directive(c->info->dialect->directives, name);
    if (!element->directive)
        element->directive = find_directive(built_in_directives, name);
    if (!element->directive)
        complain(c, "there is no directive", name);
    need(c, ">(");
    for (size_t count = 0; *c->at && !take(c, ")"); count++) {
        if (count == MAX_DIRECTIVE_ARGUMENTS)
            complain(c, "too many arguments for", name);
        if (count)
            need(c, ",");
        *link = compile_variable(c, false);
        link = &(*link)->next;
    }
    return element;
}

static SyntaxElement *compile_sequence(Compiler *c);

static SyntaxElement *compile_group(Compiler *c) {
    SyntaxElement *group = new_element(c, ELEMENT_GROUP);
    const SyntaxElement *outer_anchor = c->anchor;
    c->anchor = NULL;
    group->children = compile_sequence(c);
    group->anchor = c->anchor;
    need(c, ")");
    if (!group->anchor)
        complain(c, "a group needs an anchor, marked ^, before", c->at);
    if (take(c, ":")) {
        need(c, "(");
        group->otherwise = compile_sequence(c);
        need(c, ")");
    }
    need(c, "?");
    c->anchor = outer_anchor;
    return group;
}

static SyntaxElement *compile_clauses(Compiler *c) {
    SyntaxElement *clauses = new_element(c, ELEMENT_CLAUSES), **link = &clauses->children;
    do {
        SyntaxElement *clause = *link = new_element(c, ELEMENT_GROUP);
        clause->children = compile_sequence(c);
        for (const SyntaxElement *it = clause->children; it && !clause->anchor; it = it->next)
            if (it->kind != ELEMENT_LITERAL && it->kind != ELEMENT_SPACE)
                clause->anchor = it;
        if (!clause->anchor || clause->children->kind != ELEMENT_LITERAL)
            complain(c, "a clause needs a keyword and a part, before", c->at);
        link = &clause->next;
    } while (take(c, "|"));
    need(c, ")");
    return clauses;
}

static SyntaxElement *compile_literal(Compiler *c) {
    const char *text = take_until(c, "`");
    need(c, "`");
    if (strcmp(text, "\\n") == 0)
        text = "\n";
    SyntaxElement *element = new_element(c, strchr(" \n", *text) ? ELEMENT_SPACE : ELEMENT_LITERAL);
    element->text = text;
    return element;
}

static SyntaxElement *compile_element(Compiler *c) {
    if (take(c, "`"))
        return compile_literal(c);
    if (take(c, "("))
        return compile_group(c);
    if (take(c, "custom<"))
        return compile_custom(c);
    if (take(c, "oilist"))
        return need(c, "("), compile_clauses(c);
    if (take(c, "attr-dict")) {
        SyntaxElement *element = new_element(c, ELEMENT_ATTR_DICT);
        element->text = take(c, "-with-keyword") ? "attributes" : NULL;
        return element;
    }
    if (!take(c, "functional-type("))
        return compile_variable(c, false);
    SyntaxElement *element = new_element(c, ELEMENT_FUNCTION_TYPE);
    element->children = compile_types(c, false);
    need(c, ",");
    element->children->next = compile_types(c, false);
    need(c, ")");
    return element;
}

static SyntaxElement *compile_sequence(Compiler *c) {
    SyntaxElement *first = NULL, **link = &first;
    while (take(c, "") && !strchr(")|", *c->at)) {
        *link = compile_element(c);
        if (take(c, "^"))
            c->anchor = *link;
        link = &(*link)->next;
    }
    return first;
}

bool is_same_rule(const Part *part) {
    return part->source && strcmp(part->rules.items[0]->name, "same") == 0;
}

/* One round of what syntax_parse.c does with real types; whether it learnt anything. */
static bool spread_known_types(const Compiler *c, bool *is_known) {
    bool has_learnt = false;
    for (PartKind kind = PART_OPERAND; kind <= PART_RESULT; kind++)
        for (size_t i = 0; i < c->info->parts[kind].count; i++) {
            const Part *part = &c->info->parts[kind].items[i];
            bool *own = &is_known[slot_of(c->syntax, part)];
            bool *source = part->source ? &is_known[slot_of(c->syntax, part->source)] : NULL;
            if (!*own && (is_known[slot_of_all(c->syntax, c->info, kind)] ||
                          fixed_type_of(c->info->context, part) ||
                          (source && (*source || part->source->kind == PART_ATTRIBUTE))))
                has_learnt = *own = true;
            if (*own && source && !*source && is_same_rule(part))
                has_learnt = *source = true;
        }
    return has_learnt;
}

static void check_complete(Compiler *c) {
    const Syntax *syntax = c->syntax;
    bool *is_known = COPY_ARRAY(c->arena, bool, syntax->has_types, syntax->slot_count);
    while (spread_known_types(c, is_known)) {
    }
    for (PartKind kind = PART_OPERAND; kind <= PART_RESULT; kind++)
        for (size_t i = 0; i < c->info->parts[kind].count; i++) {
            const Part *part = &c->info->parts[kind].items[i];
            bool is_placed = syntax->is_placed[slot_of(syntax, part)] ||
                             syntax->is_placed[slot_of_all(syntax, c->info, kind)];
            if (kind == PART_OPERAND && !is_placed && part->arity == ARITY_ONE)
                complain(c, "it leaves out the operand", part->name);
            if ((is_placed || part->arity == ARITY_ONE) && !is_known[slot_of(syntax, part)])
                complain(c, "neither it nor the row gives the type of", part->name);
        }
}

Syntax *compile_syntax(const OpInfo *info, const char *text) {
    Arena *arena = info->context->arena;
    Syntax *syntax = NEW(arena, Syntax);
    Compiler c = {.info = info, .arena = arena, .syntax = syntax, .at = text};
    for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++) {
        syntax->first_slot[kind] = syntax->slot_count;
        syntax->slot_count += info->parts[kind].count + 1;
        if (info->parts[kind].count > MAX_PARTS)
            complain(&c, "too many parts in", info->name);
    }
    if (info->row_error)
        complain(&c, info->row_error, info->name);
    syntax->is_placed = NEW_ARRAY(arena, bool, syntax->slot_count);
    syntax->has_types = NEW_ARRAY(arena, bool, syntax->slot_count);
    syntax->first = compile_sequence(&c);
    if (*c.at)
        complain(&c, "cannot read", c.at);
    if (!syntax->error && !info->def->parse && text == info->def->syntax)
        check_complete(&c);
    Buffer placed = {.arena = arena};
    const Parts *attributes = &info->parts[PART_ATTRIBUTE];
    for (size_t i = 0; i < attributes->count; i++)
        if (syntax->is_placed[slot_of(syntax, &attributes->items[i])])
            buffer_printf(&placed, "%s ", attributes->items[i].name);
    syntax->placed_attrs = buffer_text(&placed).data;
    return syntax;
}

const Syntax *syntax_of(const OpInfo *info) {
    if (!info->syntax)
        ((OpInfo *)info)->syntax = compile_syntax(info, info->def->syntax);
    return info->syntax;
}

const char *syntax_error(const OpInfo *info) {
    return info->def->syntax ? syntax_of(info)->error : NULL;
}

AttrForm form_of(Context *context, const Part *part) {
    if (part->enum_def)
        return FORM_ENUM;
    if (part->rules.count != 1)
        return FORM_FULL;
    const Rule *rule = part->rules.items[0];
    if (rule->make) {
        Attr array = {.context = context, .kind = ATTR_DENSE_ARRAY, .type = rule->make(context)};
        return rule->admits_attr(&array) ? FORM_ARRAY : FORM_NUMBER;
    }
    if (strcmp(rule->name, "symbol-name") == 0 || strcmp(part->name, "sym_name") == 0)
        return FORM_SYMBOL_NAME;
    if (strcmp(rule->name, "string") == 0)
        return FORM_STRING;
    return strcmp(rule->name, "unit") == 0 ? FORM_UNIT : FORM_FULL;
}
