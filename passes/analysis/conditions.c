/* Assumes and proves conditions: comparisons of integers, joined by and, or and not. */
#include "dialects/arith/arith.h"
#include "passes/analysis/ranges.h"

/* Conditions may share their parts, so each level can double the work. */
enum { MAX_CONDITION_DEPTH = 5 };

typedef enum Relation { UNRELATED, EQUAL, UNEQUAL, SIGNED_ORDER, UNSIGNED_ORDER } Relation;

/* In an order, low + gap <= high. */
typedef struct Comparison {
    Relation relation;
    Linear low, high;
    int64_t gap;
} Comparison;

static Comparison comparison_of(Ranges *ranges, Value *condition, bool truth) {
    static const struct {
        Relation relation;
        bool is_strict, is_reversed;
    } meanings[] = {
        [CMPI_EQ] = {EQUAL, false, false},          [CMPI_NE] = {UNEQUAL, false, false},
        [CMPI_SLT] = {SIGNED_ORDER, true, false},   [CMPI_SLE] = {SIGNED_ORDER, false, false},
        [CMPI_SGT] = {SIGNED_ORDER, true, true},    [CMPI_SGE] = {SIGNED_ORDER, false, true},
        [CMPI_ULT] = {UNSIGNED_ORDER, true, false}, [CMPI_ULE] = {UNSIGNED_ORDER, false, false},
        [CMPI_UGT] = {UNSIGNED_ORDER, true, true},  [CMPI_UGE] = {UNSIGNED_ORDER, false, true},
    };
    const Op *op = defined_by(condition, ARITH_CMPI);
    const Type *type = op ? type_of(op->operands.items[0]) : NULL;
    if (!op || !is_int_or_index(type) || type->width > 64)
        return (Comparison){.relation = UNRELATED};
    int64_t predicate = op_int(op, "predicate", 0);
    Relation relation = meanings[predicate].relation;
    if (!truth && relation <= UNEQUAL)
        relation = relation == EQUAL ? UNEQUAL : EQUAL;
    bool is_reversed = meanings[predicate].is_reversed == truth;
    Linear low = exact_form(ranges, op->operands.items[is_reversed]);
    return (Comparison){relation, low, exact_form(ranges, op->operands.items[!is_reversed]),
                        meanings[predicate].is_strict == truth};
}

static bool prove_order(Ranges *ranges, const Linear *low, int64_t gap, const Linear *high) {
    return prove_fact(&ranges->prover, linear_margin(low, gap, high));
}

static void assume_order(Ranges *ranges, const Linear *low, int64_t gap, const Linear *high) {
    assume_fact(&ranges->prover, linear_margin(low, gap, high));
}

static void assume_comparison(Ranges *ranges, const Comparison *c) {
    if (c->relation == EQUAL) {
        assume_order(ranges, &c->low, 0, &c->high);
        assume_order(ranges, &c->high, 0, &c->low);
    } else if (c->relation == UNEQUAL && prove_order(ranges, &c->low, 0, &c->high)) {
        assume_order(ranges, &c->low, 1, &c->high);
    } else if (c->relation == UNEQUAL && prove_order(ranges, &c->high, 0, &c->low)) {
        assume_order(ranges, &c->high, 1, &c->low);
    } else if (c->relation == SIGNED_ORDER) {
        assume_order(ranges, &c->low, c->gap, &c->high);
    } else if (c->relation == UNSIGNED_ORDER && prove_fact(&ranges->prover, c->high)) {
        assume_fact(&ranges->prover, c->low);
        assume_order(ranges, &c->low, c->gap, &c->high);
    }
}

static bool prove_comparison(Ranges *ranges, const Comparison *c) {
    if (c->relation == EQUAL)
        return prove_order(ranges, &c->low, 0, &c->high) &&
               prove_order(ranges, &c->high, 0, &c->low);
    if (c->relation == UNEQUAL)
        return prove_order(ranges, &c->low, 1, &c->high) ||
               prove_order(ranges, &c->high, 1, &c->low);
    return c->relation != UNRELATED && prove_order(ranges, &c->low, c->gap, &c->high) &&
           (c->relation == SIGNED_ORDER || prove_fact(&ranges->prover, c->low));
}

Linear implied_by(Ranges *ranges, Value *condition, bool truth) {
    Comparison c = comparison_of(ranges, condition, truth);
    bool is_ordered = c.relation == SIGNED_ORDER ||
                      (c.relation == UNSIGNED_ORDER && prove_fact(&ranges->prover, c.high));
    return is_ordered ? linear_margin(&c.low, c.gap, &c.high) : linear_constant(0);
}

/* Looks through a negation. */
static Value *affirmed(Value *condition, bool *truth) {
    const Op *op = defined_by(condition, ARITH_XORI);
    int64_t flip;
    if (!op || !constant_i64(op->operands.items[1], &flip) || !flip)
        return condition;
    *truth = !*truth;
    return op->operands.items[0];
}

static void assume(Ranges *ranges, Value *condition, bool truth, int depth) {
    condition = affirmed(condition, &truth);
    const Op *both = defined_by(condition, truth ? ARITH_ANDI : ARITH_ORI);
    if (both && depth < MAX_CONDITION_DEPTH) {
        assume(ranges, both->operands.items[0], truth, depth + 1);
        assume(ranges, both->operands.items[1], truth, depth + 1);
        return;
    }
    Comparison comparison = comparison_of(ranges, condition, truth);
    assume_comparison(ranges, &comparison);
}

static bool prove(Ranges *ranges, Value *condition, bool truth, int depth) {
    condition = affirmed(condition, &truth);
    int64_t constant;
    if (constant_i64(condition, &constant))
        return (constant != 0) == truth;
    const Op *op = condition->op;
    if ((!op_is(op, ARITH_ANDI) && !op_is(op, ARITH_ORI)) || depth == MAX_CONDITION_DEPTH) {
        Comparison comparison = comparison_of(ranges, condition, truth);
        return prove_comparison(ranges, &comparison);
    }
    bool needs_both = op_is(op, ARITH_ANDI) == truth;
    if (prove(ranges, op->operands.items[0], truth, depth + 1) != needs_both)
        return !needs_both;
    size_t scope = mark_facts(&ranges->prover);
    assume(ranges, op->operands.items[0], needs_both == truth, depth + 1);
    bool holds = prove(ranges, op->operands.items[1], truth, depth + 1);
    forget_facts(&ranges->prover, scope);
    return holds;
}

void assume_condition(Ranges *ranges, Value *condition, bool truth) {
    assume(ranges, condition, truth, 0);
}

bool prove_condition(Ranges *ranges, Value *condition, bool truth) {
    return prove(ranges, condition, truth, 0);
}
