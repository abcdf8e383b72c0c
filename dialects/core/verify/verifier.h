/* Checks IR against the op table, so that passes can rely on it.
 *
 * Before an op's `verify` hook runs, these hold for it and for all ops within it:
 *   - each part has the count, and the type or kind of attribute, that the row asks for
 *   - its parent is one that the row allows, and a terminator comes last in its block
 *   - its blocks end in terminators, and are single if the row says so
 *   - if it is OP_ELEMENTWISE, its vector or tensor operands and its results have one shape
 *   - if it is OP_FUNCTION, its entry block and each OP_RETURN agree with its type
 * The row's rules, but not the hook, have also held for the ops around it and for those that define
 * its operands earlier in the text. Dominance and isolation are checked too. Symbols come last:
 * each is defined once, and `verify_symbol_use` sees a verified definition. */
#pragma once

#include "dialects/core/text/printer.h"

/* Runs under the context's guard, and uses its scratch memory. */
MUST_USE Status verify(const Op *root);

/* Checks those ops alone, in IR that held before they were edited. An op comes after any within it.
 * Symbols are left unchecked. */
MUST_USE Status verify_edited(OpList ops);

/* For hooks: an error such as "'scf.yield' has 2 operands, but 'scf.for' needs 1", unless the types
 * agree. `noun` is singular ("operand"), and `wanter` is what expects them ("'scf.for'"). */
MUST_USE Status verify_types_match(const Op *op, const char *noun, Types given, const char *wanter,
                                   Types wanted);
