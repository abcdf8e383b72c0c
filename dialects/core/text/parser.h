/* Reads MLIR text, and lends its parts to ops that have a parse hook or a custom directive.
 *
 * A hook starts after the op's name and stops before any trailing loc(...). It reads the text with
 * parse_*, and describes the op with add_*. Each failure has been worded at its place in the text.
 * A list that is passed in is appended to, and lasts until the op is made. */
#pragma once

#include "dialects/core/edit/edit.h"

/* How older spellings become today's; see text/upgrader.h. */
typedef struct Upgrader Upgrader;

/* Reads the context's source as one builtin.module, which is not yet verified. Ops at the top are
 * wrapped in one. `upgrader` may be NULL. Runs under the context's guard. */
MUST_USE Status parse_source(Context *context, const Upgrader *upgrader, Op **module);

/* Each reads a whole text that is not the source. An attribute's `type` is as in parse_attr. */
MUST_USE Status type_from_text(Context *context, Text text, const Type **out);
MUST_USE Status attr_from_text(Context *context, Text text, const Type *type, const Attr **out);
/* What an absent attribute stands for; NULL if its part has no default. */
const Attr *default_attr(const OpInfo *info, const Part *part);

Context *parser_context(const Parser *parser);
/* Of the next token. */
Location parser_location(Parser *parser);
/* STATUS_SYNTAX at the next token. parse_expected words "expected WHAT, found ...". */
PRINTF_LIKE(2, 3) Status parse_error(Parser *parser, const char *format, ...);
Status parse_expected(Parser *parser, const char *what);

/* Tokens. A `spelling` is a keyword or punctuation: "to", "(", "->". */

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_ERROR,
    TOKEN_PUNCTUATION,
    TOKEN_KEYWORD,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_VALUE,  /* %name */
    TOKEN_BLOCK,  /* ^name */
    TOKEN_SYMBOL, /* @name */
    TOKEN_HASH,   /* #name */
    TOKEN_BANG,   /* !name */
} TokenKind;

TokenKind next_kind(const Parser *parser);
bool next_is(const Parser *parser, const char *spelling);
bool next_is_type(const Parser *parser);
/* Takes the token if it is there. */
bool consume(Parser *parser, const char *spelling);
MUST_USE Status expect(Parser *parser, const char *spelling);

MUST_USE Status parse_keyword(Parser *parser, Text *out);
/* With an optional minus sign. */
MUST_USE Status parse_integer(Parser *parser, int64_t *out);
MUST_USE Status parse_string(Parser *parser, Text *out);
/* @name, as a string attribute. */
MUST_USE Status parse_symbol_name(Parser *parser, const Attr **out);

/* `private`, `public` or `nested`, as a string attribute, if one is there. */
MUST_USE Status parse_visibility(Parser *parser, const Attr **out);

/* An op's name by itself, bare or quoted, which may be an older one. */
MUST_USE Status parse_op_name(Parser *parser, const OpInfo **out);

/* What surrounds a list whose items are separated by commas. Any list may be empty. */
typedef enum Delimiter {
    BARE,
    PARENS,
    SQUARES,
    BRACES,
    ANGLES,
    OPTIONAL_PARENS, /* left out when the list is empty */
    OPTIONAL_SQUARES,
} Delimiter;

/* Calls `item` for each item. A BARE list has at least one. */
MUST_USE Status parse_list(Parser *parser, Delimiter delimiter,
                           Status (*item)(Parser *parser, void *data), void *data);
MUST_USE Status parse_integers(Parser *parser, Delimiter delimiter, IntList *out);

/* Types and attributes. */

MUST_USE Status parse_type(Parser *parser, const Type **out);
MUST_USE Status parse_types(Parser *parser, Delimiter delimiter, TypeList *out);
/* `4x`, `?x` or `*x`, which do not split into ordinary tokens. */
MUST_USE Status parse_dimension(Parser *parser, int64_t *size);
/* `: type` */
MUST_USE Status parse_colon_type(Parser *parser, const Type **out);
/* `-> type` or `-> (types)`, if there is an arrow. */
MUST_USE Status parse_arrow_types(Parser *parser, TypeList *out);
/* `(inputs) -> results` */
MUST_USE Status parse_function_type(Parser *parser, const Type **out);

/* With a `type`, a number or dense<...> has that type and no `: type` after it. */
MUST_USE Status parse_attr(Parser *parser, const Type *type, const Attr **out);
/* Any of `add`, `"add"`, `<add>`, `<nnan, ninf>` and `#vector.kind<add>`. */
MUST_USE Status parse_enum(Parser *parser, const EnumDef *def, const Attr **out);
/* `{name = value, ...}`, if there is a brace. */
MUST_USE Status parse_named_attrs(Parser *parser, NamedAttrList *out);
/* The same, and the entries become attributes of the op. The second wants `attributes` first. */
MUST_USE Status parse_attr_dict(Parser *parser);
MUST_USE Status parse_attr_dict_with_keyword(Parser *parser);
/* The text from the next token, an opening bracket of any kind, to the one that closes it. */
MUST_USE Status parse_bracketed(Parser *parser, Text *out);
/* loc(...), if it is there; it is dropped. */
MUST_USE Status skip_location(Parser *parser);

