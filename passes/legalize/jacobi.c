/* The one-sided Jacobi method rotates pairs of rows until all are orthogonal. An identity matrix
 * that is joined to the right of the rows records the rotations. */
#include "passes/legalize/jacobi.h"

#include "passes/legalize/matrices.h"
#include "passes/legalize/matrix.h"

#include <float.h>
#include <math.h>

enum { MOST_SWEEPS = 60 };
/* A row whose squares sum to less, in a matrix whose largest element is near 1, counts as zero. */
static const double negligible = 1e-200;

static Value *in_f64(Builder *b, Value *matrices) {
    const Type *element = type_of(matrices)->element, *f64 = float_type(b->context, FLOAT_F64);
    return convert_array(b, matrices, element, is_complex(element) ? complex_type(f64) : f64);
}

static Value *zero_f64(Builder *b) { return number(b, float_type(b->context, FLOAT_F64), 0); }

static Value *times_real(Builder *b, Value *z, Value *factor) {
    ComplexParts parts = parts_of(b, z);
    return whole(
        b, (ComplexParts){times(b, parts.re, factor), parts.im ? times(b, parts.im, factor) : 0});
}

/* Of the first `length` elements of row p, and the conjugates of those of row q. */
static ComplexParts inner_product(Matrix a, Value *p, Value *q, Value *length) {
    Builder *b = a.b;
    size_t count = a.buffers.im ? 2 : 1;
    Value *sums[] = {zero_f64(b), zero_f64(b)};
    Loop j = count_begin(b, arith_index(b, 0), length, (Values){sums, count});
    ComplexParts term = product_of(b, parts_of(b, get(a, p, j.index)),
                                   parts_of(b, conjugate(b, get(a, q, j.index))));
    for (size_t i = 0; i < count; i++) {
        sums[i] = plus(b, j.carried.items[i], i ? term.im : term.re);
        set_attr(sums[i]->op, "fastmath", enum_attr(b->context, &fastmath_enum, FASTMATH_REASSOC));
    }
    Values totals = scf_for_end(b, j, (Values){sums, count});
    return (ComplexParts){totals.items[0], count == 2 ? totals.items[1] : NULL};
}

static Value *root_of(Builder *b, Value *x) { return apply_unary(b, MATH_SQRT, x); }

/* Makes two rows orthogonal by the smaller of the two angles that do, unless they nearly are. Gives
 * whether it turned them. */
static Value *rotate(Matrix a, Value *p, Value *q, Value *length) {
    Builder *b = a.b;
    Value *pp = inner_product(a, p, p, length).re, *qq = inner_product(a, q, q, length).re;
    Value *pq = whole(b, inner_product(a, p, q, length));
    Value *size = apply_unary(b, a.buffers.im ? COMPLEX_ABS : MATH_ABSF, pq);
    Value *noise =
        scaled(b, root_of(b, shifted(b, convert_to(b, length, type_of(pp)), 2)), DBL_EPSILON);
    noise = times(b, noise, times(b, root_of(b, pp), root_of(b, qq)));
    Value *turns = both(b, is_less(b, noise, size), is_above(b, lesser(b, pp, qq), negligible));
    ONLY_IF (b, turns) {
        Value *cotangent = over(b, minus(b, qq, pp), scaled(b, size, 2)); /* of twice the angle */
        Value *cosecant = root_of(b, shifted(b, times(b, cotangent, cotangent), 1));
        Value *tangent =
            reciprocal(b, plus(b, cotangent, arith_binary(b, MATH_COPYSIGN, cosecant, cotangent)));
        Value *cosine = reciprocal(b, root_of(b, shifted(b, times(b, tangent, tangent), 1)));
        Value *sine = times_real(b, pq, over(b, times(b, cosine, tangent), size));
        Value *other_sine = negated(b, conjugate(b, sine));
        FOR_RANGE (b, j, arith_index(b, 0), width_of(a)) {
            Value *x = get(a, p, j), *y = get(a, q, j);
            set(a, p, j, less_product(b, times_real(b, x, cosine), sine, y));
            set(a, q, j, less_product(b, times_real(b, y, cosine), other_sine, x));
        }
    }
    return turns;
}

