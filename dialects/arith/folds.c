/* Folds of arith's ops. None hides a trap, and each is exact in IEEE arithmetic unless the op's
 * fastmath flags allow otherwise. */
#include "dialects/arith/folds.h"

#include "dialects/arith/evaluate.h"

#include <math.h>

static bool has_folded(Fold fold) { return fold.value || fold.constant; }

/* The operands, with a commutative op's constant on the right. */
typedef struct Sides {
    Value *lhs, *rhs;
} Sides;

static Sides sides_of(const Op *op) {
    Value *lhs = op->operands.items[BINARY_LHS], *rhs = op->operands.items[BINARY_RHS];
    if (has_trait(op, OP_COMMUTATIVE) && constant_of(lhs) && !constant_of(rhs))
        return (Sides){rhs, lhs};
    return (Sides){lhs, rhs};
}

typedef enum Landmark { NOTHING, ZERO, ONE, ALL_ONES, LEAST, GREATEST } Landmark;

static bool is_landmark(Uint128 bits, uint32_t width, Landmark landmark) {
    const Uint128 values[] = {
        [ONE] = 1,
        [ALL_ONES] = truncate_bits(~(Uint128)0, width),
        [LEAST] = sign_bit(width),
        [GREATEST] = sign_bit(width) - 1,
    };
    return landmark != NOTHING && bits == values[landmark];
}

static const struct Laws {
    Landmark neutral;   /* x op neutral = x */
    Landmark absorbing; /* x op absorbing = absorbing */
    Landmark zeroing;   /* x op zeroing = 0 */
    bool is_idempotent; /* x op x = x */
    bool cancels;       /* x op x = 0 */
} laws[ROW(ARITH_XORI) + 1] = {
    [ROW(ARITH_ADDI)] = {.neutral = ZERO},
    [ROW(ARITH_SUBI)] = {.neutral = ZERO, .cancels = true},
    [ROW(ARITH_MULI)] = {.neutral = ONE, .absorbing = ZERO},
    [ROW(ARITH_DIVSI)] = {.neutral = ONE},
    [ROW(ARITH_DIVUI)] = {.neutral = ONE},
    [ROW(ARITH_CEILDIVSI)] = {.neutral = ONE},
    [ROW(ARITH_CEILDIVUI)] = {.neutral = ONE},
    [ROW(ARITH_FLOORDIVSI)] = {.neutral = ONE},
    [ROW(ARITH_REMSI)] = {.zeroing = ONE},
    [ROW(ARITH_REMUI)] = {.zeroing = ONE},
    [ROW(ARITH_ANDI)] = {.neutral = ALL_ONES, .absorbing = ZERO, .is_idempotent = true},
    [ROW(ARITH_ORI)] = {.neutral = ZERO, .absorbing = ALL_ONES, .is_idempotent = true},
    [ROW(ARITH_XORI)] = {.neutral = ZERO, .cancels = true},
    [ROW(ARITH_SHLI)] = {.neutral = ZERO},
    [ROW(ARITH_SHRSI)] = {.neutral = ZERO},
    [ROW(ARITH_SHRUI)] = {.neutral = ZERO},
    [ROW(ARITH_MAXSI)] = {.neutral = LEAST, .absorbing = GREATEST, .is_idempotent = true},
    [ROW(ARITH_MINSI)] = {.neutral = GREATEST, .absorbing = LEAST, .is_idempotent = true},
    [ROW(ARITH_MAXUI)] = {.neutral = ZERO, .absorbing = ALL_ONES, .is_idempotent = true},
    [ROW(ARITH_MINUI)] = {.neutral = ALL_ONES, .absorbing = ZERO, .is_idempotent = true},
};

/* If `value` is a `code` of `known` and something, in either order: that something. */
static Value *other_operand(const Value *value, OpCode code, const Value *known) {
    const Op *op = defined_by(value, code);
    if (!op)
        return NULL;
    Value *lhs = operand(op, BINARY_LHS), *rhs = operand(op, BINARY_RHS);
    if (rhs == known)
        return lhs;
    return lhs == known && has_trait(op, OP_COMMUTATIVE) ? rhs : NULL;
}

/* x, where the op undoes the `inverse` that made one of its operands from x and the other. */
static Value *undone(Sides sides, OpCode inverse) {
    Value *found = other_operand(sides.lhs, inverse, sides.rhs);
    return found ? found : other_operand(sides.rhs, inverse, sides.lhs);
}

