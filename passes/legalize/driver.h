/* Legalizes the frontends' dialects. Each function is read once, in order, and a new body is built
 * beside the old one, which is never edited. A small callee is inlined by reading it in place.
 *
 * To lower an op, write a function and add a row for it to its file's table. A new file's table is
 * declared below and listed in driver.c.
 *
 * A lowered value is signless, and a scalar where the tensor had rank 0. A tuple is its members in
 * order, a token is nothing, and TOSA's shapes and quantized types are what held_type() says. The
 * op that is being read still has the types as written. */
#pragma once

#include "dialects/chlo/chlo.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/tosa/tosa.h"
#include "passes/legalize/reductions.h"
#include "passes/target.h"

typedef struct Legalizer {
    Builder *b; /* where the new ops go */
    Op *module;
    const Target *target;
    Symbols symbols;
    Map rows;          /* by OpInfo, and by a custom call's interned target */
    Map values;        /* from a value as written to what it has become */
    Map functions;     /* what functions.c knows of each */
    Map rng_counters;  /* by module */
    OpList needed;     /* the functions that stay */
    size_t depth;      /* of the blocks that are being read */
    size_t ops_left;   /* that inlining may still add */
    size_t steps_left; /* ops that may still be read; nested regions can multiply them */
} Legalizer;

/* One element of an elementwise op. */
typedef struct Element {
    Builder *b;
    const Op *op;
    const Type *type, *result; /* the last operand's and the result's elements, with their signs */
    Value *x, *y, *z;          /* the operands; NULL past the last */
} Element;

/* A row sets `one`, `many`, or what an elementwise op needs. `in` holds the lowered operands. The
 * driver casts each result to its type, and makes a scalar of a tensor of rank 0. A lowering that
 * fails reports an error, as with op_unsupported, and returns anything. */
typedef struct Legalization {
    OpCode code;
    const char *target; /* if `code` is STABLEHLO_CUSTOM_CALL; the row with none takes the rest */
    Value *(*one)(Legalizer *l, const Op *op, Values in);
    Values (*many)(Legalizer *l, const Op *op, Values in);

    /* The scalar op for each kind of element, and a function for the kinds that have none. It
     * returns NULL for a type that it does not take. */
    OpCode on_signed, on_unsigned, on_float, on_complex;
    Value *(*element)(const Element *e);
    bool needs_f32; /* narrower floats are widened first, and the result is rounded once */
    OpCode twin;    /* in place of these: another op, whose elements it computes alike */
} Legalization;

/* Each ends with a row of zeros. */
extern const Legalization contraction_lowerings[], control_lowerings[], custom_call_lowerings[],
    elementwise_lowerings[], reducer_lowerings[], shape_lowerings[], slice_lowerings[],
    sort_lowerings[], algebra_lowerings[], random_lowerings[], tosa_arithmetic_lowerings[],
    tosa_layout_lowerings[], tosa_module_lowerings[], tosa_window_lowerings[];

/* driver.c */

/* These never give NULL: after an error they give poison, so one check at the end is enough. */
Values legalize_block(Legalizer *l, const Block *block, Values arguments);
/* A region of scalars, such as a reducer, to be built wherever the kernel is applied. */
ScalarBody region_kernel(Legalizer *l, const Op *op, size_t region);
ScalarBody block_kernel(Legalizer *l, const Block *block);
/* What the elementwise op `code` gives for `in`, with the types and attributes of `op`. */
Value *lower_elementwise(Legalizer *l, OpCode code, const Op *op, Values in);

/* For reading a block piece by piece. */
void bind_values(Legalizer *l, Values written, Values lowered);
void legalize_op(Legalizer *l, const Op *op);
/* All but the terminator. False after an error, when their results are not to be asked for. */
bool legalize_ops(Legalizer *l, const Block *block);
Values lowered_values(Legalizer *l, Values written);
/* Builds the blocks of a region whose op is of another dialect. */
void lower_foreign_region(Legalizer *l, const Region *from, Region *to);

bool is_frontend_op(const Op *op);
/* Flat lists. A boundary, such as a signature, keeps signs and tensors of rank 0. */
Types boundary_types(Context *context, Types written);
Types lowered_types(Context *context, Types written);
Values from_boundary(Builder *b, Values values);
Values to_boundary(Builder *b, Values lowered, Types boundary);

static inline Types result_types_of(const Op *op) {
    return lowered_types(context_of(op), types_of(op->results));
}
/* With its sign. */
static inline const Type *operand_element(const Op *op, size_t index) {
    return element_of(held_type(type_of(op->operands.items[index])));
}
static inline const Type *result_element(const Op *op) {
    return element_of(held_type(type_of(result_of(op))));
}

/* A dense attribute or a resource, without its sign. */
Value *constant_array(Builder *b, const Attr *elements);
Value *scalar_constant(Builder *b, const Attr *value, const Type *type);
/* Traps where a size that the program computed is below `least`, and goes on as if it were that.
 * `what` is "a stride" or the like. */
void require_at_least(Legalizer *l, MixedList *sizes, int64_t least, const char *what);

/* functions.c */

/* Inlines or calls the function that has `name`. */
Values legalize_call(Legalizer *l, const Op *op, const Attr *name, Values in);
/* Refuses an op whose module has more than one in the attribute `count`. */
Status check_single(const Op *op, const char *count);
/* Keeps the functions that an op's attributes name. */
void keep_named_functions(Legalizer *l, const Op *op);

/* control.c */

/* For an op whose regions are a condition and a body, which take what it carries. */
Values legalize_while(Legalizer *l, const Op *op, Values in);
/* A region's results, with the op's types. Its block takes `arguments`, or none. */
Values lower_branch(Legalizer *l, const Op *op, size_t region, Values arguments);
/* Runs the op's first region or its second. */
Values branch_on(Legalizer *l, const Op *op, Value *takes_first, Values arguments);

/* tosa/module.c */

/* Gives TOSA's values the shapes that their operands imply, and lists its variables. */
Status prepare_tosa(Op *module, OpList *variables);
void replace_tosa_variable(Op *variable);
