/* Splits text into tokens, and reads the simplest phrases of them. */
#include "dialects/core/text/reader.h"

enum { DIGIT = 1, HEX = 2, LETTER = 4, KEYWORD = 8, NAME = 16 };

/* A KEYWORD character may continue a keyword, and a NAME one what follows a sigil. */
static const unsigned char classes[256] = {
    ['0' ... '9'] = DIGIT | HEX | KEYWORD | NAME,
    ['a' ... 'f'] = LETTER | HEX | KEYWORD | NAME,
    ['A' ... 'F'] = LETTER | HEX | KEYWORD | NAME,
    ['g' ... 'z'] = LETTER | KEYWORD | NAME,
    ['G' ... 'Z'] = LETTER | KEYWORD | NAME,
    ['_'] = LETTER | KEYWORD | NAME,
    ['.'] = KEYWORD | NAME,
    ['$'] = KEYWORD | NAME,
    ['-'] = NAME,
};

static inline bool is_a(unsigned class, char c) { return classes[(unsigned char)c] & class; }

const unsigned char hex_values[256] = {
    ['0'] = IS_HEX,      ['1'] = IS_HEX + 1,  ['2'] = IS_HEX + 2,  ['3'] = IS_HEX + 3,
    ['4'] = IS_HEX + 4,  ['5'] = IS_HEX + 5,  ['6'] = IS_HEX + 6,  ['7'] = IS_HEX + 7,
    ['8'] = IS_HEX + 8,  ['9'] = IS_HEX + 9,  ['a'] = IS_HEX + 10, ['b'] = IS_HEX + 11,
    ['c'] = IS_HEX + 12, ['d'] = IS_HEX + 13, ['e'] = IS_HEX + 14, ['f'] = IS_HEX + 15,
    ['A'] = IS_HEX + 10, ['B'] = IS_HEX + 11, ['C'] = IS_HEX + 12, ['D'] = IS_HEX + 13,
    ['E'] = IS_HEX + 14, ['F'] = IS_HEX + 15};

static inline const char *span(const char *at, const char *end, unsigned class) {
    while (at < end && is_a(class, *at))
        at++;
    return at;
}

bool is_bare_name(Text text) {
    return text.length && is_a(LETTER, text.data[0]) &&
           span(text.data, text.data + text.length, KEYWORD) == text.data + text.length;
}

static const char *skip_blanks(Lexer *lexer) {
    const char *at = lexer->cursor, *end = lexer->end;
    while (at < end) {
        if (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\f' || *at == '\v') {
            at++;
        } else if (*at == '\n') {
            lexer->line++;
            lexer->line_start = ++at;
        } else if (*at == '/' && at + 1 < end && at[1] == '/') {
            while (at < end && *at != '\n' && *at != '\r')
                at++;
        } else {
            break;
        }
    }
    return at;
}

/* NULL if the line ends first. Weights come as strings, hence memchr. */
static const char *end_of_string(const char *start, const char *end) {
    for (const char *at = start + 1; at < end;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        if (!quote || memchr(at, '\n', (size_t)(quote - at)))
            return NULL;
        const char *escapes = quote;
        while (escapes[-1] == '\\')
            escapes--;
        at = quote + 1;
        if ((quote - escapes) % 2 == 0)
            return at;
    }
    return NULL;
}

static const char *end_of_number(const char *at, const char *end, TokenKind *kind) {
    *kind = TOKEN_INTEGER;
    if (end - at > 2 && at[0] == '0' && at[1] == 'x' && is_a(HEX, at[2]))
        return span(at + 2, end, HEX);
    at = span(at, end, DIGIT);
    if (at == end || *at != '.')
        return at;
    *kind = TOKEN_FLOAT;
    at = span(at + 1, end, DIGIT);
    if (end - at < 2 || (*at | 32) != 'e')
        return at;
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    return digits < end && is_a(DIGIT, *digits) ? span(digits, end, DIGIT) : at;
}

static const char *end_of_name(const char *sigil, const char *end) {
    const char *at = sigil + 1;
    if (at == end)
        return NULL;
    if (*sigil == '@' && *at == '"')
        return end_of_string(at, end);
    if (*sigil == '@')
        return is_a(LETTER, *at) ? span(at, end, KEYWORD) : NULL;
    if (is_a(DIGIT, *at))
        return span(at, end, DIGIT);
    return is_a(NAME, *at) ? span(at, end, NAME) : NULL;
}

static bool starts_with(const char *at, const char *end, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)(end - at) >= length && memcmp(at, prefix, length) == 0;
}

