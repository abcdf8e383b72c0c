/* The place of each built-in dialect in a registry. A host's dialects follow these. */
#pragma once

enum {
    DIALECT_BUILTIN,
    DIALECT_FUNC,
    DIALECT_ARITH,
    DIALECT_MATH,
    DIALECT_INDEX,
    DIALECT_COMPLEX,
    DIALECT_UB,
    DIALECT_CF,
    DIALECT_SCF,
    DIALECT_AFFINE,
    DIALECT_MEMREF,
    DIALECT_TENSOR,
    DIALECT_BUFFERIZATION,
    DIALECT_ML_PROGRAM,
    DIALECT_LINALG,
    DIALECT_VECTOR,
    DIALECT_KILN,
    BUILT_IN_DIALECT_COUNT,
};
