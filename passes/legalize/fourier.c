/* Fast Fourier transforms of rows, with the real and imaginary parts in arrays of their own.
 *
 * Stockham's algorithm does the work, on several rows at once as the lanes of vectors. A row that
 * is too long for the cache, or has too few others beside it, is first folded into a matrix (the
 * four-step algorithm). A length with a large prime factor becomes a convolution (Bluestein's). */
#include "passes/legalize/fourier.h"

#include <math.h>

#include "dialects/vector/shuffles.h"
#include "passes/legalize/buffers.h"

enum {
    LARGEST_RADIX = 13,
    MOST_LANES = 16, /* of f32 */
    LONGEST_UNFOLDED = 4096,
    SHORTEST_FOLDED = 256,
    LARGEST_CONSTANT_TABLE = 1 << 16,
};

#define EACH_PART(function, b, z, ...)                                                             \
    ((ComplexParts){function(b, (z).re, __VA_ARGS__), function(b, (z).im, __VA_ARGS__)})

static ComplexParts swapped(ComplexParts z) { return (ComplexParts){z.im, z.re}; }
static ComplexParts sum_of(Builder *b, ComplexParts x, ComplexParts y) {
    return (ComplexParts){plus(b, x.re, y.re), plus(b, x.im, y.im)};
}
static ComplexParts difference_of(Builder *b, ComplexParts x, ComplexParts y) {
    return (ComplexParts){minus(b, x.re, y.re), minus(b, x.im, y.im)};
}
static ComplexParts over_i(Builder *b, ComplexParts z) {
    return (ComplexParts){z.im, negated(b, z.re)};
}

static ComplexParts tabulate_end(Builder *b, Op *nest, ComplexParts z) {
    Values parts = linalg_generic_end(b, nest, VALUES(z.re, z.im));
    return (ComplexParts){parts.items[0], parts.items[1]};
}

/* Roots of unity. */

typedef struct Root {
    double re, im;
} Root;

/* exp(-2 pi i power / order). Whole quarter turns are exact. */
static Root root_of_unity(int64_t power, int64_t order) {
    power %= order;
    int64_t quarters = (4 * power + order / 2) / order;
    long double angle = acosl(0) * (long double)(4 * power - quarters * order) / (long double)order;
    Root root = {(double)cosl(angle), (double)-sinl(angle)};
    while (quarters-- > 0)
        root = (Root){root.im, -root.re};
    return root;
}

/* Element (i, j) is the root to the power i * j, or j * j in a chirp. */
typedef struct Roots {
    int64_t rows, columns, order;
    bool is_chirp;
} Roots;

static ComplexParts computed_roots(Builder *b, const Type *type, Roots r) {
    Op *nest =
        tabulate_begin(b, NO_VALUES, SIZES(mixed_int(r.rows), mixed_int(r.columns)), type, 2);
    Value *power = times(b, linalg_index(b, r.is_chirp), linalg_index(b, 1));
    power = r.is_chirp ? arith_binary(b, ARITH_REMUI, power, arith_index(b, r.order)) : power;
    Value *angle = scaled(b, convert_to(b, power, float_type(b->context, FLOAT_F64)),
                          -2 * acos(-1) / (double)r.order);
    ComplexParts root = {apply_unary(b, MATH_COS, angle), apply_unary(b, MATH_SIN, angle)};
    return tabulate_end(b, nest, EACH_PART(convert_to, b, root, type));
}

