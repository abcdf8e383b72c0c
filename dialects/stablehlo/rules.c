/* The types and attributes that the rows of StableHLO and CHLO ask for. */
#include "dialects/stablehlo/hooks.h"

#define TYPE_TEST(name, ...)                                                                       \
    static bool name(const Type *t) { return __VA_ARGS__; }
#define ATTR_TEST(name, ...)                                                                       \
    static bool name(const Attr *a) { return __VA_ARGS__; }
#define TENSOR_TEST(name, is_element) TYPE_TEST(name, is_ranked_tensor(t) && is_element(t->element))

bool is_hlo_token(const Type *type) {
    return type->kind == TYPE_OPAQUE && strcmp(type->spelling, "stablehlo.token") == 0;
}

TYPE_TEST(is_ranked_tensor, is_tensor(t) && !t->is_unranked)
TYPE_TEST(is_pred, is_bool(t) && t->signedness == SIGNLESS)
TYPE_TEST(is_int, is_integer(t) && t->signedness != SIGNED && t->width >= 2 && t->width <= 64 &&
                      !(t->width & (t->width - 1)))
TYPE_TEST(is_wide_float, is_float(t) && t->width >= 32)
TYPE_TEST(is_wide_complex, is_complex(t) && is_wide_float(t->element))
TYPE_TEST(is_bits, is_pred(t) || is_int(t))
TYPE_TEST(is_inexact, is_float(t) || is_wide_complex(t))
TYPE_TEST(is_number, is_int(t) || is_inexact(t))
TYPE_TEST(is_signed_number, is_number(t) && t->signedness == SIGNLESS)
TYPE_TEST(is_element, is_pred(t) || is_number(t))
TYPE_TEST(is_position, is_int(t) || is_index(t))
TYPE_TEST(is_element_or_index, is_element(t) || is_index(t))

TENSOR_TEST(has_elements, is_element_or_index)
TENSOR_TEST(has_preds, is_pred)
TENSOR_TEST(has_ints, is_int)
TENSOR_TEST(has_bits, is_bits)
TENSOR_TEST(has_floats, is_float)
TENSOR_TEST(has_complexes, is_wide_complex)
TENSOR_TEST(has_inexacts, is_inexact)
TENSOR_TEST(has_numbers, is_number)
TENSOR_TEST(has_signed_numbers, is_signed_number)
TENSOR_TEST(has_positions, is_position)

bool is_hlo_tensor(const Type *type) { return has_elements(type); }

TYPE_TEST(is_one_element, has_elements(t) && rank_of(t) == 0)
TYPE_TEST(is_one_pred, has_preds(t) && rank_of(t) == 0)
TYPE_TEST(is_one_int, has_ints(t) && rank_of(t) == 0)
TYPE_TEST(is_one_i32, is_one_int(t) && t->element == int_type(t->context, 32))
TYPE_TEST(is_one_ui32, is_one_int(t) && t->element == int_type_with_sign(t->context, 32, UNSIGNED))
TYPE_TEST(is_shape, has_positions(t) && rank_of(t) == 1 && has_static_shape(t))

static bool is_value(const Type *type) {
    if (type->kind != TYPE_TUPLE)
        return has_elements(type) || is_hlo_token(type);
    for (size_t i = 0; i < type->inputs.count; i++)
        if (!is_value(type->inputs.items[i]))
            return false;
    return true;
}

TYPE_TEST(is_tuple, t->kind == TYPE_TUPLE && is_value(t))

static bool is_list_of(const Attr *list, bool (*admits)(const Attr *item)) {
    for (size_t i = 0; i < list->items.count; i++)
        if (!admits(list->items.items[i]))
            return false;
    return list->kind == ATTR_ARRAY;
}

ATTR_TEST(is_dot, a->record_def == &hlo_dot_record)
ATTR_TEST(is_ragged_dot, a->record_def &&text_is(a->text, "chlo.ragged_dot"))
ATTR_TEST(is_algorithm, a->record_def == &hlo_algorithm_record)
ATTR_TEST(is_gather, a->record_def == &hlo_gather_record)
ATTR_TEST(is_scatter, a->record_def == &hlo_scatter_record)
ATTR_TEST(is_conv, a->record_def == &hlo_conv_record)
ATTR_TEST(is_channel, a->record_def == &hlo_channel_record)
ATTR_TEST(is_accuracy, a->record_def == &hlo_accuracy_record)
ATTR_TEST(is_alias, a->record_def == &hlo_alias_record)
ATTR_TEST(is_alias_list, is_list_of(a, is_alias))
ATTR_TEST(is_precision, a->enum_def && a->enum_def->cases == hlo_precisions)
ATTR_TEST(is_precision_list, is_list_of(a, is_precision) && a->items.count <= 2)
ATTR_TEST(is_symbol, a->kind == ATTR_SYMBOL && !a->items.count)
ATTR_TEST(is_symbol_list, is_list_of(a, is_symbol))
ATTR_TEST(is_layout, a->kind == ATTR_DENSE && is_index(a->type->element) && rank_of(a->type) == 1 &&
                         element_count(a->type) <= MAX_RANK)
