/* The parser's state, and what its files share. */
#pragma once

#include "dialects/core/support/suggest.h"
#include "dialects/core/text/syntax.h"
#include "dialects/core/text/upgrader.h"

enum { MAX_PARTS = 16 }; /* of one kind, in a row */

/* What the aliases within one alias may stand for, beyond the size of the text itself. */
enum { MAX_ALIAS_EXPANSION = 1 << 20 };

typedef struct Token {
    TokenKind kind;
    Text text;
    uint32_t line, column;
} Token;

/* A place in the text, which can be saved and returned to. */
typedef struct Lexer {
    Token token; /* the next one */
    const char *cursor, *end, *line_start;
    uint32_t line;
    uint32_t previous_line, previous_column; /* just after the token before */
} Lexer;

typedef struct Alias {
    const Type *type;
    const Attr *attr;
    size_t depth;
    size_t size; /* of its text, with the aliases in it written out */
} Alias;

/* The op being read at one depth of regions. Its lists are reused by the next op at that depth. */
typedef struct Draft {
    OpState state;
    bool is_custom;
    bool has_begun_region;
    const char *default_dialect; /* for the ops in its regions */
    ValueList groups[MAX_PARTS];
    TypeList results;
    NamedAttrList attributes;
    LIST(Region *) regions;
    size_t region_count;
    BlockList successors;
    LIST(Slot) slots;
    LIST(Operand) result_names; /* `number` is how many results each stands for */
    struct Draft *outer, *inner;
} Draft;

typedef struct Label {
    const char *name;
    Block *block;
    Location first_use;
} Label;

/* The names of one region. */
typedef struct NameScope {
    struct NameScope *outer;
    size_t first_binding;
    size_t outer_visible, outer_forward, outer_named; /* restored when an isolated one ends */
    bool is_isolated;
    Map labels;
    LIST(Label *) label_list;
} NameScope;

typedef struct PendingLocation {
    Op *op;
    Token alias;
} PendingLocation;

typedef struct PendingRewrite {
    Op *op;
    const Spelling *spelling;
} PendingRewrite;

struct Parser {
    Context *context;
    Arena *scratch;
    const Upgrader *upgrader;
    Lexer lexer;
    bool is_source; /* so locations mean something */

    size_t depth, deepest; /* of types and attributes */
    size_t expansion;      /* the sum of the sizes of the aliases used */
    Map aliases;           /* by interned name, with the `#` or `!` */
    LIST(const char *) alias_names;

    Map op_names;       /* interned, to what each means */
    Map older_syntaxes; /* by OpInfo and then by string */
    Draft *draft;
    size_t region_depth;

    NameScope *scope;
    Map bindings; /* interned names of values, to what each stands for now */
    LIST(struct NameBinding *) bound;
    size_t first_visible; /* in `bound`: those before it are outside the nearest isolated op */
    LIST(struct Forward *) forwards;
    size_t first_forward;
    LIST(const char *) named; /* all names defined in the isolated op, for suggestions */
    size_t first_named;

    LIST(PendingLocation) pending_locations;
    LIST(PendingRewrite) pending_rewrites;
};

/* lexer.c */
Parser parser_for(Context *context, Text text);
void take_token(Parser *parser);
/* Goes on from `position`, which lies in the next token or on its line. */
void lex_from(Parser *parser, const char *position);
/* Goes on from `position`, however far ahead. */
void skip_to(Parser *parser, const char *position);
Location location_of_token(const Parser *parser, Token token);
/* What a string token, or the quoted part of a symbol, stands for. */
Text unquote(Parser *parser, Text quoted);
bool is_bare_name(Text text);
enum { IS_HEX = 16 }; /* is added to each digit's value; any other character has 0 */
extern const unsigned char hex_values[256];
static inline int hex_digit(char c) { return hex_values[(unsigned char)c] - IS_HEX; }
PRINTF_LIKE(2, 3) Status parse_unsupported(Parser *parser, const char *format, ...);
/* "; did you mean 'NAME'?", or nothing. */
const char *hint_text(Context *context, const char *sigil, const Suggestion *suggestion);
/* Each call that succeeds is paired with `parser->depth--`. */
MUST_USE Status nest(Parser *parser);

/* parse_types.c */
/* `offset: 0, strides: [4, 1]`, or the same numbers in strided<...>. */
MUST_USE Status parse_strided(Parser *parser, const Attr **out);

/* parse_attrs.c */
/* The alias that the next token names, which is taken; NULL, if it names a dialect's own. */
MUST_USE Status parse_alias_use(Parser *parser, const Alias **out);
/* dialect.name<...> after a `#` or `!`, with the aliases in it written out. */
MUST_USE Status parse_opaque(Parser *parser, Text *out);
/* `name`, of an op, a type or an attribute, with its dialect called what it is today. */
Text todays_name(const Parser *parser, Text name);
bool next_is_attr(const Parser *parser);
/* The entry for an op's, type's or attribute's name or for its dialect, or NULL. */
const Foreign *find_foreign(const Parser *parser, Text name);
Status refuse_foreign(Parser *parser, Text name, const Foreign *foreign);

