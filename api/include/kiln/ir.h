/* kiln for extenders: build IR without text, and bring your own dialects, patterns and passes.
 *
 *     static kiln_error *cancel(void *user, kiln_ir *ir, kiln_ir_op *op) {
 *         kiln_ir_op *inner = kiln_ir_definer(ir, kiln_ir_operand(ir, op, 0), "my.flip");
 *         if (!inner)
 *             return kiln_ir_decline(ir, "the operand is not flipped");
 *         kiln_ir_replace(ir, op, KILN_VALUES(kiln_ir_operand(ir, inner, 0)));
 *         return NULL;
 *     }
 *
 * What kiln.h says holds here too, and so do these.
 *
 * Handles: an op, block, value, type or attribute is a number that its kiln_ir looks up, and never
 * an address. Equal things have equal handles. One that is NULL, erased or another kiln_ir's gives
 * an error.
 *
 * Failure: a function that does not return a kiln_error leaves its error pending in the kiln_ir,
 * and returns NULL, 0, "" or something empty. So does every later one, doing nothing, until a
 * function that returns a kiln_error hands that first error over. One that is still pending when a
 * hook returns fails the hook. So no single call needs a check. KILN_OUT_OF_MEMORY stays pending.
 *
 * Ownership: the lists and strings that a kiln_ir gives do not change with later edits. They last
 * until the running hook returns, or outside a hook until the kiln_ir is destroyed.
 *
 * Threads: one at a time may use a kiln_ir, even a const one. */
#ifndef KILN_IR_H
#define KILN_IR_H

#include "kiln.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KILN_PRINTF(format) __attribute__((__format__(__printf__, format, (format) + 1)))

/* A module, and a cursor in it where ops are built. In a pattern it is also the rewriter: it is the
 * only way to edit, and the driver hears of every edit. A const one cannot edit. */
typedef struct kiln_ir kiln_ir;

typedef struct kiln_ir_op kiln_ir_op;
typedef struct kiln_ir_block kiln_ir_block;
typedef struct kiln_ir_value kiln_ir_value;
typedef struct kiln_ir_type kiln_ir_type;
typedef struct kiln_ir_attr kiln_ir_attr;

typedef struct kiln_ir_named {
    const char *name;
    kiln_ir_attr *value;
} kiln_ir_named;

/* clang-format off */
typedef struct kiln_ir_ops { kiln_ir_op *const *items; size_t count; } kiln_ir_ops;
typedef struct kiln_ir_blocks { kiln_ir_block *const *items; size_t count; } kiln_ir_blocks;
typedef struct kiln_ir_values { kiln_ir_value *const *items; size_t count; } kiln_ir_values;
typedef struct kiln_ir_types { kiln_ir_type *const *items; size_t count; } kiln_ir_types;
typedef struct kiln_ir_attrs { const kiln_ir_named *items; size_t count; } kiln_ir_attrs;
/* clang-format on */

/* ---- Modules ---- */

/* Reads and verifies `length` bytes of text; with none, the module is empty. The cursor is at its
 * end. It knows the dialects that the engine has now.
 * Ownership: the caller destroys `*out` before the engine. */
KILN_API KILN_MUST_USE kiln_error *kiln_ir_create(kiln_engine *engine, const char *name,
                                                  const char *text, size_t length, kiln_ir **out);
KILN_API void kiln_ir_destroy(kiln_ir *ir);

KILN_API KILN_MUST_USE kiln_error *kiln_ir_verify(kiln_ir *ir);
/* As kiln_load, under the name that it was created with. It stays as it is, and may be edited and
 * loaded again. Not for a hook. */
KILN_API KILN_MUST_USE kiln_error *kiln_ir_load(kiln_ir *ir, const kiln_load_options *options,
                                                kiln_module **out);

/* ---- Types and attributes ---- */

