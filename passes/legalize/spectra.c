/* Reflectors reduce each matrix to a real one of two or three bands, and the QR iteration takes
 * that to a diagonal. The rows of a basis record all that is done from one side. */
#include "passes/legalize/spectra.h"

#include "passes/legalize/householder.h"
#include "passes/legalize/matrices.h"
#include "passes/legalize/qr_iteration.h"

#include <float.h>
#include <math.h>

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

/* Divides it by a power of two near its largest element, and gives that. It is infinite if an
 * element is not finite. */
static Value *normalize(Matrix a) {
    Builder *b = a.b;
    Value *zero = arith_index(b, 0);
    Loop row = count_begin(b, zero, height_of(a), VALUES(like(b, zero_f64(b), DBL_MIN)));
    Loop column = count_begin(b, zero, width_of(a), row.carried);
    Value *half = times_real(b, get(a, row.index, column.index), like(b, zero_f64(b), 0.5));
    Value *largest = greater(b, column.carried.items[0], magnitude(b, half));
    largest = count_end(b, row, count_end(b, column, largest));
    Value *exponent = both(b, to_bits(b, largest), to_bits(b, like(b, largest, INFINITY)));
    Value *unit = from_bits(b, exponent, type_of(largest)), *scale = reciprocal(b, unit);
    FOR_RANGE (b, i, zero, height_of(a))
        FOR_RANGE (b, j, zero, width_of(a))
            set(a, i, j, times_real(b, get(a, i, j), scale));
    return unit;
}

static Values conjugate_element(UNUSED const void *data, Builder *b, Values elements) {
    return one_value(b, conjugate(b, elements.items[0]));
}

static Value *adjoints(Builder *b, Value *matrices) {
    return map_elements(b, VALUES(swap_dims(b, matrices, 1, 2)), type_of(matrices)->element,
                        (ScalarBody){conjugate_element, NULL});
}

/* A batch on its way to bands. */
typedef struct Reduction {
    Builder *b;
    ComplexParts matrices, bases[2];
    size_t base_count;
    Bands bands;
    Value *units; /* as normalize gives them */
} Reduction;

/* No matrix is wider than it is tall. The first basis starts as the identity. */
static Reduction start_reduction(Builder *b, Value *matrices, BandForm form, size_t base_count) {
    Mixed count = mixed_size(b, matrices, 0), n = mixed_size(b, matrices, 2);
    const Type *element = type_of(matrices)->element, *real = type_of(zero_f64(b));
    Value *links = fill_array(b, zero_f64(b), SIZES(count, mixed_add(b, n, mixed_int(1))));
    Reduction r = {
        b, working_copy(b, matrices), .base_count = base_count,
        .bands = {form, new_buffer(b, SIZES(count, n), real), buffer_to_change(b, links)},
        .units = new_buffer(b, SIZES(count), real)};
    if (base_count) {
        Op *nest = tabulate_begin(b, NO_VALUES, SIZES(count, n, n), element, 1);
        Value *one = convert_to(b, is_same(b, linalg_index(b, 1), linalg_index(b, 2)), element);
        r.bases[0] = working_copy(b, linalg_pointwise_end(b, nest, one));
    }
    return r;
}

