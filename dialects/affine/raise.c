/* Reads index arithmetic as affine expressions: the reverse of expand.c. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"

/* Each op may double an expression's size, so deeper ones are not followed. */
enum { DEEPEST_RAISED = 16, WIDEST_SHIFT = 62 };

typedef enum OperandForm { AS_IS, NEGATED, POWER_OF_TWO, LOW_BITS } OperandForm;

/* Sums and products come first. */
static const struct Raising {
    OpCode code;
    AffineKind kind;
    OperandForm rhs;
    bool takes_negatives;
} raisings[] = {
    {ARITH_ADDI, AFFINE_ADD, AS_IS, true},
    {ARITH_SUBI, AFFINE_ADD, NEGATED, true},
    {ARITH_MULI, AFFINE_MUL, AS_IS, true},
    {ARITH_SHLI, AFFINE_MUL, POWER_OF_TWO, true},
    {ARITH_FLOORDIVSI, AFFINE_FLOORDIV, AS_IS, true},
    {ARITH_CEILDIVSI, AFFINE_CEILDIV, AS_IS, true},
    {ARITH_SHRSI, AFFINE_FLOORDIV, POWER_OF_TWO, true},
    {ARITH_ANDI, AFFINE_MOD, LOW_BITS, true},
    {ARITH_SHRUI, AFFINE_FLOORDIV, POWER_OF_TWO, false},
    {ARITH_DIVSI, AFFINE_FLOORDIV, AS_IS, false},
    {ARITH_DIVUI, AFFINE_FLOORDIV, AS_IS, false},
    {ARITH_REMSI, AFFINE_MOD, AS_IS, false},
    {ARITH_REMUI, AFFINE_MOD, AS_IS, false},
};

static const AffineExpr *right_side(const AffineExpr *rhs, OperandForm form) {
    if (form <= NEGATED)
        return form == NEGATED ? affine_scale(rhs, -1) : rhs;
    int64_t number = rhs->kind == AFFINE_CONSTANT ? rhs->value : -1;
    if (number < 0 || number == INT64_MAX)
        return NULL;
    if (form == LOW_BITS)
        return number & (number + 1) ? NULL : affine_constant(rhs->context, number + 1);
    return number > WIDEST_SHIFT ? NULL : affine_constant(rhs->context, INT64_C(1) << number);
}

/* Sums and products wrap alike in any order, but a dividend must be known not to have wrapped. */
static const AffineExpr *raise_binary(const struct Raising *raising, const AffineExpr *lhs,
                                      const AffineExpr *rhs, const int64_t *extents) {
    rhs = rhs ? right_side(rhs, raising->rhs) : NULL;
    if (!lhs || !rhs || (raising->kind == AFFINE_MUL && lhs->has_dims && rhs->has_dims))
        return NULL;
    if (raising->kind >= AFFINE_MOD) {
        AffineRange range = affine_range(lhs, extents);
        bool is_exact =
            lhs->kind == AFFINE_DIM || (range.most < INT64_MAX && range.least > -INT64_MAX);
        if (rhs->kind != AFFINE_CONSTANT || rhs->value <= 0 || !is_exact ||
            (range.least < 0 && !raising->takes_negatives))
            return NULL;
    }
    return affine_binary(raising->kind, lhs, rhs);
}

const AffineExpr *raise_sum_or_product(const Op *op, ExprOf expr_of, void *user) {
    for (const struct Raising *it = raisings; it->kind < AFFINE_MOD; it++) {
        const AffineExpr *rhs =
            it->code == op->code ? expr_of(user, operand(op, BINARY_RHS)) : NULL;
        if (rhs && (it->rhs != POWER_OF_TWO || rhs->value < type_of(result_of(op))->width))
            return raise_binary(it, expr_of(user, operand(op, BINARY_LHS)), rhs, NULL);
    }
    return NULL;
}

static const AffineExpr *raise_apply(const Op *apply, ExprOf expr_of, void *user) {
    AffineMap map = op_attr(apply, "map")->map;
    const AffineExpr **inputs =
        NEW_ARRAY(context_of(apply)->scratch, const AffineExpr *, apply->operands.count);
    for (size_t i = 0; i < apply->operands.count; i++)
        if (!(inputs[i] = expr_of(user, apply->operands.items[i])))
            return NULL;
    return affine_replace(map.results[0], inputs, inputs + map.dim_count);
}

/* The end of floor_modulo, where the remainder cannot be negative. */
static const AffineExpr *raise_select(const Op *select, const int64_t *extents, ExprOf expr_of,
                                      void *user) {
    const Op *test = defined_by(operand(select, SELECT_CONDITION), ARITH_CMPI);
    Value *otherwise = operand(select, SELECT_IF_FALSE);
    int64_t limit;
    if (!test || cmpi_predicate(test) != CMPI_SLT || operand(test, BINARY_LHS) != otherwise ||
        !constant_i64(operand(test, BINARY_RHS), &limit))
        return NULL;
    const AffineExpr *expr = expr_of(user, otherwise);
    AffineRange range = expr ? affine_range(expr, extents) : (AffineRange){0};
    return range.least >= limit && range.most < INT64_MAX ? expr : NULL;
}

const AffineExpr *raise_index_op(const Op *op, const int64_t *extents, ExprOf expr_of, void *user) {
    int64_t number;
    if (op->results.count != 1 || !is_index(type_of(result_of(op))))
        return NULL;
    if (constant_i64(result_of(op), &number))
        return affine_constant(context_of(op), number);
    const AffineExpr *expr = op_is(op, AFFINE_APPLY)   ? raise_apply(op, expr_of, user)
                             : op_is(op, ARITH_SELECT) ? raise_select(op, extents, expr_of, user)
                                                       : NULL;
    for (const struct Raising *it = raisings; it < raisings + COUNT_OF(raisings); it++)
        if (it->code == op->code)
            expr = raise_binary(it, expr_of(user, operand(op, BINARY_LHS)),
                                expr_of(user, operand(op, BINARY_RHS)), extents);
    expr = expr ? affine_simplify(expr, extents) : NULL;
    return expr && expr->depth <= DEEPEST_RAISED ? expr : NULL;
}
