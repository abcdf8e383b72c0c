/* Nearly all of the work is in loops along a row whose elements each take a sum of products, which
 * later passes turn into vectors that stay in registers. */
#include "passes/legalize/matrices.h"

#include "passes/legalize/householder.h"

enum { PANEL_WIDTH = 32 };

static Value *new_failures(Builder *b, Value *matrices) {
    Value *none = arith_int(b, int_type(b->context, 32), 0);
    return buffer_to_change(b, fill_array(b, none, SIZES(mixed_size(b, matrices, 0))));
}

static Value *ordinal(Builder *b, Value *index) {
    return convert_to(b, after(b, index), int_type(b->context, 32));
}

static void note_failure(Matrix m, Value *failures, Value *has_failed, Value *step) {
    Builder *b = m.b;
    Value *old = LOAD(b, failures, m.number), *is_first = both(b, has_failed, is_at(b, old, 0));
    STORE(b, arith_select(b, is_first, ordinal(b, step), old), failures, m.number);
}

/* With an element for each step along the diagonal. */
static Value *new_steps(Builder *b, Value *matrices, const Type *element) {
    MixedList sizes = mixed_sizes(b, matrices);
    Mixed steps = mixed_binary(b, ARITH_MINSI, sizes.items[1], sizes.items[2]);
    return new_buffer(b, SIZES(sizes.items[0], steps), element);
}

/* Finds the upper factor row by row. The lower one is that of the transpose, transposed. */
Factors factor_cholesky(Builder *b, Value *matrices, bool is_lower) {
    ComplexParts buffers = working_copy(b, is_lower ? swap_dims(b, matrices, 1, 2) : matrices);
    Value *failures = new_failures(b, matrices), *zero = arith_index(b, 0);
    FOR_PARALLEL (b, number, tensor_dim(b, matrices, 0)) {
        Matrix u = matrix_at(b, buffers, number);
        FOR_RANGE (b, i, zero, height_of(u)) {
            FOR_RANGE (b, k, zero, i)
                weigh(u, k, conjugate(b, get(u, k, i)));
            FOR_RANGE (b, j, i, width_of(u))
                set(u, i, j, less_weighted(u, get(u, i, j), zero, i, j));
            Value *square = real_part(b, get(u, i, i));
            note_failure(u, failures, is_false(b, is_above(b, square, 0)), i);
            Value *root = apply_unary(b, MATH_SQRT, square);
            Value *scale = convert_to(b, reciprocal(b, root), type_of(matrices)->element);
            set(u, i, i, convert_to(b, root, type_of(scale)));
            FOR_RANGE (b, j, after(b, i), width_of(u))
                set(u, i, j, times(b, get(u, i, j), scale));
        }
    }
    Value *upper = finished(b, buffers);
    return (Factors){.matrices = is_lower ? swap_dims(b, upper, 1, 2) : upper,
                     .failures = finished_tensor(b, failures)};
}

/* Swaps the row with the largest element of column k up to the diagonal, and gives its number. */
static Value *pivot(Matrix a, Value *k) {
    Builder *b = a.b;
    Loop i = count_begin(b, after(b, k), height_of(a), VALUES(k, magnitude(b, get(a, k, k))));
    Value *size = magnitude(b, get(a, i.index, k)), *wins = is_less(b, i.carried.items[1], size);
    Values best = VALUES(arith_select(b, wins, i.index, i.carried.items[0]),
                         arith_select(b, wins, size, i.carried.items[1]));
    Value *row = scf_for_end(b, i, best).items[0];
    swap_rows(a, k, row);
    return row;
}

/* Eliminates within a panel of columns, and then brings all the columns after it up to date. */
static void eliminate_panel(Matrix a, Value *first, Value *end, Value *pivots, Value *failures) {
    Builder *b = a.b;
    FOR_RANGE (b, k, first, end) {
        STORE(b, ordinal(b, pivot(a, k)), pivots, a.number, k);
        Value *diagonal = get(a, k, k), *is_singular = is_at(b, magnitude(b, diagonal), 0);
        note_failure(a, failures, is_singular, k);
        Value *divisor = replaced(b, diagonal, is_singular, 1);
        FOR_RANGE (b, i, after(b, k), height_of(a)) {
            Value *factor = over(b, get(a, i, k), divisor);
            set(a, i, k, factor);
            FOR_RANGE (b, j, after(b, k), end)
                set(a, i, j, less_product(b, get(a, i, j), factor, get(a, k, j)));
        }
    }
    FOR_RANGE (b, i, after(b, first), height_of(a)) {
        Value *known = lesser(b, i, end);
        FOR_RANGE (b, k, first, known)
            weigh(a, k, get(a, i, k));
        FOR_RANGE (b, j, end, width_of(a))
            set(a, i, j, less_weighted(a, get(a, i, j), first, known, j));
    }
}

