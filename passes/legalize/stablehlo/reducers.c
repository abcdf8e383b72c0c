/* The ops that combine elements with a region, and the batch norms, which are made of sums. */
#include "dialects/math/math.h"
#include "passes/legalize/stablehlo/lowering.h"

Values promoted_operands(Legalizer *l, const Op *op, Values in, size_t first) {
    ValueList values = {0};
    for (size_t i = 0; i < op->results.count; i++)
        PUSH(l->b->context->scratch, &values,
             convert_array(l->b, in.items[first + i], operand_element(op, first + i),
                           element_of(type_of(op->results.items[i]))));
    return VALUES_OF(values);
}

static bool is_float_sum(const Block *block) {
    const Op *add = block->first;
    return op_is(add, STABLEHLO_ADD) && add->next == block->last && block->arguments.count == 2 &&
           is_float(result_element(add)) && values_equal(block->last->operands, add->results) &&
           operand(add, HLO_LHS) != operand(add, HLO_RHS) &&
           operand(add, HLO_LHS)->block == block && operand(add, HLO_RHS)->block == block;
}

/* The initial values are the operands from number `first` on. */
static Reducer reducer_of(Legalizer *l, const Op *op, Values in, size_t first, const Block *block) {
    return (Reducer){promoted_operands(l, op, in, first), block_kernel(l, block),
                     is_float_sum(block)};
}

static Values lower_reduce(Legalizer *l, const Op *op, Values in) {
    Reducer reducer = reducer_of(l, op, in, op->results.count, body_of(op, 0));
    return build_reduction(l->b, promoted_operands(l, op, in, 0),
                           dim_set(op_ints(op, "dimensions")), reducer);
}

Sliding window_of(const Op *op, Ints dims) {
    size_t rank = rank_of(type_of(op->operands.items[0]));
    Sliding window = unit_window(rank);
    for (size_t i = 0; i < (dims.items ? dims.count : rank); i++) {
        WindowDim along = hlo_window_dim(op, i);
        size_t d = dims.items ? (size_t)dims.items[i] : i;
        window.sizes.items[d] = mixed_int(along.size);
        window.strides.items[d] = mixed_int(along.stride);
        window.dilations.items[d] = mixed_int(along.window_dilation);
        window.padding.low.items[d] = mixed_int(along.low);
        window.padding.high.items[d] = mixed_int(along.high);
        window.padding.step.items[d] = mixed_int(along.base_dilation);
    }
    return window;
}

static Values lower_reduce_window(Legalizer *l, const Op *op, Values in) {
    Sliding window = window_of(op, (Ints){0});
    Reducer reducer = reducer_of(l, op, in, op->results.count, body_of(op, 0));
    return build_pooling(l->b, promoted_operands(l, op, in, 0), &window, reducer);
}

static bool is_integer_list(const Value *value, Ints shape) {
    return is_integer(element_of(type_of(value))) && ints_equal(type_of(value)->shape, shape);
}

/* The body of the reducer, if the call is what its name says; else NULL. */
static const Block *dynamic_window_reducer(Legalizer *l, const Op *op) {
    enum { LIST_COUNT = 5 };
    size_t count = op->results.count;
    const Attr *names = op_attr(op, "called_computations");
    if (!count || op->operands.count != 2 * count + LIST_COUNT || !names || names->items.count != 1)
        return NULL;
    const Op *function = resolve_symbol(&l->symbols, op, names->items.items[0]);
    const Block *body = function && has_trait(function, OP_FUNCTION) ? body_of(function, 0) : NULL;
    if (!body || body->next || body->arguments.count != 2 * count ||
        body->last->operands.count != count || op_contains(function, op) ||
        l->depth > MAX_REGION_DEPTH)
        return NULL;
    const Type *first = type_of(op->operands.items[0]);
    int64_t rank = (int64_t)rank_of(first);
    for (size_t i = 0; i < count; i++) {
        const Type *input = type_of(op->operands.items[i]), *result = type_of(op->results.items[i]);
        const Type *scalar = tensor_type((Ints){0}, element_of(input));
        if (!is_tensor(input) || !shapes_compatible(input, first) ||
            rank_of(result) != rank_of(first) || result->element != input->element ||
            type_of(op->operands.items[count + i]) != scalar ||
            type_of(argument(body, i)) != scalar || type_of(argument(body, count + i)) != scalar ||
            type_of(body->last->operands.items[i]) != scalar)
            return NULL;
    }
    for (size_t i = 0; i < LIST_COUNT; i++)
        if (!is_integer_list(op->operands.items[2 * count + i],
                             i + 1 < LIST_COUNT ? INTS(rank) : INTS(rank, 2)))
            return NULL;
    return body;
}

