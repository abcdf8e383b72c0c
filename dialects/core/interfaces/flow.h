/* Region control flow: how an op runs its regions, and what each operand becomes. */
#pragma once

#include "dialects/core/edit/builder.h"

typedef enum Control {
    CONTROL_OTHER,  /* any number of times, perhaps at once; or it has none */
    CONTROL_CHOICE, /* one of them at most, once; with no regions, it chooses among its operands */
    CONTROL_FOR,    /* in turns. The body takes an index, then a value for each result */
    CONTROL_WHILE,  /* in turns. The first region yields whether to go on, then what it passes on */
} Control;

/* The regions of a CONTROL_WHILE. */
enum { WHILE_BEFORE, WHILE_AFTER };

/* The block arguments and results that an operand becomes. They always have one type. */
typedef struct Targets {
    Value *items[3];
    size_t count;
} Targets;

typedef struct RegionFlow {
    Control control;
    /* For one of its own operands. */
    Targets (*enter)(const Op *op, size_t operand);
    /* For an operand of a terminator that leaves one of its regions. */
    Targets (*leave)(const Op *terminator, size_t operand);
    bool is_conditional; /* the first region runs if its first operand holds, and else the second */
} RegionFlow;

/* Runs one region at most, whose terminator gives the results. */
extern const RegionFlow choice_flow;
Targets leave_to_results(const Op *terminator, size_t operand);
/* A CONTROL_FOR whose last operands start the values that it carries. */
extern const RegionFlow for_flow;

/* `op` may be NULL. */
static inline Control control_of(const Op *op) {
    return op && op->info->def->flow ? op->info->def->flow->control : CONTROL_OTHER;
}

static inline bool is_selection(const Op *op) {
    return control_of(op) == CONTROL_CHOICE && !op->region_count;
}

/* What decides between its two regions; NULL if no one value does. */
static inline Value *condition_of(const Op *op) {
    const RegionFlow *flow = op->info->def->flow;
    return flow && flow->is_conditional ? op->operands.items[0] : NULL;
}

/* Of any kind: by name or through a value. */
static inline bool is_call(const Op *op) { return has_trait(op, OP_CALL | OP_INDIRECT_CALL); }

/* The ops within `root` that have any of `traits`, parents first, in scratch memory. */
OpList ops_with(const Op *root, uint32_t traits);

/* The operands of the terminator of a region's first block. */
static inline Values yielded_by(const Op *op, size_t region) {
    return body_of(op, region)->last->operands;
}

/* The body's arguments that a CONTROL_FOR carries, the operands that start them, and the use of
 * one. */
static inline Values carried_by(const Op *loop) {
    return values_from(arguments_of(body_of(loop, 0)), 1);
}

static inline Values initial_values(const Op *loop) {
    return values_from(loop->operands, loop->operands.count - loop->results.count);
}

static inline Use *loop_start(const Op *loop, size_t slot) {
    return &loop->uses[loop->operands.count - loop->results.count + slot];
}

/* For an array, by way of a region, a branch or a selection. Any other operand has none. */
Targets targets_of(const Use *use);
/* The same, but none if they are all unused. */
Targets used_targets_of(const Use *use);

/* A cursor for what must run before `op`. A block with no terminator that a terminator holds is a
 * list of that terminator's effects, so for an op in one, the cursor is before the terminator. */
Builder builder_for(Op *op);
