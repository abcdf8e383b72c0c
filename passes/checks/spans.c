#include "passes/checks/spans.h"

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

void build_span_check(const Span *span) {
    Op *check = check_span(span);
    if (span->precondition && check)
        span->precondition->check = check;
}
