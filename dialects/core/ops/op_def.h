/* The op table. An op is one row, a dialect is a list of rows, and everything that is generic
 * (parser, printer, verifier, builder, drivers) works from the row alone. */
#pragma once

#include "dialects/core/ir/attributes.h"

/* A dialect's id above the number of a row in its table. 0 is no op's code. */
typedef uint32_t OpCode;

#define FIRST_CODE(dialect_id) (((dialect_id) + 1) << 16)
#define DIALECT_OF(code) (((code) >> 16) - 1)
#define ROW(code) ((code) & 0xffff)

typedef enum Trait {
    /* Effects. An op with none of these may do anything. */
    OP_NO_EFFECTS = 1 << 0,
    OP_READS = 1 << 1,          /* the memory of its memref operands, if it has any */
    OP_WRITES = 1 << 2,         /* likewise */
    OP_ALLOCATES = 1 << 3,      /* its results; it may go if they are unused, but never merges */
    OP_REGION_EFFECTS = 1 << 4, /* and those of the ops within it */
    OP_MAY_TRAP = 1 << 5,       /* so it must not run where it did not before */

    OP_CONSTANT = 1 << 6, /* its result is its attribute `value` */
    OP_COMMUTATIVE = 1 << 7,
    OP_ELEMENTWISE = 1 << 8, /* applies to scalars, and alike to vectors and tensors of a shape */
    OP_VIEW = 1 << 9,        /* its first result shares the memory of its first operand */

    OP_TERMINATOR = 1 << 10,
    OP_RETURN = 1 << 11,   /* leaves an OP_FUNCTION with its operands */
    OP_CALL = 1 << 12,     /* of the symbol in its attribute `callee`, with its operands */
    OP_FUNCTION = 1 << 13, /* has `function_type` and a body, which is empty in a declaration */
    OP_SYMBOL = 1 << 14,   /* has `sym_name`, and perhaps `sym_visibility` */
    OP_SYMBOL_TABLE = 1 << 15,

    OP_ISOLATED = 1 << 16,      /* its regions use no value from outside */
    OP_SINGLE_BLOCK = 1 << 17,  /* in each region that is not empty */
    OP_NO_TERMINATOR = 1 << 18, /* in its blocks */
    OP_LOOP = 1 << 19,          /* its regions may run many times, or never */
    OP_STACK_SCOPE = 1 << 20,   /* stack memory taken within it ends with it */

    OP_EQUAL_GROUPS = 1 << 21, /* its variadic operand groups are all of one length */
    OP_INTERNAL = 1 << 22,     /* made by kiln's passes; not for users' text */
    OP_TAKES_STACK = 1 << 23,  /* until the enclosing OP_STACK_SCOPE ends */
    OP_PARENT_BOUND = 1 << 24, /* its result depends on which op holds it */

    OP_INDIRECT_CALL = 1 << 25, /* of its first operand, with the others */
    OP_PRINTS = 1 << 26,
    OP_ASSERTS = 1 << 27,   /* the program's own trap, unless it has a first operand that holds */
    OP_UNDEFINED = 1 << 28, /* any value may stand for its result */
    OP_TAKES_ADDRESS = 1 << 29, /* of the function that its attribute `value` names */
    OP_UNCHECKED = 1 << 30,     /* takes the text's word for what lies at a raw pointer */
} Trait;

/* How long an op takes, without what is in its regions. interfaces/cost.h gives the cycles. */
typedef enum Cost {
    COST_SIMPLE,    /* about one instruction */
    COST_FREE,      /* no instruction at all */
    COST_SLOW,      /* a division of floats, or a function such as exp */
    COST_DIVISION,  /* of integers: slow, unless its second operand is a constant */
    COST_UNBOUNDED, /* it depends on more than the op shows, as for a call or a copy */
} Cost;

struct Rearrangement;
struct ShapeCheck;

typedef struct Values {
    Value *const *items;
    size_t count;
} Values;

/* An existing value or a constant of the result's type; neither, if the op does not fold. */
typedef struct Fold {
    Value *value;
    const Attr *constant;
} Fold;

static inline Fold no_fold(void) { return (Fold){0}; }
static inline Fold fold_to_value(Value *value) { return (Fold){.value = value}; }
static inline Fold fold_to_constant(const Attr *constant) { return (Fold){.constant = constant}; }

typedef enum Match { MATCH_DECLINED, MATCH_REWROTE, MATCH_FAILED } Match;

/* A pattern checks first, says why it declines, and only then edits. */
typedef struct Pattern {
    const char *name;
    OpCode root; /* 0: any op */
    Match (*rewrite)(Rewriter *rw, Op *op);
    const void *data; /* reached as rw->pattern->data */
    bool is_hosts;
} Pattern;

