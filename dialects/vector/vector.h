/* The vector dialect: fixed-size vectors. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/ids.h"

extern const Dialect vector_dialect;

enum {
    VECTOR_BITCAST = FIRST_CODE(DIALECT_VECTOR),
    VECTOR_BROADCAST,
    VECTOR_COMPRESSSTORE,
    VECTOR_CONSTANT_MASK,
    VECTOR_CONTRACT,
    VECTOR_CREATE_MASK,
    VECTOR_DEINTERLEAVE,
    VECTOR_EXPANDLOAD,
    VECTOR_EXTRACT,
    VECTOR_EXTRACT_STRIDED_SLICE,
    VECTOR_FMA,
    VECTOR_FROM_ELEMENTS,
    VECTOR_GATHER,
    VECTOR_INSERT,
    VECTOR_INSERT_STRIDED_SLICE,
    VECTOR_INTERLEAVE,
    VECTOR_LOAD,
    VECTOR_MASK,
    VECTOR_MASKEDLOAD,
    VECTOR_MASKEDSTORE,
    VECTOR_MULTI_REDUCTION,
    VECTOR_OUTERPRODUCT,
    VECTOR_PRINT,
    VECTOR_REDUCTION,
    VECTOR_SCAN,
    VECTOR_SCATTER,
    VECTOR_SHAPE_CAST,
    VECTOR_SHUFFLE,
    VECTOR_STEP,
    VECTOR_STORE,
    VECTOR_TO_ELEMENTS,
    VECTOR_TRANSFER_READ,
    VECTOR_TRANSFER_WRITE,
    VECTOR_TRANSPOSE,
    VECTOR_TYPE_CAST,
    VECTOR_YIELD,
};

/* Operand groups. */
enum { VLOAD_BASE, VLOAD_INDICES, VLOAD_MASK, VLOAD_PASS_THRU }; /* load, maskedload, expandload */
enum { VSTORE_VALUE, VSTORE_BASE, VSTORE_INDICES };
enum { MSTORE_BASE, MSTORE_INDICES, MSTORE_MASK, MSTORE_VALUE }; /* maskedstore, compressstore */
/* Of gather and scatter. The last is what the one passes through, and what the other stores. */
enum { VGATHER_BASE, VGATHER_OFFSETS, VGATHER_INDICES, VGATHER_MASK, VGATHER_VALUE };
enum { VREAD_BASE, VREAD_INDICES, VREAD_PADDING, VREAD_MASK };
enum { VWRITE_VALUE, VWRITE_BASE, VWRITE_INDICES, VWRITE_MASK };
enum { VEXTRACT_SOURCE, VEXTRACT_POSITION };
enum { VINSERT_VALUE, VINSERT_DEST, VINSERT_POSITION }; /* insert, insert_strided_slice */
enum { VPRODUCT_LHS, VPRODUCT_RHS, VPRODUCT_ACC };      /* contract, outerproduct, fma */
enum { VREDUCE_SOURCE, VREDUCE_ACC };                   /* reduction, multi_reduction, scan */
enum { VMASK_MASK, VMASK_PASS_THRU };

/* In a position or a shuffle's mask: the lane is undefined. */
enum { POISON_LANE = -1 };

typedef enum CombiningKind {
    COMBINE_ADD,
    COMBINE_MUL,
    COMBINE_MINUI,
    COMBINE_MINSI,
    COMBINE_MINNUMF,
    COMBINE_MAXUI,
    COMBINE_MAXSI,
    COMBINE_MAXNUMF,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_MINIMUMF,
    COMBINE_MAXIMUMF,
} CombiningKind;

typedef enum Punctuation {
    PUNCTUATION_NONE,
    PUNCTUATION_NEWLINE,
    PUNCTUATION_COMMA,
    PUNCTUATION_OPEN,
    PUNCTUATION_CLOSE,
} Punctuation;

enum { VECTOR_ITERATOR_PARALLEL, VECTOR_ITERATOR_REDUCTION };

extern const EnumDef combining_kind_enum, vector_iterator_enum, punctuation_enum;

