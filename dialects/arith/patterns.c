/* Canonicalizations of arith's ops. Each moves constants outwards and to the right, or shortens a
 * chain, and none undoes another. New ops carry no overflow flags. */
#include "dialects/arith/evaluate.h"
#include "dialects/arith/folds.h"
#include "dialects/core/edit/rewriter.h"

/* Splits a commutative op into its one uniform constant and its other operand. */
static bool split_constant(const Op *op, Value **variable, Value **constant) {
    Uint128 bits;
    for (size_t side = BINARY_LHS; op && side <= BINARY_RHS; side++) {
        *constant = operand(op, side);
        *variable = operand(op, BINARY_RHS - side);
        if (constant_bits(*constant, &bits) && !constant_of(*variable))
            return true;
    }
    return false;
}

/* The subtraction that defines `value`, if it subtracts from a uniform constant. */
static const Op *taken_from_constant(const Value *value) {
    const Op *difference = defined_by(value, ARITH_SUBI);
    Uint128 bits;
    return difference && constant_bits(operand(difference, BINARY_LHS), &bits) ? difference : NULL;
}

/* (x op a) op b = x op (a op b), and (a - x) + b = (a + b) - x */
Match reassociate_constants(Rewriter *rw, Op *op) {
    Value *inner, *x, *a, *b;
    if (!split_constant(op, &inner, &b))
        return no_match(rw, "it has no constant operand");
    Builder *builder = build_before(rw, op);
    if (split_constant(defined_by(inner, op->code), &x, &a)) {
        Value *both = arith_binary(builder, op->code, a, b);
        return replace_op(rw, op, arith_binary(builder, op->code, x, both));
    }
    const Op *difference = op->code == ARITH_ADDI ? taken_from_constant(inner) : NULL;
    if (!difference)
        return no_match(rw, "its operand has no constant to combine with");
    Value *sum = arith_addi(builder, operand(difference, BINARY_LHS), b);
    return replace_op(rw, op, arith_subi(builder, sum, operand(difference, BINARY_RHS)));
}

/* a - (x + b) = (a - b) - x, and a - (b - x) = x + (a - b) */
static Match subtract_from_constant(Rewriter *rw, Op *op, Value *a, Value *inner) {
    Builder *builder = build_before(rw, op);
    Value *x, *b;
    if (split_constant(defined_by(inner, ARITH_ADDI), &x, &b))
        return replace_op(rw, op, arith_subi(builder, arith_subi(builder, a, b), x));
    const Op *difference = taken_from_constant(inner);
    if (!difference)
        return no_match(rw, "what it subtracts has no constant term");
    Value *gap = arith_subi(builder, a, operand(difference, BINARY_LHS));
    return replace_op(rw, op, arith_addi(builder, operand(difference, BINARY_RHS), gap));
}

/* x - a = x + -a, and (x + a) - (x + b) = a - b */
Match gather_subtracted_constants(Rewriter *rw, Op *op) {
    Value *lhs = operand(op, BINARY_LHS), *rhs = operand(op, BINARY_RHS), *x, *y, *a, *b;
    Builder *builder = build_before(rw, op);
    Uint128 bits;
    if (constant_bits(rhs, &bits) && !constant_of(lhs)) {
        Value *negated = arith_int(builder, type_of(rhs), (Int128)-bits);
        return replace_op(rw, op, arith_addi(builder, lhs, negated));
    }
    if (constant_bits(lhs, &bits))
        return subtract_from_constant(rw, op, lhs, rhs);
    if (!split_constant(defined_by(rhs, ARITH_ADDI), &y, &b))
        return no_match(rw, "what it subtracts has no constant term");
    if (lhs == y)
        return replace_op(rw, op, arith_subi(builder, arith_int(builder, type_of(b), 0), b));
    if (split_constant(defined_by(lhs, ARITH_ADDI), &x, &a) && x == y)
        return replace_op(rw, op, arith_subi(builder, a, b));
    return no_match(rw, "its operands differ by more than a constant");
}

