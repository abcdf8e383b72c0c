#include "passes/legalize/householder.h"

static Value *element(Builder *b, const Reflector *r, Value *i) { return load(b, r->v, VALUES(i)); }

static Value *product(Builder *b, Value *x, Value *y) {
    return whole(b, product_of(b, parts_of(b, x), parts_of(b, y)));
}

static Value *over_real(Builder *b, Value *z, Value *divisor) {
    ComplexParts x = parts_of(b, z);
    return whole(b, (ComplexParts){over(b, x.re, divisor), x.im ? over(b, x.im, divisor) : NULL});
}

/* Of v's elements and those of a row of `a`; or of their own conjugates, if `row` is NULL. */
static Value *sum_of_products(Matrix a, const Reflector *r, Value *row) {
    Builder *b = a.b;
    Value *zero = number(b, type_of(r->v.re)->element, 0), *sums[] = {zero, zero};
    size_t count = r->v.im ? 2 : 1;
    Loop j = count_begin(b, r->first, r->end, (Values){sums, count});
    Value *x = element(b, r, j.index);
    ComplexParts term = parts_of(b, product(b, x, row ? get(a, row, j.index) : conjugate(b, x)));
    for (size_t i = 0; i < count; i++) {
        sums[i] = plus(b, j.carried.items[i], i ? term.im : term.re);
        set_attr(sums[i]->op, "fastmath", enum_attr(b->context, &fastmath_enum, FASTMATH_REASSOC));
    }
    Values totals = scf_for_end(b, j, (Values){sums, count});
    return whole(b, (ComplexParts){totals.items[0], count == 2 ? totals.items[1] : NULL});
}

/* From the vector in v, which is first brought near 1, so that its squares stay in range. */
static void make_reflector(Matrix a, Reflector *r) {
    Builder *b = a.b;
    Value *given = element(b, r, r->first);
    Loop rest =
        count_begin(b, after(b, r->first), r->end, VALUES(magnitude(b, imaginary_part(b, given))));
    Value *size = magnitude(b, element(b, r, rest.index));
    Value *largest = count_end(b, rest, greater(b, rest.carried.items[0], size));
    Value *is_clear = is_at(b, largest, 0);
    Value *unit = replaced(b, greater(b, largest, magnitude(b, given)), is_clear, 1);
    FOR_RANGE (b, i, r->first, r->end)
        store(b, over_real(b, replaced(b, element(b, r, i), is_clear, 1), unit), r->v, VALUES(i));
    Value *head = element(b, r, r->first);
    Value *length = apply_unary(b, MATH_SQRT, real_part(b, sum_of_products(a, r, NULL)));
    length = arith_binary(b, MATH_COPYSIGN, length, real_part(b, head));
    Value *divisor = plus(b, head, convert_to(b, length, type_of(head)));
    Value *factor = replaced(b, reciprocal(b, divisor), is_clear, 0);
    FOR_RANGE (b, i, after(b, r->first), r->end)
        store(b, product(b, element(b, r, i), factor), r->v, VALUES(i));
    store(b, like(b, head, 1), r->v, VALUES(r->first));
    r->scale = replaced(b, over_real(b, divisor, length), is_clear, 0);
    r->image = arith_select(b, is_clear, real_part(b, given), negated(b, times(b, length, unit)));
}

Reflector new_reflector(Matrix a) {
    Mixed length = mixed_from(greater(a.b, height_of(a), width_of(a)));
    return (Reflector){.v = new_line(a.b, a.buffers, length),
                       .sums = new_line(a.b, a.buffers, length)};
}

static void take_column(Matrix a, Reflector *r, Value *first, Value *k) {
    r->first = first;
    r->end = height_of(a);
    FOR_RANGE (a.b, i, first, r->end)
        store(a.b, get(a, i, k), r->v, VALUES(i));
}

void clear_column(Matrix a, Reflector *r, Value *first, Value *k) {
    Builder *b = a.b;
    take_column(a, r, first, k);
    make_reflector(a, r);
    FOR_RANGE (b, i, first, r->end)
        set(a, i, k, element(b, r, i));
    set(a, first, k, convert_to(b, r->image, type_of(r->scale)));
    reflect_columns(a, r, after(b, k));
}

void clear_row(Matrix a, Reflector *r, Value *k, Value *first) {
    r->first = first;
    r->end = width_of(a);
    FOR_RANGE (a.b, j, first, r->end)
        store(a.b, conjugate(a.b, get(a, k, j)), r->v, VALUES(j));
    make_reflector(a, r);
    reflect_rows(a, r, after(a.b, k));
}

void recall_column(Matrix a, Reflector *r, Value *k, Value *scale) {
    take_column(a, r, k, k);
    store(a.b, like(a.b, scale, 1), r->v, VALUES(k));
    r->scale = scale;
}

void reflect_columns(Matrix a, const Reflector *r, Value *column) {
    Builder *b = a.b;
    FOR_RANGE (b, i, r->first, r->end)
        weigh(a, i, negated(b, conjugate(b, product(b, r->scale, element(b, r, i)))));
    FOR_RANGE (b, j, column, width_of(a))
        store(b, less_weighted(a, like(b, r->scale, 0), r->first, r->end, j), r->sums, VALUES(j));
    FOR_RANGE (b, i, r->first, r->end) {
        Value *x = element(b, r, i);
        FOR_RANGE (b, j, column, width_of(a))
            set(a, i, j, less_product(b, get(a, i, j), x, load(b, r->sums, VALUES(j))));
    }
}

void reflect_rows(Matrix a, const Reflector *r, Value *row) {
    Builder *b = a.b;
    FOR_RANGE (b, i, row, height_of(a))
        store(b, product(b, r->scale, sum_of_products(a, r, i)), r->sums, VALUES(i));
    FOR_RANGE (b, i, row, height_of(a)) {
        Value *sum = load(b, r->sums, VALUES(i));
        FOR_RANGE (b, j, r->first, r->end)
            set(a, i, j, less_product(b, get(a, i, j), sum, conjugate(b, element(b, r, j))));
    }
}
