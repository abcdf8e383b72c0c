/* Replaces each vector.mask by ops that apply the mask themselves.
 * Runs before anything that folds or merges ops, which would take the masked op for a plain one. */
#include "dialects/arith/arith.h"
#include "dialects/core/text/printer.h"
#include "dialects/vector/vector.h"
#include "passes/passes.h"
#include "passes/vector/pieces.h"
#include "passes/vector/widening.h"

#include <math.h>

/* Stretches `value` over `shape`, along whose dimensions `dims` its own run. */
static Value *spread(Builder *b, Value *value, Ints dims, Ints shape) {
    int64_t stretched[MAX_RANK], permutation[MAX_RANK];
    size_t missing = shape.count - dims.count;
    for (size_t d = 0, next = 0; d < shape.count; d++) {
        size_t own = 0;
        while (own < dims.count && dims.items[own] != (int64_t)d)
            own++;
        permutation[d] = (int64_t)(own < dims.count ? missing + own : next++);
        stretched[permutation[d]] = shape.items[d];
    }
    const Type *type = with_shape(type_of(value), (Ints){stretched, shape.count});
    return vector_transpose(b, vector_broadcast(b, value, type), (Ints){permutation, shape.count});
}

static Value *identity_where_off(Builder *b, const Op *op, Value *mask, Value *value) {
    const Type *type = type_of(value);
    const Attr *identity = combining_identity(combining_kind_of(op), type->element);
    return fill_idle_lanes(b, mask, value, arith_constant(b, splat_attr(type, identity)));
}

/* A product with a NaN raises no exception. */
static Value *nan_where_off(Builder *b, Value *mask, Value *factor) {
    const Type *type = type_of(factor);
    return is_float(type->element) ? fill_idle_lanes(b, mask, factor, arith_float(b, type, NAN))
                                   : factor;
}

static Ints dims_of(Context *context, AffineMap map) {
    int64_t *dims = NEW_ARRAY(context->scratch, int64_t, map.count);
    for (size_t i = 0; i < map.count; i++)
        dims[i] = map.results[i]->value;
    return (Ints){dims, map.count};
}

/* The first factor becomes the masked products, and the second becomes ones. */
static Status mask_contract(Builder *b, Op *op, Value *mask) {
    Ints sizes = type_of(mask)->shape;
    const Type *type = vector_type(sizes, element_of(type_of(result_of(op))));
    Value *factors[2];
    for (size_t group = 0; group < COUNT_OF(factors); group++) {
        Value *factor = operand(op, group);
        OpCode cast;
        TRY(contraction_cast(op, &cast));
        if (cast)
            factor = arith_cast(b, cast, factor, with_element(type_of(factor), type->element));
        factors[group] = spread(b, factor, dims_of(b->context, contraction_map(op, group)), sizes);
    }
    Value *products = arith_binary(b, combining_op(COMBINE_MUL, type->element), factors[0],
                                   nan_where_off(b, mask, factors[1]));
    set_operand(op, VPRODUCT_LHS, identity_where_off(b, op, mask, products));
    set_operand(
        op, VPRODUCT_RHS,
        arith_constant(b, splat_attr(type, combining_identity(COMBINE_MUL, type->element))));
    const Attr *whole = map_attr(b->context, affine_identity_map(b->context, sizes.count));
    const Attr *acc = op_attr(op, "indexing_maps")->items.items[VPRODUCT_ACC];
    set_attr(op, "indexing_maps", array_attr(b->context, ATTRS(whole, whole, acc)));
    return STATUS_OK;
}

