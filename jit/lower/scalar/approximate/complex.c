/* The complex functions by their textbook formulas, in f64. A lane in which a step could overflow,
 * underflow or divide by zero is marked, given harmless numbers, and left to the C library. */
#include "dialects/complex/complex.h"
#include "jit/lower/scalar/approximate/approximate.h"
#include "jit/lower/scalar/approximate/functions.h"

typedef struct Formula {
    Lanes *m;
    Real x, y, u, v; /* the operands are x + iy and u + iv */
    bool is_imaginary;
    Mask is_unusual;
} Formula;

static Real leave_where(Formula *f, Mask mask, Real a) {
    mask = LLVMBuildFreeze(f->m->b, mask, "");
    f->is_unusual = f->is_unusual ? LLVMBuildOr(f->m->b, f->is_unusual, mask, "") : mask;
    return one_where(f->m, mask, a);
}

/* Zero, or of a size whose fourth power is a normal f64, as every finite narrower float is. */
static Real moderate(Formula *f, Real a, uint32_t width) {
    Lanes *m = f->m;
    Real size = magnitude(m, a);
    Mask is_extreme = is(m, size, LLVMRealUGT, 0x1p250);
    if (width == 64) {
        Mask is_tiny =
            LLVMBuildAnd(m->b, is(m, size, LLVMRealOLT, 0x1p-250), is(m, a, LLVMRealONE, 0), "");
        is_extreme = LLVMBuildOr(m->b, is_extreme, is_tiny, "");
    }
    return leave_where(f, is_extreme, a);
}

static Real exponent(Formula *f, Real a) {
    return leave_where(f, is(f->m, magnitude(f->m, a), LLVMRealOGT, 256), a);
}
static Real nonzero(Formula *f, Real a) { return leave_where(f, is(f->m, a, LLVMRealOEQ, 0), a); }
static Real square(Lanes *m, Real a) { return product(m, a, a); }
static Real norm(Lanes *m, Real x, Real y) { return sum(m, square(m, x), square(m, y)); }
static Real modulus(Formula *f) { return square_root(f->m, nonzero(f, norm(f->m, f->x, f->y))); }

static Real absolute(Formula *f) { return square_root(f->m, norm(f->m, f->x, f->y)); }
static Real angle(Formula *f) { return inline_atan2(f->m, f->y, f->x); }
static Real sign(Formula *f) { return quotient(f->m, f->is_imaginary ? f->y : f->x, modulus(f)); }

static Real divide(Formula *f) {
    Lanes *m = f->m;
    Real top = f->is_imaginary ? difference(m, product(m, f->y, f->u), product(m, f->x, f->v))
                               : sum(m, product(m, f->x, f->u), product(m, f->y, f->v));
    return quotient(m, top, nonzero(f, norm(m, f->u, f->v)));
}

static Real root(Formula *f) {
    Lanes *m = f->m;
    Real large = square_root(m, times(m, sum(m, magnitude(m, f->x), modulus(f)), 0.5));
    Real small = quotient(m, magnitude(m, f->y), times(m, large, 2));
    Mask is_left = is(m, f->x, LLVMRealOLT, 0);
    return f->is_imaginary ? with_sign_of(m, where(m, is_left, large, small), f->y)
                           : where(m, is_left, small, large);
}

static Real reciprocal_root(Formula *f) {
    Real part = quotient(f->m, root(f), modulus(f));
    return f->is_imaginary ? difference(f->m, number(f->m, 0), part) : part;
}

static Real exponential(Formula *f) {
    Real size = inline_exp(f->m, exponent(f, f->x));
    return product(f->m, size, (f->is_imaginary ? inline_sin : inline_cos)(f->m, f->y));
}

static Real exponential_less_one(Formula *f) {
    Lanes *m = f->m;
    if (f->is_imaginary)
        return exponential(f);
    Real rise = product(m, inline_expm1(m, exponent(f, f->x)), inline_cos(m, f->y));
    return times_plus(m, square(m, inline_sin(m, times(m, f->y, 0.5))), -2, rise);
}

/* Of numbers of any sizes. */
static Precise two_sum(Lanes *m, Real a, Real b) {
    Mask is_ordered = LLVMBuildFCmp(m->b, LLVMRealOGE, magnitude(m, a), magnitude(m, b), "");
    return exact_sum(m, where(m, is_ordered, a, b), where(m, is_ordered, b, a));
}

