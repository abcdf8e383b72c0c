#include "passes/legalize/qr_iteration.h"

#include <float.h>

enum { MOST_SWEEPS = 30 }; /* for each value; two or three are usual */

typedef struct Iteration {
    Builder *b;
    Bands bands;
    Value *number;
    const Matrix *bases;
    size_t base_count;
} Iteration;

typedef struct Pair {
    Value *x, *y;
} Pair;

static Value *diagonal(const Iteration *it, Value *k) {
    return LOAD(it->b, it->bands.diagonal, it->number, k);
}
static Value *link(const Iteration *it, Value *k) {
    return LOAD(it->b, it->bands.links, it->number, k);
}
static void set_diagonal(const Iteration *it, Value *k, Value *x) {
    STORE(it->b, x, it->bands.diagonal, it->number, k);
}
static void set_link(const Iteration *it, Value *k, Value *x) {
    STORE(it->b, x, it->bands.links, it->number, k);
}

static Value *square(Builder *b, Value *x) { return times(b, x, x); }
static Value *hypotenuse(Builder *b, Pair p) {
    return apply_unary(b, MATH_SQRT, plus(b, square(b, p.x), square(b, p.y)));
}

/* The cosine and sine that turn `p` onto the first axis, at `*length`. A pair whose squares may
 * have underflowed stays as it is. */
static Pair givens_rotation(Builder *b, Pair p, Value **length) {
    Value *size = hypotenuse(b, p), *is_tiny = is_below(b, size, 1e-150);
    *length = arith_select(b, is_tiny, p.x, size);
    size = replaced(b, size, is_tiny, 1);
    return (Pair){replaced(b, over(b, p.x, size), is_tiny, 1), over(b, p.y, size)};
}

static Pair turned(Builder *b, Pair rotation, Value *x, Value *y) {
    return (Pair){plus(b, times(b, rotation.x, x), times(b, rotation.y, y)),
                  minus(b, times(b, rotation.x, y), times(b, rotation.y, x))};
}

/* Rows k and k + 1. The rotation is real, so it takes each part by itself. */
static void turn_basis(const Iteration *it, size_t which, Pair rotation, Value *k) {
    Builder *b = it->b;
    for (size_t part = 0; which < it->base_count && part < 2; part++) {
        Matrix m = it->bases[which];
        m.buffers = (ComplexParts){part ? m.buffers.im : m.buffers.re, NULL};
        if (!m.buffers.re)
            return;
        Value *next = after(b, k);
        FOR_RANGE (b, j, arith_index(b, 0), width_of(m)) {
            Pair p = turned(b, rotation, get(m, k, j), get(m, next, j));
            set(m, k, j, p.x);
            set(m, next, j, p.y);
        }
    }
}

/* The eigenvalue of [[first, off], [off, last]] that is nearer `last`. `off` is not 0. */
static Value *wilkinson_shift(Builder *b, Value *first, Value *off, Value *last) {
    Value *half = scaled(b, minus(b, first, last), 0.5);
    Value *reach = arith_binary(b, MATH_COPYSIGN, hypotenuse(b, (Pair){half, off}), half);
    return minus(b, last, over(b, square(b, off), plus(b, half, reach)));
}

/* Each sweep chases a bulge from row `low` down to row `high`. */
static void sweep_tridiagonal(const Iteration *it, Value *low, Value *high) {
    Builder *b = it->b;
    Value *shift =
        wilkinson_shift(b, diagonal(it, shifted(b, high, -1)), link(it, high), diagonal(it, high));
    Loop loop = count_begin(b, low, high,
                            VALUES(minus(b, diagonal(it, low), shift), link(it, after(b, low))));
    Value *k = loop.index, *next = after(b, k), *length;
    Pair r = givens_rotation(b, (Pair){loop.carried.items[0], loop.carried.items[1]}, &length);
    Pair left = turned(b, r, diagonal(it, k), link(it, next));
    Pair right = turned(b, r, link(it, next), diagonal(it, next));
    Pair top = turned(b, r, left.x, right.x);
    Value *beyond = link(it, after(b, next));
    set_link(it, k, length);
    set_diagonal(it, k, top.x);
    set_link(it, next, top.y);
    set_diagonal(it, next, turned(b, r, left.y, right.y).y);
    set_link(it, after(b, next), times(b, r.x, beyond));
    turn_basis(it, 0, r, k);
    scf_for_end(b, loop, VALUES(top.y, times(b, r.y, beyond)));
}

/* A zero on the diagonal would stop the bulge, so it becomes as large as a rounding error. */
static void lift_zeros(const Iteration *it, Value *low, Value *high) {
    Builder *b = it->b;
    FOR_RANGE (b, k, low, after(b, high)) {
        Value *beside = plus(b, magnitude(b, link(it, k)), magnitude(b, link(it, after(b, k))));
        Value *least = scaled(b, beside, DBL_EPSILON / 4), *x = diagonal(it, k);
        set_diagonal(it, k, arith_select(b, is_less(b, magnitude(b, x), least), least, x));
    }
}

