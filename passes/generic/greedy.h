/* The greedy driver: folds, erases what is dead and applies patterns until nothing changes. */
#pragma once

#include "passes/pass.h"

/* Works on all that `root` holds. `driver` reaches the patterns as rw->driver. */
MUST_USE Status apply_greedily(Pass *pass, Op *root, Patterns patterns, void *driver);
/* The `canonicalize` pass, with further patterns. */
MUST_USE Status canonicalize_with(Pass *pass, Op *module, Patterns more);