static Value *cancel_terms(OpCode code, Sides sides) {
    if (code == ARITH_ADDI || code == ARITH_XORI)
        return undone(sides, code == ARITH_ADDI ? ARITH_SUBI : ARITH_XORI);
    if (code == ARITH_SUBI) {
        const Op *difference = defined_by(sides.rhs, ARITH_SUBI);
        if (difference && operand(difference, BINARY_LHS) == sides.lhs)
            return operand(difference, BINARY_RHS);
        return other_operand(sides.lhs, ARITH_ADDI, sides.rhs);
    }
    if (!laws[ROW(code)].is_idempotent)
        return NULL;
    if (other_operand(sides.lhs, code, sides.rhs))
        return sides.lhs;
    return other_operand(sides.rhs, code, sides.lhs) ? sides.rhs : NULL;
}

Fold fold_integers_as(const Op *op, OpCode code) {
    const struct Laws *law = &laws[ROW(code)];
    uint32_t width = result_element(op)->width;
    Sides sides = sides_of(op);
    Uint128 lhs, rhs, result;
    if (constant_bits(sides.rhs, &rhs)) {
        if (constant_bits(sides.lhs, &lhs))
            return evaluate_integers(code, width, lhs, rhs, &result) ? fold_to_bits(op, result)
                                                                     : no_fold();
        if (has_trait(op, OP_MAY_TRAP) && !is_safe_divisor(code, sides.rhs))
            return no_fold();
        if (is_landmark(rhs, width, law->neutral))
            return fold_to_value(sides.lhs);
        if (is_landmark(rhs, width, law->absorbing))
            return fold_to_value(sides.rhs);
        if (is_landmark(rhs, width, law->zeroing))
            return fold_to_bits(op, 0);
    }
    if (sides.lhs == sides.rhs && law->is_idempotent)
        return fold_to_value(sides.lhs);
    if (sides.lhs == sides.rhs && law->cancels)
        return fold_to_bits(op, 0);
    return fold_to_value(cancel_terms(code, sides));
}

static bool evaluate_integer_binary(const Op *op, const Uint128 *in, Uint128 *out) {
    return evaluate_integers(op->code, result_element(op)->width, in[0], in[1], out);
}

Fold fold_integer_binary(const Op *op) {
    Fold fold = fold_integers_as(op, op->code);
    return has_folded(fold) ? fold : fold_elements(op, evaluate_integer_binary);
}

/* A double has over twice the bits of any narrower float, so rounding twice changes nothing. */
static double apply_float_binary(OpCode code, double a, double b) {
    switch (code) {
    case ARITH_ADDF:
        return a + b;
    case ARITH_SUBF:
        return a - b;
    case ARITH_MULF:
        return a * b;
    case ARITH_DIVF:
        return a / b;
    case ARITH_REMF:
        return fmod(a, b);
    case ARITH_MAXIMUMF:
        return float_maximum(a, b);
    case ARITH_MINIMUMF:
        return float_minimum(a, b);
    case ARITH_MAXNUMF:
        return isnan(a) || b > a ? b : a;
    default:
        assert(code == ARITH_MINNUMF);
        return isnan(a) || b < a ? b : a;
    }
}

static bool evaluate_float_binary(const Op *op, const Uint128 *in, Uint128 *out) {
    double lhs = operand_float(op, in, BINARY_LHS), rhs = operand_float(op, in, BINARY_RHS);
    double value = apply_float_binary(op->code, lhs, rhs);
    *out = result_bits(op, is_byte_float(result_element(op)) ? (float)value : value);
    return true;
}

static bool leaves_unchanged(const Op *op, Sides sides) {
    Uint128 bits;
    bool is_selection = op->code == ARITH_MAXIMUMF || op->code == ARITH_MINIMUMF ||
                        op->code == ARITH_MAXNUMF || op->code == ARITH_MINNUMF;
    if (!constant_bits(sides.rhs, &bits))
        return is_selection && sides.lhs == sides.rhs;
    double rhs = float_from_bits(result_element(op)->float_kind, (uint64_t)bits);
    switch (op->code) {
    case ARITH_ADDF:
        return rhs == 0 && (signbit(rhs) || allows_fastmath(op, FASTMATH_NSZ));
    case ARITH_SUBF:
        return rhs == 0 && (!signbit(rhs) || allows_fastmath(op, FASTMATH_NSZ));
    case ARITH_MULF:
    case ARITH_DIVF:
        return rhs == 1;
    case ARITH_MAXIMUMF:
        return rhs == -INFINITY;
    case ARITH_MINIMUMF:
        return rhs == INFINITY;
    default:
        return is_selection && isnan(rhs);
    }
}

