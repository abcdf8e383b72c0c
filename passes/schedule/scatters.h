/* Ops whose points do not each have elements of the outputs to themselves. */
#pragma once

#include "dialects/linalg/linalg.h"
#include "passes/schedule/kernel.h"

/* Whether the same loops move through all the outputs. */
bool are_outputs_alike(const Structured *nest);
/* Replaces a generic whose outputs are not alike by one for each, if none depends on another. This
 * is loop distribution. */
void distribute(Op *generic);

/* Where an output's index is a sum of loops, finds the loops that must stand still for the others
 * to meet no element twice. False if that would spoil a sum, or an index is not linear. */
bool find_ordered_loops(const Structured *nest, bool is_strict, LoopSet *out);

/* Makes an scf.parallel of each loop with DISJOINT_UPDATES that updates its buffers in place. */
void share_disjoint_updates(Op *root);
