#include "jit/lower/scalar/approximate/approximate.h"

#include "dialects/math/math.h"
#include "jit/lower/scalar/approximate/functions.h"

/* A longer vector goes through a loop, which keeps the code small. */
enum { MAX_UNROLLED_REGISTERS = 4 };

static const struct Function {
    UnaryFunction *unary;
    BinaryFunction *binary;
} functions[ROW(MATH_TRUNC) + 1] = {
    [ROW(MATH_ACOS)] = {.unary = inline_acos},    [ROW(MATH_ACOSH)] = {.unary = inline_acosh},
    [ROW(MATH_ASIN)] = {.unary = inline_asin},    [ROW(MATH_ASINH)] = {.unary = inline_asinh},
    [ROW(MATH_ATAN)] = {.unary = inline_atan},    [ROW(MATH_ATANH)] = {.unary = inline_atanh},
    [ROW(MATH_CBRT)] = {.unary = inline_cbrt},    [ROW(MATH_COS)] = {.unary = inline_cos},
    [ROW(MATH_COSH)] = {.unary = inline_cosh},    [ROW(MATH_ERF)] = {.unary = inline_erf},
    [ROW(MATH_ERFC)] = {.unary = inline_erfc},    [ROW(MATH_EXP)] = {.unary = inline_exp},
    [ROW(MATH_EXP2)] = {.unary = inline_exp2},    [ROW(MATH_EXPM1)] = {.unary = inline_expm1},
    [ROW(MATH_LOG)] = {.unary = inline_log},      [ROW(MATH_LOG10)] = {.unary = inline_log10},
    [ROW(MATH_LOG1P)] = {.unary = inline_log1p},  [ROW(MATH_LOG2)] = {.unary = inline_log2},
    [ROW(MATH_SIN)] = {.unary = inline_sin},      [ROW(MATH_SINH)] = {.unary = inline_sinh},
    [ROW(MATH_TAN)] = {.unary = inline_tan},      [ROW(MATH_TANH)] = {.unary = inline_tanh},
    [ROW(MATH_ATAN2)] = {.binary = inline_atan2}, [ROW(MATH_POWF)] = {.binary = inline_pow},
};

static LLVMValueRef expand(Lowering *l, Args args, const void *data) {
    const struct Function *function = data;
    Lanes m = lanes_of(l, LLVMTypeOf(args.items[0]));
    return function->unary ? function->unary(&m, args.items[0])
                           : function->binary(&m, args.items[0], args.items[1]);
}

LLVMValueRef approximate(Lowering *l, OpCode code, Args args) {
    const struct Function *function = &functions[ROW(code)];
    LLVMTypeRef type = LLVMTypeOf(args.items[0]);
    size_t lanes =
        (size_t)l->options->cpu.target.vector_bytes / (lane_type(type) == l->f64 ? 8 : 4);
    if (!function->unary && !function->binary)
        return NULL;
    if (count_lanes(type) > MAX_UNROLLED_REGISTERS * lanes)
        return in_pieces(l, lanes, expand, args, function);
    return expand(l, args, function);
}
