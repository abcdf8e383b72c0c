/* A proof removes the newest atom of a form, by one of its facts, its cases or its bounds, until
 * the bounds of what is left suffice. Facts speak only of older atoms, so this ends. */
#include "passes/analysis/prover.h"

#define MAX_FACTOR (INT64_C(1) << 48)
#define MAX_CONSTANT ((Int128)1 << 72)
#define UNBOUNDED ((Int128)1 << 120)

/* These bound the time of one proof. Giving up only leaves a check in place. */
enum { MAX_STEPS = 96, MAX_DEPTH = 16, MAX_FACTS_TRIED = 8 };

typedef struct Fact {
    Linear form;
    struct Fact *next;
} Fact;

typedef struct Undo {
    Atom *atom;
    Fact *assumed;
    Interval bounds;
} Undo;

static const Linear lost = {.is_lost = true};

static Int128 magnitude(Int128 value) { return value < 0 ? -value : value; }

Atom *new_atom(Prover *prover, Interval bounds) {
    Atom *atom = NEW(prover->arena, Atom);
    *atom = (Atom){.age = prover->atom_count++, .bounds = bounds};
    return atom;
}

Linear linear_sum(const Linear *a, int64_t a_factor, const Linear *b, int64_t b_factor) {
    if (a->is_lost || b->is_lost || magnitude(a_factor) > MAX_FACTOR ||
        magnitude(b_factor) > MAX_FACTOR)
        return lost;
    Linear sum = linear_constant(a->constant * a_factor + b->constant * b_factor);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool a_is_next =
            j == b->count || (i < a->count && a->terms[i].atom->age < b->terms[j].atom->age);
        Atom *atom = a_is_next ? a->terms[i].atom : b->terms[j].atom;
        Int128 factor = 0;
        if (i < a->count && a->terms[i].atom == atom)
            factor += (Int128)a->terms[i++].factor * a_factor;
        if (j < b->count && b->terms[j].atom == atom)
            factor += (Int128)b->terms[j++].factor * b_factor;
        if (factor == 0)
            continue;
        if (sum.count == MAX_TERMS || magnitude(factor) > MAX_FACTOR)
            return lost;
        sum.terms[sum.count++] = (Term){atom, (int64_t)factor};
    }
    return magnitude(sum.constant) > MAX_CONSTANT ? lost : sum;
}

Linear linear_margin(const Linear *low, int64_t gap, const Linear *high) {
    Linear margin = linear_sum(high, 1, low, -1);
    margin.constant -= gap;
    return margin;
}

Interval interval_of(const Linear *form) {
    if (form->is_lost)
        return (Interval){-UNBOUNDED, UNBOUNDED};
    Interval sum = {form->constant, form->constant};
    for (size_t i = 0; i < form->count; i++) {
        Interval bounds = form->terms[i].atom->bounds;
        int64_t factor = form->terms[i].factor;
        sum.least += factor * (factor > 0 ? bounds.least : bounds.most);
        sum.most += factor * (factor > 0 ? bounds.most : bounds.least);
    }
    return sum;
}

/* Divides by the factors' common divisor, rounding down: 8k + 7 >= 0 says no more than k >= 0. */
static void tighten(Linear *form) {
    int64_t divisor = 0;
    for (size_t i = 0; i < form->count; i++) {
        for (int64_t other = (int64_t)magnitude(form->terms[i].factor); other;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    if (divisor <= 1)
        return;
    for (size_t i = 0; i < form->count; i++)
        form->terms[i].factor /= divisor;
    form->constant = form->constant / divisor - (form->constant % divisor < 0);
}

static Term newest_term(const Linear *form) { return form->terms[form->count - 1]; }

/* Narrows the newest atom's bounds, and adds what they cannot say to `list`. */
static void record(Prover *prover, Linear form, Fact **list) {
    tighten(&form);
    Term term = newest_term(&form);
    Linear rest = form;
    rest.count--;
    Interval *bounds = &term.atom->bounds;
    Int128 limit = interval_of(&rest).most / magnitude(term.factor);
    if (term.factor > 0 && -limit > bounds->least && -limit <= bounds->most)
        bounds->least = -limit;
    if (term.factor < 0 && limit < bounds->most && limit >= bounds->least)
        bounds->most = limit;
    if (interval_of(&form).least < 0)
        *list = COPY_ARRAY(prover->arena, Fact, (&(Fact){form, *list}), 1);
}

void define_fact(Prover *prover, Linear form) {
    if (!form.is_lost && form.count)
        record(prover, form, &newest_term(&form).atom->definition);
}

void assume_fact(Prover *prover, Linear form) {
    if (form.is_lost || !form.count)
        return;
    Atom *atom = newest_term(&form).atom;
    PUSH(prover->arena, &prover->undo, (Undo){atom, atom->assumed, atom->bounds});
    record(prover, form, &atom->assumed);
}

void forget_facts(Prover *prover, size_t scope) {
    while (prover->undo.count > scope) {
        Undo undo = prover->undo.items[--prover->undo.count];
        undo.atom->assumed = undo.assumed;
        undo.atom->bounds = undo.bounds;
    }
}

typedef struct Search {
    Prover *prover;
    int steps_left, depth;
} Search;

static bool search_proof(Search *search, Linear form);

static bool follows_from(Search *search, const Linear *form, const Fact *fact) {
    int64_t wanted = newest_term(form).factor;
    for (int tried = 0; fact && tried < MAX_FACTS_TRIED; fact = fact->next, tried++) {
        int64_t given = newest_term(&fact->form).factor;
        if ((given > 0) == (wanted > 0) &&
            search_proof(search, linear_sum(form, (int64_t)magnitude(given), &fact->form,
                                            (int64_t)-magnitude(wanted))))
            return true;
    }
    return false;
}

/* With `value` for the newest atom. */
static bool holds_with(Search *search, const Linear *form, const Linear *value) {
    Linear rest = *form;
    rest.count--;
    return search_proof(search, linear_sum(&rest, 1, value, newest_term(form).factor));
}

static bool holds_in_case(Search *search, const Linear *form, const Case *one) {
    if (interval_of(&one->when).most < 0)
        return true;
    size_t scope = mark_facts(search->prover);
    assume_fact(search->prover, one->when);
    bool holds = holds_with(search, form, &one->value);
    forget_facts(search->prover, scope);
    return holds;
}

static bool search_proof(Search *search, Linear form) {
    if (form.is_lost)
        return false;
    Interval bounds = interval_of(&form);
    if (bounds.least >= 0)
        return true;
    if (bounds.most < 0 || search->steps_left == 0 || search->depth == MAX_DEPTH)
        return false;
    tighten(&form);
    Term term = newest_term(&form);
    const Atom *atom = term.atom;
    Linear worst = linear_constant(term.factor > 0 ? atom->bounds.least : atom->bounds.most);
    search->steps_left--;
    search->depth++;
    bool holds = follows_from(search, &form, atom->definition) ||
                 follows_from(search, &form, atom->assumed) ||
                 (atom->cases && holds_in_case(search, &form, &atom->cases[0]) &&
                  holds_in_case(search, &form, &atom->cases[1])) ||
                 holds_with(search, &form, &worst);
    search->depth--;
    return holds;
}

bool prove_fact(Prover *prover, Linear form) {
    return search_proof(&(Search){prover, MAX_STEPS, 0}, form);
}
