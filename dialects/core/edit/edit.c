/* Creates, moves, changes and erases ops. */
#include "dialects/core/edit/edit.h"

#define NOTIFY(event, op)                                                                          \
    do {                                                                                           \
        Observer *observer_ = context_of(op)->observer;                                            \
        if (observer_ && (op)->block)                                                              \
            observer_->event(observer_, op);                                                       \
    } while (0)

static void link_use(Use *use, Value *value) {
    use->next = value->first_use;
    use->link = &value->first_use;
    if (use->next)
        use->next->link = &use->next;
    value->first_use = use;
}

static void unlink_use(Use *use) {
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
}

static void unlink_operands(Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        unlink_use(&op->uses[i]);
}

static void link_operands(Op *op, Groups groups) {
    Arena *arena = context_of(op)->arena;
    size_t count = 0;
    for (size_t g = 0; g < groups.count; g++)
        count += groups.items[g].count;
    Value **items = count ? NEW_ARRAY(arena, Value *, count) : NULL;
    op->uses = count ? NEW_ARRAY(arena, Use, count) : NULL;
    op->operands = (Values){items, count};
    for (size_t g = 0, at = 0; g < groups.count; g++)
        for (size_t i = 0; i < groups.items[g].count; i++, at++) {
            items[at] = groups.items[g].items[i];
            op->uses[at].user = op;
            link_use(&op->uses[at], items[at]);
        }
    if (!op->info->has_segments)
        return;
    size_t group_count = op->info->parts[PART_OPERAND].count;
    assert(groups.count <= group_count);
    op->segments = NEW_ARRAY(arena, uint32_t, group_count);
    for (size_t g = 0; g < groups.count; g++)
        op->segments[g] = (uint32_t)groups.items[g].count;
}

static void create_results(Op *op, Types types) {
    if (!types.count)
        return;
    Arena *arena = context_of(op)->arena;
    Value *values = NEW_ARRAY(arena, Value, types.count);
    Value **items = NEW_ARRAY(arena, Value *, types.count);
    for (size_t i = 0; i < types.count; i++) {
        values[i] = (Value){.type = types.items[i], .op = op, .index = (uint32_t)i};
        items[i] = &values[i];
    }
    op->results = (Values){items, types.count};
}

static NamedAttrs owned_attributes(Context *context, NamedAttrs given) {
    NamedAttr *items = COPY_ARRAY(context->arena, NamedAttr, given.items, given.count);
    size_t count = 0;
    for (size_t i = 0; i < given.count; i++)
        if (items[i].value)
            items[count++] = (NamedAttr){intern(context, text_of(items[i].name)), items[i].value};
    sort_named(items, count);
    return (NamedAttrs){items, count};
}

Op *op_create(const OpState *state) {
    Context *context = state->info->context;
    Op *op = NEW(context->arena, Op);
    *op = (Op){
        .info = state->info,
        .code = state->info->code,
        .location = state->location,
        .made_by = context->running_pass,
        .attributes = owned_attributes(context, state->attributes),
        .properties = state->properties,
        .region_count = (uint32_t)state->region_count,
        .successors =
            COPY_ARRAY(context->arena, Block *, state->successors, state->successor_count),
        .successor_count = (uint32_t)state->successor_count,
    };
    link_operands(op, state->groups.count ? state->groups : GROUPS(state->operands));
    create_results(op, state->result_types);
    op->regions = op->region_count ? NEW_ARRAY(context->arena, Region, op->region_count) : NULL;
    for (size_t i = 0; i < op->region_count; i++) {
        op->regions[i].parent = op;
        if (state->regions)
            move_blocks(&state->regions[i], &op->regions[i]);
    }
    return op;
}

static Values *groups_of(const Op *op) {
    size_t count = op->info->parts[PART_OPERAND].count;
    Values *groups = NEW_ARRAY(context_of(op)->scratch, Values, count);
    for (size_t g = 0; g < count; g++)
        groups[g] = operands(op, g);
    return groups;
}

OpState state_of(const Op *op) {
    OpState state = {
        .info = op->info,
        .location = op->location,
        .operands = op->operands,
        .result_types = types_of(op->results),
        .attributes = op->attributes,
        .properties = op->properties,
        .region_count = op->region_count,
        .successors = op->successors,
        .successor_count = op->successor_count,
    };
    if (op->segments)
        state.groups = (Groups){groups_of(op), op->info->parts[PART_OPERAND].count};
    return state;
}