typedef enum kiln_ir_kind {
    KILN_IR_OTHER = 0,
    KILN_IR_INTEGER = 1, /* of both types and attributes */
    KILN_IR_FLOAT = 2,

    KILN_IR_INDEX = 10, /* of types */
    KILN_IR_COMPLEX = 11,
    KILN_IR_VECTOR = 12,
    KILN_IR_TENSOR = 13,
    KILN_IR_MEMREF = 14,
    KILN_IR_FUNCTION = 15,
    KILN_IR_DIALECT = 16, /* !dialect.name<parameters> */

    KILN_IR_STRING = 30, /* of attributes */
    KILN_IR_SYMBOL = 31,
    KILN_IR_TYPE = 32,
    KILN_IR_LIST = 33, /* [a, b] or array<i64: 1, 2> */
    KILN_IR_DENSE = 34
} kiln_ir_kind;

/* Any type or attribute, as MLIR spells it. */
KILN_API KILN_PRINTF(2) kiln_ir_type *kiln_ir_parse_type(const kiln_ir *ir, const char *format,
                                                         ...);
KILN_API KILN_PRINTF(2) kiln_ir_attr *kiln_ir_parse_attr(const kiln_ir *ir, const char *format,
                                                         ...);

/* A vector, tensor or memref. `rank` may be KILN_UNRANKED, and a size KILN_DYNAMIC. */
KILN_API kiln_ir_type *kiln_ir_shaped_type(const kiln_ir *ir, kiln_ir_kind kind,
                                           kiln_ir_type *element, int rank, const int64_t *sizes);
KILN_API kiln_ir_type *kiln_ir_function_type(const kiln_ir *ir, kiln_ir_types inputs,
                                             kiln_ir_types results);

/* A number, or all the elements of a vector or tensor, from `bytes` bytes as the machine has them:
 * one element, which all then equal, or each in row-major order. */
KILN_API kiln_ir_attr *kiln_ir_data_attr(const kiln_ir *ir, kiln_ir_type *type, const void *data,
                                         size_t bytes);
KILN_API kiln_ir_attr *kiln_ir_string_attr(const kiln_ir *ir, const char *string);
KILN_API kiln_ir_attr *kiln_ir_symbol_attr(const kiln_ir *ir, const char *name);
KILN_API kiln_ir_attr *kiln_ir_type_attr(const kiln_ir *ir, kiln_ir_type *type);

/* In both, a field that does not apply is 0, NULL or "". */
typedef struct kiln_ir_type_info {
    kiln_ir_kind kind;
    const char *text;      /* as MLIR spells it */
    uint32_t width;        /* in bits */
    kiln_ir_type *element; /* also the type of a complex number's parts */
    int32_t rank;
    int64_t sizes[KILN_MAX_RANK];
    kiln_ir_types inputs, results;
    const char *name, *parameters; /* "my.fixed" and "8, 24" of !my.fixed<8, 24> */
} kiln_ir_type_info;

typedef struct kiln_ir_attr_info {
    kiln_ir_kind kind;
    const char *text;   /* as MLIR spells it; long dense elements are cut short */
    kiln_ir_type *type; /* that it has, or that it is */
    int64_t integer;    /* the low 64 bits; `true` is 1 */
    double real;
    const char *string; /* also a symbol's name */
    size_t count;       /* of the elements of a list or of dense elements */
    bool is_splat;      /* dense elements that are all equal */
} kiln_ir_attr_info;

/* Never NULL. Ownership: these last as long as the kiln_ir. */
KILN_API const kiln_ir_type_info *kiln_ir_describe_type(const kiln_ir *ir, kiln_ir_type *type);
KILN_API const kiln_ir_attr_info *kiln_ir_describe_attr(const kiln_ir *ir, kiln_ir_attr *attr);
KILN_API kiln_ir_attr *kiln_ir_element(const kiln_ir *ir, kiln_ir_attr *attr, size_t index);

/* ---- Reading ----
 * Where a comment says "or NULL", that is no error. */

