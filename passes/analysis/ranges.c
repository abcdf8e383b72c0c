/* Gives each integer a linear form. A result that is not linear becomes a new atom, with the facts
 * that tie it to its operands. */
#include "passes/analysis/ranges.h"

#include "dialects/arith/arith.h"
#include "dialects/core/interfaces/memory.h"
#include "dialects/core/interfaces/view.h"
#include "dialects/memref/memref.h"

/* How far back to look from a value that the walk has not seen, because a pass just built it. */
enum { MAX_LOOKBACK = 8 };

typedef struct Known {
    Linear form;
    Atom *itself; /* stands for the value where its form may wrap */
} Known;

Ranges new_ranges(Context *context) {
    Arena *arena = context->scratch;
    return (Ranges){
        .prover = {.arena = arena}, .known = {.arena = arena}, .sizes = {.arena = arena}};
}

static bool is_tracked(const Value *value) {
    return is_int_or_index(type_of(value)) && type_of(value)->width <= 64;
}

static Interval signed_range(const Value *value) {
    Int128 half = ((Int128)1 << (is_tracked(value) ? type_of(value)->width : 64)) / 2;
    return (Interval){-half, half ? half - 1 : 0};
}

static Linear fresh(Ranges *ranges, Interval bounds) {
    return linear_atom(new_atom(&ranges->prover, bounds));
}

static Known *remember(Ranges *ranges, Value *value, Linear form) {
    Known *known = NEW(ranges->prover.arena, Known);
    known->form = form.is_lost ? fresh(ranges, signed_range(value)) : form;
    map_put(&ranges->known, value, known);
    return known;
}

static Known *known_of(Ranges *ranges, Value *value) {
    Known *known = map_get(&ranges->known, value);
    if (!known && value->op && ranges->depth < MAX_LOOKBACK) {
        ranges->depth++;
        learn_op(ranges, value->op);
        ranges->depth--;
        known = map_get(&ranges->known, value);
    }
    return known ? known : remember(ranges, value, (Linear){.is_lost = true});
}

Linear wrapped_form(Ranges *ranges, Value *value) { return known_of(ranges, value)->form; }

static bool is_at_least(Ranges *ranges, const Linear *form, Int128 least) {
    Linear bound = linear_constant(least);
    return prove_fact(&ranges->prover, linear_margin(&bound, 0, form));
}

Linear exact_form(Ranges *ranges, Value *value) {
    Known *known = known_of(ranges, value);
    Interval range = signed_range(value);
    Linear most = linear_constant(range.most);
    if (is_at_least(ranges, &known->form, range.least) &&
        prove_fact(&ranges->prover, linear_margin(&known->form, 0, &most)))
        return known->form;
    if (!known->itself)
        known->itself = new_atom(&ranges->prover, range);
    return linear_atom(known->itself);
}

Interval bounds_of(Value *value) {
    Ranges ranges = new_ranges(type_of(value)->context);
    Linear form = exact_form(&ranges, value);
    return interval_of(&form);
}

bool constant_difference(Value *a, Value *b, int64_t *out) {
    Ranges ranges = new_ranges(type_of(a)->context);
    Linear high = wrapped_form(&ranges, a), low = wrapped_form(&ranges, b);
    Linear difference = linear_margin(&low, 0, &high);
    *out = (int32_t)difference.constant;
    return is_constant(&difference) && difference.constant == *out;
}

static void define_order(Ranges *ranges, const Linear *low, int64_t gap, const Linear *high) {
    define_fact(&ranges->prover, linear_margin(low, gap, high));
}

static Int128 lesser(Int128 a, Int128 b) { return a < b ? a : b; }
static Int128 greater(Int128 a, Int128 b) { return a > b ? a : b; }

static Interval interval_in_case(Ranges *ranges, const Case *one) {
    size_t scope = mark_facts(&ranges->prover);
    assume_fact(&ranges->prover, one->when);
    Interval bounds = interval_of(&one->value);
    forget_facts(&ranges->prover, scope);
    return bounds;
}