/* NULL if no token starts there. */
static const char *end_of_token(const char *at, const char *end, TokenKind *kind) {
    *kind = TOKEN_PUNCTUATION;
    switch (*at) {
    case '%':
        *kind = TOKEN_VALUE;
        return end_of_name(at, end);
    case '^':
        *kind = TOKEN_BLOCK;
        return end_of_name(at, end);
    case '@':
        *kind = TOKEN_SYMBOL;
        return end_of_name(at, end);
    case '!':
        *kind = TOKEN_BANG;
        return end_of_name(at, end);
    case '#':
        if (starts_with(at, end, "#-}"))
            return at + 3;
        *kind = TOKEN_HASH;
        return end_of_name(at, end);
    case '"':
        *kind = TOKEN_STRING;
        return end_of_string(at, end);
    case '-':
        return at + (starts_with(at, end, "->") ? 2 : 1);
    case '{':
        return at + (starts_with(at, end, "{-#") ? 3 : 1);
    case '.':
        return starts_with(at, end, "...") ? at + 3 : NULL;
    default:
        if (is_a(DIGIT, *at))
            return end_of_number(at, end, kind);
        if (!is_a(LETTER, *at))
            return *at && strchr(",:=()<>[]}*+?|/", *at) ? at + 1 : NULL;
        *kind = TOKEN_KEYWORD;
        return span(at, end, KEYWORD);
    }
}

void take_token(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    lexer->previous_line = lexer->line;
    lexer->previous_column = (uint32_t)(lexer->cursor - lexer->line_start) + 1;
    const char *start = skip_blanks(lexer);
    TokenKind kind = TOKEN_END;
    const char *end = start < lexer->end ? end_of_token(start, lexer->end, &kind) : start;
    if (!end) {
        kind = TOKEN_ERROR;
        end = start + 1;
    }
    lexer->token = (Token){kind,
                           {start, (size_t)(end - start)},
                           lexer->line,
                           (uint32_t)(start - lexer->line_start) + 1};
    lexer->cursor = end;
}

void lex_from(Parser *parser, const char *position) {
    parser->lexer.cursor = position;
    take_token(parser);
}

void skip_to(Parser *parser, const char *position) {
    Lexer *lexer = &parser->lexer;
    const char *at = lexer->token.text.data;
    while ((at = memchr(at, '\n', (size_t)(position - at)))) {
        lexer->line++;
        lexer->line_start = ++at;
    }
    lex_from(parser, position);
}

Parser parser_for(Context *context, Text text) {
    const char *start = text.length ? text.data : "";
    Arena *scratch = context->scratch;
    Parser parser = {
        .context = context,
        .scratch = scratch,
        .lexer = {.cursor = start, .end = start + text.length, .line_start = start, .line = 1},
        .aliases = {.arena = scratch},
        .op_names = {.arena = scratch},
        .older_syntaxes = {.arena = scratch},
        .bindings = {.arena = scratch},
    };
    take_token(&parser);
    return parser;
}

Context *parser_context(const Parser *parser) { return parser->context; }

Location location_of_token(const Parser *parser, Token token) {
    return parser->is_source ? (Location){token.line, token.column, NULL} : (Location){0};
}

Location parser_location(Parser *parser) { return location_of_token(parser, parser->lexer.token); }

Status parse_error(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Status status =
        verror_at(parser->context, STATUS_SYNTAX, parser_location(parser), format, arguments);
    va_end(arguments);
    return status;
}

Status parse_unsupported(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Status status =
        verror_at(parser->context, STATUS_UNSUPPORTED, parser_location(parser), format, arguments);
    va_end(arguments);
    return status;
}

static Status refuse_stray_character(Parser *parser) {
    const char *at = parser->lexer.token.text.data;
    unsigned char byte = (unsigned char)*at;
    if (byte == '"' || starts_with(at, parser->lexer.end, "@\""))
        return parse_error(parser, "this string has no closing quote on its line");
    if (byte >= 0x80)
        return parse_error(parser,
                           "unexpected non-ASCII character (byte 0x%02X), such as a no-break space "
                           "or a curly quote; only strings and comments may hold one",
                           byte);
    if (byte < ' ' || byte == 0x7f)
        return parse_error(parser, "unexpected control character 0x%02X", byte);
    if (strchr("%^@!#", byte))
        return parse_error(parser, "expected a name after '%c'", byte);
    return parse_error(parser, "unexpected character '%c'", byte);
}

Status parse_expected(Parser *parser, const char *what) {
    const Lexer *lexer = &parser->lexer;
    Token token = lexer->token;
    if (token.kind == TOKEN_ERROR)
        return refuse_stray_character(parser);
    if (token.line > lexer->previous_line) { /* what is missing belongs on the line before */
        token.line = lexer->previous_line;
        token.column = lexer->previous_column;
    }
    Location location = location_of_token(parser, token);
    if (token.kind == TOKEN_END)
        return error_at(parser->context, STATUS_SYNTAX, location,
                        "expected %s, found the end of the text", what);
    return error_at(parser->context, STATUS_SYNTAX, location, "expected %s, found '%.*s'", what,
                    (int)min_i64((int64_t)token.text.length, 40), token.text.data);
}