static ComplexParts table_of_roots(Builder *b, const Type *type, Roots r) {
    if (r.rows * r.columns > LARGEST_CONSTANT_TABLE)
        return computed_roots(b, type, r);
    Buffer parts[2] = {{.arena = b->context->arena}, {.arena = b->context->arena}};
    for (int64_t at = 0; at < r.rows * r.columns; at++) {
        int64_t i = at / r.columns, j = at % r.columns;
        Root root = root_of_unity((r.is_chirp ? j : i) * j, r.order);
        for (size_t part = 0; part < 2; part++) {
            double wide = part ? root.im : root.re;
            float narrow = (float)wide;
            memcpy(buffer_extend(&parts[part], type->width / 8),
                   type->width == 64 ? (void *)&wide : (void *)&narrow, type->width / 8);
        }
    }
    const Type *table = tensor_type(INTS(r.rows, r.columns), type);
    return (ComplexParts){arith_constant(b, dense_attr(table, buffer_text(&parts[0]))),
                          arith_constant(b, dense_attr(table, buffer_text(&parts[1])))};
}

/* Butterflies: short transforms of values in registers. */

static ComplexParts rotated(Builder *b, ComplexParts z, int64_t power, int64_t order) {
    if (power == 0 || 4 * power == order)
        return power ? over_i(b, z) : z;
    Root root = root_of_unity(power, order);
    return product_of(b, z, (ComplexParts){like(b, z.re, root.re), like(b, z.re, root.im)});
}

/* Outputs k and n - k share their products, as inputs j and n - j do. */
static void odd_butterfly(Builder *b, ComplexParts *x, int64_t n) {
    ComplexParts sums[LARGEST_RADIX], differences[LARGEST_RADIX], first = x[0];
    for (int64_t j = 1; 2 * j < n; j++) {
        sums[j] = sum_of(b, x[j], x[n - j]);
        differences[j] = difference_of(b, x[n - j], x[j]);
        x[0] = sum_of(b, x[0], sums[j]);
    }
    for (int64_t k = 1; 2 * k < n; k++) {
        ComplexParts even = first, odd = {0};
        for (int64_t j = 1; 2 * j < n; j++) {
            Root root = root_of_unity(j * k, n);
            ComplexParts term = EACH_PART(scaled, b, differences[j], root.im);
            even = sum_of(b, even, EACH_PART(scaled, b, sums[j], root.re));
            odd = j == 1 ? term : sum_of(b, odd, term);
        }
        odd = over_i(b, odd);
        x[k] = sum_of(b, even, odd);
        x[n - k] = difference_of(b, even, odd);
    }
}

static void butterfly(Builder *b, ComplexParts *x, int64_t n) {
    if (n % 2) {
        odd_butterfly(b, x, n);
        return;
    }
    ComplexParts halves[2][LARGEST_RADIX];
    for (int64_t j = 0; j < n; j++)
        halves[j % 2][j / 2] = x[j];
    butterfly(b, halves[0], n / 2);
    butterfly(b, halves[1], n / 2);
    for (int64_t k = 0; k < n / 2; k++) {
        ComplexParts odd = rotated(b, halves[1][k], k, n);
        x[k] = sum_of(b, halves[0][k], odd);
        x[k + n / 2] = difference_of(b, halves[0][k], odd);
    }
}

/* Stockham's algorithm. */

/* 1 if no butterfly divides the length. */
static int64_t radix_for(int64_t length) {
    static const int64_t radices[] = {8, 4, 2, 3, 5, 7, 11, LARGEST_RADIX};
    for (size_t i = 0; i < COUNT_OF(radices); i++)
        if (length % radices[i] == 0)
            return radices[i];
    return 1;
}

static bool is_smooth(int64_t length) {
    while (radix_for(length) > 1)
        length /= radix_for(length);
    return length == 1;
}

static ComplexParts load_parts(Builder *b, const Type *vector, ComplexParts buffers, Values at) {
    return (ComplexParts){vector_load(b, vector, buffers.re, at),
                          vector_load(b, vector, buffers.im, at)};
}

static void store_parts(Builder *b, ComplexParts z, ComplexParts buffers, Values at) {
    vector_store(b, z.re, buffers.re, at);
    vector_store(b, z.im, buffers.im, at);
}

/* Turns `stride` interleaved transforms of `length` into `radix` times as many shorter ones. The
 * buffers hold a vector for each position. */
