/* A compiled syntax string, which syntax_parse.c and syntax_print.c interpret. */
#pragma once

#include "dialects/core/text/syntax.h"

typedef enum ElementKind {
    ELEMENT_LITERAL,
    ELEMENT_SPACE,
    ELEMENT_PART,
    ELEMENT_TYPES,
    ELEMENT_FUNCTION_TYPE, /* children: two ELEMENT_TYPES */
    ELEMENT_ATTR_DICT,     /* text: its keyword, or NULL */
    ELEMENT_GROUP,
    ELEMENT_CLAUSES, /* children: an ELEMENT_GROUP for each */
    ELEMENT_CUSTOM,  /* children: the arguments */
} ElementKind;

typedef struct SyntaxElement {
    ElementKind kind;
    const char *text;
    PartKind part_kind;
    const Part *part; /* NULL for all the parts of that kind */
    size_t slot;
    bool is_qualified, is_reference;
    const Directive *directive;
    struct SyntaxElement *next, *children, *otherwise;
    const struct SyntaxElement *anchor; /* of a group */
} SyntaxElement;

typedef struct Syntax {
    SyntaxElement *first;
    const char *error;
    /* Each kind has a slot for each part, and then one for all of them together. */
    size_t first_slot[PART_KIND_COUNT], slot_count;
    bool *is_placed, *has_types; /* by slot: whether the text gives the part, and its types */
    const char *placed_attrs;    /* their names, for print_attr_dict */
} Syntax;

enum { MAX_DIRECTIVE_ARGUMENTS = 12 };

Syntax *compile_syntax(const OpInfo *info, const char *text);
/* Of the row's own string, compiled once. */
const Syntax *syntax_of(const OpInfo *info);

static inline size_t slot_of(const Syntax *syntax, const Part *part) {
    return syntax->first_slot[part->kind] + part->position;
}
static inline size_t slot_of_all(const Syntax *syntax, const OpInfo *info, PartKind kind) {
    return syntax->first_slot[kind] + info->parts[kind].count;
}

typedef enum AttrForm {
    FORM_FULL,
    FORM_UNIT,
    FORM_ENUM,
    FORM_NUMBER, /* of the part's fixed type */
    FORM_ARRAY,  /* a dense array of that type */
    FORM_SYMBOL_NAME,
    FORM_STRING, /* with no type, so a `:` after it belongs to the op */
} AttrForm;

AttrForm form_of(Context *context, const Part *part);
bool is_same_rule(const Part *part);

extern const Directive built_in_directives[];