ATTR_TEST(is_layout_list, is_list_of(a, is_layout))
ATTR_TEST(is_matrix, a->kind == ATTR_DENSE && a->type->element == int_type(a->context, 64) &&
                         rank_of(a->type) == 2)
ATTR_TEST(is_pairs, is_matrix(a) && size_of_dim(a->type, 1) == 2)
ATTR_TEST(is_groups, is_matrix(a) || (a->kind == ATTR_OPAQUE &&
                                      strstr(a->text.data, "stablehlo.replica_group_mesh_axes<") ==
                                          a->text.data))

#define OF(elements) "a tensor of " elements

const Rule hlo_rules[] = {
    {"hlo-tensor", OF("booleans or numbers"), .admits_type = has_elements},
    {"pred-tensor", OF("i1"), .admits_type = has_preds},
    {"int-tensor", OF("integers"), .admits_type = has_ints},
    {"bits-tensor", OF("booleans or integers"), .admits_type = has_bits},
    {"float-tensor", OF("floats"), .admits_type = has_floats},
    {"complex-tensor", OF("complex numbers"), .admits_type = has_complexes},
    {"inexact-tensor", OF("floats or complex numbers"), .admits_type = has_inexacts},
    {"number-tensor", OF("numbers"), .admits_type = has_numbers},
    {"signed-tensor", OF("signed numbers"), .admits_type = has_signed_numbers},
    {"index-tensor", OF("integers or indices"), .admits_type = has_positions},
    {"shape-tensor", "a list of integers, such as tensor<2xi64>", .admits_type = is_shape},
    {"scalar-tensor", OF("rank 0"), .admits_type = is_one_element},
    {"scalar-int-tensor", OF("one integer, with rank 0"), .admits_type = is_one_int},
    {"scalar-pred-tensor", "tensor<i1>", .admits_type = is_one_pred},
    {"scalar-i32-tensor", "tensor<i32>", .admits_type = is_one_i32},
    {"scalar-ui32-tensor", "tensor<ui32>", .admits_type = is_one_ui32},
    {"token", "!stablehlo.token", .opaque = "stablehlo.token"},
    {"tuple", "a tuple of tensors, tokens or tuples", .admits_type = is_tuple},
    {"hlo-value", "a tensor, a token or a tuple", .admits_type = is_value},

    {"dot-dims", "a #stablehlo.dot", .admits_attr = is_dot},
    {"ragged-dot-dims", "a #chlo.ragged_dot", .admits_attr = is_ragged_dot},
    {"dot-algorithm", "a #stablehlo.dot_algorithm", .admits_attr = is_algorithm},
    {"gather-dims", "a #stablehlo.gather", .admits_attr = is_gather},
    {"scatter-dims", "a #stablehlo.scatter", .admits_attr = is_scatter},
    {"conv-dims", "a #stablehlo.conv", .admits_attr = is_conv},
    {"channel-handle", "a #stablehlo.channel_handle", .admits_attr = is_channel},
    {"result-accuracy", "a #stablehlo.result_accuracy", .admits_attr = is_accuracy},
    {"alias-list", "a list of #stablehlo.output_operand_alias", .admits_attr = is_alias_list},
    {"precision-list", "a list of at most two precisions", .admits_attr = is_precision_list},
    {"symbol-list", "a list of symbols", .admits_attr = is_symbol_list},
    {"layout-list", "a list of dense lists of indices", .admits_attr = is_layout_list},
    {"i64-pairs", "dense pairs of i64, such as tensor<3x2xi64>", .admits_attr = is_pairs},
    {"replica-groups", "a dense matrix of i64", .admits_attr = is_groups},
    {0},
};

static Status refuse_type(const Op *op, const Type *type) {
    const Type *element = element_of(type);
    if (element->kind == TYPE_OPAQUE && text_is(opaque_dialect(element), "quant"))
        return op_unsupported(
            op,
            "has the quantized type '%s', which is not supported; convert it first "
            "with `stablehlo-opt --stablehlo-legalize-quant-to-math`",
            type_text(type));
    if (type->is_unranked)
        return op_unsupported(op,
                              "has the unranked type '%s', which is not supported; state its rank",
                              type_text(type));
    return STATUS_OK;
}

Status refuse_quantized_or_unranked(const Op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        TRY(refuse_type(op, op->operands.items[i]->type));
    for (size_t i = 0; i < op->results.count; i++)
        TRY(refuse_type(op, op->results.items[i]->type));
    return STATUS_OK;
}
