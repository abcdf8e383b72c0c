/* Builds toy ops as it reads, with no tree in between. Statements outside a function make up @main.
 *
 *     program    = (function | statement)*
 *     function   = "fn" name "(" names ")" "{" statement* "return" sum "}"
 *     statement  = "let" name "=" sum | "print" sum
 *     sum        = product ("+" product)*
 *     product    = term ("*" term)*
 *     term       = array | name | name "(" sums ")" | "(" sum ")"
 *     array      = number | "[" arrays "]"
 *
 * After an error it sees the end of the text, and so winds down by itself. */
#include "toy.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The calls that are ops. Any other is a call of one of the program's functions. */
static const struct Builtin {
    const char *name, *op;
} builtins[] = {
    {"dot", "toy.dot"},
    {"minus", "toy.minus"},
    {"transpose", "toy.transpose"},
};

enum {
    MAX_NAME = 64,
    MAX_VARIABLES = 256,
    MAX_ARGUMENTS = 16,
    MAX_NUMBERS = 4096,
    MAX_DEPTH = 100
};

typedef struct Name {
    char text[MAX_NAME];
} Name;

typedef struct Parser {
    kiln_ir *ir;
    const char *path, *at, *line_start;
    uint32_t line, depth;
    kiln_error *error;
    struct Variable {
        Name name;
        kiln_ir_value *value;
    } variables[MAX_VARIABLES];
    size_t variable_count, first_visible;
    double numbers[MAX_NUMBERS]; /* of the array that is being read */
    size_t number_count;
} Parser;

typedef struct Place {
    uint32_t line, column;
} Place;

/* Skips spaces and comments. */
static Place next_place(Parser *p) {
    for (; isspace((unsigned char)*p->at) || *p->at == '#'; p->at++) {
        if (*p->at == '#')
            p->at += strcspn(p->at, "\n") - 1;
        if (*p->at == '\n') {
            p->line++;
            p->line_start = p->at + 1;
        }
    }
    return (Place){p->line, (uint32_t)(p->at - p->line_start) + 1};
}

static void fail(Parser *p, Place place, const char *message, const char *about) {
    kiln_ir_locate(p->ir, p->path, place.line, place.column);
    if (!p->error)
        p->error = kiln_ir_fail(p->ir, NULL, "%s%s", message, about);
    p->at += strlen(p->at);
}

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

static bool take(Parser *p, const char *token) {
    next_place(p);
    size_t length = strlen(token);
    if (strncmp(p->at, token, length) != 0 || (is_in_name(*token) && is_in_name(p->at[length])))
        return false;
    p->at += length;
    return true;
}

static void expect(Parser *p, const char *token) {
    if (!take(p, token))
        fail(p, next_place(p), "expected ", token);
}

static Name parse_name(Parser *p) {
    Place place = next_place(p);
    Name name = {0};
    for (size_t i = 0; is_in_name(*p->at) && i + 1 < MAX_NAME; i++)
        name.text[i] = *p->at++;
    if (!name.text[0] || is_in_name(*p->at))
        fail(p, place, "expected a name", name.text[0] ? " that is shorter" : "");
    return name;
}

static void define(Parser *p, Name name, kiln_ir_value *value) {
    if (p->variable_count == MAX_VARIABLES)
        fail(p, next_place(p), "too many variables", "");
    else
        p->variables[p->variable_count++] = (struct Variable){name, value};
}

static kiln_ir_value *look_up(Parser *p, Place place, Name name) {
    for (size_t i = p->variable_count; i-- > p->first_visible;)
        if (strcmp(p->variables[i].name.text, name.text) == 0)
            return p->variables[i].value;
    fail(p, place, "there is no variable ", name.text);
    return NULL;
}

/* The first number fixes the rank, and the first list at each depth that dimension's size. */
static void parse_elements(Parser *p, int depth, int *rank, int64_t *sizes) {
    Place place = next_place(p);
    if (depth != *rank && depth < KILN_MAX_RANK && take(p, "[")) {
        int64_t size = 0;
        do
            parse_elements(p, depth + 1, rank, sizes);
        while (++size && take(p, ","));
        expect(p, "]");
        if (sizes[depth] && sizes[depth] != size)
            fail(p, place, "the rows of an array must be of one length", "");
        sizes[depth] = size;
        return;
    }
    *rank = *rank < 0 ? depth : *rank;
    char *end;
    double number = strtod(p->at, &end);
    if (end == p->at || depth != *rank)
        fail(p, place, "expected ", depth == *rank ? "a number" : "[");
    else if (p->number_count == MAX_NUMBERS)
        fail(p, place, "this array is too long", "");
    else
        p->numbers[p->number_count++] = number, p->at = end;
}

static kiln_ir_value *parse_array(Parser *p, Place place) {
    int rank = -1;
    int64_t sizes[KILN_MAX_RANK] = {0};
    p->number_count = 0;
    parse_elements(p, 0, &rank, sizes);
    kiln_ir_attr *value = kiln_ir_data_attr(p->ir, array_type(p->ir, rank, sizes), p->numbers,
                                            p->number_count * sizeof(double));
    kiln_ir_locate(p->ir, p->path, place.line, place.column);
    return KILN_BUILD_VALUE(p->ir, "toy.constant", .attributes = KILN_ATTRS({"value", value}));
}