/* Gives the values and the failures, and leaves the vectors in the bases. */
static Spectrum finish_reduction(const Reduction *r) {
    Builder *b = r->b;
    Value *values = r->bands.diagonal;
    const Type *status = int_type(b->context, 32);
    Value *failures = new_buffer(b, SIZES(mixed_size(b, values, 0)), status);
    FOR_PARALLEL (b, number, memref_dim(b, values, 0)) {
        Matrix bases[] = {{b, r->bases[0], .number = number}, {b, r->bases[1], .number = number}};
        Value *unit = LOAD(b, r->units, number);
        Value *is_done = both(b, diagonalize(b, r->bands, number, bases, r->base_count),
                              is_below(b, unit, INFINITY));
        STORE(b, convert_to(b, is_false(b, is_done), status), failures, number);
        FOR_RANGE (b, i, arith_index(b, 0), memref_dim(b, values, 1))
            STORE(b, times(b, LOAD(b, values, number, i), unit), values, number, i);
    }
    return (Spectrum){finished_tensor(b, values), .failures = finished_tensor(b, failures)};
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

Spectrum decompose_hermitian(Builder *b, Value *matrices, bool is_lower) {
    Value *given = completed(b, in_f64(b, matrices), is_lower), *zero = arith_index(b, 0);
    Reduction r = start_reduction(b, given, SYMMETRIC_TRIDIAGONAL, 1);
    FOR_PARALLEL (b, number, tensor_dim(b, given, 0)) {
        Matrix a = matrix_at(b, r.matrices, number), basis = matrix_at(b, r.bases[0], number);
        Reflector h = new_reflector(a);
        STORE(b, normalize(a), r.units, number);
        FOR_RANGE (b, k, after(b, zero), height_of(a)) {
            clear_column(a, &h, k, shifted(b, k, -1));
            reflect_rows(a, &h, k);
            reflect_columns(basis, &h, zero);
            STORE(b, h.image, r.bands.links, number, k);
        }
        FOR_RANGE (b, k, zero, height_of(a))
            STORE(b, real_part(b, get(a, k, k)), r.bands.diagonal, number, k);
    }
    Spectrum s = finish_reduction(&r);
    s.left = adjoints(b, finished(b, r.bases[0]));
    return s;
}

/* Singular values. */

static Value *choose_matrices(Builder *b, Value *condition, Value *first, Value *second) {
    int64_t known;
    if (constant_i64(condition, &known))
        return known ? first : second;
    const Type *type = type_of(second);
    Types types = TYPES(with_shape(type, INTS(size_of_dim(type, 0), DYNAMIC, DYNAMIC)));
    Op *branch = scf_if_begin(b, condition, types);
    scf_else(b, branch, cast_arrays(b, VALUES(first), types));
    return scf_if_end(b, branch, cast_arrays(b, VALUES(second), types)).items[0];
}

/* The reflectors from the left stay in the matrices, as in a QR factorization. Gives their scales.
 */
static Value *bidiagonalize(const Reduction *r, const Type *element) {
    Builder *b = r->b;
    MixedList sizes = mixed_sizes(b, r->bands.diagonal);
    Value *scales = new_buffer(b, &sizes, element), *zero = arith_index(b, 0);
    FOR_PARALLEL (b, number, memref_dim(b, scales, 0)) {
        Matrix a = matrix_at(b, r->matrices, number), basis = a;
        basis.buffers = r->bases[0];
        Reflector h = new_reflector(a);
        STORE(b, normalize(a), r->units, number);
        FOR_RANGE (b, k, zero, width_of(a)) {
            clear_column(a, &h, k, k);
            STORE(b, h.scale, scales, number, k);
            STORE(b, h.image, r->bands.diagonal, number, k);
            ONLY_IF (b, is_less(b, after(b, k), width_of(a))) {
                clear_row(a, &h, k, after(b, k));
                STORE(b, h.image, r->bands.links, number, after(b, k));
                if (r->base_count)
                    reflect_columns(basis, &h, zero);
            }
        }
    }
    return finished_tensor(b, scales);
}

/* A wide matrix is decomposed as its adjoint. */
Spectrum decompose_singular(Builder *b, Value *matrices, SingularVectors wanted) {
    Value *is_wide = is_less(b, tensor_dim(b, matrices, 1), tensor_dim(b, matrices, 2));
    Value *tall = in_f64(b, choose_matrices(b, is_wide, adjoints(b, matrices), matrices));
    const Type *element = type_of(tall)->element;
    Reduction r = start_reduction(b, tall, UPPER_BIDIAGONAL, wanted == NO_VECTORS ? 0 : 2);
    Value *scales = bidiagonalize(&r, element);
    if (wanted == NO_VECTORS)
        return finish_reduction(&r);
    Padding padding = {mixed_repeat(3, 0), mixed_repeat(3, 0), mixed_repeat(3, 1)};
    if (wanted == WHOLE_BASES)
        padding.high.items[2] =
            mixed_binary(b, ARITH_SUBI, mixed_size(b, tall, 1), mixed_size(b, tall, 2));
    Value *reflectors = pad_array(b, finished(b, r.matrices), number(b, element, 0), &padding);
    r.bases[1] = working_copy(b, adjoints(b, multiply_reflectors(b, reflectors, scales)));
    Spectrum s = finish_reduction(&r);
    Value *narrow = finished(b, r.bases[0]), *broad = finished(b, r.bases[1]);
    s.left = adjoints(b, choose_matrices(b, is_wide, narrow, broad));
    s.right = choose_matrices(b, is_wide, broad, narrow);
    return s;
}