const char *hint_text(Context *context, const char *sigil, const Suggestion *suggestion) {
    if (!suggestion->best.data)
        return "";
    return arena_printf(context->scratch, "; did you mean '%s%.*s'?", sigil,
                        TEXT_ARG(suggestion->best));
}

Status nest(Parser *parser) {
    if (parser->depth == MAX_SYNTAX_DEPTH)
        return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                        "nested more than %d deep, which is kiln's limit", MAX_SYNTAX_DEPTH);
    if (++parser->depth > parser->deepest)
        parser->deepest = parser->depth;
    return STATUS_OK;
}

TokenKind next_kind(const Parser *parser) { return parser->lexer.token.kind; }

bool next_is(const Parser *parser, const char *spelling) {
    Text text = parser->lexer.token.text;
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != spelling[i] || !spelling[i])
            return false;
    return !spelling[text.length];
}

bool consume(Parser *parser, const char *spelling) {
    if (!next_is(parser, spelling))
        return false;
    take_token(parser);
    return true;
}

Status expect(Parser *parser, const char *spelling) {
    if (consume(parser, spelling))
        return STATUS_OK;
    return parse_expected(parser, arena_printf(parser->scratch, "'%s'", spelling));
}

Status parse_keyword(Parser *parser, Text *out) {
    *out = parser->lexer.token.text;
    if (next_kind(parser) != TOKEN_KEYWORD)
        return parse_expected(parser, "a keyword");
    take_token(parser);
    return STATUS_OK;
}

/* An escape that MLIR does not define stands for the character after the backslash. */
Text unquote(Parser *parser, Text quoted) {
    Text inside = {quoted.data + 1, quoted.length - 2};
    if (!memchr(inside.data, '\\', inside.length))
        return inside;
    Buffer out = {.arena = parser->scratch};
    for (const char *at = inside.data, *end = at + inside.length; at < end; at++) {
        if (*at != '\\') {
            buffer_putc(&out, *at);
        } else if (is_a(HEX, at[1]) && is_a(HEX, at[2])) {
            buffer_putc(&out, (char)(hex_digit(at[1]) * 16 + hex_digit(at[2])));
            at += 2;
        } else {
            at++;
            buffer_putc(&out, (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at));
        }
    }
    return buffer_text(&out);
}

Status parse_string(Parser *parser, Text *out) {
    *out = text_of("");
    if (next_kind(parser) != TOKEN_STRING)
        return parse_expected(parser, "a string");
    *out = unquote(parser, parser->lexer.token.text);
    take_token(parser);
    return STATUS_OK;
}

Status parse_symbol_name(Parser *parser, const Attr **out) {
    if (next_kind(parser) != TOKEN_SYMBOL)
        return parse_expected(parser, "a symbol such as '@name'");
    Text name = {parser->lexer.token.text.data + 1, parser->lexer.token.text.length - 1};
    *out = string_attr(parser->context, name.data[0] == '"' ? unquote(parser, name) : name);
    take_token(parser);
    return STATUS_OK;
}

/* Reads the opening of a list; `*closer` is NULL if there is nothing to close. */
static Status open_list(Parser *parser, Delimiter delimiter, const char **closer) {
    static const char *const pairs[][2] = {
        [PARENS] = {"(", ")"}, [SQUARES] = {"[", "]"},         [BRACES] = {"{", "}"},
        [ANGLES] = {"<", ">"}, [OPTIONAL_PARENS] = {"(", ")"}, [OPTIONAL_SQUARES] = {"[", "]"},
    };
    *closer = NULL;
    if (delimiter == BARE ||
        (delimiter >= OPTIONAL_PARENS && !next_is(parser, pairs[delimiter][0])))
        return STATUS_OK;
    *closer = pairs[delimiter][1];
    return expect(parser, pairs[delimiter][0]);
}

Status parse_list(Parser *parser, Delimiter delimiter, Status (*item)(Parser *parser, void *data),
                  void *data) {
    const char *closer;
    TRY(open_list(parser, delimiter, &closer));
    if (closer ? consume(parser, closer) : delimiter != BARE)
        return STATUS_OK;
    do
        TRY(item(parser, data));
    while (consume(parser, ","));
    if (!closer || consume(parser, closer))
        return STATUS_OK;
    return parse_expected(parser, arena_printf(parser->scratch, "',' or '%s'", closer));
}
