/* Verifies TOSA's ops on tensors, by inferring the shape of their results. */
#include <inttypes.h>

#include "dialects/tosa/hooks.h"

static const char *name_of(const Op *op, size_t group) {
    return op->info->parts[PART_OPERAND].items[group].name;
}
static const char *quoted(const Op *op, size_t group) {
    return arena_printf(context_of(op)->scratch, "'%s'", name_of(op, group));
}
static int64_t size_at(const Op *op, size_t group, size_t dim) {
    return size_of_dim(type_at(op, group), dim);
}
static uint32_t width_at(const Op *op, size_t group) {
    return held_element(type_at(op, group))->width;
}

Status infer_tosa_type(const Op *op, size_t result, const Type **out) {
    const Inference *inference = op->info->def->data;
    *out = NULL;
    if (!inference)
        return op->info->def->verify ? op->info->def->verify(op) : STATUS_OK;
    for (size_t i = 0; i < op->operands.count; i++)
        if (type_of(op->operands.items[i])->is_unranked)
            return STATUS_OK;
    IntList shape = op->operands.count ? sizes_without(type_at(op, 0), 0) : (IntList){0};
    TRY(inference->infer(op, &shape));
    const Type *written = type_of(op->results.items[result]);
    if (is_ranked(written))
        TRY(verify_shape(op, "a result", written, INTS_OF(shape)));
    for (size_t d = 0; d < rank_of(written); d++)
        shape.items[d] = known_size(shape.items[d], size_of_dim(written, d));
    *out = tensor_type(INTS_OF(shape), written->element);
    if (!count_dynamic(INTS_OF(shape)) && element_count(*out) == DYNAMIC)
        return op_error(op, "has a result that is too large");
    return STATUS_OK;
}

Status verify_tosa_op(const Op *op) {
    const Type *type;
    for (size_t i = 0; i < op->results.count; i++)
        TRY(infer_tosa_type(op, i, &type));
    return STATUS_OK;
}

/* Element types. */

static Status operand_like(const Op *op, size_t group, const Type *wanted) {
    return verify_held_element(op, quoted(op, group), type_at(op, group), wanted);
}

static Status operand_of_width(const Op *op, size_t group, uint32_t width) {
    return operand_like(op, group, int_type(context_of(op), width));
}

static Status keeps_element(const Op *op) {
    return verify_held_element(op, "a result", result_type(op), type_at(op, 0));
}

/* Both are floats, or the result is an integer that is no narrower. */
static Status widens(const Op *op, size_t group) {
    const Type *from = held_element(type_at(op, group)), *to = held_element(result_type(op));
    if (is_float(from) ? is_float(to)
                       : is_integer(to) && !is_bool(from) && to->width >= from->width)
        return STATUS_OK;
    return op_error(op, "cannot give elements of type '%s' from '%s'", type_text(to),
                    type_text(from));
}

/* An integer's zero point may be of another width, as it is in some producers' files. */
static Status verify_zero_point(const Op *op, size_t group, const Type *of) {
    if (is_integer(held_element(of)) && is_integer(held_element(type_at(op, group))))
        return STATUS_OK;
    TRY(operand_like(op, group, of));
    const Op *constant = defined_by(operand(op, group), TOSA_CONST);
    const Attr *value = constant ? scalar_or_splat(op_attr(constant, "values")) : NULL;
    if (attr_is(value, ATTR_FLOAT) && attr_float(value) != 0)
        return op_error(op, "needs %s to be 0, as it is for floats", quoted(op, group));
    return STATUS_OK;
}

/* Sizes. */

static Status agree(const Op *op, const char *what, int64_t *size, int64_t other) {
    if (!sizes_agree(*size, other))
        return op_error(op, "has %s of both %" PRId64 " and %" PRId64, what, *size, other);
    *size = known_size(*size, other);
    return STATUS_OK;
}

/* The specification makes every attribute and size an int32. */
static Status verify_list(const Op *op, const char *name, Ints values, size_t count,
                          int64_t least) {
    TRY(verify_length(op, name, values.count, count));
    for (size_t i = 0; i < count; i++)
        if (values.items[i] > INT32_MAX)
            return op_error(op, "needs '%s' to fit in 32 bits, but has %" PRId64, name,
                            values.items[i]);
    return verify_at_least(op, name, values, least);
}

