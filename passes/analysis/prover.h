/* Linear forms over unknown integers, and proofs that a form is not negative. All arithmetic here
 * is that of mathematics: what is too large to hold is given up, and never wraps. */
#pragma once

#include "dialects/core/support/arena.h"

enum { MAX_TERMS = 6 };

typedef struct Atom Atom;

typedef struct Term {
    Atom *atom;
    int64_t factor;
} Term;

/* The terms are in the order that their atoms were made. */
typedef struct Linear {
    Int128 constant;
    bool is_lost; /* it grew too large; so does all that is made from it */
    size_t count;
    Term terms[MAX_TERMS];
} Linear;

typedef struct Interval {
    Int128 least, most;
} Interval;

/* What an atom equals where `when` is not negative. */
typedef struct Case {
    Linear value, when;
} Case;

struct Atom {
    size_t age;
    Interval bounds;
    /* Forms that are not negative, whose newest atom this is: always, and in the current scope. */
    struct Fact *definition, *assumed;
    const Case *cases; /* NULL, or two of older atoms, of which one applies */
};

/* Starts as {.arena = arena}. */
typedef struct Prover {
    Arena *arena;
    size_t atom_count;
    LIST(struct Undo) undo;
} Prover;

Atom *new_atom(Prover *prover, Interval bounds);

static inline Linear linear_constant(Int128 constant) { return (Linear){.constant = constant}; }
static inline Linear linear_atom(Atom *atom) { return (Linear){.count = 1, .terms = {{atom, 1}}}; }
static inline bool is_constant(const Linear *form) { return !form->is_lost && !form->count; }
/* a * a_factor + b * b_factor */
Linear linear_sum(const Linear *a, int64_t a_factor, const Linear *b, int64_t b_factor);
/* high - low - gap, which is not negative where low + gap <= high. */
Linear linear_margin(const Linear *low, int64_t gap, const Linear *high);
/* From its atoms' bounds alone. */
Interval interval_of(const Linear *form);

/* Both record that `form` is not negative: for good, as part of what its newest atom means; or
 * until the scope ends. */
void define_fact(Prover *prover, Linear form);
void assume_fact(Prover *prover, Linear form);
static inline size_t mark_facts(const Prover *prover) { return prover->undo.count; }
void forget_facts(Prover *prover, size_t scope);

/* Whether `form` is surely not negative. Takes a bounded number of steps. */
bool prove_fact(Prover *prover, Linear form);