static void sweep_bidiagonal(const Iteration *it, Value *low, Value *high) {
    Builder *b = it->b;
    lift_zeros(it, low, high);
    Value *before = diagonal(it, shifted(b, high, -1)), *first = diagonal(it, low);
    Value *shift =
        wilkinson_shift(b, square(b, before), times(b, before, link(it, high)),
                        plus(b, square(b, diagonal(it, high)), square(b, link(it, high))));
    Loop loop = count_begin(
        b, low, high,
        VALUES(minus(b, square(b, first), shift), times(b, first, link(it, after(b, low)))));
    Value *k = loop.index, *next = after(b, k), *length;
    Pair r = givens_rotation(b, (Pair){loop.carried.items[0], loop.carried.items[1]}, &length);
    Pair top = turned(b, r, diagonal(it, k), link(it, next));
    Value *below = diagonal(it, next), *beyond = link(it, after(b, next));
    set_link(it, k, length);
    Pair s = givens_rotation(b, (Pair){top.x, times(b, r.y, below)}, &length);
    Pair right = turned(b, s, top.y, times(b, r.x, below));
    set_diagonal(it, k, length);
    set_link(it, next, right.x);
    set_diagonal(it, next, right.y);
    set_link(it, after(b, next), times(b, s.x, beyond));
    turn_basis(it, 0, r, k);
    turn_basis(it, 1, s, k);
    scf_for_end(b, loop, VALUES(right.x, times(b, s.y, beyond)));
}

/* The first row of the block that ends with row `high`, in which no link is negligible. */
static Value *start_of_block(const Iteration *it, Value *high) {
    Builder *b = it->b;
    Loop k = count_begin(b, arith_index(b, 1), after(b, high), VALUES(arith_index(b, 0)));
    Value *beside = plus(b, magnitude(b, diagonal(it, shifted(b, k.index, -1))),
                         magnitude(b, diagonal(it, k.index)));
    Value *least = scaled(b, shifted(b, beside, DBL_EPSILON), DBL_EPSILON / 2);
    Value *holds = is_less(b, least, magnitude(b, link(it, k.index)));
    Value *start = arith_select(b, holds, arith_index(b, 0), k.index);
    return count_end(b, k, greater(b, k.carried.items[0], start));
}

static void drop_signs(const Iteration *it, Value *n) {
    Builder *b = it->b;
    FOR_RANGE (b, k, arith_index(b, 0), n) {
        if (it->base_count)
            ONLY_IF (b, is_below(b, diagonal(it, k), 0))
                FOR_RANGE (b, j, arith_index(b, 0), width_of(it->bases[0]))
                    set(it->bases[0], k, j, negated(b, get(it->bases[0], k, j)));
        set_diagonal(it, k, magnitude(b, diagonal(it, k)));
    }
}

/* By selection, which moves the fewest rows. */
static void sort_values(const Iteration *it, Value *n, bool is_descending) {
    Builder *b = it->b;
    FOR_RANGE (b, i, arith_index(b, 0), n) {
        Value *displaced = diagonal(it, i);
        Loop k = count_begin(b, after(b, i), n, VALUES(i, displaced));
        Value *pair[] = {diagonal(it, k.index), k.carried.items[1]};
        Value *wins = is_less(b, pair[is_descending], pair[!is_descending]);
        Values best = scf_for_end(b, k,
                                  VALUES(arith_select(b, wins, k.index, k.carried.items[0]),
                                         arith_select(b, wins, pair[0], pair[1])));
        set_diagonal(it, best.items[0], displaced);
        set_diagonal(it, i, best.items[1]);
        for (size_t which = 0; which < it->base_count; which++)
            swap_rows(it->bases[which], i, best.items[0]);
    }
}

Value *diagonalize(Builder *b, Bands bands, Value *number, const Matrix *bases, size_t base_count) {
    Iteration it = {b, bands, number, bases, base_count};
    bool is_singular = bands.form == UPPER_BIDIAGONAL;
    Value *n = memref_dim(b, bands.diagonal, 1), *zero = like(b, n, 0);
    Loop step = count_begin(b, zero, scaled(b, n, MOST_SWEEPS), VALUES(shifted(b, n, -1)));
    Value *high = step.carried.items[0], *low = start_of_block(&it, high);
    Value *is_coupled = is_less(b, low, high);
    ONLY_IF (b, is_coupled) {
        (is_singular ? sweep_bidiagonal : sweep_tridiagonal)(&it, low, high);
        set_link(&it, low, like(b, link(&it, low), 0));
    }
    high = count_end(b, step, arith_select(b, is_coupled, high, shifted(b, high, -1)));
    if (is_singular)
        drop_signs(&it, n);
    sort_values(&it, n, is_singular);
    return is_below(b, high, 1);
}
