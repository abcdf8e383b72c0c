/* What scf's loops and conditionals share with affine's: verifying, reading and writing regions. */
#pragma once

#include "dialects/core/text/printer.h"

/* `what` names the values in the error. */
MUST_USE Status expect_types(const Op *op, const char *what, Values given, Types wanted);
/* The region has a block that takes `arguments` and ends in `terminator`. */
MUST_USE Status expect_body(const Op *op, size_t region, Types arguments, OpCode terminator);
/* The same, and the terminator's operands are of the types of the op's results. */
MUST_USE Status expect_yielding_body(const Op *op, size_t region, Types arguments,
                                     OpCode terminator);
/* A conditional's two regions, of which the second may be empty if there are no results. */
MUST_USE Status expect_branches(const Op *op, OpCode terminator);
/* Each index of a parallel op becomes a loop of its own, so their number is limited. */
MUST_USE Status expect_few_indices(const Op *op, size_t count);
/* `count` indices, then the types of `rest`; in scratch memory. */
Types indices_then(Context *context, size_t count, Values rest);

/* `keyword(%a = %x) -> (type)`, if it is there: the arguments, an operand group and the results. */
MUST_USE Status parse_carried(Parser *p, const char *keyword, size_t group,
                              ArgumentList *arguments);
void print_carried(Printer *p, const char *keyword, Values arguments, Values initial);
/* `{ ... } attr-dict` */
MUST_USE Status parse_sole_region(Parser *p, const ArgumentList *arguments);
void print_sole_region(Printer *p, const Op *op, const char *elided);
/* `-> (types) { ... } else { ... } attr-dict` */
MUST_USE Status parse_branches(Parser *p);
void print_branches(Printer *p, const Op *op, const char *elided);
