/* Creates, moves, changes and erases blocks. */
#include "dialects/core/edit/edit.h"

static void report_change(Op *owner) {
    Observer *observer = owner && owner->block ? context_of(owner)->observer : NULL;
    if (observer)
        observer->changed(observer, owner);
}

Block *block_create(Context *context, Types argument_types) {
    Block *block = NEW(context->arena, Block);
    for (size_t i = 0; i < argument_types.count; i++)
        add_argument(block, argument_types.items[i]);
    return block;
}

static void detach(Block *block) {
    if (!block->parent)
        return;
    Op *owner = owner_of(block);
    *(block->previous ? &block->previous->next : &block->parent->first) = block->next;
    *(block->next ? &block->next->previous : &block->parent->last) = block->previous;
    block->parent = NULL;
    block->previous = block->next = NULL;
    report_change(owner);
}

void block_insert(Block *block, Region *region, Block *before) {
    if (block == before)
        return;
    detach(block);
    block->parent = region;
    block->next = before;
    block->previous = before ? before->previous : region->last;
    *(block->previous ? &block->previous->next : &region->first) = block;
    *(before ? &before->previous : &region->last) = block;
    Op *owner = region->parent;
    Observer *observer = owner && owner->block ? context_of(owner)->observer : NULL;
    for (Op *op = block->first; observer && op; op = op->next)
        observer->inserted(observer, op);
    report_change(owner);
}

Block *add_block(Region *region, Types argument_types) {
    Block *block = block_create(context_of(region->parent), argument_types);
    block_insert(block, region, NULL);
    return block;
}

void block_erase(Block *block) {
    while (block->last)
        op_erase(block->last);
    detach(block);
}

Value *add_argument(Block *block, const Type *type) {
    Arena *arena = type->context->arena;
    Value *value = NEW(arena, Value);
    *value = (Value){.type = type, .block = block, .index = (uint32_t)block->arguments.count};
    PUSH(arena, &block->arguments, value);
    report_change(owner_of(block));
    return value;
}

void erase_argument(Block *block, size_t index) {
    assert(!is_used(argument(block, index)));
    block->arguments.count--;
    for (size_t i = index; i < block->arguments.count; i++) {
        block->arguments.items[i] = block->arguments.items[i + 1];
        block->arguments.items[i]->index = (uint32_t)i;
    }
    report_change(owner_of(block));
}

Block *split_block(Op *first) {
    Block *head = first->block, *tail = block_create(context_of(first), NO_TYPES);
    block_insert(tail, head->parent, head->next);
    for (Op *op = first, *next; op; op = next) {
        next = op->next;
        op_insert(op, tail, NULL);
    }
    return tail;
}

void inline_block(Block *block, Values arguments, Op *anchor) {
    assert(arguments.count == block->arguments.count);
    for (size_t i = 0; i < arguments.count; i++)
        replace_uses(argument(block, i), arguments.items[i]);
    FOR_EACH_OP (op, block) {
        op_move_before(op, anchor);
    }
}

void move_blocks(Region *from, Region *to) {
    /* A region that no op owns yet may have been copied since its blocks were added. */
    FOR_EACH_BLOCK (block, from) {
        block->parent = from;
        block_insert(block, to, NULL);
    }
}
