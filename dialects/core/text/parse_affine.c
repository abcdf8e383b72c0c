/* Reads affine expressions, over declared names in a map or set, or over values in an op. */
#include "dialects/core/text/reader.h"

typedef struct AffineScope {
    OperandList *dims, *symbols;
    bool is_of_values; /* then each new name joins a list; else the lists are the declarations */
    LIST(const AffineExpr *) results;
    IntList is_equality;
} AffineScope;

enum { MAX_AFFINE_NAMES = 1024 };

static bool find_name(const OperandList *names, Operand name, size_t *position) {
    for (*position = 0; *position < names->count; ++*position)
        if (text_equal(names->items[*position].name, name.name) &&
            names->items[*position].number == name.number)
            return true;
    return false;
}

static Status push_name(Parser *parser, OperandList *names, Operand name) {
    if (names->count == MAX_AFFINE_NAMES)
        return error_at(parser->context, STATUS_LIMIT, name.location,
                        "more than %d dimensions or symbols, which is kiln's limit",
                        MAX_AFFINE_NAMES);
    PUSH(parser->scratch, names, name);
    return STATUS_OK;
}

/* As upstream has it, a value stays the dimension or symbol that it first was. */
static Status parse_leaf(Parser *parser, AffineScope *scope, const AffineExpr **out) {
    Operand name = {.name = parser->lexer.token.text, .location = parser_location(parser)};
    bool is_symbol = scope->is_of_values && consume(parser, "symbol");
    if (is_symbol)
        TRY(expect(parser, "("));
    if (next_kind(parser) != (scope->is_of_values ? TOKEN_VALUE : TOKEN_KEYWORD))
        return parse_expected(parser, "an affine expression");
    TRY(scope->is_of_values ? parse_operand(parser, &name) : parse_keyword(parser, &name.name));
    if (is_symbol)
        TRY(expect(parser, ")"));
    size_t position;
    if (find_name(scope->dims, name, &position)) {
        is_symbol = false;
    } else if (find_name(scope->symbols, name, &position)) {
        is_symbol = true;
    } else if (scope->is_of_values) {
        OperandList *names = is_symbol ? scope->symbols : scope->dims;
        position = names->count;
        TRY(push_name(parser, names, name));
    } else {
        return error_at(parser->context, STATUS_SYNTAX, name.location,
                        "'%.*s' is not one of the dimensions or symbols", TEXT_ARG(name.name));
    }
    *out = (is_symbol ? affine_symbol : affine_dim)(parser->context, position);
    return STATUS_OK;
}

static Status check_depth(Parser *parser, const AffineExpr *expr) {
    if (expr->depth <= MAX_AFFINE_DEPTH)
        return STATUS_OK;
    return error_at(parser->context, STATUS_LIMIT, parser_location(parser),
                    "this affine expression is more than %d deep, which is kiln's limit",
                    MAX_AFFINE_DEPTH);
}

static Status parse_sum(Parser *parser, AffineScope *scope, const AffineExpr **out);

static bool next_is_integer(const Parser *parser) {
    const Lexer *lexer = &parser->lexer;
    return next_kind(parser) == TOKEN_INTEGER ||
           (next_is(parser, "-") && lexer->cursor < lexer->end && *lexer->cursor >= '0' &&
            *lexer->cursor <= '9');
}

static Status parse_factor(Parser *parser, AffineScope *scope, const AffineExpr **out) {
    if (next_is_integer(parser)) {
        int64_t value;
        TRY(parse_integer(parser, &value));
        *out = affine_constant(parser->context, value);
        return STATUS_OK;
    }
    if (!next_is(parser, "(") && !next_is(parser, "-"))
        return parse_leaf(parser, scope, out);
    TRY(nest(parser));
    if (consume(parser, "-")) {
        TRY(parse_factor(parser, scope, out));
        *out = affine_scale(*out, -1);
    } else {
        take_token(parser);
        TRY(parse_sum(parser, scope, out));
        TRY(expect(parser, ")"));
    }
    parser->depth--;
    return check_depth(parser, *out);
}

/* AFFINE_ADD where there is none. */
static AffineKind next_product_kind(const Parser *parser) {
    return next_is(parser, "*")          ? AFFINE_MUL
           : next_is(parser, "mod")      ? AFFINE_MOD
           : next_is(parser, "floordiv") ? AFFINE_FLOORDIV
           : next_is(parser, "ceildiv")  ? AFFINE_CEILDIV
                                         : AFFINE_ADD;
}

static Status parse_product(Parser *parser, AffineScope *scope, const AffineExpr **out) {
    TRY(parse_factor(parser, scope, out));
    for (AffineKind kind; (kind = next_product_kind(parser)) != AFFINE_ADD;) {
        Location location = parser_location(parser);
        const AffineExpr *rhs;
        take_token(parser);
        TRY(parse_factor(parser, scope, &rhs));
        if (rhs->has_dims && (kind != AFFINE_MUL || (*out)->has_dims))
            return error_at(parser->context, STATUS_INVALID, location,
                            "this is not affine: %s must be free of dimensions",
                            kind == AFFINE_MUL ? "one of the factors" : "the divisor");
        *out = affine_binary(kind, *out, rhs);
        TRY(check_depth(parser, *out));
    }
    return STATUS_OK;
}

