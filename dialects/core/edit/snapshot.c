/* An arena never reuses memory, so it is enough to copy back the bytes of every part of the IR. */
#include "dialects/core/edit/snapshot.h"

typedef struct SavedBytes {
    void *home;
    const void *bytes;
    size_t size;
} SavedBytes;

static void save(Snapshot *snapshot, const void *home, size_t count, size_t size) {
    if (count)
        PUSH(snapshot->arena, &snapshot->saved,
             (SavedBytes){(void *)home, arena_copy(snapshot->arena, home, count, size),
                          count * size});
}

#define SAVE(snapshot, items, count) save(snapshot, (const void *)(items), count, sizeof *(items))

static void save_values(Snapshot *snapshot, Values values) {
    SAVE(snapshot, values.items, values.count);
    for (size_t i = 0; i < values.count; i++)
        SAVE(snapshot, values.items[i], 1);
}

Snapshot take_snapshot(Arena *arena, Op *root) {
    Snapshot snapshot = {.root = root, .arena = arena};
    for (Op *op = root; op; op = walk_next(root, op)) {
        SAVE(&snapshot, op, 1);
        SAVE(&snapshot, op->operands.items, op->operands.count);
        SAVE(&snapshot, op->uses, op->operands.count);
        SAVE(&snapshot, op->successors, op->successor_count);
        SAVE(&snapshot, op->regions, op->region_count);
        save_values(&snapshot, op->results);
        for (size_t i = 0; i < op->region_count; i++)
            FOR_EACH_BLOCK (block, &op->regions[i]) {
                SAVE(&snapshot, block, 1);
                save_values(&snapshot, arguments_of(block));
            }
    }
    return snapshot;
}

void restore_snapshot(const Snapshot *snapshot) {
    OpList present = collect_ops(snapshot->root, 0);
    for (size_t i = 0; i < present.count; i++) {
        Op *op = present.items[i];
        op->block = NULL;
        op->is_erased = true;
        op->was_undone = true;
        for (size_t r = 0; r < op->region_count; r++)
            FOR_EACH_BLOCK (block, &op->regions[r])
                block->parent = NULL;
    }
    for (size_t i = 0; i < snapshot->saved.count; i++) {
        SavedBytes saved = snapshot->saved.items[i];
        memcpy(saved.home, saved.bytes, saved.size);
    }
}
