/* The memref dialect: buffers and views of them. */
#pragma once

#include "dialects/core/builder.h"
#include "dialects/ids.h"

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

/* Builds a constant for a static size. */
Value *memref_dim(Builder *b, Value *buffer, size_t dim);
Value *memref_load(Builder *b, Value *buffer, Values indices);
void memref_store(Builder *b, Value *item, Value *buffer, Values indices);
Value *memref_alloc(Builder *b, const Type *type, Values dynamic_sizes);
