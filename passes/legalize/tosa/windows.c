/* The ops of TOSA that combine many elements: products, poolings, reductions and transforms. */
#include <math.h>

#include "passes/legalize/buffers.h"
#include "passes/legalize/fourier.h"
#include "passes/legalize/products.h"
#include "passes/legalize/tosa/lowering.h"

/* Products. */

typedef struct Centering {
    const Type *from, *to;
} Centering;

static Values center(const void *data, Builder *b, Values in) {
    const Centering *c = data;
    return one_value(b, minus(b, convert_number(b, in.items[0], c->from, c->to),
                              resized(b, in.items[1], c->to->width, is_unsigned(c->from))));
}

/* An operand less its zero point, as elements of `*type`, which hold every difference. So padding
 * is 0 whatever the zero point. */
static Value *centered(Builder *b, const Op *op, Values in, size_t index, size_t zero_point,
                       const Type **type) {
    Value *zero = only_element(b, in.items[zero_point]);
    int64_t known;
    *type = operand_element(op, index);
    if (is_float(*type) || (constant_i64(zero, &known) && !known))
        return in.items[index];
    Centering c = {*type, int_type(b->context, (*type)->width < 16   ? 16
                                               : (*type)->width < 32 ? 32
                                                                     : 64)};
    *type = c.to;
    return map_elements(b, VALUES(in.items[index], zero), c.to, (ScalarBody){center, &c});
}

/* What a result is summed in, before its bias. */
static const Type *sum_type(const Op *op) { return at_least_f32(signless(result_element(op))); }

static Value *lower_matmul(Legalizer *l, const Op *op, Values in) {
    Contraction c = {.types.result = result_element(op),
                     .lhs_loops = INTS(0, 1, 3),
                     .rhs_loops = INTS(0, 3, 2),
                     .rank = 3,
                     .loop_count = 4};
    Value *lhs = centered(l->b, op, in, 0, 2, &c.types.lhs);
    Value *rhs = centered(l->b, op, in, 1, 3, &c.types.rhs);
    return build_contraction(l->b, lhs, rhs, &c);
}

/* Over all dimensions but the first and the last. */
static Sliding spatial_window(const Op *op, size_t rank) {
    Sliding w = unit_window(rank);
    Ints pad = op_ints(op, op_is(op, TOSA_TRANSPOSE_CONV2D) ? "out_pad" : "pad");
    for (size_t s = 0, d = 1; d + 1 < rank; s++, d++) {
        w.padding.low.items[d] = mixed_int(pad.items[2 * s]);
        w.padding.high.items[d] = mixed_int(pad.items[2 * s + 1]);
        w.strides.items[d] = mixed_int(op_ints(op, "stride").items[s]);
        if (find_part(op->info, text_of("dilation")))
            w.dilations.items[d] = mixed_int(op_ints(op, "dilation").items[s]);
        if (find_part(op->info, text_of("kernel")))
            w.sizes.items[d] = mixed_int(op_ints(op, "kernel").items[s]);
    }
    return w;
}

/* The kernel, reversed, slides over an input whose elements are a stride apart. */
static void transpose_window(Builder *b, Convolution *c, Value *kernel) {
    Padding *padding = &c->window.padding;
    for (size_t d = 1; d <= 2; d++) {
        Mixed reach = mixed_add(b, mixed_size(b, kernel, d), mixed_int(-1));
        padding->low.items[d] = mixed_add(b, padding->low.items[d], reach);
        padding->high.items[d] = mixed_add(b, padding->high.items[d], reach);
        padding->step.items[d] = c->window.strides.items[d];
        c->window.strides.items[d] = mixed_int(1);
        c->reversed |= 1U << d;
    }
}

static Values add_bias(const void *op, Builder *b, Values in) {
    return one_value(b, convert_to(b, plus(b, in.items[0], in.items[1]), result_element(op)));
}

static Values flip_sign(UNUSED const void *data, Builder *b, Values in) {
    return one_value(b, differ(b, in.items[0], like(b, in.items[0], INT8_MIN)));
}

static Values subtract_product(UNUSED const void *data, Builder *b, Values in) {
    return one_value(b, minus(b, in.items[0], times(b, in.items[1], in.items[2])));
}

/* Bytes are multiplied as they are, with the sign that the CPU's dot product wants, and padded
 * with their zero point. */
