/* Estimates how many parts of values are live at once. One backward walk in the order of the text
 * is near enough, though it does not follow branches. */
#include "jit/lower/pressure.h"

#include "dialects/arith/arith.h"
#include "jit/lower/frame.h"

enum { MAX_PRESSURE = 512 };

typedef struct Liveness {
    Map live;
    size_t count;
    bool is_wide; /* which ends the walk */
} Liveness;

static void set_live(Liveness *liveness, Values values, bool is_live) {
    for (size_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        bool was_live = map_get(&liveness->live, value) != NULL;
        if (was_live == is_live || defined_by(value, ARITH_CONSTANT))
            continue;
        size_t parts = part_count(type_of(value));
        map_put(&liveness->live, value, is_live ? value : NULL);
        liveness->count = is_live ? liveness->count + parts : liveness->count - parts;
    }
    liveness->is_wide |= liveness->count > MAX_PRESSURE;
}

/* A value takes a place where it is defined, even if it is never used. */
static void pass_definitions(Liveness *liveness, Values values) {
    set_live(liveness, values, true);
    set_live(liveness, values, false);
}

static void pass_block(Liveness *liveness, const Block *block);

static void pass_op(Liveness *liveness, const Op *op) {
    pass_definitions(liveness, op->results);
    for (size_t r = 0; r < op->region_count; r++)
        for (const Block *block = op->regions[r].last; block; block = block->previous)
            pass_block(liveness, block);
    set_live(liveness, op->operands, true);
}

/* The body of a kiln.parallel is a routine of its own. */
static void pass_block(Liveness *liveness, const Block *block) {
    for (const Op *op = block->last; op && !liveness->is_wide; op = op->previous) {
        if (op->code == RT_PARALLEL)
            set_live(liveness, values_join(context_of(op), op->operands, captured_values(op)),
                     true);
        else
            pass_op(liveness, op);
    }
    pass_definitions(liveness, arguments_of(block));
}

bool is_wide_op(const Op *op) {
    Liveness liveness = {.live.arena = context_of(op)->scratch};
    pass_op(&liveness, op);
    return liveness.is_wide;
}

bool is_wide_block(const Block *block) {
    Liveness liveness = {.live.arena = context_of(block->last)->scratch};
    pass_block(&liveness, block);
    return liveness.is_wide;
}