static Status list_attr(const Op *op, const char *name, size_t count, int64_t least, Ints *out) {
    *out = op_ints(op, name);
    return verify_list(op, name, *out, count, least);
}

/* The `count` sizes in a shape operand, which are DYNAMIC unless it is a constant. */
static Status shape_operand(const Op *op, size_t group, size_t count, int64_t least, Ints *out) {
    size_t length = (size_t)element_count(held_type(type_at(op, group)));
    TRY(verify_length(op, name_of(op, group), length, count));
    const Op *constant = defined_by(operand(op, group), TOSA_CONST_SHAPE);
    const Attr *values = constant ? op_attr(constant, "values") : NULL;
    if (count && attr_is(values, ATTR_DENSE) && element_count(values->type) == (int64_t)count) {
        *out = attr_ints(values);
        return verify_list(op, name_of(op, group), *out, count, least);
    }
    int64_t *unknown = NEW_ARRAY(context_of(op)->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++)
        unknown[i] = DYNAMIC;
    *out = (Ints){unknown, count};
    return STATUS_OK;
}

/* Elementwise ops. */

/* Of the first `count` operands. A lower rank, which MLIR once took, lacks the first dimensions. */
static Status broadcast(const Op *op, size_t count, IntList *shape) {
    for (size_t i = 1; i < count; i++) {
        IntList other = sizes_without(type_at(op, i), 0);
        IntList longer = other.count > shape->count ? other : *shape;
        IntList shorter = other.count > shape->count ? *shape : other;
        for (size_t d = 0; d < shorter.count; d++) {
            int64_t *whole = &longer.items[longer.count - shorter.count + d];
            if (*whole == 1)
                *whole = shorter.items[d];
            else if (shorter.items[d] != 1)
                TRY(agree(op, "a size to broadcast", whole, shorter.items[d]));
        }
        *shape = longer;
    }
    return STATUS_OK;
}

Status infer_comparison(const Op *op, IntList *shape) {
    TRY(operand_like(op, op->operands.count - 1, type_at(op, 0)));
    return broadcast(op, op->operands.count, shape);
}

Status infer_elementwise(const Op *op, IntList *shape) {
    TRY(keeps_element(op));
    return infer_comparison(op, shape);
}

Status infer_select(const Op *op, IntList *shape) {
    TRY(operand_like(op, 1, result_type(op)));
    TRY(operand_like(op, 2, result_type(op)));
    return broadcast(op, 3, shape);
}

Status infer_mul(const Op *op, IntList *shape) {
    TRY(operand_like(op, 1, type_at(op, 0)));
    TRY(operand_of_width(op, 2, 8));
    TRY(is_float(result_type(op)->element) ? keeps_element(op) : widens(op, 0));
    return broadcast(op, 2, shape);
}

Status infer_cast(UNUSED const Op *op, UNUSED IntList *shape) { return STATUS_OK; }

Status infer_const(const Op *op, IntList *shape) {
    const Type *type = op_attr(op, "values")->type;
    *shape = sizes_without(type, 0);
    return verify_held_element(op, "a result", result_type(op), type);
}

Status infer_clamp(const Op *op, UNUSED IntList *shape) {
    const Attr *low = op_attr(op, "min_val"), *high = op_attr(op, "max_val");
    TRY(verify_held_element(op, "'min_val'", low->type, type_at(op, 0)));
    TRY(verify_held_element(op, "'max_val'", high->type, type_at(op, 0)));
    bool is_unsigned = held_element(type_at(op, 0))->signedness == UNSIGNED;
    bool is_ordered = is_float(low->type) ? attr_float(low) <= attr_float(high)
                      : is_unsigned       ? low->bits <= high->bits
                                          : attr_int(low) <= attr_int(high);
    return is_ordered ? keeps_element(op) : op_error(op, "needs 'min_val' to be at most 'max_val'");
}

Status infer_negate(const Op *op, UNUSED IntList *shape) {
    TRY(verify_zero_point(op, 1, type_at(op, 0)));
    TRY(verify_zero_point(op, 2, type_at(op, 0)));
    return keeps_element(op);
}