#define PATTERN(code, function) {.name = #function, .root = (code), .rewrite = (function)}

typedef struct Patterns {
    const Pattern *items;
    size_t count;
} Patterns;

#define PATTERNS(array) {array, COUNT_OF(array)}

/* `operands`, `results`, `attributes`, `regions` and `successors` list an op's parts, in order:
 *
 *     "from: ranked-tensor, at: index..., mask: vector?"      "fastmath: fastmath = none"
 *
 * `...` marks any number, `?` none or one, and `= text` a default, which an absent attribute
 * stands for. Regions and successors have names alone. Names are those of upstream's generic
 * form wherever that prints them. The rule after the colon is one of those in rules.c, one of the
 * dialect's own, an enum's name, or several joined by `|`. A rule with an argument, such as
 * same(lhs), derives the type from another part's, so the parser and builder can infer it. */
typedef struct OpDef {
    const char *name;
    const char *summary;
    uint32_t traits;
    const char *operands, *results, *attributes, *regions, *successors;

    const char *parents;         /* "scf.for|scf.if": the ops that may hold it directly */
    OpCode implicit_terminator;  /* left out of the custom form where it has no operands */
    const char *default_dialect; /* whose prefix the ops in its regions may drop */

    /* MLIR's assembly format, as in text/syntax.h; or else both hooks; or else the generic form. */
    const char *syntax;
    Status (*parse)(Parser *parser, OpState *state);
    void (*print)(Printer *printer, const Op *op);
    /* For an op whose custom form cannot say all that its generic form can. */
    bool (*needs_generic_form)(const Op *op);

    /* Runs after the row's rules have held, and after the ops in its regions are verified. */
    Status (*verify)(const Op *op);
    /* Checks the op against the definition of its first symbol attribute. */
    Status (*verify_symbol_use)(const Op *op, const Op *definition);
    /* For an op with one result. Builds nothing and edits nothing. */
    Fold (*fold)(const Op *op);
    /* The operands that become a successor's arguments. */
    Values (*successor_operands)(const Op *op, size_t successor);

    /* Interfaces: what the general passes ask, so that they need not know the op. Each is NULL
     * where it does not apply. The first five are declared in interfaces/. */
    const struct RegionFlow *flow;
    const struct LoopLike *loop;
    const struct MemoryAccess *memory;
    const struct ViewLike *view;
    const struct Bufferizable *bufferize;
    /* Builds the run-time checks that its operands' sizes suit it. See dialects/kiln/require.h. */
    void (*check_shapes)(const struct ShapeCheck *check);
    /* Says where each element of its result comes from. See dialects/tensor/rearrange.h. */
    bool (*rearrange)(const Op *op, struct Rearrangement *out);
    Cost cost;

    const void *data; /* the dialect's own, for its hooks */
} OpDef;

/* One of the functions is set, but an attribute's rule may also `make` the type of its value. */
typedef struct Rule {
    const char *name;
    const char *wanted; /* completes "must be ..." */
    bool (*admits_type)(const Type *type);
    bool (*admits_attr)(const Attr *attr);
    const Type *(*make)(Context *context);   /* the one type that it admits */
    const Type *(*derive)(const Type *from); /* NULL where `from` has no such type */
    const char *opaque;  /* in place of a function: the name of a dialect's type */
    bool has_parameters; /* so that it admits !name<...>, and not !name */
} Rule;

struct Dialect {
    const char *name;
    const OpDef *ops; /* indexed by ROW(code) */
    size_t op_count;
    const EnumDef *const *enums;        /* ends with NULL */
    const RecordDef *const *records;    /* likewise */
    const Rule *rules;                  /* ends with a NULL name */
    const struct Directive *directives; /* custom<Name>(...) in syntax; ends with a NULL name */
    Patterns canonicalizations;
    const char *creates; /* "arith tensor": the other dialects that its folds and patterns build */
    /* Builds a constant for a fold, or returns NULL. If unset, the dialects in `creates` are asked.
     */
    Value *(*materialize)(Builder *b, const Attr *constant, const Type *type);
    /* Reads what follows `!dialect.name`. If unset, its types are opaque and kept as text. */
    Status (*parse_type)(Parser *parser, Text name, const Type **out);
    /* For one of its own opaque types: what that is to the machine, or an error at `location`. */
    Status (*machine_type)(const Type *type, Location location, const Type **out);
    /* Runs on each of its ops before the row's rules, to name what is valid but out of scope. */
    Status (*refuse_unsupported)(const Op *op);
    const void *data;
};
