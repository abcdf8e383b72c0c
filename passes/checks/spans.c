#include "passes/checks/spans.h"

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

/* Two forms that are not negative where the span fits. */
static void margins_of(Ranges *ranges, const Span *span, Linear start, Linear margins[2]) {
    Linear zero = linear_constant(0), size = exact_form(ranges, span->size);
    Linear below = span->below ? exact_form(ranges, span->below) : zero;
    Linear above = span->above ? exact_form(ranges, span->above) : zero;
    Linear last = linear_sum(&start, 1, &above, 1);
    margins[0] = linear_sum(&start, 1, &below, 1);
    margins[1] = linear_margin(&last, 1, &size);
}

static bool fits_from(Ranges *ranges, const Span *span, Linear start, int64_t excess) {
    Linear margins[2];
    margins_of(ranges, span, start, margins);
    margins[1].constant += excess;
    return prove_fact(&ranges->prover, margins[0]) && prove_fact(&ranges->prover, margins[1]);
}

/* A form that lies within a size cannot have wrapped, so the wrapped one will do. */
bool prove_span_within(Ranges *ranges, const Span *span, Value *bound, int64_t excess) {
    Span bounded = *span;
    bounded.size = bound;
    size_t scope = mark_facts(&ranges->prover);
    if (span->guard)
        assume_condition(ranges, span->guard, true);
    assume_fact(&ranges->prover, exact_form(ranges, bound));
    bool fits = fits_from(ranges, &bounded, wrapped_form(ranges, span->start), excess) ||
                fits_from(ranges, &bounded, exact_form(ranges, span->start), excess);
    forget_facts(&ranges->prover, scope);
    return fits;
}

bool prove_span(Ranges *ranges, const Span *span) {
    return prove_span_within(ranges, span, span->size, 0) ||
           (span->guard && prove_condition(ranges, span->guard, false));
}

void assume_span(Ranges *ranges, const Span *span) {
    if (span->guard)
        return;
    Linear margins[2];
    margins_of(ranges, span, exact_form(ranges, span->start), margins);
    assume_fact(&ranges->prover, margins[0]);
    assume_fact(&ranges->prover, margins[1]);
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

void build_span_check(const Span *span) {
    Builder b = builder_before(span->before);
    b.location = span->location;
    Value *first = plus(&b, span->start, span->below), *culprit;
    Value *holds = both_fit(&b, span, first, plus(&b, span->start, span->above), &culprit);
    if (span->guard)
        holds = arith_binary(
            &b, ARITH_ORI, arith_binary(&b, ARITH_XORI, span->guard, arith_bool(&b, true)), holds);
    build_check(&b, holds, span->trap, span->message, VALUES(culprit, span->size));
    Op *built = span->before->previous;
    if (span->precondition && op_is(built, RT_CHECK) && operand(built, CHECK_HOLDS) == holds)
        span->precondition->check = built;
}
