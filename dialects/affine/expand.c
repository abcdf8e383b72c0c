/* Turns affine expressions into index arithmetic. */
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"

static bool is_power_of_two(const AffineExpr *expr) {
    return expr->kind == AFFINE_CONSTANT && expr->value > 0 && !(expr->value & (expr->value - 1));
}

static Value *expand_sum(Builder *b, const AffineExpr *sum, Values dims, Values symbols) {
    Value *lhs = expand_affine_expr(b, sum->lhs, dims, symbols);
    const AffineExpr *rhs = sum->rhs;
    if (rhs->kind == AFFINE_MUL && rhs->rhs->kind == AFFINE_CONSTANT && rhs->rhs->value == -1)
        return arith_subi(b, lhs, expand_affine_expr(b, rhs->lhs, dims, symbols));
    return arith_addi(b, lhs, expand_affine_expr(b, rhs, dims, symbols));
}

/* The remainder of a division of indices that rounds down, by a positive divisor. */
static Value *floor_modulo(Builder *b, Value *dividend, Value *divisor) {
    Value *remainder = arith_binary(b, ARITH_REMSI, dividend, divisor);
    Value *is_negative = arith_cmpi(b, CMPI_SLT, remainder, arith_index(b, 0));
    return arith_select(b, is_negative, arith_addi(b, remainder, divisor), remainder);
}

Value *expand_affine_expr(Builder *b, const AffineExpr *expr, Values dims, Values symbols) {
    switch (expr->kind) {
    case AFFINE_CONSTANT:
        return arith_index(b, expr->value);
    case AFFINE_DIM:
        return dims.items[expr->value];
    case AFFINE_SYMBOL:
        return symbols.items[expr->value];
    case AFFINE_ADD:
        return expand_sum(b, expr, dims, symbols);
    default:
        break;
    }
    Value *lhs = expand_affine_expr(b, expr->lhs, dims, symbols);
    if (expr->kind == AFFINE_MOD && is_power_of_two(expr->rhs))
        return arith_binary(b, ARITH_ANDI, lhs, arith_index(b, expr->rhs->value - 1));
    if (expr->kind == AFFINE_FLOORDIV && is_power_of_two(expr->rhs))
        return arith_binary(b, ARITH_SHRSI, lhs, arith_index(b, __builtin_ctzll(expr->rhs->value)));
    Value *rhs = expand_affine_expr(b, expr->rhs, dims, symbols);
    if (expr->kind == AFFINE_MUL)
        return arith_muli(b, lhs, rhs);
    if (expr->kind == AFFINE_MOD)
        return floor_modulo(b, lhs, rhs);
    return arith_binary(b, expr->kind == AFFINE_FLOORDIV ? ARITH_FLOORDIVSI : ARITH_CEILDIVSI, lhs,
                        rhs);
}

Values expand_affine_map(Builder *b, AffineMap map, Values inputs) {
    Values dims = values_slice(inputs, 0, map.dim_count);
    Values symbols = values_from(inputs, map.dim_count);
    Value **results = NEW_ARRAY(b->context->scratch, Value *, map.count);
    for (size_t i = 0; i < map.count; i++)
        results[i] = expand_affine_expr(b, map.results[i], dims, symbols);
    return (Values){results, map.count};
}