static Value *as_raw_bytes(Legalizer *l, Values in, Convolution *c) {
    Builder *b = l->b;
    Value *input = in.items[TOSA_INPUT];
    c->filler = only_element(b, in.items[TOSA_INPUT_ZP]);
    if (is_unsigned(c->types.lhs) == l->target->has_mixed_dot)
        return input;
    c->types.lhs =
        int_type_with_sign(b->context, 8, l->target->has_mixed_dot ? UNSIGNED : SIGNLESS);
    c->filler = flip_sign(NULL, b, VALUES(c->filler)).items[0];
    return map_elements(b, VALUES(input), c->types.lhs, (ScalarBody){.build = flip_sign});
}

/* A dot product takes four channels, so a few more with weights of 0 pay, as for three colours. */
static Value *round_up_channels(Legalizer *l, Convolution *c, Value *kernel) {
    size_t last = c->kernel.feature;
    int64_t channels = size_of_dim(type_of(kernel), last);
    if (channels < 2 || !(l->target->has_byte_dot || l->target->has_mixed_dot))
        return kernel;
    Padding more = unit_window(last + 1).padding;
    c->window.padding.high.items[last] = more.high.items[last] = mixed_int(-channels & 3);
    return pad_array(l->b, kernel, number(l->b, c->types.rhs, 0), &more);
}

/* What that zero point adds to each sum is taken from the bias. */
static Value *less_zero_point(Builder *b, const Convolution *c, Value *bias, Value *kernel) {
    const Type *type = c->types.result;
    Value *zero = resized(b, c->filler, type->width, is_unsigned(c->types.lhs));
    int64_t known;
    if (constant_i64(zero, &known) && !known)
        return bias;
    DimSet summed = all_loops(rank_of(type_of(kernel))) & ~(1U << c->kernel.batch);
    kernel = convert_array(b, kernel, c->types.rhs, type);
    Value *sums = build_reduction(b, VALUES(kernel), summed, sum_reducer(b, type)).items[0];
    return map_elements(b, broadcast_together(b, VALUES(bias, sums, zero)), type,
                        (ScalarBody){.build = subtract_product});
}

static Value *lower_convolution(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    size_t rank = rank_of(type_of(in.items[TOSA_INPUT]));
    ConvolutionLayout layout = {0, rank - 1, {INTS(1, 2, 3).items, rank - 2}};
    Convolution c = {.types.result = sum_type(op),
                     .input = layout,
                     .kernel = layout,
                     .output = layout,
                     .window = spatial_window(op, rank),
                     .feature_groups = 1,
                     .batch_groups = 1};
    ConvolutionLayout by_channel = {2, 3, INTS(0, 1)};
    Value *kernel = centered(b, op, in, TOSA_WEIGHT, TOSA_WEIGHT_ZP, &c.types.rhs);
    c.types.lhs = operand_element(op, TOSA_INPUT);
    const Type *byte = int_type(b->context, 8);
    bool has_bytes = c.types.rhs == byte && signless(c.types.lhs) == byte &&
                     signless(operand_element(op, TOSA_INPUT_ZP)) == byte &&
                     !op_is(op, TOSA_TRANSPOSE_CONV2D);
    Value *input = has_bytes ? as_raw_bytes(l, in, &c)
                             : centered(b, op, in, TOSA_INPUT, TOSA_INPUT_ZP, &c.types.lhs);
    if (op_is(op, TOSA_TRANSPOSE_CONV2D))
        transpose_window(b, &c, kernel);
    if (op_is(op, TOSA_DEPTHWISE_CONV2D)) {
        require_same_size(b, input, 3, kernel, 2);
        c.kernel = by_channel;
        c.feature_groups = max_i64(size_of_dim(type_of(input), 3), size_of_dim(type_of(kernel), 2));
        if (c.feature_groups <= 0) {
            op_unsupported(op, "needs a number of channels that is static, and not 0");
            return NULL;
        }
        MixedList sizes = mixed_sizes(b, kernel);
        sizes.items[2] = mixed_mul(b, mixed_int(c.feature_groups), sizes.items[3]);
        sizes.items[3] = mixed_int(1);
        kernel = reshape_array(b, kernel, &sizes);
    }
    if (has_bytes && !op_is(op, TOSA_DEPTHWISE_CONV2D))
        kernel = round_up_channels(l, &c, kernel);
    Value *sums = build_convolution(b, input, kernel, &c);
    Value *bias =
        convert_array(b, in.items[TOSA_BIAS], operand_element(op, TOSA_BIAS), sum_type(op));
    bias = has_bytes ? less_zero_point(b, &c, bias, kernel) : bias;
    return map_elements(b, broadcast_together(b, VALUES(sums, bias)), result_element(op),
                        (ScalarBody){add_bias, op});
}

/* Reductions. */

