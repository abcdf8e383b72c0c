/* A loop that yields a fresh buffer on each turn, and drops one of the same type, needs only one
 * spare: the fresh one is the spare, and the dropped one is the next turn's. */
#include "dialects/scf/scf.h"
#include "passes/bufferize/bufferize.h"
#include "passes/bufferize/lifetimes.h"

typedef struct Rotation {
    ValueList spares, dropped;
    Map is_taken;
} Rotation;

static Value *find_dropped(const Op *loop, const Type *type, const Lifetimes *lifetimes,
                           const Map *owned, Rotation *rotation) {
    Values carried = carried_by(loop);
    for (size_t i = 0; i < carried.count; i++) {
        Value *old = carried.items[i];
        const Lifetime *lifetime = map_get(&lifetimes->of, old);
        if (type_of(old) == type && map_get(owned, old) && lifetime && !lifetime->travels &&
            map_add(&rotation->is_taken, old))
            return old;
    }
    return NULL;
}

static void add_slots(Op *loop, const Rotation *rotation) {
    Context *context = context_of(loop);
    Op *yield = body_of(loop, 0)->last;
    set_operands(yield, 0, values_join(context, yield->operands, VALUES_OF(rotation->dropped)));
    set_operands(loop, FOR_INITS,
                 values_join(context, operands(loop, FOR_INITS), VALUES_OF(rotation->spares)));
    OpState state = state_of(loop);
    state.result_types = types_of(yield->operands);
    state.regions = loop->regions;
    Op *wider = op_create(&state);
    op_insert(wider, loop->block, loop);
    op_replace(loop, values_slice(wider->results, 0, loop->results.count));
}

static void rotate(Op *loop, const Lifetimes *lifetimes, const Map *owned) {
    Arena *scratch = context_of(loop)->scratch;
    Block *body = body_of(loop, 0);
    Rotation rotation = {.is_taken.arena = scratch};
    for (size_t i = 0; i < loop->results.count; i++) {
        Value *fresh = before_reshapes(yielded_by(loop, 0).items[i]);
        if (!is_temporary(fresh->op) || fresh->op->block != body ||
            !has_static_shape(type_of(fresh)) || !map_get(owned, carried_by(loop).items[i]))
            continue;
        Value *dropped = find_dropped(loop, type_of(fresh), lifetimes, owned, &rotation);
        if (!dropped)
            continue;
        replace_uses(fresh, add_argument(body, type_of(fresh)));
        op_move_before(fresh->op, loop);
        PUSH(scratch, &rotation.spares, fresh);
        PUSH(scratch, &rotation.dropped, dropped);
    }
    if (rotation.spares.count)
        add_slots(loop, &rotation);
}

void rotate_buffers(Op *function, Symbols *symbols, const Map *owned) {
    Lifetimes lifetimes = lifetimes_of(function, symbols);
    OpList loops = sequential_loops(function);
    for (size_t i = 0; i < loops.count; i++)
        rotate(loops.items[i], &lifetimes, owned);
}
