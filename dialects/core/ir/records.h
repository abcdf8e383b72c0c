/* Attributes with named fields, such as #stablehlo.channel_handle<handle = 1, type = 0>. A table
 * says what the fields are. The parser and the printer work from it, and so does read_record, which
 * hands them all to a pass as one C struct. */
#pragma once

#include "dialects/core/ir/attributes.h"

/* The comments give the member's C type, and the attribute that holds the value. */
typedef enum FieldKind {
    FIELD_INTEGER,  /* int64_t; an i64 */
    FIELD_INTEGERS, /* Ints; an array<i64> */
    FIELD_BOOL,     /* bool; true or false */
    FIELD_FLOAT,    /* double; an f64 */
    FIELD_TYPE,     /* const Type *; a type, or the string "tf32", which is read as f32 */
    FIELD_ATTR,     /* const Attr *; any */
} FieldKind;

typedef struct Field {
    const char *name;
    FieldKind kind;
    size_t offset; /* of the member */
} Field;

#define FIELD(Struct, member, kind) {#member, kind, offsetof(Struct, member)}

enum { MAX_FIELDS = 12 };

struct RecordDef {
    const char *mnemonic; /* "stablehlo.dot" in #stablehlo.dot<...> */
    Field fields[MAX_FIELDS];
    bool omits_zeros; /* a field that is 0 or empty may be left out of the text, and is in print */
    /* Both or neither: what is between the angle brackets, if it is not `name = value, ...`. */
    Status (*parse)(Parser *parser, const Attr **out);
    void (*print)(Printer *printer, const Attr *record);
};

size_t field_count(const RecordDef *def);
/* What an omitted field holds; NULL for one that cannot be omitted. */
const Attr *zero_field(Context *context, const RecordDef *def, size_t index);
/* `values` has one for each field, in the table's order. */
const Attr *record_attr(Context *context, const RecordDef *def, Attrs values);
/* Sets the members of the struct at `out`, unless `record` is NULL. */
void read_record(const Attr *record, void *out);
/* NULL where there is none. */
const RecordDef *find_record(Registry registry, Text mnemonic);
