/* The patterns that cf.c lists. */
#pragma once

#include "dialects/cf/cf.h"
#include "dialects/core/edit/rewriter.h"

Match remove_true_assertion(Rewriter *rw, Op *op);
/* Takes decided branches, removes unreachable blocks and merges chains, in all of `op`'s region. */
Match simplify_branches(Rewriter *rw, Op *op);
