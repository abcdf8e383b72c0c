/* Undoes any edits. What existed keeps its address, so pointers from before are good again. */
#pragma once

#include "dialects/core/ir/ir.h"

typedef struct Snapshot {
    Op *root;
    Arena *arena;
    LIST(struct SavedBytes) saved;
} Snapshot;

/* `root` must use no value from outside. */
Snapshot take_snapshot(Arena *arena, Op *root);
/* Ops that were made since count as erased. No observer is told. */
void restore_snapshot(const Snapshot *snapshot);
