#include "dialects/kiln/span.h"

#include "dialects/arith/arith.h"

static Value *plus(Builder *b, Value *lhs, Value *rhs) {
    return lhs && rhs ? arith_addi(b, lhs, rhs) : lhs ? lhs : rhs;
}

static void widen_by_constant(Builder *b, Span *span, int64_t stride, Value *steps) {
    stride = max_i64(min_i64(stride, MAX_SIZE), -MAX_SIZE);
    int64_t count, most = MAX_SIZE / max_i64(stride, -stride) + 1;
    if (!constant_i64(steps, &count) || count < 0 || count > most)
        steps = arith_binary(b, ARITH_MINUI, steps, arith_index(b, most));
    Value **side = stride < 0 ? &span->below : &span->above;
    *side = plus(b, *side, stride == 1 ? steps : arith_muli(b, steps, arith_index(b, stride)));
}

void widen_span(Builder *b, Span *span, Value *stride, Value *steps) {
    int64_t constant;
    if (constant_i64(steps, &constant) && constant == 0)
        return;
    if (constant_i64(stride, &constant)) {
        if (constant)
            widen_by_constant(b, span, constant, steps);
        return;
    }
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1), *limit = arith_index(b, MAX_SIZE);
    stride = arith_binary(b, ARITH_MINSI, stride, limit);
    stride = arith_binary(b, ARITH_MAXSI, stride, arith_index(b, -MAX_SIZE));
    Value *length = arith_binary(b, ARITH_MAXSI, stride, arith_subi(b, zero, stride));
    Value *room = arith_binary(b, ARITH_DIVUI, limit, arith_binary(b, ARITH_MAXSI, length, one));
    steps = arith_binary(b, ARITH_MINUI, steps, arith_addi(b, room, one));
    Value *reach = arith_muli(b, steps, stride);
    span->below = plus(b, span->below, arith_binary(b, ARITH_MINSI, reach, zero));
    span->above = plus(b, span->above, arith_binary(b, ARITH_MAXSI, reach, zero));
}

void guard_span(Builder *b, Span *span, Value *condition) {
    int64_t constant;
    if (!constant_i64(condition, &constant) || !constant)
        span->guard = span->guard ? arith_binary(b, ARITH_ANDI, span->guard, condition) : condition;
}

static Value *end_fits(Builder *b, const Span *span, Value *end) {
    return arith_cmpi(b, CMPI_ULT, end, span->size);
}

static Value *both_fit(Builder *b, const Span *span, Value *first, Value *last, Value **culprit) {
    Value *first_fits = end_fits(b, span, first);
    if (culprit)
        *culprit = first == last ? first : arith_select(b, first_fits, last, first);
    return first == last ? first_fits
                         : arith_binary(b, ARITH_ANDI, first_fits, end_fits(b, span, last));
}

Value *span_fits(Builder *b, const Span *span) {
    Value *first = plus(b, span->start, span->below);
    return both_fit(b, span, first, plus(b, span->start, span->above), NULL);
}

Op *check_span(const Span *span) {
    Builder b = builder_before(span->before);
    b.location = span->location;
    Value *first = plus(&b, span->start, span->below), *culprit;
    Value *holds = both_fit(&b, span, first, plus(&b, span->start, span->above), &culprit);
    if (span->guard)
        holds = arith_binary(
            &b, ARITH_ORI, arith_binary(&b, ARITH_XORI, span->guard, arith_bool(&b, true)), holds);
    build_check(&b, holds, span->trap, span->message, VALUES(culprit, span->size));
    Op *built = span->before->previous;
    return op_is(built, RT_CHECK) && operand(built, CHECK_HOLDS) == holds ? built : NULL;
}