static Linear either(Ranges *ranges, const Op *op, const Case cases[2]) {
    Interval a = interval_in_case(ranges, &cases[0]), b = interval_in_case(ranges, &cases[1]);
    Interval range = signed_range(result_of(op));
    Atom *atom =
        new_atom(&ranges->prover, (Interval){greater(lesser(a.least, b.least), range.least),
                                             lesser(greater(a.most, b.most), range.most)});
    atom->cases = COPY_ARRAY(ranges->prover.arena, Case, cases, 2);
    return linear_atom(atom);
}

static Linear form_of_select(Ranges *ranges, const Op *op) {
    Case cases[2];
    for (size_t i = 0; i < 2; i++) {
        cases[i].when = implied_by(ranges, op->operands.items[0], i == 0);
        size_t scope = mark_facts(&ranges->prover);
        assume_fact(&ranges->prover, cases[i].when);
        cases[i].value = exact_form(ranges, op->operands.items[1 + i]);
        forget_facts(&ranges->prover, scope);
    }
    return either(ranges, op, cases);
}

/* Of an unsigned minimum or a bitwise and: no more than each operand that is not negative. */
static Linear form_below_operands(Ranges *ranges, const Op *op, const Linear sides[2]) {
    bool is_bound[] = {is_at_least(ranges, &sides[0], 0), is_at_least(ranges, &sides[1], 0)};
    if (!is_bound[0] && !is_bound[1])
        return (Linear){.is_lost = true};
    Int128 most = signed_range(result_of(op)).most;
    for (size_t i = 0; i < 2; i++)
        most = is_bound[i] && is_constant(&sides[i]) ? lesser(most, sides[i].constant) : most;
    Linear result = fresh(ranges, (Interval){0, most});
    for (size_t i = 0; i < 2; i++)
        if (is_bound[i])
            define_order(ranges, &result, 0, &sides[i]);
    return result;
}

static Linear form_of_extremum(Ranges *ranges, const Op *op, const Linear sides[2]) {
    bool is_min = op_is(op, ARITH_MINSI) || op_is(op, ARITH_MINUI);
    if ((op_is(op, ARITH_MINUI) || op_is(op, ARITH_MAXUI)) &&
        !(is_at_least(ranges, &sides[0], 0) && is_at_least(ranges, &sides[1], 0)))
        return is_min ? form_below_operands(ranges, op, sides) : (Linear){.is_lost = true};
    Linear result = either(ranges, op,
                           (Case[]){{sides[0], linear_margin(&sides[!is_min], 0, &sides[is_min])},
                                    {sides[1], linear_margin(&sides[is_min], 0, &sides[!is_min])}});
    for (size_t i = 0; i < 2; i++)
        define_order(ranges, is_min ? &result : &sides[i], 0, is_min ? &sides[i] : &result);
    return result;
}

static Linear form_of_quotient(Ranges *ranges, const Op *op, const Linear sides[2]) {
    bool is_shift = op_is(op, ARITH_SHRSI) || op_is(op, ARITH_SHRUI);
    bool rounds_up = op_is(op, ARITH_CEILDIVSI) || op_is(op, ARITH_CEILDIVUI);
    bool takes_negatives =
        op_is(op, ARITH_FLOORDIVSI) || op_is(op, ARITH_CEILDIVSI) || op_is(op, ARITH_SHRSI);
    Int128 divisor = is_constant(&sides[1]) ? sides[1].constant : -1;
    if (is_shift)
        divisor = divisor >= 0 && divisor < 63 && divisor < type_of(result_of(op))->width
                      ? (Int128)1 << divisor
                      : -1;
    Interval all = signed_range(result_of(op)), dividend = interval_of(&sides[0]);
    if (!takes_negatives && !is_at_least(ranges, &sides[0], 0))
        return op_is(op, ARITH_SHRUI) && divisor > 1
                   ? fresh(ranges, (Interval){0, (all.most - all.least) / divisor})
                   : (Linear){.is_lost = true};
    if (divisor <= 0)
        return !is_shift && is_at_least(ranges, &sides[1], 0)
                   ? form_below_operands(ranges, op, (Linear[]){sides[0], linear_constant(-1)})
                   : (Linear){.is_lost = true};
    if (dividend.least >= 0 && dividend.most <= all.most && !rounds_up)
        all = (Interval){0, dividend.most / divisor};
    Linear result = fresh(ranges, all), zero = linear_constant(0);
    Linear rest = linear_sum(&sides[0], rounds_up ? -1 : 1, &result,
                             (int64_t)(rounds_up ? divisor : -divisor));
    Linear limit = linear_constant(divisor);
    define_order(ranges, &zero, 0, &rest);
    define_order(ranges, &rest, 1, &limit);
    return result;
}