Status infer_rescale(const Op *op, IntList *shape) {
    bool is_per_channel = op_int(op, "per_channel", 0);
    if (is_per_channel && !shape->count)
        return op_error(op, "cannot be per channel at rank 0");
    int64_t one = 1, *channels = is_per_channel ? &shape->items[shape->count - 1] : &one;
    TRY(agree(op, "a number of multipliers", channels, size_at(op, TOSA_MULTIPLIER, 0)));
    TRY(agree(op, "a number of shifts", channels, size_at(op, TOSA_SHIFT, 0)));
    TRY(operand_of_width(op, TOSA_MULTIPLIER, op_int(op, "scale32", 0) ? 32 : 16));
    TRY(operand_of_width(op, TOSA_SHIFT, 8));
    TRY(verify_zero_point(op, TOSA_INPUT_ZP, type_at(op, TOSA_INPUT)));
    return verify_zero_point(op, TOSA_OUTPUT_ZP, result_type(op));
}

Status infer_table(const Op *op, UNUSED IntList *shape) {
    bool is_wide = width_at(op, 0) == 16;
    TRY(operand_of_width(op, 0, is_wide ? 16 : 8));
    TRY(operand_like(op, 1, type_at(op, 0)));
    TRY(verify_shape(op, "a table", type_at(op, 1), INTS(is_wide ? 513 : 256)));
    return verify_held_element(op, "a result", result_type(op),
                               int_type(context_of(op), is_wide ? 32 : 8));
}

/* Reductions. */

Status infer_reduction(const Op *op, IntList *shape) {
    size_t axis;
    TRY(verify_dim_attr(op, "axis", shape->count, &axis));
    shape->items[axis] = 1;
    return keeps_element(op);
}

Status infer_argmax(const Op *op, IntList *shape) {
    size_t axis;
    TRY(verify_dim_attr(op, "axis", shape->count, &axis));
    *shape = sizes_without(type_at(op, 0), 1U << axis);
    return STATUS_OK;
}

/* Windows and products. */

/* Gives the spatial dimensions the number of places that a window takes in them. */
static Status slide(const Op *op, IntList *shape, const int64_t *window) {
    size_t count = shape->count - 2;
    Ints pad, stride, dilation = INTS(1, 1);
    TRY(list_attr(op, "pad", 2 * count, 0, &pad));
    TRY(list_attr(op, "stride", count, 1, &stride));
    if (find_part(op->info, text_of("dilation")))
        TRY(list_attr(op, "dilation", count, 1, &dilation));
    for (size_t s = 0; s < count; s++) {
        int64_t *size = &shape->items[s + 1];
        if (*size == DYNAMIC || window[s] == DYNAMIC) {
            *size = DYNAMIC;
            continue;
        }
        Int128 room = (Int128)*size + pad.items[2 * s] + pad.items[2 * s + 1] -
                      (Int128)(window[s] - 1) * dilation.items[s] - 1;
        if (room < 0 || !window[s])
            return op_error(op, "has a window that does not fit in dimension %zu", s + 1);
        TRY(verify_size(op, s + 1, room / stride.items[s] + 1));
        *size = (int64_t)(room / stride.items[s] + 1);
    }
    return STATUS_OK;
}

static Status spread(const Op *op, IntList *shape, const int64_t *window) {
    Ints pad, stride;
    TRY(list_attr(op, "out_pad", 4, -INT32_MAX, &pad));
    TRY(list_attr(op, "stride", 2, 1, &stride));
    for (size_t s = 0; s < 2; s++) {
        int64_t *size = &shape->items[s + 1], edges = pad.items[2 * s] + pad.items[2 * s + 1];
        *size = static_add(static_mul(static_add(*size, -1), stride.items[s]),
                           static_add(window[s], edges));
        if (*size != DYNAMIC)
            TRY(verify_size(op, s + 1, *size));
    }
    return STATUS_OK;
}