/* For the operands in the other order. */
static IntPredicate swapped_predicate(IntPredicate predicate) {
    static const IntPredicate swapped[] = {CMPI_EQ,  CMPI_NE,  CMPI_SGT, CMPI_SGE, CMPI_SLT,
                                           CMPI_SLE, CMPI_UGT, CMPI_UGE, CMPI_ULT, CMPI_ULE};
    return swapped[predicate];
}

/* For the opposite result. */
static IntPredicate inverted_predicate(IntPredicate predicate) {
    static const IntPredicate inverted[] = {CMPI_NE,  CMPI_EQ,  CMPI_SGE, CMPI_SGT, CMPI_SLE,
                                            CMPI_SLT, CMPI_UGE, CMPI_UGT, CMPI_ULE, CMPI_ULT};
    return inverted[predicate];
}

Match compare_with_constant_last(Rewriter *rw, Op *op) {
    Value *first = operand(op, BINARY_LHS), *second = operand(op, BINARY_RHS);
    if (!constant_of(first) || constant_of(second))
        return no_match(rw, "its operands are in order");
    IntPredicate predicate = swapped_predicate(cmpi_predicate(op));
    return replace_op(rw, op, arith_cmpi(build_before(rw, op), predicate, second, first));
}

/* x, if `value` is x with every bit flipped. */
static Value *negation_of(const Value *value) {
    Value *x, *mask;
    bool is_xor = split_constant(defined_by(value, ARITH_XORI), &x, &mask);
    return is_xor && is_int_constant(mask, -1) ? x : NULL;
}

Match invert_comparison(Rewriter *rw, Op *op) {
    Value *negated = negation_of(result_of(op));
    const Op *comparison = negated ? defined_by(negated, ARITH_CMPI) : NULL;
    if (!comparison)
        return no_match(rw, "it does not negate a comparison");
    IntPredicate predicate = inverted_predicate(cmpi_predicate(comparison));
    return replace_op(rw, op,
                      arith_cmpi(build_before(rw, op), predicate, operand(comparison, BINARY_LHS),
                                 operand(comparison, BINARY_RHS)));
}

/* What `arm` is where `condition` has led to it. */
static Value *settle_arm(const Op *select, size_t arm) {
    const Op *inner = defined_by(operand(select, arm), ARITH_SELECT);
    bool repeats = inner && operand(inner, SELECT_CONDITION) == operand(select, SELECT_CONDITION);
    return operand(repeats ? inner : select, arm);
}

Match simplify_select(Rewriter *rw, Op *op) {
    Value *condition = operand(op, SELECT_CONDITION), *negated = negation_of(condition);
    Value *first = settle_arm(op, SELECT_IF_TRUE), *second = settle_arm(op, SELECT_IF_FALSE);
    if (negated)
        return replace_op(rw, op, arith_select(build_before(rw, op), negated, second, first));
    if (first == operand(op, SELECT_IF_TRUE) && second == operand(op, SELECT_IF_FALSE))
        return no_match(rw, "its condition is neither negated nor repeated");
    return replace_op(rw, op, arith_select(build_before(rw, op), condition, first, second));
}