/* A divisor of zero traps, so one that is not negative is positive. */
static Linear form_of_remainder(Ranges *ranges, const Op *op, const Linear sides[2]) {
    if (!is_at_least(ranges, &sides[1], 0))
        return (Linear){.is_lost = true};
    bool is_natural = is_at_least(ranges, &sides[0], 0);
    Linear result = fresh(ranges, signed_range(result_of(op))), zero = linear_constant(0);
    Linear negated = linear_sum(&sides[1], -1, &zero, 0);
    define_order(ranges, &result, 1, &sides[1]);
    if (is_natural || op_is(op, ARITH_REMUI))
        define_order(ranges, &zero, 0, &result);
    else
        define_order(ranges, &negated, 1, &result);
    if (is_natural)
        define_order(ranges, &result, 0, &sides[0]);
    return result;
}

static Linear form_of_product(Ranges *ranges, const Op *op) {
    Linear lhs = wrapped_form(ranges, op->operands.items[0]);
    Linear rhs = wrapped_form(ranges, op->operands.items[1]);
    if (op_is(op, ARITH_SHLI)) {
        bool is_small = is_constant(&rhs) && rhs.constant >= 0 && rhs.constant < 63 &&
                        rhs.constant < type_of(result_of(op))->width;
        rhs = is_small ? linear_constant((Int128)1 << rhs.constant) : (Linear){.is_lost = true};
    }
    if (is_constant(&rhs))
        return linear_sum(&lhs, (int64_t)rhs.constant, &rhs, 0);
    if (is_constant(&lhs))
        return linear_sum(&rhs, (int64_t)lhs.constant, &lhs, 0);
    Interval a = interval_of(&lhs), b = interval_of(&rhs);
    if (a.least < 0 || b.least < 0 || a.most > INT64_MAX || b.most > INT64_MAX ||
        a.most * b.most > signed_range(result_of(op)).most)
        return (Linear){.is_lost = true};
    return fresh(ranges, (Interval){a.least * b.least, a.most * b.most});
}

static Linear form_of_cast(Ranges *ranges, const Op *op) {
    Value *source = op->operands.items[0];
    uint32_t width = type_of(source)->width;
    if (width >= type_of(result_of(op))->width)
        return wrapped_form(ranges, source);
    Linear form = exact_form(ranges, source);
    if (op_is(op, ARITH_EXTSI) || op_is(op, ARITH_INDEX_CAST) || is_at_least(ranges, &form, 0))
        return form;
    return fresh(ranges, (Interval){0, ((Int128)1 << width) - 1});
}

static Linear form_by_exact_operands(Ranges *ranges, const Op *op,
                                     Linear (*rule)(Ranges *, const Op *, const Linear[2])) {
    Linear lhs = exact_form(ranges, op->operands.items[0]);
    return rule(ranges, op, (Linear[]){lhs, exact_form(ranges, op->operands.items[1])});
}

static Linear form_of_arith(Ranges *ranges, const Op *op) {
    switch (op->code) {
    case ARITH_ADDI:
    case ARITH_SUBI: {
        Linear lhs = wrapped_form(ranges, op->operands.items[0]);
        Linear rhs = wrapped_form(ranges, op->operands.items[1]);
        return linear_sum(&lhs, 1, &rhs, op_is(op, ARITH_ADDI) ? 1 : -1);
    }
    case ARITH_MULI:
    case ARITH_SHLI:
        return form_of_product(ranges, op);
    case ARITH_EXTSI:
    case ARITH_EXTUI:
    case ARITH_INDEX_CAST:
    case ARITH_INDEX_CASTUI:
    case ARITH_TRUNCI:
        return form_of_cast(ranges, op);
    case ARITH_SELECT:
        return form_of_select(ranges, op);
    case ARITH_ANDI:
        return form_by_exact_operands(ranges, op, form_below_operands);
    case ARITH_MAXSI:
    case ARITH_MAXUI:
    case ARITH_MINSI:
    case ARITH_MINUI:
        return form_by_exact_operands(ranges, op, form_of_extremum);
    case ARITH_CEILDIVSI:
    case ARITH_CEILDIVUI:
    case ARITH_DIVSI:
    case ARITH_DIVUI:
    case ARITH_FLOORDIVSI:
    case ARITH_SHRSI:
    case ARITH_SHRUI:
        return form_by_exact_operands(ranges, op, form_of_quotient);
    case ARITH_REMSI:
    case ARITH_REMUI:
        return form_by_exact_operands(ranges, op, form_of_remainder);
    default:
        return (Linear){.is_lost = true};
    }
}