static void build_stage(Builder *b, ComplexParts from, ComplexParts to, ComplexParts twiddles,
                        int64_t length, int64_t stride) {
    const Type *type = type_of(from.re);
    const Type *vector = vector_type(INTS(size_of_dim(type, 1)), type->element);
    int64_t radix = radix_for(length), rest = length / radix;
    Value *zero = arith_index(b, 0);
    FOR_RANGE (b, p, zero, arith_index(b, rest))
        FOR_RANGE (b, q, zero, arith_index(b, stride)) {
            ComplexParts x[LARGEST_RADIX] = {0};
            Value *turn = scaled(b, p, (double)stride), *source = plus(b, turn, q);
            Value *target = plus(b, scaled(b, turn, (double)radix), q);
            for (int64_t k = 0; k < radix; k++) {
                Values at = VALUES(shifted(b, source, (double)(k * rest * stride)), zero);
                x[k] = load_parts(b, vector, from, at);
            }
            butterfly(b, x, radix);
            for (int64_t k = 0; k < radix; k++) {
                if (k && rest > 1) {
                    Values power = VALUES(arith_index(b, 1), scaled(b, turn, (double)k));
                    ComplexParts twiddle = EACH_PART(memref_load, b, twiddles, power);
                    x[k] = product_of(b, x[k], EACH_PART(vector_broadcast, b, twiddle, vector));
                }
                store_parts(b, x[k], to, VALUES(shifted(b, target, (double)(k * stride)), zero));
            }
        }
}

/* Which of a batch of matrices, and its first row or column, a block of lanes holds. */
typedef struct Corner {
    Value *matrix, *first;
} Corner;

/* Copies rows into the lanes, or back. A lane past the last row repeats that row, and the last
 * square may overlap the one before it. */
static void move_rows(Builder *b, Value *rows, Value *lanes, Corner corner, bool is_inward) {
    int64_t side = size_of_dim(type_of(lanes), 1), n = size_of_dim(type_of(rows), 2);
    const Type *vector = vector_type(INTS(side), type_of(rows)->element);
    Value *zero = arith_index(b, 0), *last = shifted(b, memref_dim(b, rows, 1), -1);
    FOR_RANGE (b, square, zero, arith_index(b, (n + side - 1) / side)) {
        Value *column = lesser(b, scaled(b, square, (double)side), arith_index(b, n - side));
        Value *items[MOST_LANES], *at[MOST_LANES], *row[MOST_LANES];
        for (int64_t i = 0; i < side; i++) {
            at[i] = shifted(b, column, (double)i);
            row[i] = lesser(b, shifted(b, corner.first, (double)i), last);
            items[i] = is_inward
                           ? vector_load(b, vector, rows, VALUES(corner.matrix, row[i], column))
                           : vector_load(b, vector, lanes, VALUES(at[i], zero));
        }
        transpose_square(b, items, side);
        for (int64_t i = 0; i < side; i++)
            vector_store(b, items[i], is_inward ? lanes : rows,
                         is_inward ? VALUES(at[i], zero) : VALUES(corner.matrix, row[i], column));
    }
}

/* Columns lie along the lanes already. On the way, each element may be multiplied by a factor. */
static void move_columns(Builder *b, ComplexParts columns, ComplexParts lanes, Corner corner,
                         bool is_inward, ComplexParts factors) {
    const Type *type = type_of(lanes.re);
    const Type *vector = vector_type(INTS(size_of_dim(type, 1)), type->element);
    Value *zero = arith_index(b, 0);
    FOR_RANGE (b, i, zero, memref_dim(b, columns.re, 1)) {
        Values at[] = {VALUES(i, zero), VALUES(corner.matrix, i, corner.first)};
        ComplexParts z = load_parts(b, vector, is_inward ? columns : lanes, at[is_inward]);
        if (factors.re)
            z = product_of(b, z, load_parts(b, vector, factors, VALUES(i, corner.first)));
        store_parts(b, z, is_inward ? lanes : columns, at[!is_inward]);
    }
}

