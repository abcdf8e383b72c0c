/* The ops of TOSA that make tensors and shapes, or move their elements. */
#include "passes/legalize/buffers.h"
#include "passes/legalize/indexing.h"
#include "passes/legalize/tosa/lowering.h"

static MixedList shape_sizes(Builder *b, Value *shape) {
    Values elements = elements_of(b, shape);
    MixedList sizes = {0};
    for (size_t i = 0; i < elements.count; i++)
        append_size(&sizes, mixed_from(elements.items[i]));
    return sizes;
}

static size_t axis_of(const Op *op) { return (size_t)op_int(op, "axis", 0); }
static Mixed result_size(const Op *op, size_t dim) {
    return mixed_int(size_of_dim(type_of(result_of(op)), dim));
}

/* A size of -1 stands for `rest`. */
static Mixed size_or_rest(Builder *b, Mixed size, Mixed rest) {
    if (!size.value)
        return size.constant == -1 ? rest : size;
    return mixed_from(arith_select(b, is_at(b, size.value, -1), mixed_value(b, rest), size.value));
}

static Value *lower_const(Legalizer *l, const Op *op, UNUSED Values in) {
    const Attr *values = op_attr(op, "values");
    Value *array = constant_array(l->b, values);
    MixedList length = static_list(INTS(element_count(values->type)));
    return op_is(op, TOSA_CONST_SHAPE) ? reshape_array(l->b, array, &length) : array;
}

static Value *lower_dim(Legalizer *l, const Op *op, Values in) {
    return from_elements(l->b, VALUES(tensor_dim(l->b, in.items[0], axis_of(op))), INTS(1));
}

static Value *lower_slice_shape(Legalizer *l, const Op *op, Values in) {
    int64_t start = 0, length = element_count(held_type(type_of(result_of(op))));
    constant_i64(only_element(l->b, in.items[1]), &start);
    Values all = elements_of(l->b, in.items[0]);
    return from_elements(l->b, values_slice(all, (size_t)start, (size_t)length), INTS(length));
}

static Value *lower_concat(Legalizer *l, const Op *op, Values in) {
    return concatenate_arrays(l->b, in, axis_of(op));
}

static Value *lower_identity(Legalizer *l, UNUSED const Op *op, Values in) {
    return as_tensor(l->b, in.items[0]);
}

static Value *lower_reverse(Legalizer *l, const Op *op, Values in) {
    return reverse_array(l->b, in.items[0], 1U << axis_of(op));
}

static Value *lower_transpose(Legalizer *l, const Op *op, Values in) {
    return transpose_array(l->b, in.items[0], op_ints(op, "perms"));
}

static Value *lower_pad(Legalizer *l, UNUSED const Op *op, Values in) {
    Values edges = elements_of(l->b, in.items[1]);
    Padding padding = {.step = mixed_repeat(edges.count / 2, 1)};
    for (size_t i = 0; i < edges.count; i++)
        append_size(i % 2 ? &padding.high : &padding.low, mixed_from(edges.items[i]));
    require_at_least(l, &padding.low, 0, "a padding");
    require_at_least(l, &padding.high, 0, "a padding");
    return edges.count ? pad_array(l->b, in.items[0], only_element(l->b, in.items[2]), &padding)
                       : in.items[0];
}

/* The array's number of elements over `divisor`. Static sizes cancel first, so that a dynamic batch
 * size stays the value that it was. */
static Mixed elements_over(Builder *b, Value *array, Mixed divisor) {
    Mixed known = mixed_int(1), unknown = known;
    for (size_t d = 0; d < rank_of(type_of(array)); d++) {
        Mixed size = mixed_size(b, array, d), *product = size.value ? &unknown : &known;
        *product = mixed_mul(b, *product, size);
    }
    if (divisor.constant > 0 && !known.value && known.constant % divisor.constant == 0)
        return mixed_mul(b, unknown, mixed_int(known.constant / divisor.constant));
    divisor = mixed_binary(b, ARITH_MAXSI, divisor, mixed_int(1));
    return mixed_binary(b, ARITH_FLOORDIVSI, mixed_mul(b, known, unknown), divisor);
}

