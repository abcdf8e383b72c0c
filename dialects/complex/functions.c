#include "dialects/complex/functions.h"

#include <complex.h>
#include <math.h>

typedef double complex Complex;

static Complex exp_minus_one(Complex z) {
    double x = creal(z), y = cimag(z);
    if (!(fabs(x) < 1))
        return cexp(z) - 1;
    double half_sine = sin(y / 2);
    return __builtin_complex(expm1(x) * cos(y) - 2 * half_sine * half_sine, exp(x) * sin(y));
}

static Complex log_of_one_plus(Complex z) {
    double x = creal(z), y = cimag(z);
    if (!(cabs(z) < 0.5))
        return clog(__builtin_complex(1 + x, y));
    return __builtin_complex(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x));
}

static Complex whole_power(Complex base, int64_t exponent) {
    Complex power = 1;
    for (int64_t rest = exponent; rest; rest /= 2, base *= base)
        if (rest % 2)
            power *= base;
    return exponent < 0 ? 1 / power : power;
}

static Complex power(Complex base, Complex exponent) {
    enum { MAX_MULTIPLIED = 1 << 10 };
    double n = creal(exponent);
    if (base == 0 && n < 0)
        return __builtin_complex((double)NAN, (double)NAN);
    if (cimag(exponent) == 0 && fabs(n) <= MAX_MULTIPLIED && n == trunc(n))
        return whole_power(base, (int64_t)n);
    if (base == 0 && n > 0)
        return 0;
    return base == 1 ? 1 : cpow(base, exponent);
}

/* The modulus as upstream finds it in f32. */
static float single_modulus(float complex z) {
    float large = fmaxf(fabsf(crealf(z)), fabsf(cimagf(z)));
    float ratio = fminf(fabsf(crealf(z)), fabsf(cimagf(z))) / large;
    return isnan(ratio) || isnan(cabsf(z)) ? cabsf(z) : large * sqrtf(1 + ratio * ratio);
}

/* -i log((x + iy) / sqrt(x^2 + y^2)). Where the true result is real, the imaginary part is the
 * rounding error of the modulus alone, so that is rounded as upstream's is. */
static Complex angle_between(Complex y, Complex x, bool is_single) {
    Complex turn = (x + __builtin_complex(-cimag(y), creal(y))) / csqrt(x * x + y * y);
    return __builtin_complex(carg(turn),
                             -log(is_single ? single_modulus((float complex)turn) : cabs(turn)));
}

static Complex apply(ComplexFunction function, uint32_t width, Complex a, Complex b) {
    static Complex (*const unary[])(Complex) = {
        [FUNCTION_COS] = ccos,
        [FUNCTION_EXP] = cexp,
        [FUNCTION_EXPM1] = exp_minus_one,
        [FUNCTION_LOG] = clog,
        [FUNCTION_LOG1P] = log_of_one_plus,
        [FUNCTION_SIN] = csin,
        [FUNCTION_SQRT] = csqrt,
        [FUNCTION_TAN] = ctan,
        [FUNCTION_TANH] = ctanh,
    };
    switch (function) {
    case FUNCTION_ABS:
        return cabs(a);
    case FUNCTION_ANGLE:
        return carg(a);
    case FUNCTION_ATAN2:
        return angle_between(a, b, width == 32);
    case FUNCTION_DIV:
        return a / b;
    case FUNCTION_POW:
        return power(a, b);
    case FUNCTION_RSQRT:
        return 1 / csqrt(a);
    case FUNCTION_SIGN:
        return a == 0 ? a : a / cabs(a);
    default:
        return unary[function](a);
    }
}

ComplexFunction complex_function_of(OpCode code) {
    static const ComplexFunction functions[] = {
        [ROW(COMPLEX_ABS)] = FUNCTION_ABS,     [ROW(COMPLEX_ANGLE)] = FUNCTION_ANGLE,
        [ROW(COMPLEX_ATAN2)] = FUNCTION_ATAN2, [ROW(COMPLEX_COS)] = FUNCTION_COS,
        [ROW(COMPLEX_DIV)] = FUNCTION_DIV,     [ROW(COMPLEX_EXP)] = FUNCTION_EXP,
        [ROW(COMPLEX_EXPM1)] = FUNCTION_EXPM1, [ROW(COMPLEX_LOG)] = FUNCTION_LOG,
        [ROW(COMPLEX_LOG1P)] = FUNCTION_LOG1P, [ROW(COMPLEX_POW)] = FUNCTION_POW,
        [ROW(COMPLEX_POWI)] = FUNCTION_POW,    [ROW(COMPLEX_RSQRT)] = FUNCTION_RSQRT,
        [ROW(COMPLEX_SIGN)] = FUNCTION_SIGN,   [ROW(COMPLEX_SIN)] = FUNCTION_SIN,
        [ROW(COMPLEX_SQRT)] = FUNCTION_SQRT,   [ROW(COMPLEX_TAN)] = FUNCTION_TAN,
        [ROW(COMPLEX_TANH)] = FUNCTION_TANH,
    };
    return functions[ROW(code)];
}

void complex_function(ComplexFunction function, uint32_t width, double parts[4]) {
    Complex result = apply(function, width, __builtin_complex(parts[0], parts[1]),
                           __builtin_complex(parts[2], parts[3]));
    parts[0] = creal(result);
    parts[1] = cimag(result);
}