/* The one cast that does the work of `inner` and then `outer`, or 0. */
static OpCode combined_cast(const Op *outer, const Op *inner) {
    static const struct {
        OpCode inner, outer, if_wider, if_narrower;
    } chains[] = {
        {ARITH_EXTSI, ARITH_EXTSI, ARITH_EXTSI, 0},
        {ARITH_EXTUI, ARITH_EXTUI, ARITH_EXTUI, 0},
        {ARITH_EXTUI, ARITH_EXTSI, ARITH_EXTUI, 0},
        {ARITH_TRUNCI, ARITH_TRUNCI, 0, ARITH_TRUNCI},
        {ARITH_EXTSI, ARITH_TRUNCI, ARITH_EXTSI, ARITH_TRUNCI},
        {ARITH_EXTUI, ARITH_TRUNCI, ARITH_EXTUI, ARITH_TRUNCI},
        {ARITH_EXTSI, ARITH_INDEX_CAST, ARITH_INDEX_CAST, ARITH_INDEX_CAST},
        {ARITH_EXTUI, ARITH_INDEX_CASTUI, ARITH_INDEX_CASTUI, ARITH_INDEX_CASTUI},
        {ARITH_EXTF, ARITH_EXTF, ARITH_EXTF, 0},
        {ARITH_EXTF, ARITH_TRUNCF, ARITH_EXTF, ARITH_TRUNCF},
    };
    if (outer->code == ARITH_BITCAST && op_is(inner, ARITH_BITCAST))
        return ARITH_BITCAST;
    if (op_is(inner, ARITH_EXTF) && !extends_exactly(inner))
        return 0;
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        if (!op_is(inner, chains[i].inner) || outer->code != chains[i].outer)
            continue;
        uint32_t from = operand_element(inner, 0)->width, to = result_element(outer)->width;
        if (from == to || rounding_of(outer) != ROUND_TO_NEAREST_EVEN)
            return 0;
        return to > from ? chains[i].if_wider : chains[i].if_narrower;
    }
    return 0;
}

Match shorten_cast_chain(Rewriter *rw, Op *op) {
    const Op *inner = operand(op, 0)->op;
    OpCode code = combined_cast(op, inner);
    if (!code)
        return no_match(rw, "no one cast does the same");
    Builder *b = build_before(rw, op);
    return replace_op(rw, op, arith_cast(b, code, operand(inner, 0), type_of(result_of(op))));
}

/* The upper half of a product, from the product of integers twice as wide. */
static Value *high_product(Builder *b, const Op *op) {
    bool is_signed = op->code == ARITH_MULSI_EXTENDED;
    OpCode extend = is_signed ? ARITH_EXTSI : ARITH_EXTUI, narrow = ARITH_TRUNCI;
    const Type *type = type_of(result_of(op));
    uint32_t width = element_of(type)->width;
    const Type *wide = with_element(type, int_type(b->context, 2 * width));
    if (is_index(element_of(type)))
        extend = narrow = is_signed ? ARITH_INDEX_CAST : ARITH_INDEX_CASTUI;
    Value *lhs = arith_cast(b, extend, operand(op, BINARY_LHS), wide);
    Value *rhs = arith_cast(b, extend, operand(op, BINARY_RHS), wide);
    Value *product = arith_muli(b, lhs, rhs);
    Value *high = arith_binary(b, ARITH_SHRUI, product, arith_int(b, wide, width));
    return arith_cast(b, narrow, high, type);
}

/* Spells an op with two results as plain ops, where those will fold or one will go. */
Match simplify_extended(Rewriter *rw, Op *op) {
    Value *lhs = operand(op, BINARY_LHS), *rhs = operand(op, BINARY_RHS);
    bool is_sum = op->code == ARITH_ADDUI_EXTENDED, needs_second = is_used(op->results.items[1]);
    bool will_fold = (constant_of(lhs) && constant_of(rhs)) || is_int_constant(rhs, 0);
    bool can_widen = is_sum || 2 * result_element(op)->width <= MAX_INTEGER_WIDTH;
    if (needs_second && !(will_fold && can_widen))
        return no_match(rw, "both of its results are needed");

    Builder *b = build_before(rw, op);
    Value *low = arith_binary(b, is_sum ? ARITH_ADDI : ARITH_MULI, lhs, rhs);
    if (needs_second)
        replace_uses(op->results.items[1],
                     is_sum ? arith_cmpi(b, CMPI_ULT, low, lhs) : high_product(b, op));
    replace_uses(result_of(op), low);
    return erase_op(rw, op);
}