Status infer_convolution(const Op *op, IntList *shape) {
    const int64_t *weight = type_at(op, TOSA_WEIGHT)->shape.items;
    bool is_depthwise = op_is(op, TOSA_DEPTHWISE_CONV2D);
    size_t last = shape->count - 1;
    int64_t *channels = &shape->items[last];
    TRY(widens(op, TOSA_INPUT));
    TRY(widens(op, TOSA_WEIGHT));
    TRY(widens(op, TOSA_BIAS));
    TRY(verify_zero_point(op, TOSA_INPUT_ZP, type_at(op, TOSA_INPUT)));
    TRY(verify_zero_point(op, TOSA_WEIGHT_ZP, type_at(op, TOSA_WEIGHT)));
    TRY(agree(op, "a number of input channels", channels, weight[is_depthwise ? 2 : last]));
    *channels = is_depthwise ? static_mul(*channels, weight[3]) : weight[0];
    if (!sizes_agree(size_at(op, TOSA_BIAS, 0), 1))
        TRY(agree(op, "a number of output channels", channels, size_at(op, TOSA_BIAS, 0)));
    return (op_is(op, TOSA_TRANSPOSE_CONV2D) ? spread : slide)(op, shape, weight + !is_depthwise);
}

Status infer_pool(const Op *op, IntList *shape) {
    Ints kernel;
    TRY(list_attr(op, "kernel", 2, 1, &kernel));
    TRY(slide(op, shape, kernel.items));
    for (size_t i = 0; i < 4; i++)
        if (op_ints(op, "pad").items[i] >= kernel.items[i / 2])
            return op_error(op, "needs padding that is less than its kernel");
    return op_is(op, TOSA_AVG_POOL2D) ? infer_negate(op, shape) : keeps_element(op);
}

Status infer_matmul(const Op *op, IntList *shape) {
    for (size_t i = 0; i < 2; i++) {
        TRY(widens(op, i));
        TRY(verify_zero_point(op, i + 2, type_at(op, i)));
    }
    TRY(agree(op, "a batch size", &shape->items[0], size_at(op, 1, 0)));
    TRY(agree(op, "an inner size", &shape->items[2], size_at(op, 1, 1)));
    shape->items[2] = size_at(op, 1, 2);
    return STATUS_OK;
}

Status infer_fft(const Op *op, IntList *shape) {
    size_t last = op->operands.count - 1;
    if (!is_float(type_at(op, 0)->element))
        return op_error(op, "needs floats, but has '%s'", type_text(type_at(op, 0)));
    TRY(operand_like(op, last, type_at(op, 0)));
    TRY(operand_like(op, 0, type_of(op->results.items[1])));
    for (size_t d = 0; d < shape->count; d++)
        TRY(agree(op, "a size", &shape->items[d], size_at(op, last, d)));
    if (op_is(op, TOSA_RFFT2D) && shape->items[2] != DYNAMIC)
        shape->items[2] = shape->items[2] / 2 + 1;
    return keeps_element(op);
}

Status infer_resize(const Op *op, IntList *shape) {
    Ints scale, offset, border;
    TRY(shape_operand(op, 1, 4, 1, &scale));
    TRY(shape_operand(op, 2, 2, -INT32_MAX, &offset));
    TRY(shape_operand(op, 3, 2, -INT32_MAX, &border));
    for (size_t s = 0; s < 2; s++) {
        int64_t *size = &shape->items[s + 1];
        int64_t span = static_add(static_mul(static_add(*size, -1), scale.items[2 * s]),
                                  static_add(border.items[s], static_mul(offset.items[s], -1)));
        /* Upstream lets a single pixel fill a result of any size. */
        bool is_free = *size == 1 && is_ranked(result_type(op));
        if (span != DYNAMIC && !is_free)
            TRY(verify_size(op, s + 1, span));
        *size = span == DYNAMIC || is_free ? DYNAMIC : span / scale.items[2 * s + 1] + 1;
    }
    return widens(op, 0);
}

/* Ops that move elements. */

Status infer_concat(const Op *op, IntList *shape) {
    size_t axis;
    if (!op->operands.count)
        return op_error(op, "needs an operand");
    TRY(verify_dim_attr(op, "axis", shape->count, &axis));
    int64_t total = 0;
    for (size_t i = 0; i < op->operands.count; i++) {
        const Type *type = type_of(op->operands.items[i]);
        shape->items[axis] = DYNAMIC;
        TRY(verify_held_element(op, "an operand", type, result_type(op)));
        TRY(verify_shape(op, "an operand", type, INTS_OF(*shape)));
        for (size_t d = 0; d < shape->count; d++)
            shape->items[d] = known_size(shape->items[d], size_of_dim(type, d));
        total = static_add(total, size_of_dim(type, axis));
    }
    shape->items[axis] = total;
    return STATUS_OK;
}

