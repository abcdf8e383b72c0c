/* The ops that make an array or give it another shape. */
#include "dialects/complex/complex.h"
#include "dialects/kiln/kiln.h"
#include "passes/legalize/stablehlo/lowering.h"

static const Type *result_type_of(const Op *op) { return type_of(result_of(op)); }

static Mixed size_from(Builder *b, Value *integer, const Type *written) {
    return mixed_from(to_index(b, integer, is_unsigned(written)));
}

MixedList sizes_in(Legalizer *l, const Op *op, Values in, size_t index) {
    MixedList sizes = {0};
    Values elements = elements_of(l->b, in.items[index]);
    for (size_t i = 0; i < elements.count; i++)
        append_size(&sizes, size_from(l->b, elements.items[i], operand_element(op, index)));
    return sizes;
}

MixedList result_sizes_in(Legalizer *l, const Op *op, Values in, size_t index) {
    MixedList sizes = sizes_in(l, op, in, index);
    for (size_t d = 0; d < sizes.count; d++) {
        int64_t size = size_of_dim(result_type_of(op), d);
        sizes.items[d] = size != DYNAMIC ? mixed_int(size) : as_size(l->b, sizes.items[d]);
    }
    return sizes;
}

void edges_in(Legalizer *l, const Op *op, Values in, size_t index, MixedList *low,
              MixedList *high) {
    Values elements = NO_VALUES;
    if (has_static_shape(type_of(in.items[index])))
        elements = elements_of(l->b, in.items[index]);
    else
        op_unsupported(op, "needs a padding of static shape");
    low->count = high->count = 0;
    for (size_t i = 0; i < elements.count; i++)
        append_size(i % 2 ? high : low,
                    size_from(l->b, elements.items[i], operand_element(op, index)));
}

static Value *lower_constant(Legalizer *l, const Op *op, UNUSED Values in) {
    return constant_array(l->b, op_attr(op, "value"));
}

static Value *lower_constant_like(Legalizer *l, const Op *op, Values in) {
    const Attr *value = op_attr(op, "value");
    MixedList sizes = mixed_sizes(l->b, in.items[0]);
    return fill_array(l->b, scalar_constant(l->b, value, result_element(op)), &sizes);
}

static Value *lower_iota(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    MixedList sizes =
        in.count ? result_sizes_in(l, op, in, 0) : static_list(result_type_of(op)->shape);
    const Type *element = result_element(op);
    Op *generic =
        linalg_pointwise_begin(b, NO_VALUES, tensor_empty_of(b, &sizes, signless(element)));
    Value *index = linalg_index(b, (size_t)op_int(op, "iota_dimension", 0));
    /* Vectors of i32 become floats faster than those of i64 do. */
    int64_t count = sizes.items[op_int(op, "iota_dimension", 0)].constant;
    if (!is_int_or_index(element))
        index =
            convert_to(b, index, int_type(b->context, count > 0 && count <= INT32_MAX ? 32 : 64));
    return linalg_pointwise_end(b, generic, convert_to(b, index, element));
}

static Value *lower_broadcast(Legalizer *l, const Op *op, Values in) {
    MixedList sizes = static_list(op_ints(op, "broadcast_sizes"));
    int64_t dims[MAX_RANK];
    size_t rank = rank_of(type_of(in.items[0]));
    for (size_t d = 0; d < rank; d++) {
        dims[d] = (int64_t)sizes.count;
        append_size(&sizes, mixed_size(l->b, in.items[0], d));
    }
    return broadcast_array(l->b, in.items[0], (Ints){dims, rank}, &sizes);
}

/* Gives each dimension in `dims` its size among `sizes`. It must have that size already, or 1. */
static Value *stretch(Builder *b, Value *array, DimSet dims, const MixedList *sizes) {
    Value *steps[MAX_RANK] = {0}, *at[MAX_RANK];
    for (size_t d = 0; d < sizes->count; d++) {
        if (!has_dim(dims, d))
            continue;
        Value *size = tensor_dim(b, array, d), *wanted = mixed_value(b, sizes->items[d]);
        Value *repeats = arith_cmpi(b, CMPI_EQ, size, arith_index(b, 1));
        build_check(b, arith_binary(b, ARITH_ORI, repeats, arith_cmpi(b, CMPI_EQ, size, wanted)),
                    TRAP_SHAPE_MISMATCH, "a size of {} cannot be broadcast to {}",
                    VALUES(size, wanted));
        steps[d] = arith_subi(b, size, arith_index(b, 1));
    }
    Op *generic =
        linalg_pointwise_begin(b, NO_VALUES, tensor_empty_of(b, sizes, type_of(array)->element));
    for (size_t d = 0; d < sizes->count; d++) {
        at[d] = linalg_index(b, d);
        at[d] = steps[d] ? arith_binary(b, ARITH_MINSI, at[d], steps[d]) : at[d];
    }
    return linalg_pointwise_end(b, generic, tensor_extract(b, array, (Values){at, sizes->count}));
}