/* Gives 1 if it failed, and else 0. */
static Value *orthogonalize(Matrix a, Value *length, Value *unit) {
    Builder *b = a.b;
    Value *zero = arith_index(b, 0), *is_finite = is_below(b, unit, INFINITY);
    Loop sweep = count_begin(b, zero, arith_index(b, MOST_SWEEPS), VALUES(is_finite));
    Value *rows = arith_select(b, sweep.carried.items[0], height_of(a), zero);
    Loop p = count_begin(b, zero, rows, VALUES(arith_bool(b, false)));
    Loop q = count_begin(b, after(b, p.index), rows, p.carried);
    Value *turned = either(b, q.carried.items[0], rotate(a, p.index, q.index, length));
    turned = count_end(b, sweep, count_end(b, p, count_end(b, q, turned)));
    Value *has_failed = either(b, turned, is_false(b, is_finite));
    return convert_to(b, has_failed, int_type(b->context, 32));
}

/* Divides the first `length` columns by a power of two near their largest element, and gives that.
 * It is infinite if an element is not finite. */
static Value *normalize(Matrix a, Value *length) {
    Builder *b = a.b;
    Value *zero = arith_index(b, 0);
    Loop row = count_begin(b, zero, height_of(a), VALUES(like(b, zero_f64(b), DBL_MIN)));
    Loop column = count_begin(b, zero, length, row.carried);
    Value *half = times_real(b, get(a, row.index, column.index), like(b, zero_f64(b), 0.5));
    Value *largest = greater(b, column.carried.items[0], magnitude(b, half));
    largest = count_end(b, row, count_end(b, column, largest));
    Value *exponent = both(b, to_bits(b, largest), to_bits(b, like(b, largest, INFINITY)));
    Value *unit = from_bits(b, exponent, type_of(largest)), *scale = reciprocal(b, unit);
    FOR_RANGE (b, i, zero, height_of(a))
        FOR_RANGE (b, j, zero, length)
            set(a, i, j, times_real(b, get(a, i, j), scale));
    return unit;
}

/* Puts the rows in the order of their values, by selection. */
static void sort_rows(Matrix a, Value *values, bool is_descending) {
    Builder *b = a.b;
    FOR_RANGE (b, i, arith_index(b, 0), height_of(a)) {
        Loop k = count_begin(b, after(b, i), height_of(a), VALUES(i));
        Value *pair[] = {LOAD(b, values, a.number, k.index),
                         LOAD(b, values, a.number, k.carried.items[0])};
        Value *wins = is_less(b, pair[is_descending], pair[!is_descending]);
        Value *first = count_end(b, k, arith_select(b, wins, k.index, k.carried.items[0]));
        Value *displaced = LOAD(b, values, a.number, i);
        STORE(b, LOAD(b, values, a.number, first), values, a.number, i);
        STORE(b, displaced, values, a.number, first);
        swap_rows(a, i, first);
    }
}

static Value *beside_identity(Builder *b, Value *matrices) {
    MixedList sizes = mixed_sizes(b, matrices);
    sizes.items[2] = sizes.items[1];
    const Type *element = type_of(matrices)->element;
    Op *nest = tabulate_begin(b, NO_VALUES, &sizes, element, 1);
    Value *is_diagonal = is_same(b, linalg_index(b, 1), linalg_index(b, 2));
    Value *identity = linalg_pointwise_end(b, nest, convert_to(b, is_diagonal, element));
    return concatenate_arrays(b, VALUES(matrices, identity), 2);
}

static Value *columns_of(Builder *b, Value *matrices, Mixed first, Mixed count) {
    return slice_dim(b, matrices, 2, first, count, mixed_int(1));
}

static Spectrum new_spectrum(Builder *b, const MixedList *sizes) {
    return (Spectrum){
        .values = new_buffer(b, SIZES(sizes->items[0], sizes->items[1]), type_of(zero_f64(b))),
        .failures = new_buffer(b, SIZES(sizes->items[0]), int_type(b->context, 32))};
}