static void detach(Op *op) {
    if (!op->block)
        return;
    *(op->previous ? &op->previous->next : &op->block->first) = op->next;
    *(op->next ? &op->next->previous : &op->block->last) = op->previous;
    op->block = NULL;
    op->previous = op->next = NULL;
}

/* Takes only a little of the gap, since ops mostly come one after another. */
static void take_order(Op *op) {
    uint64_t low = op->previous ? op->previous->order : 0;
    uint64_t gap = (op->next ? op->next->order : UINT64_MAX) - low;
    op->block->is_numbered &= gap > 1;
    op->order = low + (gap > UINT32_MAX && op->previous ? (uint64_t)1 << 20 : gap / 2);
}

void op_insert(Op *op, Block *block, Op *before) {
    assert(!op->is_erased && (!before || before->block == block));
    if (op == before)
        return;
    detach(op);
    op->block = block;
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
    if (block->is_numbered)
        take_order(op);
    NOTIFY(inserted, op);
}

void op_move_before(Op *op, Op *anchor) { op_insert(op, anchor->block, anchor); }

void op_erase(Op *op) {
    assert(!op->is_erased);
    for (size_t i = op->region_count; i-- > 0;)
        while (op->regions[i].last)
            block_erase(op->regions[i].last);
    NOTIFY(erasing, op);
    unlink_operands(op);
    detach(op);
    const Context *context = context_of(op);
    op->is_erased = true;
    op->was_erased_by_pattern = context->running_pattern != NULL;
    op->erased_by = op->was_erased_by_pattern ? context->running_pattern : context->running_pass;
}

const char *eraser_of(const Op *op) {
    if (op->was_undone)
        return "the undoing of a failed conversion";
    if (!op->erased_by)
        return "the host";
    return arena_printf(context_of(op)->scratch, "the %s '%s'",
                        op->was_erased_by_pattern ? "pattern" : "pass", op->erased_by);
}

void op_replace(Op *op, Values replacements) {
    assert(replacements.count == op->results.count);
    for (size_t i = 0; i < replacements.count; i++) {
        Value *old = op->results.items[i], *replacement = replacements.items[i];
        if (!is_used(old))
            continue;
        replacement->name = replacement->name ? replacement->name : old->name;
        replace_uses(old, replacement);
    }
    op_erase(op);
}

static void release(Op *user, Value *old) {
    Observer *observer = context_of(user)->observer;
    if (observer && observer->released && user->block)
        observer->released(observer, old);
}

void set_operand(Op *op, size_t index, Value *value) {
    assert(index < op->operands.count);
    Value *old = op->operands.items[index];
    unlink_use(&op->uses[index]);
    ((Value **)op->operands.items)[index] = value;
    link_use(&op->uses[index], value);
    release(op, old);
    NOTIFY(changed, op);
}

void set_operands(Op *op, size_t group, Values values) {
    Values *groups = groups_of(op), old = groups[group];
    groups[group] = values;
    unlink_operands(op);
    link_operands(op, (Groups){groups, op->info->parts[PART_OPERAND].count});
    for (size_t i = 0; i < old.count; i++)
        release(op, old.items[i]);
    NOTIFY(changed, op);
}

void set_attr(Op *op, const char *name, const Attr *value) {
    Context *context = context_of(op);
    NamedAttrs old = op->attributes;
    NamedAttr *items = NEW_ARRAY(context->scratch, NamedAttr, old.count + 1);
    for (size_t i = 0; i < old.count; i++)
        if (strcmp(old.items[i].name, name) != 0)
            items[i] = old.items[i];
    items[old.count] = (NamedAttr){name, value};
    op->attributes = owned_attributes(context, (NamedAttrs){items, old.count + 1});
    NOTIFY(changed, op);
}

void set_successor(Op *op, size_t index, Block *block) {
    op->successors[index] = block;
    NOTIFY(changed, op);
}

void set_type(Value *value, const Type *type) {
    value->type = type;
    Op *owner = value->op ? value->op : owner_of(value->block);
    if (owner)
        NOTIFY(changed, owner);
    FOR_EACH_USE (use, value) {
        NOTIFY(changed, use->user);
    }
}

void replace_uses_except(Value *old, Value *replacement, const Op *user) {
    if (old == replacement)
        return;
    FOR_EACH_USE (use, old) {
        if (use->user != user)
            set_operand(use->user, use_index(use), replacement);
    }
}

void replace_uses(Value *old, Value *replacement) { replace_uses_except(old, replacement, NULL); }
