/* The math functions against libm's long double ones, over their whole range and special values.
 * KILN_MATH_SAMPLES sets how many random arguments each gets, and has the worst errors printed. */
#include "dialects/core/base.h"
#include "tests/support/numbers.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 1 << 13, MAX_ULP = 4 };

static long double reciprocal_root(long double x) { return 1 / sqrtl(x); }

typedef struct Function {
    const char *op;
    long double (*unary)(long double);
    double reach; /* of the arguments that are neither tiny nor huge */
    long double (*binary)(long double, long double);
} Function;

static const Function functions[] = {
    {"acos", acosl, 1, NULL},
    {"acosh", acoshl, 4, NULL},
    {"asin", asinl, 1, NULL},
    {"asinh", asinhl, 4, NULL},
    {"atan", atanl, 4, NULL},
    {"atanh", atanhl, 1, NULL},
    {"cbrt", cbrtl, 8, NULL},
    {"cos", cosl, 4e6, NULL},
    {"cosh", coshl, 712, NULL},
    {"erf", erfl, 7, NULL},
    {"erfc", erfcl, 28, NULL},
    {"exp", expl, 750, NULL},
    {"exp2", exp2l, 1080, NULL},
    {"expm1", expm1l, 712, NULL},
    {"log", logl, 4, NULL},
    {"log10", log10l, 4, NULL},
    {"log1p", log1pl, 4, NULL},
    {"log2", log2l, 4, NULL},
    {"rsqrt", reciprocal_root, 4, NULL},
    {"sin", sinl, 4e6, NULL},
    {"sinh", sinhl, 712, NULL},
    {"tan", tanl, 4e6, NULL},
    {"tanh", tanhl, 24, NULL},
    {"atan2", NULL, 4, atan2l},
    {"powf", NULL, 4, powl},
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
    double worst;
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
    if (!signbit(got) != !signbit(nearest) || (exact == 0 && got != 0))
        return INFINITY;
    if (got == nearest && (isinf(got) || exact == 0))
        return 0;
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
    must_succeed(kiln_call(function, arguments, COUNT_OF(arguments), NULL, 0));
}

static void check_batch(Trial *trial, kiln_module *module) {
    static double by_vector[BATCH], by_scalar[BATCH];
    const Function *function = trial->function;
    apply(module, "vectors", trial, by_vector);
    apply(module, "scalars", trial, by_scalar);
    for (size_t i = 0; i < BATCH; i++) {
        double x = trial->x[i], y = trial->y[i], got = by_vector[i];
        double error =
            error_in_ulp(trial, got, function->unary ? function->unary(x) : function->binary(x, y));
        bool agrees = isnan(got) ? isnan(by_scalar[i])
                                 : got == by_scalar[i] && signbit(got) == signbit(by_scalar[i]);
        trial->worst = fmax(trial->worst, error);
        if (error <= MAX_ULP && agrees)
            continue;
        cr_expect_fail("f%d %s(%a, %a) is %a, %.2f ulp out; as a scalar it is %a",
                       trial->is_f64 ? 64 : 32, function->op, x, y, got, error, by_scalar[i]);
        return;
    }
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
    trial->worst = 0;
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
            printf("%s -O%d %s f%d %.2f\n", cpu ? cpu : "host", opt_level, trial.function->op,
                   trial.is_f64 ? 64 : 32, trial.worst);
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
