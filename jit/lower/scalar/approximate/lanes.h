/* The arithmetic that the inline math functions are written in. It builds LLVM IR, with no fastmath
 * flags, on values of one type: f32, f64 or a vector of either.
 *
 * The functions run in their caller's rounding mode, and perhaps with exceptions unmasked. So no
 * step counts on rounding to nearest, and a lane whose result will be replaced is first given an
 * argument that raises nothing. */
#pragma once

#include "jit/lower/scalar/approximate/coefficients.h"
#include "jit/lower/scalar/numbers.h"

#include <math.h>

typedef LLVMValueRef Real;
typedef LLVMValueRef Mask;

typedef struct Lanes {
    Lowering *l;
    LLVMBuilderRef b;
    LLVMTypeRef type;
    const Coefficients *coefficients;
    bool is_f64;
    int fraction_bits, bias;
    bool has_fma;
    bool is_native; /* the functions of avx512.c apply */
    bool is_quiet;  /* multiply_add is native_quiet_fma */
} Lanes;

Lanes lanes_of(Lowering *l, LLVMTypeRef type);

static inline Real number(Lanes *m, double value) { return const_float(m->l, m->type, value); }
static inline Real sum(Lanes *m, Real a, Real b) { return LLVMBuildFAdd(m->b, a, b, ""); }
static inline Real difference(Lanes *m, Real a, Real b) { return LLVMBuildFSub(m->b, a, b, ""); }
static inline Real product(Lanes *m, Real a, Real b) { return LLVMBuildFMul(m->b, a, b, ""); }
static inline Real quotient(Lanes *m, Real a, Real b) { return LLVMBuildFDiv(m->b, a, b, ""); }
static inline Real negated(Lanes *m, Real a) { return LLVMBuildFNeg(m->b, a, ""); }
static inline Real plus(Lanes *m, Real a, double b) { return sum(m, a, number(m, b)); }
static inline Real times(Lanes *m, Real a, double b) { return product(m, a, number(m, b)); }
static inline Real magnitude(Lanes *m, Real a) { return intrinsic(m->l, "llvm.fabs", ARGS(a)); }
static inline Real square_root(Lanes *m, Real a) { return intrinsic(m->l, "llvm.sqrt", ARGS(a)); }
static inline Real with_sign_of(Lanes *m, Real a, Real sign) {
    return intrinsic(m->l, "llvm.copysign", ARGS(a, sign));
}
static inline Mask is(Lanes *m, Real a, LLVMRealPredicate predicate, double b) {
    return LLVMBuildFCmp(m->b, predicate, a, number(m, b), "");
}
static inline Real where(Lanes *m, Mask mask, Real a, Real b) { return choose(m->l, mask, a, b); }
static inline Real from_bits(Lanes *m, LLVMValueRef bits) {
    return LLVMBuildBitCast(m->b, bits, m->type, "");
}

/* a b + c, fused if the CPU can. */
Real multiply_add(Lanes *m, Real a, Real b, Real c);
static inline Real times_plus(Lanes *m, Real a, double b, Real c) {
    return multiply_add(m, a, number(m, b), c);
}
/* Both keep a NaN. */
Real at_most(Lanes *m, Real a, double limit);
Real at_least(Lanes *m, Real a, double limit);
/* `a`, or 1 where `mask` holds. LLVM cannot move what uses this to before the choice. */
Real one_where(Lanes *m, Mask mask, Real a);
/* `result`, but where `mask` holds, which is seldom, what `work` makes of that lane of `args`. */
Real mended_where(Lanes *m, Mask mask, Real result, LaneWork work, Args args, const void *data);

Real polynomial(Lanes *m, Series series, Real x);
/* x + x^2 P(x), and x + x^3 P(x^2). */
Real linear_plus_series(Lanes *m, Series series, Real x);
Real odd_series(Lanes *m, Series series, Real x);

/* A number in twice the precision: the sum of the two. */
typedef struct Precise {
    Real high, low;
} Precise;

/* `a` is zero or has an exponent no less than `b`'s. */
Precise exact_sum(Lanes *m, Real a, Real b);
Precise exact_product(Lanes *m, Real a, Real b);

typedef struct Whole {
    Real value;
    LLVMValueRef bits; /* whose lowest are the value plus the offset, as an integer */
} Whole;

/* The whole number nearest x times `factor`, in any rounding mode. It must be below 2^12 in
 * f32, or 2^22 if the CPU has FMA or the type is f64. */
Whole nearest_whole(Lanes *m, Real x, double factor, int offset);
/* x minus n times the constant that `pieces` add up to. */
Real reduce(Lanes *m, Real x, Real n, Series pieces);
/* The normal float whose exponent field is in the lowest of `bits`. */
Real power_of_two(Lanes *m, LLVMValueRef bits);
/* x 2^n, rounded once. `n` has an offset of twice the bias, which also bounds it. */
Real scale(Lanes *m, Real x, Whole n);

/* x = mantissa 2^exponent, with the mantissa in [3/4, 3/2). The exponent is -inf for a zero and
 * +inf for infinity. For a negative x or a NaN, one of the two is NaN. */
typedef struct FloatParts {
    Real mantissa, exponent;
} FloatParts;

FloatParts split_float(Lanes *m, Real x);

/* One instruction for each register. They give the same bits as the portable code. */
bool fills_native_registers(const Cpu *cpu, size_t bits);
Real native_scale(Lanes *m, Real x, Real n);
FloatParts native_split(Lanes *m, Real x);
/* Rounds to nearest in any mode, and raises no exception. */
Real native_quiet_fma(Lanes *m, Real a, Real b, Real c);
/* +0 is greater than -0. It ignores a NaN. */
Real native_maximum(Lanes *m, Real x, Real y);
/* x, brought within +-limit; the limit for a NaN. */
Real native_confine(Lanes *m, Real x, double limit);
