/* Copies ops and regions. A use may come before its definition in the order of blocks, so the
 * operands of ops that are copied with a region of several blocks are mapped once more at the end.
 */
#include "dialects/core/edit/edit.h"

Value *mapped(const Map *mapping, Value *value) {
    Value *copy = map_get(mapping, value);
    return copy ? copy : value;
}

void map_values(Map *mapping, Values from, Values to) {
    assert(from.count == to.count);
    for (size_t i = 0; i < from.count; i++)
        map_put(mapping, from.items[i], to.items[i]);
}

static void map_definitions(Map *mapping, Values from, Values to) {
    map_values(mapping, from, to);
    for (size_t i = 0; i < from.count; i++)
        to.items[i]->name = from.items[i]->name;
}

static void map_operands(Op *copy, const Op *original, const Map *mapping) {
    for (size_t i = 0; i < copy->operands.count; i++) {
        Value *value = mapped(mapping, original->operands.items[i]);
        if (value != copy->operands.items[i])
            set_operand(copy, i, value);
    }
}

Op *op_clone(const Op *op, Map *mapping) {
    OpState state = state_of(op);
    Op *copy = op_create(&state);
    copy->made_by = op->made_by;
    map_operands(copy, op, mapping);
    for (size_t i = 0; i < op->successor_count; i++) {
        Block *block = map_get(mapping, op->successors[i]);
        copy->successors[i] = block ? block : op->successors[i];
    }
    for (size_t i = 0; i < op->region_count; i++)
        clone_region(&op->regions[i], &copy->regions[i], mapping);
    map_definitions(mapping, op->results, copy->results);
    return copy;
}

static void map_late_definitions(const Block *original, const Map *mapping) {
    Op *copy = ((Block *)map_get(mapping, original))->first;
    for (const Op *op = original->first; op; op = op->next, copy = copy->next) {
        const Op *inner = op;
        for (Op *twin = copy; twin; twin = walk_next(copy, twin), inner = walk_next(op, inner))
            map_operands(twin, inner, mapping);
    }
}

void clone_region(const Region *from, Region *to, Map *mapping) {
    FOR_EACH_BLOCK (block, from) {
        Block *copy = block_create(context_of(from->parent), types_of(arguments_of(block)));
        block_insert(copy, to, NULL);
        map_put(mapping, block, copy);
        map_definitions(mapping, arguments_of(block), arguments_of(copy));
    }
    FOR_EACH_BLOCK (block, from) {
        Block *copy = map_get(mapping, block);
        FOR_EACH_OP (op, block) {
            op_insert(op_clone(op, mapping), copy, NULL);
        }
    }
    if (from->first != from->last)
        FOR_EACH_BLOCK (block, from) {
            map_late_definitions(block, mapping);
        }
}