static kiln_ir_value *build(Parser *p, Place place, const char *op, kiln_ir_values operands,
                            kiln_ir_attrs attributes) {
    kiln_ir_locate(p->ir, p->path, place.line, place.column);
    return KILN_BUILD_VALUE(p->ir, op, .operands = operands, .attributes = attributes,
                            .results = KILN_TYPES(array_type(p->ir, KILN_UNRANKED, NULL)));
}

static kiln_ir_value *parse_sum(Parser *p);

static kiln_ir_value *parse_call(Parser *p, Place place, Name callee) {
    kiln_ir_value *items[MAX_ARGUMENTS];
    kiln_ir_values arguments = {items, 0};
    if (!take(p, ")")) {
        do
            items[arguments.count++] = parse_sum(p);
        while (arguments.count < MAX_ARGUMENTS && take(p, ","));
        expect(p, ")");
    }
    for (size_t i = 0; i < COUNT(builtins); i++)
        if (strcmp(callee.text, builtins[i].name) == 0)
            return build(p, place, builtins[i].op, arguments, (kiln_ir_attrs){0});
    return build(p, place, "toy.call", arguments,
                 KILN_ATTRS({"callee", kiln_ir_symbol_attr(p->ir, callee.text)}));
}

static kiln_ir_value *parse_term(Parser *p) {
    Place place = next_place(p);
    if (take(p, "(")) {
        kiln_ir_value *value = parse_sum(p);
        expect(p, ")");
        return value;
    }
    if (!isalpha((unsigned char)*p->at) && *p->at != '_')
        return parse_array(p, place);
    Name name = parse_name(p);
    return take(p, "(") ? parse_call(p, place, name) : look_up(p, place, name);
}

static kiln_ir_value *parse_chain(Parser *p, const char *sign, const char *op,
                                  kiln_ir_value *(*parse_operand)(Parser *p)) {
    kiln_ir_value *value = parse_operand(p);
    for (Place place = next_place(p); take(p, sign); place = next_place(p))
        value = build(p, place, op, KILN_VALUES(value, parse_operand(p)), (kiln_ir_attrs){0});
    return value;
}

static kiln_ir_value *parse_product(Parser *p) {
    return parse_chain(p, "*", "toy.mul", parse_term);
}

static kiln_ir_value *parse_sum(Parser *p) {
    if (++p->depth > MAX_DEPTH)
        fail(p, next_place(p), "this is nested too deep", "");
    kiln_ir_value *value = parse_chain(p, "+", "toy.add", parse_product);
    p->depth--;
    return value;
}

/* `print x` or `return x`. */
static void parse_use(Parser *p, Place place, const char *op) {
    kiln_ir_value *value = parse_sum(p);
    kiln_ir_locate(p->ir, p->path, place.line, place.column);
    KILN_BUILD(p->ir, op, .operands = KILN_VALUES(value));
}

/* False if there is none. */
static bool parse_statement(Parser *p) {
    Place place = next_place(p);
    if (take(p, "print")) {
        parse_use(p, place, "toy.print");
        return true;
    }
    if (!take(p, "let"))
        return false;
    Name name = parse_name(p);
    expect(p, "=");
    define(p, name, parse_sum(p));
    return true;
}

static void parse_function(Parser *p, kiln_ir_op *main) {
    kiln_ir *ir = p->ir;
    Place place = next_place(p);
    Name name = parse_name(p);
    if (kiln_ir_symbol(ir, name.text))
        fail(p, place, "there is already a function ", name.text);
    kiln_ir_before(ir, main);
    kiln_ir_locate(ir, p->path, place.line, place.column);
    kiln_ir_op *function = KILN_BUILD(
        ir, "toy.func", .attributes = KILN_ATTRS({"sym_name", kiln_ir_string_attr(ir, name.text)}));
    kiln_ir_block *body = kiln_ir_add_block(ir, function, 0, (kiln_ir_types){0});
    kiln_ir_at_end(ir, body);
    p->first_visible = p->variable_count;
    expect(p, "(");
    if (!take(p, ")")) {
        do
            define(p, parse_name(p),
                   kiln_ir_add_argument(ir, body, array_type(ir, KILN_UNRANKED, NULL)));
        while (take(p, ","));
        expect(p, ")");
    }
    expect(p, "{");
    while (parse_statement(p)) {
    }
    place = next_place(p);
    expect(p, "return");
    parse_use(p, place, "toy.return");
    expect(p, "}");
    p->variable_count = p->first_visible;
    p->first_visible = 0;
    kiln_ir_at_end(ir, kiln_ir_block_at(ir, main, 0, 0));
}

kiln_error *toy_parse(kiln_ir *ir, const char *path, const char *text) {
    Parser p = {ir, path, text, text, .line = 1};
    kiln_ir_op *main =
        KILN_BUILD(ir, "func.func",
                   .attributes = KILN_ATTRS({"sym_name", kiln_ir_string_attr(ir, "main")},
                                            {"function_type", kiln_ir_parse_attr(ir, "() -> ()")}));
    kiln_ir_at_end(ir, kiln_ir_add_block(ir, main, 0, (kiln_ir_types){0}));
    while (next_place(&p), *p.at) {
        if (take(&p, "fn"))
            parse_function(&p, main);
        else if (!parse_statement(&p))
            fail(&p, next_place(&p), "expected fn, let or print", "");
    }
    KILN_BUILD(ir, "func.return");
    return p.error ? p.error : kiln_ir_verify(ir);
}
