/* Attributes. Each is uniqued in its context, so equal attributes are equal pointers. */
#pragma once

#include "dialects/core/ir/affine.h"
#include "dialects/core/ir/numbers.h"

/* The comments name the fields that each kind uses. */
typedef enum AttrKind {
    ATTR_UNIT,
    ATTR_INTEGER,     /* type, bits; `true` and `false` are of type i1 */
    ATTR_FLOAT,       /* type, bits */
    ATTR_STRING,      /* text; type, rarely */
    ATTR_SYMBOL,      /* text: @text; items: the nested references after it */
    ATTR_TYPE,        /* type */
    ATTR_ARRAY,       /* items */
    ATTR_DICTIONARY,  /* entries, sorted by name */
    ATTR_DENSE_ARRAY, /* type of the elements, ints (a float's bits): array<i64: ...> */
    ATTR_DENSE,       /* type, data: one element if all are equal, else all, in machine form;
 text: what was between sparse< and >, if it was written so */
    ATTR_RESOURCE,    /* type, text: the key into the context's resources */
    ATTR_AFFINE_MAP,  /* map */
    ATTR_INTEGER_SET, /* map, ints: 1 where a constraint is an equality */
    ATTR_STRIDED,     /* ints: the offset, then the strides */
    ATTR_ENUM,        /* enum_def, bits */
    ATTR_RECORD,      /* record_def, text: its mnemonic, items: its fields; see records.h */
    ATTR_LOCATION,    /* text: what is between loc( and ); items[0], ints: the first file, line
                         and column in it, if it has them */
    ATTR_OPAQUE,      /* text: dialect.name<...> without the `#`; type, rarely */
} AttrKind;

/* An attribute that is one of a few keywords, or a set of them. */
typedef struct EnumDef {
    const char *name;     /* what op rows call it */
    const char *mnemonic; /* "vector.kind" in #vector.kind<add>; NULL if it is kept as an integer */
    uint32_t width;       /* of that integer */
    bool is_bit_set;
    const struct EnumCase {
        const char *keyword; /* NULL ends the list */
        uint32_t value;
    } *cases;
    bool is_bare; /* it has no angle brackets: #index<cmp_predicate eq>, and `eq` in an op's text */
} EnumDef;

typedef struct RecordDef RecordDef;

typedef struct Attrs {
    const Attr *const *items;
    size_t count;
} Attrs;

typedef struct NamedAttr {
    const char *name; /* interned, once in an op or a dictionary */
    const Attr *value;
} NamedAttr;

typedef struct NamedAttrs {
    const NamedAttr *items;
    size_t count;
} NamedAttrs;

typedef LIST(const Attr *) AttrList;
typedef LIST(NamedAttr) NamedAttrList;

#define ATTRS(...)                                                                                 \
    ((Attrs){(const Attr *const[]){__VA_ARGS__}, COUNT_OF(((const Attr *const[]){__VA_ARGS__}))})
#define ATTRS_OF(list) ((Attrs){(list).items, (list).count})
/* NAMED({"value", attr}, {"other", attr}) */
#define NAMED(...)                                                                                 \
    ((NamedAttrs){(const NamedAttr[]){__VA_ARGS__}, COUNT_OF(((const NamedAttr[]){__VA_ARGS__}))})
#define NAMED_OF(list) ((NamedAttrs){(list).items, (list).count})

struct Attr {
    Context *context;
    AttrKind kind;
    const Type *type;
    Uint128 bits; /* zero above the type's width */
    Text text;    /* interned */
    Text data;
    Ints ints;
    Attrs items;
    NamedAttrs entries;
    AffineMap map;
    const EnumDef *enum_def;
    const RecordDef *record_def;
};

/* The uniqued attribute with the fields of `key`. Copies all that it points at but `data`, which
 * must outlive the context. */
const Attr *attr_get(const Attr *key);

const Attr *unit_attr(Context *context);
const Attr *bool_attr(Context *context, bool value);
/* Wraps `value` to the type's width. */
const Attr *int_attr(const Type *type, Int128 value);
const Attr *i64_attr(Context *context, int64_t value);
const Attr *index_attr(Context *context, int64_t value);
const Attr *float_attr(const Type *type, double value);
/* The integer or float of that type with those bits. */
const Attr *bits_attr(const Type *type, Uint128 bits);
const Attr *string_attr(Context *context, Text text);
const Attr *symbol_attr(Context *context, Text name);
const Attr *type_attr(const Type *type);
const Attr *array_attr(Context *context, Attrs items);
const Attr *dictionary_attr(Context *context, NamedAttrs entries);
const Attr *dense_array_attr(const Type *element, Ints values);
const Attr *i64_array_attr(Context *context, Ints values);
const Attr *map_attr(Context *context, AffineMap map);
const Attr *strided_attr(Context *context, int64_t offset, Ints strides);
/* An ATTR_INTEGER if the enum has no mnemonic. Either way `bits` holds the value. */
const Attr *enum_attr(Context *context, const EnumDef *def, uint32_t value);

/* `data` is one element or all of them, storage_size() bytes each, and outlives the context. */
const Attr *dense_attr(const Type *type, Text data);
/* Each element is a scalar attribute; a complex one is an array of its two parts. */
const Attr *dense_attr_of(const Type *type, Attrs elements);
/* `scalar` itself if `type` is not shaped. */
const Attr *splat_attr(const Type *type, const Attr *scalar);

static inline bool attr_is(const Attr *attr, AttrKind kind) { return attr && attr->kind == kind; }

/* Sign-extended, unless the type is unsigned. */
Int128 attr_int(const Attr *attr);
double attr_float(const Attr *attr);

bool is_splat(const Attr *attr);
/* The element at a row-major position. */
const Attr *dense_element(const Attr *dense, size_t position);
/* A number, or the one element of a splat; NULL for anything else, NULL included. */
const Attr *scalar_or_splat(const Attr *attr);
/* The integers of a dense array, of dense elements or of an array of integers, in scratch memory
 * unless it is the first. Empty for NULL. */
Ints attr_ints(const Attr *attr);

const Attr *find_named(NamedAttrs entries, const char *name);
/* Sorts by name, in place. */
void sort_named(NamedAttr *items, size_t count);

static inline bool enum_has_angles(const EnumDef *def) { return def->mnemonic && !def->is_bare; }
/* NULL and false where there is no such case. */
const char *enum_keyword(const EnumDef *def, uint32_t value);
bool enum_value(const EnumDef *def, Text keyword, uint32_t *out);
