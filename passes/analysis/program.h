/* A module's functions, and the ways in which arrays flow through them. */
#pragma once

#include "dialects/core/ir/symbols.h"

typedef struct Function {
    Op *op;
    Values results;        /* stand for what it returns, in a Flow */
    bool has_tensors;      /* anywhere in its body */
    bool is_address_taken; /* so it is called as its type alone implies */
    bool is_reentered;     /* a cycle of calls comes back to it before it has been analysed */
    OpList calls_made;
    OpList calls;            /* of it */
    struct Summary *summary; /* the in-place analysis's */
} Function;

typedef struct Program {
    Arena *scratch;
    Op *module;
    Symbols symbols;
    LIST(Function *) functions; /* each after those that it calls, but for those reentered */
    Map function_of;
} Program;

Program program_of(Op *module);
/* NULL for anything but a func.call. */
Function *function_called_by(Program *program, const Op *op);
/* Whether it calls a declaration, or a function value, which may be one. */
bool may_call_import(Program *program, const Op *op);
/* Whether it hands such a function an array that was no tensor, which that may keep or free. */
bool exposes_to_import(Program *program, const Use *use);

/* Whether all of its callers are known, so that its signature is free to suit them. */
static inline bool is_flexible(const Function *function) {
    return !is_public(function->op) && !is_declaration(function->op) && !function->is_address_taken;
}

/* An edge leads from each array to those that may share its memory because of one op: its views,
 * its updates, its targets, and the parameters and results of defined functions. */
typedef struct Flow {
    Map nodes;
} Flow;

typedef enum Direction { FORWARD, BACKWARD } Direction;

Flow flow_across(Program *program);
/* With edges too through memory that holds memrefs, indirect calls and imports. */
Flow flow_everywhere(Program *program);
/* With no edges through calls. */
Flow flow_within(const Op *function);
/* The set of `seeds` and all that they lead to. */
Map spread(const Flow *flow, Values seeds, Direction direction);
/* Gives `mark` to those of the same set that have none, and does not go on from the others. */
void spread_mark(const Flow *flow, Values seeds, Direction direction, Map *marks, const void *mark);
/* The array operands in the whole program that pass a test, in scratch memory. */
Values operands_where(Program *program, bool (*test)(Program *program, const Use *use));
/* The memrefs that may be written through: those of `flow` that lead to a write. */
Map written_memrefs(Program *program, const Flow *flow);
