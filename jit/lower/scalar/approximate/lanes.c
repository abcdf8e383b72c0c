#include "jit/lower/scalar/approximate/lanes.h"

#include "jit/fences.h"

Lanes lanes_of(Lowering *l, LLVMTypeRef type) {
    bool is_f64 = lane_type(type) == l->f64;
    return (Lanes){
        .l = l,
        .b = l->builder,
        .type = type,
        .coefficients = is_f64 ? &f64_coefficients : &f32_coefficients,
        .is_f64 = is_f64,
        .fraction_bits = (int)fraction_bits(is_f64 ? FLOAT_F64 : FLOAT_F32),
        .bias = is_f64 ? 1023 : 127,
        .has_fma = l->options->cpu.target.has_fma,
        .is_native =
            fills_native_registers(&l->options->cpu, count_lanes(type) * (is_f64 ? 64 : 32)),
    };
}

Real multiply_add(Lanes *m, Real a, Real b, Real c) {
    if (m->is_quiet)
        return native_quiet_fma(m, a, b, c);
    return m->has_fma ? intrinsic(m->l, "llvm.fma", ARGS(a, b, c)) : sum(m, product(m, a, b), c);
}

Real at_most(Lanes *m, Real a, double limit) {
    if (m->l->options->cpu.has_nan_minmax)
        return intrinsic(m->l, "llvm.minimum", ARGS(a, number(m, limit)));
    return where(m, is(m, a, LLVMRealOGT, limit), build_fence(m->b, number(m, limit)), a);
}

Real at_least(Lanes *m, Real a, double limit) {
    if (m->l->options->cpu.has_nan_minmax)
        return intrinsic(m->l, "llvm.maximum", ARGS(a, number(m, limit)));
    return where(m, is(m, a, LLVMRealOLT, limit), build_fence(m->b, number(m, limit)), a);
}

Real one_where(Lanes *m, Mask mask, Real a) {
    return where(m, mask, build_fence(m->b, number(m, 1)), a);
}

Real mended_where(Lanes *m, Mask mask, Real result, LaneWork work, Args args, const void *data) {
    Lowering *l = m->l;
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(m->b), new_block(l)}, done = new_block(l);
    LLVMBuildCondBr(m->b,
                    intrinsic(l, "llvm.expect", ARGS(any_lane(l, mask), const_int(l, l->i1, 0))),
                    from[1], done);
    LLVMPositionBuilderAtEnd(m->b, from[1]);
    Real mended = where(m, mask, in_pieces(l, 1, work, args, data), result);
    from[1] = LLVMGetInsertBlock(m->b);
    LLVMBuildBr(m->b, done);
    LLVMPositionBuilderAtEnd(m->b, done);
    Real either = LLVMBuildPhi(m->b, m->type, "");
    LLVMAddIncoming(either, ARGS(result, mended).items, from, 2);
    return either;
}

/* Every `stride`th coefficient from `first`, in powers[0]. A long chain of dependent steps would
 * leave the CPU waiting, so it is halved into its even and odd terms, in the next power. */
static Real strided_terms(Lanes *m, Series series, size_t first, size_t stride, Real *powers) {
    enum { LONGEST_CHAIN = 6 };
    size_t count = (series.count - first + stride - 1) / stride;
    if (count > LONGEST_CHAIN) {
        if (!powers[1])
            powers[1] = product(m, powers[0], powers[0]);
        Real odd = strided_terms(m, series, first + stride, 2 * stride, powers + 1);
        return multiply_add(m, odd, powers[0],
                            strided_terms(m, series, first, 2 * stride, powers + 1));
    }
    Real total = number(m, series.items[first + --count * stride]);
    while (count-- > 0)
        total = multiply_add(m, total, powers[0], number(m, series.items[first + count * stride]));
    return total;
}

Real polynomial(Lanes *m, Series series, Real x) {
    Real powers[4] = {x};
    /* The greatest term is added last and once, which keeps the rounding errors of the rest small.
     */
    return multiply_add(m, strided_terms(m, series, 1, 1, powers), x, number(m, series.items[0]));
}

Real linear_plus_series(Lanes *m, Series series, Real x) {
    Real square = product(m, x, x);
    return multiply_add(m, polynomial(m, series, x), square, x);
}

Real odd_series(Lanes *m, Series series, Real x) {
    Real square = product(m, x, x), cube = product(m, square, x);
    return multiply_add(m, polynomial(m, series, square), cube, x);
}

Precise exact_sum(Lanes *m, Real a, Real b) {
    Real high = sum(m, a, b);
    return (Precise){high, sum(m, difference(m, a, high), b)};
}

/* Into two numbers of half as many bits. */
static Precise halves(Lanes *m, Real a) {
    Real spread = times(m, a, ldexp(1, m->fraction_bits / 2 + 1) + 1);
    Real high = difference(m, spread, difference(m, spread, a));
    return (Precise){high, difference(m, a, high)};
}

