/* The decoder's state, and what its files share. */
#pragma once

#include "dialects/core/bytecode/encoding.h"
#include "dialects/core/text/reader.h"

/* The first version of the format that has each. */
enum {
    WITH_DIALECT_VERSIONS = 1,
    WITH_REGION_SECTIONS = 2,
    WITH_USE_ORDERS = 3,
    WITH_OPTIONAL_LOCATIONS = 4,
    WITH_PROPERTIES = 5,
    WITH_SPARSE_SEGMENTS = 6,
    NEWEST_VERSION = 6,
};

typedef enum SectionId {
    SECTION_STRINGS,
    SECTION_DIALECTS,
    SECTION_ENTRIES,
    SECTION_ENTRY_SIZES,
    SECTION_OPS,
    SECTION_RESOURCES,
    SECTION_RESOURCE_SIZES,
    SECTION_DIALECT_VERSION,
    SECTION_PROPERTIES,
    SECTION_COUNT,
} SectionId;

typedef struct StoredDialect {
    Text name;
    const Encoding *encoding; /* NULL if kiln has none */
    bool has_ops;
} StoredDialect;

/* An item of the file's list of op names. The later fields are filled in on its first use. */
typedef struct StoredOp {
    const StoredDialect *dialect;
    Text short_name;
    bool has_dictionary; /* as its properties, since the writer did not know the op */
    const char *full_name;
    const OpName *name;
    const OpInfo *info;                /* NULL in a transform script */
    LIST(struct Properties *) layouts; /* the last is today's */
} StoredOp;

/* How much a type or an attribute stands for, with all that it refers to written out. */
typedef struct Expansion {
    size_t depth, size;
} Expansion;

/* A type or an attribute, which is read on its first use. */
typedef struct StoredEntry {
    Text bytes;
    const StoredDialect *dialect;
    bool is_text, is_begun;
    const Type *type;
    const Attr *attr;
    Expansion expansion;
} StoredEntry;

typedef struct StoredEntries {
    StoredEntry *items;
    size_t count;
} StoredEntries;

struct Decoder {
    Context *context;
    Arena *scratch;
    Parser *parser;
    Status status;
    Text in; /* what is left of the section or the entry that is being read */
    uint64_t version;
    Location location; /* of the op that is being read */
    size_t budget;     /* what is left of the bytes that the file may stand for */

    LIST(Text) strings, properties, resource_keys;
    LIST(StoredDialect) dialects;
    LIST(StoredOp) ops;
    StoredEntries attributes, types;

    size_t depth;        /* of the entries that are being read */
    Expansion expansion; /* of what the innermost of them has referred to so far */
    const Attr *ignored;
};

/* primitives.c */
/* Fails with an error that has been worded, if it is one. It gets the op's location if it has none.
 */
bool succeeds(Decoder *d, Status status);
/* At the op that is being read. */
PRINTF_LIKE(3, 4) void refuse(Decoder *d, Status status, const char *format, ...);
Location byte_location(const Decoder *d);
/* Takes bytes from the budget. */
bool spend(Decoder *d, size_t bytes);
Text read_bytes(Decoder *d, uint64_t length);
Text read_blob(Decoder *d);
/* An integer whose lowest bit is a flag. */
uint64_t read_flagged(Decoder *d, bool *flag);
/* `count`, if the bytes that are left could hold that many items. */
size_t checked_count(Decoder *d, uint64_t count);
/* Whether there is such an item in a list of `count`, which are called `what`. */
bool has_item(Decoder *d, uint64_t index, size_t count, const char *what);
Text string_at(Decoder *d, uint64_t index);
Text read_string(Decoder *d);
/* Reads an alignment, which it returns. skip_padding then goes on to a multiple of it. */
uint32_t read_alignment(Decoder *d);
void skip_padding(Decoder *d, uint32_t alignment);
Text read_section(Decoder *d, uint8_t *id);
/* Fails unless all of `what` has been read. */
void expect_no_more(Decoder *d, const char *what);

/* entries.c */
const Attr *attr_entry(Decoder *d, uint64_t index);
const Type *type_entry(Decoder *d, uint64_t index);
/* NULL if it is absent. */
const Attr *read_optional_attr(Decoder *d);
/* NULL, and a failure, if the attribute is of another kind. */
const Attr *read_attr_of_kind(Decoder *d, AttrKind kind, const char *what);
const Attr *read_location(Decoder *d);

/* forms.c */
const Attr *read_by_mnemonic(Decoder *d, const char *mnemonic);

/* builtin.c */
extern const Encoding builtin_encoding;

/* properties.c */
/* Appends the op's properties to `attributes`, or sets `*others` if it is unregistered. */
void read_properties(Decoder *d, StoredOp *op, Text stored, NamedAttrList *attributes,
                     const Attr **others);

/* ops.c */
void read_ops(Decoder *d, Block *block);
