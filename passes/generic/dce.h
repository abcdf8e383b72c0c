/* Erases what a program does not need. */
#pragma once

#include "dialects/core/edit/edit.h"

/* In `root`'s regions, at any depth. Returns whether there were any. */
bool erase_unreachable_blocks(Op *root);
void erase_dead_ops(Op *root);