Fold fold_float_binary(const Op *op) {
    Sides sides = sides_of(op);
    if (leaves_unchanged(op, sides))
        return fold_to_value(sides.lhs);
    if (op->code == ARITH_MULF && is_float_constant(sides.rhs, 0) &&
        allows_fastmath(op, FASTMATH_NNAN | FASTMATH_NSZ))
        return fold_to_value(sides.rhs);
    return fold_elements(op, evaluate_float_binary);
}

static bool evaluate_negf(const Op *op, const Uint128 *in, Uint128 *out) {
    const Type *type = result_element(op);
    *out = is_byte_float(type) ? result_bits(op, -operand_float(op, in, 0))
                               : in[0] ^ sign_bit(type->width);
    return true;
}

Fold fold_negf(const Op *op) {
    const Op *inner = defined_by(operand(op, 0), ARITH_NEGF);
    if (inner && float_sign(result_element(op)->float_kind))
        return fold_to_value(operand(inner, 0));
    return fold_elements(op, evaluate_negf);
}

Fold fold_comparison_as(const Op *op, IntPredicate predicate) {
    Value *lhs = operand(op, BINARY_LHS), *rhs = operand(op, BINARY_RHS);
    uint32_t width = operand_element(op, BINARY_LHS)->width;
    Uint128 left, right;
    if (lhs == rhs)
        return fold_to_bits(op, compare_integers(predicate, width, 0, 0));
    if (!constant_bits(rhs, &right))
        return no_fold();
    if (constant_bits(lhs, &left))
        return fold_to_bits(op, compare_integers(predicate, width, left, right));
    if (predicate == CMPI_EQ || predicate == CMPI_NE) {
        const Op *widening = defined_by(lhs, ARITH_EXTUI);
        Value *flag = widening ? operand(widening, 0) : lhs;
        bool tests_for_true = right == (predicate == CMPI_EQ);
        return tests_for_true && type_of(flag) == type_of(result_of(op)) ? fold_to_value(flag)
                                                                         : no_fold();
    }
    /* An ordering that holds at both ends of the range holds throughout. */
    Uint128 least = predicate <= CMPI_SGE ? sign_bit(width) : 0;
    bool at_least = compare_integers(predicate, width, least, right);
    bool at_greatest = compare_integers(predicate, width, truncate_bits(least - 1, width), right);
    return at_least == at_greatest ? fold_to_bits(op, at_least) : no_fold();
}

static bool evaluate_cmpi(const Op *op, const Uint128 *in, Uint128 *out) {
    *out = compare_integers(cmpi_predicate(op), operand_element(op, 0)->width, in[0], in[1]);
    return true;
}

Fold fold_cmpi(const Op *op) {
    Fold fold = fold_comparison_as(op, cmpi_predicate(op));
    return has_folded(fold) ? fold : fold_elements(op, evaluate_cmpi);
}

static bool compare_floats(FloatPredicate predicate, double a, double b) {
    enum { LESS = 1, EQUAL = 2, GREATER = 4 };
    static const uint8_t accepted[CMPF_TRUE + 1] = {
        [CMPF_OEQ] = EQUAL,
        [CMPF_UEQ] = EQUAL,
        [CMPF_OGT] = GREATER,
        [CMPF_UGT] = GREATER,
        [CMPF_OGE] = GREATER | EQUAL,
        [CMPF_UGE] = GREATER | EQUAL,
        [CMPF_OLT] = LESS,
        [CMPF_ULT] = LESS,
        [CMPF_OLE] = LESS | EQUAL,
        [CMPF_ULE] = LESS | EQUAL,
        [CMPF_ONE] = LESS | GREATER,
        [CMPF_UNE] = LESS | GREATER,
        [CMPF_ORD] = LESS | EQUAL | GREATER,
        [CMPF_TRUE] = LESS | EQUAL | GREATER,
    };
    if (isunordered(a, b))
        return predicate >= CMPF_UEQ;
    return accepted[predicate] & ((a < b) * LESS | (a == b) * EQUAL | (a > b) * GREATER);
}

static bool evaluate_cmpf(const Op *op, const Uint128 *in, Uint128 *out) {
    *out = compare_floats(cmpf_predicate(op), operand_float(op, in, 0), operand_float(op, in, 1));
    return true;
}

static bool is_nan_constant(const Value *value) {
    const Attr *number = scalar_or_splat(constant_of(value));
    return attr_is(number, ATTR_FLOAT) && isnan(attr_float(number));
}

Fold fold_cmpf(const Op *op) {
    FloatPredicate predicate = cmpf_predicate(op);
    if (predicate == CMPF_FALSE || predicate == CMPF_TRUE ||
        is_nan_constant(operand(op, BINARY_LHS)) || is_nan_constant(operand(op, BINARY_RHS)))
        return fold_to_bits(op, compare_floats(predicate, NAN, NAN));
    return fold_elements(op, evaluate_cmpf);
}