static void assume_size(Ranges *ranges, Value *size) {
    Linear form = exact_form(ranges, size), most = linear_constant(MAX_SIZE);
    assume_fact(&ranges->prover, form);
    assume_fact(&ranges->prover, linear_margin(&form, 0, &most));
}

Value *size_value(Ranges *ranges, Value *memref, size_t dim) {
    const Op *cast = defined_by_view(memref, VIEW_CAST);
    if (cast && size_of_dim(type_of(memref), dim) == DYNAMIC &&
        is_ranked(type_of(operand(cast, 0))))
        memref = operand(cast, 0);
    Value **sizes = map_get(&ranges->sizes, memref);
    if (!sizes) {
        sizes = NEW_ARRAY(ranges->prover.arena, Value *, rank_of(type_of(memref)));
        map_put(&ranges->sizes, memref, sizes);
    }
    if (!sizes[dim]) {
        Context *context = type_of(memref)->context;
        Builder b = memref->op
                        ? builder_after(memref->op)
                        : builder_at_start(context, memref->block, memref->block->first->location);
        sizes[dim] = memref_dim(&b, memref, dim);
        const Op *asked = sizes[dim]->op;
        if (is_size_query(asked) && operand(asked, DIM_SOURCE) == memref)
            remember(ranges, sizes[dim], fresh(ranges, (Interval){0, MAX_SIZE}));
    }
    return sizes[dim];
}

static Linear form_of_dim(Ranges *ranges, const Op *op) {
    Value *memref = operand(op, DIM_SOURCE);
    int64_t dim;
    if (!constant_i64(operand(op, DIM_INDEX), &dim) || (uint64_t)dim >= rank_of(type_of(memref)))
        return fresh(ranges, (Interval){0, MAX_SIZE});
    return wrapped_form(ranges, size_value(ranges, memref, (size_t)dim));
}

void learn_op(Ranges *ranges, Op *op) {
    if (is_allocation(op)) {
        Values sizes = operands(op, ALLOC_SIZES);
        for (size_t i = 0; i < sizes.count; i++)
            assume_size(ranges, sizes.items[i]);
    }
    Value *result = op->results.count == 1 ? result_of(op) : NULL;
    if (!result || !is_tracked(result) || map_get(&ranges->known, result))
        return;
    const Attr *constant = constant_of(result);
    bool has_tracked_input = op->operands.count && is_tracked(op->operands.items[0]);
    if (attr_is(constant, ATTR_INTEGER))
        remember(ranges, result,
                 linear_constant(sign_extend(constant->bits, type_of(result)->width)));
    else if (is_size_query(op) && is_memref(type_of(operand(op, DIM_SOURCE))))
        remember(ranges, result, form_of_dim(ranges, op));
    else if (DIALECT_OF(op->code) == DIALECT_ARITH && has_tracked_input &&
             !is_bool(type_of(result)))
        remember(ranges, result, form_of_arith(ranges, op));
}

/* The index is lower + step * trip, which lets a proof round to whole steps. */
void learn_index(Ranges *ranges, Value *index, Value *lower, Value *upper, Value *step) {
    if (!is_tracked(index))
        return;
    Linear first = lower ? exact_form(ranges, lower) : linear_constant(0);
    Linear end = exact_form(ranges, upper);
    assume_fact(&ranges->prover, linear_margin(&first, 1, &end));
    int64_t stride = 1;
    Linear form = {.is_lost = true};
    if (step && constant_i64(step, &stride) && stride > 1) {
        Linear trip = fresh(ranges, (Interval){0, UINT64_MAX});
        form = linear_sum(&first, 1, &trip, stride);
    }
    form = remember(ranges, index, form)->form;
    define_order(ranges, &first, 0, &form);
    define_order(ranges, &form, 1, &end);
}