/* And a scatter. */
Status infer_gather(const Op *op, IntList *shape) {
    if (!is_integer(type_at(op, 1)->element))
        return op_error(op, "needs indices that are integers, but has '%s'",
                        type_text(type_at(op, 1)));
    TRY(agree(op, "a batch size", &shape->items[0], size_at(op, 1, 0)));
    if (op_is(op, TOSA_GATHER)) {
        shape->items[1] = size_at(op, 1, 1);
    } else {
        TRY(operand_like(op, 2, type_at(op, 0)));
        TRY(verify_shape(op, "'input'", type_at(op, 2),
                         INTS(shape->items[0], size_at(op, 1, 1), shape->items[2])));
    }
    return keeps_element(op);
}

Status infer_pad(const Op *op, IntList *shape) {
    Ints edges;
    TRY(shape_operand(op, 1, 2 * shape->count, 0, &edges));
    TRY(operand_like(op, 2, type_at(op, 0)));
    for (size_t d = 0; d < shape->count; d++)
        shape->items[d] =
            static_add(shape->items[d], static_add(edges.items[2 * d], edges.items[2 * d + 1]));
    return keeps_element(op);
}

/* A size of -1 stands for what the others leave. */
Status infer_reshape(const Op *op, IntList *shape) {
    size_t rank = (size_t)element_count(held_type(type_at(op, 1))), open = 0;
    int64_t total = element_count(type_at(op, 0)), product = 1;
    Ints sizes;
    if (rank > MAX_RANK)
        return op_unsupported(op, "has a rank past the limit of %d", MAX_RANK);
    TRY(shape_operand(op, 1, rank, -1, &sizes));
    for (size_t d = 0; d < rank; d++) {
        open += sizes.items[d] == -1;
        product = sizes.items[d] == -1 ? product : static_mul(product, sizes.items[d]);
    }
    bool is_known = total != DYNAMIC && product != DYNAMIC;
    if (open > 1)
        return op_error(op, "may have only one size of -1");
    if (is_known && (open ? !product || total % product : total != product))
        return op_error(op, "cannot give the %" PRId64 " elements of '%s' that shape", total,
                        type_text(type_at(op, 0)));
    shape->count = 0;
    for (size_t d = 0; d < rank; d++)
        PUSH(context_of(op)->scratch, shape,
             sizes.items[d] != -1 ? sizes.items[d]
             : is_known           ? total / product
                                  : DYNAMIC);
    return keeps_element(op);
}

Status infer_reverse(const Op *op, IntList *shape) {
    size_t axis;
    TRY(verify_dim_attr(op, "axis", shape->count, &axis));
    return keeps_element(op);
}

/* A size of -1 reaches to the end. */
Status infer_slice(const Op *op, IntList *shape) {
    Ints start, size;
    TRY(shape_operand(op, 1, shape->count, 0, &start));
    TRY(shape_operand(op, 2, shape->count, -1, &size));
    for (size_t d = 0; d < shape->count; d++) {
        int64_t rest = static_add(shape->items[d], static_mul(start.items[d], -1));
        if (rest != DYNAMIC && rest < max_i64(size.items[d], 0))
            return op_error(op, "reaches past the end of dimension %zu", d);
        shape->items[d] = size.items[d] == -1 ? rest : size.items[d];
    }
    return keeps_element(op);
}

/* A multiple of -1 is what the result's type implies. */
Status infer_tile(const Op *op, IntList *shape) {
    Ints multiples;
    TRY(shape_operand(op, 1, shape->count, -1, &multiples));
    for (size_t d = 0; d < shape->count; d++)
        shape->items[d] =
            multiples.items[d] == -1 ? DYNAMIC : static_mul(shape->items[d], multiples.items[d]);
    return keeps_element(op);
}

Status infer_transpose(const Op *op, IntList *shape) {
    Ints perms = op_ints(op, "perms");
    TRY(verify_length(op, "perms", perms.count, shape->count));
    TRY(verify_dims(op, "perms", perms, shape->count, &(DimSet){0}));
    for (size_t d = 0; d < shape->count; d++)
        shape->items[d] = size_at(op, 0, (size_t)perms.items[d]);
    return keeps_element(op);
}
