/* Verifies the ops that work on each element by itself. */
#include "dialects/stablehlo/checks.h"

Status verify_hlo_same_shapes(const Op *op) {
    IntList shape;
    TRY(verify_one_shape(op, "an operand", op->operands, &shape));
    for (size_t i = 1; i < op->operands.count; i++)
        TRY(verify_element(op, "an operand", op->operands.items[i]->type, type_at(op, 0)));
    return verify_result_shapes(op, INTS_OF(shape));
}

Status verify_hlo_same_types(const Op *op) {
    TRY(verify_hlo_same_shapes(op));
    return verify_element(op, "a result", result_type(op), type_at(op, 0));
}

Status verify_hlo_approximation(const Op *op) {
    ResultAccuracy accuracy = {0};
    read_record(op_attr(op, "result_accuracy"), &accuracy);
    if (accuracy.mode && accuracy.mode->enum_def != &hlo_accuracy_mode)
        return op_error(op, "needs a #stablehlo.result_accuracy_mode as its accuracy's mode");
    if (accuracy.atol < 0 || accuracy.rtol < 0 || accuracy.ulps < 0)
        return op_error(op, "cannot have a negative tolerance");
    return verify_hlo_same_types(op);
}

Status verify_hlo_real_part(const Op *op) {
    const Type *element = type_at(op, 0)->element;
    TRY(verify_hlo_same_shapes(op));
    return verify_element(op, "a result", result_type(op),
                          is_complex(element) ? element->element : element);
}

Status verify_hlo_complex(const Op *op) {
    TRY(verify_hlo_same_shapes(op));
    return verify_element(op, "a result", result_type(op), complex_type(type_at(op, 0)->element));
}

Status verify_compare_type(const Op *op) {
    const Type *element = type_at(op, 0)->element;
    bool is_inexact = is_float(element) || is_complex(element);
    HloCompareType type = (HloCompareType)op_int(op, "compare_type", HLO_NOTYPE);
    const bool suits[] = {
        [HLO_NOTYPE] = true,
        [HLO_FLOAT] = is_inexact,
        [HLO_TOTALORDER] = !is_complex(element),
        [HLO_SIGNED] = !is_inexact && element->signedness != UNSIGNED,
        [HLO_UNSIGNED] = is_bool(element) || element->signedness == UNSIGNED,
    };
    if (suits[type])
        return STATUS_OK;
    return op_error(op, "cannot compare elements of type '%s' as %s", type_text(element),
                    hlo_compare_types[type].keyword);
}

Status verify_hlo_compare(const Op *op) {
    TRY(verify_hlo_same_shapes(op));
    return verify_compare_type(op);
}

/* The operands that are not `scalars` have the result's shape, and so do the others, unless they
 * have rank 0. Those from `first_value` on have its elements. */
static Status verify_with_scalars(const Op *op, DimSet scalars, size_t first_value) {
    ValueList shaped = {0};
    IntList shape;
    for (size_t i = 0; i < op->operands.count; i++) {
        if (!has_dim(scalars, i) || rank_of(type_at(op, i)))
            PUSH(context_of(op)->scratch, &shaped, operand(op, i));
        if (i >= first_value)
            TRY(verify_element(op, "an operand", type_at(op, i), result_type(op)));
    }
    TRY(verify_one_shape(op, "an operand", VALUES_OF(shaped), &shape));
    return verify_result_shapes(op, INTS_OF(shape));
}

Status verify_hlo_select(const Op *op) {
    return verify_with_scalars(op, 1 << HLO_SELECT_PRED, HLO_SELECT_ON_TRUE);
}

Status verify_hlo_clamp(const Op *op) {
    return verify_with_scalars(op, 1 << HLO_CLAMP_MIN | 1 << HLO_CLAMP_MAX, 0);
}

static int64_t bits_in(const Type *tensor) {
    const Type *element = tensor->element;
    return is_complex(element) ? 2 * element->element->width : element->width;
}

/* The narrower elements have one more dimension, along which they make up a wider one. */
Status verify_hlo_bitcast(const Op *op) {
    const Type *from = type_at(op, 0), *to = result_type(op);
    if (is_complex(from->element) != is_complex(to->element))
        return op_error(op, "cannot convert between complex and other elements");
    bool narrows = bits_in(to) < bits_in(from);
    const Type *wide = narrows ? from : to, *narrow = narrows ? to : from;
    if (bits_in(wide) % bits_in(narrow))
        return op_error(op, "cannot divide a '%s' into elements of type '%s'",
                        type_text(wide->element), type_text(narrow->element));
    IntList shape = sizes_without(wide, 0);
    if (bits_in(wide) != bits_in(narrow))
        PUSH(context_of(op)->scratch, &shape, bits_in(wide) / bits_in(narrow));
    return verify_shape(op, narrows ? "a result" : "an operand", narrow, INTS_OF(shape));
}

Status verify_hlo_reduce_precision(const Op *op) {
    TRY(verify_at_least(op, "exponent_bits", INTS(op_int(op, "exponent_bits", 0)), 1));
    TRY(verify_at_least(op, "mantissa_bits", INTS(op_int(op, "mantissa_bits", 0)), 0));
    return verify_hlo_same_types(op);
}

Status verify_hlo_rng(const Op *op) {
    const Type *element = result_type(op)->element;
    TRY(verify_element(op, "an operand", type_at(op, HLO_RNG_A), element));
    TRY(verify_element(op, "an operand", type_at(op, HLO_RNG_B), element));
    if (!is_float(element) &&
        (!is_integer(element) || op_int(op, "rng_distribution", 0) == HLO_NORMAL))
        return op_error(op, "cannot draw elements of type '%s' from that distribution",
                        type_text(element));
    return verify_output_shape(op, HLO_RNG_SHAPE);
}

Status verify_hlo_rng_bits(const Op *op) {
    if (!has_static_shape(op->results.items[1]->type))
        return op_error(op, "needs an output of static shape");
    return verify_agree(op, "an output state", result_type(op), type_at(op, 0));
}
