/* The custom<...> directives that any dialect's syntax strings may use. */
#include "dialects/core/text/syntax_tree.h"

static Status parse_in_squares(Parser *parser, Slot *const *slots) {
    return parse_mixed_list(parser, SQUARES, &slots[0]->operands, &slots[1]->attr);
}

static void print_in_squares(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    print_mixed_list(printer, SQUARES, slots[0]->values, attr_ints(slots[1]->attr));
}

static Status parse_in_parens(Parser *parser, Slot *const *slots) {
    return parse_mixed_list(parser, PARENS, &slots[0]->operands, &slots[1]->attr);
}

static void print_in_parens(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    print_mixed_list(printer, PARENS, slots[0]->values, attr_ints(slots[1]->attr));
}

Status parse_visibility(Parser *parser, const Attr **out) {
    Text keyword;
    if (!next_is(parser, "private") && !next_is(parser, "public") && !next_is(parser, "nested"))
        return STATUS_OK;
    TRY(parse_keyword(parser, &keyword));
    *out = string_attr(parser_context(parser), keyword);
    return STATUS_OK;
}

static Status parse_visibility_slot(Parser *parser, Slot *const *slots) {
    return parse_visibility(parser, &slots[0]->attr);
}

static void print_visibility_slot(Printer *printer, UNUSED const Op *op, Slot *const *slots) {
    if (slots[0]->attr)
        print(printer, "%s", slots[0]->attr->text.data);
}

const Directive built_in_directives[] = {
    {"DynamicIndexList", parse_in_squares, print_in_squares},
    {"DynamicIndexListInParens", parse_in_parens, print_in_parens},
    {"SymbolVisibility", parse_visibility_slot, print_visibility_slot},
    {0},
};