static inline CombiningKind combining_kind_of(const Op *op) {
    return (CombiningKind)op_int(op, "kind", COMBINE_ADD);
}

/* The arith op that combines two values of `element` type in that way; 0 if there is none. */
OpCode combining_op(CombiningKind kind, const Type *element);
/* The reverse; false if `code` is no such op. */
bool combining_kind_for(OpCode code, CombiningKind *out);
/* The scalar that combines with any other to give that other. */
const Attr *combining_identity(CombiningKind kind, const Type *element);

/* The dimensions of a transfer's vector that are not broadcast, in the order of the memory's. */
Ints transfer_order(Context *context, AffineMap permutation_map);
/* The type of a transfer's mask, which has those dimensions. */
const Type *transfer_mask_type(const Type *vector, AffineMap permutation_map);
/* Whether a transfer promises that the dimension `dim` of its vector is in bounds. */
bool transfer_is_in_bounds(const Op *transfer, size_t dim);

/* The map of a contraction's operand (one of VPRODUCT_*), and the sizes of its loops. */
AffineMap contraction_map(const Op *contract, size_t group);
Ints contraction_sizes(const Op *contract);
/* The arith op that widens its factors to the accumulator's element type, or 0 if they have it. */
MUST_USE Status contraction_cast(const Op *contract, OpCode *out);

/* The type whose dimension d is dimension picks[d] of `source`. */
const Type *reordered_type(const Type *source, Ints picks);

/* Whether it is one of the ops on scalars and 1-D vectors that all others are lowered to. */
bool is_primitive_vector_op(const Op *op);

typedef enum MaskState { MASK_UNKNOWN, MASK_ALL_FALSE, MASK_ALL_TRUE } MaskState;
MaskState mask_state(const Value *mask);
/* For a mask that is made from a count of leading lanes for each dimension: that count, which may
 * be out of range. NULL for any other mask. */
Value *mask_length(Builder *b, const Value *mask, size_t dim);

/* The builders fold as they go. A 1-D access runs along the last dimension of `base`, whatever
 * its stride. A NULL mask is all true, and a NULL `pass_thru` is zero. */
Value *vector_load(Builder *b, const Type *type, Value *base, Values indices);
Op *vector_store(Builder *b, Value *value, Value *base, Values indices);
Value *vector_maskedload(Builder *b, const Type *type, Value *base, Values indices, Value *mask,
                         Value *pass_thru);
Op *vector_maskedstore(Builder *b, Value *value, Value *base, Values indices, Value *mask);
/* Lane i is base[indices], moved on by lane_offsets[i] steps of the last dimension's stride. */
Value *vector_gather(Builder *b, Value *base, Values indices, Value *lane_offsets, Value *mask,
                     Value *pass_thru);
Op *vector_scatter(Builder *b, Value *value, Value *base, Values indices, Value *lane_offsets,
                   Value *mask);

Value *vector_broadcast(Builder *b, Value *source, const Type *type);
/* 1-D, and true in the first `count` lanes. `count` may be negative or more than `lanes`. */
Value *vector_create_mask(Builder *b, int64_t lanes, Value *count);
/* 0, 1, 2, ... as indices. */
Value *vector_step(Builder *b, int64_t lanes);
Value *vector_shuffle(Builder *b, Value *first, Value *second, Ints mask);
Value *vector_extract(Builder *b, Value *source, Ints position);
Value *vector_insert(Builder *b, Value *value, Value *dest, Ints position);
Value *vector_shape_cast(Builder *b, Value *source, Ints shape);
Value *vector_transpose(Builder *b, Value *source, Ints permutation);
Value *vector_from_elements(Builder *b, const Type *type, Values elements);
/* Fused where the CPU can. */
Value *vector_fma(Builder *b, Value *lhs, Value *rhs, Value *acc);
/* `acc` may be NULL. `fastmath` is a set of FastMath: floats are added or multiplied in order
 * unless it has FASTMATH_REASSOC. */
Value *vector_reduction(Builder *b, CombiningKind kind, Value *source, Value *acc,
                        uint32_t fastmath);
