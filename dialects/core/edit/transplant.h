/* Copies IR from one context to another. */
#pragma once

#include "dialects/core/ir/ir.h"

/* A detached copy of `root`, which uses no value from outside. `to` has all of its dialects, and
 * shares the bytes of its constants, so it must not outlive `root`. Nothing in `root`'s own context
 * is written. */
Op *transplant(Context *to, const Op *root);