/* parse_numbers.c */
typedef struct Number {
    Token token;
    bool is_negative;
} Number;

/* Takes `true` and `false` too. */
MUST_USE Status parse_number(Parser *parser, Number *out);
MUST_USE Status number_bits(Parser *parser, Number number, const Type *type, Uint128 *out);
/* Exact, whatever the locale. `text` is digits, a point, digits and perhaps an exponent. */
double decimal_value(Arena *scratch, Text text);

/* parse_elements.c: each starts at its keyword. */
MUST_USE Status parse_dense(Parser *parser, const Type *type, const Attr **out);
MUST_USE Status parse_sparse(Parser *parser, const Type *type, const Attr **out);
MUST_USE Status parse_dense_resource(Parser *parser, const Type *type, const Attr **out);
MUST_USE Status parse_dense_array(Parser *parser, const Attr **out);
/* `[1, 2]` */
MUST_USE Status parse_bare_dense_array(Parser *parser, const Type *element, const Attr **out);
/* {-# ... #-} */
MUST_USE Status parse_file_metadata(Parser *parser);
/* These serve bytecode too. What unpack_elements gives is in `stored`, if that has machine form. */
MUST_USE Status check_elements_type(const Type *type, Location location);
MUST_USE Status unpack_elements(const Type *type, Text stored, Location location, Text *out);
MUST_USE Status check_array_element(const Type *type, Location location);
int64_t array_element(const Type *type, Uint128 bits);
/* `key` is interned, and `bytes` outlives the context. */
void add_resource(Context *context, const char *key, Text bytes, uint32_t alignment);

/* parse_affine.c: each starts at its keyword. */
MUST_USE Status parse_affine_map(Parser *parser, const Attr **out);
MUST_USE Status parse_integer_set(Parser *parser, const Attr **out);

/* parse_locations.c */
/* A longer one is cut down to its first place, so that chains of aliases stay small. */
enum { MAX_LOCATION_TEXT = 512 };

/* A location in the making. */
typedef struct Stated {
    Buffer text;
    const Attr *file;
    int64_t line_and_column[2];
} Stated;

void note_place(Stated *stated, const Attr *file, const int64_t *line_and_column);
void add_location(Stated *stated, const Attr *location);
const Attr *location_attr(Context *context, Stated stated);
void inherit_place(Op *op);
MUST_USE Status parse_location(Parser *parser, const Attr **out);
MUST_USE Status parse_trailing_location(Parser *parser, Op *op);
MUST_USE Status resolve_pending_locations(Parser *parser);

/* parse_values.c */
void open_names(Parser *parser, NameScope *scope, bool is_isolated);
MUST_USE Status close_names(Parser *parser);
MUST_USE Status define_values(Parser *parser, Operand name, Values values);
/* A value that was used before its definition, once that has been read; else the value itself. */
Value *defined_value(Value *value);

/* parse_regions.c */
MUST_USE Status parse_block_body(Parser *parser, Block *block);

/* op_names.c */
typedef struct OpName {
    const char *spelt;
    const char *default_dialect; /* under which it was looked up */
    const OpInfo *info;          /* NULL if no op has that name today */
    LIST(const Spelling *) spellings;
    const Spelling *today; /* the one that only rewrites today's form, or NULL */
} OpName;

const OpName *look_up_op(Parser *parser, Text text);
Status refuse_unknown_op(Parser *parser, Text name);
/* The name that passes for the op's segment sizes in the generic form. */
#define SEGMENT_SIZES "operandSegmentSizes"

/* parse_ops.c */
MUST_USE Status parse_op(Parser *parser, Block *block);
/* Whether the op is part of a transform script, and so to be skipped. */
bool is_script(Parser *parser, Text name, bool is_generic);
void warn_of_script(Parser *parser, Location location, Text name);
/* What an op of that name is read as in the generic form, or why it is refused. */
MUST_USE Status generic_op_info(Parser *parser, Text text, const OpName **name, const OpInfo **out);
/* A detached op with empty regions. `state` has the operands as one list, and any segment sizes
 * among the attributes. */
MUST_USE Status make_generic_op(Parser *parser, const OpState *state, Op **out);
/* Once its regions are read. `spelling` is the older custom form that it had, or NULL. */
void finish_op(Parser *parser, Op *op, const OpName *name, const Spelling *spelling);

/* syntax_parse.c */
/* As its rule suggests; see syntax.h. */
MUST_USE Status parse_attr_of_part(Parser *parser, const Part *part, const Attr **out);