/* What any element is at least as far as, toward the greater or the lesser. */
static Value *worst_value(Builder *b, const Op *op, const Type *type, bool is_greater) {
    if (is_float(type))
        return number(b, type,
                      op_int(op, "nan_mode", 0) == TOSA_IGNORE ? NAN
                      : is_greater                             ? -INFINITY
                                                               : INFINITY);
    Int128 least = is_unsigned(operand_element(op, 0)) ? 0 : -((Int128)1 << (type->width - 1));
    return arith_int(b, type, is_greater ? least : least - 1);
}

static bool takes_greater(const Op *op) {
    return !op_is(op, TOSA_REDUCE_MIN) && !op_is(op, TOSA_REDUCE_ALL);
}

static Values combine_pair(const void *op, Builder *b, Values pair) {
    return one_value(b,
                     op_is(op, TOSA_REDUCE_PRODUCT)
                         ? multiply_numbers(b, pair.items[0], pair.items[1])
                         : tosa_extremum(b, op, takes_greater(op), pair.items[0], pair.items[1]));
}

static Reducer reducer_of(Builder *b, const Op *op, const Type *type) {
    if (op_is(op, TOSA_REDUCE_SUM))
        return sum_reducer(b, type);
    Value *initial = op_is(op, TOSA_REDUCE_PRODUCT) ? number(b, type, 1)
                                                    : worst_value(b, op, type, takes_greater(op));
    return (Reducer){.initial = one_value(b, initial), .combine = {combine_pair, op}};
}

/* Some narrow floats have no infinity to start from. */
static Value *widened(Builder *b, Value *array) {
    const Type *type = type_of(array)->element;
    return convert_array(b, array, type, at_least_f32(type));
}

static Value *as_result(Builder *b, const Op *op, Value *array) {
    return convert_array(b, array, element_of(type_of(array)), result_element(op));
}

static Value *lower_reduction(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    size_t axis = (size_t)op_int(op, "axis", 0);
    Value *array = widened(b, in.items[0]);
    MixedList sizes = mixed_sizes(b, array);
    IntList kept = {0};
    for (size_t d = 0; d < sizes.count; d++)
        if (d != axis)
            PUSH(b->context->scratch, &kept, (int64_t)d);
    sizes.items[axis] = mixed_int(1);
    Values reduced =
        build_reduction(b, VALUES(array), 1U << axis, reducer_of(b, op, type_of(array)->element));
    return broadcast_array(b, as_result(b, op, reduced.items[0]), INTS_OF(kept), &sizes);
}

/* A NaN beats every number, or with IGNORE loses to every one. */
static Value *beats(Builder *b, const Op *op, Value *x, Value *y) {
    if (!is_float(type_of(x)))
        return arith_cmpi(b, is_unsigned(operand_element(op, 0)) ? CMPI_UGT : CMPI_SGT, x, y);
    Value *number = op_int(op, "nan_mode", 0) == TOSA_IGNORE ? x : y;
    return both(b, arith_cmpf(b, CMPF_UGT, x, y), is_same(b, number, number));
}

static Values keep_greatest(const void *op, Builder *b, Values in) {
    Value *best = in.items[0], *at = in.items[1], *x = in.items[2], *index = in.items[3];
    Value *is_first = both(b, is_false(b, beats(b, op, best, x)), is_less(b, index, at));
    Value *wins = either(b, beats(b, op, x, best), is_first);
    return values_join(b->context, VALUES(arith_select(b, wins, x, best)),
                       VALUES(arith_select(b, wins, index, at)));
}

static Value *lower_argmax(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    size_t axis = (size_t)op_int(op, "axis", 0);
    const Type *type = int_type(b->context, result_element(op)->width > 32 ? 64 : 32);
    Value *array = widened(b, in.items[0]);
    MixedList sizes = mixed_sizes(b, array);
    Op *nest = tabulate_begin(b, NO_VALUES, &sizes, type, 1);
    Value *indices = linalg_pointwise_end(b, nest, convert_to(b, linalg_index(b, axis), type));
    Reducer reducer = {
        .initial = VALUES(worst_value(b, op, type_of(array)->element, true), number(b, type, 0)),
        .combine = {keep_greatest, op}};
    return as_result(b, op,
                     build_reduction(b, VALUES(array, indices), 1U << axis, reducer).items[1]);
}

/* Pooling. */

static Value *lower_max_pool(Legalizer *l, const Op *op, Values in) {
    Sliding window = spatial_window(op, 4);
    Value *array = widened(l->b, in.items[0]);
    Reducer reducer = reducer_of(l->b, op, type_of(array)->element);
    return as_result(l->b, op, build_pooling(l->b, VALUES(array), &window, reducer).items[0]);
}

