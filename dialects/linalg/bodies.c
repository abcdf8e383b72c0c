/* The bodies that named ops imply. Each is op for op what upstream MLIR builds, so nothing here
 * folds: the generic form must be the same from either. */
#include "dialects/arith/arith.h"
#include "dialects/complex/complex.h"
#include "dialects/core/text/printer.h"
#include "dialects/linalg/form.h"
#include "dialects/math/math.h"

/* The op for each kind of element; 0 where the function does not apply. */
static const struct {
    OpCode on_float, on_integer, on_bool, on_complex;
} function_ops[] = {
    [FN_EXP] = {.on_float = MATH_EXP},
    [FN_LOG] = {.on_float = MATH_LOG},
    [FN_ABS] = {.on_float = MATH_ABSF},
    [FN_CEIL] = {.on_float = MATH_CEIL},
    [FN_FLOOR] = {.on_float = MATH_FLOOR},
    [FN_NEGF] = {.on_float = ARITH_NEGF},
    [FN_RECIPROCAL] = {.on_float = ARITH_DIVF},
    [FN_ROUND] = {.on_float = MATH_ROUND},
    [FN_SQRT] = {.on_float = MATH_SQRT},
    [FN_RSQRT] = {.on_float = MATH_RSQRT},
    [FN_SQUARE] = {.on_float = ARITH_MULF},
    [FN_TANH] = {.on_float = MATH_TANH},
    [FN_ERF] = {.on_float = MATH_ERF},
    [FN_ADD] = {ARITH_ADDF, ARITH_ADDI, ARITH_ORI, COMPLEX_ADD},
    [FN_SUB] = {ARITH_SUBF, ARITH_SUBI, 0, COMPLEX_SUB},
    [FN_MUL] = {ARITH_MULF, ARITH_MULI, ARITH_ANDI, COMPLEX_MUL},
    [FN_DIV] = {ARITH_DIVF, ARITH_DIVSI, 0, COMPLEX_DIV},
    [FN_DIV_UNSIGNED] = {.on_integer = ARITH_DIVUI},
    [FN_MAX_SIGNED] = {ARITH_MAXIMUMF, ARITH_MAXSI, ARITH_MAXSI, 0},
    [FN_MIN_SIGNED] = {ARITH_MINIMUMF, ARITH_MINSI, ARITH_MINSI, 0},
    [FN_MAX_UNSIGNED] = {ARITH_MAXIMUMF, ARITH_MAXUI, ARITH_MAXUI, 0},
    [FN_MIN_UNSIGNED] = {ARITH_MINIMUMF, ARITH_MINUI, ARITH_MINUI, 0},
    [FN_POWF] = {.on_float = MATH_POWF},
    [FN_SELECT] = {ARITH_SELECT, ARITH_SELECT, ARITH_SELECT, ARITH_SELECT},
};

/* Once it has failed, each step gives back an operand, so one check at the end is enough. */
typedef struct BodyWriter {
    Builder builder;
    const char *name;
    Status status;
    const Type *output;
    bool is_unsigned;
} BodyWriter;

static Value *emit(Builder *b, OpCode code, Values operands, const Type *type) {
    return result_of(BUILD(b, code, .operands = operands, .result_types = TYPES(type)));
}

static OpCode conversion(const Type *from, const Type *to, bool is_unsigned) {
    if (is_integer(to) && is_index(from))
        return ARITH_INDEX_CAST;
    if (is_integer(to) && is_float(from))
        return is_unsigned ? ARITH_FPTOUI : ARITH_FPTOSI;
    if (is_float(to) && is_integer(from))
        return is_unsigned ? ARITH_UITOFP : ARITH_SITOFP;
    if (from->kind != to->kind || from->width == to->width)
        return 0;
    if (is_float(to))
        return to->width > from->width ? ARITH_EXTF : ARITH_TRUNCF;
    if (to->width < from->width)
        return ARITH_TRUNCI;
    return is_unsigned ? ARITH_EXTUI : ARITH_EXTSI;
}