static bool evaluate_select(UNUSED const Op *op, const Uint128 *in, Uint128 *out) {
    *out = in[SELECT_CONDITION] ? in[SELECT_IF_TRUE] : in[SELECT_IF_FALSE];
    return true;
}

Fold fold_select(const Op *op) {
    Value *condition = operand(op, SELECT_CONDITION);
    Value *if_true = operand(op, SELECT_IF_TRUE), *if_false = operand(op, SELECT_IF_FALSE);
    Uint128 holds;
    if (if_true == if_false)
        return fold_to_value(if_true);
    if (constant_bits(condition, &holds))
        return fold_to_value(holds ? if_true : if_false);
    if (type_of(condition) == type_of(if_true) && is_int_constant(if_true, 1) &&
        is_int_constant(if_false, 0))
        return fold_to_value(condition);
    if (other_operand(condition, ARITH_CMPI, if_true) == if_false ||
        other_operand(condition, ARITH_CMPI, if_false) == if_true) {
        IntPredicate predicate = cmpi_predicate(condition->op);
        if (predicate == CMPI_EQ || predicate == CMPI_NE)
            return fold_to_value(predicate == CMPI_EQ ? if_false : if_true);
    }
    return fold_elements(op, evaluate_select);
}

static Uint128 integer_to_float(FloatKind kind, Uint128 magnitude, bool is_negative) {
    /* What is shifted out leaves a trace in the lowest bit, so that only one rounding counts. */
    int exponent = 0;
    for (; kind != FLOAT_F64 && magnitude >> 53; exponent++)
        magnitude = magnitude >> 1 | (magnitude & 1);
    double value = ldexp((double)magnitude, exponent);
    return float_to_bits(kind, is_negative ? -value : value);
}

static bool float_to_integer(double value, uint32_t width, bool is_signed, Uint128 *out) {
    double whole = trunc(value), end = ldexp(1, (int)width - is_signed);
    if (!(whole >= (is_signed ? -end : 0) && whole < end))
        return false;
    *out = whole < 0 ? (Uint128)(Int128)whole : (Uint128)whole;
    return true;
}

static bool evaluate_cast(const Op *op, const Uint128 *in, Uint128 *out) {
    const Type *to = result_element(op);
    Int128 as_signed = sign_extend(in[0], operand_element(op, 0)->width);
    switch (op->code) {
    case ARITH_EXTSI:
    case ARITH_INDEX_CAST:
        *out = (Uint128)as_signed;
        return true;
    case ARITH_SITOFP:
        *out = integer_to_float(to->float_kind, as_signed < 0 ? -(Uint128)as_signed : in[0],
                                as_signed < 0);
        return true;
    case ARITH_UITOFP:
        *out = integer_to_float(to->float_kind, in[0], false);
        return true;
    case ARITH_FPTOSI:
    case ARITH_FPTOUI:
        return float_to_integer(operand_float(op, in, 0), to->width, op->code == ARITH_FPTOSI, out);
    case ARITH_EXTF:
    case ARITH_TRUNCF:
        *out = result_bits(op, operand_float(op, in, 0));
        return rounding_of(op) == ROUND_TO_NEAREST_EVEN ||
               float_from_bits(to->float_kind, (uint64_t)*out) == operand_float(op, in, 0);
    default:
        *out = in[0];
        return true;
    }
}

/* Whether `outer` gives back what `inner` was given, if it ends at that type. */
static bool undoes_cast(const Op *outer, const Op *inner) {
    switch (outer->code) {
    case ARITH_TRUNCI:
        return op_is(inner, ARITH_EXTSI) || op_is(inner, ARITH_EXTUI);
    case ARITH_TRUNCF:
        return op_is(inner, ARITH_EXTF) && extends_exactly(inner);
    case ARITH_BITCAST:
        return op_is(inner, ARITH_BITCAST);
    case ARITH_INDEX_CAST:
    case ARITH_INDEX_CASTUI:
        return (op_is(inner, ARITH_INDEX_CAST) || op_is(inner, ARITH_INDEX_CASTUI)) &&
               result_element(inner)->width >= result_element(outer)->width;
    default:
        return false;
    }
}

Fold fold_number_cast(const Op *op) {
    Value *source = operand(op, 0);
    const Type *to = type_of(result_of(op));
    if (type_of(source) == to)
        return fold_to_value(source);
    if (undoes_cast(op, source->op) && type_of(operand(source->op, 0)) == to)
        return fold_to_value(operand(source->op, 0));
    return fold_elements(op, evaluate_cast);
}
