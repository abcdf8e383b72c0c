/* The CHLO dialect: ops that StableHLO's clients emit, each short for several StableHLO ops. What
 * stablehlo.h says of verified ops holds here too. */
#pragma once

#include "dialects/stablehlo/stablehlo.h"

extern const Dialect chlo_dialect;

enum {
    CHLO_ACOS = FIRST_CODE(DIALECT_CHLO),
    CHLO_ACOSH,
    CHLO_ASIN,
    CHLO_ASINH,
    CHLO_ATAN,
    CHLO_ATANH,
    CHLO_BESSEL_I1E,
    CHLO_BROADCAST_ADD,
    CHLO_BROADCAST_AND,
    CHLO_BROADCAST_ATAN2,
    CHLO_BROADCAST_COMPARE,
    CHLO_BROADCAST_COMPLEX,
    CHLO_BROADCAST_DIVIDE,
    CHLO_BROADCAST_MAXIMUM,
    CHLO_BROADCAST_MINIMUM,
    CHLO_BROADCAST_MULTIPLY,
    CHLO_BROADCAST_NEXT_AFTER,
    CHLO_BROADCAST_OR,
    CHLO_BROADCAST_POLYGAMMA,
    CHLO_BROADCAST_POWER,
    CHLO_BROADCAST_REMAINDER,
    CHLO_BROADCAST_SELECT,
    CHLO_BROADCAST_SHIFT_LEFT,
    CHLO_BROADCAST_SHIFT_RIGHT_ARITHMETIC,
    CHLO_BROADCAST_SHIFT_RIGHT_LOGICAL,
    CHLO_BROADCAST_SUBTRACT,
    CHLO_BROADCAST_XOR,
    CHLO_BROADCAST_ZETA,
    CHLO_CONJ,
    CHLO_CONSTANT,
    CHLO_CONSTANT_LIKE,
    CHLO_COSH,
    CHLO_DIGAMMA,
    CHLO_ERF,
    CHLO_ERF_INV,
    CHLO_ERFC,
    CHLO_IS_INF,
    CHLO_IS_NEG_INF,
    CHLO_IS_POS_INF,
    CHLO_LGAMMA,
    CHLO_MULHI,
    CHLO_NEXT_AFTER,
    CHLO_POLYGAMMA,
    CHLO_RAGGED_DOT,
    CHLO_SCAN,
    CHLO_SINH,
    CHLO_SQUARE,
    CHLO_TAN,
    CHLO_TOP_K,
    CHLO_ZETA,
};

/* Operand groups. An op that is not here has one, or has those of its namesake in StableHLO. */
enum { CHLO_RAGGED_LHS, CHLO_RAGGED_RHS, CHLO_RAGGED_GROUP_SIZES };
/* A scan's body takes a slice of each input and then the carries. It returns a slice of each
 * output and then the carries, and the op's results are the outputs and then the carries. */
enum { CHLO_SCAN_INPUTS, CHLO_SCAN_INITS };

/* For a broadcast_* op: the dimension of the result that dimension `dim` of operand number `index`
 * lies along. Where the operand's size is 1, it repeats. */
size_t chlo_result_dim(const Op *op, size_t index, size_t dim);
/* For a broadcast_* op's code: that of the op that does the same without broadcasting. Else 0. */
OpCode chlo_without_broadcast(OpCode code);
