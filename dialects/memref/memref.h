/* The memref dialect: buffers and views of them. */
#pragma once

#include "dialects/core/ir/symbols.h"
#include "dialects/ids.h"
#include "dialects/memref/reassociation.h"

extern const Dialect memref_dialect;

enum {
    MEMREF_ALLOC = FIRST_CODE(DIALECT_MEMREF),
    MEMREF_ALLOCA,
    MEMREF_ALLOCA_SCOPE,
    MEMREF_ALLOCA_SCOPE_RETURN,
    MEMREF_ASSUME_ALIGNMENT,
    MEMREF_ATOMIC_RMW,
    MEMREF_ATOMIC_YIELD,
    MEMREF_CAST,
    MEMREF_COLLAPSE_SHAPE,
    MEMREF_COPY,
    MEMREF_DEALLOC,
    MEMREF_DIM,
    MEMREF_DISTINCT_OBJECTS,
    MEMREF_EXPAND_SHAPE,
    MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX,
    MEMREF_EXTRACT_STRIDED_METADATA,
    MEMREF_GENERIC_ATOMIC_RMW,
    MEMREF_GET_GLOBAL,
    MEMREF_GLOBAL,
    MEMREF_LOAD,
    MEMREF_MEMORY_SPACE_CAST,
    MEMREF_PREFETCH,
    MEMREF_RANK,
    MEMREF_REALLOC,
    MEMREF_REINTERPRET_CAST,
    MEMREF_RESHAPE,
    MEMREF_STORE,
    MEMREF_SUBVIEW,
    MEMREF_TRANSPOSE,
    MEMREF_VIEW,
};

/* A unit attribute of a memref.load or tensor.extract that a pass made, and that needs no check. */
#define IN_BOUNDS "kiln.in_bounds"

/* Operand groups. An op that is not here has its memref first. */
enum { ALLOC_SIZES, ALLOC_SYMBOLS }; /* and alloca */
enum { REALLOC_SOURCE, REALLOC_SIZE };
enum { LOAD_MEMREF, LOAD_INDICES };                /* and prefetch, generic_atomic_rmw */
enum { STORE_VALUE, STORE_MEMREF, STORE_INDICES }; /* and atomic_rmw */
enum { COPY_SOURCE, COPY_TARGET };
enum { DIM_SOURCE, DIM_INDEX };                                           /* and tensor.dim */
enum { SUBVIEW_SOURCE, SUBVIEW_OFFSETS, SUBVIEW_SIZES, SUBVIEW_STRIDES }; /* and reinterpret_cast */
enum { VIEW_SOURCE, VIEW_BYTE_SHIFT, VIEW_SIZES };
enum { RESHAPE_SHAPE = RESHAPE_SOURCE + 1 }; /* and tensor.reshape */

/* The `kind` of a memref.atomic_rmw, and of an affine.parallel's reductions. */
typedef enum AtomicKind {
    ATOMIC_ADDF,
    ATOMIC_ADDI,
    ATOMIC_ANDI,
    ATOMIC_ASSIGN,
    ATOMIC_MAXIMUMF,
    ATOMIC_MAXNUMF,
    ATOMIC_MAXS,
    ATOMIC_MAXU,
    ATOMIC_MINIMUMF,
    ATOMIC_MINNUMF,
    ATOMIC_MINS,
    ATOMIC_MINU,
    ATOMIC_MULF,
    ATOMIC_MULI,
    ATOMIC_ORI,
    ATOMIC_XORI,
} AtomicKind;

extern const EnumDef atomic_kind_enum;

static inline bool atomic_takes_floats(AtomicKind kind) {
    return kind == ATOMIC_ADDF || kind == ATOMIC_MULF || kind == ATOMIC_MAXIMUMF ||
           kind == ATOMIC_MAXNUMF || kind == ATOMIC_MINIMUMF || kind == ATOMIC_MINNUMF;
}

/* The builders fold as they go. Builds a constant for a static size. */
Value *memref_dim(Builder *b, Value *buffer, size_t dim);
Value *memref_load(Builder *b, Value *buffer, Values indices);
void memref_store(Builder *b, Value *item, Value *buffer, Values indices);
Value *memref_alloc(Builder *b, const Type *type, Values dynamic_sizes);
Value *memref_alloc_of(Builder *b, const MixedList *sizes, const Type *element);
Value *memref_alloca(Builder *b, const Type *type, Values dynamic_sizes);
void memref_copy(Builder *b, Value *source, Value *target);
/* `buffer` itself if it has that type. */
Value *memref_cast(Builder *b, Value *buffer, const Type *type);
/* A private constant, named after `stem`. It goes before the function that the cursor is in. */
Op *memref_constant(const Builder *b, Symbols *symbols, const char *stem, const Type *type,
                    const Attr *contents);
Value *memref_get_global(Builder *b, const Op *global);

/* These work out the result's type. */
Value *memref_subview(Builder *b, Value *buffer, const Slice *slice, DimSet dropped);
/* `layout` has one offset, counted from the start of the allocation. */
Value *memref_reinterpret_cast(Builder *b, Value *buffer, const Slice *layout);
Value *memref_expand_shape(Builder *b, Value *buffer, const Reassociation *groups,
                           const MixedList *sizes);
/* Each group must be contiguous. */
Value *memref_collapse_shape(Builder *b, Value *buffer, const Reassociation *groups);

typedef struct Metadata {
    Value *base;  /* of rank 0 */
    Slice layout; /* one offset, the sizes and the strides, static where the type says */
} Metadata;

Metadata memref_metadata(Builder *b, Value *buffer);

/* `memref` with another shape, offset and strides; of identity layout if they amount to that. */
const Type *strided_type(const Type *memref, Ints shape, const Strides *layout);
const Type *subview_type(const Type *memref, const Slice *slice, DimSet dropped);
/* `memref` with a dynamic offset and dynamic strides. */
const Type *with_dynamic_layout(const Type *memref);
/* Whether the type promises that the elements follow each other in row-major order. */
bool is_contiguous(const Type *memref);
/* Whether the type promises that each group is contiguous. */
bool can_collapse(const Type *memref, const Reassociation *groups);
/* Whether memref.cast takes one to the other. */
bool memrefs_compatible(const Type *a, const Type *b);
/* Whether `to` promises nothing that `from` does not, so that a cast cannot fail. For tensors too.
 */
bool is_relaxation(const Type *from, const Type *to);