KILN_API kiln_ir_op *kiln_ir_module(const kiln_ir *ir);
/* The op directly in the module whose `sym_name` is `name`, or NULL. */
KILN_API kiln_ir_op *kiln_ir_symbol(const kiln_ir *ir, const char *name);
/* The ops at any depth within `root`, in the order of the text. Here and below, `name` picks those
 * of an op or of a dialect, which must exist; NULL picks all. */
KILN_API kiln_ir_ops kiln_ir_walk(const kiln_ir *ir, kiln_ir_op *root, const char *name);
/* As MLIR text, which is in the generic form while the module is not known to be valid. */
KILN_API const char *kiln_ir_print(const kiln_ir *ir, kiln_ir_op *op);

/* The one question that an erased op answers. */
KILN_API bool kiln_ir_is_erased(const kiln_ir *ir, kiln_ir_op *op);
KILN_API const char *kiln_ir_name(const kiln_ir *ir, kiln_ir_op *op);
/* Or NULL, for the module. */
KILN_API kiln_ir_op *kiln_ir_parent(const kiln_ir *ir, kiln_ir_op *op);
KILN_API kiln_ir_value *kiln_ir_operand(const kiln_ir *ir, kiln_ir_op *op, size_t index);
KILN_API kiln_ir_value *kiln_ir_result(const kiln_ir *ir, kiln_ir_op *op, size_t index);
/* Those of the group that the op's definition calls `group`; with NULL, all. */
KILN_API kiln_ir_values kiln_ir_operands(const kiln_ir *ir, kiln_ir_op *op, const char *group);
KILN_API kiln_ir_values kiln_ir_results(const kiln_ir *ir, kiln_ir_op *op);
/* Its default if it is absent, or NULL. */
KILN_API kiln_ir_attr *kiln_ir_attribute(const kiln_ir *ir, kiln_ir_op *op, const char *name);
KILN_API kiln_ir_attrs kiln_ir_attributes(const kiln_ir *ir, kiln_ir_op *op);
KILN_API kiln_ir_blocks kiln_ir_successors(const kiln_ir *ir, kiln_ir_op *op);
KILN_API size_t kiln_ir_region_count(const kiln_ir *ir, kiln_ir_op *op);
/* Or NULL, past the region's last block. */
KILN_API kiln_ir_block *kiln_ir_block_at(const kiln_ir *ir, kiln_ir_op *op, size_t region,
                                         size_t index);

KILN_API kiln_ir_ops kiln_ir_block_ops(const kiln_ir *ir, kiln_ir_block *block);
KILN_API kiln_ir_value *kiln_ir_argument(const kiln_ir *ir, kiln_ir_block *block, size_t index);
KILN_API kiln_ir_values kiln_ir_arguments(const kiln_ir *ir, kiln_ir_block *block);

KILN_API kiln_ir_type *kiln_ir_type_of(const kiln_ir *ir, kiln_ir_value *value);
/* The op whose result it is, if `name` picks that; or NULL. */
KILN_API kiln_ir_op *kiln_ir_definer(const kiln_ir *ir, kiln_ir_value *value, const char *name);
/* What it is known to be, or NULL. */
KILN_API kiln_ir_attr *kiln_ir_constant(const kiln_ir *ir, kiln_ir_value *value);
/* One for each use, in no promised order. */
KILN_API kiln_ir_ops kiln_ir_users(const kiln_ir *ir, kiln_ir_value *value);

/* ---- Building and editing ---- */

/* These move the cursor. The first two also give new ops the location of `op`. A pattern starts
 * before its op, and a pass at the end of the module. */
KILN_API void kiln_ir_before(kiln_ir *ir, kiln_ir_op *op);
KILN_API void kiln_ir_after(kiln_ir *ir, kiln_ir_op *op);
KILN_API void kiln_ir_at_end(kiln_ir *ir, kiln_ir_block *block);
/* Where in the host's own source new ops come from. Errors and traps point there. */
KILN_API void kiln_ir_locate(kiln_ir *ir, const char *file, uint32_t line, uint32_t column);

