/* A check that cannot leave its loop could often be proved, if only the array were known to be as
 * long as the loop. That is a bet: it is tested once, and if it holds a copy of the nest runs that
 * lacks the check. */
#pragma once

#include "passes/checks/spans.h"

/* That bound and bound + excess are both from 0 to size. */
typedef struct Premise {
    Value *bound;
    int64_t excess;
    Value *size;
} Premise;

struct Bet {
    LIST(Premise) premises;
    Op *check; /* that they make needless; NULL if it was not built, or costs little */
};

typedef struct Bets {
    ValueList bounds; /* the upper bounds of the loops around the op in hand */
    LIST(Bet *) placed;
} Bets;

/* Adds to `*bet`, which may be NULL, a premise that proves the span. False if none is found. */
bool bet_on(Ranges *ranges, Bets *bets, const Span *span, Bet **bet);
/* Copies the loops in which a bet's check was built. */
void settle_bets(const Bets *bets, Op *function);