static Value *convert_to_complex(Builder *b, Value *value, const Type *to, bool is_unsigned) {
    Value *real = value, *imaginary = NULL;
    if (is_complex(type_of(value))) {
        real = emit(b, COMPLEX_RE, VALUES(value), type_of(value)->element);
        imaginary = emit(b, COMPLEX_IM, VALUES(value), type_of(value)->element);
    }
    real = is_float(to->element) ? linalg_convert(b, real, to->element, is_unsigned) : NULL;
    if (!real)
        return NULL;
    imaginary = imaginary ? linalg_convert(b, imaginary, to->element, is_unsigned)
                          : arith_float(b, to->element, 0);
    return emit(b, COMPLEX_CREATE, VALUES(real, imaginary), to);
}

Value *linalg_convert(Builder *b, Value *value, const Type *to, bool is_unsigned) {
    if (type_of(value) == to)
        return value;
    if (is_complex(to))
        return convert_to_complex(b, value, to, is_unsigned);
    OpCode code = conversion(type_of(value), to, is_unsigned);
    return code ? emit(b, code, VALUES(value), to) : NULL;
}

static Value *convert(BodyWriter *w, Value *value, const Type *to) {
    Value *converted = linalg_convert(&w->builder, value, to, w->is_unsigned);
    if (converted)
        return converted;
    w->status =
        error_at(w->builder.context, STATUS_INVALID, w->builder.location,
                 "'%s' cannot convert %s to %s", w->name, type_text(type_of(value)), type_text(to));
    return value;
}

static OpCode op_for(ElementFunction function, const Type *type) {
    if (is_float(type))
        return function_ops[function].on_float;
    if (is_complex(type))
        return function_ops[function].on_complex;
    if (is_bool(type))
        return function_ops[function].on_bool;
    return is_integer(type) || function == FN_SELECT ? function_ops[function].on_integer : 0;
}

static Value *apply(BodyWriter *w, ElementFunction function, Values inputs) {
    Builder *b = &w->builder;
    Value *last = inputs.items[inputs.count - 1];
    const Type *type = type_of(last);
    OpCode code = op_for(function, type);
    if (!code || (inputs.count > 1 && type_of(inputs.items[inputs.count - 2]) != type)) {
        w->status = error_at(b->context, STATUS_INVALID, b->location, "'%s' cannot apply %s to %s",
                             w->name, enum_keyword(&elementwise_kind_enum, function),
                             types_text(b->context, types_of(inputs)));
        return last;
    }
    if (function == FN_RECIPROCAL)
        return emit(b, code, VALUES(arith_float(b, type, 1), last), type);
    return emit(b, code, function == FN_SQUARE ? VALUES(last, last) : inputs, type);
}

static Value *binary(BodyWriter *w, ElementFunction function, Value *lhs, Value *rhs) {
    return apply(w, function, VALUES(lhs, rhs));
}

/* `zero_point` may be NULL. */
static Value *factor(BodyWriter *w, Value *input, Value *zero_point) {
    Value *wide = convert(w, input, w->output);
    return zero_point ? binary(w, FN_SUB, wide, convert(w, zero_point, w->output)) : wide;
}

static Value *product(BodyWriter *w, Values arguments, bool is_quantized) {
    Value *const *in = arguments.items;
    Value *lhs = factor(w, in[0], is_quantized ? in[2] : NULL);
    Value *rhs = factor(w, in[1], is_quantized ? in[3] : NULL);
    return binary(w, FN_ADD, in[arguments.count - 1], binary(w, FN_MUL, lhs, rhs));
}

static Value *integer_as(BodyWriter *w, int64_t value, const Type *type) {
    return convert(w, arith_int(&w->builder, int_type(type->context, 64), value), type);
}

