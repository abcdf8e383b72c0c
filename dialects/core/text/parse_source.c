/* Reads a whole file: its aliases, ops and resources. */
#include "dialects/core/bytecode/bytecode.h"
#include "dialects/core/text/reader.h"

static bool has_prefix(Text text, const char *prefix, size_t length) {
    return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

static Status check_encoding(Context *context, Text text) {
    Location nowhere = {0};
    if (has_prefix(text, "\177ELF", 4))
        return error_at(context, STATUS_UNSUPPORTED, nowhere,
                        "this is already compiled, so it can be run, but it has no IR");
    if (has_prefix(text, "\xff\xfe\0\0", 4) || has_prefix(text, "\0\0\xfe\xff", 4))
        return error_at(context, STATUS_UNSUPPORTED, nowhere, "this is UTF-32; save it as UTF-8");
    bool has_wide_letters = text.length >= 4 && !text.data[0] != !text.data[1] &&
                            !text.data[0] == !text.data[2] && !text.data[1] == !text.data[3];
    if (has_prefix(text, "\xff\xfe", 2) || has_prefix(text, "\xfe\xff", 2) || has_wide_letters)
        return error_at(context, STATUS_UNSUPPORTED, nowhere, "this is UTF-16; save it as UTF-8");
    return STATUS_OK;
}

static Status parse_alias_definition(Parser *parser) {
    Token token = parser->lexer.token;
    const char *name = intern(parser->context, token.text);
    if (strchr(name, '.'))
        return parse_error(parser, "an alias cannot have a '.' in its name");
    if (map_get(&parser->aliases, name))
        return parse_error(parser, "redefinition of the alias '%s'", name);
    take_token(parser);
    TRY(expect(parser, "="));
    Alias *alias = NEW(parser->scratch, Alias);
    parser->deepest = parser->expansion = 0;
    if (token.kind == TOKEN_BANG) {
        consume(parser, "type"); /* before LLVM 15 */
        TRY(parse_type(parser, &alias->type));
    } else {
        TRY(parse_attr(parser, NULL, &alias->attr));
    }
    if (parser->expansion > MAX_ALIAS_EXPANSION + parser->context->source.length)
        return error_at(parser->context, STATUS_LIMIT, location_of_token(parser, token),
                        "the aliases within '%s' multiply past kiln's limit", name);
    alias->depth = parser->deepest;
    alias->size = parser->expansion + (size_t)(parser->lexer.token.text.data - token.text.data);
    map_put(&parser->aliases, name, alias);
    PUSH(parser->scratch, &parser->alias_names, name);
    return STATUS_OK;
}

static Status parse_text(Parser *parser, Block *block) {
    Text text = parser->context->source;
    TRY(check_encoding(parser->context, text));
    if (has_prefix(text, "\xef\xbb\xbf", 3))
        text = (Text){text.data + 3, text.length - 3};
    while (text.length &&
           (text.data[text.length - 1] == '\0' || text.data[text.length - 1] == 0x1a))
        text.length--; /* a C string's end, or a DOS file's */
    parser->lexer = parser_for(parser->context, text).lexer;
    parser->is_source = true;
    open_names(parser, NEW(parser->scratch, NameScope), true);
    while (next_kind(parser) != TOKEN_END) {
        if (next_kind(parser) == TOKEN_HASH || next_kind(parser) == TOKEN_BANG)
            TRY(parse_alias_definition(parser));
        else if (next_is(parser, "{-#"))
            TRY(parse_file_metadata(parser));
        else
            TRY(parse_op(parser, block));
    }
    TRY(close_names(parser));
    return resolve_pending_locations(parser);
}

static Status run_pending_rewrites(Parser *parser) {
    for (size_t i = 0; i < parser->pending_rewrites.count; i++) {
        PendingRewrite pending = parser->pending_rewrites.items[i];
        if (!pending.op->is_erased)
            TRY(pending.spelling->rewrite(pending.op, pending.spelling->detail));
    }
    return STATUS_OK;
}

Status parse_source(Context *context, const Upgrader *upgrader, Op **module) {
    if (context->source.length > MAX_TEXT_BYTES)
        return error_at(context, STATUS_LIMIT, (Location){0},
                        "the text is longer than %zu bytes, which is kiln's limit", MAX_TEXT_BYTES);
    bool is_text = !is_bytecode(context->source);
    Parser parser = parser_for(context, text_of(""));
    parser.upgrader = upgrader;
    parser.draft = NEW(context->scratch, Draft);

    const OpInfo *info = find_op_info(context, text_of("builtin.module"));
    Location start = {is_text, is_text, NULL};
    Op *wrapper = op_create(&(OpState){.info = info, .location = start, .region_count = 1});
    Block *block = add_block(&wrapper->regions[0], NO_TYPES);
    TRY(is_text ? parse_text(&parser, block) : read_bytecode(&parser, block));
    TRY(run_pending_rewrites(&parser));
    *module = wrapper;
    if (block->first && block->first == block->last && block->first->info == info) {
        *module = block->first;
        (*module)->block = NULL;
    }
    return STATUS_OK;
}
