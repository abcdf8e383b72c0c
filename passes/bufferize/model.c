#include "passes/bufferize/model.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/bufferization/bufferization.h"
#include "dialects/builtin/builtin.h"
#include "dialects/core/effects.h"
#include "dialects/func/func.h"
#include "dialects/kiln/kiln.h"
#include "dialects/scf/scf.h"
#include "dialects/vector/vector.h"

Control control_of(const Op *op) {
    switch (op ? op->code : 0) {
    case SCF_IF:
    case SCF_INDEX_SWITCH:
    case SCF_EXECUTE_REGION:
    case AFFINE_IF:
    case MEMREF_ALLOCA_SCOPE:
        return CONTROL_CHOICE;
    case SCF_FOR:
    case AFFINE_FOR:
        return CONTROL_FOR;
    case SCF_WHILE:
        return CONTROL_WHILE;
    default:
        return CONTROL_OTHER;
    }
}

Values carried_by(const Op *loop) { return values_from(arguments_of(body_of(loop, 0)), 1); }

static Targets one(Value *target) { return (Targets){{target}, 1}; }

static Targets for_slot(const Op *loop, size_t slot) {
    return (Targets){{carried_by(loop).items[slot], loop->results.items[slot]}, 2};
}

static Targets reduction_slot(const Op *reduce, size_t slot) {
    const Block *body = body_of(reduce, slot);
    return (Targets){{argument(body, 0), argument(body, 1), parent_of(reduce)->results.items[slot]},
                     3};
}

static Targets branch_target(const Op *branch, size_t index) {
    for (size_t s = 0; branch->info->def->successor_operands && s < branch->successor_count; s++) {
        Values passed = branch->info->def->successor_operands(branch, s);
        size_t first = passed.count ? (size_t)(passed.items - branch->operands.items) : 0;
        if (index - first < passed.count)
            return one(argument(branch->successors[s], index - first));
    }
    return (Targets){0};
}

static Targets terminator_targets(const Op *op, size_t index) {
    const Op *parent = parent_of(op);
    if (op->successor_count)
        return branch_target(op, index);
    switch (op->code) {
    case SCF_CONDITION:
        return (Targets){
            {argument(body_of(parent, WHILE_AFTER), index - 1), parent->results.items[index - 1]},
            2};
    case SCF_REDUCE:
        return reduction_slot(op, index);
    case SCF_REDUCE_RETURN:
        return reduction_slot(parent, (size_t)(op->block->parent - parent->regions));
    case SCF_YIELD:
    case AFFINE_YIELD:
    case MEMREF_ALLOCA_SCOPE_RETURN:
        break;
    default:
        return (Targets){0};
    }
    switch (control_of(parent)) {
    case CONTROL_CHOICE:
        return one(parent->results.items[index]);
    case CONTROL_FOR:
        return for_slot(parent, index);
    case CONTROL_WHILE:
        return one(argument(body_of(parent, WHILE_BEFORE), index));
    default:
        return (Targets){0};
    }
}

Targets targets_of(const Use *use) {
    const Op *op = use->user;
    size_t index = use_index(use), slot = index + op->results.count - op->operands.count;
    if (!is_array(type_of(used_value(use))))
        return (Targets){0};
    if (has_trait(op, OP_TERMINATOR))
        return terminator_targets(op, index);
    switch (op->code) {
    case SCF_FOR:
    case AFFINE_FOR:
        return for_slot(op, slot);
    case SCF_FORALL:
        return (Targets){{forall_shared(op).items[slot], op->results.items[slot]}, 2};
    case SCF_PARALLEL:
        return reduction_slot(body_of(op, 0)->last, slot);
    case SCF_WHILE:
        return one(argument(body_of(op, WHILE_BEFORE), index));
    case ARITH_SELECT:
        return is_bool(type_of(op->operands.items[0])) ? one(result_of(op)) : (Targets){0};
    default:
        return (Targets){0};
    }
}

Targets used_targets_of(const Use *use) {
    Targets targets = targets_of(use);
    for (size_t i = 0; i < targets.count; i++)
        if (is_used(targets.items[i]))
            return targets;
    return (Targets){0};
}

static bool is_retyping(const Op *cast) {
    if (cast->operands.count != 1 || cast->results.count != 1)
        return false;
    const Type *from = type_of(cast->operands.items[0]), *to = type_of(result_of(cast));
    return is_array(from) && from->kind == to->kind && from->is_unranked == to->is_unranked &&
           (is_memref(from) || ints_equal(from->shape, to->shape));
}

Value *viewed_by(const Value *result) {
    const Op *op = result->op;
    switch (op ? op->code : 0) {
    case MEMREF_DISTINCT_OBJECTS:
        return op->operands.items[result->index];
    case BUILTIN_UNREALIZED_CONVERSION_CAST:
        return is_retyping(op) ? op->operands.items[0] : NULL;
    case TENSOR_CAST:
    case TENSOR_COLLAPSE_SHAPE:
    case TENSOR_EXPAND_SHAPE:
    case TENSOR_EXTRACT_SLICE:
    case TENSOR_RESHAPE:
    case BUFFERIZATION_TO_BUFFER:
    case BUFFERIZATION_TO_TENSOR:
        return op->operands.items[0];
    default:
        return op && result->index == 0 && has_trait(op, OP_VIEW) ? op->operands.items[0] : NULL;
    }
}

Use *updated_use(const Value *result) {
    const Op *op = result->op;
    if (!is_tensor(type_of(result)) || !updated_tensor(result))
        return NULL;
    if (op_is(op, SCF_FORALL))
        return use_in(op, FORALL_OUTPUTS, result->index);
    return op_is(op, VECTOR_SCATTER) ? op->uses : use_in(op, 1, result->index);
}

