/* Works out elementwise ops on constants, for the folds of arith and of the dialects built on it.
 */
#pragma once

#include "dialects/arith/arith.h"

/* Computes one element from the bits of one element of each operand. Returns false where the op
 * would trap or has no defined result. `out` is truncated afterwards. */
typedef bool (*Evaluate)(const Op *op, const Uint128 *in, Uint128 *out);

/* Folds an op whose operands are all numbers, splats or small dense constants. */
Fold fold_elements(const Op *op, Evaluate evaluate);

/* The op's result with those bits in every element; no fold unless its shape is static. */
Fold fold_to_bits(const Op *op, Uint128 bits);

/* For a number or a splat. */
bool constant_bits(const Value *value, Uint128 *out);
bool is_int_constant(const Value *value, Int128 wanted);
/* Tells the two zeros apart. */
bool is_float_constant(const Value *value, double wanted);

static inline const Type *operand_element(const Op *op, size_t index) {
    return element_of(type_of(op->operands.items[index]));
}
static inline const Type *result_element(const Op *op) {
    return element_of(type_of(result_of(op)));
}
static inline double operand_float(const Op *op, const Uint128 *in, size_t index) {
    return float_from_bits(operand_element(op, index)->float_kind, (uint64_t)in[index]);
}
static inline Uint128 result_bits(const Op *op, double value) {
    return float_to_bits(result_element(op)->float_kind, value);
}
/* Whether an arith.extf keeps every value. One to a narrow float may have to round. */
static inline bool extends_exactly(const Op *extf) {
    return float_holds(result_element(extf)->float_kind, operand_element(extf, 0)->float_kind);
}
static inline Uint128 sign_bit(uint32_t width) { return (Uint128)1 << (width - 1); }

/* `code` is one of arith's binary integer ops. */
bool evaluate_integers(OpCode code, uint32_t width, Uint128 lhs, Uint128 rhs, Uint128 *out);
bool compare_integers(IntPredicate predicate, uint32_t width, Uint128 lhs, Uint128 rhs);
/* Both give NaN if either is, and put -0 below +0. */
double float_maximum(double a, double b);
double float_minimum(double a, double b);
