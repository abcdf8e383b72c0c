/* One matrix of a batch, real or complex, as the algorithms that work in place see it. */
#pragma once

#include "passes/legalize/buffers.h"

/* Numbers are kept with their parts apart. Putting one together only to take it apart folds away.
 */

static inline ComplexParts parts_of(Builder *b, Value *z) {
    return (ComplexParts){real_part(b, z), is_complex(type_of(z)) ? imaginary_part(b, z) : NULL};
}
static inline Value *whole(Builder *b, ComplexParts z) {
    return z.im ? make_complex(b, z.re, z.im) : z.re;
}

static inline Value *load(Builder *b, ComplexParts buffers, Values at) {
    Value *re = memref_load(b, buffers.re, at);
    return whole(b, (ComplexParts){re, buffers.im ? memref_load(b, buffers.im, at) : NULL});
}

static inline void store(Builder *b, Value *z, ComplexParts buffers, Values at) {
    memref_store(b, real_part(b, z), buffers.re, at);
    if (buffers.im)
        memref_store(b, imaginary_part(b, z), buffers.im, at);
}

static inline ComplexParts working_copy(Builder *b, Value *array) {
    ComplexParts parts = split_array(b, array);
    return (ComplexParts){buffer_to_change(b, parts.re),
                          parts.im ? buffer_to_change(b, parts.im) : NULL};
}

static inline Value *finished(Builder *b, ComplexParts buffers) {
    Value *re = finished_tensor(b, buffers.re);
    return join_arrays(b, (ComplexParts){re, buffers.im ? finished_tensor(b, buffers.im) : NULL});
}

/* With the elements that the buffers have. */
static inline ComplexParts new_line(Builder *b, ComplexParts buffers, Mixed length) {
    const MixedList *sizes = SIZES(length);
    const Type *type = type_of(buffers.re)->element;
    return (ComplexParts){new_buffer(b, sizes, type),
                          buffers.im ? new_buffer(b, sizes, type) : NULL};
}

static inline Value *less_product(Builder *b, Value *z, Value *x, Value *y) {
    ComplexParts from = parts_of(b, z), term = product_of(b, parts_of(b, x), parts_of(b, y));
    Value *re = minus(b, from.re, term.re);
    return whole(b, (ComplexParts){re, term.im ? minus(b, from.im, term.im) : NULL});
}

/* One matrix of a batch. */
typedef struct Matrix {
    Builder *b;
    ComplexParts buffers;
    Value *number;
    ComplexParts
        weights; /* one for each row, apart from the matrix so that no store can change them */
} Matrix;

static inline Matrix matrix_at(Builder *b, ComplexParts buffers, Value *number) {
    return (Matrix){b, buffers, number, new_line(b, buffers, mixed_size(b, buffers.re, 1))};
}

static inline Value *get(Matrix m, Value *i, Value *j) {
    return load(m.b, m.buffers, VALUES(m.number, i, j));
}
static inline void set(Matrix m, Value *i, Value *j, Value *x) {
    store(m.b, x, m.buffers, VALUES(m.number, i, j));
}
static inline void weigh(Matrix m, Value *i, Value *x) { store(m.b, x, m.weights, VALUES(i)); }
static inline Value *height_of(Matrix m) { return memref_dim(m.b, m.buffers.re, 1); }
static inline Value *width_of(Matrix m) { return memref_dim(m.b, m.buffers.re, 2); }
static inline Value *after(Builder *b, Value *i) { return shifted(b, i, 1); }

/* Subtracts from `x` the elements of column j in a range of rows, each times its row's weight. */
static inline Value *less_weighted(Matrix m, Value *x, Value *first, Value *end, Value *j) {
    Builder *b = m.b;
    ComplexParts z = parts_of(b, x);
    size_t count = z.im ? 2 : 1;
    Loop k = count_begin(b, first, end, (Values){VALUES(z.re, z.im).items, count});
    x = whole(b, (ComplexParts){k.carried.items[0], z.im ? k.carried.items[1] : NULL});
    z = parts_of(b, less_product(b, x, load(b, m.weights, VALUES(k.index)), get(m, k.index, j)));
    Values sum = scf_for_end(b, k, (Values){VALUES(z.re, z.im).items, count});
    return whole(b, (ComplexParts){sum.items[0], z.im ? sum.items[1] : NULL});
}

/* As LAPACK measures a pivot. */
static inline Value *magnitude(Builder *b, Value *z) {
    Value *re = apply_unary(b, MATH_ABSF, real_part(b, z));
    return is_complex(type_of(z)) ? plus(b, re, apply_unary(b, MATH_ABSF, imaginary_part(b, z)))
                                  : re;
}

/* `lower` is not above `upper`. */
static inline void swap_rows(Matrix a, Value *upper, Value *lower) {
    ONLY_IF (a.b, is_less(a.b, upper, lower))
        FOR_RANGE (a.b, j, arith_index(a.b, 0), width_of(a)) {
            Value *displaced = get(a, upper, j);
            set(a, upper, j, get(a, lower, j));
            set(a, lower, j, displaced);
        }
}