Factors factor_lu(Builder *b, Value *matrices) {
    ComplexParts buffers = working_copy(b, matrices);
    Value *failures = new_failures(b, matrices);
    Value *pivots = new_steps(b, matrices, int_type(b->context, 32));
    Value *steps = memref_dim(b, pivots, 1), *width = arith_index(b, PANEL_WIDTH);
    FOR_PARALLEL (b, number, tensor_dim(b, matrices, 0)) {
        Matrix a = matrix_at(b, buffers, number);
        Loop panel = scf_for_begin(b, arith_index(b, 0), steps, width, NO_VALUES);
        Value *end = lesser(b, plus(b, panel.index, width), steps);
        eliminate_panel(a, panel.index, end, pivots, failures);
        scf_for_end(b, panel, NO_VALUES);
    }
    return (Factors){finished(b, buffers), finished_tensor(b, pivots),
                     finished_tensor(b, failures)};
}

Factors factor_qr(Builder *b, Value *matrices) {
    ComplexParts buffers = working_copy(b, matrices);
    Value *scales = new_steps(b, matrices, type_of(matrices)->element);
    FOR_PARALLEL (b, number, tensor_dim(b, matrices, 0)) {
        Matrix a = matrix_at(b, buffers, number);
        Reflector h = new_reflector(a);
        FOR_RANGE (b, k, arith_index(b, 0), memref_dim(b, scales, 1)) {
            clear_column(a, &h, k, k);
            STORE(b, h.scale, scales, number, k);
        }
    }
    return (Factors){.matrices = finished(b, buffers), .steps = finished_tensor(b, scales)};
}

/* From the last column to the first, each reflector is applied and then becomes its own column. */
Value *multiply_reflectors(Builder *b, Value *matrices, Value *scales) {
    ComplexParts buffers = working_copy(b, matrices);
    Value *given = buffer_to_read(b, scales);
    Value *zero = arith_index(b, 0), *count = memref_dim(b, given, 1);
    FOR_PARALLEL (b, number, tensor_dim(b, matrices, 0)) {
        Matrix q = matrix_at(b, buffers, number);
        Reflector h = new_reflector(q);
        Value *nothing = convert_to(b, zero, type_of(matrices)->element);
        FOR_RANGE (b, i, zero, height_of(q))
            FOR_RANGE (b, j, lesser(b, i, count), width_of(q))
                set(q, i, j, replaced(b, nothing, is_same(b, i, j), 1));
        FOR_RANGE (b, step, zero, count) {
            Value *k = minus(b, count, after(b, step)), *scale = LOAD(b, given, number, k);
            recall_column(q, &h, k, conjugate(b, scale));
            reflect_columns(q, &h, after(b, k));
            set(q, k, k, minus(b, like(b, scale, 1), scale));
            FOR_RANGE (b, i, after(b, k), height_of(q))
                set(q, i, k, negated(b, times(b, scale, get(q, i, k))));
        }
    }
    return finished(b, buffers);
}

/* X A = B is solved as its transpose. */
Value *solve_triangular(Builder *b, Value *triangles, Value *sides, Triangle how) {
    bool is_flipped = how.is_transposed == how.is_on_left, is_forward = how.is_lower != is_flipped;
    Value *given = buffer_to_read(b, is_flipped ? swap_dims(b, triangles, 1, 2) : triangles);
    ComplexParts buffers = working_copy(b, how.is_on_left ? sides : swap_dims(b, sides, 1, 2));
    Value *zero = arith_index(b, 0), *n = memref_dim(b, buffers.re, 1);
    FOR_PARALLEL (b, number, tensor_dim(b, sides, 0)) {
        Matrix x = matrix_at(b, buffers, number);
        FOR_RANGE (b, step, zero, n) {
            Value *i = is_forward ? step : minus(b, n, after(b, step));
            Value *first = is_forward ? zero : after(b, i), *end = is_forward ? i : n;
            FOR_RANGE (b, k, lesser(b, first, i), greater(b, end, after(b, i))) {
                Value *weight = LOAD(b, given, number, i, k);
                weigh(x, k, how.is_conjugated ? conjugate(b, weight) : weight);
            }

            FOR_RANGE (b, j, zero, width_of(x))
                set(x, i, j, less_weighted(x, get(x, i, j), first, end, j));
            if (!how.has_unit_diagonal) {
                Value *diagonal = load(b, x.weights, VALUES(i));
                FOR_RANGE (b, j, zero, width_of(x))
                    set(x, i, j, over(b, get(x, i, j), diagonal));
            }
        }
    }
    Value *solved = finished(b, buffers);
    return how.is_on_left ? solved : swap_dims(b, solved, 1, 2);
}
