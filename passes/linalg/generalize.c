/* Turns each structured op, and each elementwise op on tensors, into a linalg.generic whose inputs
 * are all arrays, so that later passes know one op. Needs verified IR. */
#include "dialects/arith/arith.h"
#include "dialects/builtin/builtin.h"
#include "dialects/kiln/require.h"
#include "dialects/linalg/linalg.h"
#include "dialects/scf/scf.h"
#include "dialects/tensor/tensor.h"
#include "passes/passes.h"

static void generalize_structured(Structured *nest) {
    Op *op = nest->op;
    bool has_changed = op->code != LINALG_GENERIC;
    for (size_t i = nest->inputs.count; i-- > 0;) {
        if (is_array(type_of(nest->inputs.items[i])))
            continue;
        replace_uses(argument(nest->body, i), nest->inputs.items[i]);
        nest_remove_operand(context_of(op), nest, i);
        has_changed = true;
    }
    if (has_changed) {
        Builder b = builder_before(op);
        op_replace(op, linalg_generic_around(&b, nest)->results);
    }
}

static const Type *signless(const Type *type) {
    return is_integer(type) ? int_type(type->context, type->width) : type;
}

static Value *with_type(Builder *b, Value *value, const Type *type) {
    return type_of(value) == type ? value : unrealized_cast(b, value, type);
}

/* What `op` does to one element of each operand. */
static Values build_on_scalars(Builder *b, const Op *op, Values scalars) {
    TypeList types = {0};
    for (size_t i = 0; i < op->results.count; i++)
        PUSH(b->context->scratch, &types, element_of(type_of(op->results.items[i])));
    if (op->code == TENSOR_BITCAST) {
        Value *bits = with_type(b, scalars.items[0], signless(type_of(scalars.items[0])));
        bits = arith_cast(b, ARITH_BITCAST, bits, signless(types.items[0]));
        return values_join(b->context, VALUES(with_type(b, bits, types.items[0])), NO_VALUES);
    }
    Op *copy = build_clone(b, op, &(Map){.arena = b->context->scratch});
    for (size_t i = 0; i < scalars.count; i++)
        set_operand(copy, i, scalars.items[i]);
    for (size_t i = 0; i < types.count; i++)
        set_type(copy->results.items[i], types.items[i]);
    return copy->results;
}

/* Applies `op` to `inputs`, which stand for its operands and are scalars or of `like`'s rank. */
static Values build_generic(Builder *b, const Op *op, Values inputs, Value *like) {
    Arena *scratch = b->context->scratch;
    MixedList sizes = mixed_sizes(b, like);
    ValueList tensors = {0}, outputs = {0}, scalars = {0};
    for (size_t i = 0; i < inputs.count; i++)
        if (is_tensor(type_of(inputs.items[i])))
            PUSH(scratch, &tensors, inputs.items[i]);
    for (size_t i = 0; i < op->results.count; i++)
        PUSH(scratch, &outputs, tensor_empty_of(b, &sizes, type_of(op->results.items[i])->element));
    AffineMap *maps = NEW_ARRAY(scratch, AffineMap, tensors.count + outputs.count);
    for (size_t i = 0; i < tensors.count + outputs.count; i++)
        maps[i] = affine_identity_map(b->context, sizes.count);

    Op *generic = linalg_generic_begin(b, &(Structured){.inputs = VALUES_OF(tensors),
                                                        .outputs = VALUES_OF(outputs),
                                                        .maps = maps,
                                                        .loop_count = sizes.count});
    for (size_t i = 0, next = 0; i < inputs.count; i++)
        PUSH(scratch, &scalars,
             is_tensor(type_of(inputs.items[i])) ? argument(b->block, next++) : inputs.items[i]);
    return linalg_generic_end(b, generic, build_on_scalars(b, op, VALUES_OF(scalars)));
}

static void check_same(Builder *b, Value *lhs, Value *rhs, const char *message) {
    if (lhs != rhs)
        build_check(b, arith_cmpi(b, CMPI_EQ, lhs, rhs), TRAP_SHAPE_MISMATCH, message,
                    VALUES(lhs, rhs));
}