/* A dynamic size repeats if it turns out to be 1, unless it is in `known_to_stay`. */
static Value *broadcast_any(Builder *b, Value *array, Ints dims, const MixedList *sizes,
                            DimSet known_to_stay) {
    MixedList own = mixed_sizes(b, array);
    DimSet unknown = 0;
    for (size_t d = 0; d < dims.count; d++) {
        Mixed wanted = sizes->items[dims.items[d]];
        if (!own.items[d].value && !wanted.value && !mixed_is(own.items[d], 1) &&
            !mixed_equal(own.items[d], wanted))
            error_at(b->context, STATUS_INVALID, b->location,
                     "a size of %" PRId64 " cannot be broadcast to %" PRId64, own.items[d].constant,
                     wanted.constant);
        if (own.items[d].value && !has_dim(known_to_stay, d) &&
            !mixed_equal(own.items[d], wanted)) {
            unknown |= 1U << d;
            own.items[d] = wanted;
        }
    }
    return broadcast_array(b, unknown ? stretch(b, array, unknown, &own) : array, dims, sizes);
}

static Value *lower_broadcast_in_dim(Legalizer *l, const Op *op, Values in) {
    MixedList sizes = in.count > 1 ? result_sizes_in(l, op, in, HLO_RESIZE_SHAPE)
                                   : static_list(result_type_of(op)->shape);
    /* JAX broadcasts only the sizes that it knows to be 1. */
    DimSet stay = op_attr(l->module, "jax.uses_shape_polymorphism")
                      ? ~(DimSet)0
                      : dim_set(op_ints(op, "known_nonexpanding_dimensions"));
    return broadcast_any(l->b, in.items[0], op_ints(op, "broadcast_dimensions"), &sizes, stay);
}

static Mixed broadcast_size(Builder *b, Mixed one, Mixed other) {
    if (mixed_is(one, 1) || (!other.value && !mixed_is(other, 1)))
        return other;
    if (mixed_is(other, 1) || !one.value)
        return one;
    Value *is_unit = arith_cmpi(b, CMPI_EQ, one.value, arith_index(b, 1));
    return mixed_of(arith_select(b, is_unit, other.value, one.value));
}

static Value *lower_broadcasting_op(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    MixedList sizes = mixed_repeat(rank_of(result_type_of(op)), 1);
    int64_t dims[3][MAX_RANK];
    Value *arrays[3];
    for (size_t i = 0; i < in.count; i++)
        for (size_t d = 0; d < rank_of(type_of(in.items[i])); d++) {
            dims[i][d] = (int64_t)chlo_result_dim(op, i, d);
            Mixed *size = &sizes.items[dims[i][d]];
            *size = broadcast_size(b, *size, mixed_size(b, in.items[i], d));
        }
    for (size_t i = 0; i < in.count; i++)
        arrays[i] = broadcast_any(b, in.items[i], (Ints){dims[i], rank_of(type_of(in.items[i]))},
                                  &sizes, 0);
    return lower_elementwise(l, chlo_without_broadcast(op->code), op, (Values){arrays, in.count});
}

static Value *lower_reshape(Legalizer *l, const Op *op, Values in) {
    MixedList sizes = in.count > 1 ? result_sizes_in(l, op, in, HLO_RESIZE_SHAPE)
                                   : static_list(result_type_of(op)->shape);
    return reshape_array(l->b, in.items[0], &sizes);
}

static Value *lower_transpose(Legalizer *l, const Op *op, Values in) {
    return transpose_array(l->b, in.items[0], op_ints(op, "permutation"));
}

static Value *lower_reverse(Legalizer *l, const Op *op, Values in) {
    return reverse_array(l->b, in.items[0], dim_set(op_ints(op, "dimensions")));
}

static Value *lower_get_size(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Value *size = tensor_dim(b, in.items[0], (size_t)op_int(op, "dimension", 0));
    build_check(b, arith_cmpi(b, CMPI_SLE, size, arith_index(b, INT32_MAX)), TRAP_SHAPE_MISMATCH,
                "the size {} does not fit in an i32", VALUES(size));
    return convert_to(b, size, result_element(op));
}

/* Bit casts. Between two widths, the narrower type has a last dimension, which starts at the lowest
 * bits of the wider one. */