/* Eigenvalues. */

/* Each element outside the given triangle mirrors one inside. */
static Value *completed(Builder *b, Value *matrices, bool is_lower) {
    MixedList sizes = mixed_sizes(b, matrices);
    const Type *element = type_of(matrices)->element;
    Op *nest =
        tabulate_begin(b, VALUES(matrices, swap_dims(b, matrices, 1, 2)), &sizes, element, 1);
    Value *i = linalg_index(b, 2 - is_lower), *j = linalg_index(b, 1 + is_lower);
    Value *x = argument(b->block, 0), *mirrored = conjugate(b, argument(b->block, 1));
    x = arith_select(b, is_same(b, i, j), convert_to(b, real_part(b, x), element), x);
    return linalg_pointwise_end(b, nest, arith_select(b, is_less(b, i, j), mirrored, x));
}

/* Copies `h` into `a`, with enough added to its diagonal that no eigenvalue is negative. Two that
 * differed only in sign would have one singular value, and their vectors would mix. */
static void make_definite(Matrix a, Matrix h) {
    Builder *b = a.b;
    Value *zero = arith_index(b, 0), *n = height_of(h);
    Loop row = count_begin(b, zero, n, VALUES(zero_f64(b)));
    Loop column = count_begin(b, zero, n, VALUES(zero_f64(b)));
    Value *size = magnitude(b, get(h, row.index, column.index));
    Value *sum = count_end(b, column, plus(b, column.carried.items[0], size));
    Value *bound = count_end(b, row, greater(b, row.carried.items[0], sum));
    FOR_RANGE (b, i, zero, n) {
        FOR_RANGE (b, j, zero, n)
            set(a, i, j, get(h, i, j));
        Value *diagonal = get(h, i, i);
        set(a, i, i, plus(b, diagonal, convert_to(b, bound, type_of(diagonal))));
    }
}

/* w h w*, where w is row i of the rotations. Unlike the row's length, it has lost no digits to the
 * shift. The first columns of the row are overwritten. */
static Value *rayleigh_quotient(Matrix a, Value *i, Matrix h) {
    Builder *b = a.b;
    Value *zero = arith_index(b, 0), *n = height_of(h);
    FOR_RANGE (b, k, zero, n)
        weigh(h, k, negated(b, get(a, i, plus(b, n, k))));
    FOR_RANGE (b, j, zero, n)
        set(a, i, j, less_weighted(h, like(b, get(h, i, j), 0), zero, n, j));
    Loop j = count_begin(b, zero, n, VALUES(zero_f64(b)));
    ComplexParts term = product_of(b, parts_of(b, get(a, i, j.index)),
                                   parts_of(b, conjugate(b, get(a, i, plus(b, n, j.index)))));
    return count_end(b, j, plus(b, j.carried.items[0], term.re));
}

/* The rotations' rows are the conjugates of eigenvectors, so it is the transpose that is rotated.
 */
Spectrum decompose_hermitian(Builder *b, Value *matrices, bool is_lower) {
    Value *given = completed(b, swap_dims(b, in_f64(b, matrices), 1, 2), !is_lower);
    MixedList sizes = mixed_sizes(b, given);
    ComplexParts kept = working_copy(b, given), rows = working_copy(b, beside_identity(b, given));
    Spectrum s = new_spectrum(b, &sizes);
    Value *n = tensor_dim(b, given, 1);
    FOR_PARALLEL (b, number, tensor_dim(b, given, 0)) {
        Matrix a = matrix_at(b, rows, number), h = matrix_at(b, kept, number);
        Value *unit = normalize(h, n);
        make_definite(a, h);
        STORE(b, orthogonalize(a, n, unit), s.failures, number);
        FOR_RANGE (b, i, arith_index(b, 0), n)
            STORE(b, times(b, rayleigh_quotient(a, i, h), unit), s.values, number, i);
        sort_rows(a, s.values, false);
    }
    Value *rotations = columns_of(b, finished(b, rows), sizes.items[1], sizes.items[1]);
    return (Spectrum){finished_tensor(b, s.values), swap_dims(b, rotations, 1, 2), NULL,
                      finished_tensor(b, s.failures)};
}

