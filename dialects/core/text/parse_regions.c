/* Reads regions, their blocks and the references to those. */
#include "dialects/core/text/reader.h"

static Label *label_of(Parser *parser) {
    NameScope *scope = parser->scope;
    const char *name = intern(parser->context, parser->lexer.token.text);
    Label *label = map_get(&scope->labels, name);
    if (!label) {
        label = NEW(parser->scratch, Label);
        *label = (Label){name, block_create(parser->context, NO_TYPES), parser_location(parser)};
        map_put(&scope->labels, name, label);
        PUSH(parser->scratch, &scope->label_list, label);
    }
    return label;
}

Status parse_successor(Parser *parser, Block **out) {
    *out = NULL;
    if (next_kind(parser) != TOKEN_BLOCK)
        return parse_expected(parser, "a block such as '^name'");
    if (!parser->scope->outer)
        return parse_error(parser, "there is no block to branch to outside a region");
    *out = label_of(parser)->block;
    take_token(parser);
    return STATUS_OK;
}

Status parse_successor_and_operands(Parser *parser, Block **out, OperandList *operands,
                                    TypeList *types) {
    TRY(parse_successor(parser, out));
    if (!consume(parser, "("))
        return STATUS_OK;
    TRY(parse_typed_operands(parser, operands, types));
    return expect(parser, ")");
}

static Status define_arguments(Parser *parser, Block *block, const ArgumentList *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        Argument argument = arguments->items[i];
        if (!argument.type)
            return error_at(parser->context, STATUS_SYNTAX, argument.name.location,
                            "'%%%.*s' has no type", TEXT_ARG(argument.name.name));
        TRY(define_values(parser, argument.name, VALUES(add_argument(block, argument.type))));
    }
    return STATUS_OK;
}

static Status parse_labelled_block(Parser *parser, Region *region) {
    Label *label = label_of(parser);
    if (label->block->parent)
        return parse_error(parser, "redefinition of block '%s'", label->name);
    take_token(parser);
    block_insert(label->block, region, NULL);
    ArgumentList arguments = {0};
    TRY(parse_arguments(parser, OPTIONAL_PARENS, NULL, &arguments));
    TRY(define_arguments(parser, label->block, &arguments));
    TRY(expect(parser, ":"));
    return parse_block_body(parser, label->block);
}

Status parse_block_body(Parser *parser, Block *block) {
    while (!next_is(parser, "}") && next_kind(parser) != TOKEN_BLOCK) {
        if (next_kind(parser) == TOKEN_END)
            return parse_expected(parser, "'}'");
        TRY(parse_op(parser, block));
    }
    return STATUS_OK;
}

static Status check_labels(Parser *parser) {
    const NameScope *scope = parser->scope;
    for (size_t i = 0; i < scope->label_list.count; i++) {
        const Label *label = scope->label_list.items[i];
        if (label->block->parent)
            continue;
        Suggestion suggestion = {.wanted = text_of(label->name)};
        for (size_t j = 0; j < scope->label_list.count; j++)
            if (scope->label_list.items[j]->block->parent)
                suggest(&suggestion, text_of(scope->label_list.items[j]->name));
        return error_at(parser->context, STATUS_SYNTAX, label->first_use,
                        "reference to undefined block '%s'%s", label->name,
                        hint_text(parser->context, "", &suggestion));
    }
    return STATUS_OK;
}

static Block *append_block(Context *context, Region *region) {
    Block *block = block_create(context, NO_TYPES);
    block_insert(block, region, NULL);
    return block;
}

/* Adds what the custom form may leave out: the block, and its terminator. */
static void complete_region(Parser *parser, Region *region) {
    const OpState *owner = &parser->draft->state;
    const OpDef *def = owner->info->def;
    if (!region->first && (def->implicit_terminator || def->traits & OP_NO_TERMINATOR))
        append_block(parser->context, region);
    if (!def->implicit_terminator || terminator_of(region->last))
        return;
    const OpInfo *info = op_info(parser->context, def->implicit_terminator);
    const Parts *regions = &info->parts[PART_REGION];
    Op *terminator =
        op_create(&(OpState){.info = info,
                             .location = owner->location,
                             .region_count = regions->count - regions->variable_count});
    for (size_t i = 0; i < terminator->region_count; i++)
        append_block(parser->context, &terminator->regions[i]);
    op_insert(terminator, region->last, NULL);
}

static Status parse_blocks(Parser *parser, Region *region, const ArgumentList *arguments) {
    bool has_arguments = arguments && arguments->count;
    if (has_arguments && next_kind(parser) == TOKEN_BLOCK)
        return parse_error(parser,
                           "the entry block's arguments are named above, so it has no label");
    if (has_arguments || (next_kind(parser) != TOKEN_BLOCK && !next_is(parser, "}"))) {
        Block *entry = append_block(parser->context, region);
        if (has_arguments)
            TRY(define_arguments(parser, entry, arguments));
        TRY(parse_block_body(parser, entry));
    }
    while (next_kind(parser) == TOKEN_BLOCK)
        TRY(parse_labelled_block(parser, region));
    return check_labels(parser);
}

Status parse_region(Parser *parser, Region *region, const ArgumentList *arguments) {
    Draft *draft = parser->draft;
    if (parser->region_depth == MAX_REGION_DEPTH)
        return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                        "regions are nested more than %d deep, which is kiln's limit",
                        MAX_REGION_DEPTH);
    TRY(expect(parser, "{"));
    draft->has_begun_region = true;
    NameScope *scope = NEW(parser->scratch, NameScope);
    open_names(parser, scope, draft->state.info->def->traits & OP_ISOLATED);
    parser->region_depth++;
    TRY(parse_blocks(parser, region, arguments));
    parser->region_depth--;
    TRY(close_names(parser));
    if (draft->is_custom)
        complete_region(parser, region);
    return expect(parser, "}");
}

Region *region_at(Parser *parser, size_t index) {
    Draft *draft = parser->draft;
    for (; draft->region_count <= index; draft->region_count++) {
        if (draft->region_count == draft->regions.count)
            PUSH(parser->scratch, &draft->regions, NEW(parser->scratch, Region));
        *draft->regions.items[draft->region_count] = (Region){0};
    }
    return draft->regions.items[index];
}