static uint32_t bit_width(const Type *type) {
    return is_complex(type) ? 2 * type->element->width : type->width;
}

static Values cast_bits(const void *type, Builder *b, Values elements) {
    return one_value(b, from_bits(b, to_bits(b, elements.items[0]), type));
}

static Value *shift_of_piece(Builder *b, size_t loop, const Type *narrow, const Type *wide) {
    Value *piece = convert_to(b, linalg_index(b, loop), wide);
    return arith_muli(b, piece, arith_int(b, wide, narrow->width));
}

static Value *lower_bitcast(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Value *array = in.items[0];
    const Type *to = signless(result_element(op));
    const Type *source = int_type(b->context, bit_width(operand_element(op, 0)));
    const Type *target = int_type(b->context, bit_width(to));
    MixedList sizes = mixed_sizes(b, array);
    if (source->width > target->width) {
        size_t last = sizes.count;
        append_size(&sizes, mixed_int(source->width / target->width));
        Op *split = uniform_nest_begin(b, in, map_of_loops(b->context, last + 1, all_loops(last)),
                                       VALUES(tensor_empty_of(b, &sizes, to)),
                                       affine_identity_map(b->context, last + 1), 0);
        Value *bits = to_bits(b, argument(b->block, 0));
        bits = arith_binary(b, ARITH_SHRUI, bits, shift_of_piece(b, last, target, source));
        return linalg_pointwise_end(b, split,
                                    from_bits(b, arith_cast(b, ARITH_TRUNCI, bits, target), to));
    }
    if (source->width < target->width) {
        size_t last = --sizes.count;
        Op *join =
            uniform_nest_begin(b, in, affine_identity_map(b->context, last + 1),
                               VALUES(fill_array(b, arith_int(b, target, 0), &sizes)),
                               map_of_loops(b->context, last + 1, all_loops(last)), 1U << last);
        Value *bits = arith_cast(b, ARITH_EXTUI, to_bits(b, argument(b->block, 0)), target);
        bits = arith_binary(b, ARITH_SHLI, bits, shift_of_piece(b, last, source, target));
        bits = arith_binary(b, ARITH_ORI, argument(b->block, 1), bits);
        array = as_scalar(b, linalg_pointwise_end(b, join, bits));
    }
    if (element_of(type_of(array)) == to)
        return array;
    return map_elements(b, VALUES(array), to, (ScalarBody){cast_bits, to});
}

#define BROADCASTING(NAME) {CHLO_BROADCAST_##NAME, .one = lower_broadcasting_op}

const Legalization shape_lowerings[] = {
    {STABLEHLO_BITCAST_CONVERT, .one = lower_bitcast},
    {STABLEHLO_BROADCAST, .one = lower_broadcast},
    {STABLEHLO_BROADCAST_IN_DIM, .one = lower_broadcast_in_dim},
    {STABLEHLO_CONSTANT, .one = lower_constant},
    {STABLEHLO_DYNAMIC_BROADCAST_IN_DIM, .one = lower_broadcast_in_dim},
    {STABLEHLO_DYNAMIC_IOTA, .one = lower_iota},
    {STABLEHLO_DYNAMIC_RESHAPE, .one = lower_reshape},
    {STABLEHLO_GET_DIMENSION_SIZE, .one = lower_get_size},
    {STABLEHLO_IOTA, .one = lower_iota},
    {STABLEHLO_RESHAPE, .one = lower_reshape},
    {STABLEHLO_REVERSE, .one = lower_reverse},
    {STABLEHLO_TRANSPOSE, .one = lower_transpose},
    {CHLO_CONSTANT, .one = lower_constant},
    {CHLO_CONSTANT_LIKE, .one = lower_constant_like},
    BROADCASTING(ADD),
    BROADCASTING(AND),
    BROADCASTING(ATAN2),
    BROADCASTING(COMPARE),
    BROADCASTING(COMPLEX),
    BROADCASTING(DIVIDE),
    BROADCASTING(MAXIMUM),
    BROADCASTING(MINIMUM),
    BROADCASTING(MULTIPLY),
    BROADCASTING(NEXT_AFTER),
    BROADCASTING(OR),
    BROADCASTING(POLYGAMMA),
    BROADCASTING(POWER),
    BROADCASTING(REMAINDER),
    BROADCASTING(SELECT),
    BROADCASTING(SHIFT_LEFT),
    BROADCASTING(SHIFT_RIGHT_ARITHMETIC),
    BROADCASTING(SHIFT_RIGHT_LOGICAL),
    BROADCASTING(SUBTRACT),
    BROADCASTING(XOR),
    BROADCASTING(ZETA),
    {0},
};
