/* Moves work on tensors that are known at load time into the load function, and leaves constants in
 * place of its results. Needs a flat module whose shapes have been checked. */
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "dialects/memref/memref.h"
#include "passes/generic/dce.h"
#include "passes/load/known.h"
#include "passes/load/load_function.h"
#include "passes/passes.h"

typedef struct Mover {
    Arena *scratch;
    Op *module;
    Knowledge knowledge;
    Map is_needed; /* the known values that a call will read */
    Map copies;    /* in the load function, by value */
} Mover;

/* One with no arguments and no weights is a whole program, which gains nothing. An op whose check
 * is bound to fail must never run. */
static bool may_gain(const Op *function) {
    bool has_inputs = signature_of(function)->inputs.count > 0;
    WALK (op, function) {
        int64_t holds;
        if (op_is(op, RT_CHECK) && constant_i64(operand(op, CHECK_HOLDS), &holds) && !holds)
            return false;
        has_inputs |= attr_is(op_attr(op, "value"), ATTR_RESOURCE);
    }
    return has_inputs;
}

static bool is_known(Mover *mover, const Op *op) {
    return op->results.count && is_known_at_load(&mover->knowledge, result_of(op));
}

static bool is_kept(Mover *mover, const Op *op) {
    return op->results.count && is_worth_keeping(&mover->knowledge, result_of(op));
}

/* Notes what the op needs, if a call still runs it. Users come before the ops that they use. */
static void note_needs(Mover *mover, const Op *op) {
    if (is_known(mover, op) && (is_kept(mover, op) || !map_get(&mover->is_needed, op)))
        return;
    Values inputs = is_known(mover, op) ? inputs_of(op) : op->operands;
    for (size_t i = 0; i < inputs.count; i++) {
        if (!inputs.items[i]->op)
            continue;
        map_put(&mover->is_needed, inputs.items[i], op);
        map_put(&mover->is_needed, inputs.items[i]->op, op);
    }
}

/* Copies what computes the value, as far as that is not there yet. */
static Value *compute_at_load(Mover *mover, Value *value) {
    ValueList stack = {0};
    PUSH(mover->scratch, &stack, value);
    while (stack.count) {
        size_t depth = stack.count;
        Value *top = stack.items[depth - 1];
        if (map_get(&mover->copies, top)) {
            stack.count--;
            continue;
        }
        Values inputs = inputs_of(top->op);
        for (size_t i = 0; i < inputs.count; i++)
            if (!map_get(&mover->copies, inputs.items[i]))
                PUSH(mover->scratch, &stack, inputs.items[i]);
        if (stack.count > depth)
            continue;
        Builder b = builder_at_load(&mover->knowledge.symbols, mover->module, top->op->location,
                                    work_of(top->op));
        build_clone(&b, top->op, &mover->copies);
    }
    return mapped(&mover->copies, value);
}

/* Returns the constant that stands for the tensor. */
static const Attr *store_at_load(Mover *mover, Value *tensor) {
    const Type *type = type_of(tensor);
    Context *context = type->context;
    Symbols *symbols = &mover->knowledge.symbols;
    Value *computed = compute_at_load(mover, tensor);
    Builder b = builder_at_load(symbols, mover->module, tensor->op->location, 0);
    Op *global =
        add_computed_global(&b, symbols, "kiln.computed", memref_type(type->shape, type->element));
    BUILD(&b, BUFFERIZATION_MATERIALIZE_IN_DESTINATION,
          .operands = VALUES(computed, memref_get_global(&b, global)),
          .attributes = NAMED({"writable", unit_attr(context)}, {"restrict", unit_attr(context)}));
    promise_unchanging(context, symbol_name(global));
    return attr_get(&(Attr){context, ATTR_RESOURCE, type, .text = symbol_name(global)});
}

static void precompute_in(Mover *mover, Op *function) {
    OpList ops = {0};
    for (Op *op = walk_next(function, function); op;) {
        PUSH(mover->scratch, &ops, op);
        op = is_known(mover, op) ? walk_past(function, op) : walk_next(function, op);
    }
    for (size_t i = ops.count; i-- > 0;)
        note_needs(mover, ops.items[i]);
    ValueList tensors = {0};
    AttrList constants = {0};
    for (size_t i = 0; i < ops.count; i++) {
        for (size_t r = 0; is_kept(mover, ops.items[i]) && r < ops.items[i]->results.count; r++) {
            Value *tensor = ops.items[i]->results.items[r];
            if (!map_get(&mover->is_needed, tensor))
                continue;
            PUSH(mover->scratch, &tensors, tensor);
            PUSH(mover->scratch, &constants, store_at_load(mover, tensor));
        }
    }
    for (size_t i = 0; i < tensors.count; i++) {
        Builder b = builder_before(tensors.items[i]->op);
        replace_uses(tensors.items[i], arith_constant(&b, constants.items[i]));
    }
    if (tensors.count)
        erase_dead_ops(function);
}

static Status precompute(Pass *pass, Op *module) {
    Mover mover = {pass->scratch, module, .is_needed.arena = pass->scratch,
                   .copies.arena = pass->scratch};
    FOR_EACH_OP (op, body_of(module, 0))
        if (op_is(op, FUNC_FUNC) && !is_declaration(op) && !runs_at_load(op) && may_gain(op))
            precompute_in(&mover, op);
    return STATUS_OK;
}

const PassDef precompute_pass = {
    .name = "precompute",
    .summary = "Moves work on constants and fixed arguments to a function that runs at load.",
    .on_module = precompute,
};
