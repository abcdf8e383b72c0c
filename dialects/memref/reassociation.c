#include "dialects/core/text/printer.h"
#include "dialects/memref/shared.h"
#include "dialects/tensor/tensor.h"

Reassociation reassociation_of(const Op *op) {
    Attrs lists = op_attr(op, "reassociation")->items;
    Reassociation groups = {.count = lists.count};
    for (size_t g = 0; g < lists.count; g++)
        groups.starts[g + 1] = groups.starts[g] + lists.items[g]->items.count;
    return groups;
}

static const Attr *reassociation_attr(Context *context, const Reassociation *groups) {
    const Attr *lists[MAX_RANK], *dims[MAX_RANK];
    for (size_t g = 0; g < groups->count; g++) {
        size_t first = groups->starts[g], count = groups->starts[g + 1] - first;
        for (size_t i = 0; i < count; i++)
            dims[i] = i64_attr(context, (int64_t)(first + i));
        lists[g] = array_attr(context, (Attrs){dims, count});
    }
    return array_attr(context, (Attrs){lists, groups->count});
}

MixedList expanded_sizes(const Op *expand) {
    return op_mixed(expand, "static_output_shape", EXPAND_OUTPUT_SHAPE);
}

Ints collapsed_shape(Context *context, Ints expanded, const Reassociation *groups) {
    int64_t *shape = NEW_ARRAY(context->scratch, int64_t, groups->count);
    for (size_t g = 0; g < groups->count; g++) {
        Ints group = {expanded.items + groups->starts[g],
                      groups->starts[g + 1] - groups->starts[g]};
        shape[g] = count_dynamic(group) ? DYNAMIC : 1;
        for (size_t i = 0; i < group.count && shape[g] != DYNAMIC; i++)
            shape[g] = static_mul(shape[g], group.items[i]);
    }
    return (Ints){shape, groups->count};
}

static bool lists_dims_in_order(Attrs lists, size_t rank) {
    size_t next = 0;
    for (size_t g = 0; g < lists.count; g++) {
        Attrs dims = lists.items[g]->items;
        for (size_t i = 0; i < dims.count; i++)
            if (dims.items[i]->bits != next++)
                return false;
        if (!dims.count)
            return false;
    }
    return next == rank || !lists.count;
}

static Status verify_groups(const Op *op, const Type *collapsed, const Type *expanded) {
    Attrs lists = op_attr(op, "reassociation")->items;
    TRY(verify_same_element(op, collapsed, expanded));
    if (lists.count != rank_of(collapsed))
        return op_error(op, "needs %zu groups of dimensions, got %zu", rank_of(collapsed),
                        lists.count);
    if (!lists_dims_in_order(lists, rank_of(expanded)))
        return op_error(op, "needs groups that list the %zu dimensions of %s in order",
                        rank_of(expanded), type_text(expanded));
    Reassociation groups = reassociation_of(op);
    if (!groups.count && element_count(expanded) != 1)
        return op_error(op, "needs all sizes of %s to be 1", type_text(expanded));
    Ints wanted = collapsed_shape(context_of(op), expanded->shape, &groups);
    if (!ints_equal(wanted, collapsed->shape))
        return op_error(op, "needs %s to collapse to %s, got %s", type_text(expanded),
                        type_text(with_shape(collapsed, wanted)), type_text(collapsed));
    return STATUS_OK;
}

Status verify_expansion(const Op *op) {
    const Type *expanded = result_type(op);
    TRY(verify_groups(op, source_type(op), expanded));
    TRY(verify_mixed(op, "static_output_shape", EXPAND_OUTPUT_SHAPE, rank_of(expanded)));
    Ints sizes = op_ints(op, "static_output_shape");
    for (size_t d = 0; d < sizes.count; d++) {
        int64_t size = sizes.items[d], wanted = size_of_dim(expanded, d);
        if (size != DYNAMIC && (size < 0 || (wanted != DYNAMIC && size != wanted)))
            return op_error(op, "has an output_shape that disagrees with %s in dimension %zu",
                            type_text(expanded), d);
    }
    return STATUS_OK;
}

Status verify_collapse(const Op *op) { return verify_groups(op, result_type(op), source_type(op)); }

Value *build_reassociation(Builder *b, OpCode code, Value *source, const Reassociation *groups,
                           const MixedList *sizes, const Type *result) {
    Context *context = b->context;
    Values dynamic = sizes ? dynamic_part(context, sizes) : NO_VALUES;
    const Attr *statics = sizes ? i64_array_attr(context, static_part(context, sizes)) : NULL;
    return BUILD_VALUE(b, code, .operands = values_join(context, VALUES(source), dynamic),
                       .result_types = TYPES(result),
                       .attributes = NAMED({"reassociation", reassociation_attr(context, groups)},
                                           {"static_output_shape", statics}));
}

static bool is_expansion(const Op *op) {
    return op_is(op, MEMREF_EXPAND_SHAPE) || op_is(op, TENSOR_EXPAND_SHAPE);
}

static bool is_collapse(const Op *op) {
    return op_is(op, MEMREF_COLLAPSE_SHAPE) || op_is(op, TENSOR_COLLAPSE_SHAPE);
}

Fold fold_reassociation(const Op *op) {
    Value *source = operand(op, RESHAPE_SOURCE);
    const Type *type = result_type(op);
    const Op *inner = source->op;
    if (type_of(source) == type)
        return fold_to_value(source);
    const Attr *constant = constant_of(source);
    if (attr_is(constant, ATTR_DENSE) && has_static_shape(type))
        return fold_to_constant(dense_attr(type, constant->data));
    if ((!is_expansion(inner) && !is_collapse(inner)) || source_type(inner) != type)
        return no_fold();
    bool has_same_groups = op_attr(op, "reassociation") == op_attr(inner, "reassociation");
    bool keeps_sizes = count_dynamic(type->shape) <= 1 || (has_same_groups && is_collapse(op));
    return keeps_sizes ? fold_to_value(operand(inner, RESHAPE_SOURCE)) : no_fold();
}

Match size_reassociated(Rewriter *rw, Op *dim) {
    const Op *reshape = operand(dim, DIM_SOURCE)->op;
    size_t d;
    if ((!is_collapse(reshape) && !is_expansion(reshape)) || !constant_dim(dim, &d))
        return no_match(rw, "not a constant dimension of an expansion or a collapse");
    Builder *b = build_before(rw, dim);
    if (is_expansion(reshape))
        return replace_op(rw, dim, mixed_value(b, expanded_sizes(reshape).items[d]));
    Reassociation groups = reassociation_of(reshape);
    Mixed product = mixed_int(1);
    for (size_t i = groups.starts[d]; i < groups.starts[d + 1]; i++)
        product = mixed_mul(b, product, mixed_size(b, operand(reshape, RESHAPE_SOURCE), i));
    return replace_op(rw, dim, mixed_value(b, product));
}