static Values lower_dynamic_reduce_window(Legalizer *l, const Op *op, Values in) {
    const Block *body = dynamic_window_reducer(l, op);
    if (!body) {
        op_error(op, "needs inputs, their initial values, the window's sizes, strides, two "
                     "dilations and padding, and a reducer for those inputs");
        return NO_VALUES;
    }
    size_t count = op->results.count;
    Sliding window;
    MixedList *lists[] = {&window.sizes, &window.strides, &window.padding.step, &window.dilations};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        *lists[i] = sizes_in(l, op, in, 2 * count + i);
        require_at_least(l, lists[i], 1, "a window's size, stride or dilation");
    }
    edges_in(l, op, in, in.count - 1, &window.padding.low, &window.padding.high);
    return build_pooling(l->b, values_slice(in, 0, count), &window,
                         reducer_of(l, op, in, count, body));
}

static Value *lower_select_and_scatter(Legalizer *l, const Op *op, Values in) {
    Sliding window = window_of(op, (Ints){0});
    Value *source = promoted_operands(l, op, in, HLO_SELECT_SCATTER_SOURCE).items[0];
    Reducer reducer =
        reducer_of(l, op, in, HLO_SELECT_SCATTER_INIT, body_of(op, HLO_SCATTER_REGION));
    return build_unpooling(l->b, in.items[HLO_SELECT_SCATTER_OPERAND], source, &window,
                           region_kernel(l, op, HLO_SELECT_REGION), reducer);
}

/* Batch norms, which are computed in f32 at least. */

typedef struct Norm {
    Builder *b;
    const Type *type;
    int64_t feature;
    MixedList sizes;
    Value *in[5]; /* the operands */
    Value *epsilon, *count;
} Norm;

static Values apply_float_op(const void *code, Builder *b, Values elements) {
    return one_value(b, BUILD_VALUE(b, *(const OpCode *)code, .operands = elements));
}

/* Either may be a scalar, or have one element for each feature. */
static Value *apply(const Norm *n, OpCode code, Value *x, Value *y) {
    Value *pair[] = {x, y};
    for (size_t i = 0; y && i < 2; i++)
        if (rank_of(type_of(pair[i])) == 1 && rank_of(type_of(pair[!i])) > 1)
            pair[i] = broadcast_array(n->b, pair[i], INTS(n->feature), &n->sizes);
    return map_elements(n->b, (Values){pair, y ? 2 : 1}, n->type,
                        (ScalarBody){apply_float_op, &code});
}

static Value *sum_by_feature(const Norm *n, Value *array) {
    DimSet others = all_loops(n->sizes.count) & ~(1U << n->feature);
    return build_reduction(n->b, VALUES(array), others, sum_reducer(n->b, n->type)).items[0];
}

static Value *mean_by_feature(const Norm *n, Value *array) {
    return apply(n, ARITH_DIVF, sum_by_feature(n, array), n->count);
}

static Value *inverse_deviation(const Norm *n, Value *variance) {
    return apply(n, MATH_RSQRT, apply(n, ARITH_ADDF, variance, n->epsilon), NULL);
}