Use *earlier_version(const Value *tensor) {
    const Op *op = tensor->op;
    if (control_of(op) == CONTROL_FOR && has_static_shape(type_of(tensor)))
        return loop_start(op, tensor->index);
    return updated_use(tensor);
}

static bool writes_whole_tensor(const Op *transfer) {
    const Type *tensor = type_of(result_of(transfer));
    Values indices = operands(transfer, VWRITE_INDICES);
    for (size_t d = 0; d < indices.count; d++)
        if (!mixed_is(mixed_of(indices.items[d]), 0))
            return false;
    const Attr *map = op_attr(transfer, "permutation_map");
    return !operand(transfer, VWRITE_MASK) && map && affine_is_identity(map->map) &&
           ints_equal(tensor->shape, type_of(operand(transfer, VWRITE_VALUE))->shape);
}

static Access structured_access(const Structured *nest, size_t index) {
    if (index < nest->inputs.count)
        return is_used(argument(nest->body, index)) ? ACCESS_READ : ACCESS_SHAPE;
    return overwrites_output(nest, index - nest->inputs.count) ? ACCESS_OVERWRITE : ACCESS_UPDATE;
}

Access access_of(const Use *use) {
    Op *op = use->user;
    Structured nest;
    if (as_structured(op, &nest))
        return structured_access(&nest, use_index(use));
    if (op_is(op, TENSOR_DIM) || op_is(op, TENSOR_RANK))
        return ACCESS_SHAPE;
    if (op_is(op, TENSOR_PARALLEL_INSERT_SLICE))
        return use_index(use) == INSERT_SLICE_DEST ? ACCESS_SHAPE : ACCESS_READ;
    if (op_is(op, SCF_FORALL))
        return ACCESS_UPDATE;
    if (op->successor_count && targets_of(use).count && !used_targets_of(use).count)
        return ACCESS_SHAPE;
    if (op->results.count != 1 || updated_use(result_of(op)) != use)
        return ACCESS_READ;
    bool is_whole = op_is(op, BUFFERIZATION_MATERIALIZE_IN_DESTINATION) ||
                    (op_is(op, VECTOR_TRANSFER_WRITE) && writes_whole_tensor(op));
    return is_whole ? ACCESS_OVERWRITE : ACCESS_UPDATE;
}

bool wants_to_write(const Use *use) {
    Control control = control_of(use->user);
    return control == CONTROL_FOR || control == CONTROL_WHILE || access_of(use) >= ACCESS_UPDATE;
}

bool may_write_memory(const Use *use) {
    const Op *op = use->user;
    if (is_structured(op))
        return use_index(use) >= operands(op, STRUCTURED_INPUTS).count;
    switch (op->code) {
    case MEMREF_COPY:
        return use_index(use) == COPY_TARGET;
    case BUFFERIZATION_TO_TENSOR:
        return op_attr(op, "writable") != NULL;
    case MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX:
        return true; /* whoever is handed the address may */
    case MEMREF_PREFETCH:
    case RT_RELEASE:
    case RT_RETAIN:
        return false;
    default:
        if (has_trait(op, OP_RETURN) || targets_of(use).count)
            return false;
        return (effects_of(op) & EFFECT_WRITE) != 0;
    }
}

bool runs_in_lockstep(const Use *input, const Use *output) {
    Structured nest;
    if (!as_structured(output->user, &nest) || use_index(input) >= nest.inputs.count)
        return false;
    AffineMap map = nest.maps[use_index(output)];
    return affine_is_permutation(map) && affine_maps_equal(map, nest.maps[use_index(input)]);
}

bool has_model(const Op *op) {
    switch (op->code) {
    case ARITH_CONSTANT:
    case BUFFERIZATION_ALLOC_TENSOR:
    case BUFFERIZATION_MATERIALIZE_IN_DESTINATION:
    case FUNC_CALL:
    case FUNC_CALL_INDIRECT:
    case FUNC_RETURN:
    case SCF_FORALL:
    case SCF_PARALLEL:
    case TENSOR_DIM:
    case TENSOR_EMPTY:
    case TENSOR_EXTRACT:
    case TENSOR_FROM_ELEMENTS:
    case TENSOR_INSERT:
    case TENSOR_INSERT_SLICE:
    case TENSOR_PARALLEL_INSERT_SLICE:
    case TENSOR_RANK:
    case VECTOR_GATHER:
    case VECTOR_SCATTER:
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE:
        return true;
    default:
        break;
    }
    if (is_structured(op) || control_of(op) != CONTROL_OTHER ||
        (op->results.count && viewed_by(result_of(op))))
        return true;
    for (size_t i = 0; i < op->operands.count; i++)
        if (targets_of(&op->uses[i]).count)
            return true;
    return false;
}

bool is_undefined(const Value *tensor) {
    /* A few steps find what frontends write, and keep a long chain of views linear. */
    for (int steps = 0; tensor && is_tensor(type_of(tensor)) && steps < 4; steps++) {
        if (defined_by(tensor, TENSOR_EMPTY))
            return true;
        tensor = viewed_by(tensor);
    }
    return false;
}

static bool is_fill(const Value *tensor) {
    Structured nest;
    if (!tensor->op || !as_structured(tensor->op, &nest) || nest.outputs.count != 1 ||
        !overwrites_output(&nest, 0))
        return false;
    for (size_t i = 0; i < nest.inputs.count; i++)
        if (is_array(type_of(nest.inputs.items[i])))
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
