#include "dialects/core/ir/ir.h"

Range operand_range(const Op *op, size_t group) {
    return group_range(&op->info->parts[PART_OPERAND], op->segments, op->operands.count, group);
}

Values operands(const Op *op, size_t group) {
    Range range = operand_range(op, group);
    return values_slice(op->operands, range.first, range.count);
}

Value *operand(const Op *op, size_t group) {
    Range range = operand_range(op, group);
    return range.count ? op->operands.items[range.first] : NULL;
}

Values results(const Op *op, size_t group) {
    Range range = group_range(&op->info->parts[PART_RESULT], NULL, op->results.count, group);
    return values_slice(op->results, range.first, range.count);
}

const Attr *op_attr(const Op *op, const char *name) { return find_named(op->attributes, name); }

int64_t op_int(const Op *op, const char *name, int64_t if_absent) {
    const Attr *attr = op_attr(op, name);
    if (!attr_is(attr, ATTR_INTEGER) && !attr_is(attr, ATTR_ENUM))
        return if_absent;
    return attr->type && is_bool(attr->type) ? (int64_t)attr->bits : (int64_t)attr_int(attr);
}

Ints op_ints(const Op *op, const char *name) { return attr_ints(op_attr(op, name)); }

Op *terminator_of(const Block *block) {
    return block->last && has_trait(block->last, OP_TERMINATOR) ? block->last : NULL;
}

Op *ancestor_with(const Op *op, uint32_t traits) {
    Op *ancestor = parent_of(op);
    while (ancestor && !has_trait(ancestor, traits))
        ancestor = parent_of(ancestor);
    return ancestor;
}

Op *ancestor_in(const Op *op, const Block *block) {
    while (op && op->block != block)
        op = parent_of(op);
    return (Op *)op;
}

bool op_contains(const Op *outer, const Op *inner) {
    while (inner && inner != outer)
        inner = parent_of(inner);
    return inner != NULL;
}

bool is_before(const Op *a, const Op *b) {
    Block *block = a->block;
    assert(block == b->block);
    if (!block->is_numbered) {
        uint64_t count = 0, order = 0;
        FOR_EACH_OP (op, block) {
            count++;
        }
        FOR_EACH_OP (op, block) {
            op->order = order += UINT64_MAX / (2 * count + 2);
        }
        block->is_numbered = true;
    }
    return a->order < b->order;
}

bool is_defined_within(const Value *value, const Op *op) {
    return op_contains(op, owner_of(block_of(value)));
}

bool has_used_results(const Op *op) {
    for (size_t i = 0; i < op->results.count; i++)
        if (is_used(op->results.items[i]))
            return true;
    return false;
}

const Attr *constant_of(const Value *value) {
    bool is_constant = value->op && has_trait(value->op, OP_CONSTANT) &&
                       element_of(value->type)->kind != TYPE_OPAQUE;
    return is_constant ? op_attr(value->op, "value") : NULL;
}

bool constant_i64(const Value *value, int64_t *out) {
    const Attr *constant = constant_of(value);
    if (!attr_is(constant, ATTR_INTEGER))
        return false;
    *out = (int64_t)attr_int(constant);
    return *out == attr_int(constant);
}

bool values_equal(Values a, Values b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i] != b.items[i])
            return false;
    return a.count == b.count;
}

void push_values(Arena *arena, ValueList *list, Values values) {
    for (size_t i = 0; i < values.count; i++)
        PUSH(arena, list, values.items[i]);
}

Values values_join(Context *context, Values a, Values b) {
    Value **joined = NEW_ARRAY(context->scratch, Value *, a.count + b.count);
    for (size_t i = 0; i < a.count + b.count; i++)
        joined[i] = i < a.count ? a.items[i] : b.items[i - a.count];
    return (Values){joined, a.count + b.count};
}

Types types_of(Values values) {
    if (!values.count)
        return NO_TYPES;
    Arena *scratch = type_of(values.items[0])->context->scratch;
    const Type **types = NEW_ARRAY(scratch, const Type *, values.count);
    for (size_t i = 0; i < values.count; i++)
        types[i] = type_of(values.items[i]);
    return (Types){types, values.count};
}

/* The first op in `block` or a later block, in `region` or a later region of `parent`. */
static Op *first_op_from(const Op *parent, const Region *region, const Block *block) {
    for (;;) {
        for (; block; block = block->next)
            if (block->first)
                return block->first;
        if (++region == parent->regions + parent->region_count)
            return NULL;
        block = region->first;
    }
}

Op *walk_past(const Op *root, const Op *op) {
    for (; op != root; op = parent_of(op)) {
        if (op->next)
            return op->next;
        Op *next = first_op_from(parent_of(op), op->block->parent, op->block->next);
        if (next)
            return next;
    }
    return NULL;
}

Op *walk_next(const Op *root, const Op *op) {
    fetch_ops_after(op);
    Op *inner = op->region_count ? first_op_from(op, op->regions, op->regions->first) : NULL;
    return inner ? inner : walk_past(root, op);
}

OpList collect_ops(const Op *root, OpCode code) {
    OpList found = {0};
    WALK (op, root) {
        if (!code || op->code == code)
            PUSH(context_of(root)->scratch, &found, op);
    }
    return found;
}

Values captured_values(const Op *op) {
    Arena *scratch = context_of(op)->scratch;
    Map seen = {.arena = scratch};
    ValueList captured = {0};
    WALK (inner, op) {
        for (size_t i = 0; i < inner->operands.count; i++) {
            Value *value = inner->operands.items[i];
            if (is_defined_within(value, op) || map_get(&seen, value))
                continue;
            map_put(&seen, value, value);
            PUSH(scratch, &captured, value);
        }
    }
    return VALUES_OF(captured);
}

Values inputs_of(const Op *op) {
    return op->region_count ? values_join(context_of(op), op->operands, captured_values(op))
                            : op->operands;
}

bool holds_op(const Op *root, bool (*test)(const Op *op)) {
    WALK (op, root)
        if (test(op))
            return true;
    return false;
}
