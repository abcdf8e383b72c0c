/* What is known at run time of the types of arguments, results and globals. */
#pragma once

#include "dialects/core/ir/elements.h"
#include "dialects/core/support/limits.h"
#include "jit/runtime/array.h"

static_assert(MAX_RANK == KILN_MAX_RANK, "a kiln_value must hold every array");

typedef enum Layout {
    LAYOUT_DENSE,
    LAYOUT_STRIDED,
    LAYOUT_OTHER, /* an affine map that no strides describe */
} Layout;

/* How an entry point takes a scalar. */
typedef enum Passing { PASS_INTEGER, PASS_FLOAT, PASS_POINTER } Passing;

typedef struct ValueType {
    kiln_type info; /* as the user wrote it; the rest is as it was compiled */
    int64_t element_size, alignment;
    bool is_signless;
    uint8_t integer_bits; /* of an integer that an entry point takes by value; else 0 */
    bool extends_sign;    /* as C is passed such an integer */
    Passing passing;
    Layout layout;
    int64_t offset, sizes[MAX_RANK], strides[MAX_RANK]; /* each may be DYNAMIC */
} ValueType;

typedef struct Signature {
    const char *text;
    uint64_t hash; /* of the text */
    size_t argument_count, result_count;
    ValueType *arguments, *results;
} Signature;

static inline bool is_array_type(const ValueType *type) { return type->info.kind == KILN_ARRAY; }
static inline bool is_tensor_type(const ValueType *type) { return type->info.flags & KILN_TENSOR; }
static inline bool is_written_type(const ValueType *type) {
    return type->info.flags & KILN_WRITTEN;
}
static inline bool is_unranked_type(const ValueType *type) {
    return type->info.rank == KILN_UNRANKED;
}

/* Whether no kiln_value can hold it. */
static inline bool is_foreign_type(const ValueType *type) {
    return type->info.element == KILN_OTHER || type->layout == LAYOUT_OTHER;
}

bool takes_element(const ValueType *type, kiln_element element);

/* Whether the signature is the one that the words describe: see Builtin. */
bool signature_matches(const Signature *signature, const char *arguments, const char *results);

/* An array's sizes, strides and offset against those that its type fixes. */
bool takes_sizes(const ValueType *type, const kiln_value *array);
bool takes_strides(const ValueType *type, const kiln_value *array);
/* Describes an array that the type takes, with no owner, and with the strides of the type. */
void describe_array(const ValueType *type, const kiln_value *array, Descriptor *out);
/* The reverse, with no owner either. */
void read_descriptor(const ValueType *type, const Descriptor *array, int64_t rank, kiln_value *out);
/* The descriptor behind a slot of that type, and its rank. */
static inline Descriptor *descriptor_in(const ValueType *type, void *slot, int64_t *rank) {
    const UnrankedDescriptor *unranked = slot;
    *rank = is_unranked_type(type) ? unranked->rank : type->info.rank;
    return is_unranked_type(type) ? unranked->ranked : slot;
}