/* Checks that unranked tensors have one shape, and gives that shape and its number of elements. */
static Values common_shape(Builder *b, Values tensors) {
    Value *rank = rank_value(b, tensors.items[0]);
    for (size_t i = 1; i < tensors.count; i++)
        check_same(b, rank, rank_value(b, tensors.items[i]), "the operands have ranks {} and {}");
    Value *zero = arith_index(b, 0), *one = arith_index(b, 1);
    Value *shape = tensor_empty(b, tensor_type(INTS(DYNAMIC), type_of(rank)), VALUES(rank));
    Loop dim = scf_for_begin(b, zero, rank, one, VALUES(shape, one));
    Value *size = size_at(b, tensors.items[0], dim.index);
    for (size_t i = 1; i < tensors.count; i++)
        check_same(b, size, size_at(b, tensors.items[i], dim.index),
                   "the operands have sizes {} and {} in one dimension");
    shape = tensor_insert(b, size, dim.carried.items[0], VALUES(dim.index));
    return scf_for_end(b, dim, VALUES(shape, arith_muli(b, dim.carried.items[1], size)));
}

static Value *reshape(Builder *b, Value *tensor, Value *shape, const Type *type) {
    return BUILD_VALUE(b, TENSOR_RESHAPE, .operands = VALUES(tensor, shape),
                       .result_types = TYPES(type));
}

static Values apply_to_flattened(Builder *b, const Op *op) {
    Arena *scratch = b->context->scratch;
    Values shape = common_shape(b, op->operands);
    Value *flat_shape =
        BUILD_VALUE(b, TENSOR_FROM_ELEMENTS, .operands = values_from(shape, 1),
                    .result_types = TYPES(tensor_type(INTS(1), index_type(b->context))));
    ValueList inputs = {0}, results = {0};
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *input = op->operands.items[i];
        PUSH(scratch, &inputs,
             reshape(b, input, flat_shape, tensor_type(INTS(DYNAMIC), type_of(input)->element)));
    }
    Values flat = build_generic(b, op, VALUES_OF(inputs), inputs.items[0]);
    for (size_t i = 0; i < flat.count; i++)
        PUSH(scratch, &results,
             reshape(b, flat.items[i], shape.items[0], type_of(op->results.items[i])));
    return VALUES_OF(results);
}

static Values apply_to_ranked(Builder *b, const Op *op, Ints shape) {
    Arena *scratch = b->context->scratch;
    ValueList inputs = {0}, results = {0};
    Value *like = NULL;
    for (size_t i = 0; i < op->operands.count; i++) {
        Value *input = op->operands.items[i];
        if (type_of(input)->is_unranked)
            input = tensor_cast(b, input, tensor_type(shape, type_of(input)->element));
        like = !like && is_tensor(type_of(input)) ? input : like;
        PUSH(scratch, &inputs, input);
    }
    Values plain = build_generic(b, op, VALUES_OF(inputs), like);
    for (size_t i = 0; i < plain.count; i++)
        PUSH(scratch, &results, tensor_cast(b, plain.items[i], type_of(op->results.items[i])));
    return VALUES_OF(results);
}

static bool is_elementwise_on_tensors(const Op *op) {
    if (!has_trait(op, OP_ELEMENTWISE) && op->code != TENSOR_BITCAST)
        return false;
    if (!op->operands.count || !op->results.count || !is_tensor(type_of(result_of(op))))
        return false;
    /* One condition picks between whole tensors, whose sizes may differ. */
    return op->code != ARITH_SELECT || is_tensor(type_of(op->operands.items[0])) ||
           has_static_shape(type_of(result_of(op)));
}

static void generalize_elementwise(Op *op) {
    Builder b = builder_before(op);
    Values all = values_join(b.context, op->results, op->operands);
    for (size_t i = 0; i < all.count; i++) {
        if (is_ranked(type_of(all.items[i])) && is_tensor(type_of(all.items[i]))) {
            op_replace(op, apply_to_ranked(&b, op, type_of(all.items[i])->shape));
            return;
        }
    }
    op_replace(op, apply_to_flattened(&b, op));
}

static Status generalize(UNUSED Pass *pass, Op *function) {
    OpList ops = collect_ops(function, 0);
    for (size_t i = 0; i < ops.count; i++) {
        Structured nest;
        if (as_structured(ops.items[i], &nest))
            generalize_structured(&nest);
        else if (is_elementwise_on_tensors(ops.items[i]))
            generalize_elementwise(ops.items[i]);
    }
    return STATUS_OK;
}

const PassDef generalize_pass = {
    .name = "generalize",
    .summary = "Turns named linalg ops, and elementwise ops on tensors, into linalg.generic.",
    .on_function = generalize,
};
