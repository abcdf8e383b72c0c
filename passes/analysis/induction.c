#include "passes/analysis/induction.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/loop.h"
#include "dialects/linalg/linalg.h"

/* Of the ops that are followed and of an expression. It bounds the stack, and the code built. */
enum { DEEPEST_INDUCTION = 16 };

Counted counted_for(Op *loop) {
    Space space = space_of(NULL, loop);
    return (Counted){loop, space.lower, space.upper, space.step};
}

Inductions inductions_of(Counted loop) {
    return (Inductions){loop, 64, loop.op, .exprs.arena = context_of(loop.op)->scratch};
}

static const AffineExpr *simplified(const AffineExpr *expr) {
    int64_t extents[MAX_LOOPS];
    for (size_t d = 0; d < MAX_LOOPS; d++)
        extents[d] = DYNAMIC;
    return expr && expr->depth <= DEEPEST_INDUCTION ? affine_simplify(expr, extents) : NULL;
}

static bool is_invariant(Inductions *in, Value *value) {
    return !is_defined_within(value, in->scope) || constant_i64(value, &(int64_t){0}) ||
           (in->is_invariant && in->is_invariant(in->user, value));
}

/* For a value that is the same in all of one run of the loop. */
static const AffineExpr *symbol_for(Inductions *in, Value *value) {
    Context *context = type_of(value)->context;
    int64_t number;
    if (constant_i64(value, &number))
        return affine_constant(context, number);
    size_t position = 0;
    while (position < in->symbols.count && in->symbols.items[position] != value)
        position++;
    if (position == in->symbols.count)
        PUSH(in->exprs.arena, &in->symbols, value);
    return affine_symbol(context, position);
}

static const AffineExpr *recurrence(Inductions *in, size_t dim, Value *first, Value *step) {
    const AffineExpr *expr = affine_dim(context_of(in->loop.op), dim);
    expr = step ? affine_binary(AFFINE_MUL, expr, symbol_for(in, step)) : expr;
    return first ? affine_add(expr, symbol_for(in, first)) : expr;
}

/* Which of the loop's indices `value` is; their count if none. */
static size_t dimension_of(const Counted *loop, const Value *value) {
    if (op_is(value->op, LINALG_INDEX) && parent_of(value->op) == loop->op)
        return (size_t)op_int(value->op, "dim", 0);
    bool is_argument = !value->op && owner_of(value->block) == loop->op && !is_structured(loop->op);
    return is_argument && value->index < loop->upper.count ? value->index : loop->upper.count;
}

/* Of a value that a sequential loop carries, and adds the same to in each iteration. */
static const AffineExpr *find_carried(Inductions *in, Value *carried) {
    const Op *loop = in->loop.op;
    if (!is_sequential_loop(loop) || owner_of(carried->block) != loop)
        return NULL;
    const Op *next = defined_by(yielded_by(loop, 0).items[carried->index - 1], ARITH_ADDI);
    if (!next || (next->operands.items[0] != carried && next->operands.items[1] != carried))
        return NULL;
    Value *step = next->operands.items[next->operands.items[0] == carried];
    Value *first = used_value(loop_start(loop, carried->index - 1));
    return is_invariant(in, first) && is_invariant(in, step) ? recurrence(in, 0, first, step)
                                                             : NULL;
}

static const AffineExpr *expr_of(void *inductions, Value *value) {
    return induction_of(inductions, value);
}

static const AffineExpr *find_induction(Inductions *in, Value *value) {
    const Counted *loop = &in->loop;
    size_t dim = dimension_of(loop, value);
    if (dim < loop->upper.count)
        return recurrence(in, dim, loop->lower.count ? loop->lower.items[dim] : NULL,
                          loop->step.count ? loop->step.items[dim] : NULL);
    if (is_invariant(in, value))
        return symbol_for(in, value);
    if (type_of(value)->width < in->width || in->depth > DEEPEST_INDUCTION)
        return NULL;
    const Op *op = value->op;
    if (op_is(op, ARITH_INDEX_CAST) || op_is(op, ARITH_EXTSI) || op_is(op, ARITH_TRUNCI))
        return induction_of(in, op->operands.items[0]);
    return op ? raise_sum_or_product(op, expr_of, in) : find_carried(in, value);
}

const AffineExpr *induction_of(Inductions *inductions, Value *value) {
    const void *known = map_get(&inductions->exprs, value);
    if (!known && is_int_or_index(type_of(value))) {
        inductions->depth++;
        known = simplified(find_induction(inductions, value));
        inductions->depth--;
        map_put(&inductions->exprs, value, known ? known : value); /* which marks a failure */
    }
    return known == value ? NULL : known;
}

const AffineExpr *stride_of(Inductions *inductions, Value *value, size_t dim) {
    const AffineExpr *expr = induction_of(inductions, value);
    return expr ? simplified(affine_stride(expr, dim)) : NULL;
}

bool follows_index(Inductions *inductions, Value *value) {
    return stride_of(inductions, value, 0) ==
           symbol_for(inductions, inductions->loop.step.items[0]);
}

Value *build_initial(Builder *b, Inductions *inductions, const AffineExpr *expr) {
    const AffineExpr *origin[MAX_LOOPS];
    for (size_t d = 0; d < MAX_LOOPS; d++)
        origin[d] = affine_constant(b->context, 0);
    expr = affine_replace(expr, origin, NULL);
    Values symbols = VALUES_OF(inductions->symbols);
    Value **indices = NEW_ARRAY(b->context->scratch, Value *, symbols.count);
    for (size_t i = 0; i < symbols.count; i++)
        if (affine_uses(expr, AFFINE_SYMBOL, i))
            indices[i] = cast_to_index(b, symbols.items[i]);
    return expand_affine_expr(b, expr, NO_VALUES, (Values){indices, symbols.count});
}

bool as_quotient(const Value *value, Quotient *out) {
    const Op *op = value->op;
    bool is_shift = op_is(op, ARITH_SHRUI) || op_is(op, ARITH_SHRSI);
    bool divides = op_is(op, ARITH_DIVUI) || op_is(op, ARITH_DIVSI) || op_is(op, ARITH_FLOORDIVSI);
    int64_t by;
    if (!(is_shift || divides) || !constant_i64(operand(op, BINARY_RHS), &by) || by < 1 || by > 64)
        return false;
    *out = (Quotient){operand(op, BINARY_LHS), is_shift ? INT64_C(1) << min_i64(by, 7) : by};
    return out->divisor <= 64;
}

Value *build_quotient(Builder *b, const Value *quotient, Value *dividend) {
    Value *by = arith_constant(b, constant_of(operand(quotient->op, BINARY_RHS)));
    return arith_binary(b, quotient->op->code, dividend, by);
}
