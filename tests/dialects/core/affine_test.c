#include "tests/support/context.h"

#include <math.h>
#include <stdlib.h>

#define MAP(text) attr_from(context, "affine_map<" text ">")->map

/* A random expression, with the value that it must have where the dimensions are `point`. */
static const AffineExpr *random_expr(Context *context, unsigned *seed, int depth,
                                     const int64_t *point, double *value) {
    int pick = rand_r(seed) % (depth ? 12 : 4);
    if (pick < 4) {
        *value = pick < 2 ? (double)point[pick] : rand_r(seed) % 5 - 2;
        return pick < 2 ? affine_dim(context, pick) : affine_constant(context, (int64_t)*value);
    }
    double a, b = 1 + rand_r(seed) % 4;
    AffineKind kind = pick < 8 ? AFFINE_ADD : AFFINE_MUL + pick - 8;
    const AffineExpr *lhs = random_expr(context, seed, depth - 1, point, &a);
    const AffineExpr *rhs = kind <= AFFINE_MUL ? random_expr(context, seed, depth - 1, point, &b)
                                               : affine_constant(context, (int64_t)b);
    const double values[] = {a + b, a * b, a - b * floor(a / b), floor(a / b), ceil(a / b)};
    *value = values[kind - AFFINE_ADD];
    return affine_binary(kind, lhs, rhs);
}

IR_TEST(affine, simplifying_keeps_the_value) {
    for (unsigned trial = 0, seed = 1; trial < 2000; trial++) {
        int64_t point[] = {rand_r(&seed) % 15 - 7, rand_r(&seed) % 15 - 7}, found;
        double value;
        const AffineExpr *expr = random_expr(context, &seed, 4, point, &value);
        if (!affine_evaluate(expr, point, NULL, &found) || (double)found != value)
            cr_assert_fail("trial %u", trial);
    }
}

IR_TEST(affine, simplifying_within_extents_keeps_the_value_and_bounds_it) {
    for (unsigned trial = 0, seed = 1; trial < 20000; trial++) {
        int64_t extents[] = {1 + rand_r(&seed) % 12, 1 + rand_r(&seed) % 4}, found;
        int64_t point[] = {rand_r(&seed) % extents[0], rand_r(&seed) % extents[1]};
        double value;
        const AffineExpr *expr =
            affine_simplify(random_expr(context, &seed, 4, point, &value), extents);
        AffineRange range = affine_range(expr, extents);
        int64_t divisor = affine_divisor(expr);
        if (!affine_evaluate(expr, point, NULL, &found) || (double)found != value ||
            found < range.least || found > range.most || (divisor ? found % divisor : found))
            cr_assert_fail("trial %u", trial);
    }
}

IR_TEST(affine, simplifying_undoes_a_reshape) {
    const int64_t extents[] = {120, 6};
    AffineMap given = MAP("(i, j) -> (i floordiv 30 * 30 + (i floordiv 5) mod 6 * 5 + i mod 5, (i "
                          "* 6 + j) floordiv 6,"
                          " (i * 6 + j) mod 6, (i * 6 + j) floordiv 12, i floordiv 120 + j mod 7)");
    AffineMap wanted = MAP("(i, j) -> (i, i, j, i floordiv 2, j)");
    for (size_t i = 0; i < given.count; i++)
        cr_assert(affine_simplify(given.results[i], extents) == wanted.results[i], "result %zu", i);
}

IR_TEST(affine, overflow_and_bad_divisors_do_not_evaluate) {
    AffineMap map = MAP("(i)[s] -> (i * 4, i floordiv s, i + 1)");
    for (size_t i = 0; i < map.count; i++)
        cr_assert_not(
            affine_evaluate(map.results[i], &(int64_t){INT64_MAX}, &(int64_t){0}, &(int64_t){0}));
}

IR_TEST(affine, only_a_linear_expression_has_strides) {
    AffineMap map = MAP("(i, j)[s] -> ((i + 2) * 3 - j + i, s * (j + 1), i mod 2)");
    cr_assert_eq(affine_stride(map.results[0], 0)->value, 4);
    cr_assert_eq(affine_stride(map.results[0], 1)->value, -1);
    cr_assert_eq(affine_stride(map.results[1], 0)->kind, AFFINE_CONSTANT);
    cr_assert_eq(affine_stride(map.results[1], 1)->kind, AFFINE_SYMBOL);
    cr_assert_null(affine_stride(map.results[2], 0));
}

IR_TEST(affine, a_permutation_has_an_inverse) {
    AffineMap map = MAP("(i, j, k) -> (k, i, j)"), inverse;
    cr_assert(affine_is_permutation(map) && affine_invert(context, map, &inverse));
    cr_assert(affine_maps_equal(inverse, MAP("(i, j, k) -> (j, k, i)")));
    cr_assert_not(affine_invert(context, MAP("(i, j) -> (i, i + j)"), &inverse));
    cr_assert_not(affine_is_projection(MAP("(i, j) -> (i, i)")));
}