static Status parse_sum(Parser *parser, AffineScope *scope, const AffineExpr **out) {
    TRY(parse_product(parser, scope, out));
    while (next_is(parser, "+") || next_is(parser, "-")) {
        bool subtracts = next_is(parser, "-");
        const AffineExpr *rhs;
        take_token(parser);
        TRY(parse_product(parser, scope, &rhs));
        *out = affine_add(*out, subtracts ? affine_scale(rhs, -1) : rhs);
        TRY(check_depth(parser, *out));
    }
    return STATUS_OK;
}

static Status push_result(Parser *parser, void *data) {
    AffineScope *scope = data;
    const AffineExpr *expr;
    TRY(parse_sum(parser, scope, &expr));
    PUSH(parser->context->arena, &scope->results, expr);
    return STATUS_OK;
}

static Status push_constraint(Parser *parser, void *data) {
    AffineScope *scope = data;
    const AffineExpr *lhs, *rhs;
    TRY(parse_sum(parser, scope, &lhs));
    bool is_equality = next_is(parser, "="), is_at_most = next_is(parser, "<");
    if (!is_equality && !is_at_most && !next_is(parser, ">"))
        return parse_expected(parser, "'>=', '<=' or '=='");
    take_token(parser);
    TRY(expect(parser, "="));
    TRY(parse_sum(parser, scope, &rhs));
    const AffineExpr *difference = is_at_most ? affine_add(rhs, affine_scale(lhs, -1))
                                              : affine_add(lhs, affine_scale(rhs, -1));
    PUSH(parser->scratch, &scope->results, difference);
    PUSH(parser->scratch, &scope->is_equality, is_equality);
    return check_depth(parser, difference);
}

static Status declare(Parser *parser, AffineScope *scope, OperandList *names) {
    Operand name = {.location = parser_location(parser)};
    size_t position;
    TRY(parse_keyword(parser, &name.name));
    if (find_name(scope->dims, name, &position) || find_name(scope->symbols, name, &position))
        return error_at(parser->context, STATUS_SYNTAX, name.location, "'%.*s' is declared twice",
                        TEXT_ARG(name.name));
    return push_name(parser, names, name);
}

static Status declare_dim(Parser *parser, void *scope) {
    return declare(parser, scope, ((AffineScope *)scope)->dims);
}

static Status declare_symbol(Parser *parser, void *scope) {
    return declare(parser, scope, ((AffineScope *)scope)->symbols);
}

static AffineMap map_of(const AffineScope *scope) {
    return (AffineMap){scope->dims->count, scope->symbols->count, scope->results.count,
                       scope->results.items};
}

static Status parse_map_or_set(Parser *parser, AttrKind kind, const Attr **out) {
    OperandList dims = {0}, symbols = {0};
    AffineScope scope = {.dims = &dims, .symbols = &symbols};
    bool is_map = kind == ATTR_AFFINE_MAP;
    take_token(parser);
    TRY(expect(parser, "<"));
    TRY(parse_list(parser, PARENS, declare_dim, &scope));
    TRY(parse_list(parser, OPTIONAL_SQUARES, declare_symbol, &scope));
    TRY(expect(parser, is_map ? "->" : ":"));
    TRY(parse_list(parser, PARENS, is_map ? push_result : push_constraint, &scope));
    if (!is_map && !scope.results.count) { /* no constraint is 0 == 0 */
        PUSH(parser->scratch, &scope.results, affine_constant(parser->context, 0));
        PUSH(parser->scratch, &scope.is_equality, 1);
    }
    *out = attr_get(&(Attr){.context = parser->context,
                            .kind = kind,
                            .map = map_of(&scope),
                            .ints = INTS_OF(scope.is_equality)});
    return expect(parser, ">");
}

Status parse_affine_map(Parser *parser, const Attr **out) {
    return parse_map_or_set(parser, ATTR_AFFINE_MAP, out);
}

Status parse_integer_set(Parser *parser, const Attr **out) {
    return parse_map_or_set(parser, ATTR_INTEGER_SET, out);
}

Status parse_affine_operands(Parser *parser, Delimiter delimiter, AffineMap *map,
                             OperandList *operands) {
    OperandList dims = {0}, symbols = {0};
    AffineScope scope = {.dims = &dims, .symbols = &symbols, .is_of_values = true};
    TRY(parse_list(parser, delimiter, push_result, &scope));
    *map = map_of(&scope);
    for (size_t i = 0; i < dims.count + symbols.count; i++)
        PUSH(parser->scratch, operands,
             i < dims.count ? dims.items[i] : symbols.items[i - dims.count]);
    return STATUS_OK;
}

Status parse_affine_expr_of_operands(Parser *parser, OperandList *dims, OperandList *symbols,
                                     const AffineExpr **out) {
    AffineScope scope = {.dims = dims, .symbols = symbols, .is_of_values = true};
    return parse_sum(parser, &scope, out);
}