static ComplexParts new_buffers(Builder *b, const MixedList *sizes, const Type *type) {
    return (ComplexParts){new_buffer(b, sizes, type), new_buffer(b, sizes, type)};
}

static ComplexParts buffers_to_read(Builder *b, ComplexParts x) {
    return (ComplexParts){x.re ? buffer_to_read(b, x.re) : NULL,
                          x.im ? buffer_to_read(b, x.im) : NULL};
}

/* Transforms of the rows or of the columns of a batch of matrices. Columns are of static number. */
typedef struct Transform {
    bool reads_columns, writes_columns;
    int64_t kept;         /* the first results of each */
    ComplexParts factors; /* by which written columns are multiplied; may be NULL */
} Transform;

static int64_t lanes_for(const Type *type, Mixed count, Transform how) {
    int64_t lanes = MOST_LANES * 32 / type->width;
    int64_t most = how.writes_columns ? count.constant : 2 * max_i64(count.constant, 0) - 1;
    while (lanes > how.kept || (most > 0 && lanes > most))
        lanes /= 2;
    return lanes;
}

static ComplexParts stockham(Builder *b, ComplexParts x, Transform how) {
    const Type *type = type_of(x.re)->element;
    Mixed batch = mixed_size(b, x.re, 0), count = mixed_size(b, x.re, 1 + how.reads_columns);
    int64_t n = size_of_dim(type_of(x.re), 2 - how.reads_columns);
    int64_t lanes = lanes_for(type, count, how);
    Value *all = mixed_value(b, count);
    Value *blocks = over(b, shifted(b, all, (double)lanes - 1), arith_index(b, lanes));
    ComplexParts twiddles = buffers_to_read(b, table_of_roots(b, type, (Roots){2, n, n, false}));
    Value *filler = how.reads_columns ? NULL : splat_value(b, x.im); /* as in a real signal */
    ComplexParts input = buffers_to_read(b, (ComplexParts){x.re, filler ? NULL : x.im});
    ComplexParts factors = buffers_to_read(b, how.factors);
    ComplexParts output = new_buffers(b,
                                      how.writes_columns ? SIZES(batch, mixed_int(how.kept), count)
                                                         : SIZES(batch, count, mixed_int(how.kept)),
                                      type);
    FOR_PARALLEL (b, block, times(b, mixed_value(b, batch), blocks)) {
        Value *matrix = mixed_is(batch, 1) ? arith_index(b, 0) : over(b, block, blocks);
        Corner corner = {matrix,
                         scaled(b, minus(b, block, times(b, matrix, blocks)), (double)lanes)};
        if (how.writes_columns)
            corner.first = lesser(b, corner.first, shifted(b, all, (double)-lanes));
        ComplexParts from = new_buffers(b, SIZES(mixed_int(n), mixed_int(lanes)), type);
        ComplexParts to = new_buffers(b, SIZES(mixed_int(n), mixed_int(lanes)), type);
        if (how.reads_columns)
            move_columns(b, input, from, corner, true, (ComplexParts){0});
        else
            move_rows(b, input.re, from.re, corner, true);
        if (filler)
            linalg_fill(b, filler, from.im);
        else if (!how.reads_columns)
            move_rows(b, input.im, from.im, corner, true);
        for (int64_t length = n; length > 1; length /= radix_for(length)) {
            ComplexParts spent = from;
            build_stage(b, from, to, twiddles, length, n / length);
            from = to;
            to = spent;
        }
        if (how.writes_columns) {
            move_columns(b, output, from, corner, false, factors);
        } else {
            move_rows(b, output.re, from.re, corner, false);
            move_rows(b, output.im, from.im, corner, false);
        }
    }
    return (ComplexParts){finished_tensor(b, output.re), finished_tensor(b, output.im)};
}

/* Transforms that are made of others. */