Precise exact_product(Lanes *m, Real a, Real b) {
    Real high = product(m, a, b), low = negated(m, high);
    if (m->has_fma)
        return (Precise){high, multiply_add(m, a, b, low)};
    Precise x = halves(m, a), y = halves(m, b);
    low = multiply_add(m, x.high, y.high, low);
    low = multiply_add(m, x.high, y.low, low);
    low = multiply_add(m, x.low, y.high, low);
    return (Precise){high, multiply_add(m, x.low, y.low, low)};
}

/* Adds a half, in a sum so large that it has only a few bits of fraction, and clears those. */
static Whole nearest_whole_by_bits(Lanes *m, Real x, double factor, int offset) {
    enum { KEPT = 10 };
    double shift = ldexp(1.5, m->fraction_bits - KEPT) + offset;
    LLVMValueRef bits = bits_of(m->l, times_plus(m, x, factor, number(m, shift + 0.5)));
    Real shifted = from_bits(m, LLVMBuildAnd(m->b, bits, int_like(m->l, bits, -(1 << KEPT)), ""));
    return (Whole){plus(m, shifted, -shift),
                   LLVMBuildLShr(m->b, bits, int_like(m->l, bits, KEPT), "")};
}

Whole nearest_whole(Lanes *m, Real x, double factor, int offset) {
    if (!m->l->options->cpu.has_rounding)
        return nearest_whole_by_bits(m, x, factor, offset);
    double shift = ldexp(1.5, m->fraction_bits) + offset; /* leaves no bit for a fraction */
    Real scaled = m->is_quiet ? times_plus(m, x, factor, number(m, -0.0)) : times(m, x, factor);
    Real whole = intrinsic(m->l, "llvm.roundeven", ARGS(scaled));
    return (Whole){whole, bits_of(m->l, plus(m, whole, shift))};
}

Real reduce(Lanes *m, Real x, Real n, Series pieces) {
    for (size_t i = 0; i < pieces.count; i++)
        x = times_plus(m, n, -pieces.items[i], x);
    return x;
}

Real power_of_two(Lanes *m, LLVMValueRef bits) {
    return from_bits(m, LLVMBuildShl(m->b, bits, int_like(m->l, bits, m->fraction_bits), ""));
}

Real scale(Lanes *m, Real x, Whole n) {
    if (m->is_native)
        return native_scale(m, x, n.value);
    LLVMValueRef half = LLVMBuildLShr(m->b, n.bits, int_like(m->l, n.bits, 1), "");
    x = product(m, x, power_of_two(m, half));
    return product(m, x, power_of_two(m, LLVMBuildSub(m->b, n.bits, half, "")));
}

/* The result has a use only if `x` is positive and finite. */
static FloatParts split_finite(Lanes *m, Real x) {
    Lowering *l = m->l;
    double unit = ldexp(1, m->fraction_bits), shift = unit + m->bias;
    /* Makes a subnormal normal. Were the other factor 1, LLVM might scale every lane up and choose
     * afterwards, which overflows. */
    Mask is_small = is(m, magnitude(m, x), LLVMRealOLT, 1);
    Real factor = where(m, is_small, number(m, unit), build_fence(m->b, number(m, 0.5)));
    LLVMValueRef bits = bits_of(l, product(m, x, factor));
    /* Adding half of the fraction's range carries into the exponent from 3/2 up. */
    bits = LLVMBuildAdd(m->b, bits, int_like(l, bits, (Int128)unit / 2), "");
    LLVMValueRef fraction = LLVMBuildAnd(m->b, bits, int_like(l, bits, (Int128)unit - 1), "");
    LLVMValueRef field = LLVMBuildLShr(m->b, bits, int_like(l, bits, m->fraction_bits), "");
    Real shifted = from_bits(m, LLVMBuildOr(m->b, field, bits_of(l, number(m, unit)), ""));
    Real mantissa = from_bits(m, LLVMBuildAdd(m->b, fraction, bits_of(l, number(m, 0.75)), ""));
    Real excess = where(m, is_small, number(m, shift + m->fraction_bits), number(m, shift - 1));
    return (FloatParts){mantissa, difference(m, shifted, excess)};
}

FloatParts split_float(Lanes *m, Real x) {
    if (m->is_native)
        return native_split(m, x);
    FloatParts split = split_finite(m, x);
    Real beyond = where(m, is(m, x, LLVMRealOEQ, 0), number(m, -INFINITY), number(m, -NAN));
    split.exponent = where(m, is(m, x, LLVMRealOLT, INFINITY), split.exponent, x);
    split.exponent = where(m, is(m, x, LLVMRealOLE, 0), beyond, split.exponent);
    return split;
}
