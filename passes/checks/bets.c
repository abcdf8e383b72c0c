#include "passes/checks/bets.h"

#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"

enum { MAX_BOUNDS_TRIED = 6, MAX_EXCESS = 2, MAX_COPIED_OPS = 600 };

bool bet_on(Ranges *ranges, Bets *bets, const Span *span, Bet **bet) {
    Arena *arena = ranges->prover.arena;
    size_t count = bets->bounds.count;
    for (int64_t excess = 0; excess <= MAX_EXCESS; excess++) {
        for (size_t i = count > MAX_BOUNDS_TRIED ? count - MAX_BOUNDS_TRIED : 0; i < count; i++) {
            Value *bound = bets->bounds.items[i];
            if (!is_index(type_of(bound)) || !prove_span_within(ranges, span, bound, excess))
                continue;
            if (!*bet) {
                *bet = NEW(arena, Bet);
                PUSH(arena, &bets->placed, *bet);
            }
            PUSH(arena, &(*bet)->premises, (Premise){bound, excess, span->size});
            return true;
        }
    }
    return false;
}

/* What is known of a loop around a bet's check. */
typedef struct Candidate {
    bool can_be_copied;
    LIST(const Bet *) bets;
} Candidate;

static bool can_be_copied(const Op *loop) {
    size_t count = 0;
    WALK (op, loop)
        if (++count > MAX_COPIED_OPS || is_structured(op) || is_barrier(op))
            return false;
    return true;
}

static bool is_known_before(const Bet *bet, const Op *loop) {
    for (size_t i = 0; i < bet->premises.count; i++) {
        Value *const values[] = {bet->premises.items[i].bound, bet->premises.items[i].size};
        for (size_t v = 0; v < COUNT_OF(values); v++)
            if (!constant_of(values[v]) && is_defined_within(values[v], loop))
                return false;
    }
    return true;
}

/* Gives the bet to the outermost loop before which it can be tested. */
static void assign_to_loop(Map *candidates, const Bet *bet) {
    Candidate *best = NULL;
    for (Op *op = parent_of(bet->check); op && is_known_before(bet, op); op = parent_of(op)) {
        if (!op_is(op, SCF_FOR) && !op_is(op, SCF_PARALLEL) && !op_is(op, SCF_FORALL))
            continue;
        Candidate *candidate = map_get(candidates, op);
        if (!candidate) {
            map_put(candidates, op, candidate = NEW(candidates->arena, Candidate));
            candidate->can_be_copied = can_be_copied(op);
        }
        if (!candidate->can_be_copied)
            break;
        best = candidate;
    }
    if (best)
        PUSH(candidates->arena, &best->bets, bet);
}

static Value *at_cursor(Builder *b, Value *value) {
    return constant_of(value) ? arith_constant(b, constant_of(value)) : value;
}

static Value *test_premises(Builder *b, const Bet *bet, Value *holds) {
    for (size_t i = 0; i < bet->premises.count; i++) {
        Premise premise = bet->premises.items[i];
        Value *bound = at_cursor(b, premise.bound), *size = at_cursor(b, premise.size);
        Value *end = arith_addi(b, bound, arith_index(b, premise.excess));
        holds = arith_binary(b, ARITH_ANDI, holds, arith_cmpi(b, CMPI_ULE, bound, size));
        holds = arith_binary(b, ARITH_ANDI, holds, arith_cmpi(b, CMPI_ULE, end, size));
    }
    return holds;
}

static void copy_without_checks(Op *loop, const Candidate *candidate) {
    Builder b = builder_before(loop);
    Value *holds = arith_bool(&b, true);
    for (size_t i = 0; i < candidate->bets.count; i++)
        holds = test_premises(&b, candidate->bets.items[i], holds);
    Op *branch = scf_if_begin(&b, holds, types_of(loop->results));
    for (size_t i = 0; i < loop->results.count; i++)
        replace_uses(loop->results.items[i], branch->results.items[i]);

    Map mapping = {.arena = b.context->scratch}, needless = mapping;
    for (size_t i = 0; i < candidate->bets.count; i++)
        map_put(&needless, candidate->bets.items[i]->check, loop);
    Op *copy = build_clone(&b, loop, &mapping);
    OpList checks = collect_ops(loop, RT_CHECK), copied = collect_ops(copy, RT_CHECK);
    for (size_t i = 0; i < checks.count; i++)
        if (map_get(&needless, checks.items[i]))
            op_erase(copied.items[i]);

    scf_else(&b, branch, copy->results);
    op_insert(loop, b.block, NULL);
    scf_if_end(&b, branch, loop->results);
}

void settle_bets(const Bets *bets, Op *function) {
    Map candidates = {.arena = context_of(function)->scratch};
    for (size_t i = 0; i < bets->placed.count; i++)
        if (bets->placed.items[i]->check)
            assign_to_loop(&candidates, bets->placed.items[i]);
    for (Op *op = candidates.count ? function : NULL; op;) {
        const Candidate *candidate = map_get(&candidates, op);
        bool is_chosen = candidate && candidate->bets.count;
        Op *next = is_chosen ? walk_past(function, op) : walk_next(function, op);
        if (is_chosen)
            copy_without_checks(op, candidate);
        op = next;
    }
}
