#include "passes/bufferize/model.h"

#include "dialects/arith/arith.h"

Use *earlier_version(const Value *tensor) {
    const Op *op = tensor->op;
    if (control_of(op) == CONTROL_FOR && has_static_shape(type_of(tensor)))
        return loop_start(op, tensor->index);
    return updated_use(tensor);
}

TensorAccess access_of(const Use *use) {
    const Op *op = use->user;
    if (is_updated(use)) {
        const Bufferizable *row = op->info->def->bufferize;
        return row->overwrites && row->overwrites(use) ? ACCESS_OVERWRITE : ACCESS_UPDATE;
    }
    bool is_dropped = op->successor_count && targets_of(use).count && !used_targets_of(use).count;
    return is_dropped || usage_of(use) == USE_SHAPE ? ACCESS_SHAPE : ACCESS_READ;
}

bool wants_to_write(const Use *use) {
    Control control = control_of(use->user);
    return control == CONTROL_FOR || control == CONTROL_WHILE || access_of(use) >= ACCESS_UPDATE;
}

bool runs_in_lockstep(const Use *input, const Use *output) {
    Structured nest;
    if (!as_structured(output->user, &nest) || use_index(input) >= nest.inputs.count)
        return false;
    AffineMap map = nest.maps[use_index(output)];
    return affine_is_permutation(map) && affine_maps_equal(map, nest.maps[use_index(input)]);
}

bool has_model(const Op *op) {
    const Bufferizable *row = op->info->def->bufferize;
    if (view_kind(op))
        return op->results.count && viewed_by(result_of(op));
    if ((row && (row->replace || row->adapt)) || op_is(op, ARITH_CONSTANT) || is_call(op) ||
        has_trait(op, OP_RETURN) || (op->region_count && control_of(op) != CONTROL_OTHER))
        return true;
    for (size_t i = 0; i < op->operands.count; i++)
        if (targets_of(&op->uses[i]).count)
            return true;
    return false;
}

bool is_undefined(const Value *tensor) {
    /* A few steps find what frontends write, and keep a long chain of views linear. */
    for (int steps = 0; tensor && is_tensor(type_of(tensor)) && steps < 4; steps++) {
        if (defined_as_empty(tensor))
            return true;
        tensor = viewed_by(tensor);
    }
    return false;
}

static bool is_fill(const Value *tensor) {
    Structured nest;
    if (!tensor->op || !as_structured(tensor->op, &nest) || nest.outputs.count != 1 ||
        !overwrites_output(&nest, 0) || any_value_is(nest.inputs, is_array))
        return false;
    FOR_EACH_OP (op, nest.body) {
        if (op != nest.body->last && !has_trait(op, OP_CONSTANT) &&
            !(DIALECT_OF(op->code) == DIALECT_ARITH && op->operands.count == 1))
            return false;
    }
    return true;
}

static const Attr *splat_number(const Value *tensor) {
    const Attr *number = scalar_or_splat(constant_of(tensor));
    return attr_is(number, ATTR_INTEGER) || attr_is(number, ATTR_FLOAT) ? number : NULL;
}

bool is_cheap(const Value *tensor) {
    const Attr *number = splat_number(tensor);
    return is_ranked(type_of(tensor)) && (is_undefined(tensor) || is_fill(tensor) ||
                                          (number && number->type->signedness == SIGNLESS));
}

Value *remake(Builder *b, Value *tensor) {
    Value *empty = tensor_empty_like(b, is_fill(tensor) ? updated_tensor(tensor) : tensor);
    if (splat_number(tensor))
        return linalg_fill(b, arith_constant(b, splat_number(tensor)), empty);
    if (!is_fill(tensor))
        return empty;
    Op *fill = build_clone(b, tensor->op, &(Map){.arena = b->context->scratch});
    set_operand(fill, fill->operands.count - 1, empty);
    return result_of(fill);
}