/* An op as its generic form has it, `operandSegmentSizes` included where that form needs it. */
typedef struct kiln_ir_state {
    size_t size; /* sizeof(kiln_ir_state) */
    const char *name;
    kiln_ir_values operands;
    kiln_ir_types results; /* may be left out if the op's definition implies them */
    kiln_ir_attrs attributes;
    kiln_ir_blocks successors;
    size_t region_count; /* may be left out if the op has a fixed number */
} kiln_ir_state;

/* Builds an op at the cursor, and checks the number and types of its parts at once. Its regions are
 * empty, but for the body that a named linalg op implies. */
KILN_API kiln_ir_op *kiln_ir_build(kiln_ir *ir, const kiln_ir_state *state);
/* At the end of the region. */
KILN_API kiln_ir_block *kiln_ir_add_block(kiln_ir *ir, kiln_ir_op *op, size_t region,
                                          kiln_ir_types arguments);
/* Copies all but the block's terminator to the cursor, with `arguments` for the block's own, and
 * returns what the terminator's operands have become. */
KILN_API kiln_ir_values kiln_ir_copy_block(kiln_ir *ir, kiln_ir_block *block,
                                           kiln_ir_values arguments);

/* To the cursor. */
KILN_API void kiln_ir_move(kiln_ir *ir, kiln_ir_op *op);
/* All the blocks of one region, to the end of another. */
KILN_API void kiln_ir_move_blocks(kiln_ir *ir, kiln_ir_op *from, size_t from_region, kiln_ir_op *to,
                                  size_t to_region);

/* With all that it holds. Its results must be unused, except in a conversion: there it is enough
 * that each use is gone by the end, and until then a result still answers kiln_ir_type_of,
 * kiln_ir_users and kiln_ir_replace_uses. */
KILN_API void kiln_ir_erase(kiln_ir *ir, kiln_ir_op *op);
/* In a conversion, these two bridge a change of type with a cast. The first also erases `op`. The
 * second leaves a use by the op that defines `replacement`. */
KILN_API void kiln_ir_replace(kiln_ir *ir, kiln_ir_op *op, kiln_ir_values replacements);
KILN_API void kiln_ir_replace_uses(kiln_ir *ir, kiln_ir_value *value, kiln_ir_value *replacement);

KILN_API void kiln_ir_set_operand(kiln_ir *ir, kiln_ir_op *op, size_t index, kiln_ir_value *value);
/* A NULL `value` removes it. */
KILN_API void kiln_ir_set_attribute(kiln_ir *ir, kiln_ir_op *op, const char *name,
                                    kiln_ir_attr *value);
/* For an argument of a func.func, these three change the function's type too, but not its calls. */
KILN_API void kiln_ir_set_type(kiln_ir *ir, kiln_ir_value *value, kiln_ir_type *type);
KILN_API kiln_ir_value *kiln_ir_add_argument(kiln_ir *ir, kiln_ir_block *block, kiln_ir_type *type);
KILN_API void kiln_ir_erase_argument(kiln_ir *ir, kiln_ir_value *argument);

#ifndef __cplusplus
/* KILN_BUILD_VALUE(ir, "arith.addf", .operands = KILN_VALUES(a, b)) */
#define KILN_BUILD(ir, ...)                                                                        \
    kiln_ir_build(ir, &(kiln_ir_state){.size = sizeof(kiln_ir_state), .name = __VA_ARGS__})
#define KILN_BUILD_VALUE(ir, ...) kiln_ir_result(ir, KILN_BUILD(ir, __VA_ARGS__), 0)

#define KILN_LIST(List, Item, ...)                                                                 \
    ((List){(Item const[]){__VA_ARGS__}, sizeof((Item const[]){__VA_ARGS__}) / sizeof(Item)})