static Value *lower_reshape(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    MixedList sizes = shape_sizes(b, in.items[1]);
    Mixed others = mixed_int(1);
    for (size_t d = 0; d < sizes.count; d++) {
        if (!sizes.items[d].value && result_size(op, d).constant != DYNAMIC)
            sizes.items[d] = result_size(op, d);
        others = mixed_mul(b, others, size_or_rest(b, sizes.items[d], mixed_int(1)));
    }
    Mixed rest = elements_over(b, in.items[0], others);
    for (size_t d = 0; d < sizes.count; d++)
        sizes.items[d] = size_or_rest(b, sizes.items[d], rest);
    require_at_least(l, &sizes, 0, "a size");
    return reshape_array(b, in.items[0], &sizes);
}

static Value *lower_slice(Legalizer *l, UNUSED const Op *op, Values in) {
    Builder *b = l->b;
    MixedList sizes = shape_sizes(b, in.items[2]);
    Slice slice = slice_from_origin(&sizes);
    slice.offsets = shape_sizes(b, in.items[1]);
    require_at_least(l, &slice.offsets, 0, "a start");
    for (size_t d = 0; d < sizes.count; d++) {
        Mixed whole = mixed_size(b, in.items[0], d);
        Mixed rest = mixed_binary(b, ARITH_SUBI, whole, slice.offsets.items[d]);
        slice.sizes.items[d] = size_or_rest(b, sizes.items[d], rest);
    }
    require_at_least(l, &slice.sizes, 0, "a size");
    return slice_array(b, in.items[0], &slice);
}

static Value *lower_tile(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    Value *array = in.items[0];
    MixedList counts = shape_sizes(b, in.items[1]);
    for (size_t d = 0; d < counts.count; d++) {
        int64_t own = size_of_dim(type_of(array), d), whole = result_size(op, d).constant;
        if (own > 0 && whole != DYNAMIC)
            counts.items[d] = size_or_rest(b, counts.items[d], mixed_int(whole / own));
    }
    require_at_least(l, &counts, 0, "a multiple");
    if (counts.count == MAX_RANK) { /* each step adds a dimension for a moment */
        op_unsupported(op, "needs a rank below %d", MAX_RANK);
        return array;
    }
    for (size_t d = 0; d < counts.count; d++) {
        MixedList sizes = {0};
        int64_t dims[MAX_RANK];
        for (size_t i = 0; i < counts.count; i++) {
            if (i == d)
                append_size(&sizes, counts.items[d]);
            dims[i] = (int64_t)sizes.count;
            append_size(&sizes, mixed_size(b, array, i));
        }
        if (!mixed_is(counts.items[d], 1))
            array = merge_dims(b, broadcast_array(b, array, (Ints){dims, counts.count}, &sizes), d);
    }
    return array;
}

/* Each index names a row of its own batch. */
static Indexing row_indexing(Builder *b, const Op *op, Values in) {
    static const int64_t dims[] = {0, 1};
    require_same_size(b, in.items[0], 0, in.items[1], 0);
    return (Indexing){.indices = in.items[1],
                      .is_unsigned = is_unsigned(operand_element(op, 1)),
                      .vector_dim = 2,
                      .indexed_dims = {dims + 1, 1},
                      .table_batch_dims = {dims, 1},
                      .index_batch_dims = {dims, 1},
                      .dropped = 1U << 0 | 1U << 1,
                      .window_dims = 1U << 2};
}

static Value *lower_gather(Legalizer *l, const Op *op, Values in) {
    Indexing indexing = row_indexing(l->b, op, in);
    MixedList row = mixed_sizes(l->b, in.items[0]);
    return build_gather(l->b, in.items[0], &indexing, &row);
}

static Values take_update(UNUSED const void *data, Builder *b, Values pair) {
    return one_value(b, pair.items[1]);
}

static Values lower_scatter(Legalizer *l, const Op *op, Values in) {
    Indexing indexing = row_indexing(l->b, op, in);
    for (size_t d = 0; d < 3; d++)
        require_same_size(l->b, in.items[2], d, in.items[d < 2], d);
    return build_scatter(l->b, values_slice(in, 0, 1), values_from(in, 2), &indexing,
                         (ScalarBody){.build = take_update});
}

/* Resizing. Along one axis, a pixel of the result lies `part` / `unit` of the way between two. */
typedef struct Between {
    Value *pixels[2], *part, *unit;
} Between;

static Between locate(Builder *b, size_t dim, Mixed size, const Mixed scale[2], Mixed offset) {
    Between at = {.unit = mixed_value(b, scale[0])};
    Value *place =
        plus(b, times(b, linalg_index(b, dim), mixed_value(b, scale[1])), mixed_value(b, offset));
    Value *whole = arith_binary(b, ARITH_FLOORDIVSI, place, at.unit);
    at.part = minus(b, place, times(b, whole, at.unit));
    for (int i = 0; i < 2; i++)
        at.pixels[i] = clamp_start(b, shifted(b, whole, i), false, size, mixed_int(1));
    return at;
}

