/* What the dialect's own files share: the data in a structured op's row, and the rows' hooks. */
#pragma once

#include "dialects/linalg/linalg.h"

/* Where an op's loops and maps come from. An `indexing_maps` attribute overrides the maps. */
typedef enum Family {
    FAMILY_GENERIC,   /* attributes */
    FAMILY_CONTRACT,  /* an attribute; the loops that the output lacks are reductions */
    FAMILY_SPELT,     /* the row's `loops` and `maps` */
    FAMILY_POINTWISE, /* a loop for each dimension of the output */
    FAMILY_MAP,       /* likewise */
    FAMILY_REDUCE,
    FAMILY_TRANSPOSE,
    FAMILY_BROADCAST,
} Family;

typedef enum BodyKind {
    BODY_WRITTEN,   /* by the user */
    BODY_FORWARD,   /* x */
    BODY_CONVERT,   /* x, in the output's type */
    BODY_FUNCTION,  /* f(x...) */
    BODY_PRODUCT,   /* out + x * y */
    BODY_QUANTIZED, /* out + (x - x0) * (y - y0) */
    BODY_POOL,      /* f(out, x) */
    BODY_RANDOM,
} BodyKind;

/* In the order of linalg.elementwise's `kind`. */
typedef enum ElementFunction {
    FN_EXP,
    FN_LOG,
    FN_ABS,
    FN_CEIL,
    FN_FLOOR,
    FN_NEGF,
    FN_RECIPROCAL,
    FN_ROUND,
    FN_SQRT,
    FN_RSQRT,
    FN_SQUARE,
    FN_TANH,
    FN_ERF,
    FN_ADD,
    FN_SUB,
    FN_MUL,
    FN_DIV,
    FN_DIV_UNSIGNED,
    FN_MAX_SIGNED,
    FN_MIN_SIGNED,
    FN_MAX_UNSIGNED,
    FN_MIN_UNSIGNED,
    FN_POWF,
    FN_SELECT,
    FN_BY_KIND,
} ElementFunction;

/* `loops` has a letter for each loop, in upper case for a reduction. `maps` spells each operand's
 * dimensions with those letters, and has commas between operands. The n-th `[hH]` in it is a
 * window: h * strides[n] + H * dilations[n]. */
typedef struct Form {
    Family family;
    BodyKind body;
    ElementFunction function;
    const char *loops, *maps;
} Form;

static inline const Form *form_of(const OpInfo *info) { return info->def->data; }

enum { ITERATOR_PARALLEL, ITERATOR_REDUCTION };
enum { CAST_SIGNED, CAST_UNSIGNED };

extern const EnumDef iterator_enum, elementwise_kind_enum;

/* What the body sees of an operand. */
static inline const Type *body_type(const Type *operand) {
    return is_array(operand) ? operand->element : operand;
}
/* A block that takes an element of each operand, at the end of `region`. */
Block *add_body(Context *context, Region *region, Types operands);
/* The types of the tensors among `outputs`, in scratch memory. */
Types tensor_types(Context *context, Types outputs);
const Attr *maps_attr(Context *context, const AffineMap *maps, size_t count);
/* The maps in a FAMILY_SPELT row, in scratch memory. */
const AffineMap *spelt_maps(const OpInfo *info, NamedAttrs attributes);
/* The `indexing_maps` that the custom form leaves out, though the generic form must have them;
 * NULL for an op that has no such default. */
const Attr *usual_maps(const OpInfo *info, size_t input_count, const Type *output);

static inline bool has_part(const OpInfo *info, const char *name) {
    return find_part(info, text_of(name)) != NULL;
}
/* NULL if it is absent, or if the row does not have it and so it means nothing. */
static inline const Attr *own_attr(const OpInfo *info, NamedAttrs attributes, const char *name) {
    const Attr *attr = find_named(attributes, name);
    return attr && has_part(info, name) ? attr : NULL;
}

/* An error unless the op's implied body takes these numbers of inputs and outputs. */
Status check_operand_counts(const OpState *state, size_t inputs, size_t outputs);
/* Fills `region` for the op of that `info`, `location` and `attributes`. */
Status build_implied_body(const OpState *state, Types inputs, Types outputs, Region *region);

Status parse_generic(Parser *parser, OpState *state);
void print_generic(Printer *printer, const Op *op);
Status parse_named(Parser *parser, OpState *state);
void print_named(Printer *printer, const Op *op);
/* For map, reduce, transpose and broadcast, whose results go unwritten. */
Status parse_primitive(Parser *parser, OpState *state);
void print_primitive(Printer *printer, const Op *op);

Status verify_structured(const Op *op);
Status verify_in_structured_body(const Op *op);
Status verify_softmax(const Op *op);
Status verify_tiling(const Op *op);
/* An error unless the attribute lists different dimensions below `rank`. */
Status verify_dimension_list(const Op *op, const char *name, size_t rank);
/* An error unless all arrays are tensors or all are memrefs, with a result for each tensor output.
 */
Status verify_destinations(const Op *op);

enum { LINALG_PATTERN_COUNT = 4 };
extern const Pattern linalg_patterns[LINALG_PATTERN_COUNT];