#define KILN_VALUES(...) KILN_LIST(kiln_ir_values, kiln_ir_value *, __VA_ARGS__)
#define KILN_TYPES(...) KILN_LIST(kiln_ir_types, kiln_ir_type *, __VA_ARGS__)
#define KILN_BLOCKS(...) KILN_LIST(kiln_ir_blocks, kiln_ir_block *, __VA_ARGS__)
/* KILN_ATTRS({"value", attr}, {"other", attr}) */
#define KILN_ATTRS(...) KILN_LIST(kiln_ir_attrs, kiln_ir_named, __VA_ARGS__)
#endif

/* ---- Patterns and their drivers ----
 * A hook runs on the thread that is compiling, and on several at once if loads overlap. It borrows
 * `ir` until it returns. An error that it returns ends the work. */

/* A KILN_INVALID_IR at `op`, or if that is NULL where new ops come from, for a hook to return.
 * Never NULL. */
KILN_API KILN_MUST_USE KILN_PRINTF(3) kiln_error *kiln_ir_fail(const kiln_ir *ir, kiln_ir_op *op,
                                                               const char *format, ...);
/* Says why a pattern, which must not have edited, does not apply. Returns NULL for it to return. */
KILN_API KILN_MUST_USE KILN_PRINTF(2) kiln_error *kiln_ir_decline(kiln_ir *ir, const char *format,
                                                                  ...);

/* A pattern has fired if it has edited. Those for one op are tried in their order. */
typedef struct kiln_pattern {
    size_t size; /* sizeof(kiln_pattern) */
    const char *name;
    const char *op; /* the name of the ops that it is tried on; NULL: all */
    kiln_error *(*rewrite)(void *user, kiln_ir *ir, kiln_ir_op *op);
    void *user;
} kiln_pattern;

/* The three drivers verify the module before and after. They are for a pass, or for outside any
 * hook. Patterns that go on firing are stopped and named, with KILN_LIMIT. */

/* Applies patterns, folds, and erases what is dead, until nothing changes. Each pattern must leave
 * the module valid. Failure: what was rewritten by then stays. */
KILN_API KILN_MUST_USE kiln_error *kiln_ir_rewrite(kiln_ir *ir, const kiln_pattern *patterns,
                                                   size_t count);
/* Runs "canonicalize", "cse", "inline", "symbol-dce" or a dialect's pass. Failure: as above. */
KILN_API KILN_MUST_USE kiln_error *kiln_ir_run_pass(kiln_ir *ir, const char *name);

typedef enum kiln_legality {
    KILN_LEGAL = 1,
    KILN_ILLEGAL = 2,
    KILN_RETYPED = 3 /* legal, with its types converted in place: for scf.for and its like */
} kiln_legality;

typedef struct kiln_target {
    size_t size;      /* sizeof(kiln_target) */
    const char *name; /* of an op, or of a dialect for those of its ops that have no row */
    kiln_legality legality;
    /* May be NULL. Has the last word, and is asked again after edits. `*is_legal` starts as what
     * `legality` says, which may then be left out for KILN_ILLEGAL. */
    kiln_error *(*is_legal)(void *user, const kiln_ir *ir, kiln_ir_op *op, bool *is_legal);
    void *user;
} kiln_target;

typedef struct kiln_conversion {
    size_t size; /* sizeof(kiln_conversion) */
    const kiln_target *targets;
    size_t target_count;
    const kiln_pattern *patterns;
    size_t pattern_count;
    /* May be NULL. Sets `*out` to what `type` becomes, which must itself stay as it is. If it
     * sets nothing, it is asked about the type's elements, inputs and results. Signatures, calls,
     * returns, branches and their blocks' arguments are converted without patterns. */
    kiln_error *(*convert_type)(void *user, const kiln_ir *ir, kiln_ir_type *type,
                                kiln_ir_type **out);
    bool is_partial; /* ops that no target names may remain, and so may casts */
    void *user;      /* also for each target and pattern whose own is NULL */
} kiln_conversion;