/* Integer weights add up to `unit`, and float ones to 1. */
static Value *interpolate(Builder *b, const Between *at, Value *const ends[2]) {
    const Type *type = type_of(ends[0]);
    Value *part = convert_to(b, at->part, type), *unit = convert_to(b, at->unit, type);
    if (is_float(type)) {
        part = over(b, part, unit);
        unit = like(b, part, 1);
    }
    return plus(b, times(b, ends[0], minus(b, unit, part)), times(b, ends[1], part));
}

static Value *sample(Builder *b, const Op *op, Value *image, const Between at[2]) {
    Value *n = linalg_index(b, 0), *c = linalg_index(b, 3), *rows[2], *row[2];
    const Type *from = operand_element(op, 0), *type = at_least_f32(result_element(op));
    if (op_int(op, "mode", 0) == TOSA_NEAREST_NEIGHBOR) {
        for (size_t s = 0; s < 2; s++)
            row[s] = arith_select(b, is_less(b, scaled(b, at[s].part, 2), at[s].unit),
                                  at[s].pixels[0], at[s].pixels[1]);
        return convert_number(b, tensor_extract(b, image, VALUES(n, row[0], row[1], c)), from,
                              result_element(op));
    }
    for (size_t y = 0; y < 2; y++) {
        for (size_t x = 0; x < 2; x++)
            row[x] = convert_number(
                b, tensor_extract(b, image, VALUES(n, at[0].pixels[y], at[1].pixels[x], c)), from,
                type);
        rows[y] = interpolate(b, &at[1], row);
    }
    return convert_to(b, interpolate(b, &at[0], rows), result_element(op));
}

static Value *lower_resize(Legalizer *l, const Op *op, Values in) {
    Builder *b = l->b;
    MixedList own = mixed_sizes(b, in.items[0]), sizes = own, scale = shape_sizes(b, in.items[1]);
    MixedList offset = shape_sizes(b, in.items[2]), border = shape_sizes(b, in.items[3]);
    require_at_least(l, &scale, 1, "a scale");
    for (size_t s = 0; s < 2; s++) {
        Mixed *size = &sizes.items[s + 1];
        Mixed span = mixed_mul(b, mixed_add(b, *size, mixed_int(-1)), scale.items[2 * s]);
        span = mixed_add(b, span, mixed_binary(b, ARITH_SUBI, border.items[s], offset.items[s]));
        Mixed steps = mixed_binary(b, ARITH_FLOORDIVSI, span, scale.items[2 * s + 1]);
        bool is_free = mixed_is(*size, 1) && result_size(op, s + 1).constant != DYNAMIC;
        *size = is_free ? result_size(op, s + 1) : mixed_add(b, steps, mixed_int(1));
    }
    require_at_least(l, &sizes, 0, "a size");
    Op *nest = tabulate_begin(b, NO_VALUES, &sizes, signless(result_element(op)), 1);
    Between at[2];
    for (size_t s = 0; s < 2; s++)
        at[s] = locate(b, s + 1, own.items[s + 1], &scale.items[2 * s], offset.items[s]);
    return linalg_pointwise_end(b, nest, sample(b, op, in.items[0], at));
}

const Legalization tosa_layout_lowerings[] = {
    {TOSA_CONCAT, .one = lower_concat},
    {TOSA_CONCAT_SHAPE, .one = lower_concat},
    {TOSA_CONST, .one = lower_const},
    {TOSA_CONST_SHAPE, .one = lower_const},
    {TOSA_DIM, .one = lower_dim},
    {TOSA_GATHER, .one = lower_gather},
    {TOSA_IDENTITY, .one = lower_identity},
    {TOSA_PAD, .one = lower_pad},
    {TOSA_RESHAPE, .one = lower_reshape},
    {TOSA_RESIZE, .one = lower_resize},
    {TOSA_REVERSE, .one = lower_reverse},
    {TOSA_SCATTER, .many = lower_scatter},
    {TOSA_SLICE, .one = lower_slice},
    {TOSA_SLICE_SHAPE, .one = lower_slice_shape},
    {TOSA_TILE, .one = lower_tile},
    {TOSA_TRANSPOSE, .one = lower_transpose},
    {0},
};
