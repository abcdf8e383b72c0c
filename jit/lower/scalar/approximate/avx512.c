/* The instructions that take floats apart and put them together, for a CPU whose row in the table
 * has `has_avx512`. LLVM has no portable name for them. */
#include "jit/lower/scalar/approximate/lanes.h"

enum { REGISTER_BITS = 512, MAX_REGISTERS = 8, CURRENT_ROUNDING = 4, NEAREST_AND_QUIET = 8 };

bool fills_native_registers(const Cpu *cpu, size_t bits) {
    return cpu->has_avx512 && bits >= REGISTER_BITS && bits <= MAX_REGISTERS * REGISTER_BITS &&
           (bits & (bits - 1)) == 0;
}

static Real shuffle_run(Lowering *l, Real a, Real b, size_t first, size_t count) {
    LLVMValueRef *positions = NEW_ARRAY(l->arena, LLVMValueRef, count);
    for (size_t i = 0; i < count; i++)
        positions[i] = const_i32(l, (int32_t)(first + i));
    return LLVMBuildShuffleVector(l->builder, a, b, LLVMConstVector(positions, count), "");
}

/* Calls an intrinsic for each register of those arguments that are vectors. The first is one. */
static Real by_register(Lanes *m, const char *instruction, Args args) {
    Lowering *l = m->l;
    size_t lanes = count_lanes(LLVMTypeOf(args.items[0])), half = lanes / 2;
    if (lanes * (m->is_f64 ? 64 : 32) == REGISTER_BITS) {
        const char *name = arena_printf(l->arena, "llvm.x86.avx512.%s.%s.512", instruction,
                                        m->is_f64 ? "pd" : "ps");
        return call_intrinsic(l, name, NO_OVERLOADS, args);
    }
    Real parts[2];
    for (size_t i = 0; i < 2; i++) {
        Args part = {NEW_ARRAY(l->arena, LLVMValueRef, args.count), args.count};
        for (size_t j = 0; j < args.count; j++) {
            LLVMValueRef whole = args.items[j];
            bool is_split = count_lanes(LLVMTypeOf(whole)) == lanes;
            part.items[j] = is_split ? shuffle_run(l, whole, whole, i * half, half) : whole;
        }
        parts[i] = by_register(m, instruction, part);
    }
    return shuffle_run(l, parts[0], parts[1], 0, lanes);
}

/* `y` and `control` are NULL for an instruction that has none. */
static Real run(Lanes *m, const char *instruction, Real x, Real y, LLVMValueRef control) {
    Lowering *l = m->l;
    LLVMValueRef all_lanes = const_int(l, m->is_f64 ? l->i8 : l->i16, -1);
    Args args = ARGS(x, y, control, LLVMConstNull(LLVMTypeOf(x)), all_lanes,
                     const_i32(l, CURRENT_ROUNDING));
    size_t given = 0;
    for (size_t i = 0; i < args.count; i++)
        if (args.items[i])
            args.items[given++] = args.items[i];
    return by_register(m, arena_printf(l->arena, "mask.%s", instruction),
                       (Args){args.items, given});
}

Real native_quiet_fma(Lanes *m, Real a, Real b, Real c) {
    return by_register(m, "vfmadd", ARGS(a, b, c, const_i32(m->l, NEAREST_AND_QUIET)));
}

Real native_scale(Lanes *m, Real x, Real n) { return run(m, "scalef", x, n, NULL); }

FloatParts native_split(Lanes *m, Real x) {
    enum { FROM_THREE_QUARTERS = 3, POSITIVE_OR_NAN = 3 << 2 };
    Real mantissa =
        run(m, "getmant", x, NULL, const_i32(m->l, FROM_THREE_QUARTERS | POSITIVE_OR_NAN));
    Real exponent = run(m, "getexp", x, NULL, NULL);
    return (FloatParts){mantissa, difference(m, exponent, run(m, "getexp", mantissa, NULL, NULL))};
}

Real native_confine(Lanes *m, Real x, double limit) {
    enum { LESSER_MAGNITUDE_WITH_FIRST_SIGN = 2 };
    return run(m, "range", x, number(m, limit), const_i32(m->l, LESSER_MAGNITUDE_WITH_FIRST_SIGN));
}

Real native_maximum(Lanes *m, Real x, Real y) {
    enum { GREATER_WITH_ITS_OWN_SIGN = 1 | 1 << 2 };
    return run(m, "range", x, y, const_i32(m->l, GREATER_WITH_ITS_OWN_SIGN));
}
