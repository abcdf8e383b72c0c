/* Asks for memory before it is needed. The hardware does so too, but it stops at each 4 KB page and
 * cannot see past the phase of a chain that is running. */
#pragma once

#include "passes/schedule/plan.h"

/* Runs ahead of each stream that the kernel reads or writes along its lanes, if the plan says so.
 */
void prefetch_streams(Builder *b, Kernel *kernel, const Plan *plan);

/* Makes `busy` fetch what `node` of `other` touches, `ahead` elements on, if their loops are alike.
 */
void prefetch_for(Builder *b, Kernel *busy, const Kernel *other, const Node *node, Mixed ahead);
