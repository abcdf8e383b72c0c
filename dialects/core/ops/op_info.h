/* A row of the op table as one context has read it. Rows are read on first use. */
#pragma once

#include "dialects/core/ops/op_def.h"

typedef enum PartKind {
    PART_OPERAND,
    PART_RESULT,
    PART_ATTRIBUTE,
    PART_REGION,
    PART_SUCCESSOR,
    PART_KIND_COUNT,
} PartKind;

typedef enum Arity { ARITY_ONE, ARITY_OPTIONAL, ARITY_ANY } Arity;

typedef struct Part {
    const char *name; /* interned */
    PartKind kind;
    size_t position;           /* among the op's parts of its kind */
    Arity arity;               /* an attribute with a default is optional */
    LIST(const Rule *) rules;  /* one of which must hold; none for an enum, region or successor */
    const struct Part *source; /* what the one rule derives its type from, or NULL */
    const EnumDef *enum_def;
    const char *default_text;
} Part;

typedef struct Parts {
    Part *items;
    size_t count;
    size_t variable_count; /* those whose arity is not ARITY_ONE */
} Parts;

struct OpInfo {
    Context *context;
    const char *name;       /* interned */
    OpCode code;            /* 0 if unregistered */
    const Dialect *dialect; /* NULL if unregistered */
    const OpDef *def;       /* an empty row if unregistered */
    Parts parts[PART_KIND_COUNT];
    bool has_segments;     /* its ops record how many operands each group has */
    const char *row_error; /* what is wrong with the row; NULL for a sound one */
    struct Syntax *syntax; /* the syntax string, compiled on first use */
};

const OpInfo *op_info(Context *context, OpCode code);
/* NULL if no dialect has that op. */
const OpInfo *find_op_info(Context *context, Text name);
const OpInfo *unregistered_op_info(Context *context, Text name);

/* All return NULL where there is none. */
const Dialect *find_dialect(Registry registry, Text name);
const EnumDef *find_enum_by_mnemonic(Registry registry, Text mnemonic);
const Part *find_part(const OpInfo *info, Text name);

/* Where a group lies among `total` operands, results, regions or successors. `segments` is NULL
 * unless the op has them. */
typedef struct Range {
    size_t first, count;
} Range;

Range group_range(const Parts *parts, const uint32_t *segments, size_t total, size_t group);
