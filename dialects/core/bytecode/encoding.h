/* How a dialect's types, attributes and ops are stored in bytecode, and the means to read them.
 *
 * A decoder that has failed stays failed. Its reads then give 0, empty text, the type `none` or the
 * attribute `unit`, so the code that reads needs no check after each step. */
#pragma once

#include "dialects/core/bytecode/bytecode.h"

typedef struct Decoder Decoder;

/* One kind of type or attribute. It is given in one of four ways:
 *
 * - `spelling` is its text, which the parser then reads and checks. `$0` to `$9` stand for the
 *   stored fields, and what is between backticks is left out if the field in it is empty. `fields`
 *   has a letter for each field, after `*` for a list of them, or `?` for an optional attribute:
 *
 *       i  a signed integer     t  a type            n  an attribute, without `#dialect.`
 *       d  the same, or `?`     a  an attribute      o  what is between an attribute's < and >
 *       x  a `d` and then "x"   s  a quoted string   O  the same, with the brackets
 *
 * - `spell` writes that text, where it is too irregular for `spelling`.
 * - `mnemonic` names an enum or a record, which is stored as its value or as its fields in order.
 * - `read_attr` or `read_type` makes it directly. */
typedef struct StoredForm {
    const char *spelling, *fields;
    void (*spell)(Decoder *d, Buffer *out);
    const char *mnemonic;
    const Attr *(*read_attr)(Decoder *d);
    const Type *(*read_type)(Decoder *d);
} StoredForm;

/* Indexed by the number that a stored type or attribute starts with. */
typedef struct StoredForms {
    const StoredForm *items;
    size_t count;
} StoredForms;

#define FORMS(array) {array, COUNT_OF(array)}

/* An op's properties are stored as the attributes of its row, sorted by name. This says what they
 * are where the row does not. `properties` has their names, with spaces between, in stored order:
 *
 *     name   an attribute         name:flag  a byte, which makes a unit attribute if it is set
 *     name?  an optional one      name:list  an optional integer, which makes a list of one
 *     :i32   a dropped integer    name:i32   an integer of that width, which is left out if 0 */
typedef struct PropertyList {
    const char *ops;        /* their names without the dialect's, with spaces between */
    const char *properties; /* NULL if the row does say */
    bool is_older; /* an earlier release's, which is used if the count of properties fits it */
} PropertyList;

typedef struct Encoding {
    const char *dialect;
    StoredForms types, attributes;
    const PropertyList *layouts; /* ends with NULL `ops`; may be NULL */
    /* The other fields are for a dialect that is a versioned copy of another. Every property of its
     * ops is stored, so none is optional. */
    /* The op that one of its own stands for; NULL if it is not known. */
    const char *(*todays_op)(Context *context, const char *name);
    void (*upgrade_attributes)(const OpInfo *info, NamedAttrList *attributes);
    /* Runs once all is read, on IR that is not verified. */
    void (*upgrade_module)(Op *root);
} Encoding;

/* The first layout in `layouts` for the op of that name, which has no dialect; or NULL. */
const PropertyList *find_layout(const PropertyList *layouts, const char *name);

Context *decoder_context(const Decoder *d);
/* Fails, at the byte that is being read. */
PRINTF_LIKE(2, 3) void malformed(Decoder *d, const char *format, ...);
/* Counts a dense attribute of that type, written out, toward the limit on what the file stands for.
 * False on a failure. */
bool spend_on_elements(Decoder *d, const Type *type);

uint8_t read_byte(Decoder *d);
uint64_t read_unsigned(Decoder *d);
int64_t read_signed(Decoder *d);
/* The length of a list, each of whose items takes a byte at least. */
size_t read_count(Decoder *d);
/* In scratch memory. */
Ints read_integers(Decoder *d);
const Attr *read_attr(Decoder *d);
const Type *read_type(Decoder *d);
/* A type as an attribute, in which tf32 is the string "tf32". */
const Attr *read_type_attr(Decoder *d);
/* An integer or float of that type. */
const Attr *read_number(Decoder *d, const Type *type);
/* Appends the text of the next fields, by a form's `spelling` and `fields`. */
void spell_fields(Decoder *d, const char *spelling, const char *fields, Buffer *out);

/* The builtin dialect's forms that others have too. */
const Attr *read_array_attr(Decoder *d);
const Attr *read_dictionary_attr(Decoder *d);
const Attr *read_string_attr(Decoder *d);
const Attr *read_number_attr(Decoder *d);
const Attr *read_dense_attr(Decoder *d);
const Type *read_function_type(Decoder *d);
/* For what has no bearing on the program, such as debug information. Ops lose such attributes. */
const Attr *read_ignored_attr(Decoder *d);
