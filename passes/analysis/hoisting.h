/* Moves ops earlier, with the few ops that they need. */
#pragma once

#include "dialects/core/ir/effects.h"
#include "dialects/kiln/kiln.h"

/* A set of Effect. A check has none: one trap may overtake another. */
static inline unsigned visible_effects(const Op *op) {
    return op_is(op, RT_CHECK) ? 0 : effects_of(op);
}
/* Whether no op between two of one block may touch memory. */
bool is_quiet_between(const Op *first, const Op *last);

/* Moves what computes `values` before `anchor`, if that takes only a few ops that `may_move`. */
bool hoist_before(Values values, Op *anchor, bool (*may_move)(const Op *op));
/* The same for what `user` needs, so that its work can begin at `anchor`. The checks between the
 * two go first, if that work or what is hoisted may rely on them. */
bool hoist_with_checks(const Op *user, Values values, Op *anchor, bool (*may_move)(const Op *op));
bool is_speculatable_scalar(const Op *op);
/* Enough within one block, where an op that may trap would have run anyway. */
static inline bool is_pure(const Op *op) { return has_trait(op, OP_NO_EFFECTS); }

/* Moves an op with no effects, and what it needs, before an earlier one of its block. False if a
 * trap of its would then overtake something that the user could see. */
bool move_ahead(Op *op, Op *anchor);
