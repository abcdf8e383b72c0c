/* The index dialect: arithmetic on index values. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect index_dialect;

enum {
    INDEX_ADD = FIRST_CODE(DIALECT_INDEX),
    INDEX_AND,
    INDEX_BOOL_CONSTANT,
    INDEX_CASTS,
    INDEX_CASTU,
    INDEX_CEILDIVS,
    INDEX_CEILDIVU,
    INDEX_CMP,
    INDEX_CONSTANT,
    INDEX_DIVS,
    INDEX_DIVU,
    INDEX_FLOORDIVS,
    INDEX_MAXS,
    INDEX_MAXU,
    INDEX_MINS,
    INDEX_MINU,
    INDEX_MUL,
    INDEX_OR,
    INDEX_REMS,
    INDEX_REMU,
    INDEX_SHL,
    INDEX_SHRS,
    INDEX_SHRU,
    INDEX_SIZEOF,
    INDEX_SUB,
    INDEX_XOR,
};

/* What the arith ops that mean the same as `op`, one of this dialect's, give. */
Value *index_op_as_arith(Builder *b, const Op *op);
