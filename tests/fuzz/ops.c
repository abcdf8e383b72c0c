/* Mutates a verified module in ways that keep its types and dominance right. */
#include "dialects/arith/arith.h"
#include "dialects/core/ir/dominance.h"
#include "dialects/core/ir/symbols.h"
#include "dialects/func/func.h"
#include "dialects/scf/scf.h"
#include "tests/fuzz/fuzz.h"

static Op *function_of(const Op *op) { return ancestor_with(op, OP_FUNCTION); }

/* NULL if no function has one. */
static Op *any_op(Mutation *m, const Op *module, uint32_t without_traits) {
    OpList ops = {0};
    WALK (op, module)
        if (function_of(op) && !has_trait(op, without_traits))
            PUSH(m->context->scratch, &ops, op);
    return ops.count ? PICK(m, ops) : NULL;
}

static void set_signature(Op *function, Types results) {
    Types inputs = types_of(arguments_of(body_of(function, 0)));
    set_attr(function, "function_type",
             type_attr(function_type(context_of(function), inputs, results)));
    set_attr(function, "arg_attrs", NULL);
    set_attr(function, "res_attrs", NULL);
}

static Value *new_argument(Mutation *m, const Op *user, const Type *type) {
    Op *function = function_of(user);
    Value *value = add_argument(body_of(function, 0), type);
    set_signature(function, signature_of(function)->results);
    if (is_tensor(type) && one_in(m, 4))
        set_argument_attr(function, value->index, "bufferization.writable",
                          bool_attr(m->context, true));
    return value;
}

static void push_of_type(Mutation *m, ValueList *list, Values values, const Type *type) {
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->type == type)
            PUSH(m->context->scratch, list, values.items[i]);
}

/* One that `user` may take. */
static Value *any_value(Mutation *m, const Op *user, const Type *type) {
    ValueList seen = {0};
    for (const Op *at = user; !has_trait(at, OP_FUNCTION); at = parent_of(at)) {
        push_of_type(m, &seen, arguments_of(at->block), type);
        for (const Op *op = at->previous; op; op = op->previous)
            push_of_type(m, &seen, op->results, type);
    }
    return seen.count && !one_in(m, 6) ? PICK(m, seen) : new_argument(m, user, type);
}

static bool give_to_later_op(Mutation *m, Value *value) {
    Dominance dominance = {0};
    WALK (op, function_of(value->op))
        for (size_t i = 0; i < op->operands.count; i++)
            if (op->operands.items[i]->type == value->type &&
                value_dominates(&dominance, value, op) && one_in(m, 2)) {
                set_operand(op, i, value);
                return true;
            }
    return false;
}

static void give_to_new_function(Value *value) {
    Context *context = value->type->context;
    Op *function = function_of(value->op);
    Builder b = builder_before(function);
    Text name = unused_symbol_name(&(Symbols){0}, parent_of(function), text_of("keep"));
    Op *keep = func_func(&b, name, function_type(context, TYPES(value->type), NO_TYPES), true);
    set_attr(keep, "no_inline", unit_attr(context));
    b = builder_at_end(context, add_block(&keep->regions[0], TYPES(value->type)), b.location);
    func_return(&b, NO_VALUES);
    b = builder_after(value->op);
    func_call(&b, keep, VALUES(value));
}

/* So that the passes do not drop the op that makes it. */
static void put_to_use(Mutation *m, Value *value) {
    if (is_used(value) || give_to_later_op(m, value))
        return;
    Op *last = value->op->block->last;
    if (last->code != FUNC_RETURN) {
        give_to_new_function(value);
        return;
    }
    set_operands(last, 0, values_join(m->context, last->operands, VALUES(value)));
    set_signature(parent_of(last), types_of(last->operands));
}