/* One step of a linear congruential generator. */
static Value *scramble(BodyWriter *w, Value *index, Value *seed) {
    const Type *i32 = type_of(index);
    Value *sum = binary(w, FN_ADD, index, seed);
    Value *scaled = binary(w, FN_MUL, sum, integer_as(w, 1103515245, i32));
    return binary(w, FN_ADD, scaled, integer_as(w, 12345, i32));
}

static Value *random_between(BodyWriter *w, Value *least, Value *greatest, Value *seed) {
    Builder *b = &w->builder;
    const Type *i32 = int_type(b->context, 32), *f64 = float_type(b->context, FLOAT_F64);
    Value *half_range = integer_as(w, INT32_MAX, f64);
    Value *column = convert(w, linalg_index(b, 1), i32);
    Value *row = convert(w, linalg_index(b, 0), i32);
    Value *bits = scramble(w, column, scramble(w, row, seed));
    Value *positive = binary(w, FN_ADD, half_range, convert(w, bits, f64));
    Value *range = binary(w, FN_SUB, greatest, least);
    Value *scale = binary(w, FN_MUL, range, arith_float(b, f64, 2.3283064e-10));
    return convert(w, binary(w, FN_ADD, binary(w, FN_MUL, positive, scale), least), w->output);
}

static ElementFunction function_of(const OpState *state) {
    ElementFunction function = form_of(state->info)->function;
    return function == FN_BY_KIND ? (ElementFunction)find_named(state->attributes, "kind")->bits
                                  : function;
}

static Value *compute(BodyWriter *w, BodyKind kind, ElementFunction function, Values arguments) {
    Value *const *in = arguments.items;
    switch (kind) {
    case BODY_CONVERT:
        return convert(w, in[0], w->output);
    case BODY_FUNCTION:
        return apply(w, function, values_slice(arguments, 0, arguments.count - 1));
    case BODY_PRODUCT:
    case BODY_QUANTIZED:
        return product(w, arguments, kind == BODY_QUANTIZED);
    case BODY_POOL:
        w->is_unsigned = function == FN_MAX_UNSIGNED || function == FN_MIN_UNSIGNED;
        return binary(w, function, in[2], convert(w, in[0], w->output));
    case BODY_RANDOM:
        return random_between(w, in[0], in[1], in[2]);
    default:
        return in[0];
    }
}

Status check_operand_counts(const OpState *state, size_t inputs, size_t outputs) {
    static const size_t input_counts[] = {
        [BODY_FORWARD] = 1,   [BODY_CONVERT] = 1, [BODY_PRODUCT] = 2,
        [BODY_QUANTIZED] = 4, [BODY_POOL] = 2,    [BODY_RANDOM] = 3,
    };
    BodyKind kind = form_of(state->info)->body;
    ElementFunction function = function_of(state);
    size_t wanted = kind == BODY_FUNCTION
                        ? 1 + (size_t)(function >= FN_ADD) + (function == FN_SELECT)
                        : input_counts[kind];
    if (inputs == wanted && outputs == 1)
        return STATUS_OK;
    return error_at(state->info->context, STATUS_INVALID, state->location,
                    "'%s' needs %zu input%s and 1 output, got %zu and %zu", state->info->name,
                    wanted, wanted == 1 ? "" : "s", inputs, outputs);
}

Status build_implied_body(const OpState *state, Types inputs, Types outputs, Region *region) {
    Context *context = state->info->context;
    TRY(check_operand_counts(state, inputs.count, outputs.count));
    Block *body = add_body(context, region, inputs);
    const Attr *cast = own_attr(state->info, state->attributes, "cast");
    BodyWriter w = {.builder = builder_at_end(context, body, state->location),
                    .name = state->info->name,
                    .output = type_of(add_argument(body, body_type(outputs.items[0]))),
                    .is_unsigned = cast && cast->bits == CAST_UNSIGNED};
    Value *result = compute(&w, form_of(state->info)->body, function_of(state), arguments_of(body));
    BUILD(&w.builder, LINALG_YIELD, .operands = VALUES(result));
    return w.status;
}
