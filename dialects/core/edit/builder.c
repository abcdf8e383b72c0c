#include "dialects/core/edit/builder.h"

#include "dialects/core/ops/rules.h"

Builder builder_before(Op *op) { return (Builder){context_of(op), op->block, op, op->location}; }

Builder builder_after(Op *op) {
    return (Builder){context_of(op), op->block, op->next, op->location};
}

Builder builder_at_start(Context *context, Block *block, Location location) {
    return (Builder){context, block, block->first, location};
}

Builder builder_at_end(Context *context, Block *block, Location location) {
    return (Builder){context, block, NULL, location};
}

static const Type *operand_type(const OpState *state, size_t group) {
    if (state->groups.count) {
        bool is_given = group < state->groups.count && state->groups.items[group].count;
        return is_given ? type_of(state->groups.items[group].items[0]) : NULL;
    }
    Range range =
        group_range(&state->info->parts[PART_OPERAND], NULL, state->operands.count, group);
    bool is_given = range.count && range.first < state->operands.count;
    return is_given ? type_of(state->operands.items[range.first]) : NULL;
}

static const Type *inferred_type(const OpState *state, const Part *part, size_t steps_left) {
    if (part->kind == PART_OPERAND)
        return operand_type(state, part->position);
    if (part->kind == PART_ATTRIBUTE)
        return type_in_attr(find_named(state->attributes, part->name));
    if (part->source && steps_left) {
        const Type *from = inferred_type(state, part->source, steps_left - 1);
        return from ? part->rules.items[0]->derive(from) : NULL;
    }
    const Parts *inputs = &state->info->parts[PART_OPERAND];
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].source == part &&
            strcmp(inputs->items[i].rules.items[0]->name, "same") == 0)
            return operand_type(state, i);
    return fixed_type_of(state->info->context, part);
}

bool infer_result_types(OpState *state) {
    const Parts *parts = &state->info->parts[PART_RESULT];
    TypeList types = {0};
    for (size_t i = 0; i < parts->count; i++) {
        if (parts->items[i].arity != ARITY_ONE)
            continue;
        const Type *type = inferred_type(state, &parts->items[i], parts->count);
        if (!type)
            return false;
        PUSH(state->info->context->scratch, &types, type);
    }
    state->result_types = TYPES_OF(types);
    return true;
}

static Op *create(Builder *b, OpCode code, OpState *state) {
    state->info = op_info(b->context, code);
    state->location = b->location;
    assert(!state->info->row_error);
    const Parts *regions = &state->info->parts[PART_REGION];
    if (!state->region_count)
        state->region_count = regions->count - regions->variable_count;
    UNUSED bool is_typed = state->result_types.count || infer_result_types(state);
    assert(is_typed && "the op's row does not give its result type");
    return op_create(state);
}

Op *build_op(Builder *b, OpCode code, OpState state) {
    Op *op = create(b, code, &state);
    op_insert(op, b->block, b->before);
    return op;
}

Value *build_value(Builder *b, OpCode code, OpState state) {
    Op *op = create(b, code, &state);
    Value *folded = build_fold(b, op);
    if (folded) {
        op_erase(op);
        return folded;
    }
    op_insert(op, b->block, b->before);
    return result_of(op);
}

Op *build_clone(Builder *b, const Op *op, Map *mapping) {
    Op *copy = op_clone(op, mapping);
    op_insert(copy, b->block, b->before);
    return copy;
}

Values build_block_copy(Builder *b, const Block *block, Values arguments, Map *mapping) {
    map_values(mapping, arguments_of(block), arguments);
    for (const Op *op = block->first; op != block->last; op = op->next)
        build_clone(b, op, mapping);
    ValueList yielded = {0};
    for (size_t i = 0; i < block->last->operands.count; i++)
        PUSH(b->context->scratch, &yielded, mapped(mapping, block->last->operands.items[i]));
    return VALUES_OF(yielded);
}

static Value *materialize(Builder *b, const Dialect *dialect, const Attr *constant,
                          const Type *type) {
    Value *value = dialect->materialize ? dialect->materialize(b, constant, type) : NULL;
    for (const char *name = dialect->creates; !value && name && *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        const Dialect *other = find_dialect(b->context->registry, (Text){name, length});
        value = other && other->materialize ? other->materialize(b, constant, type) : NULL;
        name += length;
    }
    return value;
}

Value *build_fold(Builder *b, const Op *op) {
    if (!op->info->def->fold || op->results.count != 1 || has_trait(op, OP_CONSTANT))
        return NULL;
    Fold fold = op->info->def->fold(op);
    if (fold.constant)
        return materialize(b, op->info->dialect, fold.constant, type_of(result_of(op)));
    return fold.value == result_of(op) ? NULL : fold.value;
}
