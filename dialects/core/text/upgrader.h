/* What the parser asks about text that is not today's MLIR, or not in kiln's scope. The answers are
 * data, so the parser knows no dialect. */
#pragma once

#include "dialects/core/text/parser.h"

/* One way in which an op was once written. Several may share a name: each is tried in turn, after
 * today's form, until one reads as far as the op's end or its first region. */
typedef struct Spelling {
    const char *name;
    /* The op that it is read as. With 0 it is read as an unregistered op, for `rewrite` to replace.
     */
    OpCode code;
    /* Its custom form, as a syntax string over today's row or as a hook; with neither, today's. */
    const char *syntax;
    Status (*parse)(Parser *parser, OpState *state);
    /* Runs once the whole text is read, inner ops first, on IR that is not verified. In a spelling
     * that differs from today's in nothing else, it runs on every op of that name. */
    Status (*rewrite)(Op *op, const char *detail);
    const char *detail;
} Spelling;

/* A case of an enum that has been renamed. */
typedef struct OlderKeyword {
    const char *enum_name, *keyword, *today;
} OlderKeyword;

/* A dialect whose ops, types, enums and records are read as their namesakes in another. */
typedef struct RenamedDialect {
    const char *name, *today;
} RenamedDialect;

/* For a spelling's hook: reads the op by a syntax string over today's row. */
MUST_USE Status parse_by_older_syntax(Parser *parser, const char *text);

/* A dialect, or one op, that kiln does not compile. */
typedef struct Foreign {
    const char *name;
    const char *advice; /* the way forward, or NULL */
    enum {
        FOREIGN_OPS,        /* are refused; its types and attributes are kept */
        FOREIGN_ATTRIBUTES, /* are refused too */
        FOREIGN_SCRIPT,     /* its ops say how to compile the others, and are skipped */
    } kind;
} Foreign;

struct Upgrader {
    const Spelling *spellings;               /* ends with a NULL name */
    const Foreign *foreign;                  /* likewise */
    const OlderKeyword *keywords;            /* likewise */
    const RenamedDialect *renamed;           /* likewise */
    const char *optional_prefix;             /* of the names of spellings */
    const struct Encoding *const *encodings; /* in bytecode; ends with NULL */
    /* Today's form of an attribute that a row names; often the attribute itself. */
    const Attr *(*upgrade_attr)(const OpInfo *info, const Part *part, const Attr *attr);
};