static ComplexParts transform_rows(Builder *b, ComplexParts x, int64_t kept);

static Value *pad_with_zeros(Builder *b, Value *array, size_t dim, Mixed size) {
    size_t rank = rank_of(type_of(array));
    Padding padding = {mixed_repeat(rank, 0), mixed_repeat(rank, 0), mixed_repeat(rank, 1)};
    padding.high.items[dim] = mixed_binary(b, ARITH_SUBI, size, mixed_size(b, array, dim));
    if (mixed_is(padding.high.items[dim], 0))
        return array;
    return pad_array(b, array, number(b, type_of(array)->element, 0), &padding);
}

/* The factors are repeated along the first dimension. */
static ComplexParts multiply_by(Builder *b, ComplexParts x, ComplexParts factors) {
    MixedList sizes = mixed_sizes(b, x.re);
    factors = EACH_PART(broadcast_array, b, factors, INTS(0, 1), &sizes);
    Op *nest = tabulate_begin(b, VALUES(x.re, x.im, factors.re, factors.im), &sizes,
                              type_of(x.re)->element, 2);
    Value *const *in = arguments_of(b->block).items;
    return tabulate_end(b, nest,
                        product_of(b, (ComplexParts){in[0], in[1]}, (ComplexParts){in[2], in[3]}));
}

static ComplexParts four_step(Builder *b, ComplexParts x, int64_t n) {
    int64_t height = (int64_t)sqrt((double)n);
    while (n % height)
        height--;
    int64_t width = n / height;
    ComplexParts twiddles =
        table_of_roots(b, type_of(x.re)->element, (Roots){height, width, n, false});
    x = EACH_PART(split_dim, b, x, 1, mixed_int(height), mixed_int(width));
    x = stockham(b, x, (Transform){true, true, height, twiddles});
    x = stockham(b, x, (Transform){.writes_columns = true, .kept = width});
    return EACH_PART(merge_dims, b, x, 1);
}

/* The chirp's conjugate at each distance from position 0 of a circle, divided by its length. */
static ComplexParts chirp_filter(Builder *b, ComplexParts chirp, int64_t n, int64_t circle) {
    Op *nest = tabulate_begin(b, NO_VALUES, SIZES(mixed_int(1), mixed_int(circle)),
                              type_of(chirp.re)->element, 2);
    Value *i = linalg_index(b, 1), *distance = lesser(b, i, minus(b, arith_index(b, circle), i));
    Values at = VALUES(arith_index(b, 0), lesser(b, distance, arith_index(b, n - 1)));
    ComplexParts z = EACH_PART(tensor_extract, b, chirp, at);
    z = (ComplexParts){scaled(b, z.re, 1 / (double)circle), scaled(b, z.im, -1 / (double)circle)};
    return tabulate_end(b, nest, z);
}

static ComplexParts bluestein(Builder *b, ComplexParts x, int64_t n) {
    int64_t circle = 4;
    while (circle < 2 * n - 1)
        circle *= 2;
    circle = circle / 4 * 3 >= 2 * n - 1 ? circle / 4 * 3 : circle;
    ComplexParts chirp = table_of_roots(b, type_of(x.re)->element, (Roots){1, n, 2 * n, true});
    ComplexParts filter = transform_rows(b, chirp_filter(b, chirp, n, circle), circle);
    x = multiply_by(b, x, chirp);
    x = transform_rows(b, EACH_PART(pad_with_zeros, b, x, 1, mixed_int(circle)), circle);
    x = swapped(transform_rows(b, swapped(multiply_by(b, x, filter)), n));
    return multiply_by(b, x, chirp);
}

/* Gives the first `kept` columns. With the parts swapped before and after, this is the inverse but
 * for its scale. */
