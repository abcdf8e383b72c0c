/* The arith dialect: integer and float arithmetic. */
#pragma once

#include "dialects/core/edit/builder.h"
#include "dialects/ids.h"

extern const Dialect arith_dialect;

enum {
    ARITH_ADDF = FIRST_CODE(DIALECT_ARITH),
    ARITH_ADDI,
    ARITH_ADDUI_EXTENDED,
    ARITH_ANDI,
    ARITH_BITCAST,
    ARITH_CEILDIVSI,
    ARITH_CEILDIVUI,
    ARITH_CMPF,
    ARITH_CMPI,
    ARITH_CONSTANT,
    ARITH_DIVF,
    ARITH_DIVSI,
    ARITH_DIVUI,
    ARITH_EXTF,
    ARITH_EXTSI,
    ARITH_EXTUI,
    ARITH_FLOORDIVSI,
    ARITH_FPTOSI,
    ARITH_FPTOUI,
    ARITH_INDEX_CAST,
    ARITH_INDEX_CASTUI,
    ARITH_MAXIMUMF,
    ARITH_MAXNUMF,
    ARITH_MAXSI,
    ARITH_MAXUI,
    ARITH_MINIMUMF,
    ARITH_MINNUMF,
    ARITH_MINSI,
    ARITH_MINUI,
    ARITH_MULF,
    ARITH_MULI,
    ARITH_MULSI_EXTENDED,
    ARITH_MULUI_EXTENDED,
    ARITH_NEGF,
    ARITH_ORI,
    ARITH_REMF,
    ARITH_REMSI,
    ARITH_REMUI,
    ARITH_SELECT,
    ARITH_SHLI,
    ARITH_SHRSI,
    ARITH_SHRUI,
    ARITH_SITOFP,
    ARITH_SUBF,
    ARITH_SUBI,
    ARITH_TRUNCF,
    ARITH_TRUNCI,
    ARITH_UITOFP,
    ARITH_XORI,
};

typedef enum IntPredicate {
    CMPI_EQ,
    CMPI_NE,
    CMPI_SLT,
    CMPI_SLE,
    CMPI_SGT,
    CMPI_SGE,
    CMPI_ULT,
    CMPI_ULE,
    CMPI_UGT,
    CMPI_UGE,
} IntPredicate;

typedef enum FloatPredicate {
    CMPF_FALSE,
    CMPF_OEQ,
    CMPF_OGT,
    CMPF_OGE,
    CMPF_OLT,
    CMPF_OLE,
    CMPF_ONE,
    CMPF_ORD,
    CMPF_UEQ,
    CMPF_UGT,
    CMPF_UGE,
    CMPF_ULT,
    CMPF_ULE,
    CMPF_UNE,
    CMPF_UNO,
    CMPF_TRUE,
} FloatPredicate;

typedef enum FastMath {
    FASTMATH_REASSOC = 1,
    FASTMATH_NNAN = 2,
    FASTMATH_NINF = 4,
    FASTMATH_NSZ = 8,
    FASTMATH_ARCP = 16,
    FASTMATH_CONTRACT = 32,
    FASTMATH_AFN = 64,
} FastMath;

typedef enum Rounding {
    ROUND_TO_NEAREST_EVEN,
    ROUND_DOWNWARD,
    ROUND_UPWARD,
    ROUND_TOWARD_ZERO,
    ROUND_TO_NEAREST_AWAY,
} Rounding;

enum { BINARY_LHS, BINARY_RHS };
enum { SELECT_CONDITION, SELECT_IF_TRUE, SELECT_IF_FALSE };

extern const EnumDef fastmath_enum;
extern const struct EnumCase int_predicate_cases[];

static inline IntPredicate cmpi_predicate(const Op *op) { return op_int(op, "predicate", 0); }
static inline FloatPredicate cmpf_predicate(const Op *op) { return op_int(op, "predicate", 0); }
static inline Rounding rounding_of(const Op *op) { return op_int(op, "roundingmode", 0); }
/* Whether the op carries all of `flags`. */
static inline bool allows_fastmath(const Op *op, unsigned flags) {
    return (op_int(op, "fastmath", 0) & flags) == flags;
}

/* Whether it is a constant by which the division or remainder `code` never traps. */
bool is_safe_divisor(OpCode code, const Value *divisor);
/* OP_MAY_TRAP, except for a division by a safe constant. */
bool can_trap(const Op *op);

/* The builders fold as they go. A constant of a shaped type is a splat. */
Value *arith_constant(Builder *b, const Attr *value);
Value *arith_index(Builder *b, int64_t value);
Value *arith_bool(Builder *b, bool value);
Value *arith_int(Builder *b, const Type *type, Int128 value);
Value *arith_float(Builder *b, const Type *type, double value);
Value *arith_binary(Builder *b, OpCode code, Value *lhs, Value *rhs);
Value *arith_cast(Builder *b, OpCode code, Value *value, const Type *to);
Value *arith_cmpi(Builder *b, IntPredicate predicate, Value *lhs, Value *rhs);
Value *arith_cmpf(Builder *b, FloatPredicate predicate, Value *lhs, Value *rhs);
Value *arith_select(Builder *b, Value *condition, Value *if_true, Value *if_false);

static inline Value *arith_addi(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, ARITH_ADDI, lhs, rhs);
}
static inline Value *arith_subi(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, ARITH_SUBI, lhs, rhs);
}
static inline Value *arith_muli(Builder *b, Value *lhs, Value *rhs) {
    return arith_binary(b, ARITH_MULI, lhs, rhs);
}

/* Of an integer or a vector of them, read as signed. */
static inline Value *cast_to_index(Builder *b, Value *value) {
    const Type *type = with_element(type_of(value), index_type(b->context));
    return arith_cast(b, ARITH_INDEX_CAST, value, type);
}

/* For conditions. Either may be NULL, which stands for no condition. */
static inline Value *all_of(Builder *b, Value *lhs, Value *rhs) {
    return lhs && rhs ? arith_binary(b, ARITH_ANDI, lhs, rhs) : lhs ? lhs : rhs;
}
static inline Value *any_of(Builder *b, Value *lhs, Value *rhs) {
    return lhs && rhs ? arith_binary(b, ARITH_ORI, lhs, rhs) : lhs ? lhs : rhs;
}
