/* The values that an scf.for carries, where they let its iterations be the lanes of vectors. */
#pragma once

#include "dialects/vector/vector.h"

/* An induction gains the same in each iteration. A reduction is used only to combine something into
 * it. A counter is a sum that gains 0 or 1, and is also the place at which the loop stores. */
typedef enum Role { INDUCTION, REDUCTION, COUNTER } Role;

typedef struct Carried {
    Role role;
    Value *step;        /* of an induction */
    CombiningKind kind; /* of a reduction */
    OpList stores;      /* at a counter's place */
    Map checks;         /* that this place is below some size */
} Carried;

/* For an op that combines two values: whether a chain of them may be regrouped. */
bool may_regroup(const Op *op);
/* Whether the loop carries a float that would change if its iterations were regrouped. */
bool carries_in_order(const Op *loop);
/* False unless the value in that slot has one of those roles. The loop holds no other loop. */
bool read_carried(const Op *loop, size_t slot, Carried *out);