/* Applies patterns to the ops that are not legal, until all are. Old and new types meet in a
 * builtin.unrealized_conversion_cast, and those that cancel are removed at the end.
 * Failure: the module is as it was, and the handles from before are good. */
KILN_API KILN_MUST_USE kiln_error *kiln_ir_convert(kiln_ir *ir, const kiln_conversion *conversion);
/* For a conversion's patterns: what a type becomes, and a value as it is in that type. */
KILN_API kiln_ir_type *kiln_ir_converted_type(kiln_ir *ir, kiln_ir_type *type);
KILN_API kiln_ir_value *kiln_ir_converted(kiln_ir *ir, kiln_ir_value *value);

/* ---- Dialects ---- */

/* An op with none of the first four may do anything, so it is never moved, merged or dropped. */
enum {
    KILN_OP_PURE = 1 << 0,
    KILN_OP_READS = 1 << 1, /* the memory of its memref operands */
    KILN_OP_WRITES = 1 << 2,
    KILN_OP_REGION_EFFECTS = 1 << 3, /* those of the ops within it */
    KILN_OP_MAY_FAIL = 1 << 4,       /* so it must not run where it did not before */
    KILN_OP_CONSTANT = 1 << 5, /* its one result is its attribute `value`; folds are built as it */
    KILN_OP_COMMUTATIVE = 1 << 6,
    KILN_OP_ELEMENTWISE = 1 << 7, /* on tensors it becomes a linalg.generic of itself on scalars */
    KILN_OP_TERMINATOR = 1 << 8,
    KILN_OP_ISOLATED = 1 << 9, /* its regions use no value from outside */
    KILN_OP_SINGLE_BLOCK = 1 << 10,
    KILN_OP_NO_TERMINATOR = 1 << 11
};

/* In these definitions, only `size` and `name` are needed. docs/extending.md has the notation. */
typedef struct kiln_op_def {
    size_t size;      /* sizeof(kiln_op_def) */
    const char *name; /* "my.pick" */
    uint32_t traits;
    const char *operands;   /* "from: ranked-tensor, at: index..." */
    const char *results;    /* "item: element-of(from)" */
    const char *attributes; /* "wrap: bool = false" */
    const char *regions;    /* "body" */
    const char *parents;    /* "my.loop|my.branch": the ops that may hold it directly */
    const char *syntax;     /* "$from `[` $at `]` attr-dict `:` type($from)" */
    /* Runs once all of the above has held. */
    kiln_error *(*verify)(void *user, const kiln_ir *ir, kiln_ir_op *op);
    /* For an op with one result. May set `*value` to one that exists, or else `*constant`. */
    kiln_error *(*fold)(void *user, const kiln_ir *ir, kiln_ir_op *op, kiln_ir_value **value,
                        kiln_ir_attr **constant);
    /* With one of these, an op that no pass lowers becomes a call of it: see kiln_define_function
     * and kiln_define_callback. Arrays come as pointers to descriptors. Operands and results are
     * cast to and from the types of `signature`; with none, all uses must agree in their machine
     * types. */
    kiln_c_function function;
    kiln_callback callback;
    const char *signature;
    void *user;
} kiln_op_def;

/* One of `machine` and `lower` says what the type is to compiled code and to its callers. */
typedef struct kiln_type_def {
    size_t size;         /* sizeof(kiln_type_def) */
    const char *name;    /* "my.point", for !my.point */
    const char *machine; /* "vector<2xf32>" */
    /* For a type with parameters. An error means that they are wrong. */
    kiln_error *(*lower)(void *user, const kiln_ir *ir, kiln_ir_type *type, kiln_ir_type **machine);
    void *user;
} kiln_type_def;

typedef enum kiln_point {
    KILN_BY_NAME = 0,  /* only through kiln_ir_run_pass and `kiln opt --passes` */
    KILN_AT_START = 1, /* on the module as written; only here may public signatures change */
    KILN_BEFORE_BUFFERIZATION = 2, /* after inlining and fusion; the last chance for tensors */
    KILN_AFTER_BUFFERIZATION = 3   /* the last chance for a dialect's ops */
} kiln_point;

