#include "passes/checks/loop_versioning.h"

#include "dialects/arith/arith.h"
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"
#include "passes/checks/lift.h"
#include "passes/loops/fast_path.h"
#include "passes/loops/tuning.h"

/* Each try is a proof. The innermost loops' bounds are tried, with room for a small stencil. */
enum { MAX_BOUNDS_TRIED = 6, MAX_EXCESS = 2 };

bool find_premise(Ranges *ranges, Versioning *versioning, const Span *span,
                  Precondition **precondition) {
    Arena *arena = ranges->prover.arena;
    size_t count = versioning->bounds.count;
    for (int64_t excess = 0; excess <= MAX_EXCESS; excess++) {
        for (size_t i = count > MAX_BOUNDS_TRIED ? count - MAX_BOUNDS_TRIED : 0; i < count; i++) {
            Value *bound = versioning->bounds.items[i];
            if (!is_index(type_of(bound)) || !prove_span_within(ranges, span, bound, excess))
                continue;
            if (!*precondition) {
                *precondition = NEW(arena, Precondition);
                PUSH(arena, &versioning->found, *precondition);
            }
            PUSH(arena, &(*precondition)->premises, (Premise){bound, excess, span->size});
            return true;
        }
    }
    return false;
}

/* What is known of a loop around a check that has a precondition. */
typedef struct Candidate {
    bool can_be_copied;
    LIST(const Precondition *) tested;
} Candidate;

static bool can_be_copied(const Op *loop) {
    size_t count = 0;
    WALK (op, loop)
        if (++count > MAX_VERSIONED_OPS || is_structured(op) || is_barrier(op))
            return false;
    return true;
}

static bool is_known_before(const Precondition *precondition, const Op *loop) {
    for (size_t i = 0; i < precondition->premises.count; i++) {
        Value *const values[] = {precondition->premises.items[i].bound,
                                 precondition->premises.items[i].size};
        for (size_t v = 0; v < COUNT_OF(values); v++)
            if (!constant_of(values[v]) && is_defined_within(values[v], loop))
                return false;
    }
    return true;
}

/* Gives the precondition to the outermost loop before which it can be tested. */
static void assign_to_loop(Map *candidates, const Precondition *precondition) {
    Candidate *best = NULL;
    for (Op *op = parent_of(precondition->check); op && is_known_before(precondition, op);
         op = parent_of(op)) {
        if (!is_counted_loop(op))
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
        PUSH(candidates->arena, &best->tested, precondition);
}

static Value *at_cursor(Builder *b, Value *value) {
    return constant_of(value) ? arith_constant(b, constant_of(value)) : value;
}

static Value *test_premises(Builder *b, const Precondition *precondition, Value *holds) {
    for (size_t i = 0; i < precondition->premises.count; i++) {
        Premise premise = precondition->premises.items[i];
        Value *bound = at_cursor(b, premise.bound), *size = at_cursor(b, premise.size);
        Value *end = arith_addi(b, bound, arith_index(b, premise.excess));
        holds = all_of(b, holds, arith_cmpi(b, CMPI_ULE, bound, size));
        holds = all_of(b, holds, arith_cmpi(b, CMPI_ULE, end, size));
    }
    return holds;
}

static void copy_without_checks(Op *loop, const Candidate *candidate) {
    Builder b = builder_before(loop);
    Value *holds = arith_bool(&b, true);
    for (size_t i = 0; i < candidate->tested.count; i++)
        holds = test_premises(&b, candidate->tested.items[i], holds);
    Op *branch = fast_path_begin(&b, loop, holds);
    Map mapping = {.arena = b.context->scratch}, needless = mapping;
    for (size_t i = 0; i < candidate->tested.count; i++)
        map_add(&needless, candidate->tested.items[i]->check);
    Op *copy = build_clone(&b, loop, &mapping);
    OpList checks = collect_ops(loop, RT_CHECK), copied = collect_ops(copy, RT_CHECK);
    for (size_t i = 0; i < checks.count; i++) {
        if (!map_get(&needless, checks.items[i]))
            continue;
        op_erase(copied.items[i]);
        set_attr(ancestor_with(checks.items[i], OP_LOOP), SETTLED_LOOP, unit_attr(b.context));
    }
    fast_path_end(&b, branch, loop, copy->results);
}

void version_loops(const Versioning *versioning, Op *function) {
    Map candidates = {.arena = context_of(function)->scratch};
    for (size_t i = 0; i < versioning->found.count; i++)
        if (versioning->found.items[i]->check)
            assign_to_loop(&candidates, versioning->found.items[i]);
    for (Op *op = candidates.count ? function : NULL; op;) {
        const Candidate *candidate = map_get(&candidates, op);
        bool is_chosen = candidate && candidate->tested.count;
        Op *next = is_chosen ? walk_past(function, op) : walk_next(function, op);
        if (is_chosen)
            copy_without_checks(op, candidate);
        op = next;
    }
}