/* Near the unit circle, all of the result is in what rounding the norm would lose. */
static Real log_of_modulus(Formula *f, Precise x) {
    Lanes *m = f->m;
    Precise xx = exact_product(m, x.high, x.high), yy = exact_product(m, f->y, f->y);
    Precise total = two_sum(m, xx.high, yy.high);
    Real rest = sum(m, total.low, sum(m, xx.low, yy.low)), size = nonzero(f, total.high);
    rest = x.low ? multiply_add(m, times(m, x.high, 2), x.low, rest) : rest;
    return times(m, sum(m, inline_log(m, size), quotient(m, rest, size)), 0.5);
}

static Real logarithm(Formula *f) {
    return f->is_imaginary ? angle(f) : log_of_modulus(f, (Precise){f->x, NULL});
}

static Real logarithm_of_one_more(Formula *f) {
    Precise x = two_sum(f->m, number(f->m, 1), f->x);
    return f->is_imaginary ? inline_atan2(f->m, f->y, x.high) : log_of_modulus(f, x);
}

/* The library multiplies for a whole power, which is exact more often. */
static Real power(Formula *f) {
    Lanes *m = f->m;
    Real fraction = difference(m, f->u, intrinsic(m->l, "llvm.trunc", ARGS(f->u)));
    nonzero(f, sum(m, magnitude(m, fraction), magnitude(m, f->v)));
    Real size = log_of_modulus(f, (Precise){f->x, NULL}), turn = angle(f);
    f->x = difference(m, product(m, f->u, size), product(m, f->v, turn));
    f->y = sum(m, product(m, f->u, turn), product(m, f->v, size));
    return exponential(f);
}

static Real circular(Formula *f, UnaryFunction *of_x) {
    Real rise = (f->is_imaginary ? inline_sinh : inline_cosh)(f->m, exponent(f, f->y));
    return product(f->m, of_x(f->m, f->x), rise);
}
static Real sine(Formula *f) { return circular(f, f->is_imaginary ? inline_cos : inline_sin); }
static Real cosine(Formula *f) {
    return f->is_imaginary ? negated(f->m, circular(f, inline_sin)) : circular(f, inline_cos);
}

static Real hyperbolic_tangent(Formula *f) {
    Lanes *m = f->m;
    Real rise = inline_sinh(m, exponent(f, f->x)), run = inline_cos(m, f->y);
    Real top = f->is_imaginary ? product(m, inline_sin(m, f->y), run)
                               : product(m, rise, square_root(m, plus(m, square(m, rise), 1)));
    return quotient(m, top, norm(m, rise, run));
}

static Real tangent(Formula *f) {
    *f = (Formula){f->m, f->y, f->x, .is_imaginary = !f->is_imaginary, .is_unusual = f->is_unusual};
    return hyperbolic_tangent(f);
}

static Real (*const formulas[])(Formula *f) = {
    [ROW(COMPLEX_ABS)] = absolute,
    [ROW(COMPLEX_ANGLE)] = angle,
    [ROW(COMPLEX_COS)] = cosine,
    [ROW(COMPLEX_DIV)] = divide,
    [ROW(COMPLEX_EXP)] = exponential,
    [ROW(COMPLEX_EXPM1)] = exponential_less_one,
    [ROW(COMPLEX_LOG)] = logarithm,
    [ROW(COMPLEX_LOG1P)] = logarithm_of_one_more,
    [ROW(COMPLEX_POW)] = power,
    [ROW(COMPLEX_RSQRT)] = reciprocal_root,
    [ROW(COMPLEX_SIGN)] = sign,
    [ROW(COMPLEX_SIN)] = sine,
    [ROW(COMPLEX_SQRT)] = root,
    [ROW(COMPLEX_TAN)] = tangent,
    [ROW(COMPLEX_TANH)] = hyperbolic_tangent,
};

LLVMValueRef approximate_complex(Lowering *l, const ComplexPart *part, Args args, LaneWork exact) {
    Lanes m = lanes_of(l, LLVMTypeOf(args.items[0]));
    Formula f = {&m, .is_imaginary = part->is_imaginary};
    Real *operands[] = {&f.x, &f.y, &f.u, &f.v};
    for (size_t i = 0; i < args.count; i++)
        *operands[i] = moderate(&f, args.items[i], part->width);
    Real result = formulas[ROW(part->code)](&f);
    return mended_where(&m, f.is_unusual, result, exact, args, part);
}