/* An integer sum is divided by scaling it by the count's reciprocal, as the specification says. */
static Values average(const void *op, Builder *b, Values in) {
    Value *sum = in.items[0], *count = in.items[1];
    const Type *type = result_element(op);
    if (is_float(type))
        return one_value(b, convert_to(b, over(b, sum, count), type));
    count = resized(b, count, 64, false);
    Value *bits = minus(b, like(b, count, 64), apply_unary(b, MATH_CTLZ, shifted(b, count, -1)));
    Value *one = arith_binary(b, ARITH_SHLI, like(b, count, (1 << 30) + 1), bits);
    Value *mean = apply_scale(b, sum, over(b, one, count), shifted(b, bits, 30), false);
    mean = plus(b, mean, resized(b, in.items[2], 64, is_unsigned(type)));
    return one_value(b, saturated(b, mean, type, is_unsigned(type)));
}

static Value *lower_average_pool(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Sliding window = spatial_window(op, 4);
    const Type *from, *type = sum_type(op);
    type = is_integer(type) && type->width < 32 ? int_type(b->context, 32) : type;
    Value *array = centered(b, op, in, 0, 1, &from);
    array = convert_array(b, array, from, type);
    Value *sums = build_pooling(b, VALUES(array), &window, sum_reducer(b, type)).items[0];
    Ints kernel = op_ints(op, "kernel");
    Value *counts = number(b, type, (double)(kernel.items[0] * kernel.items[1]));
    if (!ints_equal(op_ints(op, "pad"), INTS(0, 0, 0, 0))) {
        MixedList image = mixed_sizes(b, array), sizes = mixed_sizes(b, sums);
        image.items[0] = image.items[3] = mixed_int(1);
        Value *ones = fill_array(b, number(b, type, 1), &image);
        counts = build_pooling(b, VALUES(ones), &window, sum_reducer(b, type)).items[0];
        counts = broadcast_array(b, counts, INTS(0, 1, 2, 3), &sizes);
    }
    return map_elements(b, VALUES(sums, counts, only_element(b, in.items[2])), result_element(op),
                        (ScalarBody){average, op});
}

/* With its parts swapped before and after, a transform is the inverse one without scaling. */
static Values lower_fft(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Ints lengths = {type_of(result_of(op))->shape.items + 1, 2};
    bool is_real = in.count == 1, is_swapped = op_int(op, "inverse", 0);
    lengths = is_real ? (Ints){type_of(in.items[0])->shape.items + 1, 2} : lengths;
    for (size_t i = 0; i < 2; i++)
        if (lengths.items[i] < 1 || lengths.items[i] > LONGEST_TRANSFORM) {
            op_unsupported(op, "needs a static height and width, of 1 to %d", LONGEST_TRANSFORM);
            return NO_VALUES;
        }
    Value *parts[2] = {0};
    for (size_t i = 0; i < in.count; i++) {
        const Type *type = type_of(in.items[i]);
        Ints shape = INTS(size_of_dim(type, 0), lengths.items[0], lengths.items[1]);
        parts[i ^ is_swapped] = widened(b, tensor_cast(b, in.items[i], with_shape(type, shape)));
    }
    Value *signal = join_arrays(b, (ComplexParts){parts[0], parts[1]});
    ComplexParts spectrum = split_array(b, fourier_transform(b, signal, lengths, false, is_real));
    parts[is_swapped] = as_result(b, op, spectrum.re);
    parts[!is_swapped] = as_result(b, op, spectrum.im);
    return values_join(b->context, (Values){parts, 2}, NO_VALUES);
}

const Legalization tosa_window_lowerings[] = {
    {TOSA_ARGMAX, .one = lower_argmax},
    {TOSA_AVG_POOL2D, .one = lower_average_pool},
    {TOSA_CONV2D, .one = lower_convolution},
    {TOSA_CONV3D, .one = lower_convolution},
    {TOSA_DEPTHWISE_CONV2D, .one = lower_convolution},
    {TOSA_FFT2D, .many = lower_fft},
    {TOSA_MATMUL, .one = lower_matmul},
    {TOSA_MAX_POOL2D, .one = lower_max_pool},
    {TOSA_REDUCE_ALL, .one = lower_reduction},
    {TOSA_REDUCE_ANY, .one = lower_reduction},
    {TOSA_REDUCE_MAX, .one = lower_reduction},
    {TOSA_REDUCE_MIN, .one = lower_reduction},
    {TOSA_REDUCE_PRODUCT, .one = lower_reduction},
    {TOSA_REDUCE_SUM, .one = lower_reduction},
    {TOSA_RFFT2D, .many = lower_fft},
    {TOSA_TRANSPOSE_CONV2D, .one = lower_convolution},
    {0},
};
