/* Erases blocks that no branch reaches. */
#pragma once

#include "dialects/core/edit.h"

/* In `root`'s regions, at any depth. Returns whether there were any. */
bool erase_unreachable_blocks(Op *root);