/* Values. */

/* A use of a name, whose type is not known yet. */
typedef struct Operand {
    Text name;       /* without the `%` */
    uint32_t number; /* the 1 of %name#1 */
    Location location;
} Operand;

typedef LIST(Operand) OperandList;

MUST_USE Status parse_operand(Parser *parser, Operand *out);
/* A BARE list ends before a comma that no value follows. */
MUST_USE Status parse_operands(Parser *parser, Delimiter delimiter, OperandList *out);
/* `%a, %b : type, type`, or nothing. */
MUST_USE Status parse_typed_operands(Parser *parser, OperandList *operands, TypeList *types);
/* `[%i, 4]`: each value is appended to `operands`, and stands as DYNAMIC in `*statics`, which is an
 * array<i64>. */
MUST_USE Status parse_mixed_list(Parser *parser, Delimiter delimiter, OperandList *operands,
                                 const Attr **statics);
/* `[%i + 1, symbol(%n)]`. `operands` gets the map's dimensions and then its symbols. */
MUST_USE Status parse_affine_operands(Parser *parser, Delimiter delimiter, AffineMap *map,
                                      OperandList *operands);
/* One such expression. A name that is not yet in `dims` or `symbols` is appended there. */
MUST_USE Status parse_affine_expr_of_operands(Parser *parser, OperandList *dims,
                                              OperandList *symbols, const AffineExpr **out);
/* The value that the name has, or will have. Only for hooks that need it before the op is made. */
MUST_USE Status resolve_operand(Parser *parser, Operand operand, const Type *type, Value **out);

/* Regions and successors. */

/* A name that a region's entry block defines. */
typedef struct Argument {
    Operand name;
    const Type *type;
    const Attr *attributes; /* a dictionary, or NULL */
} Argument;

typedef LIST(Argument) ArgumentList;

/* `%name`, which gets `type`; or, where that is NULL, `%name: type {attributes} loc(...)`. */
MUST_USE Status parse_argument(Parser *parser, const Type *type, ArgumentList *out);
MUST_USE Status parse_arguments(Parser *parser, Delimiter delimiter, const Type *type,
                                ArgumentList *out);
/* `(%a = %x, %b = %y)`. The new arguments have no types until type_arguments gives them. */
MUST_USE Status parse_assignments(Parser *parser, ArgumentList *arguments, OperandList *values);
/* Gives `types` to the arguments from `first` on; an error unless there is one for each. */
MUST_USE Status type_arguments(Parser *parser, ArgumentList *arguments, size_t first, Types types);

/* The op's region of that number. Those that the row names exist, empty, even if never asked for.
 * To fill one by hand, use block_create and block_insert. */
Region *region_at(Parser *parser, size_t index);
/* `{ ... }`. With `arguments` (which may be NULL) the entry block has those, and no label. Where
 * the row has an implicit terminator, or none at all, `{}` has a block and the terminator is added.
 * The regions of an OP_ISOLATED op may reuse the names outside. */
MUST_USE Status parse_region(Parser *parser, Region *region, const ArgumentList *arguments);

MUST_USE Status parse_successor(Parser *parser, Block **out);
/* `^name`, or `^name(%a, %b : type, type)`. */
MUST_USE Status parse_successor_and_operands(Parser *parser, Block **out, OperandList *operands,
                                             TypeList *types);

/* The op in the making. Operands join the end of a group of the row, and groups may be filled in
 * any order. A hook may instead set the fields of its OpState, which then take precedence. */

MUST_USE Status add_operand(Parser *parser, size_t group, Operand operand, const Type *type);
/* An error unless there is a type for each. */
MUST_USE Status add_operands(Parser *parser, size_t group, OperandList operands, Types types);
MUST_USE Status add_operands_of_type(Parser *parser, size_t group, OperandList operands,
                                     const Type *type);
void add_result(Parser *parser, const Type *type);
void add_results(Parser *parser, Types types);
/* Reads `: (inputs) -> results`, and adds the results and, to the first group, the operands. */
MUST_USE Status parse_op_type(Parser *parser, OperandList operands);
/* Replaces one of that name. A NULL value removes it. */
void add_attr(Parser *parser, const char *name, const Attr *value);
/* One that was added or was in an attr-dict; or NULL. */
const Attr *added_attr(Parser *parser, const char *name);
NamedAttrs added_attrs(Parser *parser);
void add_successor(Parser *parser, Block *block);
