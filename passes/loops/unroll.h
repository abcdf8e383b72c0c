/* Unrolling of innermost scf.for loops, whose iterations stay in order. */
#pragma once

#include "dialects/core/ir/ir.h"

/* On an scf.for: how many times jit/ writes its body, each with the loop's own test. */
#define BODY_COPIES "kiln.copies"

/* Whether its length is a constant, and small enough to unroll it wholly. */
bool is_short_loop(const Op *loop);
/* Roughly, with each inner loop counted once. */
int64_t iteration_cycles(const Op *loop);

/* A short loop that only reads, such as that over a filter's taps, joins the one around it. */
void unroll_if_short(Op *loop);
/* Puts a loop of several iterations at a time before one that does little in each. */
void unroll_if_tight(Op *loop);