static ComplexParts transform_rows(Builder *b, ComplexParts x, int64_t kept) {
    int64_t rows = size_of_dim(type_of(x.re), 0), n = size_of_dim(type_of(x.re), 1);
    if (n == 1)
        return x;

    bool fills_few_lanes = rows != DYNAMIC && rows < 4 && n >= SHORTEST_FOLDED;
    if (is_smooth(n) && n <= LONGEST_UNFOLDED && !fills_few_lanes) {
        Value *filler = splat_value(b, x.im);
        x = EACH_PART(split_dim, b, x, 0, mixed_int(1), mixed_size(b, x.re, 0));
        MixedList sizes = mixed_sizes(b, x.re);
        x.im = filler ? fill_array(b, filler, &sizes) : x.im;
        x = stockham(b, x, (Transform){.kept = kept});
        return EACH_PART(merge_dims, b, x, 0);
    }
    x = is_smooth(n) ? four_step(b, x, n) : bluestein(b, x, n);
    return EACH_PART(first_along, b, x, 1, kept);
}

static ComplexParts transform_dim(Builder *b, ComplexParts x, size_t dim, int64_t kept) {
    size_t last = rank_of(type_of(x.re)) - 1;
    x = EACH_PART(swap_dims, b, x, dim, last);
    ComplexParts rows = transform_rows(b, EACH_PART(flatten_batch, b, x, 1), kept);
    x = EACH_PART(restore_batch, b, rows, x.re, 1);
    return EACH_PART(swap_dims, b, x, dim, last);
}

/* A real signal is the real part of what half of its spectrum gives, once each frequency that has a
 * mirror image counts twice. */
static ComplexParts count_mirror_images(Builder *b, ComplexParts x, int64_t n) {
    MixedList sizes = mixed_sizes(b, x.re);
    Op *nest = tabulate_begin(b, VALUES(x.re, x.im), &sizes, type_of(x.re)->element, 2);
    Value *k = linalg_index(b, sizes.count - 1), *re = argument(b->block, 0);
    Value *is_alone = either(b, is_at(b, k, 0), is_at(b, scaled(b, k, 2), (double)n));
    ComplexParts z = {arith_select(b, is_alone, re, scaled(b, re, 2)),
                      replaced(b, scaled(b, argument(b->block, 1), 2), is_alone, 0)};
    x = tabulate_end(b, nest, z);
    return EACH_PART(pad_with_zeros, b, x, sizes.count - 1, mixed_int(n));
}

static Values scale_element(const void *factor, Builder *b, Values elements) {
    return one_value(b, scaled(b, elements.items[0], *(const double *)factor));
}

Value *fourier_transform(Builder *b, Value *array, Ints lengths, bool is_inverse, bool is_real) {
    size_t last = rank_of(type_of(array)) - 1;
    int64_t n = lengths.items[lengths.count - 1];
    double scale = 1;
    ComplexParts x = split_array(b, array);
    MixedList sizes = mixed_sizes(b, array);
    x.im = x.im ? x.im : fill_array(b, number(b, type_of(x.re)->element, 0), &sizes);
    for (size_t i = 0; i < lengths.count; i++) {
        size_t dim = is_inverse ? last + 1 - lengths.count + i : last - i;
        if (is_real && is_inverse && dim == last)
            x = count_mirror_images(b, x, n);
        bool is_halved = is_real && !is_inverse && dim == last;
        int64_t kept = is_halved ? n / 2 + 1 : size_of_dim(type_of(x.re), dim);
        x = is_inverse ? swapped(transform_dim(b, swapped(x), dim, kept))
                       : transform_dim(b, x, dim, kept);
        scale /= is_inverse ? (double)lengths.items[i] : 1;
    }
    x.im = is_real && is_inverse ? NULL : x.im;
    ScalarBody scaling = {scale_element, &scale};
    if (is_inverse) {
        x.re = map_elements(b, VALUES(x.re), type_of(x.re)->element, scaling);
        x.im = x.im ? map_elements(b, VALUES(x.im), type_of(x.re)->element, scaling) : NULL;
    }
    return join_arrays(b, x);
}