/* Copies `op` before `anchor`, and about `depth` levels of the ops that feed it. */
static Op *copy_in(Mutation *m, const Op *op, Op *anchor, Map *mapping, size_t depth) {
    Values needed = values_join(m->context, op->operands, captured_values(op));
    for (size_t i = 0; i < needed.count; i++) {
        Value *value = needed.items[i];
        if (map_get(mapping, value))
            continue;
        if (value->op && (depth || constant_of(value)) && !one_in(m, 4))
            copy_in(m, value->op, anchor, mapping, depth ? depth - 1 : 0);
        else
            map_put(mapping, value, any_value(m, anchor, value->type));
    }
    Builder b = builder_before(anchor);
    return build_clone(&b, op, mapping);
}

static void graft(Mutation *m, Op *anchor, const Op *donor) {
    const Op *op = any_op(m, donor, OP_TERMINATOR | OP_CONSTANT | OP_CALL);
    if (!op)
        return;
    Op *copy = copy_in(m, op, anchor, &(Map){.arena = m->context->scratch}, below(m, 4));
    for (size_t i = 0; i < copy->results.count; i++)
        put_to_use(m, copy->results.items[i]);
}

static void rewire(Mutation *m, Op *op) {
    if (!op->operands.count)
        return;
    size_t i = below(m, op->operands.count);
    set_operand(op, i, any_value(m, op, op->operands.items[i]->type));
}

static Values values_like(Mutation *m, const Op *user, Values like) {
    ValueList values = {0};
    for (size_t i = 0; i < like.count; i++)
        PUSH(m->context->scratch, &values, any_value(m, user, like.items[i]->type));
    return VALUES_OF(values);
}

static void cut(Mutation *m, Op *op) { op_replace(op, values_like(m, op, op->results)); }

static Op *end_with_yield(Op *op, size_t region, Types arguments, Values yielded) {
    Block *block = add_block(&op->regions[region], arguments);
    Builder b = builder_at_end(context_of(op), block, op->location);
    return BUILD(&b, SCF_YIELD, .operands = yielded);
}

/* Moves `op` into the first region of `wrapper`, which stands for it from then on. */
static void move_into(Op *op, Op *wrapper, Types arguments) {
    for (size_t i = 0; i < op->results.count; i++)
        replace_uses(op->results.items[i], wrapper->results.items[i]);
    op_move_before(op, end_with_yield(wrapper, 0, arguments, op->results));
}

static void wrap_in_if(Mutation *m, Op *op) {
    Value *condition = any_value(m, op, bool_type(m->context));
    Values others = values_like(m, op, op->results);
    Builder b = builder_before(op);
    Op *branch = BUILD(&b, SCF_IF, .operands = VALUES(condition), .result_types = types_of(others));
    move_into(op, branch, NO_TYPES);
    end_with_yield(branch, 1, NO_TYPES, others);
}

static void wrap_in_loop(Mutation *m, Op *op) {
    Builder b = builder_before(op);
    Value *zero = arith_index(&b, 0), *one = arith_index(&b, 1);
    Value *end = any_value(m, op, zero->type);
    Values initial = values_like(m, op, op->results);
    Op *loop = BUILD(&b, SCF_FOR, .result_types = types_of(initial),
                     .operands = values_join(m->context, VALUES(zero, end, one), initial));
    move_into(op, loop, types_of(values_join(m->context, VALUES(zero), initial)));
    for (size_t i = 0; i < op->operands.count; i++)
        for (size_t j = 0; j < op->block->arguments.count; j++)
            if (op->operands.items[i]->type == argument(op->block, j)->type && one_in(m, 2))
                set_operand(op, i, argument(op->block, j));
}

void mutate_ops(Mutation *m, Op *module, const Op *donor) {
    static void (*const ways[])(Mutation *, Op *) = {rewire, rewire,     rewire,      cut,
                                                     cut,    wrap_in_if, wrap_in_loop};
    Op *op = any_op(m, module, donor ? 0 : OP_TERMINATOR);
    if (op && donor)
        graft(m, op, donor);
    else if (op)
        ways[below(m, COUNT_OF(ways))](m, op);
}