static Value *normalize(const Norm *n, Value *centered, Value *variance) {
    Value *factor = apply(n, ARITH_MULF, n->in[HLO_NORM_SCALE], inverse_deviation(n, variance));
    return apply(n, ARITH_ADDF, apply(n, ARITH_MULF, centered, factor), n->in[HLO_NORM_OFFSET]);
}

static void norm_gradients(const Norm *n, Value *out[3]) {
    Value *gradient = n->in[HLO_GRAD_OUTPUT];
    Value *inverse = inverse_deviation(n, n->in[HLO_GRAD_VARIANCE]);
    Value *centered = apply(n, ARITH_SUBF, n->in[HLO_GRAD_OPERAND], n->in[HLO_GRAD_MEAN]);
    Value *normal = apply(n, ARITH_MULF, centered, inverse);
    out[1] = sum_by_feature(n, apply(n, ARITH_MULF, gradient, normal));
    out[2] = sum_by_feature(n, gradient);
    Value *shared = apply(n, ARITH_ADDF, apply(n, ARITH_MULF, normal, out[1]), out[2]);
    Value *own = apply(n, ARITH_SUBF, gradient, apply(n, ARITH_DIVF, shared, n->count));
    out[0] = apply(n, ARITH_MULF, own, apply(n, ARITH_MULF, n->in[HLO_GRAD_SCALE], inverse));
}

static Values lower_batch_norm(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Norm n = {.b = b,
              .type = at_least_f32(result_element(op)),
              .feature = op_int(op, "feature_index", 0),
              .sizes = mixed_sizes(b, in.items[0])};
    Mixed count = mixed_int(1);
    for (size_t d = 0; d < n.sizes.count; d++)
        count = d == (size_t)n.feature ? count : mixed_mul(b, count, n.sizes.items[d]);
    n.count = convert_to(b, mixed_value(b, count), n.type);
    n.epsilon = number(b, n.type, attr_float(op_attr(op, "epsilon")));
    for (size_t i = 0; i < in.count; i++)
        n.in[i] = convert_array(b, in.items[i], operand_element(op, i), n.type);

    Value **out = NEW_ARRAY(b->context->scratch, Value *, 3);
    if (op_is(op, STABLEHLO_BATCH_NORM_GRAD)) {
        norm_gradients(&n, out);
    } else {
        bool is_given = op_is(op, STABLEHLO_BATCH_NORM_INFERENCE);
        out[1] = is_given ? n.in[HLO_NORM_MEAN] : mean_by_feature(&n, n.in[HLO_NORM_OPERAND]);
        Value *centered = apply(&n, ARITH_SUBF, n.in[HLO_NORM_OPERAND], out[1]);
        out[2] = is_given ? n.in[HLO_NORM_VARIANCE]
                          : mean_by_feature(&n, apply(&n, ARITH_MULF, centered, centered));
        out[0] = normalize(&n, centered, out[2]);
    }
    for (size_t i = 0; i < op->results.count; i++)
        out[i] = convert_array(b, out[i], n.type, type_of(op->results.items[i])->element);
    return (Values){out, op->results.count};
}

const Legalization reducer_lowerings[] = {
    {STABLEHLO_BATCH_NORM_GRAD, .many = lower_batch_norm},
    {STABLEHLO_BATCH_NORM_INFERENCE, .many = lower_batch_norm},
    {STABLEHLO_BATCH_NORM_TRAINING, .many = lower_batch_norm},
    {STABLEHLO_CUSTOM_CALL, "stablehlo.dynamic_reduce_window", .many = lower_dynamic_reduce_window},
    {STABLEHLO_REDUCE, .many = lower_reduce},
    {STABLEHLO_REDUCE_WINDOW, .many = lower_reduce_window},
    {STABLEHLO_SELECT_AND_SCATTER, .one = lower_select_and_scatter},
    {0},
};