/* Singular values. */

/* The transposes of `first` where the condition holds, and else `second`. */
static Value *transposed_if(Builder *b, Value *condition, Value *first, Value *second) {
    int64_t known;
    if (constant_i64(condition, &known))
        return known ? swap_dims(b, first, 1, 2) : second;
    const Type *type = type_of(second);
    Types types = TYPES(with_shape(type, INTS(size_of_dim(type, 0), DYNAMIC, DYNAMIC)));
    Op *branch = scf_if_begin(b, condition, types);
    scf_else(b, branch, cast_arrays(b, VALUES(swap_dims(b, first, 1, 2)), types));
    return scf_if_end(b, branch, cast_arrays(b, VALUES(second), types)).items[0];
}

/* The rotated rows are multiples of the right vectors. Their QR factorization gives those vectors
 * even where the multiple is 0, and completes the basis. The signs that it drops go to the left. */
static void add_vectors(Builder *b, Spectrum *s, Value *rotated, MixedList sizes, bool is_whole) {
    Mixed count = sizes.items[1], length = sizes.items[2];
    Factors qr = factor_qr(b, swap_dims(b, columns_of(b, rotated, mixed_int(0), length), 1, 2));
    const Type *element = type_of(rotated)->element;
    Padding padding = {mixed_repeat(3, 0), mixed_repeat(3, 0), mixed_repeat(3, 1)};
    if (is_whole)
        padding.high.items[2] = mixed_binary(b, ARITH_SUBI, length, count);
    Value *reflectors = pad_array(b, qr.matrices, number(b, element, 0), &padding);
    s->right = swap_dims(b, multiply_reflectors(b, reflectors, qr.steps), 1, 2);

    Value *rotations = swap_dims(b, columns_of(b, rotated, length, count), 1, 2);
    Op *nest =
        tabulate_begin(b, VALUES(rotations), SIZES(sizes.items[0], count, count), element, 1);
    Value *j = linalg_index(b, 2), *x = conjugate(b, argument(b->block, 0));
    Value *diagonal = tensor_extract(b, qr.matrices, VALUES(linalg_index(b, 0), j, j));
    x = arith_select(b, is_below(b, real_part(b, diagonal), 0), negated(b, x), x);
    s->left = linalg_pointwise_end(b, nest, x);
}

/* A tall matrix is decomposed as its transpose, which has fewer rows. */
Spectrum decompose_singular(Builder *b, Value *matrices, SingularVectors wanted) {
    Value *is_tall = is_less(b, tensor_dim(b, matrices, 2), tensor_dim(b, matrices, 1));
    Value *given = in_f64(b, transposed_if(b, is_tall, matrices, matrices));
    MixedList sizes = mixed_sizes(b, given);
    ComplexParts rows = working_copy(b, wanted == NO_VECTORS ? given : beside_identity(b, given));
    Spectrum s = new_spectrum(b, &sizes);
    Value *length = tensor_dim(b, given, 2);
    FOR_PARALLEL (b, number, tensor_dim(b, given, 0)) {
        Matrix a = matrix_at(b, rows, number);
        Value *unit = normalize(a, length);
        STORE(b, orthogonalize(a, length, unit), s.failures, number);
        FOR_RANGE (b, i, arith_index(b, 0), height_of(a)) {
            Value *norm = root_of(b, inner_product(a, i, i, length).re);
            STORE(b, times(b, norm, unit), s.values, number, i);
        }
        sort_rows(a, s.values, true);
    }
    s = (Spectrum){finished_tensor(b, s.values), .failures = finished_tensor(b, s.failures)};
    if (wanted == NO_VECTORS)
        return s;
    add_vectors(b, &s, finished(b, rows), sizes, wanted == WHOLE_BASES);
    Value *left = transposed_if(b, is_tall, s.right, s.left);
    return (Spectrum){s.values, left, transposed_if(b, is_tall, s.left, s.right), s.failures};
}
