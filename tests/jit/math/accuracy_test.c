/* The math functions against libm's long double ones, over their whole range and special values, in
 * each rounding mode, and the exceptions that they raise against those that libm raises.
 * KILN_MATH_SAMPLES sets how many random arguments each gets, and has the worst errors printed. */
#include "dialects/core/support/base.h"
#include "tests/support/numbers.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 1 << 13, MAX_ULP = 4, MAX_DIRECTED_ULP = 8 };
enum { SERIOUS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

static long double reciprocal_root(long double x) { return 1 / sqrtl(x); }

typedef struct Function {
    const char *op;
    long double (*unary)(long double);
    double reach; /* of the arguments that are neither tiny nor huge */
    long double (*binary)(long double, long double);
} Function;

static const Function functions[] = {
    {"acos", acosl, 1, NULL},    {"acosh", acoshl, 4, NULL},
    {"asin", asinl, 1, NULL},    {"asinh", asinhl, 4, NULL},
    {"atan", atanl, 4, NULL},    {"atanh", atanhl, 1, NULL},
    {"cbrt", cbrtl, 8, NULL},    {"cos", cosl, 4e6, NULL},
    {"cosh", coshl, 712, NULL},  {"erf", erfl, 7, NULL},
    {"erfc", erfcl, 28, NULL},   {"exp", expl, 750, NULL},
    {"exp2", exp2l, 1080, NULL}, {"expm1", expm1l, 712, NULL},
    {"log", logl, 4, NULL},      {"log10", log10l, 4, NULL},
    {"log1p", log1pl, 4, NULL},  {"log2", log2l, 4, NULL},
    {"round", roundl, 4, NULL},  {"rsqrt", reciprocal_root, 4, NULL},
    {"sin", sinl, 4e6, NULL},    {"sinh", sinhl, 712, NULL},
    {"tan", tanl, 4e6, NULL},    {"tanh", tanhl, 24, NULL},
    {"atan2", NULL, 4, atan2l},  {"powf", NULL, 4, powl},
};

/* Each comes with either sign. */
static const double specials[] = {
    0,
    DBL_TRUE_MIN,
    DBL_MIN,
    FLT_TRUE_MIN,
    FLT_MIN,
    0.5,
    1 - DBL_EPSILON / 2,
    1 - FLT_EPSILON / 2,
    1,
    1 + DBL_EPSILON,
    1 + FLT_EPSILON,
    1.5,
    2,
    3,
    88.72283,
    89.4159,
    103.97,
    709.78,
    710.475,
    745.13,
    0x1p24 - 1,
    0x1p53 - 1,
    FLT_MAX,
    DBL_MAX,
    INFINITY,
    NAN,
};

typedef struct Trial {
    const Function *function;
    bool is_f64;
    const char *cpu;
    int opt_level;
    double x[BATCH], y[BATCH];
    long double exact[BATCH];
    int mode;
    double worst[2]; /* when rounding to nearest, and otherwise */
} Trial;

static double special(size_t i) { return (i % 2 ? -1 : 1) * specials[i / 2 % COUNT_OF(specials)]; }

static double uniform(uint64_t *seed) { return (double)(int64_t)next_random(seed) * 0x1p-63; }

static double any_float(const Trial *trial, uint64_t *seed) {
    union {
        uint64_t bits;
        double f64;
        float f32;
    } any = {next_random(seed)};
    double value = trial->is_f64 ? any.f64 : any.f32;
    return isnan(value) ? NAN : value; /* the reference would never see a signalling one */
}

static double random_argument(const Trial *trial, uint64_t *seed) {
    double wide = ldexp(uniform(seed) * trial->function->reach, -(int)(next_random(seed) % 12));
    switch (next_random(seed) % 8) {
    case 0:
        return any_float(trial, seed);
    case 1:
        return 1 + ldexp(uniform(seed), -(int)(next_random(seed) % 40));
    case 2:
        return (double)(roundl(wide) * M_PI_2l);
    case 3:
    case 4:
        return 2 * uniform(seed);
    default:
        return wide;
    }
}

static void choose_arguments(Trial *trial, bool with_specials, uint64_t *seed) {
    const size_t signed_specials = 2 * COUNT_OF(specials);
    for (size_t i = 0; i < BATCH; i++) {
        bool is_special =
            with_specials && i < signed_specials * (trial->function->binary ? signed_specials : 1);
        double x = is_special ? special(i) : random_argument(trial, seed);
        double y = is_special ? special(i / signed_specials) : random_argument(trial, seed);
        if (!is_special && trial->function->binary == powl &&
            i % 2) /* spread the powers over the range */
            y = uniform(seed) * (trial->is_f64 ? 1080 : 152) / log2(fabs(x));
        trial->x[i] = trial->is_f64 ? x : (float)x;
        trial->y[i] = trial->is_f64 ? y : (float)y;
    }
}

static double error_in_ulp(const Trial *trial, double got, long double exact) {
    double nearest = trial->is_f64 ? (double)exact : (float)exact;
    if (isnan(got) || isnan(nearest))
        return isnan(got) && isnan(nearest) ? 0 : INFINITY;
    bool is_directed = trial->mode != FE_TONEAREST;
    if (got == 0 && exact == 0 && trial->mode == FE_DOWNWARD) /* where 1 - 1 is -0 */
        return 0;
    if (!signbit(got) != !signbit(nearest) || (exact == 0 && got != 0 && !is_directed))
        return INFINITY;
    if (got == nearest && (isinf(got) || exact == 0))
        return 0;
    if (is_directed && isinf(nearest) && !isinf(exact)) /* may stop at the greatest */
        exact = copysignl(trial->is_f64 ? DBL_MAX : FLT_MAX, exact);
    /* Infinity counts as the float after the greatest. */
    long double value =
        isinf(got) ? copysignl(ldexpl(1, trial->is_f64 ? DBL_MAX_EXP : FLT_MAX_EXP), got) : got;
    int exponent = (int)max_i64(ilogbl(exact) + 1LL, trial->is_f64 ? DBL_MIN_EXP : FLT_MIN_EXP);
    return (double)ldexpl(fabsl(value - exact),
                          (trial->is_f64 ? DBL_MANT_DIG : FLT_MANT_DIG) - exponent);
}

/* Applies the op to f64 arrays, `lanes` at a time; to scalars if that is 1. */
static void write_kernel(FILE *text, const Trial *trial, const char *name, int lanes) {
    char wide[32] = "f64", type[32];
    snprintf(type, sizeof type, lanes > 1 ? "vector<%2$dxf%1$d>" : "f%1$d", trial->is_f64 ? 64 : 32,
             lanes);
    if (lanes > 1)
        snprintf(wide, sizeof wide, "vector<%dxf64>", lanes);
    const char *access = lanes > 1 ? "vector" : "memref", *comma = lanes > 1 ? ", " : "",
               *piece = lanes > 1 ? wide : "";
    fprintf(text,
            "func.func @%s(%%x: !array, %%y: !array, %%out: !array) {\n"
            "affine.for %%i = 0 to %d step %d {\n",
            name, BATCH, lanes);
    for (const char *input = "xy"; *input; input++)
        fprintf(text, "%%%c0 = %s.load %%%c[%%i] : !array%s%s\n%%%c1 = arith.%s %%%c0 : %s to %s\n",
                *input, access, *input, comma, piece, *input, trial->is_f64 ? "bitcast" : "truncf",
                *input, wide, type);
    fprintf(text,
            "%%r0 = math.%s %%x1%s : %s\n%%r1 = arith.%s %%r0 : %s to %s\n"
            "%s.store %%r1, %%out[%%i] : !array%s%s\n}\nreturn\n}\n",
            trial->function->op, trial->function->binary ? ", %y1" : "", type,
            trial->is_f64 ? "bitcast" : "extf", type, wide, access, comma, piece);
}

static void apply(kiln_module *module, const char *name, Trial *trial, double *out) {
    kiln_function *function;
    const int64_t size = BATCH;
    kiln_value arguments[] = {kiln_array(KILN_F64, trial->x, 1, &size),
                              kiln_array(KILN_F64, trial->y, 1, &size),
                              kiln_array(KILN_F64, out, 1, &size)};
    must_succeed(kiln_lookup(module, name, &function));
    fesetround(trial->mode);
    kiln_error *error = kiln_call(function, arguments, COUNT_OF(arguments), NULL, 0);
    fesetround(FE_TONEAREST);
    must_succeed(error);
}

static void check_values(Trial *trial, kiln_module *module) {
    static double by_vector[BATCH], by_scalar[BATCH];
    bool is_directed = trial->mode != FE_TONEAREST;
    apply(module, "vectors", trial, by_vector);
    apply(module, "scalars", trial, by_scalar);
    for (size_t i = 0; i < BATCH; i++) {
        double got = by_vector[i], error = error_in_ulp(trial, got, trial->exact[i]);
        bool agrees = isnan(got) ? isnan(by_scalar[i])
                                 : got == by_scalar[i] && signbit(got) == signbit(by_scalar[i]);
        if (!agrees)
            error = fmax(error, error_in_ulp(trial, by_scalar[i], trial->exact[i]));
        trial->worst[is_directed] = fmax(trial->worst[is_directed], error);
        if (is_directed ? error <= MAX_DIRECTED_ULP : error <= MAX_ULP && agrees)
            continue;
        cr_expect_fail("f%d %s(%a, %a) is %a in mode %#x, %.2f ulp out; as a scalar it is %a",
                       trial->is_f64 ? 64 : 32, trial->function->op, trial->x[i], trial->y[i], got,
                       trial->mode, error, by_scalar[i]);
        return;
    }
}

/* Fills in the exact result, and returns what C's function raises on the way to it. */
static int evaluate(Trial *trial, size_t i) {
    const Function *function = trial->function;
    double x = trial->x[i], y = trial->y[i];
    long double exact = function->unary ? function->unary(x) : function->binary(x, y);
    bool is_finite = isfinite(x) && (function->unary || isfinite(y));
    trial->exact[i] = exact;
    if (isnan(exact) || isnan(x) || (function->binary && isnan(y)))
        return FE_INVALID;
    if (!isinf(trial->is_f64 ? (double)exact : (float)exact))
        return 0;
    bool is_pole = x == 0 || fabs(x) == 1;
    if (is_pole || !is_finite)
        return is_pole ? FE_DIVBYZERO : 0;
    trial->exact[i] = fmaxl(-LDBL_MAX, fminl(exact, LDBL_MAX));
    return FE_OVERFLOW;
}

/* Runs the arguments that may raise just `allowed`, with a harmless one in place of the others. */
static void check_exceptions(const Trial *trial, kiln_module *module, const int *raises,
                             int allowed) {
    static Trial chosen;
    static double out[BATCH];
    double harmless = trial->function->unary == acoshl ? 2 : 0.5;
    for (size_t i = 0; i < BATCH; i++) {
        chosen.x[i] = raises[i] == allowed ? trial->x[i] : harmless;
        chosen.y[i] = raises[i] == allowed ? trial->y[i] : harmless;
    }
    chosen.mode = FE_TONEAREST;
    feclearexcept(SERIOUS);
    apply(module, "vectors", &chosen, out);
    apply(module, "scalars", &chosen, out);
    int raised = fetestexcept(SERIOUS & ~allowed);
    cr_expect_eq(raised, 0, "f%d %s raises %#x where C raises %#x", trial->is_f64 ? 64 : 32,
                 trial->function->op, raised, allowed);
}

static void check_batch(Trial *trial, kiln_module *module) {
    static const int exceptions[] = {0, FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW};
    static int raises[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        raises[i] = evaluate(trial, i);
    /* The quick path is the C library's own code. */
    for (size_t i = 0; i < (trial->opt_level ? COUNT_OF(modes) : 1); i++) {
        trial->mode = modes[i];
        check_values(trial, module);
    }
    for (size_t i = 0; trial->opt_level && i < COUNT_OF(exceptions); i++)
        check_exceptions(trial, module, raises, exceptions[i]);
}

static void run_trial(kiln_engine *engine, Trial *trial, size_t samples) {
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    fprintf(stream, "!array = memref<%dxf64>\n", BATCH);
    write_kernel(stream, trial, "vectors", trial->is_f64 ? 8 : 16);
    write_kernel(stream, trial, "scalars", 1);
    fclose(stream);
    kiln_module *module = load_for_cpu(engine, text, trial->cpu, trial->opt_level);
    free(text);
    uint64_t seed = 1;
    for (size_t done = 0; done < samples; done += BATCH) {
        choose_arguments(trial, done == 0, &seed);
        check_batch(trial, module);
    }
}

static void check_functions(const char *cpu, int opt_level) {
    static Trial trial;
    const char *samples = getenv("KILN_MATH_SAMPLES");
    kiln_engine *engine;
    must_succeed(kiln_engine_create(NULL, &engine));
    for (size_t i = 0; i < 2 * COUNT_OF(functions); i++) {
        trial = (Trial){
            .function = &functions[i / 2], .is_f64 = i % 2, .cpu = cpu, .opt_level = opt_level};
        run_trial(engine, &trial, samples ? strtoull(samples, NULL, 10) : BATCH);
        if (samples)
            printf("%s -O%d %s f%d %.2f %.2f\n", cpu ? cpu : "host", opt_level, trial.function->op,
                   trial.is_f64 ? 64 : 32, trial.worst[0], trial.worst[1]);
    }
    fflush(stdout);
    kiln_engine_destroy(engine);
}

Test(math, is_within_4_ulp_on_the_host) { check_functions(NULL, 2); }
Test(math, is_within_4_ulp_on_the_quick_path) { check_functions(NULL, 0); }

#ifdef __x86_64__
Test(math, is_within_4_ulp_without_fma) { check_functions("x86-64", 2); }

Test(math, is_within_4_ulp_with_avx2) {
    if (!__builtin_cpu_supports("x86-64-v3"))
        cr_skip_test("the host has no AVX2");
    check_functions("x86-64-v3", 2);
}
#endif