/* At each point a dialect's passes run in their order, and before those of older dialects. */
typedef struct kiln_pass_def {
    size_t size; /* sizeof(kiln_pass_def) */
    const char *name;
    kiln_point point;
    kiln_error *(*run)(void *user, kiln_ir *ir); /* needed too */
    void *user;
} kiln_pass_def;

typedef struct kiln_dialect_def {
    size_t size; /* sizeof(kiln_dialect_def) */
    const char *name;
    /* Joins the key of the disk cache, so change it whenever a hook's work changes. NULL turns the
     * engine's cache off. */
    const char *version;
    /* "arith linalg": the dialects whose ops its hooks may build, and whose types it names. */
    const char *depends;
    const kiln_op_def *ops;
    size_t op_count;
    const kiln_type_def *types;
    size_t type_count;
    const kiln_pattern *canonicalizations; /* each for one of its own ops */
    size_t canonicalization_count;
    const kiln_pass_def *passes;
    size_t pass_count;
    void *user; /* for each hook whose own is NULL */
} kiln_dialect_def;

/* Checks and copies the definition, for later loads. An engine takes up to 64.
 * Ownership: each `user` is borrowed until the engine is destroyed. */
KILN_API KILN_MUST_USE kiln_error *kiln_define_dialect(kiln_engine *engine,
                                                       const kiln_dialect_def *dialect);

/* As kiln_add_library, and then calls the library's kiln_plugin_init.
 * Failure: what that had defined by then stays. */
KILN_API KILN_MUST_USE kiln_error *kiln_add_plugin(kiln_engine *engine, const char *path);
/* A plugin defines this; kiln does not. */
KILN_API kiln_error *kiln_plugin_init(kiln_engine *engine);

/* ---- Tracing ---- */

enum {
    KILN_TRACE_HOST_PATTERNS = 1,
    KILN_TRACE_OWN_PATTERNS = 2,
    KILN_TRACE_ALL_PASSES = 4 /* the IR after each */
};

/* A trace of patterns shows each attempt, with the reason if it declined, and ends with the
 * patterns that never ran and why. The text is for people, and may change in any release. */
typedef struct kiln_trace {
    size_t size; /* sizeof(kiln_trace) */
    uint32_t flags;
    const char *passes;        /* NULL, or "cse,my-pass": shows the IR after those */
    kiln_print_callback print; /* NULL: no trace; it must not call kiln */
    void *user;
} kiln_trace;

/* A traced load does not use the cache. NULL, the default: no trace. */
KILN_API KILN_MUST_USE kiln_error *kiln_load_options_set_trace(kiln_load_options *options,
                                                               const kiln_trace *trace);
/* Traces the drivers that are run on `ir`, until this is called again or it is destroyed. Not for a
 * hook. */
KILN_API KILN_MUST_USE kiln_error *kiln_ir_set_trace(kiln_ir *ir, const kiln_trace *trace);

typedef enum kiln_stage {
    KILN_STAGE_MLIR = 1, /* as it was read */
    KILN_STAGE_BUFFERIZED = 2,
    KILN_STAGE_LOWERED = 3, /* the last MLIR */
    KILN_STAGE_LLVM = 4,
    KILN_STAGE_ASSEMBLY = 5
} kiln_stage;

/* Compiles as kiln_load does, but only to give `print` the module's text at that stage. Nothing is
 * loaded, and there are no warnings. `options` may be NULL. Since 0.2. */
KILN_API KILN_MUST_USE kiln_error *kiln_emit(kiln_engine *engine, const char *name,
                                             const char *text, size_t length,
                                             const kiln_load_options *options, kiln_stage stage,
                                             kiln_print_callback print, void *user);

#ifdef __cplusplus
}
#endif
#endif