static void mask_outerproduct(Builder *b, Op *op, Value *mask) {
    Ints shape = type_of(mask)->shape;
    CombiningKind kind = combining_kind_of(op);
    Value *lhs = spread(b, operand(op, VPRODUCT_LHS), INTS(0), shape);
    Value *rhs = vector_broadcast(b, operand(op, VPRODUCT_RHS), type_of(lhs));
    Value *acc = operand(op, VPRODUCT_ACC), *result;
    rhs = nan_where_off(b, mask, rhs);
    if (!acc || kind == COMBINE_ADD)
        result = multiply_into(b, kind, lhs, rhs, acc);
    else
        result = combine(b, kind,
                         identity_where_off(b, op, mask, combine(b, COMBINE_MUL, lhs, rhs)), acc);
    op_replace(op, VALUES(acc ? arith_select(b, mask, result, acc) : result));
}

static void narrow_mask(Builder *b, Op *op, size_t group, Value *mask) {
    set_operands(op, group, VALUES(all_of(b, operand(op, group), mask)));
}

/* Makes the uses of `op`'s result see `otherwise` where the mask is false. */
static void select_after(Op *op, Value *mask, Value *otherwise) {
    Builder b = builder_after(op);
    Op *select = BUILD(&b, ARITH_SELECT, .operands = VALUES(mask, result_of(op), otherwise),
                       .result_types = TYPES(type_of(otherwise)));
    replace_uses_except(result_of(op), result_of(select), select);
}

/* `op` has left the vector.mask. `pass_thru` may be NULL. */
static Status apply_mask(Op *op, Value *mask, Value *pass_thru) {
    Builder b = builder_before(op);
    switch (op->code) {
    case VECTOR_TRANSFER_WRITE:
        narrow_mask(&b, op, VWRITE_MASK, mask);
        return STATUS_OK;
    case VECTOR_TRANSFER_READ:
        narrow_mask(&b, op, VREAD_MASK, mask);
        if (pass_thru && rank_of(type_of(pass_thru)) == 0)
            mask = vector_shape_cast(&b, mask, (Ints){0});
        else if (pass_thru)
            mask = spread(&b, mask, transfer_order(b.context, op_attr(op, "permutation_map")->map),
                          type_of(pass_thru)->shape);
        break;
    case VECTOR_GATHER:
        narrow_mask(&b, op, VGATHER_MASK, mask);
        break;
    default:
        if (element_of(type_of(result_of(op)))->signedness != SIGNLESS)
            return op_unsupported(op, "needs signless integers to be masked, got %s",
                                  type_text(type_of(result_of(op))));
        if (op_is(op, VECTOR_CONTRACT))
            return mask_contract(&b, op, mask);
        if (op_is(op, VECTOR_OUTERPRODUCT)) {
            mask_outerproduct(&b, op, mask);
            return STATUS_OK;
        }
        set_operand(op, VREDUCE_SOURCE,
                    identity_where_off(&b, op, mask, operand(op, VREDUCE_SOURCE)));
    }
    if (pass_thru)
        select_after(op, mask, pass_thru);
    return STATUS_OK;
}

static Status lower_mask(Op *op) {
    Value *mask = operand(op, VMASK_MASK), *pass_thru = operand(op, VMASK_PASS_THRU);
    Op *masked = body_of(op, 0)->first, *yield = body_of(op, 0)->last;
    if (masked != yield) {
        op_move_before(masked, op);
        TRY(apply_mask(masked, mask, pass_thru));
    } else if (pass_thru) {
        if (type_of(mask) != with_element(type_of(pass_thru), bool_type(context_of(op))) ||
            !is_vector(type_of(pass_thru)))
            return op_error(op, "needs a mask in the shape of the value that it passes through");
        Builder b = builder_before(op);
        set_operand(yield, 0, arith_select(&b, mask, yield->operands.items[0], pass_thru));
    }
    op_replace(op, yield->operands);
    return STATUS_OK;
}

static Status lower_masks(UNUSED Pass *pass, Op *function) {
    OpList masks = collect_ops(function, VECTOR_MASK);
    for (size_t i = 0; i < masks.count; i++)
        TRY(lower_mask(masks.items[i]));
    return STATUS_OK;
}

const PassDef lower_masks_pass = {
    .name = "lower-masks",
    .summary = "Replaces vector.mask by ops that apply the mask themselves.",
    .on_function = lower_masks,
};
