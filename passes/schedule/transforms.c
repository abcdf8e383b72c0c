#include "passes/schedule/transforms.h"

#include "dialects/arith/arith.h"
#include "dialects/math/math.h"

#include <math.h>

/* Where the polynomials are evaluated, beside infinity. The usual 1 and 2 have about three times
 * the error of these for four results. All their products are exact in f32. */
static const double few_points[] = {0, 1, -1}, many_points[] = {0, 0.625, -0.625, 1.5, -1.5};

/* The coefficients of the product of (x - point) over all points but one. */
static void multiply_out(const double *points, size_t count, size_t left_out,
                         double *coefficients) {
    coefficients[0] = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t power = count + 1; i != left_out && power-- > 0;)
            coefficients[power] =
                (power ? coefficients[power - 1] : 0) - points[i] * coefficients[power];
}

Transforms winograd_transforms(size_t results) {
    const double *points = results == 2 ? few_points : many_points;
    size_t finite = results + 1, size = finite + 1;
    Transforms t = {{size, size, {{0}}}, {size, FILTER_TAPS, {{0}}}, {results, size, {{0}}}};
    for (size_t k = 0; k < size; k++)
        multiply_out(points, finite, k, t.inputs.at[k]);
    for (size_t k = 0; k < finite; k++) {
        double scale = 1;
        for (size_t other = 0; other < finite; other++)
            scale *= other == k ? 1 : points[k] - points[other];
        for (size_t tap = 0; tap < FILTER_TAPS; tap++)
            t.weights.at[k][tap] = pow(points[k], (double)tap) / scale;
        for (size_t i = 0; i < results; i++)
            t.outputs.at[i][k] = pow(points[k], (double)i);
    }
    t.weights.at[finite][FILTER_TAPS - 1] = t.outputs.at[results - 1][finite] = 1;
    return t;
}

typedef struct Combiner {
    Builder *b;
    Kernel *kernel;
    const Type *type;
    bool has_fma;
} Combiner;

static size_t add_scaled(const Combiner *c, size_t sum, double factor, size_t term) {
    if (fabs(factor) == 1 && (sum != NO_NODE || factor == 1))
        return sum == NO_NODE
                   ? term
                   : add_op(c->kernel, factor > 0 ? ARITH_ADDF : ARITH_SUBF, c->type, sum, term);
    size_t constant = add_outer(c->kernel, arith_float(c->b, c->type, factor));
    if (sum != NO_NODE && c->has_fma)
        return add_ternary(c->kernel, MATH_FMA, term, constant, sum);
    return add_scaled(c, sum, 1, add_op(c->kernel, ARITH_MULF, c->type, term, constant));
}

/* Every `step`th term from `first`. Starting with a factor of 1 saves a multiplication. */
static size_t add_sum(const Combiner *c, const double *factors, const size_t *terms, size_t count,
                      size_t first, size_t step) {
    size_t plain = first, sum = NO_NODE;
    while (plain < count && factors[plain] != 1)
        plain += step;
    sum = plain < count ? terms[plain] : NO_NODE;
    for (size_t i = first; i < count; i += step)
        sum = i == plain || factors[i] == 0 ? sum : add_scaled(c, sum, factors[i], terms[i]);
    return sum;
}

/* The points come in pairs of opposite sign, from the second on. So a pair of rows shares its even
 * and its odd part, and the terms of a pair of columns come only as their sum and difference. */
static void apply(const Combiner *c, TransformMatrix matrix, size_t *terms) {
    bool pairs_columns = matrix.rows < matrix.columns;
    for (size_t k = 1; pairs_columns && k + 2 < matrix.columns; k += 2) {
        size_t sum = add_scaled(c, terms[k], 1, terms[k + 1]);
        terms[k + 1] = add_scaled(c, terms[k], -1, terms[k + 1]);
        terms[k] = sum;
        for (size_t row = 0; row < matrix.rows; row++) {
            matrix.at[row][k + 1] = row % 2 ? matrix.at[row][k] : 0;
            matrix.at[row][k] -= matrix.at[row][k + 1];
        }
    }
    size_t results[MOST_POINTS];
    for (size_t row = 0; row < matrix.rows; row++) {
        if (pairs_columns || row == 0 || row + 1 == matrix.rows) {
            results[row] = add_sum(c, matrix.at[row], terms, matrix.columns, 0, 1);
            continue;
        }
        size_t even = add_sum(c, matrix.at[row], terms, matrix.columns, 0, 2);
        size_t odd = add_sum(c, matrix.at[row], terms, matrix.columns, 1, 2);
        results[row++] = add_scaled(c, even, 1, odd);
        results[row] = add_scaled(c, even, -1, odd);
    }
    memcpy(terms, results, matrix.rows * sizeof *terms);
}

NodeGrid add_transform(Builder *b, Kernel *kernel, const TransformMatrix *matrix, NodeGrid grid,
                       bool has_fma) {
    Combiner c = {b, kernel, kernel->nodes.items[grid.at[0][0]].type, has_fma};
    for (size_t lines = matrix->columns, pass = 0; pass < 2; pass++, lines = matrix->rows) {
        NodeGrid turned = {0};
        for (size_t line = 0; line < lines; line++) {
            apply(&c, *matrix, grid.at[line]);
            for (size_t i = 0; i < matrix->rows; i++)
                turned.at[i][line] = grid.at[line][i];
        }
        grid = turned;
    }
    return grid;
}
