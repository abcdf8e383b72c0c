/* Types. Each is uniqued in its context, so equal types are equal pointers. */
#pragma once

#include "dialects/core/ir/context.h"
#include "dialects/core/ir/elements.h"

/* A size, stride or offset known only at run time. */
#define DYNAMIC INT64_MIN

typedef enum TypeKind {
    TYPE_NONE,
    TYPE_INDEX,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_VECTOR,
    TYPE_TENSOR,
    TYPE_MEMREF,
    TYPE_FUNCTION,
    TYPE_TUPLE,
    TYPE_OPAQUE, /* !dialect.name<...> */
    TYPE_POINTER,
    TYPE_AGGREGATE, /* a struct of `inputs`, or an array with a `shape` and an `element` */
} TypeKind;

typedef enum Signedness { SIGNLESS, SIGNED, UNSIGNED } Signedness;

/* An element whose family is KILN_FLOAT. */
typedef kiln_element FloatKind;
#define FLOAT_F16 KILN_F16
#define FLOAT_BF16 KILN_BF16
#define FLOAT_F32 KILN_F32
#define FLOAT_F64 KILN_F64

typedef struct Types {
    const Type *const *items;
    size_t count;
} Types;

typedef LIST(const Type *) TypeList;

#define TYPES(...)                                                                                 \
    ((Types){(const Type *const[]){__VA_ARGS__}, COUNT_OF(((const Type *const[]){__VA_ARGS__}))})
#define TYPES_OF(list) ((Types){(list).items, (list).count})
#define NO_TYPES ((Types){0})

struct Type {
    Context *context;
    TypeKind kind;
    uint32_t width; /* in bits, of an index, integer or float */
    Signedness signedness;
    FloatKind float_kind;
    bool is_unranked;
    const Type *element; /* of a complex, vector, tensor or memref */
    Ints shape;
    const Attr *layout;       /* of a memref: NULL (identity), ATTR_STRIDED or ATTR_AFFINE_MAP */
    const Attr *memory_space; /* of a memref, or NULL */
    const Attr *encoding;     /* of a tensor, or NULL */
    Types inputs, results;    /* of a function; a tuple's members are `inputs` */
    const char *spelling;     /* of a dialect's type, interned, without the `!` */
    /* These follow from the spelling. */
    bool is_packed, is_variadic;
    uint32_t alignment; /* of an aggregate, in bytes */
    int64_t bytes;      /* likewise */
};

/* The uniqued type with the fields of `key`: copy a type, change a field and pass it here. */
const Type *type_get(const Type *key);

const Type *none_type(Context *context);
const Type *index_type(Context *context);
const Type *int_type(Context *context, uint32_t width);
const Type *int_type_with_sign(Context *context, uint32_t width, Signedness signedness);
const Type *bool_type(Context *context);
const Type *float_type(Context *context, FloatKind kind);
const Type *complex_type(const Type *element);
const Type *vector_type(Ints shape, const Type *element);
const Type *tensor_type(Ints shape, const Type *element);
const Type *memref_type(Ints shape, const Type *element);
/* `kind` is TYPE_TENSOR or TYPE_MEMREF. */
const Type *unranked_type(TypeKind kind, const Type *element);
const Type *function_type(Context *context, Types inputs, Types results);
const Type *opaque_type(Context *context, Text spelling);
const Type *pointer_type(Context *context, Text spelling);

/* "geo.point" of !geo.point<2>, and "geo". */
static inline Text opaque_name(const Type *type) {
    return (Text){type->spelling, strcspn(type->spelling, "<")};
}
static inline Text opaque_dialect(const Type *type) {
    return (Text){type->spelling, strcspn(type->spelling, ".<")};
}

/* For a type that is not shaped, `element` itself. */
const Type *with_element(const Type *type, const Type *element);
const Type *with_shape(const Type *type, Ints shape);
const Type *with_layout(const Type *type, const Attr *layout);

static inline bool is_index(const Type *type) { return type->kind == TYPE_INDEX; }
static inline bool is_integer(const Type *type) { return type->kind == TYPE_INTEGER; }
static inline bool is_int_or_index(const Type *type) { return is_integer(type) || is_index(type); }
static inline bool is_bool(const Type *type) { return is_integer(type) && type->width == 1; }
static inline bool is_float(const Type *type) { return type->kind == TYPE_FLOAT; }
/* A float that LLVM has no arithmetic for, and that compiled code holds as an integer. */
static inline bool is_emulated_float(const Type *type) {
    return is_float(type) && type->width < 32 && type->float_kind != FLOAT_F16;
}
/* A float of 8 bits or fewer. */
static inline bool is_byte_float(const Type *type) { return is_float(type) && type->width <= 8; }
static inline bool is_pointer(const Type *type) { return type->kind == TYPE_POINTER; }
static inline bool is_aggregate(const Type *type) { return type->kind == TYPE_AGGREGATE; }
static inline bool is_complex(const Type *type) { return type->kind == TYPE_COMPLEX; }
static inline bool is_vector(const Type *type) { return type->kind == TYPE_VECTOR; }
static inline bool is_tensor(const Type *type) { return type->kind == TYPE_TENSOR; }
static inline bool is_memref(const Type *type) { return type->kind == TYPE_MEMREF; }
static inline bool is_array(const Type *type) { return is_tensor(type) || is_memref(type); }
static inline bool is_shaped(const Type *type) {
    return is_vector(type) || is_tensor(type) || is_memref(type);
}
static inline bool is_ranked(const Type *type) { return is_shaped(type) && !type->is_unranked; }

/* 0 for a type that is not ranked. */
static inline size_t rank_of(const Type *type) { return type->shape.count; }
static inline int64_t size_of_dim(const Type *type, size_t dim) { return type->shape.items[dim]; }
/* For a type that is not shaped, the type itself. */
static inline const Type *element_of(const Type *type) {
    return is_shaped(type) ? type->element : type;
}

/* A set of dimensions: bit d stands for dimension d. */
typedef uint32_t DimSet;

static inline bool has_dim(DimSet set, size_t dim) { return (set >> dim) & 1; }

bool has_static_shape(const Type *type);
size_t count_dynamic(Ints sizes);
/* The product of the sizes; DYNAMIC if one is, if the type is unranked, or on overflow. */
int64_t element_count(const Type *type);
/* Whether the two could have the same shape at run time. */
bool shapes_compatible(const Type *a, const Type *b);
bool ints_equal(Ints a, Ints b);
bool types_equal(Types a, Types b);

size_t next_power_of_two(size_t size);
/* Whether it is a vector of elements that do not fill their bytes, such as i1, i4 or i24. In memory
 * those of a row lie bit against bit. */
bool is_packed_vector(const Type *type);
/* Bytes from one element of an array to the next: an integer takes the next power of two, as does
 * each row of a vector. 0 for a type that has no fixed form in memory. */
size_t storage_size(const Type *type);

/* Sums and products in which DYNAMIC spreads, and stands for an overflow too. */
int64_t static_add(int64_t a, int64_t b);
int64_t static_mul(int64_t a, int64_t b);

typedef struct Strides {
    int64_t offset;
    int64_t items[MAX_RANK];
} Strides;

/* The strides and offset of a ranked memref; false if its layout is not linear. */
bool strides_of(const Type *memref, Strides *out);
